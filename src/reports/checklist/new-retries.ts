// What a job repeats once it gets retries, and what stands in the way of that.
import { saysDone } from '../../heuristics/done-check';
import type { Chain } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import type { Effect } from '../../model/worker';
import { subexpressionsOf } from '../../syntax/expressions';
import { nameOf, uncast } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Expr } from '../../syntax/tree';
import { isOutward, knownAs, sureEffects } from '../digest/steps';
import { callsTo } from './catches';
import { quote, type CodeTree } from './code-tree';
import { testsBefore, type Criterion } from './criteria';
import { isDeletion } from './deletions';
import { isAnalytics, shortened } from './doings';
import { fieldsSetBy } from './state-writes';
import { transactionOver } from './transactions';

export interface Repeated {
  calls: NamedPlace[];
  /** The done-check or key over the first of the calls. */
  guard?: NamedPlace;
  /** The calls are no queries and stand in a transaction, so their work is left when the rest is rolled back. */
  outlastsRollback: boolean;
}

const isAt = (a: Place, b: Place): boolean => a.file === b.file && a.line === b.line;

function alternativesOf(test: Expr): Expr[] {
  const expr = uncast(test);
  return expr.kind === 'binary' && expr.operator === '||' ? [...alternativesOf(expr.left), ...alternativesOf(expr.right)] : [expr];
}

/** Of `a || b || c`, the parts that ask for a field which the job sets, or else for work that is done. */
function tellingParts({ expr, fn }: Criterion, fields: readonly string[]): string {
  const parts = alternativesOf(expr);
  const namesIn = (part: Expr): string[] => subexpressionsOf(part).flatMap((one) => nameOf(one) ?? []);
  const recorded = parts.filter((part) => namesIn(part).some((name) => fields.includes(name)));
  const telling = recorded.length > 0 ? recorded : parts.filter((part) => saysDone(namesIn(part)));
  return shortened((telling.length > 0 ? telling : parts).map((part) => quote(fn.module, part)).join(' || '));
}

/** A chain's signs of idempotency may each stand over another write. This is one that is on the way to the given effect. */
function guardOver(effect: Effect, { idempotency = [], effects }: Chain, tree: CodeTree): NamedPlace | undefined {
  if (!effect.guarded) return undefined;
  const calls = callsTo(effect, tree).map(({ call }) => call);
  const signs = idempotency.filter(({ kind }) => kind !== 'upsert');
  const tests = calls.flatMap((call) => testsBefore(call, tree));
  for (const sign of signs) {
    const test = tests.find(({ fn, span }) => isAt(placeOf(fn.module, span), sign));
    if (!test) continue;
    const fields = effects.flatMap((one) => fieldsSetBy(one, tree).map(({ name }) => name));
    return { ...sign, name: tellingParts(test, fields) };
  }
  const isInCall = ({ file, line }: Place): boolean =>
    calls.map((call) => placeOf(call.fn.module, call)).some((at) => at.file === file && at.line <= line && line <= at.endLine);
  const isEarlierQuery = (sign: Place): boolean => effects.some((one) => one.order < effect.order && isAt(one, sign));
  return signs.find((sign) => (sign.kind === 'check' ? isEarlierQuery(sign) : isInCall(sign)));
}

/** What others see comes first: a send, a request, an enqueue. The job's own rows are named only where it does nothing else. */
export function repeatedWork(chain: Chain, tree: CodeTree): Repeated | undefined {
  const isUpsert = (effect: Effect): boolean => chain.idempotency?.some((sign) => sign.kind === 'upsert' && isAt(sign, effect)) ?? false;
  const writes = sureEffects(chain).filter(
    (effect) => effect.writes && effect.kind !== 'cache' && !isDeletion(effect, tree) && !isUpsert(effect) && !isAnalytics(effect),
  );
  const seen = [...writes.filter(isOutward), ...writes.filter(({ kind }) => kind === 'enqueue')];
  const repeated = seen.length > 0 ? seen : writes;
  const [first] = repeated;
  if (!first) return undefined;
  return {
    calls: uniqueBy(repeated.map(knownAs), ({ name }) => name),
    guard: guardOver(first, chain, tree),
    outlastsRollback: seen.length > 0 && seen.every((effect) => transactionOver(effect, tree)),
  };
}
