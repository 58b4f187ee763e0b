import { uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { extend, invocationsOf } from '../builtins/externals';
import { lift, type Reading } from '../contexts/lifting';
import { argumentsOf, invoke, type CallSite } from '../eval/calls';
import { force } from '../eval/evaluate';
import { fieldOf, memberOf } from '../eval/members';
import { withFallback } from '../eval/operators';
import type { Flow } from '../flow';
import { elementsOf } from '../heap/collections';
import type { Frame } from '../values/frame';
import {
  constant,
  demandedVariable,
  each,
  isAbsent,
  known,
  onlyString,
  tagAll,
  union,
  variable,
  type ApiNode,
  type Invocation,
  type Lazy,
  type Value,
  type Values,
} from '../values/value';
import { getsVariable, isVariableName, readerMember } from './env-readers';
import { callsOfPackage } from './usages';

const PARSE = /\.((parse|safeParse|validate|encode|decode)(Async)?|validateSync|cast)\(\)(\.data|\.value)?$/;
/** What NestJS injects for `@Inject(mailConfig.KEY)`. */
const NAMESPACE = /^registerAs\(\)\.KEY<injected>$/;
const SCHEMA_PACKAGE = /^(zod|joi|@hapi\/joi|yup)\b/;
const VALIDATOR_PACKAGE = new RegExp(`${SCHEMA_PACKAGE.source}|^@t3-oss/env|^envalid$`);

/** A variable's text as a validator hands it on. */
function converted(validator: string, text: string): string | number | boolean {
  if (/coerce\.boolean/.test(validator)) return text !== '';
  return /bool/i.test(validator) ? /^(true|1|yes|on|t)$/i.test(text) : /\b(num|number|asInt)\b/.test(validator) ? Number(text) : text;
}

const isObjectSchema = (value: Value): value is ApiNode =>
  value.kind === 'external' && /^(z\.)?(strictO|looseO|o)bject\(\)(?!.*\.array\(\))/.test(value.path);

/** The default that a zod, Joi, yup or envalid validator gives, after the validator's own transforms. */
function defaultOf(flow: Flow, validator: Value, given?: string): Values {
  if (validator.kind !== 'external') return [];
  let values: Values = [];
  const transforms: Values[] = [];
  for (const { path, args = [] } of invocationsOf(validator).toReversed()) {
    if (/\.(default|prefault|catch)\(\)$/.test(path)) values = force(flow, args[0]);
    else if (path.endsWith('.transform()')) transforms.push(force(flow, args[0]));
    else if (validator.package === 'envalid') values = fieldOf(flow, force(flow, args[0]), 'default');
    else if (path.endsWith('preprocess()')) values = each(force(flow, args[1]), (inner) => defaultOf(flow, inner));
  }
  if (given !== undefined) values = [constant(converted(validator.path, given))];
  return transforms.reduce((current, transform) => {
    const next = current.length > 0 ? each(transform, (callee) => invoke(flow, callee, [known(current)])) : current;
    return given !== undefined || next.every(({ kind }) => kind === 'constant') ? next : current;
  }, values);
}

/** Whether a validator with no default throws where its variable is unset. */
function refusesUnset(flow: Flow, validator: Value): boolean {
  if (validator.kind !== 'external') return false;
  const { package: from, path, last } = validator;
  if (from === 'envalid') return each(force(flow, last?.args?.[0]), (options) => memberOf(flow, options, 'default')).every(isAbsent);
  if (!/^zod\b/.test(from)) return /\.required\(\)/.test(path) && !/\.when\(\)/.test(path) && !invocationsOf(validator).some(isConditional);
  return (
    /\b(string|number|enum|url|email|literal)\(\)/.test(path) &&
    !/\b(optional|nullish|default|prefault|catch|or|coerce\.string)\(/.test(path)
  );
}

/** env-var's `required(isProduction)`. */
const isConditional = ({ path, args = [] }: Invocation): boolean => path.endsWith('.required()') && args.length > 0;

function validated(flow: Flow, name: string, validators: Values): Values {
  const given = flow.assumed?.get(name);
  if (given !== undefined)
    return validators.length > 0 ? each(validators, (validator) => defaultOf(flow, validator, given)) : [constant(given)];
  const defaults = each(validators, (validator) => defaultOf(flow, validator));
  if (defaults.length > 0) return tagAll(defaults, { env: [name] });
  // In envalid, `default: undefined` is how a variable is made optional.
  if (validators.some((validator) => validator.kind === 'external' && validator.package === 'envalid' && !refusesUnset(flow, validator)))
    return [{ kind: 'env', name, env: [name], optional: true }];
  return [
    validators.length > 0 && validators.every((validator) => refusesUnset(flow, validator)) ? demandedVariable(name) : variable(name),
  ];
}

/** The validators that an object schema has for a key, through `extend` and `merge`. */
export function validatorsOf(flow: Flow, schema: Value, name: string, seen = new Set<unknown>()): Values {
  if (schema.kind !== 'external' || seen.size === seen.add(schema.last?.call).size) return [];
  for (const { path, args = [] } of invocationsOf(schema)) {
    const shapes = /\b(object|strictObject|looseObject|extend|keys|shape|merge|and)\(\)$/.test(path) ? force(flow, args[0]) : [];
    const found = each(shapes, (shape) =>
      shape.kind === 'external' ? validatorsOf(flow, shape, name, seen) : fieldOf(flow, [shape], name),
    );
    if (found.length > 0) return found;
  }
  return [];
}

/** A field that a whole schema's `transform` makes: `z.object({ MAIL_TOPIC }).transform((env) => ({ topic: env.MAIL_TOPIC }))`. */
function transformed(flow: Flow, schema: Value, input: readonly Lazy[], name: string, seen = new Set<unknown>()): Values {
  if (schema.kind !== 'external' || seen.size === seen.add(schema.last?.call).size) return [];
  for (const { path, args = [], previous } of invocationsOf(schema)) {
    if (path.endsWith('.transform()') && previous) {
      const parsed = extend({ ...schema, path: `${previous.path}.parse`, last: previous }, input);
      return fieldOf(
        flow,
        each(force(flow, args[0]), (callback) => invoke(flow, callback, [known([parsed])])),
        name,
      );
    }
    const found = path.endsWith('.and()') ? each(force(flow, args[0]), (other) => transformed(flow, other, input, name, seen)) : [];
    if (found.length > 0) return found;
  }
  return [];
}

/** A member of a validated environment, or of anything else that a schema has parsed. */
export function environmentMember(flow: Flow, base: ApiNode, name: string): Values | undefined {
  const { last } = base;
  const args = last?.args;
  if (base.package === '@nestjs/config' && NAMESPACE.test(base.path))
    return each(resultsOf(flow, force(flow, args?.[1])), (settings) => memberOf(flow, settings, name));
  if (!args || !VALIDATOR_PACKAGE.test(base.package)) return readerMember(flow, base, name);
  if (!isVariableName(name)) return parsedMember(flow, base, args, name);
  return parsedVariable(flow, last, base.package, base.path, name);
}

const parsedVariable = defineQuery(
  { onCycle: [] },
  (flow: Flow, last: Invocation, from: string, path: string, name: string): Values | undefined =>
    parsedMember(flow, { kind: 'external', package: from, path, last }, last.args ?? [], name),
);

function parsedMember(flow: Flow, base: ApiNode, args: readonly Lazy[], name: string): Values | undefined {
  if (base.package.startsWith('@t3-oss/env') && base.path === 'createEnv()') {
    return validated(
      flow,
      name,
      union(['server', 'client', 'shared'].flatMap((side) => fieldOf(flow, fieldOf(flow, force(flow, args[0]), side), name))),
    );
  }
  if (base.package === 'envalid' && base.path === 'cleanEnv()')
    return isVariableName(name) ? validated(flow, name, fieldOf(flow, force(flow, args[1]), name)) : undefined;
  if (!SCHEMA_PACKAGE.test(base.package) || !PARSE.test(base.path)) return undefined;
  if (/(safeParse(Async)?|validate)\(\)$/.test(base.path) && !isVariableName(name)) return undefined;
  const inputs = force(flow, args[0]);
  const renamed = inputs.some(({ kind }) => kind === 'environment') ? transformed(flow, base, args, name) : [];
  if (renamed.length > 0) return renamed;
  if (isVariableName(name) && !inputs.some(({ kind }) => kind === 'job')) return validated(flow, name, validatorsOf(flow, base, name));
  const given = each(inputs, (input) => memberOf(flow, input, name));
  // A nested object is parsed by its own schema, which has the defaults of its fields.
  const nested = given.some(({ kind }) => kind === 'job') ? undefined : validatorsOf(flow, base, name).find(isObjectSchema);
  if (nested) return [extend({ ...nested, path: `${nested.path}.parse` }, [known(given)])];
  const validators = (): Values => validatorsOf(flow, base, name);
  return withFallback(
    given.map((value) => coerced(value, validators)),
    'undefined',
    () => each(validators(), (validator) => defaultOf(flow, validator)),
  );
}

/** Text that a schema takes for a number or a boolean comes out as one. Joi and yup convert by default, and zod with `coerce`. */
function coerced(value: Value, validators: () => Values): Value {
  if (value.kind !== 'constant' || typeof value.value !== 'string') return value;
  const converting = validators().find(
    (validator): validator is ApiNode =>
      validator.kind === 'external' &&
      (/^zod\b/.test(validator.package) ? /\bcoerce\.(number|boolean)\(/ : /^(number|bool(ean)?)\(/).test(validator.path),
  );
  return converting ? { ...value, value: converted(converting.path, value.value) } : value;
}

const resultsOf = (flow: Flow, factories: Values): Values =>
  each(factories, (factory) => (factory.kind === 'function' ? invoke(flow, factory, []) : []));

const factoriesIn = (flow: Flow, options: Values): Values => each(fieldOf(flow, options, 'load'), (list) => elementsOf(flow, list));

/** The calls that give NestJS its configuration. A module that is handed its factory is read for each caller. */
const nestConfigCalls = defineQuery({ onCycle: [] }, (flow: Flow): { name: string; args: readonly Lazy[] }[] =>
  callsOfPackage(flow, '@nestjs/config', ['registerAs', 'forRoot']).flatMap((call) => {
    const read = (frame: Frame): Reading[] => [{ fields: [factoriesIn(flow, force(flow, argumentsOf(flow, call.args, frame)[0]))] }];
    const runs = flow.query(() => lift(flow, call, { read, limit: 'passers', anyWay: true, isQuick: true }));
    return uniqueBy(runs, ({ context }) => context.edges).map(({ context, frame }) => ({
      name: call.name,
      args: argumentsOf(flow, call.args, context.edges.length > 0 ? frame : flow.open(call.fn)),
    }));
  }),
);

/** What the factories of `ConfigModule.forRoot({ load })` and `registerAs` give under a dotted key. */
const nestSetting = defineQuery({ onCycle: [] }, (flow: Flow, key: string): Values => {
  const [head = '', ...rest] = key.split('.');
  // A factory that spreads the environment has no variable for a namespace.
  const isNamespace = (value: Value): boolean => value.kind === 'env' && value.name === head && !isVariableName(head);
  const roots = nestConfigCalls(flow).flatMap(({ name, args }) => {
    if (name === 'registerAs') return onlyString(force(flow, args[0])) === head ? resultsOf(flow, force(flow, args[1])) : [];
    const options = force(flow, args[0]);
    const loaded = fieldOf(flow, resultsOf(flow, factoriesIn(flow, options)), head).filter((value) => !isNamespace(value));
    const validators = each(fieldOf(flow, options, 'validationSchema'), (schema) => validatorsOf(flow, schema, head));
    return validators.length > 0 ? [...loaded, ...validated(flow, head, validators)] : loaded;
  });
  return rest.reduce<Values>((values, name) => fieldOf(flow, values, name), union(roots));
});

/** Calls that read configuration: NestJS's `ConfigService`, `env-var`, and those that get one variable by its name. */
export function environmentCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  const at = site?.frame.at(site.call);
  if (callee.package === 'env-var' && /\.as\w+$/.test(callee.path)) {
    const name = onlyString(force(flow, invocationsOf(callee).find(({ path }) => path.endsWith('get()'))?.args?.[0]));
    return name === undefined ? undefined : validated(flow, name, [callee]);
  }
  const isNest = callee.package === '@nestjs/config' && /^ConfigService\(\)\.(get|getOrThrow)$/.test(callee.path);
  if (!isNest && !getsVariable(callee)) return undefined;
  // Most of nconf's keys are those of its files.
  if (callee.package === 'nconf' && !isVariableName(onlyString(force(flow, args[0])) ?? '')) return undefined;
  return each(force(flow, args[0]), (key) => {
    const name = onlyString([key]);
    if (name === undefined) return [{ kind: 'unknown', why: 'runtime', at, dependsOn: key.dependsOn }];
    const loaded = isNest ? nestSetting(flow, name) : [];
    const fallback = (): Values => force(flow, args[1]).filter((value) => value.kind !== 'object');
    if (loaded.length === 0 && flow.assumed?.has(name)) return [constant(flow.assumed.get(name))];
    const found: Values =
      loaded.length > 0 ? loaded : [isVariableName(name) ? variable(name, at) : { kind: 'unknown', why: 'runtime', at }];
    if (args.length > 1 && fallback().length > 0) return withFallback(found, 'undefined', fallback);
    return callee.path.endsWith('OrThrow')
      ? found.map((value) => (value.kind === 'env' ? demandedVariable(value.name, value.at) : value))
      : found;
  });
}
