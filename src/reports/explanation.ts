import { libraryTitle } from '../libraries/titles';
import type { Chain } from '../model/chain';
import { message, type Message } from '../model/message';
import type { Report } from '../model/report';
import type { Effect, Exit } from '../model/worker';
import type { Cause } from '../records/cause';
import type { Attempt, Comparison, Sender } from '../records/compare';
import type { Group } from '../records/explain';
import type { MaskedRecord } from '../records/mask';
import { unkeptFailures, wholeError } from '../records/record';
import type { Frame } from '../records/stack';
import { namedAt, phrase, type Fact, type Phrase } from './checklist/phrase';
import { findingsOf } from './checklist/subject';
import { findingsFor } from './incident-verdict';
import { chainTitle } from './wording/chain';
import { duration } from './wording/duration';
import { effectPhrase } from './wording/effect';
import { backoff, origin, tries } from './wording/retry';

const MOST_SHOWN = 5;
const LONGEST_VALUE = 400;

export interface Block {
  title: Message;
  lines: Fact[];
}

/** A group of records as sentences, which the terminal, the editor and a note each show in their own way. */
export interface Account {
  title: string;
  summary: Fact;
  blocks: Block[];
}

const short = (text: string): string => (text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text);
const oneLine = (text: string): string => short(text.replace(/\s+/g, ' '));

function atMost(lines: Fact[]): Fact[] {
  return lines.length > MOST_SHOWN + 1
    ? [...lines.slice(0, MOST_SHOWN), message('checklist.more', { n: lines.length - MOST_SHOWN })]
    : lines;
}

function payloadLines({ payload, masked, isLogged }: MaskedRecord, chain?: Chain, { gaps = [] }: Partial<Comparison> = {}): Fact[] {
  if (isLogged) return [];
  if (payload === undefined) return [phrase('explain.noPayload')];
  const faults = gaps.map(({ field, expected, found, at }) =>
    phrase(found === 'missing' ? 'explain.gap.missing' : 'explain.gap.type', { field, expected, found, at }),
  );
  const otherwise = chain?.reads?.length ? phrase('explain.noGap') : phrase('explain.noReads');
  return [
    short(JSON.stringify(payload)),
    ...(masked.length > 0 ? [phrase('explain.masked', { fields: masked.map((field) => field || '.') })] : []),
    ...(faults.length > 0 || !chain ? faults : [otherwise]),
  ];
}

function senderLine(sender: Sender): Phrase {
  const { objection, unsent, fit } = sender;
  const producer = namedAt(sender);
  if (objection) return phrase(`explain.producer.${objection.kind}`, { producer, field: objection.field });
  if (unsent.length > 0) return phrase('explain.producer.unsent', { producer, fields: unsent });
  return phrase(fit === 'likely' ? 'explain.producer.likely' : 'explain.producer.otherRetry', { producer });
}

function retryLines(record: MaskedRecord, sender: Sender | undefined): Fact[] {
  const stored = [
    ...(record.triesAllowed === undefined ? [] : [message('retry.tries', { n: record.triesAllowed })]),
    ...(record.backoff ? [backoff(record.backoff)] : []),
  ];
  const lines: Fact[] = stored.length > 0 ? [phrase('explain.retry.stored', { options: stored })] : [];
  if (!sender) return lines;
  const { attempts, backoff: coded } = sender.retry;
  const { file, line = 1 } = attempts;
  const where = file === undefined ? origin(attempts) : phrase('explain.retry.setAt', { origin: origin(attempts), at: { file, line } });
  const options = [tries(sender.retry), ...(coded ? [backoff(coded.value)] : [])];
  return [
    ...lines,
    phrase('explain.retry.code', { options, where }),
    ...(sender.differs.length > 0 ? [phrase('explain.retry.differs')] : []),
  ];
}

function timeLines({ enqueuedAt, startedAt, finishedAt, nextTryAt, state, triesMade }: MaskedRecord): Fact[] {
  if (enqueuedAt === undefined) return [];
  const after = (time: number): Message => duration(Math.max(0, Math.round(time - enqueuedAt)));
  const ended = state === 'completed' || state === 'failed' ? state : 'ended';
  return [
    phrase('explain.time.enqueued', { at: { text: new Date(enqueuedAt).toISOString() } }),
    ...(startedAt ? [phrase('explain.time.started', { after: after(startedAt), n: triesMade ?? 1 })] : []),
    ...(finishedAt ? [phrase(`explain.time.${ended}`, { after: after(finishedAt) })] : []),
    ...(nextTryAt ? [phrase('explain.time.next', { after: after(nextTryAt) })] : []),
  ];
}

function frameFact(frame: Frame): Fact {
  return frame.compiled ? phrase('explain.compiled', { name: frame.name ?? '?', path: frame.file }) : namedAt(frame);
}

/** Tries that end alike are told once. */
function attemptLines(attempts: readonly Pick<Attempt, 'number' | 'error' | 'causes' | 'frames' | 'thrown'>[]): Fact[] {
  const firsts = attempts.filter((attempt, index) => index === 0 || wholeError(attempt) !== wholeError(attempts[index - 1] ?? attempt));
  const told = firsts.map(({ number, error, causes = [], frames, thrown }, index): Fact[] => {
    const last = (firsts[index + 1]?.number ?? (attempts.at(-1)?.number ?? 0) + 1) - 1;
    return [
      phrase(last > number ? 'explain.tries' : 'explain.try', { first: number, last, error: oneLine(error) }),
      ...causes.map((cause) => phrase('explain.causedBy', { error: oneLine(cause.error) })),
      ...frames
        .slice(0, 3)
        .map((frame, depth) => phrase(depth === 0 ? 'explain.thrownIn' : 'explain.calledBy', { frame: frameFact(frame) })),
      ...(thrown ? [phrase('explain.thrownIf', { known: Boolean(thrown.condition), condition: thrown.condition ?? '', at: thrown })] : []),
    ];
  });
  return (told.length > MOST_SHOWN ? [...told.slice(0, MOST_SHOWN - 1), ...told.slice(-1)] : told).flat();
}

function effectLines({ repeated, attempts }: Comparison): Fact[] {
  const line =
    (says: Phrase['says']) =>
    (effect: Effect): Phrase =>
      phrase(says, { call: namedAt(effect), does: effectPhrase(effect) });
  const once = attempts.at(-1)?.effectsBefore?.filter((effect) => effect.writes && !repeated.includes(effect)) ?? [];
  return atMost([...repeated.map(line('explain.repeated')), ...once.map(line('explain.ranBefore'))]);
}

function exitLine(exit: Exit, index: number, { config }: Chain): Phrase {
  const values = config
    .filter(({ name }) => exit.env?.includes(name))
    .flatMap(({ name, deployments = [] }) =>
      deployments.flatMap(({ deployment, value }) =>
        value === undefined ? [] : phrase('explain.exit.deployed', { name, value, deployment: { text: deployment } }),
      ),
    );
  const { condition, byDefault = false, env = [] } = exit;
  const notes = [...(byDefault ? [phrase('explain.exit.byDefault', { names: env })] : []), ...values];
  return phrase('explain.exit', { n: index + 1, kind: { text: exit.kind }, condition, at: exit, noted: notes.length > 0, notes });
}

function verdictName({ verdict }: Cause): Message {
  return message('note.verdict', { verdict: verdict.replaceAll('-', '_') });
}

function verdictBlock({ cause, record, comparison }: Group, chain: Chain, report: Report): Block {
  if (!cause) {
    const says =
      record.failures.length > 0 ? 'explain.undecided' : comparison?.exits?.length ? 'explain.undecidedExits' : 'explain.undecidedNoError';
    return { title: message('explain.noVerdict'), lines: [phrase(says)] };
  }
  const findings = findingsFor(cause.verdict, findingsOf(report, chain.id)).filter(({ severity }) => severity !== 'info');
  return {
    title: message('explain.verdict', { verdict: verdictName(cause) }),
    lines: [
      phrase(`explain.cause.${cause.kind}`, { names: cause.names, n: cause.names.length }),
      ...(cause.at ? [phrase('explain.lookAt', { at: cause.at })] : []),
      ...findings.slice(0, 2).map((finding) => phrase('explain.finding', { rule: finding.rule, at: finding, text: finding.message })),
    ],
  };
}

function summaryOf({ record, count, ids }: Group, libraries: readonly string[]): Fact {
  if (record.isLogged) return phrase('explain.logged', { n: count });
  const state = message(`explain.state.${record.state}`, { n: record.triesMade ?? 0 });
  const facts = { library: { text: libraries.map(libraryTitle).join(' / ') }, state, n: count, ids: ids.map(short) };
  if (count > 1) return phrase(ids.length > 0 ? 'explain.manyWithIds' : 'explain.many', facts);
  return phrase(ids.length > 0 ? 'explain.oneWithId' : 'explain.one', facts);
}

function unmatchedAccount(group: Group): Account {
  const { record, chains } = group;
  const name = chainTitle({ queue: record.queue ?? '?', job: record.job ?? null });
  const attempts = record.failures.map((failure, index) => ({ ...failure, number: unkeptFailures(record) + index + 1, frames: [] }));
  return {
    title: short(name),
    summary: summaryOf(group, record.libraries),
    blocks: [
      { title: message('explain.payload'), lines: payloadLines(record) },
      { title: message('explain.errors'), lines: attemptLines(attempts) },
      chains.length > 0
        ? { title: message('explain.several', { n: chains.length }), lines: [...chains, phrase('explain.severalHint')] }
        : { title: message('explain.noChain'), lines: [phrase(record.isLogged ? 'explain.noChainForLog' : 'explain.noChainHint')] },
    ].filter(({ lines }) => lines.length > 0),
  };
}

/** The last block is the conclusion. */
export function accountOf(group: Group, report: Report): Account {
  const { record, comparison } = group;
  const chain = report.chains.find(({ id }) => id === group.chains[0]);
  if (!chain || !comparison) return unmatchedAccount(group);
  const { exits = [] } = comparison;
  const senders = atMost(comparison.producers.map(senderLine));
  const blocks: Block[] = [
    { title: message('explain.payload'), lines: payloadLines(record, chain, comparison) },
    { title: message('explain.producers'), lines: senders.length > 0 ? senders : [phrase('explain.noProducer')] },
    { title: message('explain.retries'), lines: retryLines(record, comparison.producers[0]) },
    { title: message('explain.times'), lines: timeLines(record) },
    { title: message('explain.errors'), lines: attemptLines(comparison.attempts) },
    { title: message('explain.effects'), lines: effectLines(comparison) },
    { title: message('explain.exits', { n: exits.length }), lines: exits.map((exit, index) => exitLine(exit, index, chain)) },
    { title: message('explain.notFollowed'), lines: comparison.exits ? atMost((chain.notFollowed ?? []).map(namedAt)) : [] },
    verdictBlock(group, chain, report),
  ];
  return { title: chainTitle(chain), summary: summaryOf(group, [chain.library]), blocks: blocks.filter(({ lines }) => lines.length > 0) };
}
