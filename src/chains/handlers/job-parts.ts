import {
  constant,
  force,
  jobMember,
  known,
  listOf,
  unknown,
  validatedJobPart,
  waitsForIo,
  type Flow,
  type Frame,
  type JobPart,
  type Lazy,
  type Value,
  type Values,
} from '../../flow';
import { assignedTo, isLogical } from '../../syntax/expressions';
import { leadsTo, type Step } from '../../syntax/leads-to';
import { rootOf } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import { isAtOrUnder, type Carried, type JobLayout } from './job-tracker';

export const jobValue = (facts: JobPart['facts'] = new Map()): JobPart => ({ kind: 'job', path: '', facts });

/** Whether an expression may hand on a parameter, or a part of one. Evaluating any other would only parse the files behind it. */
const passesOn = (expr: Expr): boolean => leadsTo(expr, towardsParameter, true);

function towardsParameter(expr: Expr): Step {
  switch (expr.kind) {
    case 'literal':
    case 'template':
    case 'regexp':
    case 'import':
    case 'opaque':
      return false;
    case 'ref':
      return expr.binding?.definitions.flatMap(({ value, fn }) => (fn.parent ? [value] : [])) ?? false;
    case 'member':
      return [expr.object];
    case 'call':
      return [expr.callee, ...expr.args];
    case 'binary':
      return isLogical(expr) && [expr.left, expr.right];
    default:
      return true;
  }
}

function mayBeJobPart(expr: Expr, frame?: Frame): boolean {
  return expr.kind !== 'object' && expr.kind !== 'function' && !waitsForIo(expr, frame) && passesOn(expr);
}

export function jobPartsIn(flow: Flow, args: readonly Lazy[]): JobPart[] {
  const unvalidated = (value: Value): Values => (value.kind === 'external' ? validatedJobPart(flow, value) : [value]);
  return args
    .filter((arg) => !('expr' in arg) || mayBeJobPart(arg.expr, arg.frame))
    .flatMap((arg) => flow.withoutCallerSearch(() => force(flow, arg).flatMap(unvalidated)))
    .filter((value) => value.kind === 'job');
}

/**
 * Where a parameter, or a part of one, holds an object that a wrapper has built of the job's parts: that object's fields. Where it is a
 * rest parameter: the arguments in it.
 */
export function fieldsHandedIn(flow: Flow, { expr, frame }: { expr: Expr; frame: Frame }): readonly Lazy[] {
  const root = rootOf(expr);
  const isGiven = expr.kind !== 'call' && root.kind === 'ref' && assignedTo(root)[0]?.kind === 'parameter';
  const fieldsOf = (value: Value): readonly Lazy[] =>
    value.kind === 'object' && value.frame.args ? value.node.properties.map((field) => ({ expr: field.value, frame: value.frame })) : [];
  const given = (lazy: Lazy): Values => flow.withoutCallerSearch(() => force(flow, lazy));
  return (isGiven ? given({ expr, frame }) : []).flatMap((value) =>
    value.kind === 'list' && value.exact ? value.items.flatMap((item) => [item, ...given(item).flatMap(fieldsOf)]) : fieldsOf(value),
  );
}

/** What the evaluator is given for a value that the tracker has followed, with paths that start at one job. */
export function jobFrom(carried: Carried | undefined, layout: JobLayout, job = jobValue()): Values {
  if (!carried) return [unknown()];
  const { path, fields } = carried;
  if (fields) {
    const slots = [...fields].map(([name, inner]) => ({ key: constant(name), value: known(jobFrom(inner, layout, job)) }));
    const element = fields.has('*') ? slots[0]?.value : undefined;
    if (path === undefined) return [element ? listOf([element], false) : { kind: 'table', isMap: false, slots }];
  }
  if (path === undefined || !isAtOrUnder(path, layout.job)) return [listOf([known([job])], false)];
  const names = path.slice(layout.job.length).split('.').filter(Boolean);
  return [names.reduce<Value>((part, name) => (part.kind === 'job' ? jobMember(part, name) : unknown()), job)];
}
