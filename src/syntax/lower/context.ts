import type ts from 'typescript';
import { nameOf, regionsOf, rootOf } from '../names';
import type { Binding, Definition, Expr, Fn, Home, Module, Primitive, Ref, Region, Span } from '../tree';

interface Scope {
  parent?: Scope;
  names?: Map<string, Binding>;
  isFunction: boolean;
}

type RegionDetail = Region extends infer R ? (R extends Region ? Omit<R, 'parent' | 'start' | 'end'> : never) : never;

/** Every field is there from the start, so that all functions have one shape for the engine. */
export function newFunction(module: Module, span: Span, head: Span): Fn {
  return {
    kind: 'function',
    module,
    start: span.start,
    end: span.end,
    head,
    parent: undefined,
    region: undefined,
    home: undefined,
    passedTo: undefined,
    owner: undefined,
    isStatic: undefined,
    sets: undefined,
    isReturned: undefined,
    type: undefined,
    returnType: undefined,
    yielded: undefined,
    isArrow: false,
    isAsync: false,
    parameters: [],
    calls: [],
    returns: [],
    throws: [],
    reads: [],
    regions: [],
    children: [],
  };
}

/** A list without the room that it had for growing. Lowered files are most of a scan's memory. */
export const trimmed = <T>(list: T[]): T[] => (list.length === 0 ? list : list.slice());

function trim(fn: Fn): void {
  fn.calls = trimmed(fn.calls);
  fn.returns = trimmed(fn.returns);
  fn.throws = trimmed(fn.throws);
  fn.reads = trimmed(fn.reads);
  fn.regions = trimmed(fn.regions);
  fn.children = trimmed(fn.children);
}

export const spanOf = (node: ts.Node): Span => ({ start: node.pos, end: node.end });
export const literal = (value: Primitive, node: ts.Node): Expr => ({ kind: 'literal', value, start: node.pos, end: node.end });
export const opaque = (node: ts.Node): Expr => ({ kind: 'opaque', start: node.pos, end: node.end });

/** Where the lowering stands: its function, region and scope. Names are resolved at the end, which takes care of hoisting. */
export class Context {
  fn: Fn;
  region: Region | undefined;
  private scope: Scope = { isFunction: true };
  private readonly refs: Ref[] = [];
  private readonly refScopes: Scope[] = [];
  /** Each with the references on its right-hand side that have the target's name. */
  private readonly assignments: [Ref, Definition, Ref[]][] = [];

  constructor(readonly module: Module) {
    this.fn = module.main;
  }

  get atTopLevel(): boolean {
    return !this.scope.parent;
  }

  ref(node: ts.Identifier): Ref {
    const ref: Ref = { kind: 'ref', name: node.text, binding: undefined, start: node.pos, end: node.end };
    this.refs.push(ref);
    this.refScopes.push(this.scope);
    return ref;
  }

  declare(node: ts.Identifier, hoisted = false): Binding {
    let scope = this.scope;
    while (hoisted && !scope.isFunction && scope.parent) scope = scope.parent;
    scope.names ??= new Map();
    let binding = scope.names.get(node.text);
    if (!binding) {
      binding = {
        name: node.text,
        fn: this.fn,
        topLevel: !scope.parent,
        definitions: [],
        type: undefined,
        alias: undefined,
        start: node.pos,
        end: node.end,
      };
      scope.names.set(node.text, binding);
      if (binding.topLevel) this.module.bindings.push(binding);
    }
    return binding;
  }

  definition(value: Expr, span: Span = value): Definition {
    return { value, fn: this.fn, region: this.region, start: span.start, end: span.end };
  }

  define(binding: Binding, value: Expr): void {
    // Nearly every variable has one definition, and `push` would reserve room for seventeen.
    const definition = this.definition(value, binding);
    binding.definitions = binding.definitions.length === 0 ? [definition] : [...binding.definitions, definition];
    this.name(value, { kind: 'variable', name: binding.name });
  }

  assign(ref: Ref, value: Expr): void {
    const own: Ref[] = [];
    for (let index = this.refs.length - 2, other = this.refs[index]; other && other.start >= value.start; other = this.refs[(index -= 1)]) {
      if (other.name === ref.name && other.end <= value.end) own.push(other);
    }
    this.assignments.push([ref, this.definition(value, ref), own]);
    this.name(value, { kind: 'variable', name: ref.name });
  }

  /** Records that a value goes by a name, which is how its uses are found later. */
  name(value: Expr, home: Home): void {
    if (value.kind === 'cast') return this.name(value.value, home);
    if (value.kind === 'default' && nameOf(value.fallback) !== undefined) return this.name(value.fallback, home);
    if (value.kind === 'conditional' || value.kind === 'binary') {
      for (const side of value.kind === 'binary' ? [value.left, value.right] : [value.whenTrue, value.whenFalse]) this.name(side, home);
      return;
    }
    const name = nameOf(value);
    if (name !== undefined) return this.alias(name, home, value);
    if (value.kind !== 'function' && value.kind !== 'class' && value.kind !== 'object' && value.kind !== 'array' && value.kind !== 'call')
      return;
    if (value.home) this.alias(value.home.name, home, value);
    else value.home = home;
  }

  private alias(name: string, home: Home, value: Expr): void {
    if (home.kind === 'variable' && home.name === name) return;
    const homes = this.module.aliases.get(name);
    const alias = { kind: home.kind, name: home.name, value, fn: this.fn };
    if (homes) homes.push(alias);
    else this.module.aliases.set(name, [alias]);
  }

  export(name: string, value: Expr): void {
    this.module.exports.set(name, value);
    this.name(value, { kind: 'export', name });
  }

  open(detail: RegionDetail, span: Span): Region {
    const region = Object.assign(detail, { parent: this.region, start: span.start, end: span.end });
    this.fn.regions.push(region);
    this.region = region;
    return region;
  }

  within<T>(detail: RegionDetail, span: Span, lower: (region: Region) => T): T {
    const outer = this.region;
    const result = lower(this.open(detail, span));
    this.region = outer;
    return result;
  }

  inScope<T>(lower: () => T, isFunction = false): T {
    const outer = this.scope;
    this.scope = { parent: outer, isFunction };
    const result = lower();
    this.scope = outer;
    return result;
  }

  inFunction(fn: Fn, lower: () => void): Fn {
    const { fn: parent, region } = this;
    fn.parent = parent;
    fn.region = region;
    parent.children.push(fn);
    this.fn = fn;
    this.region = undefined;
    this.inScope(lower, true);
    trim(fn);
    this.fn = parent;
    this.region = region;
    return fn;
  }

  resolveNames(): void {
    this.refs.forEach((ref, index) => {
      for (let scope = this.refScopes[index]; scope && !ref.binding; scope = scope.parent) ref.binding = scope.names?.get(ref.name);
    });
    for (const [{ binding }, definition, own] of this.assignments) {
      // In `name = prefix + name`, the right side is what the variable was before. So is each earlier read.
      if (binding?.fn === definition.fn && own.length > 0 && !regionsOf(definition.region).some(({ kind }) => kind === 'loop')) {
        const before = { ...binding, definitions: binding.definitions };
        const earlier = definition.fn.reads.flatMap(({ expr, end }) => (end <= definition.start ? [rootOf(expr)] : []));
        for (const ref of [...own, ...earlier]) if (ref.kind === 'ref' && ref.binding === binding) ref.binding = before;
        binding.definitions = regionsOf(definition.region).every((region) => region.kind === 'if' && region.afterExit)
          ? []
          : [...before.definitions];
      }
      binding?.definitions.push(definition);
    }
  }
}
