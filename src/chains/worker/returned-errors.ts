// A helper may return its error, and leave it to the caller to fail the job:
//   const { error } = await stamp(id);
//   if (error) throw new Error(error);
import { assignedTo, isEquality, isNullLiteral } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import type { Call, Definition, Expr, Operation } from '../../syntax/tree';
import type { ConsumerEndpoint } from '../join';
import { failsJob, isContained } from './control';
import type { TraceStep } from './reach';
import type { CallStep, ThrowStep } from './step';
import { entersAll, truthOf, type Truth } from './truth';

const MAX_ALIASES = 6;
export const NOTHING: Expr = { kind: 'literal', value: undefined, start: 0, end: 0 };

function fieldOf(object: Expr, name: string): Expr | undefined {
  if (object.kind !== 'object') return isNullLiteral(object) ? NOTHING : undefined;
  const property = object.properties.findLast((one) => one.name === name || one.name === undefined);
  return property ? (property.name === name ? uncast(property.value) : undefined) : NOTHING;
}

/** What an expression of the caller is written as, where `call` has returned `result`. */
function partOfResult(written: Expr, call: Call, result: Expr, depth = 0): Expr | undefined {
  const expr = uncast(written);
  if (expr === call) return uncast(result);
  if (expr.kind === 'member' && expr.name !== undefined) {
    const object = partOfResult(expr.object, call, result, depth);
    return object && fieldOf(object, expr.name);
  }
  const [source, other] = assignedTo(expr);
  return source && !other && depth < MAX_ALIASES ? partOfResult(source, call, result, depth + 1) : undefined;
}

function isTruthy(value: Expr): Truth {
  if (value.kind === 'literal') return Boolean(value.value);
  if (value.kind === 'template') return value.parts.some((part) => part.kind === 'literal' && part.value !== '') || undefined;
  return value.kind === 'object' || value.kind === 'array' || (value.kind === 'call' && value.isNew) || undefined;
}

function truthFor(part: Expr, call: Call, result: Expr, depth = 0): Truth {
  if (isEquality(part)) {
    const [left, right] = [partOfResult(part.left, call, result), uncast(part.right)];
    if (!left || right.kind !== 'literal') return undefined;
    const isEqual = part.operator.startsWith('=');
    if (left.kind !== 'literal') return isNullLiteral(right) && isTruthy(left) ? !isEqual : undefined;
    return (left.value === right.value || (part.operator.length === 2 && isNullLiteral(left) && isNullLiteral(right))) === isEqual;
  }
  const value = partOfResult(part, call, result);
  if (value) return isTruthy(value);
  const [source, other] = assignedTo(part);
  return source && !other && depth < MAX_ALIASES ? truthOf(source, (inner) => truthFor(inner, call, result, depth + 1)) : undefined;
}

/** Whether the caller comes to a later operation, where `call` has returned `result`. */
export function comesTo(op: Operation, call: Call, result: Expr): Truth {
  const shared = regionsOf(call.region);
  const own = regionsOf(op.region).filter((region) => !shared.includes(region));
  return entersAll(own, (part) => truthFor(part, call, result));
}

/** The call that gets what the function around a step returns, past those that only return it in turn. */
export function receiverOf({ via, run }: TraceStep): TraceStep<CallStep> | undefined {
  if (!via || run?.isCallback) return undefined;
  return via.step.op.use === 'returned' ? receiverOf(via) : via;
}

/** The throws and rejections that the caller surely comes to where the function around `at` ends with this return. */
export function failuresAfter({ value }: Definition, at: TraceStep, end?: ConsumerEndpoint): TraceStep<ThrowStep>[] {
  const receiver = receiverOf(at);
  if (!receiver) return [];
  const { op: call, frame } = receiver.step;
  const failures: Definition[] = [
    ...call.fn.throws,
    ...call.fn.calls.filter((one) => failsJob(one, end)).map((one) => ({ ...one, value: one })),
  ];
  return failures
    .filter((op) => op.start >= call.end && comesTo(op, call, value) === true)
    .map((op) => ({ ...receiver, step: { kind: 'throw', op, frame } }));
}

/** A caller fails the job whenever the function around `at` ends with this return. */
export const failsCaller = (result: Definition, at: TraceStep, end?: ConsumerEndpoint): boolean =>
  failuresAfter(result, at, end).some((failure) => !isContained(failure));
