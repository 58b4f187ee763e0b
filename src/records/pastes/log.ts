import { failuresOf, isFields } from '../../libraries/stored/fields';
import type { JobRecord } from '../../model/job-record';

const LONGEST_LINE = 2000;
/** More text than this with no stack trace is a document, whatever words are in it. */
const MOST_BARE_LINES = 5;
/** A frame, after whatever a log collector puts before each line: `worker-1 | 2030-01-01T00:00:00Z     at run (…)`. */
const FRAME = /(?:^|\s)(at (?:\S.*? \()?\S+:\d+:\d+\)?)(?: \{)?\s*$/;
const CAUSE = /(?:\[cause\]|caused by): .*/i;
const TELLS_OF_FAILURE = /error|\bfail|exception|\bfatal\b|\bE[A-Z]{4,}\b|错误|失败/i;
/** A job's row from a database client, in a form that is not read. Its state says `failed`. */
const TABLE_ROW = /^(?:[^|]*\|){4}|^(?:[^,]*,(?=\S)){4}/;
const COLOUR = /\p{Cc}\[[\d;]*m/gu;

/** A structured log keeps its error in a field. Its other words may name the queue and the job. */
function unfolded(line: string): string {
  let entry: unknown;
  try {
    entry = JSON.parse(line.slice(line.indexOf('{')));
  } catch {
    return line.replace(/\\n(?= +at )/g, '\n');
  }
  if (!isFields(entry) || !('level' in entry || 'severity' in entry || 'stack' in entry)) return '';
  const error = [entry.err, entry.error, entry].find(isFields) ?? entry;
  const words = [
    entry.queue,
    entry.queueName,
    entry.job,
    entry.jobName,
    entry.msg ?? entry.message,
    entry.error,
    error.stack ?? error.message,
  ];
  const level = Number(entry.level) >= 50 ? 'error' : (entry.level ?? entry.severity);
  return [...new Set([level, ...words])].filter((word) => typeof word === 'string').join(' ');
}

/** Each stack trace in a log, or else each of a few lines that tell of a failure, as a record that holds only its error. */
export function loggedFailures(text: string): JobRecord[] {
  const lines = text
    .replace(COLOUR, '')
    .split('\n')
    .flatMap((line) => (line.includes('{"') || line.includes('\\n') ? unfolded(line).split('\n') : line))
    .map((line) => line.slice(0, LONGEST_LINE))
    .filter((line) => line.trim() !== '');
  if (TABLE_ROW.test(lines[0] ?? '')) return [];
  const traces: string[][] = [];
  let heading: string[] = [];
  for (const line of lines) {
    const [frame, cause] = [FRAME.exec(line)?.[1], CAUSE.exec(line)?.[0]];
    if (cause && traces.length > 0) {
      traces.at(-1)?.push(cause);
      heading = [];
    } else if (frame) {
      // An error's text may take several lines. It starts at the last that names an error.
      const start = heading.slice(-MOST_BARE_LINES).findLast((above) => TELLS_OF_FAILURE.test(above)) ?? heading.at(-1);
      if (start !== undefined) traces.push(heading.slice(heading.lastIndexOf(start)));
      else if (traces.length === 0) traces.push(['Error']);
      traces.at(-1)?.push(`    ${frame}`);
      heading = [];
    } else if (!/\bat .*\((<anonymous>|native|index \d+)\)|\bat <anonymous>|\.\.\. \d+ (more|lines)/.test(line)) heading.push(line);
  }
  const bare = lines.length <= MOST_BARE_LINES ? lines.filter((line) => TELLS_OF_FAILURE.test(line)) : [];
  return (traces.length > 0 ? traces.map((trace) => trace.join('\n')) : bare).map((logged) => ({
    libraries: [],
    isLogged: true,
    payload: undefined,
    state: 'unknown',
    failures: failuresOf(logged),
  }));
}
