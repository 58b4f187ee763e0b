import { evaluate, type Flow, type Value } from '../../flow';
import { filesSpelling } from '../../index/searches';
import { namesKeeping } from '../../index/side-searches';
import { uniqueBy } from '../../model/lists';
import type { Place } from '../../model/place';
import type { WorkerOnly } from '../../model/report';
import { defineQuery } from '../../query/define';
import { nameOf, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Operation, Read } from '../../syntax/tree';
import { comparePlaces } from '../order';
import { within } from '../worker/control';
import { callPathsTo } from './call-paths';
import type { Jobs } from './jobs';
import type { Route } from './routes';

/** A read of a `@worker-only` name that a route leads to. */
export interface RequestRead {
  mark: WorkerOnly;
  at: Place;
  route: Route;
}

/** A package's client that start-up code made with the variable. */
function isMadeWith(value: Value, name: string): boolean {
  const { call } = (value.kind === 'external' ? value.last : undefined) ?? {};
  const isClient = call !== undefined && !call.fn.parent && (call.isNew || /^create/.test(call.name));
  return isClient && call.fn.reads.some((read) => within(read, call) && nameOf(read.expr) === name);
}

/** The reads of a variable: by its name, through a getter that is given the name, or through a field or constant that holds it. */
const readsOf = defineQuery({ onCycle: [] }, (flow: Flow, name: string): readonly Operation[] => {
  const words = /^[\w$]+$/.test(name) ? [name, ...namesKeeping(flow, name)] : [];
  const isNamed = (expr: Expr): boolean =>
    (expr.kind === 'ref' || expr.kind === 'member') &&
    (words.includes(expr.name ?? '') || (expr.kind === 'member' && isNamed(expr.object)));
  const asksFor = ({ args: [first] }: Call): boolean =>
    first?.kind === 'literal' && words.includes(String(first.value).split('.').at(-1) ?? '');
  const subjectOf = ({ expr, use }: Read): Expr => (use === 'called' && expr.kind === 'member' ? expr.object : expr);
  const functions = [...new Set(words.flatMap((word) => filesSpelling(flow, word)))]
    .flatMap((file) => flow.module(file) ?? [])
    .flatMap(({ main }) => withNested(main));
  return functions.flatMap((fn) => {
    // A local copy is no second read.
    const isCopy = ({ expr }: Read): boolean => expr.kind === 'ref' && expr.binding?.fn.parent !== undefined;
    const holdsIt = (expr: Expr): boolean =>
      flow
        .withoutCallerSearch(() => evaluate(flow, expr, flow.open(fn)))
        .some((value) => value.env?.includes(name) === true || isMadeWith(value, name));
    return [
      ...fn.reads.filter((read) => isNamed(read.expr) && !isCopy(read) && holdsIt(subjectOf(read))),
      ...fn.calls.filter((call) => asksFor(call) && holdsIt(call)),
    ];
  });
});

/** Fills in where each marked name is read, and gives the reads that are on a request path. */
export function traceWorkerOnly(flow: Flow, marks: WorkerOnly[], { stops }: Jobs): RequestRead[] {
  return marks.flatMap((given, index) => {
    const reads = readsOf(flow, given.name).map((op) => ({ op, at: placeOf(op.fn.module, op) }));
    const mark = {
      ...given,
      reads: uniqueBy([...given.reads, ...reads.map(({ at }) => at)], ({ file, line }) => `${file}:${line}`).sort(comparePlaces),
    };
    marks[index] = mark;
    return reads.flatMap(({ op, at }) => {
      const route = op.fn.parent && callPathsTo(flow, op, { stops }).find((way) => way.route)?.route;
      return route ? [{ mark, at, route }] : [];
    });
  });
}
