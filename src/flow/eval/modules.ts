import { starsOf } from '../../index/module-graph';
import { declaredExports, filesNaming } from '../../index/searches';
import { defineQuery } from '../../query/define';
import type { Expr, Module } from '../../syntax/tree';
import type { Flow } from '../flow';
import { computedSlots, hasComputedKey, writesTo } from '../heap/stores';
import { ABSENT, constant, each, isAbsent, union, unknown, type Slot, type Source, type Values } from '../values/value';
import { evaluate } from './evaluate';
import { memberOf, slotValues } from './members';

/** Modules that a framework makes up, for the environment. */
const VIRTUAL = /^(\$env\/|@ioc:Adonis\/Core\/Env$)/;

export function importModule(flow: Flow, at: Source, specifier: string, required: boolean): Values {
  const resolved = flow.workspace.resolve(at.module.file, specifier);
  if (!resolved) return [VIRTUAL.test(specifier) ? { kind: 'external', package: specifier, path: '' } : unknown(at, 'import')];
  if ('package' in resolved) return [{ kind: 'external', package: resolved.package, path: '' }];
  return required ? requireFile(flow, resolved.file) : [{ kind: 'module', file: resolved.file }];
}

const assignedIn = defineQuery({ onCycle: [] }, (flow: Flow, module: Module): Values =>
  union(module.assigned.flatMap((expr) => evaluate(flow, expr, flow.open(module.main)))),
);

export function requireFile(flow: Flow, file: string): Values {
  const module = flow.module(file);
  // What `module.exports[name] = …` adds to an object is found among the module's exports.
  const isAddedTo = module?.assigned.every(({ kind }) => kind === 'object') && writesTo(module, 'exports').some(hasComputedKey);
  return module?.assigned.length && module.exports.size === 0 && !isAddedTo ? assignedIn(flow, module) : [{ kind: 'module', file }];
}

const starFiles = defineQuery(
  { onCycle: new Set<string>() },
  (flow: Flow, file: string): ReadonlySet<string> => new Set(starsOf(flow, file)),
);

/** Finds an export through `export *`. Only the files that hold the name, or pass on further ones, are parsed. */
export const findExport = defineQuery(
  { onCycle: undefined },
  (flow: Flow, file: string, name: string): { module: Module; expr: Expr } | undefined => {
    const module = flow.module(file);
    const expr = module?.exports.get(name);
    if (!module || expr || name === 'default') return module && expr && { module, expr };
    const stars = starFiles(flow, file);
    if (stars.size === 0) return undefined;
    const likely = filesNaming(flow, name).filter((other) => stars.has(other));
    const declaring = likely.length > 1 ? likely.filter((other) => declaredExports(flow, other).includes(name)) : likely;
    const barrels = (): string[] => [...stars].filter((other) => starFiles(flow, other).size > 0).sort();
    for (const candidates of [() => declaring, barrels, () => likely]) {
      for (const other of candidates()) {
        const found = findExport(flow, other, name);
        if (found) return found;
      }
    }
    return undefined;
  },
);

/** What `exports[name] = …` exports, as in a loop over names. */
export const computedExports = (flow: Flow, module: Module): readonly Slot[] =>
  computedSlots(flow, writesTo(module, 'exports'), { home: flow.open(module.main) });

export const exportValues = defineQuery({ onCycle: [] }, (flow: Flow, file: string, name: string): Values => {
  const found = findExport(flow, file, name);
  if (found) return evaluate(flow, found.expr, flow.open(found.module.main));
  const module = flow.module(file);
  if (!module) return [unknown()];
  const computed = slotValues(flow, computedExports(flow, module), name);
  if (computed.length > 0) return computed;
  const assigned = assignedIn(flow, module);
  if (name === 'default') return assigned.length > 0 ? assigned : [{ kind: 'module', file }];
  const passedOn = module.stars.flatMap((specifier) => importModule(flow, { module, span: module.main.head }, specifier, false));
  const values = each([...assigned, ...passedOn.filter(({ kind }) => kind !== 'module')], (value) => memberOf(flow, value, name));
  return values.every(isAbsent) ? [ABSENT] : values;
});

export const exportSlots = defineQuery({ onCycle: [] }, (flow: Flow, file: string): readonly Slot[] => {
  const module = flow.module(file);
  if (!module) return [];
  const frame = flow.open(module.main);
  const own = [...module.exports]
    .filter(([, expr]) => expr.kind !== 'ref' || expr.binding?.definitions.length !== 0)
    .map(([name, expr]): Slot => ({ key: constant(name, frame.at(expr)), value: { expr, frame }, at: frame.at(expr) }));
  const passedOn = [...starFiles(flow, file)].flatMap((other) => exportSlots(flow, other));
  return [...own, ...computedExports(flow, module), ...passedOn.filter(({ key }) => key.kind === 'constant' && key.value !== 'default')];
});
