import type { Expr, Member } from '../../syntax/tree';
import { evaluateCall } from './calls';
import { selfOf } from '../heap/classes';
import { elementsOf, keysOf } from '../heap/collections';
import { evaluateConditional } from './conditions';
import type { Flow } from '../flow';
import type { Frame } from '../values/frame';
import { evaluateMember } from './members';
import { importModule } from './modules';
import { concatenate, evaluateBinary, evaluateUnary, withFallback } from './operators';
import { undeclaredValues } from '../builtins/globals';
import { parameterValues } from './parameters';
import { orTyped } from '../types/types';
import { type Lazy, type Source, type Value, type Values, ABSENT, NOTHING, constant, each, unknown } from '../values/value';
import { variableValues } from './variables';

const VALUES_PER_STEP = 8;

/** What an expression can be in a frame. */
export function evaluate(flow: Flow, expr: Expr, frame: Frame): Values {
  if (expr.kind === 'literal') return [constant(expr.value, frame.at(expr))];
  const { exhaustions } = flow.db;
  if (!flow.enter()) return [pastLimit(flow, frame.at(expr))];
  const values = evaluateStep(flow, expr, frame);
  flow.leave();
  // Whoever asked goes through all of the values, so a budget of steps must count them too.
  if (values.length > VALUES_PER_STEP) flow.charge(Math.floor(values.length / VALUES_PER_STEP));
  if (flow.db.exhaustions > exhaustions) flow.exhaustedIn = frame.at(expr);
  return values;
}

/** Stands for what a bound has kept from being evaluated. */
export function pastLimit(flow: Flow, at: Source | undefined): Value {
  flow.exhaustedIn ??= at;
  return unknown(at, 'limit');
}

/** What is put into a store may have been taken out of it: `totals[key] = totals[key] + 1`. */
function storedValues(flow: Flow, write: object, expr: Expr, frame: Frame): Values {
  const onCycle = [unknown()];
  return flow.db.memo(frame.memos, write, () => flow.once(write, () => evaluate(flow, expr, frame), onCycle), onCycle);
}

export function force(flow: Flow, lazy: Lazy | undefined): Values {
  if (!lazy) return [ABSENT];
  if ('values' in lazy) return lazy.values;
  return lazy.write ? storedValues(flow, lazy.write, lazy.expr, lazy.frame) : evaluate(flow, lazy.expr, lazy.frame);
}

/** Values that are worked out when first asked for, and remembered with the frame. */
export function deferred(flow: Flow, frame: Frame, compute: () => Values): Lazy {
  return {
    get values(): Values {
      return flow.db.memo(frame.memos, compute, compute, NOTHING);
    },
  };
}

function restOf(value: Value, omitted: readonly string[]): Value {
  return value.kind === 'object' || value.kind === 'rest' ? { kind: 'rest', of: value, omitted, dependsOn: value.dependsOn } : value;
}

/** A field of `this` is looked for in every base class, write and override, and a computed key among all of a registry's entries. */
function dearMember(flow: Flow, expr: Member, frame: Frame): Values {
  const compute = (): Values => evaluateMember(flow, expr, frame);
  // An edit to one entry of a registry leaves what the other keys pick as it was.
  return expr.name === undefined
    ? flow.db.memoWithCutoff(frame.memos, expr, compute, NOTHING)
    : flow.db.memo(frame.memos, expr, compute, NOTHING);
}

function evaluateStep(flow: Flow, expr: Expr, frame: Frame): Values {
  switch (expr.kind) {
    case 'ref':
      return expr.binding ? variableValues(flow, expr.binding, frame) : undeclaredValues(flow, expr, frame);
    case 'member':
      return expr.name === undefined || expr.object.kind === 'this' ? dearMember(flow, expr, frame) : evaluateMember(flow, expr, frame);
    case 'call':
      return evaluateCall(flow, expr, frame);
    case 'object':
      return [{ kind: 'object', node: expr, frame }];
    case 'array':
      return [{ kind: 'array', node: expr, frame }];
    case 'function':
      return [{ kind: 'function', fn: expr, closure: frame }];
    case 'class':
      return [{ kind: 'class', node: expr, frame }];
    case 'import':
      return importModule(flow, frame.at(expr), expr.specifier, expr.required);
    case 'parameter':
      return parameterValues(flow, frame.of(expr.fn) ?? flow.open(expr.fn), expr.index);
    case 'this':
      return selfOf(flow, frame);
    default:
      return evaluateOperation(flow, expr, frame);
  }
}

/** Apart from the commonest kinds, since a function that holds closures pays for them on every call. */
function evaluateOperation(flow: Flow, expr: Expr, frame: Frame): Values {
  switch (expr.kind) {
    case 'template': {
      const texts = concatenate(
        expr.parts.map((part) => evaluate(flow, part, frame)),
        frame.at(expr),
      );
      flow.charge(texts.length - 1);
      return texts;
    }
    case 'binary':
      return evaluateBinary(flow, expr, frame);
    case 'unary':
      return evaluateUnary(flow, expr, frame);
    case 'conditional':
      return evaluateConditional(flow, expr, frame);
    case 'default':
      return withFallback(evaluate(flow, expr.value, frame), 'undefined', () => evaluate(flow, expr.fallback, frame));
    case 'cast':
      return orTyped(flow, evaluate(flow, expr.value, frame), expr.type, frame);
    case 'element':
    case 'spread':
      return each(evaluate(flow, expr.value, frame), (value) => elementsOf(flow, value, frame));
    case 'key':
      return each(evaluate(flow, expr.value, frame), (value) => keysOf(flow, value, frame));
    case 'rest':
      return evaluate(flow, expr.value, frame).map((value) => restOf(value, expr.omitted));
    case 'regexp':
      return [{ kind: 'regexp', source: expr.source, at: frame.at(expr) }];
    default:
      return [unknown(frame.at(expr))];
  }
}
