import { distinct } from '../../model/lists';
import { folderOf, foldersUp, isWithin, joinPath } from '../../workspace/paths';
import { contentOf } from '../builtins/data-files';
import { invocationsOf } from '../builtins/externals';
import { tableOf } from '../builtins/objects';
import { force } from '../eval/evaluate';
import { fieldOf } from '../eval/members';
import type { Flow } from '../flow';
import { slotsOf } from '../heap/collections';
import {
  constant,
  each,
  known,
  onlyString,
  sourceOf,
  stringOf,
  tagAll,
  tagsOf,
  unknown,
  variable,
  type ApiNode,
  type Lazy,
  type Value,
  type Values,
} from '../values/value';

const atPath = (flow: Flow, values: Values, path: string): Values =>
  path.split('.').reduce((found, name) => fieldOf(flow, found, name), values);

/** Where an object is written. A schema may hold itself. */
const placeOf = (schema: Value): unknown =>
  sourceOf(schema)?.span ?? (schema.kind === 'table' ? schema.slots.map(({ at }) => at?.span.start).join() : schema);

/** What a convict schema gives under a key with nothing set: each leaf's default, which its `env` can override. */
function convictDefaults(flow: Flow, schema: Value, around: readonly unknown[] = []): Values {
  if ((schema.kind !== 'object' && schema.kind !== 'table') || around.includes(placeOf(schema))) return [schema];
  const slots = slotsOf(flow, schema);
  if (!slots.some(({ key }) => stringOf(key) === 'default'))
    return [
      tableOf(
        slots.map(({ key, value }) => ({
          key,
          value: known(each(force(flow, value), (inner) => convictDefaults(flow, inner, [...around, placeOf(schema)]))),
        })),
      ),
    ];
  const name = onlyString(fieldOf(flow, [schema], 'env'));
  const defaults = fieldOf(flow, [schema], 'default');
  return name === undefined ? defaults : defaults.length > 0 ? tagAll(defaults, { env: [name] }) : [variable(name)];
}

/** Defaults, with the variables that a tree of the same shape names for them. */
function overridden(flow: Flow, defaults: Values, variables: Values): Values {
  const name = onlyString(variables) ?? onlyString(fieldOf(flow, variables, '__name'));
  if (name !== undefined) return defaults.length > 0 ? tagAll(defaults, { env: [name] }) : [variable(name)];
  if (!variables.some(({ kind }) => kind === 'object' || kind === 'table')) return defaults;
  const keys = [...defaults, ...variables].flatMap((tree) => slotsOf(flow, tree).flatMap(({ key }) => stringOf(key) ?? []));
  const slots = distinct(keys).map((key) => ({
    key: constant(key),
    value: known(overridden(flow, fieldOf(flow, defaults, key), fieldOf(flow, variables, key))),
  }));
  return [{ kind: 'table', isMap: false, slots }];
}

const ENDINGS = ['json', 'js', 'cjs', 'ts', 'yml', 'yaml'];

function settingsFile(flow: Flow, path: string): Values {
  const file = ENDINGS.map((ending) => `${path}.${ending}`).find((one) => flow.workspace.has(one));
  return file === undefined ? [] : contentOf(flow, file);
}

/** The `config` package reads `config/default.*`, and takes overrides from the variables that a file beside it names. */
function nodeConfig(flow: Flow, from: string, key: string): Values {
  // Each application of a monorepo may have a folder of its own.
  const hasDefaults = (at: string): boolean => ENDINGS.some((ending) => flow.workspace.has(`${at}/default.${ending}`));
  const home = flow.workspace.packageOf(from);
  const folders = foldersUp(folderOf(from))
    .filter((at) => isWithin(home, at))
    .map((at) => joinPath(at, 'config'));
  const folder = folders.findLast(hasDefaults) ?? joinPath(home, 'config');
  const valuesIn = (name: string): Values => atPath(flow, settingsFile(flow, `${folder}/${name}`), key);
  const values = overridden(flow, valuesIn('default'), valuesIn('custom-environment-variables'));
  // Under a handler, the variables that the settings for production read count too.
  const deployed = valuesIn('production').filter(({ kind, env }) => kind === 'object' || env);
  return deployed.length > 0 && !flow.maySearch('far') ? [...values, ...deployed] : values;
}

/** That package also has each setting as a field. */
export function settingsMember(flow: Flow, base: ApiNode, name: string, from: string | undefined): Values | undefined {
  const isSetting = base.package === 'config' && base.path === '' && !/^(get|has|util|default)$/.test(name);
  const values = isSetting && from !== undefined ? nodeConfig(flow, from, name) : [];
  return values.length > 0 ? values : undefined;
}

/** Reads from the settings packages convict and config. */
export function settingsCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], from: string | undefined): Values | undefined {
  if (callee.package !== 'convict' && callee.package !== 'config') return undefined;
  const key = onlyString(force(flow, args[0]));
  let values: Values = [];
  if (callee.package === 'config' && callee.path === 'get' && key !== undefined && from !== undefined) values = nodeConfig(flow, from, key);
  if (callee.package === 'convict' && /\.(get|getProperties)$/.test(callee.path)) {
    const schemas = force(flow, invocationsOf(callee).at(-1)?.args?.[0]);
    const wanted = key === undefined ? (args.length === 0 ? schemas : []) : atPath(flow, schemas, key);
    values = each(wanted, (schema) => convictDefaults(flow, schema));
    // A wrapper's caller says which key it is, and the wrapper's maker which schema.
    const { dependsOn } = tagsOf([...force(flow, args[0]), ...schemas]);
    if (values.length === 0 && dependsOn) return [{ ...unknown(), dependsOn }];
  }
  return values.length > 0 ? values : undefined;
}
