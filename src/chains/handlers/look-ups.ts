import {
  each,
  elementsOf,
  enter,
  evaluate,
  filesByHole,
  force,
  lineageOf,
  memberOf,
  patternOf,
  slotsOf,
  spelledOut,
  stringOf,
  targetsOf,
  waitsForIo,
  type Flow,
  type Frame,
  type Source,
  type Value,
  type Values,
} from '../../flow';
import { EMITS } from '../../libraries/emitters';
import { assignedTo } from '../../syntax/expressions';
import { uncast, withNested } from '../../syntax/names';
import type { Call, Expr, Fn, Region } from '../../syntax/tree';
import { bindingAtRoot, isOffMainPath, mainCalls } from '../../syntax/uses';
import { remember } from '../../workspace/remember';
import { listenersOf } from './emitted';
import { jobPartsIn } from './job-parts';

/** A place where a part of the job chooses code: a branch, or an entry of a table. */
export interface LookUp {
  path: string;
  kind: 'switch' | 'if' | 'table';
  jobs: string[];
  /** The values that `jobs` were read from, which know where they are written. */
  labels?: Values;
  at: Source;
  fn: Fn;
  region?: Region;
  /** `method`: one of an object's methods, few of which may be jobs. `otherwise`: the last arm of a `match`. `template`: it only makes an argument of the work. */
  as?: 'method' | 'otherwise' | 'template';
  /** The entry is an object with no function in it, such as a job's texts. */
  isData?: boolean;
}

const stringsIn = (values: Values): string[] => values.flatMap((value) => stringOf(value) ?? []);
type Labelled = Required<Pick<LookUp, 'jobs' | 'labels'>>;
const labelled = (labels: Values): Labelled => ({ jobs: stringsIn(labels.map(spelledOut)), labels });

const isOwnTo = (fn: Fn, expr: Expr): boolean => bindingAtRoot(expr)?.fn === fn;

/** The test looks up each element on an object, so the list holds the names of its methods: `(name) => markOn(worker[name])`. */
const asksMember = (test: Fn): boolean =>
  test.calls.some(({ args }) => args.some((arg) => arg.kind === 'member' && arg.name === undefined && isOwnTo(test, arg.key)));

const CODE = ['function', 'class', 'instance', 'object', 'module'];

const hasCode = (flow: Flow, value: Value): boolean =>
  value.kind === 'object'
    ? slotsOf(flow, value).some((slot) => force(flow, slot.value).some(({ kind }) => kind === 'function'))
    : CODE.includes(value.kind);

/** An entry may hold all who listen to one job. A list of objects is data, unless they have functions. */
function isListOfCode(flow: Flow, list: Value): boolean {
  return (list.kind === 'array' || list.kind === 'list') && elementsOf(flow, list).some((value) => hasCode(flow, value));
}

const isEntryUnder = (key: Expr, entry: Expr): boolean =>
  [entry, ...assignedTo(entry)].map(uncast).some((expr) => expr.kind === 'member' && expr.key === key);

const callsOfEntry = ({ calls }: Fn, key: Expr): Call[] =>
  calls.filter(({ callee }) => isEntryUnder(key, callee) || (callee.kind === 'member' && isEntryUnder(key, callee.object)));

/** What is looked up under this key is called only for another call's argument: `await send(templates[data.kind](user))`. */
function makesArgument(fn: Fn, key: Expr): boolean {
  const uses = callsOfEntry(fn, key);
  return uses.length > 0 && uses.every(({ use, argumentOf }) => use === 'value' && argumentOf !== undefined);
}

/** It is only handed to a step in the middle of the work, beside what an earlier step has made: `await load(rows, converters[kind])`. */
function servesStep(fn: Fn, key: Expr): boolean {
  const step = fn.calls.find(({ args }) => args.some((arg) => isEntryUnder(key, arg)));
  if (!step || callsOfEntry(fn, key).length > 0 || !step.args.some((arg) => waitsForIo(arg))) return false;
  return mainCalls(fn).some((later) => later.use === 'awaited' && later.start > step.end);
}

class LookUps {
  /** Each case of a switch asks about the same subject. */
  private readonly paths = new Map<Expr, string | undefined>();

  constructor(
    private readonly flow: Flow,
    private readonly frame: Frame,
    private readonly isPredicate = false,
  ) {}

  private pathOf(expr: Expr): string | undefined {
    return remember(this.paths, expr, () => jobPartsIn(this.flow, [{ expr, frame: this.frame }])[0]?.path);
  }

  /** A wrapper may copy a job's fields into an object of its own, under the same names, and validate that. It stands for the job. */
  private pathOfCopy(expr: Expr): string | undefined {
    const { flow, frame } = this;
    const isCopied = (value: Value): boolean =>
      ['name', 'data'].some((field) => memberOf(flow, value, field).some((part) => part.kind === 'job' && part.path === field));
    return expr.kind === 'ref' && flow.withoutCallerSearch(() => evaluate(flow, expr, frame).some(isCopied)) ? '' : undefined;
  }

  /** The jobs for which a test has this outcome, where it compares a part of the job with constants. */
  compared(test: Expr, holds: boolean): ({ path: string } & Labelled) | undefined {
    const { flow, frame } = this;
    if (test.kind === 'unary' && test.operator === '!') return this.compared(test.operand, !holds);
    if (
      test.kind === 'call' &&
      (test.name === 'includes' || test.name === 'has') &&
      test.callee.kind === 'member' &&
      test.args[0] &&
      holds
    ) {
      const path = this.pathOf(test.args[0]);
      return path === undefined
        ? undefined
        : { path, ...labelled(each(evaluate(flow, test.callee.object, frame), (list) => elementsOf(flow, list))) };
    }
    if (test.kind === 'call') return holds ? this.comparedIn(test) : undefined;
    if (test.kind !== 'binary') return undefined;
    if (test.operator === '||' || test.operator === '&&') {
      const [left, right] = [this.compared(test.left, holds), this.compared(test.right, holds)];
      if ((test.operator === '&&') === holds) return left ?? right;
      return left && left.path === right?.path ? { path: left.path, ...labelled([...left.labels, ...right.labels]) } : undefined;
    }
    if (!/^[=!]==?$/.test(test.operator) || test.operator.startsWith('=') !== holds) return undefined;
    const [path, other] =
      [[this.pathOf(test.left), test.right] as const, [this.pathOf(test.right), test.left] as const].find(
        ([found]) => found !== undefined,
      ) ?? [];
    return path === undefined || !other ? undefined : { path, ...labelled(evaluate(flow, other, frame)) };
  }

  /** The same for a predicate that is asked about the job: `isReceipt(job)`, `handler.takes(job.name)`. */
  private comparedIn(call: Call): ({ path: string } & Labelled) | undefined {
    const { flow, frame } = this;
    if (this.isPredicate || call.use === 'awaited' || call.args.length !== 1 || call.args.every((arg) => this.pathOf(arg) === undefined))
      return undefined;
    const found = targetsOf(flow, call, frame).flatMap(({ callee, args }) => {
      const [result, ...others] = callee.kind === 'function' ? callee.fn.returns : [];
      if (callee.kind !== 'function' || !result || others.length > 0) return [];
      return new LookUps(flow, enter(callee, args, { call, frame }), true).compared(result.value, true) ?? [];
    });
    const [first] = found;
    return first && { path: first.path, ...labelled(found.filter(({ path }) => path === first.path).flatMap(({ labels }) => labels)) };
  }

  private inRegion(region: Region): LookUp[] {
    const { flow, frame } = this;
    const base = { at: frame.at(region), fn: frame.fn, region };
    if (region.kind === 'case' && region.subject.kind === 'literal' && region.subject.value === true)
      return region.tests.flatMap((test) => this.compared(test, true) ?? []).map((found) => ({ ...base, ...found, kind: 'switch' }));
    if (region.kind === 'case') {
      const path = this.pathOf(region.subject);
      return path === undefined
        ? []
        : [
            {
              ...base,
              path,
              kind: 'switch',
              ...labelled(region.tests.flatMap((test) => evaluate(flow, test, frame))),
            },
          ];
    }
    const found = region.kind === 'if' ? this.compared(region.test, region.holds) : undefined;
    return found?.jobs.length ? [{ ...base, ...found, kind: 'if' }] : [];
  }

  private inTable(table: Expr, key: Expr | undefined): LookUp[] {
    const path = key && this.pathOf(key);
    if (key && path !== undefined) return this.entriesOf(table, key, path);
    // Of the entries that `on-${job.name}` can pick, each is for the job that the hole spells.
    const { path: inside, before = '', after = '' } = (key && this.spelledWith(key)) ?? {};
    const jobsOf = (name: string): string[] =>
      name.startsWith(before) && name.endsWith(after) ? [name.slice(before.length, name.length - after.length)].filter(Boolean) : [];
    return (key && inside !== undefined ? this.entriesOf(table, key, inside) : [])
      .map((entry) => ({ ...entry, jobs: entry.jobs.flatMap(jobsOf), labels: [] }))
      .filter(({ jobs }) => jobs.length > 0);
  }

  /** A registry's own `get` is no look-up itself, but a function that may hold one. */
  private inMap(call: Call): LookUp[] {
    const { name, callee, args } = call;
    const found = name === 'get' && callee.kind === 'member' ? this.inTable(callee.object, args[0]) : [];
    return found.length > 0 && targetsOf(this.flow, call, this.frame).some((target) => target.callee.kind === 'function') ? [] : found;
  }

  /** A string that is put together from one part of the job and the text around it. */
  private spelledWith(expr: Expr): { path: string; text: Value; before?: string; after?: string } | undefined {
    const isJoined = (made: Expr): boolean =>
      made.kind === 'template' ||
      (made.kind === 'binary' && made.operator === '+') ||
      (made.kind === 'call' && /^(join|resolve)$/.test(made.name));
    if (![expr, ...assignedTo(expr)].map(uncast).some(isJoined)) return undefined;
    const [text, ...others] = this.flow.withoutCallerSearch(() => evaluate(this.flow, expr, this.frame));
    const [hole, ...further] = text?.kind === 'text' && others.length === 0 ? text.parts.filter((part) => typeof part !== 'string') : [];
    const [before, after] = text ? patternOf(text).split('*') : [];
    return text && hole?.kind === 'job' && further.length === 0 ? { path: hole.path, text, before, after } : undefined;
  }

  /** The files that `import(`./jobs/${job.name}`)` picks from. */
  private inFolder({ name, callee, args: [specifier] }: Call): LookUp[] {
    const { flow, frame } = this;
    const found = callee.kind === 'ref' && /^(import|require)$/.test(name) && specifier ? this.spelledWith(specifier) : undefined;
    return (found ? filesByHole(flow, found.text, frame.fn.module.file) : []).flatMap(({ name: job, file }): LookUp[] => {
      const module = flow.module(file);
      const as = module && withNested(module.main).some(({ isAsync }) => isAsync) ? undefined : 'template';
      return found && module
        ? [{ path: found.path, kind: 'table', as, jobs: [job], at: { module, span: module.main.head }, fn: frame.fn }]
        : [];
    });
  }

  /** The listeners that `emitter.emit(job.name)` picks from. Like an object's methods, few of them may be for jobs. */
  private amongListeners(call: Call): LookUp[] {
    const { flow, frame } = this;
    const [event] = call.args;
    const path = EMITS.test(call.name) && event ? this.pathOf(event) : undefined;
    if (path === undefined) return [];
    return listenersOf(flow, call, frame).map(({ events, listener: { fn } }) => {
      return { path, kind: 'table', as: 'method', ...labelled(events), at: { module: fn.module, span: fn }, fn: frame.fn };
    });
  }

  private entriesOf(table: Expr, key: Expr, path: string): LookUp[] {
    const { flow, frame } = this;
    const tables = evaluate(flow, table, frame);
    const isForArgument = makesArgument(frame.fn, key);
    const isForStep = servesStep(frame.fn, key);
    const methods = tables
      .flatMap((value) => (value.kind === 'instance' ? lineageOf(flow, value.of).classes : []))
      .flatMap(({ node }) => node.members)
      .flatMap(({ name, fn, isStatic }): LookUp[] =>
        fn && !isStatic
          ? [{ path, kind: 'table', as: 'method', jobs: [name], at: { module: fn.module, span: fn.head }, fn: frame.fn }]
          : [],
      );
    return methods.length > 0
      ? methods
      : tables
          .flatMap((value) => slotsOf(flow, value, frame))
          .flatMap((slot): LookUp[] => {
            const values = force(flow, slot.value);
            const isCode = values.some((value) => CODE.includes(value.kind) || isListOfCode(flow, value));
            const parts = each(values, (value) =>
              value.kind === 'object' && isForArgument ? slotsOf(flow, value).flatMap((field) => force(flow, field.value)) : [value],
            );
            const isPlain = parts.every((value) => (value.kind === 'function' ? !value.fn.isAsync : !CODE.includes(value.kind)));
            const isData = values.every((value) => value.kind === 'object' && !hasCode(flow, value));
            const as = (isPlain && isForArgument) || isForStep ? 'template' : undefined;
            return isCode
              ? [{ path, kind: 'table', as, isData, ...labelled([slot.key]), at: slot.at ?? frame.at(table), fn: frame.fn }]
              : [];
          });
  }

  /** This function as an arm of ts-pattern's `match(job.name).with('a', …)` or `match(job.data).with({ type: 'a' }, …)`. */
  private asArm(): LookUp[] {
    const {
      flow,
      frame,
      frame: { fn, parent },
    } = this;
    const { call, index } = fn.passedTo ?? {};
    if (!call || !parent || (call.name !== 'with' && call.name !== 'otherwise') || index !== call.args.length - 1) return [];
    let first = call;
    while (first.callee.kind === 'member' && first.callee.object.kind === 'call') first = first.callee.object;
    const [given] = first.name === 'match' ? first.args : [];
    const subject = given && (this.pathOf(given) ?? this.pathOfCopy(given));
    if (subject === undefined) return [];
    const base = { kind: 'switch' as const, at: frame.at(fn.head), fn };
    const inPattern = (pattern: Expr, path: string): LookUp[] => {
      if (pattern.kind === 'object')
        return pattern.properties.flatMap(({ name, value }) =>
          name === undefined ? [] : inPattern(value, path ? `${path}.${name}` : name),
        );
      const options = pattern.kind === 'call' && pattern.name === 'union' ? pattern.args : [pattern];
      return [{ ...base, path, ...labelled(options.flatMap((option) => evaluate(flow, option, parent))) }];
    };
    return call.name === 'with'
      ? call.args.slice(0, -1).flatMap((pattern) => inPattern(pattern, subject))
      : [{ ...base, path: subject, jobs: [], as: 'otherwise' }];
  }

  /** Whether this function is the test by which some of a list's handlers are picked. */
  private picksCode(): boolean {
    const { flow, frame } = this;
    const call = frame.fn.passedTo?.call;
    if (call?.name !== 'filter' || call.callee.kind !== 'member' || !frame.parent) return call?.name === 'find';
    const asksJob = frame.fn.reads.some(({ expr }) => !isOwnTo(frame.fn, expr) && this.pathOf(expr) !== undefined);
    return asksJob && (asksMember(frame.fn) || evaluate(flow, call.callee.object, frame.parent).some((list) => isListOfCode(flow, list)));
  }

  all(): LookUp[] {
    const { fn } = this.frame;
    const members = (expr: Expr): LookUp[] =>
      expr.kind === 'member'
        ? [...members(expr.object), ...(expr.name === undefined ? this.inTable(expr.object, expr.key) : [])]
        : expr.kind === 'cast'
          ? members(expr.value)
          : [];
    const found = this.picksCode() && fn.returns[0] ? this.compared(fn.returns[0].value, true) : undefined;
    return [
      ...fn.regions.flatMap((region) => this.inRegion(region)),
      ...this.asArm(),
      ...fn.reads.flatMap(({ expr }) => members(expr)),
      ...fn.calls.flatMap((call) => this.inMap(call)),
      ...fn.calls.flatMap((call) => [...this.inFolder(call), ...this.amongListeners(call)]),
      ...(found ? [{ ...found, kind: 'table' as const, at: this.frame.at(fn), fn }] : []),
    ];
  }
}

/** The look-ups in a run's function, and in the functions written in it. */
export const lookUpsIn = (flow: Flow, frame: Frame): LookUp[] =>
  withNested(frame.fn)
    .flatMap((fn) => new LookUps(flow, frame.descend(fn)).all())
    .filter((lookUp) => !isOffMainPath({ fn: lookUp.fn, region: lookUp.region }, frame.fn));
