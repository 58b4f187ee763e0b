import { CONDITION_STEPS } from '../../query/limits';
import { assignedTo, isNullLiteral } from '../../syntax/expressions';
import { leadsTo, type Step } from '../../syntax/leads-to';
import { regionsOf, rootOf } from '../../syntax/names';
import { codeOf } from '../../syntax/place';
import type { Call, Definition, Expr, Region } from '../../syntax/tree';
import type { Flow } from '../flow';
import type { Frame } from '../values/frame';
import {
  constant,
  isNullish,
  isOfSameEnum,
  isSubstantial,
  spelledOut,
  tagAll,
  tagsOf,
  union,
  unknown,
  withoutDemands,
  type Tags,
  type Value,
  type Values,
} from '../values/value';
import { evaluate } from './evaluate';

/** `holds` is undefined where it cannot be told. With `env`, it is what holds while those variables are unset. */
export interface Verdict extends Tags {
  holds: boolean | undefined;
}

const UNDECIDED: Verdict = { holds: undefined };
const ALWAYS: Verdict = { holds: true };

export function truthOf(value: Value): boolean | undefined {
  switch (value.kind) {
    case 'constant':
      return Boolean(value.value);
    case 'env':
      return false;
    case 'text':
      return value.parts.some((part) => typeof part === 'string' && part !== '') ? true : undefined;
    case 'unknown':
    case 'external':
    case 'typed':
    case 'job':
      return undefined;
    // What is known only from a type may as well be missing.
    case 'instance':
      return value.args ? true : undefined;
    case 'class':
      return value.inexact ? undefined : true;
    case 'list':
      return value.exact ? true : undefined;
    default:
      return value.dependsOn && !value.ambiguous ? undefined : true;
  }
}

/** An awaited result comes from I/O. Following it would parse many files, only to learn nothing. */
export const waitsForIo = (expr: Expr, frame?: Frame): boolean => leadsTo(expr, (part) => towardsIo(part, frame), true);

function towardsIo(expr: Expr, frame: Frame | undefined): Step {
  switch (expr.kind) {
    case 'call':
      // A request's body has arrived by the time that its handler asks for it.
      if (/^(json|text)$/.test(expr.name) && expr.args.length === 0) return [expr.callee];
      // Nor does a schema wait for anything but its own checks.
      if (/^(parse|safeParse|validate|encode|decode)Async$/.test(expr.name)) return expr.args;
      return expr.use === 'awaited' || [expr.callee, ...expr.args];
    case 'member':
      return [expr.object];
    case 'ref':
      return expr.binding !== undefined && !frame?.told?.has(expr.binding) && assignedTo(expr);
    case 'unary':
      return [expr.operand];
    case 'binary':
      return [expr.left, expr.right];
    case 'cast':
    case 'default':
    case 'element':
      return [expr.value];
    default:
      return false;
  }
}

/** The values of a test or a switch's subject. On a split route, an undecided one is a choice among `outcomes`. */
function subjectValues(flow: Flow, subject: Expr, frame: Frame, isDecided: (values: Values) => boolean, outcomes: () => Values): Values {
  const values = (waitsForIo(subject, frame) ? undefined : flow.attempt(CONDITION_STEPS, () => evaluate(flow, subject, frame))) ?? [
    unknown(),
  ];
  if (!frame.split || isDecided(values)) return values;
  const key = `${frame.fn.module.file}:${frame.fn.start}:${codeOf(frame.fn.module, subject, 200)}`;
  const pinned = frame.split.assumptions.get(key);
  if (!pinned) frame.split.choices.push({ key, options: outcomes() });
  return pinned ? [pinned] : values;
}

function agreed(truths: readonly (boolean | undefined)[]): boolean | undefined {
  return truths.every((truth) => truth === truths[0]) ? truths[0] : undefined;
}

const negated = (verdict: Verdict): Verdict => (verdict.holds === undefined ? verdict : { ...verdict, holds: !verdict.holds });

function both(a: Verdict, second: () => Verdict): Verdict {
  if (a.holds === false && !a.env) return a;
  const b = second();
  if (a === ALWAYS || (b.holds === false && !b.env)) return b;
  const holds = a.holds === false || b.holds === false ? false : a.holds && b.holds;
  return { holds, ...tagsOf([a, b]) };
}

export function decide(flow: Flow, test: Expr, frame: Frame): Verdict {
  if (test.kind === 'unary' && test.operator === '!') return negated(decide(flow, test.operand, frame));
  if (test.kind === 'binary' && test.operator === '&&') return both(decide(flow, test.left, frame), () => decide(flow, test.right, frame));
  if (test.kind === 'binary' && test.operator === '||') {
    return negated(both(negated(decide(flow, test.left, frame)), () => negated(decide(flow, test.right, frame))));
  }
  const truthIn = (values: Values): boolean | undefined => agreed(values.map(truthOf));
  const values = subjectValues(
    flow,
    test,
    frame,
    (found) => truthIn(found) !== undefined,
    () => [constant(true), constant(false)],
  );
  return { holds: truthIn(values), env: tagsOf(values).env };
}

/** Stands for every subject that no label of a switch matches. */
const NO_LABEL = constant('\0');

function decideCase(flow: Flow, region: Region & { kind: 'case' }, frame: Frame): Verdict {
  const labels = (exprs: readonly Expr[]): Values => exprs.flatMap((expr) => evaluate(flow, expr, frame));
  const isDecided = (values: Values): boolean => values.length === 1 && (values[0]?.kind === 'constant' || values[0]?.kind === 'env');
  const subjects = subjectValues(flow, region.subject, frame, isDecided, () => [...labels(region.all), NO_LABEL]);
  const holds = agreed(
    subjects.map((subject) => {
      if (subject.kind !== 'constant' && subject.kind !== 'env') return undefined;
      const matches = (exprs: readonly Expr[]): boolean | undefined => {
        const values = labels(exprs);
        const isSubject = (label: Value): boolean =>
          label.kind === 'constant' && subject.kind === 'constant' && label.value === subject.value;
        if (values.map(spelledOut).some(isSubject)) return true;
        return values.every((label) => label.kind === 'constant' || isOfSameEnum(subject, label)) ? false : undefined;
      };
      const own = matches(region.tests);
      return own === false && region.isDefault ? negated({ holds: matches(region.all) }).holds : own;
    }),
  );
  // Unlike a flag, a switch's subject is a key: a caller that knows it picks the value.
  const { dependsOn, env } = tagsOf(subjects);
  return holds === undefined
    ? { holds, env, dependsOn, ambiguous: subjects.some(({ kind }) => kind !== 'constant') || undefined }
    : { holds, env };
}

/** Whether the innermost condition of a region holds. */
export function decideRegion(flow: Flow, region: Region, frame: Frame): Verdict {
  if (region.kind !== 'if' && region.kind !== 'case') return region.kind === 'finally' ? ALWAYS : UNDECIDED;
  return flow.db.memo(
    frame.memos,
    region,
    () => {
      if (region.kind === 'case') return decideCase(flow, region, frame);
      const verdict = decide(flow, region.test, frame);
      return region.holds ? verdict : negated(verdict);
    },
    UNDECIDED,
  );
}

/** Whether code in a region runs. */
export function runs(flow: Flow, region: Region | undefined, frame: Frame): Verdict {
  return region ? both(runs(flow, region.parent, frame), () => decideRegion(flow, region, frame)) : ALWAYS;
}

const PLAIN_CALLS =
  /^(includes|has|get|isArray|startsWith|endsWith|keys|values|entries|filter|map|find|toLowerCase|toUpperCase|String|Boolean)$/;

/** `this.isEnabled()`, which each subclass may answer by a constant. */
const asksOwnObject = ({ callee, args, use }: Call): boolean =>
  callee.kind === 'member' && callee.object.kind === 'this' && args.length === 0 && use !== 'awaited';

/** A test that compares what is at hand, with no call of the application's own functions behind it, but for a question to its own object. */
const isPlainTest = (test: Expr): boolean => !leadsTo(test, towardsOwnCall, true);

function towardsOwnCall(expr: Expr): Step {
  switch (expr.kind) {
    case 'call':
      return !(expr.isNew || PLAIN_CALLS.test(expr.name) || asksOwnObject(expr)) || [expr.callee];
    case 'member':
      return [expr.object];
    case 'ref':
      return expr.binding?.topLevel === false && assignedTo(expr);
    case 'unary':
      return [expr.operand];
    case 'binary':
      return [expr.left, expr.right];
    default:
      return false;
  }
}

/** A test of what an awaited call passes to its callback. That is known only inside the callee, and dear to work out. */
const asksCallback = (test: Expr, frame: Frame): boolean => leadsTo(test, (part) => towardsCallback(rootOf(part), frame), false);

function towardsCallback(root: Expr, frame: Frame): Step {
  switch (root.kind) {
    case 'parameter':
      return root.fn.passedTo?.call.use === 'awaited' && frame.of(root.fn)?.args === undefined;
    case 'ref':
      return root.binding?.topLevel === false && assignedTo(root);
    case 'element':
      return [root.value];
    case 'conditional':
      return [root.whenFalse];
    case 'unary':
      return [root.operand];
    default:
      return false;
  }
}

/** Whether known arguments rule a region out. An environment default never does, nor a test that the asker doubts. */
export function isRuledOut(flow: Flow, region: Region | undefined, frame: Frame, isDoubted?: (region: Region) => boolean): boolean {
  return regionsOf(region).some((around) => {
    if (around.kind === 'if' && (!isPlainTest(around.test) || asksCallback(around.test, frame))) return false;
    const { holds, env } = decideRegion(flow, around, frame);
    return holds === false && !env && !isDoubted?.(around);
  });
}

/** An environment default picks among plain values, but never removes a queue, a handler or an implementation. */
function choose(alternatives: readonly { verdict: Verdict; values: () => Values }[]): Values {
  const valuesWhere = (wanted: (verdict: Verdict) => boolean): Values =>
    alternatives
      .filter(({ verdict }) => wanted(verdict))
      .flatMap(({ verdict, values }) =>
        tagAll(verdict.holds && !verdict.env ? values() : withoutDemands(values()), {
          dependsOn: verdict.dependsOn,
          ambiguous: verdict.ambiguous,
        }),
      );
  const byDefault = valuesWhere(({ holds }) => holds !== false);
  const env = [...new Set(alternatives.flatMap(({ verdict }) => verdict.env ?? []))];
  if (env.length === 0) return union(byDefault);
  const isPlain = byDefault.some((value) => !isNullish(value)) && byDefault.every(({ kind }) => kind === 'constant' || kind === 'text');
  if (isPlain) return union(tagAll(byDefault, { env }));
  const all = [...byDefault, ...valuesWhere((verdict) => verdict.holds === false && verdict.env !== undefined)];
  return union(all.flatMap((value) => (value.kind === 'constant' ? tagAll([value], { env }) : [value])));
}

/** Where the choice is between one handle and nothing, the conditions cannot change the answer, and they are often costly. */
function handleOrNothing(flow: Flow, exprs: readonly Expr[], frame: Frame): Values | undefined {
  const present = exprs.filter((expr) => !isNullLiteral(expr));
  const spelling = (expr: Expr): string => codeOf(frame.fn.module, expr);
  const [first] = present;
  const mayBeHandle = first && (first.kind === 'ref' || first.kind === 'member' || (first.kind === 'call' && first.isNew));
  if (!mayBeHandle || present.some((expr) => spelling(expr) !== spelling(first))) return undefined;
  const values = evaluate(flow, first, frame);
  const isHandle =
    values.some(isSubstantial) &&
    values.every(
      (value) => !isSubstantial(value) || (value.kind === 'external' && value.package !== 'global') || value.kind === 'instance',
    );
  return isHandle ? union([...values, ...(present.length < exprs.length ? [constant(null)] : [])]) : undefined;
}

export function evaluateConditional(flow: Flow, expr: Expr & { kind: 'conditional' }, frame: Frame): Values {
  const handle = handleOrNothing(flow, [expr.whenTrue, expr.whenFalse], frame);
  if (handle) return handle;
  const verdict = decide(flow, expr.test, frame);
  return choose([
    { verdict, values: () => evaluate(flow, expr.whenTrue, frame) },
    { verdict: negated(verdict), values: () => evaluate(flow, expr.whenFalse, frame) },
  ]);
}

/** The values of the returns or assignments that can run. With `firstWins`, one that surely runs hides the later ones. */
export function chooseAmong(flow: Flow, definitions: readonly Definition[], frame: Frame, firstWins: boolean): Values {
  const [only] = definitions;
  if (only && definitions.length === 1) return evaluate(flow, only.value, frame);
  const handle = handleOrNothing(
    flow,
    definitions.map(({ value }) => value),
    frame,
  );
  if (handle) return handle;
  let reached = ALWAYS;
  return choose(
    definitions.map(({ region, value }) => {
      const verdict = both(reached, () => runs(flow, region, frame));
      if (firstWins && verdict.holds) reached = { holds: false, env: verdict.env };
      return { verdict, values: () => evaluate(flow, value, frame) };
    }),
  );
}
