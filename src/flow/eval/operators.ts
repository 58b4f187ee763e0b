import { LIMITS } from '../../query/limits';
import type { Expr, Primitive } from '../../syntax/tree';
import { isInstanceOf } from '../heap/classes';
import { truthOf } from './conditions';
import { evaluate } from './evaluate';
import type { Flow } from '../flow';
import type { Frame } from '../values/frame';
import { memberOf } from './members';
import {
  constant,
  cutBy,
  each,
  isAbsent,
  isNullish,
  isOfSameEnum,
  isSubstantial,
  onlyString,
  patternOf,
  spelledOut,
  tag,
  tagAll,
  tagsOf,
  union,
  unknown,
  withoutDemands,
  type Source,
  type Unknown,
  type Value,
  type Values,
} from '../values/value';

type Binary = Expr & { kind: 'binary' };
type Unary = Expr & { kind: 'unary' };

const isCut = (part: string | Value | undefined): boolean =>
  typeof part === 'object' && part.kind === 'unknown' && (part.cutBy === 'textLength' || part.cutBy === 'textHoles');

/** A text that outgrows a limit ends in a hole, which stands for all the rest. */
function withinLimits(parts: readonly (string | Value)[], at: Source | undefined): readonly (string | Value)[] {
  let [length, holes] = [0, 0];
  for (const [index, part] of parts.entries()) {
    if (isCut(part)) return parts.slice(0, index + 1);
    const room = LIMITS.textLength - length;
    if (typeof part !== 'string') holes += 1;
    else if (part.length > room) return [...parts.slice(0, index), part.slice(0, room), cutBy('textLength', at)];
    else length += part.length;
    if (holes > LIMITS.textHoles) return [...parts.slice(0, index), cutBy('textHoles', at)];
  }
  return parts;
}

function join(left: Value, right: Value, at: Source | undefined): Value {
  const all: (string | Value)[] = [];
  for (const value of [left, right]) {
    const isText = value.kind === 'constant' && !isNullish(value);
    for (const part of value.kind === 'text' ? value.parts : [isText ? String(value.value) : value]) {
      const last = all.at(-1);
      if (typeof part === 'string' && typeof last === 'string') all[all.length - 1] = last + part;
      else all.push(part);
    }
  }
  const parts = withinLimits(all, at);
  const [only] = parts;
  const joined: Value = parts.length === 1 && typeof only === 'string' ? constant(only, at) : { kind: 'text', parts, at };
  return { ...tag(tag(joined, left), right), trail: left.trail ?? right.trail };
}

export function concatenate(parts: readonly Values[], at: Source | undefined): Values {
  return parts.reduce<Values>(
    (heads, part) => {
      const present = part.filter((value) => !isNullish(value));
      let tails = present.length > 0 ? present : [tag(unknown(part[0]?.at ?? at), tagsOf(part))];
      if (heads.length > 1 && tails.length > 1 && heads.length * tails.length > LIMITS.combinations)
        tails = [cutBy('combinations', at, 'limit')];
      // A long text with many variants is a statement or a page, and no name.
      else if (
        tails.length > 1 &&
        heads.length * tails.length > 4 &&
        [...heads, ...tails].some((value) => patternOf(value).length > LIMITS.nameLength)
      )
        tails = [tag(cutBy('nameLength', at), tagsOf(tails))];
      return each(heads, (head) => tails.map((tail) => join(head, tail, at)));
    },
    [constant('')],
  );
}

/** `left ?? right`, `left || right` and defaults. An unset variable gives way to the fallback, which remembers it. */
export function withFallback(left: Values, when: 'undefined' | 'nullish' | 'falsy', fallback: () => Values): Values {
  let right: Values | undefined;
  return left.length === 0
    ? fallback()
    : each(left, (value) => {
        const truth = truthOf(value);
        const givesWay =
          value.kind === 'constant'
            ? when === 'falsy'
              ? !value.value
              : value.value === undefined || (when === 'nullish' && value.value === null)
            : value.kind === 'env';
        if (!givesWay && (truth !== undefined || (value.kind === 'external' && value.last?.args && value.last.call?.isNew))) return [value];
        right ??= fallback();
        if (!givesWay) return union([value, ...withoutDemands(right)]);
        return value.kind === 'env' && !right.some(isSubstantial) ? [{ ...value, optional: true }] : tagAll(withoutDemands(right), value);
      });
}

/** The value that an operator sees: an unset variable is `undefined`. */
function primitiveOf(value: Value): { value: Primitive } | undefined {
  return value.kind === 'constant' ? value : value.kind === 'env' ? { value: undefined } : undefined;
}

function areEqual(left: Value, right: Value, loose: boolean): boolean | undefined {
  if (isOfSameEnum(left, right) || isOfSameEnum(right, left)) return patternOf(spelledOut(left)) === patternOf(spelledOut(right));
  const [a, b] = [primitiveOf(left), primitiveOf(right)];
  if (a && b) return a.value === b.value || (loose && String(a.value ?? null) === String(b.value ?? null));
  if (left.kind === 'class' && right.kind === 'class' && !left.inexact && !right.inexact) return left.node === right.node;
  const other = a ? right : left;
  return (a ?? b) && truthOf(other) === true && (other.kind !== 'text' || !(a ?? b)?.value) ? false : undefined;
}

function compute(operator: string, a: number, b: number): Primitive {
  switch (operator) {
    case '+':
      return a + b;
    case '-':
      return a - b;
    case '*':
      return a * b;
    case '/':
      return a / b;
    case '%':
      return a % b;
    case '**':
      return a ** b;
    case '<':
      return a < b;
    case '<=':
      return a <= b;
    case '>':
      return a > b;
    case '>=':
      return a >= b;
    default:
      return undefined;
  }
}

const isString = (value: Value): boolean =>
  value.kind === 'text' || value.kind === 'env' || (value.kind === 'constant' && typeof value.value === 'string');

function apply(flow: Flow, operator: string, left: Value, right: Value, at: Source): Values {
  let result: Primitive;
  if (/^[=!]==?$/.test(operator)) {
    const equal = areEqual(left, right, operator.length === 2);
    // What is compared with a part of the job is picked by it.
    if (equal === undefined && (left.kind === 'job' || right.kind === 'job'))
      return [tag(tag({ ...unknown(at), ambiguous: true }, left), right)];
    result = equal === undefined ? undefined : equal === operator.startsWith('=');
  } else if (operator === 'instanceof') result = isInstanceOf(flow, left, right);
  else if (operator === '+' && (isString(left) || isString(right))) return concatenate([[left], [right]], at);
  else if (operator === 'in') {
    const name = onlyString([left]);
    const found = name !== undefined && right.kind === 'object' ? memberOf(flow, right, name) : [];
    if (found.length > 0 && found.every((value) => value.kind !== 'unknown') && !found.some(isAbsent)) result = true;
    // An object that starts empty is there to be filled, perhaps in a way that was not seen.
    else if (found.length > 0 && found.every(isAbsent) && right.kind === 'object' && right.node.properties.length > 0) result = false;
  } else if (left.kind === 'constant' && right.kind === 'constant' && !isNullish(left) && !isNullish(right)) {
    result = compute(operator, Number(left.value), Number(right.value));
  }
  return [tag(tag<Value>(result === undefined || Number.isNaN(result) ? unknown(at) : constant(result, at), left), right)];
}

export function evaluateBinary(flow: Flow, expr: Binary, frame: Frame): Values {
  const { operator } = expr;
  const left = evaluate(flow, expr.left, frame);
  const right = (): Values => evaluate(flow, expr.right, frame);
  if (operator === '??' || operator === '||') return withFallback(left, operator === '??' ? 'nullish' : 'falsy', right);
  if (operator === '&&') {
    const stopped = left
      .filter((value) => truthOf(value) !== true)
      .map((value) => (truthOf(value) === false ? value : tag(constant(false), { env: value.env })));
    if (left.length > 0 && left.every((value) => truthOf(value) === false && !value.env)) return stopped;
    return union([...stopped, ...tagAll(withoutDemands(right()), { env: tagsOf(left).env })]);
  }
  const rights = right();
  const at = frame.at(expr);
  if (left.length === 0 || rights.length === 0) return [unknown(at)];
  if (left.length * rights.length > LIMITS.combinations) return [cutBy('combinations', at, 'limit')];
  const cut = [...left, ...rights].find((value): value is Unknown => value.kind === 'unknown' && value.why === 'limit');
  if (cut) return [{ ...unknown(at, 'limit'), cutBy: cut.cutBy }];
  return each(left, (a) => each(rights, (b) => apply(flow, operator, a, b, at)));
}

function typeName(value: Value): string | undefined {
  if (value.kind === 'constant') return typeof value.value;
  if (value.kind === 'env') return 'undefined';
  if (value.kind === 'text') return 'string';
  // Jobs are sent and run on servers.
  if (value.kind === 'external' && value.package === 'global' && /^(window|document)$/.test(value.path)) return 'undefined';
  if (value.kind === 'function' || value.kind === 'class') return 'function';
  return truthOf(value) ? 'object' : undefined;
}

export function evaluateUnary(flow: Flow, expr: Unary, frame: Frame): Values {
  const at = frame.at(expr);
  return each(evaluate(flow, expr.operand, frame), (value) => {
    let result: Primitive;
    if (expr.operator === '!') result = truthOf(value) === undefined ? undefined : !truthOf(value);
    else if (expr.operator === 'typeof') result = typeName(value);
    else if (value.kind === 'env') return [value];
    else if (value.kind === 'constant' && expr.operator !== '~') result = Number(value.value) * (expr.operator === '-' ? -1 : 1);
    return [tag<Value>(result === undefined ? unknown(at) : constant(result, at), value)];
  });
}
