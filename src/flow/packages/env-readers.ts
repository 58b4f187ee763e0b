import { force } from '../eval/evaluate';
import { spreadSources } from '../eval/members';
import type { Flow } from '../flow';
import { constant, variable, type ApiNode, type Lazy, type Value, type Values } from '../values/value';

// Packages that hand the environment on under its own names. Their schemas are not read.

export const isVariableName = (name: string): boolean => /^[A-Z][A-Z0-9_]*$/.test(name);

/** What these give is the environment itself. Each is matched against a package's name and an access path. */
const IS_ENVIRONMENT = /^(\$env\/static\/private |(\$env\/dynamic\/private|std-env) env)$/;
/** These read the environment by themselves, and may lay defaults under it. */
const LOADS_ENVIRONMENT =
  /^((env-schema|envsafe) \w*\(\)|(dotenv(-safe|-flow|-expand)?|@dotenvx\/dotenvx) \w+\(\)\.parsed|astro:env\/server )$/;
const RESULT = /\(\)(\.(data|output|value))?$/;
/** These are asked for one variable by its name, with a default as the second argument. */
const GETS_VARIABLE =
  /^(global Deno\.env\.get|nconf (\w+\(\)\.)*get|getenv (string|int|float|bool|boolish|array|url)?|@ioc:Adonis\/Core\/Env get|@adonisjs\/(core\/)?env Env\.create\(\)\.get)$/;

export const getsVariable = ({ package: from, path }: ApiNode): boolean => GETS_VARIABLE.test(`${from} ${path}`);

function holdsEnvironment(flow: Flow, value: Value): boolean {
  if (value.kind !== 'object') return value.kind === 'environment';
  return value.node.properties.some(
    (property) => !property.key && spreadSources(flow, value, property).some(({ kind }) => kind === 'environment'),
  );
}

const isEnvironment = (flow: Flow, arg: Lazy): boolean => force(flow, arg).some((value) => holdsEnvironment(flow, value));

/** A variable out of one of those packages, or out of whatever a package made of `process.env`: `parse(Schema, process.env).MAIL_URL`. */
export function readerMember(flow: Flow, { package: from, path, last }: ApiNode, name: string): Values | undefined {
  if (from === 'global' || !isVariableName(name)) return undefined;
  const isItself = IS_ENVIRONMENT.test(`${from} ${path}`);
  const isMadeOfIt = (): boolean => RESULT.test(path) && (last?.args ?? []).slice(0, 2).some((arg) => isEnvironment(flow, arg));
  if (!isItself && !LOADS_ENVIRONMENT.test(`${from} ${path}`) && !isMadeOfIt()) return undefined;
  if (flow.assumed?.has(name)) return [constant(flow.assumed.get(name))];
  return [isItself ? variable(name) : { kind: 'env', name, env: [name], optional: true }];
}
