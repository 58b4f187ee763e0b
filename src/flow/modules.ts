import type { Expr, Module } from '../syntax/tree';
import { evaluate } from './evaluate';
import type { Flow } from './flow';
import { memberOf } from './members';
import { type Slot, type Source, type Values, ABSENT, NOTHING, constant, each, isAbsent, union, unknown } from './value';

export function importModule(flow: Flow, at: Source, specifier: string, required: boolean): Values {
  const resolved = flow.workspace.resolve(at.module.file, specifier);
  if (!resolved) return [unknown(at, 'import')];
  if ('package' in resolved) return [{ kind: 'external', package: resolved.package, path: '' }];
  return required ? requireFile(flow, resolved.file) : [{ kind: 'module', file: resolved.file }];
}

function assignedIn(flow: Flow, module: Module): Values {
  return flow.remember(
    'assigned',
    module,
    () => union(module.assigned.flatMap((expr) => evaluate(flow, expr, flow.open(module.main)))),
    NOTHING,
  );
}

export function requireFile(flow: Flow, file: string): Values {
  const module = flow.module(file);
  return module?.assigned.length && module.exports.size === 0 ? assignedIn(flow, module) : [{ kind: 'module', file }];
}

function starFiles(flow: Flow, module: Module): ReadonlySet<string> {
  const fileOf = (specifier: string): string[] => {
    const resolved = flow.workspace.resolve(module.file, specifier);
    return resolved && 'file' in resolved ? [resolved.file] : [];
  };
  return flow.remember('stars', module, () => new Set(module.stars.flatMap(fileOf)), new Set<string>());
}

const DECLARATION = /\bexport\s+(?:(?:async|abstract|declare|const(?=\s+enum))\s+)*[a-z]+\*?\s+([\w$]+)/g;

/** The names that a file declares and exports in one statement, told from its text. */
function declaredExports(flow: Flow, file: string): readonly string[] {
  return flow.settle('declared', file, () => Array.from(flow.text(file).matchAll(DECLARATION), ([, name = '']) => name), []);
}

const passesStarOn = (flow: Flow, file: string): boolean =>
  flow.settle('star', file, () => /export\s*(type\s*)?\*\s*from/.test(flow.text(file)), false);

/** Finds an export through `export *`. Only the files that hold the name, or pass on further ones, are parsed. */
export function findExport(flow: Flow, file: string, name: string): { module: Module; expr: Expr } | undefined {
  return flow.remember(
    'export',
    `${file}\0${name}`,
    () => {
      const module = flow.module(file);
      const expr = module?.exports.get(name);
      if (!module || expr || name === 'default') return module && expr && { module, expr };
      const stars = starFiles(flow, module);
      if (stars.size === 0) return undefined;
      const likely = flow.search(name).filter((other) => stars.has(other));
      const declaring = likely.length > 1 ? likely.filter((other) => declaredExports(flow, other).includes(name)) : likely;
      const barrels = (): string[] => [...stars].filter((other) => passesStarOn(flow, other)).sort();
      for (const candidates of [() => declaring, barrels, () => likely]) {
        for (const other of candidates()) {
          const found = findExport(flow, other, name);
          if (found) return found;
        }
      }
      return undefined;
    },
    undefined,
  );
}

export function exportValues(flow: Flow, file: string, name: string): Values {
  return flow.remember(
    'exportValues',
    `${file}\0${name}`,
    () => {
      const found = findExport(flow, file, name);
      if (found) return evaluate(flow, found.expr, flow.open(found.module.main));
      const module = flow.module(file);
      if (!module) return [unknown()];
      const assigned = assignedIn(flow, module);
      if (name === 'default') return assigned.length > 0 ? assigned : [{ kind: 'module', file }];
      const passedOn = module.stars.flatMap((specifier) => importModule(flow, { module, span: module.main.head }, specifier, false));
      const values = each([...assigned, ...passedOn.filter(({ kind }) => kind !== 'module')], (value) => memberOf(flow, value, name));
      return values.every(isAbsent) ? [ABSENT] : values;
    },
    NOTHING,
  );
}

export function exportSlots(flow: Flow, file: string): readonly Slot[] {
  return flow.remember<readonly Slot[]>(
    'exportSlots',
    file,
    () => {
      const module = flow.module(file);
      if (!module) return [];
      const frame = flow.open(module.main);
      const own = [...module.exports]
        .filter(([, expr]) => expr.kind !== 'ref' || expr.binding?.definitions.length !== 0)
        .map(([name, expr]): Slot => ({ key: constant(name, frame.at(expr)), value: { expr, frame }, at: frame.at(expr) }));
      const passedOn = [...starFiles(flow, module)].flatMap((other) => exportSlots(flow, other));
      return [...own, ...passedOn.filter(({ key }) => key.kind === 'constant' && key.value !== 'default')];
    },
    [],
  );
}
