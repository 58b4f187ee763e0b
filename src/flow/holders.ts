import { nameOf } from '../syntax/names';
import type { Binding, Class, Expr, Module, Type } from '../syntax/tree';
import { enter, returnsOf, targetsOf } from './calls';
import { anyInstance } from './classes';
import { elementsOf, slotsOf } from './collections';
import { evaluate, force } from './evaluate';
import type { Flow } from './flow';
import { filesUsing } from './importers';
import { memberOf } from './members';
import { filesImportingPackage } from './packages/usages';
import { writesTo } from './stores';
import { type External, type Values, known, unknown } from './value';
import { filesImportedBy } from './visibility';

const MAX_USERS = 400;

export const isOfPackage = (specifier: string, names: readonly string[]): boolean =>
  names.some((name) => specifier === name || specifier.startsWith(`${name}/`));

/** Tells from one file's syntax whether an expression may hold something from the packages. It errs towards yes. */
export class Taint {
  private readonly seen = new Map<Binding | Class | string, boolean>();

  /** `carriers` holds export names, and the files whose default export carries. */
  constructor(
    private readonly flow: Flow,
    private readonly module: Module,
    private readonly packages: readonly string[],
    private readonly carriers: ReadonlySet<string>,
  ) {}

  private once(key: Binding | Class | string, decide: () => boolean): boolean {
    if (!this.seen.has(key)) this.seen.set(key, false).set(key, decide());
    return this.seen.get(key) ?? false;
  }

  private type(type: Type | undefined): boolean {
    switch (type?.kind) {
      case 'name':
        return this.holds(type.name) || type.args.some((arg) => this.type(arg));
      case 'union':
        return type.types.some((part) => this.type(part));
      case 'array':
        return this.type(type.element);
      case 'typeof':
        return this.holds(type.value);
      default:
        return false;
    }
  }

  private written(name: string): boolean {
    return this.once(
      name,
      () =>
        writesTo(this.module, name).some(({ value }) => this.holds(value)) ||
        this.module.writes.some(({ key, value }) => key?.kind === 'literal' && key.value === name && this.holds(value)) ||
        this.module.classes.some(({ members }) =>
          members.some((member) => member.name === name && (this.type(member.type) || (member.fn && this.holds(member.fn)))),
        ),
    );
  }

  /** `this`, or something declared in this file. */
  private isOwn(object: Expr): boolean {
    return object.kind === 'this' || object.kind === 'cast' || (object.kind === 'ref' && (object.binding?.topLevel ?? true));
  }

  holds(expr: Expr): boolean {
    const any = (parts: readonly Expr[]): boolean => parts.some((part) => this.holds(part));
    switch (expr.kind) {
      case 'import': {
        const resolved = this.flow.workspace.resolve(this.module.file, expr.specifier);
        return (
          resolved !== undefined &&
          ('package' in resolved ? isOfPackage(resolved.package, this.packages) : this.carriers.has(resolved.file))
        );
      }
      case 'ref': {
        const { binding } = expr;
        return (
          binding !== undefined &&
          this.once(
            binding,
            () => this.type(binding.type) || any(binding.definitions.map(({ value }) => value)) || this.written(binding.name),
          )
        );
      }
      case 'member':
        return (
          this.holds(expr.object) ||
          (expr.name !== undefined && (this.carriers.has(expr.name) || (this.isOwn(expr.object) && this.written(expr.name))))
        );
      // What is awaited with a handle as its argument is an outcome; a wrapper such as `memoize` is not awaited.
      case 'call':
        return (
          this.holds(expr.callee) ||
          (expr.use !== 'awaited' && any(expr.args)) ||
          (expr.typeArguments?.some((type) => this.type(type)) ?? false)
        );
      case 'function':
        return this.type(expr.returnType) || any(expr.returns.map(({ value }) => value));
      case 'class':
        return this.once(expr, () => Boolean(expr.extends && this.holds(expr.extends)) || this.visibleNames(expr).length > 0);
      case 'parameter':
        return (
          this.type(expr.fn.parameters[expr.index]?.type) ||
          any(expr.fn.parameters[expr.index]?.decorators ?? []) ||
          this.type(expr.fn.type) ||
          (expr.fn.passedTo !== undefined && this.holds(expr.fn.passedTo.call.callee))
        );
      case 'object':
        return any(expr.properties.map(({ value }) => value));
      case 'array':
        return any(expr.elements);
      case 'binary':
        return any([expr.left, expr.right]);
      case 'conditional':
        return any([expr.whenTrue, expr.whenFalse]);
      case 'cast':
        return this.type(expr.type) || this.holds(expr.value);
      case 'default':
      case 'spread':
      case 'element':
      case 'rest':
        return this.holds(expr.value);
      default:
        return false;
    }
  }

  /** The members of a class through which others may get at something from the packages. */
  visibleNames(node: Class): string[] {
    const assigned = writesTo(node.module, 'this').flatMap(({ key }) => (key?.kind === 'literal' ? [String(key.value)] : []));
    const hidden = node.members.filter(({ isPrivate }) => isPrivate).map(({ name }) => name);
    return [...new Set([...node.members.map(({ name }) => name), ...assigned])].filter(
      (name) => !hidden.includes(name) && (node.module !== this.module || this.written(name)),
    );
  }
}

export interface Holders {
  files: readonly string[];
  carriers: ReadonlySet<string>;
}

function containsHandle(flow: Flow, values: Values, isHandle: (value: External) => boolean, taint: Taint, depth: number): boolean {
  const inside = (found: Values): boolean => containsHandle(flow, found, isHandle, taint, depth + 1);
  return values.slice(0, 8).some((value) => {
    if (value.kind === 'external') return isHandle(value);
    if (depth >= 3) return false;
    switch (value.kind) {
      case 'function':
        return inside(
          returnsOf(
            flow,
            enter(
              value,
              value.fn.parameters.map(() => known([unknown()])),
            ),
          ),
        );
      case 'array':
      case 'list':
        return inside(elementsOf(flow, value));
      case 'object':
      case 'table':
        return slotsOf(flow, value)
          .slice(0, 40)
          .some((slot) => inside(force(flow, slot.value)));
      case 'class':
      case 'instance': {
        const { node } = value.kind === 'class' ? value : value.of;
        const isStatic = (name: string): boolean => node.members.some((member) => member.name === name && member.isStatic);
        const self = (name: string): typeof value =>
          value.kind === 'class' && !isStatic(name) ? { ...anyInstance(value), inexact: false } : value;
        return (
          Boolean(node.extends && taint.holds(node.extends)) ||
          taint
            .visibleNames(node)
            .slice(0, 20)
            .some((name) => inside(memberOf(flow, self(name), name)))
        );
      }
      default:
        return false;
    }
  });
}

/** The files of the functions that a file passes a handle to. */
function filesGivenHandles(flow: Flow, module: Module, taint: Taint, isHandle: (value: External) => boolean): string[] {
  return module.calls.flatMap((call) => {
    const handed = call.args.filter(
      (arg) => (nameOf(arg) !== undefined || arg.kind === 'object' || arg.kind === 'call') && taint.holds(arg),
    );
    const frame = flow.open(call.fn);
    if (
      !handed.some((arg) =>
        containsHandle(
          flow,
          evaluate(flow, arg, frame).filter(({ kind }) => kind !== 'class' && kind !== 'function'),
          isHandle,
          taint,
          2,
        ),
      )
    )
      return [];
    return targetsOf(flow, call, frame).flatMap(({ callee }) =>
      callee.kind === 'function' ? [callee.fn.module.file] : callee.kind === 'class' ? [callee.node.module.file] : [],
    );
  });
}

/** The exports of a file that carry a handle, and in untyped code the files that it hands one to. */
function carriedOut(
  flow: Flow,
  module: Module,
  taint: Taint,
  isHandle: (value: External) => boolean,
): { exports: string[]; given: string[] } {
  const assigned = module.assigned.flatMap((expr): [string, Expr][] => [
    ['default', expr],
    ...(expr.kind === 'object'
      ? expr.properties.flatMap(({ name, value }): [string, Expr][] => (name === undefined ? [] : [[name, value]]))
      : []),
  ]);
  const carries = (expr: Expr): boolean =>
    taint.holds(expr) && flow.nearby(() => containsHandle(flow, evaluate(flow, expr, flow.open(module.main)), isHandle, taint, 0));
  return {
    exports: [...module.exports, ...assigned].filter(([, expr]) => carries(expr)).map(([name]) => name),
    given: /\.[cm]?jsx?$/.test(module.file) ? flow.question(() => filesGivenHandles(flow, module, taint, isHandle)) : [],
  };
}

/** Asks about a file's taint. The answer is remembered for as long as the file names the same carriers. */
export function withTaint<T>(
  flow: Flow,
  topic: string,
  module: Module,
  packages: readonly string[],
  carriers: ReadonlySet<string>,
  ask: (taint: Taint) => T,
): T {
  const { file } = module;
  const isNamed = (carrier: string): boolean =>
    flow.workspace.has(carrier) ? filesImportedBy(flow, file).includes(carrier) : flow.search(carrier).includes(file);
  const named = [...carriers].filter(isNamed);
  const key = `${topic} ${packages.join()} ${named.join()}`;
  return flow.ledger.remember(
    flow.open(module.main).answers,
    key,
    () => ask(new Taint(flow, module, packages, new Set(named))),
    undefined,
  ) as T;
}

/**
 * The files that can get hold of a package's handles (a queue, a channel, a client). Most never import the package:
 * each export that carries a handle is followed forward to the files that name it.
 */
export function holdersOf(flow: Flow, packages: readonly string[], isHandle: (value: External) => boolean): Holders {
  const files = new Set(packages.flatMap((name) => filesImportingPackage(flow, name)));
  const carriers = new Set<string>();
  const pending = new Set(files);
  for (const file of pending) {
    pending.delete(file);
    const module = flow.module(file);
    if (!module) continue;
    const { exports, given } = withTaint(flow, 'carried', module, packages, carriers, (taint) => carriedOut(flow, module, taint, isHandle));
    for (const name of exports) {
      const key = name === 'default' ? file : name;
      const isNew = !carriers.has(key);
      carriers.add(key);
      for (const user of filesUsing(flow, module, name).slice(0, MAX_USERS)) {
        if (isNew || !files.has(user)) pending.add(user);
        files.add(user);
      }
    }
    for (const other of given) files.add(other);
  }
  return { files: [...files].sort(), carriers };
}
