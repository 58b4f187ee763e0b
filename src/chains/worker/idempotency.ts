import type { Flow } from '../../flow/flow';
import type { IdempotencySign } from '../../model/worker';
import { uncast } from '../../syntax/names';
import { codeOf, placeOf } from '../../syntax/place';
import type { Expr, Module, Span } from '../../syntax/tree';
import { type Annotation, annotationsIn } from '../../workspace/annotations';
import { testOf, within } from './control';
import { type Reached, calleeName, is, lineTo, placeOfStep, regionsOver } from './reach';
import { type ReachedCall, type Work, writes } from './work';

const KEY = /idempoten\w*(-\w+)?|PayPal-Request-Id|\bidentifier(?=\s*[:,])/i;
const DONE = /sent|already|processed|delivered|notified|emailed|mailed|paid|charged|refunded|invoiced|complete|\bdone|Done|dedup|duplicate|idempot|\bseen|handled|claim|acquired|inserted|attemptsMade/i;
const NOT_YET = /(sent|notified|processed|delivered|mailed|paid|charged)\w*"?(\s*:\s*(null|false)|\s+is\s+null|\s*=\s*false)|status"?\s*[:=]\s*[\w.]*['"]?(pending|queued|unsent)/i;
const CLAIM = /\bNX\b|setnx|on\s+conflict|onConflict|returning|updateMany|findOneAndUpdate|findOrCreate|sadd/i;

export function annotationsOf(flow: Flow, file: string): readonly Annotation[] {
  return flow.remember('annotations', file, () => annotationsIn(flow.text(file), file), []);
}

/** An `@idempotent` comment on the line where a span starts. */
export function markedAt(flow: Flow, file: string, lines: readonly number[]): IdempotencySign | undefined {
  const mark = annotationsOf(flow, file).find(({ kind, target }) => kind === 'idempotent' && lines.includes(target));
  return mark && { file, line: mark.line, column: mark.column, kind: 'annotation', name: mark.reason };
}

function annotationOver(flow: Flow, reached: ReachedCall): IdempotencySign | undefined {
  for (const { step: { op } } of lineTo(reached)) {
    const { module } = op.fn;
    const spans = module.text.includes('@idempotent') ? [op, op.fn, op.fn.head] : [];
    const mark = spans.length > 0 ? markedAt(flow, module.file, spans.map((span) => placeOf(module, span).line)) : undefined;
    if (mark) return mark;
  }
  return undefined;
}

/** An expression, and what the variables in it were set to. */
function sourcesOf(written: Expr, depth = 0): Span[] {
  const expr = uncast(written);
  const parts = expr.kind === 'unary' ? [expr.operand] : expr.kind === 'binary' ? [expr.left, expr.right] : expr.kind === 'member' ? [expr.object] : [];
  const defined = expr.kind === 'ref' && !expr.binding?.topLevel ? (expr.binding?.definitions ?? []).map(({ value }) => value).filter(({ kind }) => kind !== 'parameter' && kind !== 'function') : [];
  return [expr, ...(depth < 5 ? [...parts, ...defined].flatMap((part) => sourcesOf(part, depth + 1)) : [])];
}

const codeIn = (module: Module, spans: readonly Span[]): string => spans.map((span) => codeOf(module, span, 1500)).join(' ');
const codeOfCall = ({ step: { op } }: ReachedCall): string => codeOf(op.fn.module, op, 1500);

function keyOver(reached: ReachedCall): IdempotencySign | undefined {
  for (const at of lineTo(reached).toReversed()) {
    const args = is(at, 'call') ? at.step.op.args.filter(({ kind }) => kind !== 'function') : [];
    const [name] = KEY.exec(codeIn(at.step.op.fn.module, args.flatMap((arg) => sourcesOf(arg, 4)))) ?? [];
    if (name && (name !== 'identifier' || at.step === reached.step)) return { ...placeOfStep(at), kind: 'key', name };
  }
  return undefined;
}

/** A condition over the effect that asks whether it was done: by its words, by a claim that it tests, or by a record that is written afterwards. */
function checkOver(reached: ReachedCall, work: Work): IdempotencySign | undefined {
  const records = work.calls.filter((other) => other !== reached && other.step.effect?.writes && /^(database|cache)$/.test(other.step.effect.kind));
  let recorded: string | undefined;
  for (const { region, at } of regionsOver(reached)) {
    const { module } = at.step.op.fn;
    const test = testOf(region);
    if (!test) continue;
    const code = codeOf(module, test, 200);
    const sources = sourcesOf(test);
    const isSource = (near: Reached | undefined): boolean => near?.step.frame === at.step.frame && sources.some((span) => within(near.step.op, span));
    const asked = work.calls.filter((other) => other.order < reached.order && (isSource(other) || isSource(other.via) || isSource(other.via?.via)));
    const fields = [...code.matchAll(/(?<!\b(?:res|response|env))\.(\w{4,})\b(?![.(])/g)].map(([, name]) => name ?? '').filter((name) => !/^(length|data|email|rows)$|[iI]d$/.test(name));
    const isRecorded = asked.length > 0 && fields.some((name) => new RegExp(String.raw`\b${name}"?\s*[:=]`).test((recorded ??= records.slice(0, 20).map(codeOfCall).join(' '))));
    const isClaim = asked.some((other) => other.step.effect?.writes && (other.step.effect.kind === 'cache' || CLAIM.test(codeOfCall(other))));
    // `if (await findRecord()) return`, with the record written later.
    const isFound = region.kind === 'if' && /^!?[\w$.() ]+?((\.length|Count) > 0)?$/.test(code) && !/\.(?!rows|length|rowCount|count|get|find|exists|has)\w+$/.test(code) && region.holds === code.startsWith('!');
    const isLookUp = isFound && asked.some(({ step }) => step.effect && !step.effect.writes) && records.length > 0;
    if (DONE.test(code.replace(/consent|present|absent|sentry/gi, '')) || isRecorded || isClaim || isLookUp) return { ...placeOf(module, test), kind: 'check', name: codeOf(module, test, 60) };
  }
  const filter = records.length > 0 ? work.calls.find((other) => other.order < reached.order && other.step.effect?.kind === 'database' && !writes(other) && NOT_YET.test(codeOfCall(other))) : undefined;
  return filter && { ...placeOfStep(filter), kind: 'check', name: calleeName(filter.step.op) };
}

/** What keeps a retry from having this effect a second time. */
export function guardOf(flow: Flow, reached: ReachedCall, work: Work): IdempotencySign | undefined {
  const upsert: IdempotencySign | undefined = reached.step.effect?.upsert ? { ...placeOfStep(reached), kind: 'upsert', name: calleeName(reached.step.op) } : undefined;
  return annotationOver(flow, reached) ?? upsert ?? keyOver(reached) ?? checkOver(reached, work);
}
