import { rootOf, uncast } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import { contains, readsOfResult } from '../../syntax/uses';
import type { ProducerEndpoint } from '../join/join';
import { promiseOf } from '../request/promises';

/** The call that sends a batch, where nothing reads those fields of its result, and nothing else gets the result. */
export function unreadResult(end: ProducerEndpoint, fields: readonly string[]): Call | undefined {
  const sending = promiseOf(end);
  const call = sending?.then?.name === 'promise' ? sending.then : sending;
  const last = call?.then?.name === 'catch' ? call.then : call;
  if (
    !last ||
    last.then ||
    last.argumentOf ||
    last.use === 'returned' ||
    last.fn.returns.some(({ value }) => value.kind !== 'function' && contains(value, last))
  )
    return undefined;
  const tells = (expr: Expr): boolean => {
    const source = expr.kind === 'ref' ? expr.binding?.definitions.find(({ value }) => rootOf(value) === rootOf(last))?.value : expr;
    const taken = source?.kind === 'default' ? source.value : source;
    return taken?.kind !== 'member' || fields.includes(taken.name ?? '') || (taken.object.kind === 'member' && tells(taken.object));
  };
  const isTakenAtOnce = last.fn.reads.some(
    ({ expr, use }) => use !== 'bound' && expr.kind === 'member' && uncast(expr.object) === last && tells(expr),
  );
  // `const { Failed } = await …`: the name may then be read in ways that are not recorded, such as `Failed?.length`.
  const isUnpacked = last.fn.reads.some(
    ({ expr }) => expr.kind === 'member' && fields.includes(expr.name ?? '') && rootOf(expr) === rootOf(last),
  );
  const isStored = last.fn.module.writes.some(({ value }) => uncast(value) === last);
  return isTakenAtOnce || isUnpacked || isStored || readsOfResult(last).some(({ expr }) => tells(expr)) ? undefined : sending;
}
