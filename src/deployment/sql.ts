import type { Place } from '../model/place';
import { positionsIn } from '../workspace/lines';
import { perText } from '../workspace/per-text';
import type { Workspace } from '../workspace/workspace';
import { bracketed, callsIn, isSign, type SqlCall, type SqlFunction, type SqlToken } from './sql-calls';
import { operandsOf, payloadOf, valueOf, type SqlValue } from './sql-values';

export type { SqlValue };

/** A job that SQL adds to Graphile Worker. */
export interface SqlJob<At> {
  /** The `add_job` call, or the trigger or call that gives a wrapper the task's name. */
  at: At;
  /** The calls inside wrappers, outermost first; the last is `add_job`. */
  via: At[];
  task: SqlValue;
  maxAttempts?: SqlValue & { at: At };
  jobKey?: SqlValue & { at: At };
  queueName?: SqlValue & { at: At };
  /** `open`: it may have other fields than these. */
  payload: { fields: { name: string; at: At; value?: string }[]; open: boolean };
}

export interface Offsets {
  start: number;
  end: number;
}

type Parsed = ReturnType<typeof callsIn>;
type Locate<At> = (start: number, end: number) => At;
interface Site<At> {
  call: SqlCall;
  locate: Locate<At>;
}
interface Argument<At> {
  tokens: SqlToken[];
  /** The call in whose function the tokens stand. */
  site: Site<At>;
}
type Arguments<At> = Partial<Record<string, Argument<At>>>;

const PARAMETERS = ['identifier', 'payload', 'queue_name', 'run_at', 'max_attempts', 'job_key'];
const COLUMNS = ['task_identifier', 'payload', 'queue_name', 'run_at', 'max_attempts', 'key'];
const ADDS_JOBS = /add_job|task_identifier/i;
/** dbmate, goose, sql-migrate and node-pg-migrate keep the way back in the same file. */
const DOWN_SECTION = /^--\s*(migrate:down|\+(goose|migrate) down|down migration)\b/im;
const MAX_WRAPPERS = 4;
const DUMP = /^-- (PostgreSQL database dump|Dumped (from|by) )|^SELECT pg_catalog\.set_config\('search_path', '', false\)/m;

/** The jobs in one text, such as a query in a string. */
export function sqlJobs(text: string): SqlJob<Offsets>[] {
  return ADDS_JOBS.test(text) ? jobsIn([{ ...callsIn(text), locate: (start, end) => ({ start, end }) }]) : [];
}

/** `whole` is a file's text, with all that is not SQL blanked out. */
function parse(whole: string, file: string): Parsed & { locate: Locate<Place> } {
  const [text = ''] = whole.split(DOWN_SECTION, 1);
  const positionOf = positionsIn(text);
  const locate: Locate<Place> = (start, end) => ({
    file,
    ...positionOf(start),
    endLine: positionOf(end).line,
    endColumn: positionOf(end).column,
  });
  return { ...callsIn(text), locate };
}

const parsed = perText(parse);

/** The jobs in a workspace's SQL files, and in the SQL that is `embedded` in others. A schema dump repeats the migrations, so it counts only where they add no job. */
export function sqlProducers(workspace: Workspace, embedded: ReadonlyMap<string, string> = new Map()): SqlJob<Place>[] {
  const files = workspace.files().filter((file) => /\.p?g?sql$/i.test(file) && !/[./_-](down|undo|rollback)[./]/i.test(file));
  const addsJobs = (file: string): boolean => ADDS_JOBS.test(workspace.read(file) ?? '');
  const written = files.filter((file) => !DUMP.test(workspace.read(file)?.slice(0, 2000) ?? ''));
  const chosen = [[...written, ...embedded.keys()], files].find((group) => group.some(addsJobs)) ?? [];
  const read = (file: string): ReturnType<typeof parse> =>
    embedded.has(file) ? parse(embedded.get(file) ?? '', file) : parsed(workspace, file);
  // Migrations are numbered, often without leading zeros.
  return jobsIn(chosen.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).map(read));
}

function jobsIn<At>(texts: readonly (Parsed & { locate: Locate<At> })[]): SqlJob<At>[] {
  // A later migration's definition replaces an earlier one.
  const signature = ({ name, parameters }: SqlFunction): string => `${name}/${parameters.length}`;
  const current = new Map<string, SqlFunction>();
  for (const defined of texts.flatMap(({ functions }) => functions)) {
    const dropsAll = defined.isDropped && defined.parameters[0] === '*';
    for (const [key, { name }] of dropsAll ? current : []) if (name === defined.name) current.delete(key);
    current.set(signature(defined), defined);
  }
  const sites = texts
    .flatMap(({ calls, locate }) => calls.map((call) => ({ call, locate })))
    .filter(({ call: { within } }) => !within || current.get(signature(within)) === within);

  function lift(site: Site<At>, args: Arguments<At>, via: Site<At>[]): SqlJob<At>[] {
    const { within } = site.call;
    const name = args.identifier;
    const isWrapper = within && name?.site === site && operandsOf(name.tokens).some((operand) => positionIn(within, operand) >= 0);
    const callers =
      isWrapper && via.length < MAX_WRAPPERS
        ? sites.filter(({ call }) => call.name === within.name && call.within !== within && !isGraphile(call))
        : [];
    if (!within || callers.length === 0) return [jobOf(site, args, via)];
    return callers.flatMap((caller) => lift(caller, substituted(args, site, within, caller), [site, ...via]));
  }

  return sites
    .filter(({ call }) => isGraphile(call))
    .flatMap((site) => {
      const { name: called, args, row } = site.call;
      const inserted = row && COLUMNS.map((column) => row[args.findIndex(([first]) => first?.text === column)] ?? []);
      const specs = inserted ? [inserted] : called === 'add_job' ? [args] : jobSpecs(args[0] ?? []);
      return specs.flatMap((spec) => {
        const bound = bind(spec, PARAMETERS);
        return lift(site, Object.fromEntries(PARAMETERS.map((name, index) => [name, bound[index] && { tokens: bound[index], site }])), []);
      });
    });
}

/** TimescaleDB has an `add_job` too, so the schema must be Graphile Worker's, or be filled in at run time. */
function isGraphile({ name, schema, row, args }: SqlCall): boolean {
  return (
    (row ? name === 'jobs' : /^add_jobs?$/.test(name)) &&
    /graphile|worker|^\?$/.test(schema ?? '') &&
    (!row || args.some(([first]) => first?.text === COLUMNS[0]))
  );
}

/** The rows given to `add_jobs`: those cast to `job_spec`, else the elements of the array. */
function jobSpecs(tokens: readonly SqlToken[]): SqlToken[][][] {
  const rows = [...tokens.keys()].filter((index) => isSign(tokens[index], '(')).map((index) => bracketed(tokens, index));
  const cast = rows.filter(
    ({ parts, close }) =>
      parts.length > 1 && isSign(tokens[close + 1], '::') && tokens.slice(close + 2, close + 5).some(({ text }) => text === 'job_spec'),
  );
  if (cast.length > 0) return cast.map(({ parts }) => parts);
  const open = tokens.findIndex((token) => isSign(token, '['));
  const elements = tokens[open - 1]?.text === 'array' ? bracketed(tokens, open).parts : [[]];
  return elements.map((element) => {
    const start = element[0]?.text === 'row' ? 1 : 0;
    return isSign(element[start], '(') ? bracketed(element, start).parts : [];
  });
}

/** Positional and named arguments, by the position of their parameter. A null is an argument left out. */
function bind(args: readonly SqlToken[][], parameters: readonly string[]): (SqlToken[] | undefined)[] {
  const bound: (SqlToken[] | undefined)[] = [];
  for (const [index, arg] of args.entries()) {
    const isNamed = isSign(arg[1], ':=', '=>');
    const position = isNamed ? parameters.indexOf(arg[0]?.text ?? '') : index;
    const value = isNamed ? arg.slice(2) : arg;
    if (position >= 0 && value.length > 0 && !(value[0]?.kind === 'word' && value[0].text === 'null')) bound[position] = value;
  }
  return bound;
}

/** Which of a function's arguments an operand is: a parameter's name, `$1` or `TG_ARGV[0]`. -1 for none. */
function positionIn(within: SqlFunction, operand: readonly SqlToken[]): number {
  const [first, , index] = operand;
  if (first?.text === 'tg_argv' && operand.length === 4 && index?.kind === 'number') return Number(index.text);
  if (!first || operand.length > 1) return -1;
  return first.kind === 'placeholder' ? Number(first.text) - 1 : first.kind === 'word' ? within.parameters.indexOf(first.text) : -1;
}

function substituted<At>(args: Arguments<At>, site: Site<At>, within: SqlFunction, caller: Site<At>): Arguments<At> {
  const given = bind(caller.call.args, within.parameters);
  return Object.fromEntries(
    Object.entries(args).map(([name, argument]) => {
      if (argument?.site !== site) return [name, argument];
      const operands = operandsOf(argument.tokens);
      const replaced = operands.map((operand) => given[positionIn(within, operand)]);
      if (!replaced.some(Boolean)) return [name, argument];
      // What is left of the wrapper's own text is given the caller's place, since one value has one place.
      const { start, end } = caller.call;
      const join: SqlToken = { kind: 'sign', text: '||', start, end };
      const tokens = operands.flatMap((operand, index) => [
        join,
        ...(replaced[index] ?? operand.map((token) => ({ ...token, start, end }))),
      ]);
      return [name, { tokens: tokens.slice(1), site: caller }];
    }),
  );
}

function jobOf<At>(site: Site<At>, args: Arguments<At>, via: readonly Site<At>[]): SqlJob<At> {
  const placeOf = ({ call, locate }: Site<At>): At => locate(call.start, call.end);
  const valueIn = ({ tokens, site: { call } }: Argument<At>): SqlValue => {
    const value = valueOf(tokens);
    return value.kind === 'placeholder' && call.within ? { kind: 'unknown' } : value;
  };
  const option = (argument: Argument<At> | undefined): (SqlValue & { at: At }) | undefined =>
    argument && { ...valueIn(argument), at: argument.site.locate(argument.tokens[0]?.start ?? 0, argument.tokens.at(-1)?.end ?? 0) };
  const { fields, open } = payloadOf(args.payload?.tokens);
  const { locate } = args.payload?.site ?? site;
  return {
    at: placeOf(site),
    via: via.map(placeOf),
    task: args.identifier ? valueIn(args.identifier) : { kind: 'unknown' },
    maxAttempts: option(args.max_attempts),
    jobKey: option(args.job_key),
    queueName: option(args.queue_name),
    payload: { fields: fields.map(({ start, ...field }) => ({ ...field, at: locate(start, start + field.name.length + 2) })), open },
  };
}
