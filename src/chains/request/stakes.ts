// What an enqueue inside a transaction can lose: the worker may miss rows that are not committed yet, or the job may outlive a rollback.
import { callsAt, type Flow } from '../../flow';
import { looksLikeLogging } from '../../heuristics/log-method';
import { BEGIN, COMMIT, ROLLBACK } from '../../libraries/transactions';
import type { Chain } from '../../model/chain';
import type { Place } from '../../model/place';
import { regionsOf } from '../../syntax/names';
import type { Call } from '../../syntax/tree';
import { reachOf, stepsOf } from '../worker/reach';
import type { TriggerFacts } from './triggers';

/** Such a call ends or opens the transaction, and changes no row. */
const steers = ({ name }: Call): boolean =>
  [BEGIN, COMMIT, ROLLBACK].some(({ method }) => method.test(name)) || /^(release|connect)$/.test(name);

/** Everything that the function which opens the transaction waits for is seen, and none of it writes to a database. */
export function onlyReads(flow: Flow, transaction: Place): boolean {
  const [opener] = callsAt(flow, transaction);
  if (!opener || opener.decorates) return false;
  const calls = flow.query(() => stepsOf(reachOf(flow, flow.open(opener.fn)), 'call')).filter(({ step }) => step.op !== opener);
  const queries = calls.filter(({ step }) => step.effect?.kind === 'database' && !steers(step.op));
  return queries.length > 0 && !queries.some(({ step }) => step.effect?.writes) && !calls.some(({ step }) => step.unfollowed);
}

/** The worker is seen whole, and never uses a database. */
export const needsNoRows = ({ consumers, effects, notFollowed }: Chain): boolean =>
  consumers.length > 0 &&
  effects.length > 0 &&
  !notFollowed?.length &&
  !effects.some(({ kind }) => kind === 'database' || kind === 'enqueue');

/** Whether something that can fail, and so roll the transaction back, follows the enqueue. `hops` lead down to it. */
export function mayRollBackAfter(flow: Flow, { trigger: { transaction }, hops }: TriggerFacts, enqueue: Call | undefined): boolean {
  const [opener] = transaction ? callsAt(flow, transaction) : [];
  const calls = [...hops.map(({ call }) => call), ...(enqueue ? [enqueue] : [])];
  const canFail = (later: Call): boolean =>
    later.use !== 'value' && !steers(later) && !looksLikeLogging(later) && !regionsOf(later.region).some(({ kind }) => kind === 'catch');
  return calls
    .slice(calls.findIndex((call) => call === opener) + 1)
    .some(({ fn, end }) => fn.calls.some((later) => later.start >= end && canFail(later)));
}
