import { LIBRARIES } from '../libraries';
import { fieldsOf, isFields } from '../libraries/stored/fields';
import type { JobRecord } from '../model/job-record';
import { message, type Message } from '../model/message';
import { decode, withoutMark } from '../workspace/decode';
import { loggedFailures } from './pastes/log';
import { psqlRows, withoutCopyEscapes } from './pastes/psql';
import { hashOf, redisHash } from './pastes/redis-cli';
import { RecordError, type Unreadable } from './record';

const SHAPES = [...new Set(LIBRARIES.flatMap(({ record }) => record ?? []))];
/** Where Bull Board, the AWS CLI, Lambda, KafkaJS and SQL clients put the records of an answer. */
const ENVELOPES = ['job', 'jobs', 'queues', 'messages', 'records', 'rows', 'batch'];
/** The line around a record that was copied from a ticket. No line of JSON starts so. */
const FENCE = /^[ \t]*(?:`{3,}|~{3,})[\w -]*$/m;
/** A field that only a job record has, as a key of JSON, a column or a line of its own. */
const RECORD_FIELD =
  /\b(opts|failedReason|attemptsMade|retry_?limit|retry_?count|task_identifier|max_attempts|ReceiptHandle|MessageId|routing_?key)(\\?"|: | *\||,|$)/im;
const DEEPEST_ENVELOPE = 6;
const MOST_MEGABYTES = 64;

export interface Reading {
  records: JobRecord[];
  unreadable: Unreadable[];
}

type Entry = JobRecord | Message;
type Numbered = { at: number; entry: Entry };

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
  const hash = Array.isArray(value) ? hashOf(value) : undefined;
  if (hash) return entriesOf(hash, inherited, depth);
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
function parse(text: string, firstLine: number): { value: unknown } | { reason: Message } {
  try {
    return { value: JSON.parse(withoutCopyEscapes(text)) };
  } catch (error) {
    const told = error instanceof Error ? error.message : '';
    const offset = Number(/at position (\d+)/.exec(told)?.[1]);
    if (/end of JSON input/.test(told) || offset >= text.trimEnd().length) return { reason: message('record.cutOff') };
    if (/^\s*(\w+ )?(\[\s*)?\{\s*\w+: /.test(text)) return { reason: message('record.inspected') };
    if (Number.isNaN(offset) || !/^\s*[[{]/.test(text)) return { reason: message('record.notJson') };
    const lines = text.slice(0, offset).split('\n');
    return { reason: message('record.badJson', { line: firstLine + lines.length - 1, column: (lines.at(-1)?.length ?? 0) + 1 }) };
  }
}

const counted = (value: unknown): Numbered[] => entriesOf(value).map((entry, index) => ({ at: index + 1, entry }));

function numberedEntries(text: string, firstLine: number): Numbered[] {
  const whole = parse(text, firstLine);
  if ('value' in whole) return counted(whole.value);
  const printed = psqlRows(text) ?? redisHash(text);
  if (printed) return counted(printed);
  const lines = text.split('\n');
  // In indented JSON, no line but the first starts an object at the margin. `psql -t` puts one space before each row.
  if (!lines.some((line) => /^ ?(\{|\[["{])/.test(line) && 'value' in parse(line, 1))) return [{ at: firstLine, entry: whole.reason }];
  return lines.flatMap((line, index) => {
    if (line.trim() === '') return [];
    const parsed = parse(line, firstLine + index);
    return ('value' in parsed ? entriesOf(parsed.value) : [parsed.reason]).map((entry) => ({ at: firstLine + index, entry }));
  });
}

/** Whether text that cannot be read was meant to be a record, so that its fault is worth telling. */
export function resemblesRecord(text: string): boolean {
  return RECORD_FIELD.test(text);
}

/** In a ticket, the prose and the code blocks that hold something else are passed over. */
function entriesAroundFences(text: string): Numbered[] {
  let firstLine = 1;
  const parts = text.split(FENCE).map((part, index) => {
    const entries = part.trim() === '' ? [] : numberedEntries(part, firstLine);
    firstLine += part.split('\n').length - 1;
    const isFenced = index % 2 === 1;
    return { entries, isFenced, counts: entries.some(({ entry }) => !('key' in entry)) || (isFenced && resemblesRecord(part)) };
  });
  const told = [parts.filter(({ counts }) => counts), parts.filter(({ isFenced }) => isFenced)].find(({ length }) => length > 0);
  return (told ?? parts).flatMap(({ entries }) => entries);
}

/** One record, an array of them, JSON Lines, the output of psql or redis-cli, or errors from a log. Throws a `RecordError` where there is none. */
export function readRecords(input: string): Reading {
  const text = withoutMark(input).replace(/\r\n?/g, '\n');
  const entries = entriesAroundFences(text);
  const records = entries.flatMap(({ entry }) => ('key' in entry ? [] : [entry]));
  const unreadable = entries.flatMap(({ at, entry }) => ('key' in entry ? [{ at, reason: entry }] : []));
  if (records.length > 0) return { records, unreadable };
  // A faulty record holds a stack trace too, and must not pass for a log.
  const logged = resemblesRecord(text) || /^\s*(\[\s*)?\{\s*(\n|\w+: )/.test(text) ? [] : loggedFailures(text);
  if (logged.length === 0) throw new RecordError(unreadable[0]?.reason ?? message('record.empty'));
  return { records: logged, unreadable: [] };
}

export function readRecordBytes(bytes: Buffer): Reading {
  if (bytes.length > MOST_MEGABYTES * 2 ** 20) throw new RecordError(message('record.tooLarge', { megabytes: MOST_MEGABYTES }));
  return readRecords(decode(bytes));
}
