// The calls that make a chain's queue and its worker. They are no part of a handler or an enqueue, and all its jobs depend on them.
import { libraryNamed } from '../../libraries';
import type { Chain } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import { assignedTo, childrenOf } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Property } from '../../syntax/tree';
import { quote, type CodeTree, type Written } from './code-tree';
import type { CodeComparison, Side } from './edited-code';
import { meaning } from './expression-keys';

const MOST_STEPS = 6;

/** What the expression may stand for, one step further on. */
function sourcesOf({ expr, fn }: Written, tree: CodeTree): Written[] {
  if (expr.kind === 'call') return [{ expr: expr.callee, fn }];
  if (expr.kind === 'function') return expr.returns.map(({ value }) => ({ expr: value, fn: expr }));
  if (['binary', 'conditional', 'default'].includes(expr.kind)) return childrenOf(expr).map((part) => ({ expr: part, fn }));
  const definition = tree.definitionOf({ expr, fn });
  if (definition) return [definition];
  if (expr.kind !== 'member' || expr.object.kind !== 'this') return assignedTo(expr).map((value) => ({ expr: value, fn }));
  return fn.module.writes
    .filter(({ target, key }) => target.kind === 'this' && key?.kind === 'literal' && key.value === expr.name)
    .map((write) => ({ expr: write.value, fn: write.fn }));
}

/** The `new` expressions that may have made the value. */
export function constructionsOf({ expr: written, fn }: Written, tree: CodeTree, steps = MOST_STEPS): Call[] {
  const expr = uncast(written);
  if (expr.kind === 'call' && expr.isNew) return [expr];
  return steps > 0 ? sourcesOf({ expr, fn }, tree).flatMap((source) => constructionsOf(source, tree, steps - 1)) : [];
}

export function setUpCalls({ producers, consumers }: Chain, tree: CodeTree): Call[] {
  const libraryCalls = (ends: Chain['producers' | 'consumers']): Call[] =>
    ends.flatMap(({ evidence }) => evidence.flatMap((step) => (step.text.key === 'links.evidence.library' && tree.callAt(step)) || []));
  const registrations = libraryCalls(consumers);
  const handles = [...registrations, ...libraryCalls(producers)].flatMap(({ callee, fn }) =>
    callee.kind === 'member' ? constructionsOf({ expr: callee.object, fn }, tree) : [],
  );
  return distinct([...registrations, ...handles]);
}

/** The call's arguments, without handlers and lists of jobs: an edit to one of those concerns its own job alone. */
function settingsOf({ args, fn }: Call, side: Side, code: CodeComparison): string {
  const ends = code.reports[side].chains.flatMap(({ producers, consumers }) => [...producers, ...consumers]);
  const listsJobs = (property: Property): boolean => {
    const { file, line, column, endLine, endColumn } = placeOf(fn.module, property);
    const isInside = ({ line: at, column: from = 1 }: Place): boolean =>
      (line - at || column - from) <= 0 && (endLine - at || endColumn - from) > 0;
    return ends.some((end) => end.file === file && isInside(end));
  };
  const keyOf = (written: Expr): string => {
    const expr = uncast(written);
    const value = code.trees[side].definitionOf({ expr, fn })?.expr ?? expr;
    if (value.kind === 'function') return '';
    if (expr.kind !== 'object') return meaning({ expr, fn }, code.trees[side]);
    const settings = expr.properties.filter((property) => !listsJobs(property));
    return `{${settings.map(({ name = '', value: part }) => `${name}:${keyOf(part)}`).join()}}`;
  };
  return args.map(keyOf).join();
}

/** The calls that both versions make, with other arguments. */
export function setUpEdits(before: Chain, after: Chain, code: CodeComparison): NamedPlace[] {
  const registers = [before, after].some(({ consumers }) => consumers.some(({ file }) => code.differs(file)));
  if (!registers && !code.editsFileWith(libraryNamed(after.library).packages)) return [];
  const old = setUpCalls(before, code.trees.before);
  const edited = setUpCalls(after, code.trees.after).filter((call) => {
    const { module } = call.fn;
    if (!code.differs(module.file)) return false;
    const earlier = old.filter(({ name }) => name === call.name);
    const isSame = (other: Call): boolean =>
      quote(other.fn.module, other) === quote(module, call) || settingsOf(other, 'before', code) === settingsOf(call, 'after', code);
    return earlier.length > 0 && !earlier.some(isSame);
  });
  return uniqueBy(
    edited.map((call) => ({ ...placeOf(call.fn.module, call), name: call.isNew ? `new ${call.name}` : call.name })),
    ({ file, line }) => `${file}:${line}`,
  );
}
