import { remember } from '../workspace/remember';
import { assignedTo, isLogical, parameterAt } from './expressions';
import { nameOf, stemOf, uncast } from './names';
import type { Binding, Call, Expr, Fn, Module, Type } from './tree';

// The names that other code can see: fields, exports, imports, classes, types and globals. A heuristic goes only by these, so that
// renaming a local variable or function changes no result.

const exported = new WeakMap<Module, ReadonlyMap<Binding | undefined, string>>();

function exportName(binding: Binding): string | undefined {
  const { module } = binding.fn;
  const names = remember(exported, module, () => {
    const fields = module.assigned.flatMap((expr) => (expr.kind === 'object' ? expr.properties : []));
    const all = [...module.exports, ...fields.map(({ name = '', value }) => [name, value] as const)];
    return new Map(all.flatMap(([name, expr]) => (expr.kind === 'ref' && name !== 'default' ? [[expr.binding, name] as const] : [])));
  });
  return names.get(binding);
}

const typeNames = (type: Type | undefined): string[] =>
  type?.kind === 'name' ? [nameOf(type.name) ?? ''] : type?.kind === 'union' ? type.types.flatMap(typeNames) : [];

/** The public names on the way to an expression, first to last: `pino`, `child`, `info` for `log.info` after `const log = pino().child()`. */
export function namesAlong(expr: Expr, seen: readonly Expr[] = []): string[] {
  switch (expr.kind) {
    case 'member':
      return [...namesAlong(expr.object, seen), ...(expr.name === undefined || expr.name === 'default' ? [] : [expr.name])];
    case 'call':
      return namesAlong(expr.callee, seen);
    case 'cast':
    case 'default':
    case 'element':
      return namesAlong(expr.value, seen);
    case 'binary':
      return isLogical(expr) ? [...namesAlong(expr.left, seen), ...namesAlong(expr.right, seen)] : [];
    case 'import':
      return [stemOf(expr.specifier)];
    case 'class':
      return [expr.name];
    case 'parameter':
      return typeNames(expr.fn.parameters[expr.index]?.type);
    case 'ref': {
      const { binding } = expr;
      if (!binding) return [expr.name];
      const source = assignedTo(expr).find((value) => value.kind !== 'literal' && !seen.includes(value));
      const own = binding.topLevel ? exportName(binding) : undefined;
      return [...(source ? namesAlong(source, [...seen, source]) : []), ...typeNames(binding.type), ...(own ? [own] : [])];
    }
    default:
      return [];
  }
}

/** What a call calls, as other code knows it. Empty for a function that only its own file sees. */
export function publicCallName({ callee, name }: Call): string {
  if (callee.kind !== 'ref' || !callee.binding) return name;
  const isMade = assignedTo(callee).some((value) => uncast(value).kind === 'call' || parameterAt(value));
  return isMade && !exportName(callee.binding) ? '' : (namesAlong(callee).at(-1) ?? '');
}

/** A function's name, if it is a member or an export. */
export function publicFunctionName({ home, module }: Fn): string {
  if (home?.kind !== 'variable') return home?.name ?? '';
  const binding = module.bindings.find(({ name }) => name === home.name);
  return (binding && exportName(binding)) ?? '';
}

/** The public names and the keys that are written in these expressions, each taken by itself. */
export function namesAmong(exprs: readonly Expr[]): string[] {
  return exprs.flatMap((expr) => {
    if (expr.kind === 'member') return expr.name ?? [];
    if (expr.kind === 'object') return expr.properties.flatMap(({ name }) => name ?? []);
    if (expr.kind === 'import') return stemOf(expr.specifier);
    if (expr.kind !== 'ref') return [];
    return expr.binding ? ((expr.binding.topLevel ? exportName(expr.binding) : undefined) ?? []) : expr.name;
  });
}

export const stringsAmong = (exprs: readonly Expr[]): string[] =>
  exprs.flatMap((expr) => (expr.kind === 'literal' && typeof expr.value === 'string' ? [expr.value] : []));
