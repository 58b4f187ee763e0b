import { libraryNamed } from '../../libraries';
import type { Chain } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import type { NamedPlace } from '../../model/place';
import type { Effect } from '../../model/worker';
import { isEquality, isLogical } from '../../syntax/expressions';
import { nameOf } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { isOutward, pathFromHandler } from '../digest/steps';
import { quote, type CodeTree } from './code-tree';
import { choicesIn, collectorsOf, filterOf, rowsOf, sourcesOf, testsBefore, type Criterion } from './criteria';
import { isDeletion } from './deletions';
import { isAnalytics } from './doings';

/** The call that a condition decides on, in the condition's own function, and the effect that it leads to. An enqueue outside a worker has none. */
export interface Guarded {
  site: NamedPlace;
  effect?: Effect;
  deletes: boolean;
  /** The call registers the worker. */
  startsWorker?: boolean;
}

/** A criterion with the calls that it decides on, the weightiest first. */
export interface Found extends Criterion {
  guards: (Guarded & { call: Call })[];
}

/** Further down, what decides on a write to the application's own data is mostly plumbing. So is what is far from an enqueue too. */
const MOST_CALLS_DEEP = 3;
const NAMES_ID = /((\b|_)id|[a-z]I[dD])\b(?!\s+(in|IN)\s*\(\s*(select|SELECT))/;
const MATCHES_PART = /^(includes|startsWith|endsWith)$/;

/** A deletion, then what reaches the outside, then an enqueue, then any other write. */
export const weightOf = ({ effect, deletes }: Guarded): number =>
  deletes ? 3 : effect && isOutward(effect) ? 2 : (effect?.kind ?? 'enqueue') === 'enqueue' ? 1 : 0;

/** A test that picks a job's branch tells jobs apart, and holds none back. */
function isDispatch(expr: Expr, chain: Chain): boolean {
  if (isLogical(expr)) return isDispatch(expr.left, chain) && isDispatch(expr.right, chain);
  const paths = [...chain.consumers.map(({ dispatch }) => dispatch), libraryNamed(chain.library).shape.queue];
  const names = paths.flatMap((path) => path?.split('.').at(-1) ?? []);
  const matched = expr.kind === 'call' && expr.callee.kind === 'member' && MATCHES_PART.test(expr.name) ? [expr.callee.object] : [];
  return (isEquality(expr) ? [expr.left, expr.right] : matched).some((side) => names.includes(nameOf(side) ?? ''));
}

const keyOf = ({ fn, span }: Criterion): string => [fn.module.file, span.start, span.end].join();

/** The tests around a worker's registration decide whether a process takes jobs, and not what a job does. A timer's count as its enqueue's. */
function startTests({ consumers, producers }: Chain, tree: CodeTree): Found[] {
  return consumers.flatMap(({ file, line, column, endLine, endColumn }) => {
    const site = { file, line, column, endLine, endColumn };
    const call = producers.some((one) => one.file === file && one.line === line) ? undefined : tree.callAt(site);
    if (!call) return [];
    const guard = { site: { ...site, name: call.isNew ? `new ${call.name}` : call.name }, deletes: false, startsWorker: true, call };
    return testsBefore(call, tree).map((test) => ({ ...test, guards: [guard] }));
  });
}

/** All that decides on the chain's enqueues and on its worker's writes. */
export function criteriaOf(chain: Chain, tree: CodeTree): Found[] {
  const found = new Map(startTests(chain, tree).map((test) => [keyOf(test), test]));
  const reads = chain.effects.filter(({ kind, writes, possible }) => kind === 'database' && !writes && !possible);
  const queries = new Map<Call | undefined, Call[]>();
  for (const read of reads) {
    const query = tree.callAt(read);
    if (query) for (const place of [...read.path.slice(-2), read]) remember(queries, tree.callAt(place), () => []).push(query);
  }
  const add = (site: NamedPlace, effect?: Effect): void => {
    const call = tree.callAt(site);
    if (!call) return;
    const deletes = effect !== undefined && isDeletion(effect, tree);
    // What is put on the list of a deletion is deleted.
    const collectors = deletes ? collectorsOf(call) : [];
    const sources = distinct([...sourcesOf(call, deletes), ...collectors.flatMap((push) => sourcesOf(push, false))]);
    const tests = uniqueBy(
      [call, ...collectors].flatMap((one) => testsBefore(one, tree)),
      keyOf,
    );
    const own = site === effect && effect.kind === 'database' ? [...rowsOf(call, tree), ...choicesIn(call)] : [];
    const picking = sources.flatMap((source) => [
      ...filterOf(source),
      ...[source, ...(queries.get(source) ?? [])].flatMap((query) => rowsOf(query, tree)),
    ]);
    for (const criterion of [...tests.filter((test) => !isDispatch(test.expr, chain)), ...picking, ...own]) {
      // The two branches of an `if` share their test, and the branch with the weightier effect stands for it.
      const one = remember(found, keyOf(criterion), () => ({ ...criterion, guards: [] }));
      if (one.holds === criterion.holds && !one.guards[0]?.startsWorker)
        one.guards.push({ site: { ...site, name: site.name ?? call.name }, effect, deletes, call });
    }
  };
  const writes = chain.effects
    .filter(({ writes, possible, kind }) => writes && !possible && !['cache', 'file', 'wait'].includes(kind))
    .filter((effect) => !isAnalytics(effect));
  const weight = (effect: Effect): number => weightOf({ site: effect, effect, deletes: isDeletion(effect, tree) });
  for (const effect of writes.toSorted((a, b) => weight(b) - weight(a))) {
    const path = [...(pathFromHandler(effect, chain) ?? effect.path), effect];
    const isNear = (depth: number): boolean => depth < MOST_CALLS_DEEP || (effect.kind === 'enqueue' && depth >= path.length - 2);
    for (const site of path.filter((_site, depth) => weight(effect) > 1 || isNear(depth))) add(site, effect);
  }
  // An enqueue in another job's worker is an effect of that job.
  for (const { triggers = [], ...producer } of chain.producers) {
    if (triggers.length > 0 && triggers.every(({ kind }) => kind === 'job')) continue;
    const callers = triggers.flatMap(({ kind, path }) => (kind === 'job' ? [] : path.slice(-1)));
    for (const site of [{ ...producer, name: undefined }, ...callers]) add(site);
  }
  return [...found.values()];
}

/** `isOwn`: it narrows the write itself. Else it finds the rows that the write picks from. */
export interface Rows {
  parts: string[];
  isOwn: boolean;
  /** A part compares an id, so the rows are those of one record. */
  isById: boolean;
}

/** The nearest query that picks the rows for a write by more than their ids. */
export function rowsFor(effect: Effect, criteria: readonly Found[]): Rows | undefined {
  const telling = criteria.filter(({ kind, column }) => kind === 'rows' && column !== 'id' && column !== '_id');
  // A query further up picks what the job works on, which may be of another table.
  for (const { file, line } of [...effect.path, effect].reverse().slice(0, MOST_CALLS_DEEP)) {
    const isHere = ({ site, effect: guarded }: Guarded): boolean => guarded === effect && site.file === file && site.line === line;
    const rows = telling.filter(({ guards }) => guards.some(isHere));
    const own = rows.filter(({ query, guards }) => guards.some((guard) => isHere(guard) && guard.call === query));
    const [first, ...others] = own.length > 0 ? own : rows;
    if (!first) continue;
    const parts = [first, ...others].map(({ fn, span }) => quote(fn.module, span));
    const isById = [first, ...others].some(({ column }, index) =>
      NAMES_ID.test(column === 'WHERE' ? (parts[index] ?? '') : (column ?? parts[index] ?? '')),
    );
    return others.every(({ query }) => query === first.query) ? { parts, isOwn: own.length > 0, isById } : undefined;
  }
  return undefined;
}
