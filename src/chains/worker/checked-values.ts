// A helper often checks again what its caller has just found to be there. That second check decides nothing:
//   if (!user) return;
//   await greet(user); // function greet(user) { if (!user) throw new Error('No user'); … }
import { assignedTo, isLogical, parameterAt, presenceTest } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import type { Binding, Expr, Fn, Region } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { withDecided } from './decided';
import type { TraceStep } from './reach';
import type { CallStep, Run } from './step';
import { truthOf, type Truth } from './truth';

type Branch = Region & { kind: 'if' };

/** The local variable that an expression is, if that is set only once. */
function fixedVariable(written: Expr): Binding | undefined {
  const expr = uncast(written);
  return expr.kind === 'ref' && expr.binding?.topLevel === false && assignedTo(expr).length === 1 ? expr.binding : undefined;
}

/** Whether a test can have this outcome only where the variable is truthy. */
function provesTruthy(written: Expr, holds: boolean, variable: Binding): boolean {
  const test = uncast(written);
  if (test.kind === 'unary') return test.operator === '!' && provesTruthy(test.operand, !holds, variable);
  if (!isLogical(test)) return holds && fixedVariable(test) === variable;
  return test.operator === (holds ? '&&' : '||') && [test.left, test.right].some((side) => provesTruthy(side, holds, variable));
}

/** The parameter, where an expression is one as it was given. */
const plainParameter = (expr: Expr): ReturnType<typeof parameterAt> => fixedVariable(expr) && parameterAt(expr);

function argumentFor(expr: Expr, fn: Fn, run: Run | undefined): Expr | undefined {
  const parameter = plainParameter(expr);
  const arg =
    parameter?.fn === fn && !fn.parameters[parameter.index]?.rest && !run?.target?.callee.bound
      ? run?.target?.args[parameter.index]
      : undefined;
  return arg && 'expr' in arg ? arg.expr : undefined;
}

/** Whether an argument of the call at `at` is surely truthy. */
function isThere(written: Expr, { step: { op }, via, run }: TraceStep): boolean {
  const expr = uncast(written);
  if (expr.kind === 'object' || expr.kind === 'array' || expr.kind === 'function' || (expr.kind === 'call' && expr.isNew)) return true;
  const variable = fixedVariable(expr);
  if (!variable) return false;
  if (regionsOf(op.region).some((region) => region.kind === 'if' && provesTruthy(region.test, region.holds, variable))) return true;
  const given = argumentFor(expr, op.fn, run);
  return given !== undefined && via !== undefined && isThere(given, via);
}

function asksForParameter(test: Expr): boolean {
  const { subject } = presenceTest(test);
  return isLogical(subject) ? [subject.left, subject.right].some(asksForParameter) : plainParameter(subject) !== undefined;
}

const checks = new WeakMap<Fn, readonly Branch[]>();

/** The run, with the branches decided that only ask for an argument which is surely there. */
export function withCheckedValues(reached: TraceStep<CallStep>, run: Run): Run {
  const { fn } = run.frame;
  const branches = remember(checks, fn, () => fn.regions.filter((one): one is Branch => one.kind === 'if' && asksForParameter(one.test)));
  if (branches.length === 0 || !run.target) return run;
  const ofPart = (part: Expr): Truth => {
    const { subject, ifPresent } = presenceTest(part);
    const given = argumentFor(subject, fn, run);
    return given && isThere(given, reached) ? ifPresent : undefined;
  };
  const outcomes = branches.map(({ test }) => truthOf(test, ofPart));
  return withDecided(run, {
    ruledOut: branches.filter(({ holds }, index) => outcomes[index] === !holds),
    ruledIn: branches.filter(({ holds }, index) => outcomes[index] === holds),
  });
}
