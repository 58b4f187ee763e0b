import { filesImportingPackage } from '../../index/module-graph';
import { functionName, rootOf, stemOf, thisOwner, withNested } from '../../syntax/names';
import type { Call, Fn } from '../../syntax/tree';
import { bindingAtRoot } from '../../syntax/uses';
import { escapeWord } from '../../workspace/patterns';
import { invocationsOf } from '../builtins/externals';
import { lift } from '../contexts/lifting';
import { targetsOf } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { leavesOf } from '../heap/allocation-sites';
import { classValue, construct } from '../heap/classes';
import type { Frame } from '../values/frame';
import { listOf, onlyString, tagAll, tagsOf, union, unknown, type Lazy, type Source, type Value } from '../values/value';
import { ApiValue } from './api-value';

const placeName = (fn: Fn): string => functionName(fn) ?? stemOf(fn.module.file);

/** One run of a call into a package, as a library's declaration sees it. */
export class ApiCall {
  /** `outer` is the outermost call of the route that led here. */
  constructor(
    readonly flow: Flow,
    readonly node: Call,
    readonly frame: Frame,
    private readonly target: Value,
    private readonly args: readonly Lazy[],
    private readonly outer: Call = node,
  ) {}

  get file(): string {
    return this.frame.fn.module.file;
  }

  /** The file of the outermost call that led here. */
  get outerFile(): string {
    return this.outer.fn.module.file;
  }

  get count(): number {
    return this.args.length;
  }

  /** The last name on the called path. */
  get name(): string {
    return this.target.kind === 'external' ? this.target.path.slice(this.target.path.lastIndexOf('.') + 1) : this.node.name;
  }

  /** What is called, with the calls that made it. */
  get callee(): ApiValue {
    return new ApiValue(this.flow, () => [this.target]);
  }

  arg(index: number): ApiValue {
    const arg = this.args.at(index);
    return new ApiValue(this.flow, () => force(this.flow, arg), arg && 'expr' in arg ? arg.frame.at(arg.expr) : undefined);
  }

  /** An argument of the call that made the receiver: a package's, a constructor of the workspace, or the factory around the callee. */
  makerArgument(maker: string, index: number): ApiValue {
    const { flow, target } = this;
    if (target.kind !== 'function') return this.callee.argumentOf(new RegExp(`(^|\\.)${escapeWord(maker)}\\(\\)$`), index);
    return new ApiValue(flow, () => {
      let factory: Frame | undefined = target.closure;
      while (factory && functionName(factory.fn) !== maker) factory = factory.parent;
      const made = factory ? [factory.args] : (target.self ?? []).map((self) => (self.kind === 'instance' ? self.args : undefined));
      const tags = { dependsOn: tagsOf([target, ...(target.self ?? [])]).dependsOn };
      return tagAll(union(made.flatMap((args) => (args ? force(flow, args.at(index)) : [unknown(this.frame.at(this.node))]))), tags);
    });
  }

  term(value: string | number | undefined): ApiValue {
    return ApiValue.of(this.flow, value);
  }

  /** A first argument that is a template, as a query: `$1`, `$2` stand where whole values are put in, and `values` lists them. */
  get query(): { text: string; values: ApiValue } | undefined {
    const {
      flow,
      frame,
      node: {
        args: [template],
      },
    } = this;
    if (template?.kind !== 'template') return undefined;
    const values: Lazy[] = [];
    const text = template.parts.reduce((before, expr, index) => {
      const isValue = index % 2 === 1 && /([(,]|:=|=>)\s*$/.test(before);
      return before + (isValue ? `$${values.push({ expr, frame })}` : (onlyString(evaluate(flow, expr, frame)) ?? '*'));
    }, '');
    return { text, values: new ApiValue(flow, () => [listOf(values, true)]) };
  }

  get unknown(): ApiValue {
    return new ApiValue(this.flow, () => [unknown(this.frame.at(this.node))]);
  }

  /** A name for something that has none: its function or file, and its place among its like there. */
  get label(): string {
    const { fn, name } = this.node;
    const place = placeName(fn);
    const alike = fn.module.calls.filter((call) => call.name === name && functionName(call.fn) === functionName(fn));
    return alike.length > 1 ? `${place} ${alike.indexOf(this.node) + 1}` : place;
  }

  /**
   * A label of its own, where its result is given a name that a like call is given too, in its file or another that imports one of
   * the packages. The file's path is part of it where the label alone would be shared as well.
   */
  labelAmongNamesakes(packages: readonly string[]): string | undefined {
    const { flow, node, file } = this;
    const kept = node.home?.name;
    if (kept === undefined) return undefined;
    const files = new Set([file, ...packages.flatMap((name) => filesImportingPackage(flow, name))]);
    const namesakes = [...files]
      .flatMap((other) => flow.module(other)?.calls ?? [])
      .filter((call) => call !== node && call.name === node.name && call.home?.name === kept);
    if (namesakes.length === 0) return undefined;
    const isShared = namesakes.some(({ fn }) => fn.module.file !== file && placeName(fn) === placeName(node.fn));
    return isShared ? `${file.replace(/\.\w+$/, '').replaceAll('/', '.')} ${this.label}` : this.label;
  }

  /** The top-level function that holds the call. */
  get outermostFunction(): ApiValue {
    let { frame } = this;
    while (frame.parent?.parent) frame = frame.parent;
    const { fn, parent = frame } = frame;
    return new ApiValue(this.flow, () => [{ kind: 'function', fn, closure: parent }]);
  }

  /** The function that holds the call. It is the handler where jobs are fetched and not delivered. */
  get enclosing(): ApiValue {
    const { fn, parent, self } = this.frame;
    return new ApiValue(this.flow, () => [{ kind: 'function', fn, closure: parent ?? this.frame, self }]);
  }

  /** The function of this file that loops over what the call returns, as in `for await (const message of subscription)`. */
  get iteratedBy(): { handler: ApiValue; isHere: boolean } | undefined {
    const { flow, node, frame } = this;
    const isOurs = (value: Value): boolean => value.kind === 'external' && value.last?.call === node;
    const loops = (fn: Fn): boolean =>
      fn.reads.some(({ expr }) => {
        const root = rootOf(expr);
        const [definition] = root.kind === 'ref' ? (root.binding?.definitions ?? []) : [];
        return (
          definition?.fn === fn &&
          definition.value.kind === 'element' &&
          evaluate(flow, definition.value.value, frame.descend(fn)).some(isOurs)
        );
      });
    const fn = [...withNested(node.fn), ...withNested(node.fn.module.main)].find(loops);
    if (!fn || fn === node.fn) return fn && { handler: this.enclosing, isHere: true };
    return { handler: new ApiValue(flow, () => [{ kind: 'function', fn, closure: frame.descend(fn.parent ?? fn) }]), isHere: false };
  }

  /** The class that a decorator stands on, and the method if it stands on one. A decorator made in a function needs that function's caller. */
  get decorated(): { owner: ApiValue; method: ApiValue; name: ApiValue } {
    let run: Frame | undefined = this.frame;
    while (run && !this.node.decorates && !run.call?.decorates) run = run.caller ?? run.parent;
    const decorates = this.node.decorates ?? run?.call?.decorates ?? this.outer.decorates;
    const open = new ApiValue(this.flow, () => [{ ...unknown(), dependsOn: [{ fn: this.outer.fn, self: false }] }]);
    if (!decorates) return { owner: open, method: open, name: open };
    // A class that a function makes is another one for each of its callers.
    const made = (this.node.decorates ? this.frame : run?.caller)?.of(decorates.owner.parent);
    const of = made?.args ? { ...classValue(this.flow, decorates.owner), frame: made } : classValue(this.flow, decorates.owner);
    const self = new ApiValue(this.flow, () => [decorates.member?.isStatic ? of : construct(of, undefined)]);
    return {
      owner: new ApiValue(this.flow, () => [of]),
      method: self.get(decorates.member?.name ?? ''),
      name: this.term(decorates.member?.name),
    };
  }

  /** The call that this one's result is handed to: `client.send(command)`. */
  passedTo(name: string): Source | undefined {
    const { node } = this;
    const takes = (call: Call): boolean =>
      call.args.some((arg) => arg === node || (arg.kind === 'ref' && arg.binding?.definitions.some(({ value }) => value === node)));
    const call = node.fn.module.calls.find((other) => other.name === name && takes(other));
    return call && this.frame.at(call);
  }

  /** The result is returned, or given to another call, so what becomes of it is not seen here. */
  get escapes(): boolean {
    return (
      this.node.use === 'returned' ||
      this.node.argumentOf !== undefined ||
      this.node.fn.returns.some(({ value }) => value.kind === 'ref' && value.name === this.node.home?.name)
    );
  }

  /** The calls of a method on what this call returns: a builder's steps. */
  later(name: string): ApiCall[] {
    return this.callsOn(name, (value) => value.kind === 'external' && invocationsOf(value).some(({ call }) => call === this.node));
  }

  /** The calls of another method on the same receiver, in this file. */
  siblings(name: string): ApiCall[] {
    const own = this.target.kind === 'external' ? this.target.last : undefined;
    const isOurs = (value: Value): boolean => value.kind === 'external' && value.last?.call === own?.call && value.last?.path === own?.path;
    // A factory may prepare the handle that it returns, with its own arguments.
    const prepared = own?.frame?.args && !this.frame.of(own.frame.fn) ? this.callsIn(own.frame, name, isOurs) : [];
    const all = prepared.length > 0 ? prepared : this.callsOn(name, isOurs);
    // What a function gets for its own arguments, as in `const consumer = await consumerFor(topic)`, is not what another function gets.
    const receiver = bindingAtRoot(this.node.callee);
    const isOwn = receiver?.topLevel === false && receiver.definitions.every(({ value }) => value.kind === 'call' && value.args.length > 0);
    const beside = isOwn ? all.filter(({ node }) => bindingAtRoot(node.callee) === receiver) : [];
    return beside.length > 0 ? beside : all;
  }

  private callsOn(name: string, isOurs: (callee: Value) => boolean): ApiCall[] {
    const { flow } = this;
    const [self] = this.frame.of(thisOwner(this.frame.fn))?.self ?? [];
    return this.frame.fn.module.calls
      .filter((call) => call.name === name)
      .flatMap((call) => {
        const own = this.frame.of(call.fn);
        const read = (frame: Frame): { fields: (readonly Value[])[] }[] => [
          {
            fields: call.args.flatMap(leavesOf).map((leaf) => evaluate(flow, leaf, frame)),
          },
        ];
        const isHere = (frame: Frame): boolean => targetsOf(flow, call, frame).some(({ callee }) => isOurs(callee));
        const frames = own
          ? [own]
          : isHere(this.frame.descend(call.fn))
            ? lift(flow, call, { read, home: this.frame, self, limit: 'passers' }).map(({ frame }) => frame)
            : [];
        return frames.flatMap((frame) => this.ours(call, frame, isOurs));
      });
  }

  private callsIn(run: Frame, name: string, isOurs: (callee: Value) => boolean): ApiCall[] {
    const calls = withNested(run.fn).flatMap((fn) => fn.calls.filter((call) => call.name === name));
    return calls.flatMap((call) => this.ours(call, run.descend(call.fn), isOurs));
  }

  private ours(call: Call, frame: Frame, isOurs: (callee: Value) => boolean): ApiCall[] {
    return targetsOf(this.flow, call, frame)
      .filter(({ callee }) => isOurs(callee))
      .slice(0, 1)
      .map(({ callee, args }) => new ApiCall(this.flow, call, frame, callee, args));
  }
}
