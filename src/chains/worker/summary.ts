import { demandsOf, evaluate, type Flow, type Frame, type Value, type Values } from '../../flow';
import { isSpelledAsVariable, settingKeys } from '../../heuristics/setting-key';
import { namesSettings } from '../../heuristics/settings-name';
import { givesBoolean } from '../../heuristics/variable-name';
import { CONDITION_STEPS } from '../../query/limits';
import { isLogical, userOf } from '../../syntax/expressions';
import { rootOf, thisOwner, uncast } from '../../syntax/names';
import { namesAlong, publicCallName } from '../../syntax/public-names';
import type { Expr, Fn, Read } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { asked, withinBudget } from './budget';
import { callStep } from './call-steps';
import { capturedSettings } from './captured';
import { choiceSteps } from './choices';
import {
  isUnderOwnTest,
  packageConfigSteps,
  settingSteps,
  variablesOf,
  variablesWithout,
  withoutSiblings,
  type Variable,
} from './config-steps';
import { subjectOf } from './constants';
import { encodedVariables } from './encoded-settings';
import { fieldSteps, validationSteps } from './field-steps';
import { liveOperations } from './live-operations';
import { withLoadChecks } from './load-checks';
import { lostVariables } from './lost-settings';
import { variablesOfOtherBranches } from './other-branches';
import { packageVariableSteps } from './package-variables';
import { isBuiltIn, isGiven } from './plain-data';
import type { CallStep, Step } from './step';

/** The read is handed to a parameter that may be left out. */
function isOptionalArgument({ expr }: Read, calls: readonly CallStep[]): boolean {
  return calls.some(
    ({ op, runs }) =>
      op.args.includes(expr) && runs.some(({ frame, isCallback }) => !isCallback && frame.fn.parameters[op.args.indexOf(expr)]?.optional),
  );
}

/** The read is all that a call in a condition is given: `if (isTrue(process.env.DRY_RUN))`. */
function isAskedAbout({ expr, fn }: Read): boolean {
  const call = fn.calls.find(({ args }) => args[0] === expr);
  if (!call || call.use === 'awaited') return false;
  return givesBoolean(publicCallName(call)) || fn.regions.some((region) => region.kind === 'if' && contains(region.test, call));
}

/** It is read only where another variable is unset: `process.env.SITE_URL ?? process.env.BASE_URL`. */
function standsInForVariable(flow: Flow, { expr, fn }: Read, frame: Frame): boolean {
  const user = userOf(expr, fn);
  return isLogical(user) && user.operator !== '&&' && uncast(user.right) === expr && asked(flow, user.left, frame).some(({ env }) => env);
}

/** Settings that an object holds were given to its constructor, so for those it is worth finding where it is made. */
function valuesRead(flow: Flow, subject: Expr, frame: Frame): Values {
  const ask = (): Values => evaluate(flow, subject, frame);
  const near = withinBudget(flow, frame.at(subject), ask, []);
  const captured = capturedSettings(flow, subject, frame, near);
  if (captured.length > 0) return captured;
  const isHeld = near.every(({ kind }) => kind === 'unknown') && rootOf(subject).kind === 'this' && namesAlong(subject).some(namesSettings);
  return (isHeld ? flow.attempt(CONDITION_STEPS, ask, 'wiring') : undefined) ?? near;
}

/** `context.config.MAIL_HOST`, whatever `context` is. */
const spellsVariable = (expr: Expr): boolean =>
  expr.kind === 'member' && isSpelledAsVariable(expr.name ?? '') && settingKeys(namesAlong(expr)).length === 1;

const isClient = (value: Value): boolean => value.kind === 'external' && value.package !== 'global';

/** The variables without which the constructor throws, where a method reads a field of its object. */
function demandedByConstructor(flow: Flow, subject: Expr, reader: Fn): readonly string[] {
  const { owner } = rootOf(subject).kind === 'this' ? thisOwner(reader) : {};
  const maker = owner?.kind === 'class' ? owner.construct : undefined;
  return maker?.throws.length ? (flow.attempt(CONDITION_STEPS, () => demandsOf(flow, flow.open(maker))) ?? []) : [];
}

function readSteps(flow: Flow, read: Read, frame: Frame, calls: readonly CallStep[]): Step[] {
  const subject = subjectOf(read);
  if (!subject || subject.kind === 'call' || subject.kind === 'this' || rootOf(subject).kind === 'super') return [];
  const values = isGiven(subject, frame) || spellsVariable(subject) ? valuesRead(flow, subject, frame) : [];
  const hasTags = values.some(({ kind, env }) => kind === 'job' || env);
  const shown = hasTags
    ? [
        ...variablesOf(withoutSiblings(values, subject)),
        ...variablesOfOtherBranches(flow, subject, frame, values),
        ...lostVariables(flow, subject, frame, values),
      ]
    : values.length === 0 || (read.use === 'called' && values.some(isClient))
      ? []
      : variablesWithout(flow, subject, frame, values);
  const variables = withLoadChecks(flow, [...shown, ...encodedVariables(flow, subject, frame, values)], frame.fn.module, values);
  if (!hasTags && variables.length === 0) return [];
  const isPassedOn = isOptionalArgument(read, calls);
  const tested =
    isUnderOwnTest(read) ||
    read.use === 'tested' ||
    read.use === 'defaulted' ||
    isPassedOn ||
    (variables.length > 0 && standsInForVariable(flow, read, frame)) ||
    (variables.length > 0 && isAskedAbout(read)) ||
    (read.use === 'called' && read.expr.kind === 'member' && read.expr.optional === true);
  const isDemanded = ({ name, demanded }: Variable): boolean =>
    demanded === true ||
    (read.use === 'tested' && demandsOf(flow, frame).includes(name)) ||
    demandedByConstructor(flow, subject, read.fn).includes(name);
  return [
    ...variables.map((variable): Step => ({ kind: 'config', op: read, frame, tested, ...variable, demanded: isDemanded(variable) })),
    ...fieldSteps(values, read, frame, isPassedOn),
  ];
}

/** Half of all calls only log or compute. Left in, they would be half of every walk. */
const isInert = ({ op, runs, logs }: CallStep): boolean =>
  logs === true || (runs.length === 0 && isBuiltIn(op) && !/^(has|parse)$/.test(op.name));

function summarise(flow: Flow, frame: Frame): Step[] {
  const live = liveOperations(flow, frame);
  const calls = live.calls.map((call) => flow.withoutCallerSearch(() => callStep(flow, call, frame)));
  const logging = calls.filter(({ logs }) => logs);
  const isLogged = (read: Read): boolean => logging.some(({ op }) => read.start >= op.start && read.end <= op.end);
  const steps: Step[] = [];
  for (const read of live.reads) if (!isLogged(read)) steps.push(...readSteps(flow, read, frame, calls));
  for (const step of calls) {
    if (!step.logs) steps.push(...flow.withoutCallerSearch(() => settingSteps(flow, step)));
    if (step.external)
      steps.push(
        ...flow.withoutCallerSearch(() => [
          ...packageConfigSteps(flow, step),
          ...packageVariableSteps(flow, step),
          ...validationSteps(flow, step),
        ]),
      );
    if (step.effect || step.runs.length > 0) steps.push(...choiceSteps(flow, step));
    // The first stays, to show that a function which only logs has run.
    if (!isInert(step) || step === calls[0]) steps.push(step);
  }
  for (const op of live.throws) steps.push({ kind: 'throw', op, frame });
  return steps.sort((a, b) => a.op.end - b.op.end);
}

/** What one run of a function does itself, in order. Branches that its known arguments rule out are left out. */
export function summaryOf(flow: Flow, frame: Frame): readonly Step[] {
  return flow.db.memo<unknown, readonly Step[]>(frame.memos, 'summary', () => flow.query(() => summarise(flow, frame)), []);
}
