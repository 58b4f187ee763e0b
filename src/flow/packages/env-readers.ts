import { invocationsOf } from '../builtins/externals';
import { force } from '../eval/evaluate';
import { spreadSources } from '../eval/members';
import type { Flow } from '../flow';
import { constant, onlyString, unknown, variable, type ApiNode, type Lazy, type Value, type Values } from '../values/value';

// Packages that hand the environment on under its own names. Their schemas are not read.

export const isVariableName = (name: string): boolean => /^[A-Z][A-Z0-9_]*$/.test(name);

/** What these give is the environment itself. Each is matched against a package's name and an access path. */
const IS_ENVIRONMENT = /^(\$env\/static\/private |(\$env\/dynamic\/private|std-env|bun) env)$/;
/** These read the environment by themselves, and may lay defaults under it. */
const LOADS_ENVIRONMENT =
  /^((env-schema|envsafe|arkenv|ts-dotenv) \w*\(\)|(dotenv(-safe|-flow|-expand)?|@dotenvx\/dotenvx) \w+\(\)\.parsed|astro:env\/server )$/;
const PARSED_OPTIONS = /\.(argv|parse(Sync|Async)?\(\))$/;
const RESULT = /\(\)(\.(data|output|value))?$/;
/** These are asked for one variable by its name, with a default as the second argument. */
const GETS_VARIABLE =
  /^(global Deno\.env\.get|effect Config\.(string|redacted|number|integer|boolean|url)|firebase-functions\/params define(Secret|String|Int|Boolean)|nconf (\w+\(\)\.)*get|getenv (string|int|float|bool|boolish|array|url)?|@ioc:Adonis\/Core\/Env get|@adonisjs\/(core\/)?env Env\.create\(\)\.get)$/;

export const getsVariable = ({ package: from, path }: ApiNode): boolean => GETS_VARIABLE.test(`${from} ${path}`);

function holdsEnvironment(flow: Flow, value: Value): boolean {
  // One step of a validation may be given what the step before has made: `decode(schema, withDefaults(schema, process.env))`.
  if (value.kind === 'external') return value.package !== 'global' && isMadeOfEnvironment(flow, value);
  if (value.kind !== 'object') return value.kind === 'environment';
  return value.node.properties.some(
    (property) => !property.key && spreadSources(flow, value, property).some(({ kind }) => kind === 'environment'),
  );
}

const isEnvironment = (flow: Flow, arg: Lazy): boolean => force(flow, arg).some((value) => holdsEnvironment(flow, value));

const isMadeOfEnvironment = (flow: Flow, { path, last }: ApiNode): boolean =>
  RESULT.test(path) && (last?.args ?? []).slice(0, 2).some((arg) => isEnvironment(flow, arg));

/** yargs fills each option from a variable too, once it is told `.env('APP')`: `argv.mailHost` from `APP_MAIL_HOST`. */
function optionVariable(flow: Flow, parsed: ApiNode, option: string): Values | undefined {
  const told = PARSED_OPTIONS.test(parsed.path) ? invocationsOf(parsed).find(({ path }) => /(^|\.)env\(\)$/.test(path)) : undefined;
  const prefix = told?.args?.length ? onlyString(force(flow, told.args[0])) : '';
  if (!told || prefix === undefined || /^(_|\$0|then)$/.test(option)) return undefined;
  const words = option.replace(/([a-z\d])([A-Z])/g, '$1_$2').replaceAll('-', '_');
  const name = `${prefix.replace(/([^_])$/, '$1_')}${words.toUpperCase()}`;
  // The command line may give it as well, so its value is never known.
  return [{ ...unknown(), env: [name] }];
}

/** A variable out of one of those packages, or out of whatever a package made of `process.env`: `parse(Schema, process.env).MAIL_URL`. */
export function readerMember(flow: Flow, base: ApiNode, name: string): Values | undefined {
  const { package: from, path } = base;
  if (/^yargs(\/yargs)?$/.test(from)) return optionVariable(flow, base, name);
  if (from === 'global' || !isVariableName(name)) return undefined;
  const isItself = IS_ENVIRONMENT.test(`${from} ${path}`);
  if (!isItself && !LOADS_ENVIRONMENT.test(`${from} ${path}`) && !isMadeOfEnvironment(flow, base)) return undefined;
  if (flow.assumed?.has(name)) return [constant(flow.assumed.get(name))];
  return [isItself ? variable(name) : { kind: 'env', name, env: [name], optional: true }];
}
