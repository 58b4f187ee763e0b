import type { Chain } from '../model/chain';
import type { JobRecord } from '../model/job-record';
import type { NamedPlace, Place } from '../model/place';
import type { Effect } from '../model/worker';
import type { Verdict } from '../notes/note';
import type { Attempt, Comparison } from './compare';
import { wholeError } from './record';
import { holds } from './stack';
import { timeLimitWith } from './time-limit';

const VERDICTS = {
  field: 'payload-shape',
  rejected: 'payload-shape',
  'variable-missing': 'worker-config',
  'variable-named': 'worker-config',
  'variable-unset': 'worker-config',
  credential: 'worker-config',
  'unshared-file': 'worker-config',
  'file-in-payload': 'worker-config',
  'file-missing': 'worker-config',
  'switched-off': 'worker-config',
  'own-effect': 'retry-path',
  duplicate: 'retry-path',
  repeated: 'retry-path',
  stalled: 'retry-path',
  'time-limit': 'retry-path',
  'no-second-chance': 'retry-path',
  'no-consumer': 'downstream-consumer',
  remote: 'downstream-consumer',
} as const satisfies Record<string, Verdict>;

/** `names` are the fields, variables or calls concerned, and `at` is where to look first. */
export interface Cause {
  kind: keyof typeof VERDICTS;
  verdict: Verdict;
  names: string[];
  at?: Place;
}

interface Case extends Comparison {
  record: JobRecord;
  chain: Chain;
  last?: Attempt;
  /** The last error with its causes; empty where the record keeps none. */
  error: string;
}

const VALIDATION = /ZodError|ValidationError|invalid_type|is not valid JSON|in JSON at position/;
const BAD_VALUE =
  /Cannot (read|destructure) propert|is not (a function|iterable)|ERR_INVALID_ARG_TYPE|Invalid time value|\b(undefined|NaN)\b/;
const UNSET_ADDRESS = /(URL|URI|ENOTFOUND|EAI_AGAIN)\b.{0,80}\bundefined\b|Invalid URL/;
const UNSET_SETTING =
  /\bundefined\b|ECONNREFUSED (127\.0\.0\.1|::1|localhost)|\b40[13]\b|unauthori[sz]ed|credential|api.?key|not (set|configured)/i;
/** How each sort of service refuses a login, and how the variables that hold one for it are named. */
const REFUSED_LOGINS: readonly { error: RegExp; names: RegExp }[] = [
  { error: /invalid login|\bEAUTH\b|\b53[045][ -]5\.7|password not accepted|missing credentials for "\w+"/i, names: /SMTP|MAIL/ },
  { error: /WRONGPASS|NOAUTH/, names: /REDIS|VALKEY/ },
  { error: /password authentication failed|access denied for user|bad auth/i, names: /DATABASE|POSTGRES|MYSQL|MONGO|(^|_)DB_|^PG/ },
  {
    error: /InvalidAccessKeyId|SignatureDoesNotMatch|access key id .* not exist|security token .* (invalid|expired)/i,
    names: /AWS|S3|ACCESS_KEY/,
  },
  { error: /authentication failed|(invalid|incorrect) api.?key|api.?key is invalid|invalid_(client|grant)|bad credentials/i, names: /./ },
];
const DUPLICATE = /EEXIST|already (exists|been|refunded|captured|processed)|duplicate (key|entry)|unique constraint|E11000|\b409\b/i;
const PASSING = /\b(429|50[234])\b|ETIMEDOUT|ECONNRESET|EAI_AGAIN|socket hang up|timed? ?out|rate.?limit|too many requests|deadlock/i;
const REMOTE =
  /(status|code|answered|responded|returned|HTTP|response|with)\D{0,12}\b[45]\d\d\b|\bE(CONN[A-Z]+|TIMEDOUT|NOTFOUND)\b|fetch failed|socket hang up/i;
const NO_HANDLER = /Missing process handler|(unknown|unhandled|unsupported) (job|task)|no handler/i;
const OUTWARD: readonly Effect['kind'][] = ['http', 'email', 'payment', 'storage'];

function cause(kind: Cause['kind'], names: string[] = [], place?: Place): Cause {
  return { kind, verdict: VERDICTS[kind], names, at: place && { file: place.file, line: place.line } };
}

const causeAt = (kind: Cause['kind'], places: readonly (NamedPlace & { name: string })[]): Cause | undefined =>
  places.length > 0 ? cause(kind, [...new Set(places.map(({ name }) => name))], places[0]) : undefined;
const mentions = (error: string, word: string): boolean => error.split(/[^\p{L}\p{N}_$]+/u).includes(word);

function noConsumer({ chain, error }: Case): Cause | undefined {
  return (chain.consumers.length === 0 && chain.elsewhere !== 'served') || NO_HANDLER.test(error) ? cause('no-consumer') : undefined;
}

/** A client's own timeout may read the same, so an error that arose in one of the handler's steps is not the wrapper's. */
function timeLimit({ chain, error, last }: Case): Cause | undefined {
  const limit = timeLimitWith(chain, error);
  const [frame] = last?.frames ?? [];
  const isOfStep = frame !== undefined && [...chain.effects, ...(chain.throws ?? [])].some((step) => holds(step, frame));
  return limit && !isOfStep ? cause('time-limit', [], limit) : undefined;
}

/** A gap at which the error points. */
function provenGap({ gaps = [], error, last }: Case): Cause | undefined {
  const [frame] = last?.frames ?? [];
  const isBadValue = VALIDATION.test(error) || (BAD_VALUE.test(error) && !UNSET_ADDRESS.test(error));
  const gap =
    gaps.find(({ at }) => at.file === frame?.file && at.line === frame.line) ??
    gaps.find(({ field }) => mentions(error, field.split('.').at(-1) ?? field)) ??
    (isBadValue ? gaps[0] : undefined);
  return gap && cause('field', [gap.field], gap.at);
}

function anyGap({ gaps: [gap] = [] }: Case): Cause | undefined {
  return gap && cause('field', [gap.field], gap.at);
}

/** A retry failed on what an earlier try had left behind. */
function ownEffect({ attempts: [first], last, error, repeated }: Case): Cause | undefined {
  if (!first || !last || last.number === 1) return undefined;
  const passedBefore = first !== last && last.failedIn?.writes && first.effectsBefore?.includes(last.failedIn) ? last.failedIn : undefined;
  if (passedBefore && !PASSING.test(error) && !REMOTE.test(error)) return causeAt('own-effect', [passedBefore]);
  if (!DUPLICATE.test(error) || (first !== last && DUPLICATE.test(wholeError(first)))) return undefined;
  return (first === last ? undefined : causeAt('own-effect', repeated)) ?? cause('duplicate', [], last.frames[0]);
}

function variable({ chain, error }: Case): Cause | undefined {
  const reads = chain.config.filter(({ side }) => side !== 'request');
  const named = reads.filter(({ name }) => name.length > 3 && mentions(error, name));
  const isAddress = UNSET_ADDRESS.test(error);
  const missing = reads.filter(
    (read) => read.missing && (named.length > 0 ? named.includes(read) : isAddress || UNSET_SETTING.test(error)),
  );
  const addresses = isAddress
    ? reads.filter(({ name, required, shared }) => required && !shared && /URL|URI|HOST|ENDPOINT/.test(name))
    : [];
  return causeAt('variable-missing', missing) ?? causeAt('variable-named', named) ?? causeAt('variable-unset', addresses);
}

function credential({ chain, error, last }: Case): Cause | undefined {
  const service = REFUSED_LOGINS.find((login) => login.error.test(error));
  if (!service) return undefined;
  const named = chain.config.filter(({ name, side }) => side !== 'request' && service.names.test(name));
  const credentials = named.filter(({ kind }) => kind === 'credential');
  const files = last?.frames.map(({ file }) => file) ?? [];
  const suspects = [
    credentials.filter(({ file, shared }) => !shared && files.includes(file)),
    credentials.filter(({ shared }) => !shared),
    credentials,
    // An address may hold the password.
    named.filter(({ name }) => service.names.source !== '.' && /UR[LI]$/.test(name)),
  ].find(({ length }) => length > 0);
  return causeAt('credential', suspects ?? []) ?? cause('credential', [], last?.failedIn ?? last?.frames[0]);
}

/** The fields whose text is this path, or the end of it. */
function fieldsNaming(path: string, value: unknown, name = ''): string[] {
  if (typeof value === 'string') return value.length > 4 && /[./\\]/.test(value) && path.endsWith(value.replace(/^\.\//, '')) ? [name] : [];
  const inner = typeof value === 'object' && value !== null ? Object.entries(value) : [];
  return inner.flatMap(([key, held]) => fieldsNaming(path, held, name ? `${name}.${key}` : key));
}

function unsharedFile({ chain, error, record, last }: Case): Cause | undefined {
  if (!/ENOENT|no such file|input file is missing/i.test(error)) return undefined;
  const written = (chain.state ?? []).filter(({ kind, writtenAt }) => kind === 'file' && writtenAt);
  const path = /'([^'\n]+)'|missing: (\S+)/.exec(error)?.slice(1).find(Boolean);
  const fields = path === undefined ? [] : fieldsNaming(path, record.payload);
  return (
    causeAt('unshared-file', written) ??
    (fields.length > 0 ? cause('file-in-payload', fields, last?.frames[0] ?? chain.producers[0]) : undefined)
  );
}

/** The analysis often loses a path on its way through a database, so the request's write is not known. */
function missingFile({ chain, error, last }: Case): Cause | undefined {
  const isFromRequest = chain.producers.some(({ triggers = [] }) => triggers.some(({ kind }) => kind === 'route'));
  const isRead = /ENOENT.*\b(open|l?stat|access|copyfile) '/.test(error) && !last?.failedIn?.writes;
  return isFromRequest && isRead ? cause('file-missing', [], last?.frames[0] ?? chain.producers[0]) : undefined;
}

function retries({ record, error }: Case): Cause | undefined {
  if (/stalled more than/.test(error)) return cause('stalled');
  const hadNoPause = record.triesAllowed === 1 || record.backoff?.type === 'none';
  return record.state === 'failed' && hadNoPause && PASSING.test(error) ? cause('no-second-chance') : undefined;
}

function remote({ chain, last, error }: Case): Cause | undefined {
  const isOutward = (effect?: Effect): effect is Effect => effect !== undefined && OUTWARD.includes(effect.kind);
  if (isOutward(last?.failedIn) && !BAD_VALUE.test(error)) return causeAt('remote', [last.failedIn]);
  if (!REMOTE.test(error)) return undefined;
  const calls = last?.effectsBefore?.filter(isOutward).slice(-1) ?? chain.effects.filter(isOutward);
  return causeAt('remote', calls.length === 1 ? calls : []) ?? cause('remote', [], last?.frames[0]);
}

function rejected({ error, last }: Case): Cause | undefined {
  // A response that fails to parse is not the payload's fault.
  return VALIDATION.test(error) && last?.effectsBefore?.length === 0 ? cause('rejected', [], last.frames[0]) : undefined;
}

function repeatedOutward({ repeated }: Case): Cause | undefined {
  return causeAt(
    'repeated',
    repeated.filter(({ kind }) => OUTWARD.includes(kind)),
  );
}

function switchedOff({ chain }: Case): Cause | undefined {
  const exit = chain.exits?.find(({ byDefault, env, possible }) => byDefault && env?.length && !possible);
  return exit && cause('switched-off', exit.env, exit);
}

function neverStarted({ chain }: Case): Cause | undefined {
  return causeAt(
    'switched-off',
    chain.consumers.flatMap(({ flags = [] }) => flags.filter(({ onByDefault }) => onByDefault === false)),
  );
}

function anyMissing({ chain, error }: Case): Cause | undefined {
  return error === ''
    ? causeAt(
        'variable-missing',
        chain.config.filter(({ missing }) => missing),
      )
    : undefined;
}

/** What the error itself points at comes before what is only known from the code. */
const WHEN_FAILED = [
  noConsumer,
  timeLimit,
  provenGap,
  ownEffect,
  variable,
  credential,
  unsharedFile,
  rejected,
  retries,
  remote,
  anyGap,
  missingFile,
  anyMissing,
];
const WHEN_COMPLETED = [repeatedOutward, anyGap, switchedOff];
const WHEN_WAITING = [noConsumer, neverStarted, anyGap];

/** The likeliest cause, or none where the record does not decide. */
export function causeOf(record: JobRecord, chain: Chain, comparison: Comparison): Cause | undefined {
  const last = comparison.attempts.at(-1);
  const facts: Case = { ...comparison, record, chain, last, error: last ? wholeError(last) : '' };
  const tests = record.state === 'completed' ? WHEN_COMPLETED : record.state === 'waiting' ? WHEN_WAITING : WHEN_FAILED;
  return tests.reduce<Cause | undefined>((found, test) => found ?? test(facts), undefined);
}
