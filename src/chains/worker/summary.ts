import { isRuledOut } from '../../flow/conditions';
import { evaluate } from '../../flow/evaluate';
import type { Flow } from '../../flow/flow';
import type { Frame } from '../../flow/frame';
import { rootOf } from '../../syntax/names';
import type { Expr, Operation, Read } from '../../syntax/tree';
import { callStep } from './call-steps';
import { configSteps, derivedConfigSteps, packageConfigSteps } from './config-steps';
import { fieldSteps, validationSteps } from './field-steps';
import { isGiven } from './plain-data';
import { isBound } from './runs';
import type { CallStep, Step } from './step';

/** Evaluation steps for one call and one read. A walk asks thousands of these questions. */
const CALL_BUDGET = 1500;
const READ_BUDGET = 600;

/** What is read: for `config.url.trim()`, that is `config.url`. */
const subjectOf = ({ expr, use }: Read): Expr | undefined => (use !== 'called' ? expr : expr.kind === 'member' ? expr.object : undefined);

/** The read is handed to a parameter that may be left out. */
function isOptionalArgument({ expr }: Read, calls: readonly CallStep[]): boolean {
  return calls.some(({ op, runs }) => op.args.includes(expr) && runs.some(({ frame, isCallback }) => !isCallback && frame.fn.parameters[op.args.indexOf(expr)]?.optional));
}

function readSteps(flow: Flow, read: Read, frame: Frame, calls: readonly CallStep[]): Step[] {
  const subject = subjectOf(read);
  if (!subject || subject.kind === 'call' || subject.kind === 'this' || rootOf(subject).kind === 'super') return [];
  const values = isGiven(subject, frame) ? evaluate(flow, subject, frame) : [];
  const isOptional = read.use === 'called' && read.expr.kind === 'member' && read.expr.optional === true;
  if (!values.some(({ kind, env }) => kind === 'job' || env)) {
    return values.some(({ kind }) => kind === 'unknown' || kind === 'constant' || kind === 'list') && !values.some(({ kind }) => kind === 'object') ? derivedConfigSteps(flow, subject, read, frame) : [];
  }
  const isPassedOn = isOptionalArgument(read, calls);
  return [...configSteps(values, read, frame, read.use === 'tested' || read.use === 'defaulted' || isOptional || isPassedOn), ...fieldSteps(values, read, frame, isPassedOn)];
}

function summarise(flow: Flow, frame: Frame): Step[] {
  const { fn } = frame;
  const bound = isBound(frame);
  const isLive = ({ region }: Operation): boolean => !bound || !region || !isRuledOut(flow, region, frame);
  const calls = fn.calls.filter(isLive).map((call) => flow.question(() => callStep(flow, call, frame), CALL_BUDGET));
  const isLogged = (read: Read): boolean => calls.some(({ logs, op }) => logs && read.start >= op.start && read.end <= op.end);
  const steps: Step[] = [
    ...fn.reads.filter((read) => isLive(read) && !isLogged(read)).flatMap((read) => flow.question(() => readSteps(flow, read, frame, calls), READ_BUDGET)),
    ...calls.flatMap((step) => flow.question(() => [...packageConfigSteps(flow, step), ...validationSteps(flow, step), step], CALL_BUDGET)),
    ...fn.throws.filter(isLive).map((op) => ({ kind: 'throw' as const, op, frame })),
  ];
  return steps.sort((a, b) => a.op.end - b.op.end);
}

/** What one run of a function does itself, in order. Branches that its known arguments rule out are left out. */
export function summaryOf(flow: Flow, frame: Frame): readonly Step[] {
  return flow.ledger.remember<unknown, readonly Step[]>(frame.answers, 'summary', () => flow.question(() => summarise(flow, frame)), []);
}
