// A constant decides branches further down too, where a function passes its parameter on:
//   await close(order, false);
//   async function close(order, byMail) { await notify(order, { byMail }); }
import { enter, known, type Flow, type Frame, type Lazy, type Value } from '../../flow';
import { assignedTo } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import type { Expr, Fn } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { asked } from './budget';
import { ANYTHING, changedParameters, choicesIn, constantPart, decidedBy } from './constant-arguments';
import { withDecided } from './decided';
import { isLentBefore } from './lent-objects';
import { runOver, type TraceStep } from './reach';
import type { CallStep, Run } from './step';

const MAX_ALIASES = 8;

const isEmptyOrLiteral = (expr: Expr): boolean => expr.kind === 'literal' || (expr.kind === 'object' && expr.properties.length === 0);

/** The parameter that an expression is, or is a field of, through variables that are set once. */
function sourceOf(written: Expr, depth = 0): (Expr & { kind: 'parameter' }) | undefined {
  const expr = uncast(written);
  const inner = (part: Expr | undefined): ReturnType<typeof sourceOf> =>
    part && depth < MAX_ALIASES ? sourceOf(part, depth + 1) : undefined;
  if (expr.kind === 'parameter') return expr;
  if (expr.kind === 'member') return expr.name === undefined ? undefined : inner(expr.object);
  if (expr.kind === 'unary') return expr.operator === '!' ? inner(expr.operand) : undefined;
  if (expr.kind === 'default') return isEmptyOrLiteral(expr.fallback) ? inner(expr.value) : undefined;
  const [only, other] = assignedTo(expr);
  return other ? undefined : inner(only);
}

const frames = new WeakMap<TraceStep, Map<Fn, Frame | undefined>>();

/** A frame for the run that `at` stands in, which knows only the constants and the parts of the job that its callers give. */
function frameOfConstants(flow: Flow, { via, run }: TraceStep): Frame | undefined {
  const target = run?.target;
  if (!via || !target || target.callee.bound) return undefined;
  const ofCall = remember(frames, via, () => new Map<Fn, Frame | undefined>());
  return remember(ofCall, target.callee.fn, () => {
    const given = target.args.map((arg) => constantPart(arg, (expr) => passedOn(flow, expr, via)));
    return given.length > 0 && given.every((arg) => arg === ANYTHING) ? undefined : enter(target.callee, given);
  });
}

/** What the callers of `at` are known to give for an argument that is one of its function's parameters. */
function passedOn(flow: Flow, expr: Expr, at: TraceStep): Lazy {
  const parameter = sourceOf(expr);
  const holder = parameter && runOver(at, parameter.fn);
  if (!holder || changedParameters(parameter.fn).has(parameter.index)) return ANYTHING;
  const isJob = (): boolean => asked(flow, parameter, holder.step.frame).every(({ kind }) => kind === 'job');
  const frame = holder.via ? frameOfConstants(flow, holder) : holder.step.frame.args && isJob() ? holder.step.frame : undefined;
  if (!frame || frame.args?.[parameter.index] === ANYTHING) return ANYTHING;
  const mayBeChanged = (): boolean => expr.kind === 'ref' && expr.binding !== undefined && isLentBefore(expr.binding, expr);
  const isKnown = ({ kind, env }: Value): boolean =>
    !env && (kind === 'constant' || kind === 'job' || (kind === 'table' && !mayBeChanged()));
  const values = asked(flow, expr, frame);
  return values.length > 0 && values.every(isKnown) ? known(values) : ANYTHING;
}

/** The run, with the branches decided that constants from further up settle. */
export function withPassedConstants(flow: Flow, reached: TraceStep<CallStep>, run: Run): Run {
  const { target } = run;
  if (!target || target.callee.bound || choicesIn(target.callee.fn).length === 0) return run;
  const passed: Lazy[] = [];
  const pass = (expr: Expr): Lazy => {
    passed.push(passedOn(flow, expr, reached));
    return passed.at(-1) ?? ANYTHING;
  };
  const given = target.args.map((arg) => constantPart(arg, pass));
  return passed.some((arg) => arg !== ANYTHING) ? withDecided(run, decidedBy(flow, target.callee, given)) : run;
}
