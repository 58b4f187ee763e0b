// The catalogue cannot list every service and every method. What a client was made with, or a call is given, shows that it goes out.
import { invocationsOf, patternOf, type ApiNode, type Flow, type Frame } from '../../flow';
import { guessByAddress, guessService, guessServiceMethod } from '../../heuristics/client-shape';
import { worksLocally } from '../../heuristics/effect-words';
import { isServicePackage, mayBeRequest, mayHaveEffect, serviceRequest, type EffectMatch } from '../../libraries/effects';
import type { Guess } from '../../model/guess';
import { assignedTo, subexpressionsOf } from '../../syntax/expressions';
import { namesAmong } from '../../syntax/public-names';
import type { Call } from '../../syntax/tree';
import { asked } from './budget';
import { endsChain } from './call-effects';
import { isAwaited } from './call-steps';
import { variablesGiven } from './config-steps';
import { isGiven } from './plain-data';

function requestBy(call: Call, guess: () => Guess | undefined): EffectMatch | undefined {
  const request = endsChain(call) && isAwaited(call) ? serviceRequest(call.name) : undefined;
  const found = request && guess();
  return found && { ...request, guess: found };
}

/** The client was made with a key or an address, under an option's name or out of a variable. */
function byMaking(flow: Flow, call: Call, client: ApiNode): Guess | undefined {
  const making = invocationsOf(client).at(-1);
  if (!making?.args || making.call === call) return undefined;
  const options = making.args.flatMap((arg) => ('expr' in arg ? [arg.expr, ...assignedTo(arg.expr)] : []));
  return (
    guessService(client.package, namesAmong(subexpressionsOf(...options))) ??
    guessService(
      client.package,
      variablesGiven(flow, making.args).map(({ name }) => name),
    )
  );
}

function byArgument(flow: Flow, { args: [first] }: Call, frame: Frame, callee: ApiNode): Guess | undefined {
  const isKnown = first && (first.kind === 'literal' || first.kind === 'template' || isGiven(first, frame));
  return guessByAddress(callee, isKnown ? asked(flow, first, frame).map(patternOf) : []);
}

/** A request to some service, where the job waits for a call into a package that the catalogue does not know. */
export const serviceEffect = (flow: Flow, call: Call, frame: Frame, callee: ApiNode): EffectMatch | undefined =>
  requestBy(call, () => byMaking(flow, call, callee) ?? byArgument(flow, call, frame, callee));

/** What a request gave back is no client. */
const isOfClient = (callee: ApiNode): boolean =>
  callee.path.includes('().') &&
  invocationsOf(callee)
    .slice(0, -1)
    .every((step) => step.call?.use !== 'awaited');

/** A method that the catalogue lacks, on a store's client, whose result is returned or gathered: it may be a request, or a mere handle. */
export const mayAskStore = (call: Call, callee: ApiNode): boolean =>
  call.use !== 'awaited' &&
  endsChain(call) &&
  mayBeRequest(callee.package, call.name) &&
  isOfClient(callee) &&
  !call.args.some(({ kind }) => kind === 'function');

/** The same as `serviceEffect` for a known service's client, where the catalogue lacks the method. */
export function unlistedRequest(call: Call, callees: readonly ApiNode[]): EffectMatch | undefined {
  const client = callees.find((one) => isServicePackage(one.package) && mayHaveEffect(one.package, call.name) && isOfClient(one));
  const request = client && !worksLocally(call.name) ? requestBy(call, () => guessServiceMethod(client.package)) : undefined;
  return request && { ...request, package: client?.package };
}
