import {
  force,
  invocationsOf,
  isSubstantial,
  slotsOf,
  stringOf,
  validatorsOf,
  type Flow,
  type Frame,
  type Value,
  type Values,
} from '../../flow';
import { distinct } from '../../model/lists';
import type { ValueType } from '../../model/worker';
import { uncast } from '../../syntax/names';
import type { Expr, Operation, Read } from '../../syntax/tree';
import { isGiven } from './plain-data';
import type { CallStep, FieldStep } from './step';

const VALIDATES = /^(parse|parseAsync|safeParse|safeParseAsync|validate|validateAsync|validateSync)$/;
/** In these, a field may be left out unless it is `required()`. */
const LENIENT = /^(joi|@hapi\/joi|yup)$/;
const OPTIONAL = /\b(optional|nullish|default|catch|prefault|any|unknown|undefined|preprocess|custom|or|union)\(\)/;
const SCHEMA_TYPES: readonly [RegExp, ValueType][] = [
  [/coerce\./, 'unknown'],
  [/\barray\(\)/, 'array'],
  [/\b(string|enum|uuid|email|url)\(\)/, 'string'],
  [/\b(number|int)\(\)/, 'number'],
  [/\bboolean\(\)/, 'boolean'],
  [/\bdate\(\)/, 'Date'],
  [/\bmap\(\)/, 'Map'],
  [/\bset\(\)/, 'Set'],
  [/\bbigint\(\)/, 'BigInt'],
  [/\b(object|record)\(\)/, 'object'],
];

const hasOptionalLink = (expr: Expr): boolean => expr.kind === 'member' && (expr.optional === true || hasOptionalLink(uncast(expr.object)));

/** `Array.isArray(jobs) ? jobs[0] : jobs` is one job, whether it came alone or in a batch. */
const withinJob = (path: string): string => path.replace(/^([0*](\.|$))+/, '');

/** The parts of the job that a read takes, and the part that it opens to get there. */
export function fieldSteps(values: Values, read: Read, frame: Frame, isPassedOn: boolean): FieldStep[] {
  const parts = values.filter((value) => value.kind === 'job');
  const { expr } = read;
  const step = (path: string, use: FieldStep['use'], method?: string): FieldStep => ({ kind: 'field', op: read, frame, path, use, method });
  const isOptional = hasOptionalLink(expr) || values.some((value) => value.kind !== 'job' && isSubstantial(value));
  const isIterated = read.use === 'value' && read.fn.regions.some((region) => region.kind === 'loop' && region.over === expr);
  // Of several parts that a variable may be, each has members of its own, and nothing says which.
  const paths = distinct(parts.map(({ path }) => withinJob(path)));
  const holders = new Set(paths.map((path) => path.slice(0, Math.max(0, path.lastIndexOf('.')))));
  if (holders.size > 1 && expr.kind === 'member') return [];
  return parts.flatMap(({ path }): FieldStep[] => {
    const method = expr.kind === 'member' ? expr.name : undefined;
    const opening = isOptional ? 'optional' : 'opened';
    // Of several fields that a variable or a computed key may be, none is read for every job.
    if (paths.length > 1) return [step(path, 'bound')];
    if (isIterated) return [step(path, opening, '*')];
    if (read.use === 'called') return [step(path, opening, method)];
    const use =
      read.use === 'tested' || read.use === 'defaulted' || isOptional ? 'optional' : read.use === 'bound' || isPassedOn ? 'bound' : 'value';
    const parent = expr.kind === 'member' && path.includes('.') ? path.slice(0, path.lastIndexOf('.')) : undefined;
    return parent === undefined ? [step(path, use)] : [step(parent, opening, method), step(path, use)];
  });
}

function keysOf(flow: Flow, schema: Value, depth: number): string[] {
  if (schema.kind !== 'external' || depth > 3 || /\.(pick|omit)\(\)|\b(union|discriminatedUnion|array)\(\)/.test(schema.path)) return [];
  const shapes = invocationsOf(schema)
    .filter(({ path }) => /\b(object|strictObject|looseObject|extend|merge|keys|shape)\(\)$/.test(path))
    .toReversed()
    .flatMap(({ args }) => force(flow, args?.[0]));
  return shapes.flatMap((shape) =>
    shape.kind === 'external' ? keysOf(flow, shape, depth + 1) : slotsOf(flow, shape).flatMap(({ key }) => stringOf(key) ?? []),
  );
}

/** The fields of a zod, Joi or Yup schema, as steps of the operation that applies it to the part of the job at `path`. */
export function schemaSteps(flow: Flow, schema: Value, path: string, op: Operation, frame: Frame, depth = 0): FieldStep[] {
  if (schema.kind !== 'external' || !(/^zod\b/.test(schema.package) || LENIENT.test(schema.package))) return [];
  const isLenient = LENIENT.test(schema.package);
  return [...new Set(keysOf(flow, schema, 0))].flatMap((name) => {
    const [validator] = validatorsOf(flow, schema, name);
    const spelled = validator?.kind === 'external' ? validator.path : 'unknown()';
    const isOptional =
      (isLenient && !/\brequired\(\)/.test(spelled)) ||
      // It is one of several schemas, and perhaps not this job's.
      schema.ambiguous === true ||
      OPTIONAL.test(spelled) ||
      /\b(partial|optional|nullish|default|catch)\(\)/.test(schema.path);
    const own = path ? `${path}.${name}` : name;
    const nested = validator && depth < 2 ? schemaSteps(flow, validator, own, op, frame, depth + 1) : [];
    const step: FieldStep = {
      kind: 'field',
      op,
      frame,
      path: own,
      use: isOptional ? 'optional' : 'opened',
      validated: true,
      // They also convert a string to a date by themselves.
      type: isLenient ? undefined : SCHEMA_TYPES.find(([pattern]) => pattern.test(spelled))?.[1],
    };
    return [step, ...nested];
  });
}

export function validationSteps(flow: Flow, { op, frame, external }: CallStep): FieldStep[] {
  const [input] = op.args;
  if (!external || !input || !VALIDATES.test(op.name) || !isGiven(input, frame)) return [];
  const paths = force(flow, { expr: input, frame }).flatMap((value) => (value.kind === 'job' ? [value.path] : []));
  return paths
    .filter((path) => withinJob(path) === withinJob(paths[0] ?? ''))
    .flatMap((path) => schemaSteps(flow, external, path, op, frame));
}
