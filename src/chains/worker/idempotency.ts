import type { Flow, Frame } from '../../flow';
import { asksForUndone, claimsWork, isIdempotencyKey, saysDone, saysGivenUp, saysSettled } from '../../heuristics/done-check';
import { isFreshValue } from '../../heuristics/fresh-value';
import { wordsOf } from '../../heuristics/words';
import { annotationsOf } from '../../index/side-searches';
import type { IdempotencySign } from '../../model/worker';
import { assignedTo, childrenOf, isEquality, isLogical, parameterAt, presenceTest, subexpressionsOf } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { namesAlong, namesAmong, stringsAmong } from '../../syntax/public-names';
import type { Call, Expr, Fn, Property, Region, Span } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { quoteOf } from '../quote';
import { chainTo } from './call-effects';
import { loopOver, oppositeOf, standsIn, testOf, within } from './control';
import type { Enqueues } from './enqueues';
import { calleeName, is, lineTo, placeOfStep, regionsOver, type TraceStep } from './reach';
import { usesStore, type ReachedCall, type Work } from './work';

const MAX_RECORDS = 20;

const JOB_KEYS = ['jobId', 'jobKey', 'singletonKey', 'deduplication', 'MessageDeduplicationId', 'workflowId'];

/** An `@idempotent` comment on the line where a span starts. */
export function markedAt(flow: Flow, file: string, lines: readonly number[]): IdempotencySign | undefined {
  const mark = annotationsOf(flow, file).find(({ kind, target }) => kind === 'idempotent' && lines.includes(target));
  return mark && { file, line: mark.line, column: mark.column, kind: 'annotation', name: mark.reason };
}

function annotationOver(flow: Flow, reached: ReachedCall): IdempotencySign | undefined {
  for (const {
    step: { op },
  } of lineTo(reached)) {
    const { module } = op.fn;
    const spans = annotationsOf(flow, module.file).length > 0 ? [op, op.fn, op.fn.head] : [];
    const mark =
      spans.length > 0
        ? markedAt(
            flow,
            module.file,
            spans.map((span) => placeOf(module, span).line),
          )
        : undefined;
    if (mark) return mark;
  }
  return undefined;
}

/** An expression, and what the variables in it were set to. */
function sourcesOf(written: Expr, depth = 0): Span[] {
  const expr = uncast(written);
  const parts =
    expr.kind === 'unary' ? [expr.operand] : expr.kind === 'binary' ? [expr.left, expr.right] : expr.kind === 'member' ? [expr.object] : [];
  const defined =
    expr.kind === 'ref' && !expr.binding?.topLevel
      ? (expr.binding?.definitions ?? []).map(({ value }) => value).filter(({ kind }) => kind !== 'parameter' && kind !== 'function')
      : [];
  return [expr, ...(depth < 5 ? [...parts, ...defined].flatMap((part) => sourcesOf(part, depth + 1)) : [])];
}

/** What is written in a call, its whole chain included, and in the variables that it is given. */
interface CallReading {
  properties: Property[];
  /** Its methods, keys and strings. */
  terms: string[];
  /** The fields that it asks to be null or false. */
  unset: string[];
}

const calls = new WeakMap<Call, CallReading>();

/** Many effects stand under one call. */
function readingOfCall(call: Call): CallReading {
  return remember(calls, call, () => {
    const given = chainTo(call).flatMap(({ args }) => args);
    const parts = subexpressionsOf(
      call,
      ...subexpressionsOf(...given)
        .flatMap(assignedTo)
        .filter((value) => within(value, call.fn) && value.kind !== 'call'),
    );
    const properties = parts.flatMap((part) => (part.kind === 'object' ? part.properties : []));
    const nullTests = parts.flatMap((part) => (part.kind === 'call' && /^(whereNull|isNull)$/.test(part.name) ? part.args : []));
    const unset = properties.flatMap(({ name = '', value }) => (value.kind === 'literal' && !value.value ? [name] : []));
    return {
      properties,
      terms: [...namesAmong(parts), ...stringsAmong(parts)],
      unset: [...unset, ...namesAmong(nullTests), ...stringsAmong(nullTests)],
    };
  });
}

const termsOf = ({ step: { op } }: ReachedCall): string[] => readingOfCall(op).terms;

/** The public names and strings that a test asks about: the field that it reads, or the call that it makes. */
function termsOfTest(expr: Expr, seen = new Set<Expr>(), isArgument = false): string[] {
  const inside = (parts: readonly Expr[], areArguments = isArgument): string[] =>
    parts.flatMap((part) => (seen.size < seen.add(part).size ? termsOfTest(part, seen, areArguments) : []));
  if (expr.kind === 'member')
    return [expr.name ?? '', ...(/^(length|size|count|rowCount|rows)$/.test(expr.name ?? '') ? inside([expr.object]) : [])];
  if (expr.kind === 'function') return inside(expr.returns.map(({ value }) => value));
  if (expr.kind === 'call') {
    const keys = expr.args.filter(({ kind }) => kind !== 'object' && kind !== 'member');
    // `isFailure(await load())` asks about a result, and not about whatever `load` has asked to get it.
    const bodies = isArgument ? [] : assignedTo(expr.callee).filter(({ kind }) => kind === 'function');
    return [...namesAlong(expr).slice(-2), ...inside(keys, true), ...inside(bodies)];
  }
  return [...namesAmong(expr.kind === 'ref' ? [expr] : []), ...stringsAmong([expr]), ...inside([...assignedTo(expr), ...childrenOf(expr)])];
}

/** Each round of the loop is noted in the job itself, where the next try finds it. */
function checkpointOver(reached: ReachedCall, { stored }: Work): IdempotencySign | undefined {
  const loop = loopOver(reached);
  const note = loop?.at.step.op.fn.calls.find(
    (call) =>
      within(call, loop.span) &&
      !stored.some(({ step }) => step.op === call) &&
      (call.name === 'updateData' ||
        (call.name === 'update' && call.callee.kind === 'member' && loop.at.depth === 0 && parameterAt(call.callee.object))),
  );
  return note && { ...placeOf(note.fn.module, note), kind: 'check', name: calleeName(note) };
}

function keyOver(reached: ReachedCall, { keyed }: Enqueues): IdempotencySign | undefined {
  const isKey = (name: string): boolean =>
    isIdempotencyKey(name) ||
    (reached.enqueues && JOB_KEYS.includes(name) && keyed.get(reached.step.op) === true) ||
    (name === 'identifier' && reached.step.effect?.kind === 'payment');
  for (const at of lineTo(reached).toReversed()) {
    const { properties = [], terms = [] } = is(at, 'call') ? readingOfCall(at.step.op) : {};
    const name = terms.find(isKey);
    if (name === undefined) continue;
    // A key that is another one on each try keeps nothing from happening again.
    const isAfresh = properties.some((property) => property.name === name && isFreshValue(property.value));
    return isAfresh ? undefined : { ...placeOfStep(at), kind: 'key', name };
  }
  return undefined;
}

const isRecord = (call: ReachedCall): boolean => call.step.effect?.writes === true && usesStore(call);

/** The job leaves where a field has one named value, which nothing in the job writes: that state is not the mark of its work. */
function leavesOnOtherState(test: Expr, holds: boolean, records: readonly ReachedCall[]): boolean {
  if (!isEquality(test) || holds === test.operator.startsWith('=')) return false;
  const value = uncast(test.right);
  const [state] = value.kind === 'member' ? namesAlong(value).slice(-1) : stringsAmong([value]);
  const names = (at: TraceStep): boolean => is(at, 'call') && termsOf(at).some((term) => term.includes(state ?? ''));
  return state !== undefined && !records.some((record) => lineTo(record).some(names));
}

/** Whether a condition asks if the effect was had: by its words, by a field that is written later, or by looking for a record. */
function asksIfDone(terms: readonly string[], region: Region, asked: readonly ReachedCall[], records: readonly ReachedCall[]): boolean {
  if (saysDone(terms)) return true;
  if (asked.length === 0 || records.length === 0 || region.kind !== 'if' || saysGivenUp(terms)) return false;
  const { subject: tested, ifPresent } = presenceTest(region.test);
  if (isLogical(tested)) return false;
  const subject = uncast(tested.kind === 'binary' ? tested.left : tested);
  const order = tested.kind === 'binary' && tested.right.kind === 'literal' ? /^[<>]/.exec(tested.operator)?.[0] : undefined;
  // `count < 1` holds where nothing is there.
  const leavesIfThere = region.holds !== (ifPresent !== (order === '<')) && !isEquality(tested);
  if (order && !leavesIfThere) return false;
  const field = subject.kind === 'member' && !/^(rows|length|rowCount|count)$/.test(subject.name ?? '') ? subject.name : undefined;
  // `tries >= row.limit` weighs two amounts, and does not ask whether a record is there.
  const weighs = tested.kind === 'binary' && /^[<>]/.test(tested.operator) && !order;
  if (field === undefined) return leavesIfThere && !weighs && asked.some(({ step }) => step.effect?.writes === false);
  if (!asked.some(usesStore) || leavesOnOtherState(tested, region.holds, records)) return false;
  // A column is often spelled in snake case where it is written.
  const isField = (name: string): boolean => wordsOf(name).join() === wordsOf(field).join();
  const isWrittenBy = (record: ReachedCall): boolean =>
    readingOfCall(record.step.op).properties.some(({ name = '' }) => isField(name)) ||
    termsOf(record).some((sql) => [...sql.matchAll(/(\w+)"?\s*=/g)].some(([, column = '']) => isField(column)));
  // An id counts only as the mark of a finished effect: the job leaves if it is there.
  const isMark = wordsOf(field).at(-1) !== 'id' || leavesIfThere;
  return isMark && !['ok', 'email', 'data', 'id'].includes(field) && records.some(isWrittenBy);
}

/** A test's terms, the spans that its value comes from, and whether a call is among them. Many effects stand under one test. */
interface TestReading {
  terms: string[];
  sources: Span[];
  holdsCall: boolean;
}

const tests = new WeakMap<Expr, TestReading>();

function readingOf(test: Expr, fn: Fn): TestReading {
  return remember(tests, test, () => {
    const sources = sourcesOf(test);
    return { terms: termsOfTest(test), sources, holdsCall: fn.calls.some((call) => sources.some((span) => within(call, span))) };
  });
}

/** The calls of the work that one frame makes, itself or through up to two further calls. */
const callsByFrame = new WeakMap<Work, Map<Frame, ReachedCall[]>>();

function callsFrom(work: Work, frame: Frame): readonly ReachedCall[] {
  const index = remember(callsByFrame, work, () => {
    const byFrame = new Map<Frame, ReachedCall[]>();
    for (const call of work.calls)
      for (const near of new Set([call, call.via, call.via?.via].flatMap((one) => one?.step.frame ?? [])))
        remember(byFrame, near, () => []).push(call);
    return byFrame;
  });
  return index.get(frame) ?? [];
}

/** `if (!owner) await notes.deleteMany(…)` answers a missing record, and does not ask whether the work was done. */
function tidiesAfterMiss({ step: { op, effect } }: ReachedCall, region: Region): boolean {
  if (region.kind !== 'if' || region.afterExit || effect?.kind !== 'database') return false;
  const { subject, ifPresent } = presenceTest(region.test);
  const changesRecords = chainTo(op).some(({ name }) => /^(find\w+And)?(update|patch|delete|destroy|remove)/i.test(name));
  return changesRecords && region.holds !== ifPresent && uncast(subject).kind === 'ref' && !saysDone(termsOfTest(subject));
}

/** What a new record is given says nothing of the records that are there. */
const onlyAdds = ({ step: { op } }: ReachedCall): boolean =>
  chainTo(op).some(({ name }) => /^(create|insert|save)/.test(name) && !name.endsWith('Builder'));

/** `record.update({ status: 'pending' })` has values to set and no filter. */
const onlySets = (call: ReachedCall): boolean =>
  isRecord(call) &&
  chainTo(call.step.op).flatMap(({ args }) => args).length === 1 &&
  call.step.op.args[0]?.kind === 'object' &&
  !termsOf(call).some((term) => /^(where|filter|text|sql)$|Expression$/.test(term)) &&
  /^(update|patch|set)$/.test(call.step.op.name);

/** One branch of the test adds a record, and the other changes one of the same table, by a call that only it makes. */
function isUpsertByHand(reached: ReachedCall, region: Region, at: TraceStep, records: readonly ReachedCall[]): boolean {
  const tableOf = ({ step }: ReachedCall): string | undefined => step.effect?.target ?? namesAlong(step.op.callee).at(-2);
  const target = tableOf(reached);
  const opposite = region.kind === 'if' && target !== undefined ? oppositeOf(at.step.op.fn, region) : undefined;
  const isOpposite = ({ step }: TraceStep): boolean =>
    step.frame === at.step.frame && regionsOf(step.op.region).some((one) => one === opposite);
  const others = records.filter((other) => lineTo(other).some(isOpposite));
  return (
    others.every(({ step }) => step.op !== reached.step.op) &&
    others.some((other) => tableOf(other) === target && onlyAdds(other) !== onlyAdds(reached))
  );
}

/** A done-check over the effect. In a loop it counts only if each round is recorded, or the whole is claimed beforehand. */
function checkOver(reached: ReachedCall, work: Work): IdempotencySign | undefined {
  const loop = loopOver(reached);
  const isInTime = (record: ReachedCall): boolean => !loop || record.order < reached.order || standsIn(record, loop.at, loop.span);
  const deepest = reached.depth + 2;
  const isEarlier = ({ order }: TraceStep): boolean => order < reached.order;
  const records = work.stored
    .filter((other) => other !== reached && isRecord(other) && other.depth <= deepest && isInTime(other))
    .slice(0, MAX_RECORDS);
  for (const { region, at } of regionsOver(reached)) {
    const { frame, op } = at.step;
    const { module } = op.fn;
    const test = testOf(region);
    if (!test || tidiesAfterMiss(reached, region)) continue;
    const { terms, sources, holdsCall } = readingOf(test, op.fn);
    const isSource = (near: TraceStep | undefined): boolean =>
      near?.step.frame === frame && sources.some((span) => within(near.step.op, span));
    const asked = holdsCall
      ? callsFrom(work, frame).filter((other) => isEarlier(other) && (isSource(other) || isSource(other.via) || isSource(other.via?.via)))
      : [];
    const isClaim = asked.some((other) => isRecord(other) && claimsWork(termsOf(other)));
    const isPerRound =
      !loop || records.length > 0 || (standsIn(at, loop.at, loop.span) && (frame !== loop.at.step.frame || within(test, loop.span)));
    const asksIfSettled =
      saysSettled(terms) && (reached.step.effect?.once !== 'message' || records.some((record) => saysSettled(termsOf(record))));
    if (isClaim || (isPerRound && (asksIfSettled || asksIfDone(terms, region, asked, records))))
      return {
        ...placeOf(module, test),
        kind: isUpsertByHand(reached, region, at, records) ? 'upsert' : 'check',
        name: quoteOf(module, test, 60),
        guessed: true,
      };
  }
  if (records.length === 0) return undefined;
  const query = work.stored.find(
    (other) =>
      isEarlier(other) &&
      other.step.effect?.kind === 'database' &&
      !onlyAdds(other) &&
      !onlySets(other) &&
      asksForUndone(readingOfCall(other.step.op).unset, termsOf(other)),
  );
  const filter = loop?.at.step.op.fn.calls.find(
    (call) => call.name === 'filter' && call.start < loop.span.end && saysDone(call.args.flatMap((arg) => termsOfTest(arg))),
  );
  const check = query?.step.op ?? filter;
  return check && { ...placeOf(check.fn.module, check), kind: 'check', name: calleeName(check) };
}

/** What keeps a retry from having this effect a second time. */
export function guardOf(flow: Flow, reached: ReachedCall, work: Work, enqueues: Enqueues): IdempotencySign | undefined {
  const upsert: IdempotencySign | undefined = reached.step.effect?.upsert
    ? { ...placeOfStep(reached), kind: 'upsert', name: calleeName(reached.step.op) }
    : undefined;
  return annotationOver(flow, reached) ?? upsert ?? keyOver(reached, enqueues) ?? checkOver(reached, work) ?? checkpointOver(reached, work);
}
