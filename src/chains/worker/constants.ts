import { demandsOf, enter, evaluate, findExport, targetsOf, writesTo, type Flow, type Frame, type Value, type Values } from '../../flow';
import { defineQuery } from '../../query/define';
import { thisOwner, uncast } from '../../syntax/names';
import type { Call, Expr, Fn, Read, Span } from '../../syntax/tree';
import { withinBudget } from './budget';
import { variablesOf, type Variable } from './config-steps';

const MAX_INPUTS = 12;

/** What is read: for `config.url.trim()`, that is `config.url`. */
export const subjectOf = ({ expr, use }: Read): Expr | undefined =>
  use !== 'called' ? expr : expr.kind === 'member' ? expr.object : undefined;

const asked = (flow: Flow, expr: Expr, frame: Frame): Values => withinBudget(flow, frame.at(expr), () => evaluate(flow, expr, frame), []);

const topLevelValues = defineQuery({ onCycle: [] }, (flow: Flow, main: Fn, expr: Expr): Values => asked(flow, expr, flow.open(main)));

/** What gives a field of `this` its value, where its declaration or the constructor does so once. */
function fieldDefinition(flow: Flow, reader: Fn, name: string): { expr: Expr; frame: Frame } | undefined {
  const { owner } = thisOwner(reader);
  if (owner?.kind !== 'class') return undefined;
  const [only, other] = [
    ...owner.members.flatMap((member) => (member.name === name && member.kind === 'field' ? (member.fn?.returns ?? []) : [])),
    ...writesTo(owner.module, 'this').filter(({ key, fn }) => fn === owner.construct && key?.kind === 'literal' && key.value === name),
  ];
  return only && !other ? { expr: uncast(only.value), frame: flow.open(only.fn) } : undefined;
}

/** Where a constant of the top level, or a field of an object that was written out, gets its value. */
export function definitionOf(flow: Flow, expr: Expr, frame: Frame, depth = 0): { expr: Expr; frame: Frame } | undefined {
  const further = (value: Expr, at: Frame): ReturnType<typeof definitionOf> =>
    (depth < 5 ? definitionOf(flow, uncast(value), at, depth + 1) : undefined) ?? { expr: uncast(value), frame: at };
  if (expr.kind === 'ref') {
    const [only, ...others] = expr.binding?.topLevel ? expr.binding.definitions : [];
    return only && others.length === 0 ? further(only.value, flow.open(only.fn)) : undefined;
  }
  if (expr.kind !== 'member' || expr.name === undefined) return undefined;
  const { name, object } = expr;
  if (object.kind === 'this') return fieldDefinition(flow, frame.fn, name);
  const holders = frame.fn.parent ? asked(flow, object, frame) : topLevelValues(flow, frame.fn, object);
  for (const holder of holders) {
    const found = holder.kind === 'module' ? findExport(flow, holder.file, name) : undefined;
    if (found) return further(found.expr, flow.open(found.module.main));
    const property =
      holder.kind === 'object' && !holder.frame.args?.length ? holder.node.properties.findLast((other) => other.name === name) : undefined;
    if (holder.kind === 'object' && property) return further(property.value, holder.frame);
  }
  return undefined;
}

/** Whether a value may have come from a variable that the evaluator lost on the way. */
export const mayBeDerived = (value: Value): boolean =>
  value.kind === 'unknown' ||
  value.kind === 'constant' ||
  value.kind === 'list' ||
  (value.kind === 'external' && value.last?.args !== undefined && (value.package === 'global' || !value.last.call?.isNew));

/** The variables that a helper looks up by the name which a call gives it, whatever it then does with them: `setting(asPort, 'PORT')`. */
function variablesReadBy(flow: Flow, call: Call, frame: Frame): Variable[] {
  if (!call.args.some(({ kind }) => kind === 'literal')) return [];
  return withinBudget(flow, frame.at(call), () => targetsOf(flow, call, frame), []).flatMap(({ callee, args }) => {
    if (callee.kind !== 'function') return [];
    const run = enter(callee, args, { call, frame });
    const lookUps = callee.fn.reads.filter(({ expr }) => expr.kind === 'member' && expr.name === undefined);
    const isDemanded = (name: string): boolean => withinBudget(flow, frame.at(call), () => demandsOf(flow, run), []).includes(name);
    return lookUps
      .flatMap(({ expr }) => variablesOf(asked(flow, expr, run)))
      .map(({ name }) => ({ name, bare: false, demanded: isDemanded(name) }));
  });
}

/** The variables in the definition of a constant: `parseLimit(process.env.LIMIT)`, or a field of a config object that is too tangled to evaluate whole. */
export function variablesBehind(flow: Flow, subject: Expr, reader: Frame, depth = 0): readonly Variable[] {
  const { expr, frame } = definitionOf(flow, subject, reader) ?? {};
  if (!expr || !frame || !/^(call|conditional|binary|member|template)$/.test(expr.kind)) return [];
  return flow.db.memo<unknown, readonly Variable[]>(
    frame.memos,
    `variables ${expr.start} ${expr.end}`,
    () => {
      const own = variablesOf(asked(flow, expr, frame));
      if (own.length > 0) return own;
      const named = expr.kind === 'call' ? variablesReadBy(flow, expr, frame) : [];
      if (named.length > 0) return named;
      const isInside = ({ start, end }: Span): boolean => start >= expr.start && end <= expr.end;
      const inputs = frame.fn.reads.filter(isInside).flatMap((read) => subjectOf(read) ?? []);
      const nested = frame.fn.calls.filter((call) => call !== expr && isInside(call));
      return [...inputs, ...nested]
        .slice(0, MAX_INPUTS)
        .flatMap((input) => {
          const values = asked(flow, input, frame);
          return values.some(({ env }) => env) || depth >= 2 || !values.some(mayBeDerived)
            ? variablesOf(values)
            : variablesBehind(flow, input, frame, depth + 1);
        })
        .map(({ name, demanded }) => ({ name, bare: false, demanded: demanded && expr.kind !== 'conditional' && expr.kind !== 'binary' }));
    },
    [],
  );
}
