import { withoutBrowserScripts } from '../../index/browser-code';
import { filesImportedBy, filesImportingPackage, filesUsing } from '../../index/module-graph';
import { filesCalling, filesNaming } from '../../index/searches';
import { defineQuery } from '../../query/define';
import { CARRIER_STEPS } from '../../query/limits';
import { assignedTo } from '../../syntax/expressions';
import { nameOf, uncast, withNested } from '../../syntax/names';
import type { Call, Expr, Fn, Module } from '../../syntax/tree';
import { receiverOf } from '../builtins/externals';
import { enter, returnsOf, targetsOf } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import { memberOf } from '../eval/members';
import { computedExports } from '../eval/modules';
import type { Flow } from '../flow';
import { allocationSiteOf, leavesOf } from '../heap/allocation-sites';
import { anyInstance, classValue, computedFields, construct, constructionOf, lineageOf } from '../heap/classes';
import { itemsOf, slotsOf } from '../heap/collections';
import { storedUnderNames } from '../heap/named-values';
import { writesTo } from '../heap/stores';
import { bottleRegistrations } from '../packages/bottle';
import { containerRegistrations, type Registration } from '../packages/injection';
import { anyHelperResult, helperName } from '../packages/sails';
import type { Frame } from '../values/frame';
import { known, onlyString, patternOf, unknown, type ApiNode, type Lazy, type Value, type Values } from '../values/value';
import { parameterBehind } from './receivers';
import { Taint, wordOfKey } from './taint';

// Most files that use a queue never import its package. This follows a package's handles (a queue, a channel, a client) forward, to
// the files that can get hold of one: through exports, through arguments, and through the names of the members that keep one.

/** What is looked for. It must be the same object at each scan. */
export interface Handles {
  packages: readonly string[];
  isHandle(value: ApiNode): boolean;
  /** The methods that are called on a handle. */
  methods: readonly string[];
}

export interface Holders {
  files: ReadonlySet<string>;
  /** Those of them whose functions are passed a handle. */
  given: ReadonlySet<string>;
  /** The names of the exports and members that carry one, and the files whose default export does. */
  carriers: ReadonlySet<string>;
  /** The exports that carry one. */
  exports: readonly { file: string; name: string }[];
}

/** The ways by which handles leave one file. */
interface Leaks {
  exports: string[];
  members: string[];
  given: string[];
}

/** For `setQueue(queue)`, which keeps what it is given in a variable of its file: the exports that are that variable, or return it. */
function waysToKept(setter: Fn, isGiven: (expr: Expr) => boolean): string[] {
  const { bindings, exports } = setter.module;
  const kept = bindings.filter(
    ({ topLevel, definitions }) => topLevel && definitions.some(({ fn, value }) => fn === setter && isGiven(value)),
  );
  const isKept = (expr: Expr): boolean => expr.kind === 'ref' && kept.some((binding) => binding === expr.binding);
  const givesIt = (expr: Expr): boolean =>
    expr.kind === 'function' ? expr.returns.some(({ value }) => isKept(uncast(value))) : isKept(expr);
  return kept.length > 0 ? [...exports].filter(([, expr]) => [expr, ...assignedTo(expr)].some(givesIt)).map(([name]) => name) : [];
}

class LeakFinder {
  readonly members = new Set<string>();
  readonly given = new Set<string>();
  private readonly entered = new Set<Fn>();

  constructor(
    private readonly flow: Flow,
    private readonly handles: Handles,
    private readonly taint: Taint,
  ) {}

  /** Whether a handle can be got out of one of the values. `seen` holds the syntax that has been looked into. */
  carry(values: Values, seen = new Set<object>()): boolean {
    return values.some((value) => {
      if (value.kind === 'external') return this.handles.isHandle(value);
      const made = value.kind === 'instance' ? (allocationSiteOf(value) ?? value.of.node) : undefined;
      const syntax = made ?? (value.kind === 'function' ? value.fn : 'node' in value ? value.node : value);
      if (seen.has(syntax ?? value)) return false;
      seen.add(syntax ?? value);
      return this.partsOf(value).some((part) => this.carry(part(), seen));
    });
  }

  /** What can be got out of a value, each evaluated only if needed. */
  private partsOf(value: Value): (() => Values)[] {
    const { flow, taint } = this;
    const mayHold = (lazy: Lazy): boolean =>
      !('expr' in lazy) || lazy.frame.args !== undefined || taint.mayHold(lazy.expr, lazy.frame.fn.module);
    switch (value.kind) {
      case 'function':
        return taint.mayHold(value.fn, value.fn.module) || value.closure.args
          ? [
              () =>
                returnsOf(
                  flow,
                  enter(
                    value,
                    value.fn.parameters.map(() => known([unknown()])),
                  ),
                ),
            ]
          : [];
      case 'array':
      case 'list':
        return itemsOf(flow, value)
          .items.filter(mayHold)
          .map((item) => () => force(flow, item));
      case 'object':
      case 'table':
        return slotsOf(flow, value).flatMap((slot) => (mayHold(slot.value) ? [(): Values => force(flow, slot.value)] : []));
      case 'class':
      case 'instance': {
        const { node } = value.kind === 'class' ? value : value.of;
        const isStatic = (name: string): boolean => node.members.some((member) => member.name === name && member.isStatic);
        const self = (name: string): Value =>
          value.kind === 'class' && !isStatic(name) ? { ...anyInstance(value), inexact: false } : value;
        const base = node.extends;
        const bases = base && taint.mayHold(base, node.module) ? [(): Values => evaluate(flow, base, flow.open(node.parent))] : [];
        const computed =
          value.kind === 'instance' && taint.hasComputedFields(node)
            ? computedFields(flow, value).map((slot) => (): Values => force(flow, slot.value))
            : [];
        const given =
          value.kind === 'instance'
            ? (value.args ?? []).filter(
                (arg) => 'expr' in arg && arg.frame.fn.module === node.module && taint.mayHold(arg.expr, node.module),
              )
            : [];
        return [
          ...bases,
          ...computed,
          ...given.map((arg) => (): Values => force(flow, arg)),
          ...taint.visibleNames(node).map((name) => (): Values => memberOf(flow, self(name), name)),
        ];
      }
      // One that opens its handle on first use has that handle's methods.
      case 'proxy':
        return this.handles.methods.map((method) => (): Values => memberOf(flow, value, method).flatMap(receiverOf));
      default:
        return [];
    }
  }

  /** A handle itself, a collection of them, or a function that gives one. What holds it deeper has another name in between. */
  private isAtHand(values: Values): boolean {
    const isHandle = (value: Value): boolean => value.kind === 'external' && this.handles.isHandle(value);
    const isPlain = ({ kind }: Value): boolean => kind !== 'class' && kind !== 'instance';
    return values.some((value) => isHandle(value) || (isPlain(value) && this.partsOf(value).some((part) => part().some(isHandle))));
  }

  /** Notes the members that a file keeps handles in: declared ones, and those that it sets on any object. */
  findMembers(module: Module): void {
    const { flow, taint } = this;
    const helper = helperName(module.file);
    if (helper && this.isAtHand(anyHelperResult(flow, module.file))) this.members.add(helper);
    for (const { alias } of module.bindings)
      if (alias?.kind === 'object') for (const [name, { type }] of alias.members) if (taint.type(type)) this.members.add(name);
    for (const { name, value, fn } of storedUnderNames(module))
      if (taint.holds(value) && this.isAtHand(evaluate(flow, value, flow.open(fn)))) this.members.add(name);
    for (const node of module.classes)
      for (const name of taint.visibleNames(node)) {
        const of = classValue(flow, node);
        const isStatic = node.members.some((member) => member.name === name && member.isStatic);
        if (this.isAtHand(memberOf(flow, isStatic ? of : construct(of, undefined), name))) this.members.add(name);
      }
    for (const { value, fn } of withNested(module.main).flatMap(({ returns }) => returns)) this.findProperties(value, flow.open(fn));
    for (const registration of [...containerRegistrations(flow, module), ...bottleRegistrations(flow, module)])
      this.findRegistered(registration);
  }

  /** A container keeps a handle under a token, which whoever asks for it spells. It may also pass one to a class that it makes. */
  private findRegistered({ call: { args, fn }, values }: Registration): void {
    const { flow } = this;
    const [token] = args;
    const made = values();
    if (token && this.isAtHand(made))
      for (const key of [nameOf(token), onlyString(evaluate(flow, token, flow.open(fn)))]) this.members.add(wordOfKey(key ?? ''));
    for (const value of made)
      if (value.kind === 'instance' && value.args?.some((arg) => this.isAtHand(force(flow, arg))))
        for (const { node } of lineageOf(flow, value.of).classes) this.given.add(node.module.file);
  }

  private findProperties(expr: Expr, frame: Frame): void {
    for (const { name, value } of expr.kind === 'object' ? expr.properties : [])
      if (name && (frame.args || this.taint.holds(value)) && this.isAtHand(evaluate(this.flow, value, frame))) this.members.add(name);
  }

  /** Follows a handle that a call passes on, into the function that gets it and on from there. */
  followArguments(call: Call, frame: Frame, mayHold: (arg: Expr) => boolean): void {
    const { flow } = this;
    const handed = call.args.filter(
      (arg) =>
        arg.kind !== 'function' && mayHold(arg) && this.isAtHand(evaluate(flow, arg, frame).filter(({ kind }) => kind !== 'function')),
    );
    if (handed.length === 0) return;
    for (const arg of handed) this.findProperties(arg, frame);
    for (const { callee, args } of targetsOf(flow, call, frame)) {
      if (callee.kind === 'function') this.followRun(enter(callee, args, { call, frame }));
      if (callee.kind !== 'class') continue;
      for (const { node } of lineageOf(flow, callee).classes) this.given.add(node.module.file);
      for (const run of constructionOf(flow, construct(callee, args)).frames.values()) this.followRun(run);
    }
  }

  private followRun(run: Frame): void {
    const { fn } = run;
    const isGiven = (expr: Expr): boolean => leavesOf(expr).some((leaf) => parameterBehind(leaf)?.fn === fn);
    // Each run of a container's `register(name, value)` stores under another name.
    for (const { key, value, fn: writer } of fn.module.writes)
      if (key && isGiven(value) && this.isAtHand(evaluate(this.flow, value, run.descend(writer))))
        this.members.add(onlyString(evaluate(this.flow, key, run.descend(writer))) ?? '');
    if (this.entered.has(fn)) return;
    this.entered.add(fn);
    for (const name of waysToKept(fn, isGiven)) this.members.add(name);
    this.given.add(fn.module.file);
    for (const call of withNested(fn).flatMap(({ calls }) => calls)) this.followArguments(call, run.descend(call.fn), isGiven);
  }
}

function leaksOf(flow: Flow, module: Module, handles: Handles, taint: Taint): Leaks {
  const finder = new LeakFinder(flow, handles, taint);
  const assigned = module.assigned.flatMap((expr): [string, Expr][] => [
    ['default', expr],
    ...(expr.kind === 'object'
      ? expr.properties.flatMap(({ name, value }): [string, Expr][] => (name === undefined ? [] : [[name, value]]))
      : []),
  ]);
  const isType = (expr: Expr): boolean => expr.kind === 'ref' && expr.binding?.alias !== undefined && expr.binding.definitions.length === 0;
  const isCarrier = (expr: Expr): boolean =>
    flow.attempt(CARRIER_STEPS, () => finder.carry(evaluate(flow, expr, flow.open(module.main)))) ?? true;
  const carries = (expr: Expr): boolean => taint.holds(expr) && (isType(expr) || isCarrier(expr));
  const exports = [...module.exports, ...assigned].filter(([, expr]) => carries(expr)).map(([name]) => name);
  if (writesTo(module, 'exports').some(({ value }) => taint.holds(value)))
    exports.push(...computedExports(flow, module).map(({ key }) => patternOf(key)));
  flow.withoutCallerSearch(() => finder.findMembers(module));
  for (const call of module.calls)
    if (call.args.some((arg) => taint.holds(arg)))
      flow.withoutCallerSearch(() => finder.followArguments(call, flow.open(call.fn), (arg) => taint.holds(arg)));
  return { exports, members: [...finder.members].filter((name) => /^[\w$]+$/.test(name)), given: [...finder.given] };
}

/** Those of the carriers that a file names, as one string. What is asked about its taint holds for as long as this is the same. */
export function carriersIn(flow: Flow, file: string, carriers: ReadonlySet<string>): string {
  const isNamed = (carrier: string): boolean =>
    flow.workspace.has(carrier) ? filesImportedBy(flow, file).includes(carrier) : filesNaming(flow, carrier).includes(file);
  return [...carriers].filter(isNamed).join('\n');
}

export const taintOf = (flow: Flow, module: Module, { packages }: Handles, carriers: string): Taint =>
  new Taint(flow, module, packages, new Set(carriers.split('\n')));

const leaksFrom = defineQuery({ onCycle: undefined }, (flow: Flow, module: Module, handles: Handles, carriers: string): Leaks | undefined =>
  leaksOf(flow, module, handles, taintOf(flow, module, handles, carriers)),
);

export function holdersOf(flow: Flow, handles: Handles): Holders {
  const files = new Set(handles.packages.flatMap((name) => filesImportingPackage(flow, name)));
  const [carriers, members, given] = [new Set<string>(), new Set<string>(), new Set<string>()];
  const pending = new Set(files);
  const exported = new Map<string, readonly string[]>();
  const reach = (carrier: string, users: readonly string[]): void => {
    for (const user of users) if (!carriers.has(carrier) || !files.has(user)) pending.add(user);
    for (const user of users) files.add(user);
    carriers.add(carrier);
  };
  for (const file of pending) {
    pending.delete(file);
    const module = flow.module(file);
    const leaks = module && leaksFrom(flow, module, handles, carriersIn(flow, file, carriers));
    exported.set(file, leaks?.exports ?? []);
    for (const name of leaks?.exports ?? []) reach(name === 'default' ? file : name, filesUsing(flow, file, name));
    for (const name of leaks?.members ?? []) members.add(name);
    for (const other of leaks?.given ?? []) given.add(other);
  }
  const calling = new Set(members.size > 0 ? handles.methods.flatMap((method) => filesCalling(flow, method)) : []);
  const naming = [...members].flatMap((name) => filesNaming(flow, name)).filter((file) => calling.has(file));
  return {
    files: new Set([...files, ...given, ...withoutBrowserScripts(flow, naming)]),
    given,
    carriers: new Set([...carriers, ...members]),
    exports: [...exported].flatMap(([file, names]) => names.map((name) => ({ file, name }))),
  };
}
