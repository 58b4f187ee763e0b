import { exampleGrant } from '../../deployment/dotenv';
import { isAbsent, type Flow, type Frame, type Value, type Values } from '../../flow';
import { guessByKey, isSpelledAsVariable, settingKeys, variableNamedAfter } from '../../heuristics/setting-key';
import { namesSettings } from '../../heuristics/settings-name';
import { filesDefiningSetting } from '../../index/side-searches';
import { uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { assignedTo, subexpressionsOf } from '../../syntax/expressions';
import { thisOwner, uncast, withNested } from '../../syntax/names';
import { namesAlong } from '../../syntax/public-names';
import type { Expr, Module, Property } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { isDeclaredVariable } from '../processes/processes';
import { asked } from './budget';
import { variablesOf, type Variable } from './config-steps';
import type { CallStep } from './step';

const MAX_FILES = 4;
const MAX_ALIASES = 12;
/** A key with more variables under it is a whole section, of which the reader may use little. */
const MAX_VARIABLES = 10;

/** It is reached from the top of some file, or is injected, and so is the same for every job. A record's own `config` is neither. */
function isShared(written: Expr, frame: Frame, depth = 0): boolean {
  const expr = uncast(written);
  const inner = (part: Expr): boolean => depth < MAX_ALIASES && isShared(part, frame, depth + 1);
  if (expr.kind === 'member') return inner(expr.object);
  if (expr.kind === 'call') return expr.args.length === 0 && inner(expr.callee);
  const { owner } = thisOwner(frame.fn);
  if (expr.kind === 'this') return owner?.kind === 'class' && owner.decorators.some((one) => one.kind === 'call' && isInjectable(one.name));
  if (expr.kind !== 'ref') return expr.kind === 'import';
  const [source, other] = assignedTo(expr);
  return expr.binding?.topLevel !== false || (source !== undefined && !other && inner(source));
}

const isInjectable = (decorator: string): boolean => /^(injectable|service|singleton|processor)$/i.test(decorator);

/** The properties of a file's objects that stand under these keys. */
function propertiesUnder(module: Module, keys: readonly string[]): Property[] {
  const written = [
    ...module.assigned,
    ...module.exports.values(),
    ...module.bindings.flatMap(({ definitions }) => definitions.map(({ value }) => value)),
    ...withNested(module.main).flatMap(({ returns }) => returns.map(({ value }) => value)),
  ];
  const all = subexpressionsOf(...written).flatMap((expr) => (expr.kind === 'object' ? expr.properties : []));
  const parentOf = (inner: Property): Property | undefined =>
    all.filter((outer) => outer !== inner && contains(outer, inner)).sort((a, b) => b.start - a.start)[0];
  // A section may be the whole of a file, so an object with no key over it fits any.
  const fits = (property: Property | undefined, index: number): boolean =>
    !property || (index >= 0 && property.name === keys[index] && fits(parentOf(property), index - 1));
  return all.filter(
    (property) => property.name === keys.at(-1) && (keys.length === 1 ? !parentOf(property) : fits(property, keys.length - 1)),
  );
}

/** The variables in what the application writes under a key, in a file that reads the environment. */
const variablesWrittenUnder = defineQuery({ onCycle: [] }, (flow: Flow, path: string, home: string): readonly Variable[] => {
  const keys = path.split('.');
  const all = filesDefiningSetting(flow, keys.at(-1) ?? '');
  const own = all.filter((file) => flow.workspace.packageOf(file) === home);
  const files = own.length > 0 ? own : all;
  const found = (files.length > MAX_FILES ? [] : files.flatMap((file) => flow.module(file) ?? [])).flatMap((module) => {
    const properties = propertiesUnder(module, keys);
    return withNested(module.main)
      .flatMap(({ reads }) => reads)
      .filter((read) => properties.some((property) => contains(property, read)))
      .flatMap(({ expr, fn }) => variablesOf(asked(flow, expr, flow.open(fn))));
  });
  const variables = uniqueBy(found, ({ name }) => name);
  return variables.length > MAX_VARIABLES ? [] : variables;
});

const isLost = (value: Value): boolean =>
  value.kind === 'unknown' ||
  value.kind === 'typed' ||
  (value.kind === 'external' && !value.last?.call?.isNew && value.package !== 'global');

/** It is a part of what a package exports, such as the env module of a monorepo of which only one folder is open. */
const isOfPackage = (value: Value): boolean => value.kind === 'external' && !value.last && /^(env|ENV)\./.test(value.path);

/** A guess at the variables behind a setting whose value could not be followed. `key` is what a getter on `settings` is asked for. */
export function lostVariables(flow: Flow, settings: Expr, frame: Frame, values: Values, key?: string): readonly Variable[] {
  const hasOwn = values.some(({ env }) => env?.some((name) => name !== 'NODE_ENV'));
  if (hasOwn || !(values.some(isLost) || values.every(isAbsent))) return [];
  const keys = key?.split(/[.:]/) ?? settingKeys(namesAlong(settings));
  if (key !== undefined && isSpelledAsVariable(key)) return [{ name: key, bare: false, guess: guessByKey(keys) }];
  const { file } = frame.fn.module;
  const isDeclared = (name: string): boolean =>
    exampleGrant(flow.workspace, file, name, false)?.given === 'yes' || isDeclaredVariable(flow, name);
  // Wherever `context.config.MAIL_HOST` comes from, no record has a field of that spelling which a deployment sets too.
  const [only = ''] = keys;
  if (keys.length === 1 && isSpelledAsVariable(only) && values.some(isLost) && (values.some(isOfPackage) || isDeclared(only)))
    return [{ name: only, bare: false, guess: guessByKey(keys) }];
  if (keys.length === 0 || !isShared(settings, frame)) return [];
  const written = variablesWrittenUnder(flow, keys.join('.'), flow.workspace.packageOf(file)).map(({ name }) => name);
  const named = written.length === 0 ? variableNamedAfter(keys) : undefined;
  return (named !== undefined && isDeclared(named) ? [named] : written).map((name) => ({ name, bare: false, guess: guessByKey(keys) }));
}

/** A guess at the variable that a getter is asked for, where the getter could not be followed: `await settings.read('MAIL_HOST')`. */
export function lostGetterVariables({ op, runs, external, effect }: CallStep): Variable[] {
  const [key] = op.args;
  const name = key?.kind === 'literal' && typeof key.value === 'string' ? key.value : '';
  const isLostGetter = runs.length === 0 && !external && !effect && op.use !== 'dropped' && isSpelledAsVariable(name);
  return isLostGetter && namesAlong(op.callee).slice(-2).some(namesSettings) ? [{ name, bare: false, guess: guessByKey([name]) }] : [];
}
