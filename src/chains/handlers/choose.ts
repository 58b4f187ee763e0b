import { calleesPassedIn, evaluate, type Flow, type Values } from '../../flow';
import { guessHandler } from '../../heuristics/handler-name';
import type { Guess } from '../../model/guess';
import { distinct } from '../../model/lists';
import { nameOf, regionsOf, withNested } from '../../syntax/names';
import type { Expr, Fn } from '../../syntax/tree';
import { contains, givesPromise, isOnlyTested, isWaitedFor } from '../../syntax/uses';
import type { HandOff, HandOffs, Search } from './hand-offs';
import { isAtOrUnder, isWhole, pathsIn, type Extent } from './job-tracker';

// Of the calls that hand a job on, the one that runs its handler. The others are hooks, filters and services.

const getsOf = ({ run, args }: HandOff): Extent | undefined => run.job.extentOf(...args);

const functionsOf = ({ targets }: HandOff): Fn[] => targets.flatMap(({ callee }) => (callee.kind === 'function' ? [callee.fn] : []));

/** What a look-up by the job picks is a dispatch, and not a wrapper. */
export const isPickedByJob = ({ targets }: HandOff): boolean => targets.some(({ callee }) => callee.ambiguous && !callee.dependsOn);

/** Whether the call runs different functions for different callers, objects or elements. A handler does; a logger does not. */
function varies(flow: Flow, { call, callee }: HandOff): boolean {
  const count = (values: Values): number => new Set(values.flatMap((value) => (value.kind === 'function' ? [value.fn] : []))).size;
  return count(flow.withoutCallerSearch(() => evaluate(flow, callee, flow.open(call.fn)))) > 1 || count(calleesPassedIn(flow, call)) > 1;
}

/** The code is written to run without it: `hooks.onStart?.(job)`, or a filter whose answer is only tested. */
function isOptional({ call, callee, isHook }: HandOff): boolean {
  const name = nameOf(callee);
  const testsIt = (test: Expr): boolean =>
    test.kind === 'binary'
      ? testsIt(test.left)
      : test.kind === 'unary'
        ? testsIt(test.operand)
        : name !== undefined && nameOf(test) === name;
  const isGuarded = regionsOf(call.region).some(
    (region) => region.kind === 'if' && !region.afterExit && region.holds && testsIt(region.test),
  );
  return call.optional === true || isHook === true || isGuarded || isOnlyTested(call);
}

const isDropped = ({ call }: HandOff): boolean => !givesPromise(call) && (call.use === 'dropped' || call.use === 'void');

/** Whether the function that holds the call is a layer around what it calls, and not a handler that uses it. */
function isWrapperAround(flow: Flow, handOff: HandOff, { waited }: HandOffs, search: Search): boolean {
  const { call, supply, run, args } = handOff;
  const gets = getsOf(handOff);
  const others = waited.filter((other) => !contains(other.call, call) && !contains(call, other.call) && other.call.name !== call.name);
  const fields = args.flatMap(pathsIn).filter((path) => run.job.extentOfPath(path) === 'field');
  // A layer serves any job, so it does not know what a payload holds.
  const knowsPayload =
    others.some((other) => other.gets === 'field') ||
    (gets === 'field' &&
      (new Set(fields).size > 1 ||
        fields.some((path) => !run.job.layout.payloads.some((payload) => isAtOrUnder(payload, path)) && path.endsWith('*'))));
  if (supply === 'picked') return true;
  if (supply === 'own')
    return others.every((other) => other.run !== run || (other.gets !== 'field' && other.gets !== 'payload')) && readsPayload(handOff);
  if (!gets || gets === 'meta')
    return (
      isWaitedFor(call) &&
      !isOptional(handOff) &&
      !knowsPayload &&
      supply !== 'method' &&
      (others.length === 0 ||
        (supply === 'function' && varies(flow, handOff)) ||
        (supply === 'override' && run.job.layout.payloads.length === 0))
    );
  if ((isOptional(handOff) || isDropped(handOff)) && others.some((other) => other.gets && other.gets !== 'meta') && !varies(flow, handOff))
    return false;
  if (supply === 'function') return gets === 'job' || !knowsPayload || varies(flow, handOff);
  if (supply === 'override') return isWhole(gets) ? !(handOff.isHook && knowsPayload) : !knowsPayload && !handOff.isHook;
  const isGeneric = search.genericIn !== undefined;
  if (!isWhole(gets)) return isGeneric && !knowsPayload && varies(flow, handOff);
  return (!knowsPayload && (gets === 'job' || others.length === 0)) || varies(flow, handOff);
}

/** A poller's own function is a handler only if it looks at the payload, or passes it on. One that deletes the message does neither. */
function readsPayload({ run, args, targets }: HandOff): boolean {
  return targets.some(({ callee }) => {
    if (callee.kind !== 'function') return false;
    const job = run.job.into(callee.fn, args);
    const used = withNested(callee.fn).flatMap(({ reads }) => reads.map(({ expr }) => job.extentOf(job.carriedBy(expr))));
    return used.some((extent) => extent !== undefined && extent !== 'meta') || !used.includes('meta');
  });
}

/** What sets a handler apart from the other functions that get the job, the most telling first. */
const SIGNS: readonly ((handOff: HandOff, flow: Flow) => boolean)[] = [
  ({ supply }) => supply !== 'own',
  (handOff) => !isOptional(handOff),
  (handOff) => getsOf(handOff) !== undefined && getsOf(handOff) !== 'meta',
  (handOff) => !isDropped(handOff),
  (handOff) => givesPromise(handOff.call) || handOff.call.use === 'returned' || functionsOf(handOff).some(({ isAsync }) => isAsync),
  (handOff) => handOff.supply === 'function' && isPickedByJob(handOff),
  (handOff, flow) => handOff.supply === 'picked' || handOff.supply === 'own' || varies(flow, handOff),
  (handOff) => isWhole(getsOf(handOff)),
  (handOff) => handOff.supply !== 'method' || functionsOf(handOff).every(({ owner }) => owner?.kind !== 'class'),
];

export interface Choice {
  handOffs: HandOff[];
  guess?: Guess;
}

/** The calls that run the handler. There are none where the function that holds them is the handler itself. */
export function chooseHandler(flow: Flow, found: HandOffs, search: Search): Choice {
  const spelling = ({ callee, call }: HandOff): string => nameOf(callee) ?? call.name;
  const spellings = (handOffs: readonly HandOff[]): string[] => distinct(handOffs.map(spelling));
  let best = found.handOffs.filter((handOff) => isWrapperAround(flow, handOff, found, search));
  for (const isSign of SIGNS) {
    const showing = spellings(best).length > 1 ? best.filter((handOff) => isSign(handOff, flow)) : [];
    if (showing.length > 0) best = showing;
  }
  if (spellings(best).length <= 1) return { handOffs: best };
  // A function that calls the same few things for every job is their handler.
  if (
    !best.some(
      (handOff) => handOff.supply === 'picked' || (handOff.supply !== 'own' && (search.genericIn !== undefined || varies(flow, handOff))),
    )
  )
    return { handOffs: [] };
  const { name, guess } = guessHandler(spellings(best));
  return { handOffs: best.filter((handOff) => spelling(handOff) === name), guess };
}
