import { distinct } from '../../model/lists';
import { invocationsOf } from '../builtins/externals';
import { tableOf } from '../builtins/objects';
import { force } from '../eval/evaluate';
import { fieldOf, memberOf } from '../eval/members';
import { requireFile } from '../eval/modules';
import type { Flow } from '../flow';
import { slotsOf } from '../heap/collections';
import {
  constant,
  each,
  known,
  onlyString,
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

/** What a convict schema gives under a key with nothing set: each leaf's default, which its `env` can override. */
function convictDefaults(flow: Flow, schema: Value, depth = 0): Values {
  if ((schema.kind !== 'object' && schema.kind !== 'table') || depth > 6) return [schema];
  const slots = slotsOf(flow, schema);
  if (!slots.some(({ key }) => stringOf(key) === 'default'))
    return [
      tableOf(
        slots.map(({ key, value }) => ({
          key,
          value: known(each(force(flow, value), (inner) => convictDefaults(flow, inner, depth + 1))),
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
  if (!variables.some(({ kind }) => kind === 'object')) return defaults;
  const keys = [...defaults, ...variables].flatMap((tree) => slotsOf(flow, tree).flatMap(({ key }) => stringOf(key) ?? []));
  const slots = distinct(keys).map((key) => ({
    key: constant(key),
    value: known(overridden(flow, fieldOf(flow, defaults, key), fieldOf(flow, variables, key))),
  }));
  return [{ kind: 'table', isMap: false, slots }];
}

/** The `config` package reads `config/default.*`, and takes overrides from the variables that a file beside it names. */
function nodeConfig(flow: Flow, from: string, key: string): Values {
  const folder = `${flow.workspace.packageOf(from)}/config`.replace(/^\//, '');
  const valuesIn = (name: string): Values => {
    const file = ['json', 'js', 'cjs', 'ts'].map((ending) => `${folder}/${name}.${ending}`).find((path) => flow.workspace.has(path));
    const exported = file ? requireFile(flow, file) : [];
    return atPath(
      flow,
      each(exported, (value) => (value.kind === 'module' ? memberOf(flow, value, 'default') : [value])),
      key,
    );
  };
  return overridden(flow, valuesIn('default'), valuesIn('custom-environment-variables'));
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
