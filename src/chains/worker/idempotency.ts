import type { Flow, Frame } from '../../flow';
import { annotationsOf } from '../../index/side-searches';
import type { IdempotencySign } from '../../model/worker';
import { uncast } from '../../syntax/names';
import { codeOf, placeOf } from '../../syntax/place';
import type { Call, Expr, Fn, Module, Region, Span } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { quoteOf } from '../quote';
import { loopOver, standsIn, testOf, within } from './control';
import { calleeName, is, lineTo, placeOfStep, regionsOver, type TraceStep } from './reach';
import { usesStore, type ReachedCall, type Work } from './work';

const MAX_RECORDS = 20;
const KEY = /idempoten\w*(-\w+)?|PayPal-Request-Id|\bidentifier(?=\s*[:,])/i;
const JOB_KEY = /\b(jobId|jobKey|singletonKey|deduplication|MessageDeduplicationId|workflowId)\b/;
const RANDOM = /^(await )?(\w+\.)?(randomUUID|uuid\w*|v4|nanoid|ulid)\(\)|Date\.now\(\)|Math\.random\(\)/;
const DONE =
  /sent|already|processed|delivered|notified|emailed|mailed|complete(?!dJob)|\bdone|Done|dedup|duplicate|idempot|\bseen|handled|claim|acquired|inserted|attemptsMade/i;
/** These say that money has moved, and nothing of any other effect. */
const SETTLED = /paid|charged|refunded|invoiced/i;
const GIVEN_UP = /cancel|deleted|disabled|archived/i;
const NOT_YET =
  /(sent|notified|processed|delivered|mailed|paid|charged)\w*"?(\s*:\s*(null|false)|\s+is\s+null|\s*=\s*false)|status"?\s*[:=]\s*[\w.]*['"]?(pending|queued|unsent)|\bnone\s*:|not\s+exists|NotExists|\b(whereNull|isNull)\([\w.'"]*(sent|notified|processed|delivered|mailed)/i;
const CLAIM = /\bNX\b|setnx|on\s+conflict|onConflict|returning|updateMany|findOneAndUpdate|findOrCreate|sadd/i;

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

const codeIn = (module: Module, spans: readonly Span[]): string => spans.map((span) => codeOf(module, span, 1500)).join(' ');
const codeOfCall = ({ step: { op } }: ReachedCall): string => codeOf(op.fn.module, op, 1500);

/** The key is another one on each try, so it keeps nothing from happening again. */
function isMadeAfresh(code: string, fn: Fn): boolean {
  const [, key = '', written] = /(idempoten[\w-]*)['"]?(?:\s*:\s*([^,\n]+?)(?=\s*,|\s+\}|$))?/i.exec(code) ?? [];
  const value = written ?? key;
  const local = fn.reads.flatMap(({ expr }) => (expr.kind === 'ref' && expr.name === value ? sourcesOf(expr, 4) : []));
  return [value, ...local.map((span) => codeOf(fn.module, span, 200))].some((text) => RANDOM.test(text));
}

/** Each round of the loop is noted in the job itself, where the next try finds it. */
function checkpointOver(reached: ReachedCall): IdempotencySign | undefined {
  const loop = loopOver(reached);
  const note = loop?.at.step.op.fn.calls.find((call) => within(call, loop.span) && /^job\.(updateData|update)$/.test(calleeName(call)));
  return note && { ...placeOf(note.fn.module, note), kind: 'check', name: calleeName(note) };
}

const argumentCode = new WeakMap<Call, string>();

/** The code that a call's arguments come from. Many effects stand under one call. */
function argumentsCodeOf(call: Call): string {
  return remember(argumentCode, call, () =>
    codeIn(
      call.fn.module,
      call.args.flatMap((arg) => (arg.kind === 'function' ? [] : sourcesOf(arg, 4))),
    ),
  );
}

function keyOver(reached: ReachedCall): IdempotencySign | undefined {
  for (const at of lineTo(reached).toReversed()) {
    const code = is(at, 'call') ? argumentsCodeOf(at.step.op) : '';
    const [name] = KEY.exec(code) ?? (reached.enqueues ? JOB_KEY.exec(code) : null) ?? [];
    if (name && isMadeAfresh(code, at.step.op.fn)) return undefined;
    if (name && (name !== 'identifier' || reached.step.effect?.kind === 'payment')) return { ...placeOfStep(at), kind: 'key', name };
  }
  return undefined;
}

const isRecord = (call: ReachedCall): boolean => call.step.effect?.writes === true && usesStore(call);

const undoneQueries = new WeakMap<object, boolean>();
const asksForUndone = (query: ReachedCall): boolean => remember(undoneQueries, query.step.op, () => NOT_YET.test(codeOfCall(query)));

/** Whether a condition asks if the effect was had: by its words, by a field that is written later, or by looking for a record. */
function asksIfDone(code: string, region: Region, asked: readonly ReachedCall[], records: readonly ReachedCall[]): boolean {
  if (DONE.test(code.replace(/consent|present|absent|sentry/gi, ''))) return true;
  if (asked.length === 0 || records.length === 0 || region.kind !== 'if' || GIVEN_UP.test(code)) return false;
  const [, negated, subject = ''] = /^(!?)([\w$.?() ]+?)(?: (?:[!=]==?|>) (?:[\w.]+|['"].*['"]))?$/.exec(code) ?? [];
  const field = /\.(?!rows$|length$|rowCount$|count$)(\w+)$/.exec(subject)?.[1];
  if (field === undefined)
    return (
      subject !== '' &&
      !/[!=]==?/.test(code) &&
      region.holds === (negated === '!') &&
      asked.some(({ step }) => step.effect?.writes === false)
    );
  // A column is often spelled in snake case where it is written.
  const written = new RegExp(String.raw`\b${field.replace(/(?<=[a-z])(?=[A-Z])/g, '_?')}"?\s*[:=]`, 'i');
  // An id counts only as the mark of a finished effect: the job leaves if it is there.
  const isMark = !/[iI]d$/.test(field) || (!/[!=]==?/.test(code) && region.holds === (negated === '!'));
  return isMark && !/^(ok|email|data|id)$/.test(field) && records.some((record) => written.test(codeOfCall(record)));
}

/** A test's code, the spans that its value comes from, and whether a call is among them. Many effects stand under one test. */
interface TestReading {
  code: string;
  sources: Span[];
  holdsCall: boolean;
}

const tests = new WeakMap<Expr, TestReading>();

function readingOf(test: Expr, fn: Fn): TestReading {
  return remember(tests, test, () => {
    const sources = sourcesOf(test);
    return { code: codeOf(fn.module, test, 200), sources, holdsCall: fn.calls.some((call) => sources.some((span) => within(call, span))) };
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
    if (!test) continue;
    const { code, sources, holdsCall } = readingOf(test, op.fn);
    const isSource = (near: TraceStep | undefined): boolean =>
      near?.step.frame === frame && sources.some((span) => within(near.step.op, span));
    const asked = holdsCall
      ? callsFrom(work, frame).filter((other) => isEarlier(other) && (isSource(other) || isSource(other.via) || isSource(other.via?.via)))
      : [];
    const isClaim = asked.some((other) => isRecord(other) && CLAIM.test(codeOfCall(other)));
    const isPerRound =
      !loop || records.length > 0 || (standsIn(at, loop.at, loop.span) && (frame !== loop.at.step.frame || within(test, loop.span)));
    const asksIfSettled =
      SETTLED.test(code) && (reached.step.effect?.once !== 'message' || records.some((record) => SETTLED.test(codeOfCall(record))));
    if (isClaim || (isPerRound && (asksIfSettled || asksIfDone(code, region, asked, records))))
      return { ...placeOf(module, test), kind: 'check', name: quoteOf(module, test, 60) };
  }
  if (records.length === 0) return undefined;
  const query = work.stored.find((other) => isEarlier(other) && other.step.effect?.kind === 'database' && asksForUndone(other));
  const filter = loop?.at.step.op.fn.calls.find(
    (call) => call.name === 'filter' && call.start < loop.span.end && DONE.test(codeIn(call.fn.module, call.args)),
  );
  const check = query?.step.op ?? filter;
  return check && { ...placeOf(check.fn.module, check), kind: 'check', name: calleeName(check) };
}

/** What keeps a retry from having this effect a second time. */
export function guardOf(flow: Flow, reached: ReachedCall, work: Work): IdempotencySign | undefined {
  const upsert: IdempotencySign | undefined = reached.step.effect?.upsert
    ? { ...placeOfStep(reached), kind: 'upsert', name: calleeName(reached.step.op) }
    : undefined;
  return annotationOver(flow, reached) ?? upsert ?? keyOver(reached) ?? checkOver(reached, work) ?? checkpointOver(reached);
}
