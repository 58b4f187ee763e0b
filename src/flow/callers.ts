import { nameOf } from '../syntax/names';
import type { Alias, Call, Class, Fn, Home, Module, Type } from '../syntax/tree';
import { escapeWord } from '../workspace/patterns';
import { type Target, argumentsOf, targetsOf } from './calls';
import { classValue, className, lineageOf, construct } from './classes';
import { evaluate } from './evaluate';
import type { Flow } from './flow';
import type { Frame } from './frame';
import { subclassesOf } from './hierarchy';
import { filesImporting, filesUsing } from './importers';
import { elementArguments } from './parameters';
import { aliasNames, byReceiverName, isLostCallee, receiverNames } from './receivers';
import type { FunctionValue, Value } from './value';
import { serverCode } from './visibility';

/** Up to this many files that call a method of some name are all parsed; beyond it, only those that may know its owner. */
const FEW_FILES = 16;
const MAX_NAMES = 24;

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
  const exported = [...new Set(makers)].flatMap(({ exports }) => [...exports.keys()].slice(0, 12));
  const instances = family.slice(0, 4).flatMap((node) => [...instanceNames(flow, className(node)), ...aliasNames(flow, className(node))]);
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

function instanceNames(flow: Flow, name: string): string[] {
  // The search starts at `new`, which is rare, and looks back from there.
  const naming = String.raw`new ${escapeWord(name)}\b(?<=([\w$]+)\s*(?::\s*[\w$<>]+\s*)?[=:]\s*new ${escapeWord(name)})`;
  return name
    ? flow
        .search(name, new RegExp(naming))
        .slice(0, 8)
        .flatMap((file) => [...flow.text(file).matchAll(new RegExp(naming, 'g'))].map((match) => match[1] ?? ''))
    : [];
}

function filesCalling(flow: Flow, module: Module, name: string, owner: Fn['owner'], method: Fn | undefined): readonly string[] {
  const word = escapeWord(name);
  const calling = String.raw`${word}((?<=\.${word})\s*(\?\.|!)?\s*([(<),]|\.bind\b)|(?<=[{,]\s*${word})\s*[,}:][^;()]{0,200}?=\s)`;
  const files = serverCode(flow, flow.search(name, new RegExp(calling)));
  if (files.length <= (method?.isStatic ? 1 : FEW_FILES)) return files;
  const near = new Set([
    module.file,
    ...filesImporting(flow, module.file),
    ...[...ownerWords(flow, module, owner, method?.isStatic), ...declaredResults(method)].flatMap((known) => flow.search(known)),
  ]);
  const receivers = method ? receiverNames(method) : [];
  const spelled = new RegExp(String.raw`\.${word}\b(?<=\b_?(${receivers.join('|')})[?!]?\s*\.${word})`);
  const byReceiver = receivers.length > 0 ? flow.search(name, spelled) : [];
  return files.filter((file) => near.has(file) || byReceiver.includes(file));
}

/** Follows a value's names forward, through aliases, exports and properties, and gives the calls that use any of them. */
function callsUnder(flow: Flow, start: Module, home: Home, subject: Fn | Class | Call, owner?: Fn['owner']): Call[] {
  const isSubject = (value: Value): boolean =>
    subject.kind === 'class'
      ? value.kind === 'class' && value.node === subject
      : value.kind === 'function' && (subject.kind === 'call' || value.fn === subject);
  // Many things share a name, so a further name is followed only where it is given to this one.
  const renames = ({ kind, value, fn }: Alias): boolean =>
    kind === 'export' || flow.nearby(() => evaluate(flow, value, flow.open(fn))).some(isSubject);
  const calls = new Set<Call>();
  const seen = new Set<string>();
  const names = new Set<string>();

  function visit(module: Module, name: string): void {
    if (seen.has(`${module.file}\0${name}`)) return;
    seen.add(`${module.file}\0${name}`);
    for (const call of module.calls) if (call.name === name || call.args.some((arg) => nameOf(arg) === name)) calls.add(call);
    for (const alias of module.aliases.get(name) ?? [])
      if (!seen.has(`${module.file}\0${alias.name}\0${alias.kind}`) && renames(alias)) follow(module, alias);
  }

  function follow(module: Module, { kind, name }: Home): void {
    if (!names.has(name) && names.size >= MAX_NAMES) return;
    names.add(name);
    seen.add(`${module.file}\0${name}\0${kind}`);
    if (name !== 'default') visit(module, name);
    const key = `${kind}\0${name}\0${name === 'default' ? module.file : ''}`;
    if (kind === 'variable' || seen.has(key) || !/^[\w$]+$/.test(name)) return;
    seen.add(key);
    for (const file of kind === 'export'
      ? filesUsing(flow, module, name)
      : filesCalling(flow, module, name, owner, subject.kind === 'function' ? subject : undefined)) {
      const user = flow.module(file);
      if (user && name === 'default') for (const local of defaultNames(flow, user, module.file)) follow(user, local);
      else if (user) visit(user, name);
    }
  }

  follow(start, home);
  return [...calls];
}

/** The names that a file gives to another's default export. */
function defaultNames(flow: Flow, user: Module, file: string): Home[] {
  const isImport = (expr: Call['callee'] | undefined): boolean => {
    const source = expr?.kind === 'member' && expr.name === 'default' ? expr.object : expr;
    const resolved = source?.kind === 'import' ? flow.workspace.resolve(user.file, source.specifier) : undefined;
    return resolved !== undefined && 'file' in resolved && resolved.file === file;
  };
  return [
    ...user.bindings.filter(({ definitions }) => isImport(definitions[0]?.value)).map(({ name }): Home => ({ kind: 'variable', name })),
    ...[...user.exports].filter(([, expr]) => isImport(expr)).map(([name]): Home => ({ kind: 'export', name })),
  ];
}

export function callsNamedAfter(flow: Flow, node: Class): Call[] {
  return node.home ? callsUnder(flow, node.module, node.home, node) : [];
}

/** The calls that use what another call returns. */
export function callsOfResult(flow: Flow, call: Call): Call[] {
  const named = call.home ? callsUnder(flow, call.fn.module, call.home, call) : [];
  return call.then?.callee === call ? [call.then, ...named] : named;
}

function constructorCalls(flow: Flow, owner: Class): Call[] {
  return [owner, ...subclassesOf(flow, owner)].flatMap((node) =>
    node.construct && node !== owner ? node.construct.calls.filter(({ callee }) => callee.kind === 'super') : callsNamedAfter(flow, node),
  );
}

/** The calls that may call a function, or pass it on, judged by names alone. */
export function candidateCalls(flow: Flow, fn: Fn): readonly Call[] {
  return flow.settle<readonly Call[]>(
    'candidates',
    fn,
    () => {
      const { owner, home, module, parent, passedTo } = fn;
      if (owner?.kind === 'class' && owner.construct === fn) return constructorCalls(flow, owner);
      const holder = owner ?? (parent?.owner?.kind === 'class' ? parent.owner : undefined);
      const isPrivate = holder?.kind === 'class' && holder.members.some(({ name, isPrivate: hidden }) => hidden && name === home?.name);
      return [
        ...(home ? callsUnder(flow, module, isPrivate ? { kind: 'variable', name: home.name } : home, fn, holder) : []),
        ...(fn.isReturned && parent?.parent && !home ? callersOf(flow, parent).flatMap((call) => callsOfResult(flow, call)) : []),
        ...(passedTo?.path.length === 0 ? callsOfResult(flow, passedTo.call) : []),
        ...(parent?.calls.filter(({ callee }) => callee === fn) ?? []),
      ];
    },
    [],
  );
}

/** A wrapper made by the call that `fn` was written in stands for `fn`: `const send = withRetry(async (name) => …)`. */
function unwrapped(flow: Flow, callee: Value, fn: Fn): FunctionValue | undefined {
  const maker = fn.passedTo?.call;
  let made: Frame | undefined;
  if (callee.kind === 'external' && callee.path.endsWith('()') && callee.last?.call === maker) made = callee.last?.frame;
  for (let frame = callee.kind === 'function' ? callee.closure : undefined; frame && !made; frame = frame.parent)
    if (frame.call === maker) made = frame.caller;
  return maker && made && evaluate(flow, fn, made).find((value) => value.kind === 'function');
}

/** The ways in which a call, in this frame, runs `fn`. */
export function runsOf(flow: Flow, call: Call, frame: Frame, fn: Fn): (Target & { callee: FunctionValue })[] {
  const isIt = (value: Value): value is FunctionValue => value.kind === 'function' && value.fn === fn;
  const targets = targetsOf(flow, call, frame);
  const runs = targets.flatMap(({ callee, args }) => {
    if (callee.kind === 'class' && call.isNew) {
      const holder = lineageOf(flow, callee).classes.find(({ node }) => node.construct);
      const self = [construct(callee, args, frame.at(call))];
      return holder?.node.construct === fn ? [{ callee: { kind: 'function' as const, fn, closure: holder.frame, self }, args }] : [];
    }
    const value = isIt(callee) ? callee : unwrapped(flow, callee, fn);
    return value ? [{ callee: value, args }] : [];
  });
  if (runs.length > 0) return runs;
  const [first] = call.args;
  const elements = first && nameOf(first) !== undefined ? elementArguments(flow, frame, call) : undefined;
  if (first && elements)
    return evaluate(flow, first, frame)
      .filter(isIt)
      .map((callee) => ({ callee, args: elements }));
  if (!targets.every(({ callee }) => isLostCallee(callee))) return [];
  return byReceiverName(flow, call, fn)
    .filter(isIt)
    .map((callee) => ({ callee, args: argumentsOf(flow, call.args, frame) }));
}

/** The calls that run a function: found by its names, confirmed by evaluation. */
export function callersOf(flow: Flow, fn: Fn): readonly Call[] {
  return flow.settle<readonly Call[]>(
    'callers',
    fn,
    () =>
      flow
        .question(() => [...new Set(candidateCalls(flow, fn))])
        .filter((call) => flow.question(() => runsOf(flow, call, flow.open(call.fn), fn).length > 0)),
    [],
  );
}
