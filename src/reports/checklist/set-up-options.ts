// The options of the calls that make a chain's queue and its worker, compared one by one.
import type { Chain } from '../../model/chain';
import { groupBy } from '../../model/lists';
import type { NamedPlace } from '../../model/place';
import { uncast } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';
import { duration } from '../wording/duration';
import type { CodeTree, Written } from './code-tree';
import type { CodeComparison } from './edited-code';
import { namedAt, phrase, type Phrase } from './phrase';
import { ask, type Question } from './question';
import { setUpCalls } from './set-up-edits';

/** An option by its dotted name, such as `connection.tls`. `from` and `to` are its values, where both are numbers. */
export interface SetUpChange {
  call: NamedPlace;
  name: string;
  kind: 'gained' | 'lost' | 'changed';
  from?: number;
  to?: number;
}

/** The options that a call is seen to get. The objects in `open` may hold more, and `''` is the outermost. */
interface Options {
  values: Map<string, number | undefined>;
  open: Set<string>;
}

const DEEPEST = 8;
/** These are facts of the chain, and are told in words of their own. */
const TOLD_ELSEWHERE = /^(defaultJobOptions|concurrency|prefix|activities|taskList)\b/;
/** What a connection's URL can hold as well. */
const IN_URL = /\.(host|port|db|user(name)?|password|tls|family|url)$/;
/** How the store is reached, and how fast jobs may start. */
const SAFEGUARD = /^(connection|redis|limiter|ssl)\b/;
const LOCK = /(^|\.)lockDuration$/;

/** What a name, or a call of a function with one `return`, stands for. */
function resolved(written: Written, tree: CodeTree, steps = DEEPEST): Written {
  const expr = uncast(written.expr);
  const callee = expr.kind === 'call' && !expr.isNew ? tree.definitionOf({ ...written, expr: expr.callee })?.expr : undefined;
  const [only, ...others] = callee?.kind === 'function' ? callee.returns : [];
  const next = only && others.length === 0 ? { expr: only.value, fn: only.fn } : tree.definitionOf({ ...written, expr });
  return next && steps > 0 ? resolved(next, tree, steps - 1) : { ...written, expr };
}

function numberOf(written: Written, tree: CodeTree, steps = DEEPEST): number | undefined {
  const { expr, fn } = resolved(written, tree);
  if (expr.kind === 'literal') return typeof expr.value === 'number' ? expr.value : undefined;
  if (expr.kind !== 'binary' || expr.operator !== '*' || steps === 0) return undefined;
  const [left, right] = [expr.left, expr.right].map((part) => numberOf({ expr: part, fn }, tree, steps - 1));
  return left === undefined || right === undefined ? undefined : left * right;
}

/** An object that code writes to afterwards has more than its literal shows. */
const isAddedTo = ({ expr, fn }: Written): boolean =>
  fn.module.writes.some(({ target }) => target.kind === 'ref' && target.binding?.definitions.some(({ value }) => uncast(value) === expr));

function optionsOf(call: Call, tree: CodeTree): Options | undefined {
  const options: Options = { values: new Map(), open: new Set() };
  const collect = (written: Written, name: string, steps: number): void => {
    const { expr, fn } = resolved(written, tree);
    // A client that is made for the purpose, as in `connection: new Redis({ … })`, stands for its options.
    const inner = expr.kind === 'call' && expr.isNew ? expr.args.at(-1) : undefined;
    if (inner && steps > 0) return collect({ expr: inner, fn }, name, steps - 1);
    if (expr.kind !== 'object' || steps === 0 || isAddedTo({ expr, fn })) options.open.add(name);
    for (const property of expr.kind === 'object' && steps > 0 ? expr.properties : []) {
      const value = { expr: property.value.kind === 'spread' ? property.value.value : property.value, fn };
      const own = property.name === undefined ? name : [name, property.name].filter(Boolean).join('.');
      if (property.name !== undefined) options.values.set(own, numberOf(value, tree));
      if (property.key && property.name === undefined) options.open.add(name);
      else collect(value, own, steps - 1);
    }
  };
  const objects = call.args.map((expr) => resolved({ expr, fn: call.fn }, tree)).filter(({ expr }) => expr.kind === 'object');
  for (const object of objects) collect(object, '', DEEPEST);
  return objects.length > 0 ? options : undefined;
}

const parentOf = (name: string): string => name.slice(0, Math.max(0, name.lastIndexOf('.')));

/** The outermost options that `other` surely lacks. */
function onlyIn(own: Options, other: Options): string[] {
  const hasAddress = (parent: string): boolean => other.values.has(`${parent}.host`);
  return [...own.values.keys()].filter((name) => {
    const parent = parentOf(name);
    if (other.values.has(name) || other.open.has(parent) || (parent !== '' && !other.values.has(parent))) return false;
    return !IN_URL.test(name) || (hasAddress(parent) && !name.endsWith('.url'));
  });
}

export function setUpChanges(before: Chain, after: Chain, { trees }: CodeComparison): SetUpChange[] {
  const earlier = groupBy(setUpCalls(before, trees.before), ({ name }) => name);
  return [...groupBy(setUpCalls(after, trees.after), ({ name }) => name)].flatMap(([called, [made, ...more]]) => {
    const [was, ...others] = earlier.get(called) ?? [];
    const [old, now] = was && more.length + others.length === 0 ? [optionsOf(was, trees.before), optionsOf(made, trees.after)] : [];
    if (!old || !now) return [];
    const call = { ...placeOf(made.fn.module, made), name: made.isNew ? `new ${called}` : called };
    const changes: SetUpChange[] = [
      ...onlyIn(old, now).map((name) => ({ call, name, kind: 'lost' as const })),
      ...onlyIn(now, old).map((name) => ({ call, name, kind: 'gained' as const })),
      ...[...now.values].flatMap(([name, to]) => {
        const from = old.values.get(name);
        return from !== undefined && to !== undefined && from !== to ? [{ call, name, kind: 'changed' as const, from, to }] : [];
      }),
    ];
    return changes.filter(({ name }) => !TOLD_ELSEWHERE.test(name));
  });
}

/** For the line that says what changed. */
export function setUpSummary(changes: readonly SetUpChange[]): Phrase[] {
  return changes.map(({ name, kind, from, to }) =>
    kind === 'changed'
      ? phrase('checklist.changed.option', { name, from: String(from), to: String(to) })
      : phrase(kind === 'lost' ? 'checklist.changed.optionRemoved' : 'checklist.changed.optionAdded', { option: name }),
  );
}

/** A box is for a safeguard that goes or shrinks. Many queues may share the option, and it is asked about once. */
export function setUpChecks(changes: readonly SetUpChange[]): Question[] {
  const lost = changes.filter(({ name, kind }) => kind === 'lost' && (SAFEGUARD.test(name) || LOCK.test(name)));
  const names = [...new Set(lost.map(({ name }) => name))];
  const locks = changes.filter(({ name, from = 0, to = 0 }) => LOCK.test(name) && to < from);
  return [
    ...lost.slice(0, 1).map(({ call }) => {
      const own = lost.filter((one) => one.call === call).map(({ name }) => name);
      return { ...ask('config', 'review.setUp.lost', { call: namedAt(call), names: own, n: own.length }), cause: names };
    }),
    ...locks.map(({ call, name, from = 0, to = 0 }) => ({
      ...ask('timing', 'review.setUp.lock', { call: namedAt(call), name, from: duration(from), to: duration(to) }),
      cause: [name, from, to],
    })),
  ];
}
