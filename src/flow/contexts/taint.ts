import { rootedLoads } from '../../index/rooted-loads';
import type { Binding, Call, Class, Expr, Module, Type } from '../../syntax/tree';
import { keyAskedFor } from '../../syntax/uses';
import type { Flow } from '../flow';
import { computedWritesIn } from '../heap/classes';
import { writesTo } from '../heap/stores';

export const isOfPackage = (specifier: string, names: readonly string[]): boolean =>
  names.some((name) => specifier === name || specifier.startsWith(`${name}/`));

/** The word by which a container's key is searched for: the longest, where it has several. */
export const wordOfKey = (key: string): string => key.split(/[^\w$]+/).reduce((best, word) => (word.length > best.length ? word : best));

/**
 * The arguments that a call may give back. What is awaited with a handle as its argument is an outcome, and no handle. But it may be the
 * result of work that it is given to do or to wait for: `await retry(() => connect())`, `await Promise.all([connect()])`.
 */
const mayComeBack = ({ use, name, args }: Call): readonly Expr[] =>
  use !== 'awaited' || name === 'all' ? args : args.filter(({ kind }) => kind === 'function' || kind === 'call' || kind === 'array');

/** Tells from one file's syntax whether an expression may hold something from the packages. It errs towards yes. */
export class Taint {
  private readonly seen = new Map<Binding | Class | string, boolean>();

  /** `carriers` holds the names of exports and members, and the files whose default export carries. */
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

  type(type: Type | undefined): boolean {
    switch (type?.kind) {
      case 'name':
        return this.holds(type.name) || type.args.some((arg) => this.type(arg));
      case 'union':
        return type.types.some((part) => this.type(part));
      case 'array':
        return this.type(type.element);
      case 'typeof':
        return this.holds(type.value);
      case 'function':
        return this.type(type.returns);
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

  /** A loader of the application's own is given a package's name, or code that holds it. */
  private mayLoad({ args: [only, other] }: Call): boolean {
    const text = only?.kind === 'literal' && !other && typeof only.value === 'string' ? only.value : '';
    return text !== '' && isOfPackage(/\(['"`](.+)['"`]\)/.exec(text)?.[1] ?? text, this.packages);
  }

  /** `require(root + '/queue')`, where that file's default export carries. */
  private loadsCarrier({ name, start, end }: Call): boolean {
    const loads = /^(import|require)$|Require$/.test(name) ? rootedLoads(this.flow, this.module.file) : [];
    return loads.some(({ target, index }) => index >= start && index < end && this.carriers.has(target));
  }

  private asksForCarrier(call: Call): boolean {
    const word = wordOfKey(keyAskedFor(call) ?? '');
    return word !== '' && this.carriers.has(word);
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
        if (!binding) return this.carriers.has(expr.name);
        return this.once(
          binding,
          () =>
            this.type(binding.type) ||
            this.type(binding.alias) ||
            any(binding.definitions.map(({ value }) => value)) ||
            this.written(binding.name),
        );
      }
      case 'member':
        return (
          this.holds(expr.object) ||
          (expr.name !== undefined && (this.carriers.has(expr.name) || (this.isOwn(expr.object) && this.written(expr.name))))
        );
      case 'call':
        return (
          this.holds(expr.callee) ||
          this.mayLoad(expr) ||
          this.loadsCarrier(expr) ||
          this.asksForCarrier(expr) ||
          // What its promise gives is passed to another function.
          expr.name === 'withResolvers' ||
          any(mayComeBack(expr)) ||
          (expr.typeArguments?.some((type) => this.type(type)) ?? false)
        );
      case 'function':
        return this.type(expr.returnType) || any(expr.returns.map(({ value }) => value));
      case 'class':
        return this.once(
          expr,
          () => Boolean(expr.extends && this.holds(expr.extends)) || this.visibleNames(expr).length > 0 || this.hasComputedFields(expr),
        );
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

  /** Like `holds`, for an expression of any file. Of another file's, nothing is known. */
  mayHold(expr: Expr, module: Module): boolean {
    return module !== this.module ? expr.kind !== 'literal' : this.holds(expr);
  }

  hasComputedFields(node: Class): boolean {
    return computedWritesIn(node).some(({ value }) => this.mayHold(value, node.module));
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
