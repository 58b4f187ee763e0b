import { readFileSync, statSync } from 'node:fs';
import { message, type Message } from '../model/message';
import { causeOf } from '../notes/atomic-write';
import { decode, withoutMark } from '../workspace/decode';
import { RecordError, type JobRecord, type Unreadable } from './record';
import { fieldsOf, isFields } from './shapes/fields';
import { amqpMessage, kafkaMessage, sqsMessage } from './shapes/messages';
import { graphileRow, pgBossRow } from './shapes/postgres';
import { redisJob } from './shapes/redis';

const SHAPES = [redisJob, pgBossRow, graphileRow, sqsMessage, amqpMessage, kafkaMessage];
/** Where Bull Board, the AWS CLI, Lambda, KafkaJS and SQL clients put the records of an answer. */
const ENVELOPES = ['job', 'jobs', 'queues', 'messages', 'records', 'rows', 'batch'];
/** The line around a record that was copied from a ticket. No line of JSON starts so. */
const FENCE = /^```[a-z]*[ \t]*$/gim;
const DEEPEST_ENVELOPE = 6;
const MOST_MEGABYTES = 64;

export interface Reading {
  records: JobRecord[];
  unreadable: Unreadable[];
}

type Entry = JobRecord | Message;

/** What an envelope says of the records in it. */
function inheritedFrom(envelope: Map<string, unknown>): [string, unknown][] {
  const facts = {
    queuename: envelope.has('jobs') ? envelope.get('name') : undefined,
    status: envelope.get('status'),
    topic: envelope.get('topic'),
  };
  return Object.entries(facts).filter(([, value]) => value !== undefined);
}

function entriesOf(value: unknown, inherited: [string, unknown][] = [], depth = 0): Entry[] {
  if (Array.isArray(value) && depth < DEEPEST_ENVELOPE) return value.flatMap((item) => entriesOf(item, inherited, depth + 1));
  if (!isFields(value)) return [message('record.notAnObject')];
  const fields = new Map([...inherited, ...fieldsOf(value)]);
  for (const shape of SHAPES) {
    const record = shape(fields);
    if (record) return [record];
  }
  const inner = ENVELOPES.map((name) => fields.get(name)).find((field) => typeof field === 'object' && field !== null);
  if (inner && depth < DEEPEST_ENVELOPE) return entriesOf(inner, inheritedFrom(fields), depth + 1);
  const names = Object.keys(value)
    .slice(0, 6)
    .map((name) => name.slice(0, 40));
  return [message('record.unknownShape', { n: names.length, fields: names })];
}

/** The engine's own message may quote the input, secrets included, so only the place is taken from it. */
function parse(text: string, firstLine = 1): { value: unknown } | { reason: Message } {
  try {
    return { value: JSON.parse(text) };
  } catch (error) {
    const told = error instanceof Error ? error.message : '';
    const offset = Number(/at position (\d+)/.exec(told)?.[1]);
    if (/end of JSON input/.test(told) || offset >= text.trimEnd().length) return { reason: message('record.cutOff') };
    if (/^\s*(\w+ )?(\[\s*)?\{\s*\w+: /.test(text)) return { reason: message('record.inspected') };
    if (Number.isNaN(offset)) return { reason: message('record.notJson') };
    const lines = text.slice(0, offset).split('\n');
    return { reason: message('record.badJson', { line: firstLine + lines.length - 1, column: (lines.at(-1)?.length ?? 0) + 1 }) };
  }
}

function numberedEntries(text: string): { at: number; entry: Entry }[] {
  const whole = parse(text);
  if ('value' in whole) return entriesOf(whole.value).map((entry, index) => ({ at: index + 1, entry }));
  const lines = text.split(/\r\n?|\n/);
  // In indented JSON, no line but the first starts an object at the margin.
  if (!lines.some((line) => line.startsWith('{') && 'value' in parse(line))) throw new RecordError(whole.reason);
  return lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    const parsed = parse(line, index + 1);
    return ('value' in parsed ? entriesOf(parsed.value) : [parsed.reason]).map((entry) => ({ at: index + 1, entry }));
  });
}

/** One record, an array of them or JSON Lines. Throws a `RecordError` where there is none. */
export function readRecords(input: string): Reading {
  const text = withoutMark(input).replace(FENCE, '');
  if (text.trim() === '') throw new RecordError(message('record.empty'));
  const entries = numberedEntries(text);
  const records = entries.flatMap(({ entry }) => ('key' in entry ? [] : [entry]));
  const unreadable = entries.flatMap(({ at, entry }) => ('key' in entry ? [{ at, reason: entry }] : []));
  if (records.length === 0) throw new RecordError(unreadable[0]?.reason ?? message('record.empty'));
  return { records, unreadable };
}

export function readRecordBytes(bytes: Buffer): Reading {
  if (bytes.length > MOST_MEGABYTES * 2 ** 20) throw new RecordError(message('record.tooLarge', { megabytes: MOST_MEGABYTES }));
  return readRecords(decode(bytes));
}

export function readRecordFile(path: string): Reading {
  let bytes: Buffer | undefined;
  try {
    if (statSync(path).size <= MOST_MEGABYTES * 2 ** 20) bytes = readFileSync(path);
  } catch (error) {
    throw new RecordError(message('record.fileUnreadable', { path, cause: causeOf(error) }));
  }
  if (!bytes) throw new RecordError(message('record.tooLarge', { megabytes: MOST_MEGABYTES }));
  return readRecordBytes(bytes);
}
