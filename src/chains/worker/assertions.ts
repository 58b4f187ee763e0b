// An assertion helper has one `throw` for all of its callers. What fails, and with which words, is written at each call:
//   ensure(order.paid, 'The order is not paid');
import type { Flow, Frame } from '../../flow';
import { assignedTo, ingredientsOf, parameterAt, presenceTest } from '../../syntax/expressions';
import { nameOf, regionsOf, uncast } from '../../syntax/names';
import type { Call, Definition, Expr, Fn, Region } from '../../syntax/tree';
import { conditionOf } from './control';
import { withText } from './error-names';
import { calleeName } from './reach';
import type { CallStep } from './step';
import { summaryOf } from './summary';

/** How many helpers may hand the check on before one throws. */
const MAX_HOPS = 2;

/** What a helper throws, and when. Its parts are expressions of the helper, until a call puts its arguments in their place. */
interface Assertion {
  thrown: Definition;
  /** What is checked, and whether the helper throws where that is truthy. Absent where it always throws. */
  check?: { subject: Expr; throwsIf: boolean };
  errorClass: Expr;
  text?: Expr;
}

const isOwnParameter = (expr: Expr, fn: Fn): boolean => parameterAt(expr)?.fn === fn;

/** The function throws once, for what one parameter is, with a text that another gives. */
function ownAssertion(fn: Fn): Assertion | undefined {
  const [thrown, other] = fn.throws;
  const error = thrown && !other ? uncast(thrown.value) : undefined;
  const [region, outer] = regionsOf(thrown?.region);
  if (!thrown || error?.kind !== 'call' || outer || (region && region.kind !== 'if')) return undefined;
  const test = region && presenceTest(region.test);
  // A test for null alone says nothing of truthiness.
  if (test && (!isOwnParameter(test.subject, fn) || ingredientsOf(region.test).some(({ kind }) => kind === 'binary'))) return undefined;
  const check = test && { subject: test.subject, throwsIf: test.ifPresent === region.holds };
  const isText = (part: Expr): boolean =>
    part.kind === 'ref' && isOwnParameter(part, fn) && (!check || parameterAt(part) !== parameterAt(check.subject));
  const text = ingredientsOf(...error.args.slice(0, 1)).find(isText);
  // A text that only has the parameter filled in is the function's own, unless the error's class is the caller's choice too.
  const isCallers =
    text !== undefined && (isOwnParameter(error.callee, fn) || (check !== undefined && !hasOwnWords(error)) || error.args[0] === text);
  return isCallers ? { thrown, check, errorClass: error.callee, text } : undefined;
}

const hasOwnWords = ({ args: [text] }: Call): boolean => text?.kind === 'template' || text?.kind === 'binary';

/** What a call gives for a part of its callee: the argument, or else the parameter's default. */
function givenFor(part: Expr, callee: Fn, call: Call): Expr | undefined {
  const parameter = parameterAt(part);
  if (parameter?.fn !== callee) return part;
  const [declared] = assignedTo(uncast(part));
  return call.args[parameter.index] ?? (declared?.kind === 'default' ? declared.fallback : undefined);
}

/** The function does nothing but hand its own parameters to an assertion helper. */
function handedOn(flow: Flow, frame: Frame, hops: number): Assertion | undefined {
  const { fn } = frame;
  const [call, other] = fn.calls;
  if (hops >= MAX_HOPS || !call || other || call.region || fn.throws.length > 0 || !call.args.some((arg) => isOwnParameter(arg, fn)))
    return undefined;
  const step = summaryOf(flow, frame).find((one) => one.kind === 'call');
  const inner = step && assertionBy(flow, step, hops + 1);
  return inner?.check && isOwnParameter(inner.check.subject, fn) ? inner : undefined;
}

/** The assertion that a call makes, in the caller's own terms. */
function assertionBy(flow: Flow, { op, runs }: CallStep, hops: number): Assertion | undefined {
  const [run, other] = runs.filter(({ isCallback }) => !isCallback);
  if (!run || other || run.frame.fn.isAsync || op.isNew || op.args.some(({ kind }) => kind === 'spread')) return undefined;
  const { fn } = run.frame;
  const found = ownAssertion(fn) ?? handedOn(flow, run.frame, hops);
  if (!found) return undefined;
  const subject = found.check && givenFor(found.check.subject, fn, op);
  return {
    thrown: found.thrown,
    check: found.check && subject && { ...found.check, subject },
    errorClass: givenFor(found.errorClass, fn, op) ?? found.errorClass,
    text: found.text && givenFor(found.text, fn, op),
  };
}

/** A call of an assertion helper, as a throw. */
export interface Asserted {
  /** The helper's own `throw`, which this stands for. */
  thrown: Definition;
  errorClass: Expr;
  name: string;
  condition?: string;
}

export function assertedBy(flow: Flow, step: CallStep): Asserted | undefined {
  const found = assertionBy(flow, step, 0);
  if (!found) return undefined;
  const { thrown, check, errorClass, text } = found;
  const { op } = step;
  const failing: Region | undefined = check && {
    start: op.start,
    end: op.end,
    parent: undefined,
    kind: 'if',
    test: check.subject,
    holds: check.throwsIf,
  };
  return {
    thrown,
    errorClass,
    name: withText(nameOf(errorClass) ?? calleeName(op), text?.kind === 'function' ? text.returns[0]?.value : text),
    condition: failing && conditionOf(op.fn, failing),
  };
}
