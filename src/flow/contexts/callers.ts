import { guessSwappedIn } from '../../heuristics/implementer';
import { namesAfter } from '../../heuristics/receiver-name';
import { serverCode, withoutBrowserScripts } from '../../index/browser-code';
import { filesImporting, filesUsing } from '../../index/module-graph';
import { filesNaming, filesUsingMethod, namesHolding } from '../../index/searches';
import { defineQuery } from '../../query/define';
import { CONDITION_STEPS, LIMITS } from '../../query/limits';
import { isResultOfParent } from '../../syntax/expressions';
import { nameOf } from '../../syntax/names';
import type { Call, Class, Expr, Fn, Home, Module, Type } from '../../syntax/tree';
import { wrappedFunctions } from '../builtins/externals';
import { argumentsOf, targetsOf, type Target } from '../eval/calls';
import { evaluate } from '../eval/evaluate';
import { fieldOf } from '../eval/members';
import { elementArguments } from '../eval/parameters';
import type { Flow } from '../flow';
import { allocationSiteOf } from '../heap/allocation-sites';
import { className, classValue, construct, lineageOf } from '../heap/classes';
import { helperCalls } from '../packages/sails';
import { subclassesOf } from '../types/hierarchy';
import { typeValues } from '../types/types';
import type { Frame } from '../values/frame';
import {
  known,
  tag,
  tagAll,
  tagsOf,
  unknown,
  type FunctionValue,
  type ParameterDependency,
  type Value,
  type Values,
} from '../values/value';
import { computedNames, proxyGiving } from './generated';
import { directCall } from './indirect-calls';
import { calleeByName, calleesByField, calleesPassedIn, isLostCallee, makerName, parameterBehind } from './receivers';
import { callsThroughTables } from './table-calls';

/**
 * `thorough` finds every caller that can be found, and is for links. `quick` leaves out the files that show no tie to a method's owner,
 * once they are more than a few, and functions that arrive as arguments. It is for triggers, of which a scan asks thousands.
 */
export type Effort = 'thorough' | 'quick';

const FEW_FILES = 16;

/** The words by which code that holds one of these objects is likely to know it. */
function ownerWords(flow: Flow, module: Module, owner: Fn['owner'], isStatic = false): string[] {
  const family =
    owner?.kind === 'class'
      ? [...lineageOf(flow, classValue(flow, owner)).classes.map(({ node }) => node), ...subclassesOf(flow, owner)]
      : [];
  const classNames = family.flatMap((node) => [
    className(node),
    ...node.implements.flatMap((type) => (type.kind === 'name' ? (nameOf(type.name) ?? []) : [])),
  ]);
  // Any export may make or hold an object, but a static method is called on its class.
  const makers = isStatic ? [] : [module, ...family.map((node) => node.module)];
  const exported = [...new Set(makers)].flatMap(({ exports }) => [...exports.keys()]);
  const instances = family.flatMap((node) => namesHolding(flow, className(node)));
  return [...new Set([...classNames, ...exported, ...instances, owner?.home?.name ?? ''])].filter((word) => word && word !== 'default');
}

/** The interfaces that the factories around a function declare to give. */
function declaredResults(fn: Fn | undefined): string[] {
  if (!fn?.parent) return [];
  const inside = (type: Type | undefined): string[] => {
    const name = type?.kind === 'name' ? nameOf(type.name) : undefined;
    return type?.kind === 'name' && name
      ? /^(Promise|Effect)$/.test(name)
        ? inside(type.args[0])
        : type.args.length > 0
          ? []
          : [name]
      : [];
  };
  return [...inside(fn.parent.returnType), ...declaredResults(fn.parent)];
}

/** The files that may call a method, or a function that is kept in a field. */
function filesCallingMember(
  flow: Flow,
  module: Module,
  name: string,
  owner: Fn['owner'],
  method: Fn | undefined,
  effort: Effort,
): readonly string[] {
  const all = withoutBrowserScripts(flow, filesUsingMethod(flow, name));
  const files = effort === 'quick' ? serverCode(flow, all) : all;
  if (!method?.isStatic && files.length <= (effort === 'quick' ? FEW_FILES : LIMITS.namesakes)) return files;
  if (!method?.isStatic && effort === 'thorough') flow.giveUp({ module, span: method?.head ?? module.main.head }, 'namesakes');
  const words = [
    ...ownerWords(flow, module, owner, method?.isStatic),
    ...declaredResults(method),
    ...namesAfter((method && !method.isStatic && makerName(method)) || ''),
  ];
  const tied = new Set([module.file, ...filesImporting(flow, module.file), ...words.flatMap((word) => filesNaming(flow, word))]);
  return files.filter((file) => tied.has(file));
}

/** The name is that of the callee, or of one side of a choice: `(given ?? send)(job)`. */
function mayCall({ name: called, callee }: Call, name: string): boolean {
  const isSide = (expr: Expr): boolean =>
    expr.kind === 'binary'
      ? isSide(expr.left) || isSide(expr.right)
      : expr.kind === 'conditional'
        ? isSide(expr.whenTrue) || isSide(expr.whenFalse)
        : nameOf(expr) === name;
  return called === name || ((callee.kind === 'binary' || callee.kind === 'conditional') && isSide(callee));
}

const bindsArguments = ({ name, callee, args }: Call): boolean => name === 'bind' && callee.kind === 'member' && args.length > 1;

/** Follows a value's names forward, through aliases, exports, properties and parameters, and gives the calls that use any of them. */
function callsUnder(flow: Flow, start: Module, home: Home, subject: Fn | Class | Call, effort: Effort, owner?: Fn['owner']): Call[] {
  // Any method of a Proxy may be what its trap gives.
  const isProxy = subject.kind === 'call' && subject.name === 'Proxy';
  const isSubject = (value: Value): boolean =>
    subject.kind === 'class'
      ? value.kind === 'class' && value.node === subject
      : value.kind === 'proxy'
        ? isProxy
        : value.kind === 'function' && (subject.kind === 'call' || value.fn === subject);
  // Many things share a name, so a further name is followed only where it is given to this one.
  const isIt = (expr: Expr, fn: Fn): boolean => flow.withoutCallerSearch(() => evaluate(flow, expr, flow.open(fn))).some(isSubject);
  const calls = new Set<Call>();
  const seen = new Set<string>();

  /** `isHanded`: the name is a parameter's, so that evaluation in this file alone cannot confirm it. */
  function visit(module: Module, name: string, isHanded = false): void {
    const key = `${module.file}\0${name}\0${isHanded}`;
    if (seen.has(key)) return;
    seen.add(key);
    for (const call of module.calls) {
      const index = call.args.findIndex((arg) => nameOf(arg) === name);
      const isOnIt = isProxy && call.callee.kind === 'member' && nameOf(call.callee.object) === name;
      if (mayCall(call, name) || index >= 0 || isOnIt || (bindsArguments(call) && nameOf(call) === name)) calls.add(call);
      const arg = effort === 'thorough' && subject.kind === 'function' ? call.args[index] : undefined;
      if (arg && (isHanded || isIt(arg, call.fn))) followInto(call, index);
    }
    if (effort === 'thorough' && subject.kind === 'function' && !isHanded)
      for (const call of callsThroughTables(flow, module, name)) calls.add(call);
    for (const alias of module.aliases.get(name) ?? []) {
      if (isHanded) visit(module, alias.name, true);
      else if (!seen.has(`${module.file}\0${alias.name}\0${alias.kind}`) && (alias.kind === 'export' || isIt(alias.value, alias.fn)))
        follow(module, alias);
    }
  }

  function followInto(call: Call, index: number): void {
    for (const { callee } of flow.withoutCallerSearch(() => targetsOf(flow, call, flow.open(call.fn)))) {
      // What a package makes of a function, as `promisify(send)` does, stands for that function.
      if (callee.kind === 'external' && (call.then?.callee === call || (call.home && call.use === 'value')))
        for (const later of callsOfResult(flow, call)) calls.add(later);
      const fn = callee.kind === 'class' ? callee.node.construct : callee.kind === 'function' ? callee.fn : undefined;
      const name = fn?.parameters[index]?.name;
      if (fn && name) visit(fn.module, name, true);
    }
  }

  function follow(module: Module, { kind, name }: Home): void {
    seen.add(`${module.file}\0${name}\0${kind}`);
    if (name !== 'default') visit(module, name);
    const key = `${kind}\0${name}\0${kind === 'export' ? module.file : ''}`;
    if (kind === 'variable' || seen.has(key) || !/^[\w$]+$/.test(name)) return;
    seen.add(key);
    const method = subject.kind === 'function' ? subject : undefined;
    for (const file of kind === 'export'
      ? filesUsing(flow, module.file, name)
      : filesCallingMember(flow, module, name, owner, method, effort)) {
      const user = flow.module(file);
      if (!user) continue;
      if (name !== 'default') visit(user, name);
      else {
        for (const local of defaultNames(flow, user, module.file)) follow(user, local);
        // `require('./lanes')(name)` gives it no name at all.
        for (const call of user.calls) if (isDefaultOf(flow, user, call.callee, module.file)) calls.add(call);
      }
    }
  }

  follow(start, home);
  return [...calls];
}

function isDefaultOf(flow: Flow, user: Module, expr: Expr | undefined, file: string): boolean {
  const source = expr?.kind === 'member' && expr.name === 'default' ? expr.object : expr;
  const resolved = source?.kind === 'import' ? flow.workspace.resolve(user.file, source.specifier) : undefined;
  return resolved !== undefined && 'file' in resolved && resolved.file === file;
}

/** The names that a file gives to another's default export. */
export function defaultNames(flow: Flow, user: Module, file: string): Home[] {
  const isImport = (expr: Expr | undefined): boolean => isDefaultOf(flow, user, expr, file);
  return [
    ...user.bindings.filter(({ definitions }) => isImport(definitions[0]?.value)).map(({ name }): Home => ({ kind: 'variable', name })),
    ...[...user.exports].filter(([, expr]) => isImport(expr)).map(([name]): Home => ({ kind: 'export', name })),
    ...user.assigned
      .flatMap((expr) => (expr.kind === 'object' ? expr.properties : []))
      .flatMap(({ name, value }): Home[] => (name !== undefined && isImport(value) ? [{ kind: 'export', name }] : [])),
  ];
}

export const callsNamedAfter = defineQuery({ onCycle: [] }, (flow: Flow, node: Class): readonly Call[] =>
  node.home ? callsUnder(flow, node.module, node.home, node, 'quick') : node.parent.calls.filter(({ callee }) => callee === node),
);

/** The calls that use what another call returns. */
export function callsOfResult(flow: Flow, call: Call, effort: Effort = 'quick'): Call[] {
  const named = call.home ? callsUnder(flow, call.fn.module, call.home, call, effort) : [];
  return call.then?.callee === call ? [call.then, ...named] : named;
}

/** The calls of a Proxy's methods. Where a factory returns it, they are made on what each of its callers gets. */
function callsOnProxy(flow: Flow, proxy: Call | undefined, effort: Effort): Call[] {
  if (!proxy) return [];
  const made = proxy.use === 'returned' ? callersOf(flow, proxy.fn, effort) : [proxy];
  return made.flatMap(({ fn, home, then }) => [...(then ? [then] : []), ...(home ? callsUnder(flow, fn.module, home, proxy, effort) : [])]);
}

function constructorCalls(flow: Flow, owner: Class): Call[] {
  return [owner, ...subclassesOf(flow, owner)].flatMap((node) =>
    node.construct && node !== owner ? node.construct.calls.filter(({ callee }) => callee.kind === 'super') : callsNamedAfter(flow, node),
  );
}

/** How many other files import a function. None is parsed to tell, so it is the cheap way to rule out a tool that all the code uses. */
export function importerCount(flow: Flow, { home, module }: Fn): number {
  const names = home?.kind === 'variable' ? (module.aliases.get(home.name) ?? []) : home ? [home] : [];
  return new Set(names.flatMap(({ kind, name }) => (kind === 'export' ? filesUsing(flow, module.file, name) : []))).size;
}

/** The calls that may call a function, or pass it on, judged by names alone. */
export const candidateCalls = (flow: Flow, fn: Fn, effort: Effort = 'quick'): readonly Call[] => candidatesOf(flow, fn, effort);

/** It is a hook among the options of a package's object, `new ReadableStream({ start() {} })`, and no other file calls it by its name. */
function isHookOfPackage(flow: Flow, { passedTo }: Fn): boolean {
  if (!passedTo || passedTo.path.length < (passedTo.call.isNew ? 1 : 2)) return false;
  const { call } = passedTo;
  return flow.withoutCallerSearch(() => evaluate(flow, call.callee, flow.open(call.fn))).every(({ kind }) => kind === 'external');
}

const candidatesOf = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, fn: Fn, effort: Effort): readonly Call[] => {
  const { owner, home, module, parent, passedTo } = fn;
  if (owner?.kind === 'class' && owner.construct === fn) return constructorCalls(flow, owner);
  const holder = owner ?? (parent?.owner?.kind === 'class' ? parent.owner : undefined);
  const isPrivate =
    (holder?.kind === 'class' && holder.members.some(({ name, isPrivate: hidden }) => hidden && name === home?.name)) ||
    (effort === 'quick' && isHookOfPackage(flow, fn));
  return [
    ...(home ? callsUnder(flow, module, isPrivate ? { kind: 'variable', name: home.name } : home, fn, effort, holder) : []),
    ...(parent?.parent && isResultOfParent(fn) ? callersOf(flow, parent, effort).flatMap((call) => callsOfResult(flow, call, effort)) : []),
    ...(passedTo?.path.length === 0 ? callsOfResult(flow, passedTo.call, effort) : []),
    ...computedNames(flow, fn).flatMap((name) => callsUnder(flow, module, { kind: 'property', name }, fn, effort, holder)),
    ...callsOnProxy(flow, proxyGiving(fn), effort),
    ...helperCalls(flow, fn),
    ...(parent?.parent ? [] : callsThroughTables(flow, module, fn)),
    ...(parent?.calls.filter(({ callee }) => callee === fn) ?? []),
  ];
});

/** A wrapper made by the call that `fn` was written in stands for `fn`: `const send = withRetry(async (name) => …)`. */
function unwrapped(flow: Flow, callee: Value, fn: Fn): FunctionValue | undefined {
  const maker = fn.passedTo?.call;
  let made: Frame | undefined;
  if (callee.kind === 'external' && callee.path.endsWith('()') && callee.last?.call === maker) made = callee.last?.frame;
  for (let frame = callee.kind === 'function' ? callee.closure : undefined; frame && !made; frame = frame.parent)
    if (frame.call === maker) made = frame.caller;
  return maker && made && evaluate(flow, fn, made).find((value) => value.kind === 'function');
}

/** A stub that a package makes for one of the application's types stands for that type's methods: `remote<Mailer>().send`. */
function behindStub(flow: Flow, callee: Value): Values {
  if (callee.kind !== 'external' || !callee.last) return [];
  const { path, typeArguments: [type] = [], frame, args } = callee.last;
  const name = callee.path.slice(path.length + 1);
  return type && frame && args && /^\w+\(\)$/.test(path) && /^\w+$/.test(name) ? fieldOf(flow, typeValues(flow, type, frame), name) : [];
}

/** Whether the workspace calls what a `bind` makes of `fn`, at once or under any name that it is given. */
function isBoundAndCalled(flow: Flow, bind: Call, fn: Fn, effort: Effort): boolean {
  const isBound = ({ callee }: Target): boolean =>
    callee.kind === 'function' && (callee.bound?.some((arg) => 'expr' in arg && bind.args.includes(arg.expr)) ?? false);
  const runsIt = (call: Call): boolean => !bindsArguments(call) && targetsOf(flow, call, flow.open(call.fn)).some(isBound);
  return callsOfResult(flow, bind).length > 0 || candidateCalls(flow, fn, effort).some(runsIt);
}

/** The ways in which a call, in this frame, runs `fn`. */
export function runsOf(flow: Flow, call: Call, frame: Frame, fn: Fn, effort: Effort): (Target & { callee: FunctionValue })[] {
  const isIt = (value: Value): value is FunctionValue => value.kind === 'function' && value.fn === fn;
  const targets = targetsOf(flow, call, frame);
  const runs = targets.flatMap(({ callee, args }) => {
    if (callee.kind === 'class' && call.isNew) {
      const holder = lineageOf(flow, callee).classes.find(({ node }) => node.construct);
      const self = [construct(callee, args, frame.at(call))];
      return holder?.node.construct === fn ? [{ callee: { kind: 'function' as const, fn, closure: holder.frame, self }, args }] : [];
    }
    const wrapped = callee.kind === 'external' ? wrappedFunctions(flow, callee).find(isIt) : undefined;
    const value = isIt(callee) ? callee : (wrapped ?? behindStub(flow, callee).find(isIt) ?? unwrapped(flow, callee, fn));
    return value ? [{ callee: value, args }] : [];
  });
  if (runs.length > 0) return runs;
  // What `handler.bind(null, services)` makes may be left for a framework to call.
  if (bindsArguments(call) && !isBoundAndCalled(flow, call, fn, effort)) {
    const args = fn.parameters.map(() => known([unknown()]));
    return evaluate(flow, call, frame)
      .filter(isIt)
      .map((callee) => ({ callee, args }));
  }
  const [first] = call.args;
  const elements = first && nameOf(first) !== undefined ? elementArguments(flow, frame, call) : undefined;
  if (first && elements)
    return evaluate(flow, first, frame)
      .filter(isIt)
      .map((callee) => ({ callee, args: elements }));
  const direct = directCall(flow, call, frame);
  if (direct) return runsOf(flow, direct, frame, fn, effort);
  if (!targets.every(({ callee }) => isLostCallee(callee))) return [];
  const isOpen = effort === 'thorough' && targets.some(({ callee }) => callee.dependsOn?.some(mayPassCode)) && mayBeAnything(call.callee);
  // Where callers pass in different objects, it is theirs to say which.
  const choice = { dependsOn: tagsOf(targets.map(({ callee }) => callee)).dependsOn, ambiguous: true };
  const passed = (isOpen ? calleesPassedIn(flow, call) : []).map((callee, _, all) =>
    callee.kind === 'function' && callee.self && all.length > 1 ? { ...callee, self: tagAll(callee.self, choice) } : callee,
  );
  const named = passed.length > 0 ? passed : calleeByName(flow, call, fn);
  return (named.length > 0 || effort === 'quick' ? named : calleesByField(flow, call, fn))
    .filter(isIt)
    .map((callee) => ({ callee, args: argumentsOf(flow, call.args, frame) }));
}

/** The runs of `fn` that a call's declared type allows, whichever object it is seen to be made on. They are guesses. */
export function runsIfSwappedIn(flow: Flow, call: Call, frame: Frame, fn: Fn, effort: Effort): ReturnType<typeof runsOf> {
  const maker = makerName(fn);
  if (call.callee.kind !== 'member' || !maker) return [];
  return runsOf(flow, call, flow.open(call.fn), fn, effort).map(({ callee }) => ({
    callee: tag(callee, { guess: guessSwappedIn(maker) }),
    args: argumentsOf(flow, call.args, frame),
  }));
}

/**
 * Those of a class's objects that a method may be called on. One client may both send and fetch, and another only send. Where some call's
 * object is not known, or nothing calls the method, that is all of them.
 */
export function calledOnes(flow: Flow, method: Fn, objects: Value[], effort: Effort): Value[] {
  const selves = callersOf(flow, method, effort).flatMap((call) =>
    runsOf(flow, call, flow.open(call.fn), method, effort).flatMap(({ callee }) => callee.self ?? [unknown()]),
  );
  const isKnown = (self: Value): boolean => allocationSiteOf(self) !== undefined && !self.dependsOn && !self.guess;
  if (selves.length === 0 || !selves.every(isKnown)) return objects;
  return objects.filter(
    (object) => !allocationSiteOf(object) || selves.some((self) => allocationSiteOf(self) === allocationSiteOf(object)),
  );
}

const isPrimitive = (type: Type | undefined): boolean => type?.kind === 'keyword' && type.name !== 'other';

/** A parameter that is declared as a string, a number or a list holds none of the application's methods. */
function mayBeAnything(callee: Expr): boolean {
  const given = parameterBehind(callee);
  const type = given?.fn.parameters[given.index]?.type;
  return type?.kind !== 'array' && !isPrimitive(type);
}

/** Nor do the callers of a function that takes only strings and numbers pass one in. */
const mayPassCode = ({ fn, self }: ParameterDependency): boolean => self || !fn.parameters.every(({ type }) => isPrimitive(type));

/** The calls that run a function: found by its names, confirmed by evaluation. */
export const callersOf = (flow: Flow, fn: Fn, effort: Effort = 'quick'): readonly Call[] => confirmedCalls(flow, fn, effort);

/** It plainly calls another class's method of the same name. To find out which object that is can take most of a scan. */
function isOfOtherClass(flow: Flow, call: Call, fn: Fn): boolean {
  if (fn.owner?.kind !== 'class' || call.name !== fn.home?.name || call.callee.kind !== 'member') return false;
  const targets = flow.attempt(CONDITION_STEPS, () => targetsOf(flow, call, flow.open(call.fn))) ?? [];
  const isOther = ({ callee }: Target): boolean => callee.kind === 'function' && callee.fn !== fn && callee.fn.owner?.kind === 'class';
  return targets.length > 0 && targets.every(isOther);
}

const confirmedCalls = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow, fn: Fn, effort: Effort): readonly Call[] =>
  flow
    .query(() => [...new Set(candidateCalls(flow, fn, effort))])
    .filter((call) => !isOfOtherClass(flow, call, fn))
    .filter((call) =>
      flow.query(() => runsOf(flow, call, flow.open(call.fn), fn, effort).length > 0, effort === 'quick' ? 'wiring' : 'far'),
    ),
);
