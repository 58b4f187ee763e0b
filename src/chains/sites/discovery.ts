import {
  carriersIn,
  each,
  evaluate,
  fieldsBehind,
  holdersOf,
  isOfPackage,
  keptUnder,
  parameterBehind,
  lift,
  memberOf,
  tagsOf,
  taintOf,
  targetsOf,
  type ApiNode,
  type Flow,
  type Frame,
  type Handles,
  type Reading,
  type Taint,
  type Value,
  type Values,
} from '../../flow';
import { guessHandleByField, guessHandleByMethod, guessHandleByName } from '../../heuristics/library-handle';
import { isLogMethod } from '../../heuristics/log-method';
import { hasWord, wordsOf } from '../../heuristics/words';
import { withoutBrowserScripts } from '../../index/browser-code';
import { filesImporting, filesImportingPackage } from '../../index/module-graph';
import { filesCalling, receiversOfMethod } from '../../index/searches';
import { accessPath, type AccessPath } from '../../libraries/access-path';
import type { Library, SiteRule } from '../../libraries/library';
import type { Guess } from '../../model/guess';
import { defineQuery } from '../../query/define';
import { nameOf, rootOf, uncast } from '../../syntax/names';
import type { Call, Expr, Module } from '../../syntax/tree';
import { isReproduction } from '../../workspace/file-kinds';
import { runsOnlyUnderTest } from './under-test';

/** Method names that any code uses. A file is not parsed only because it calls one. */
const COMMON_NAMES = new Set(
  `add process on once send emit create get run start execute insert fetch publish subscribe request schedule now every define work consume
  clean register registerAsync forRoot forRootAsync query trigger invoke task from set next batch enqueue receive timer`.split(/\s+/),
);

const paths = new WeakMap<object, AccessPath>();

function pathOf(rule: SiteRule<unknown>): AccessPath {
  let path = paths.get(rule);
  if (!path) paths.set(rule, (path = accessPath(rule.at)));
  return path;
}

const rulesOf = (library: Library): SiteRule<unknown>[] => [...library.producers, ...library.consumers, ...(library.setups ?? [])];

/** Stands for a receiver that could not be followed. */
const LOST = '?().';
const isMethod = ({ at }: SiteRule<unknown>): boolean => /[)>*}]\.[^.]+$/.test(at);

export function fits(library: Library, rule: SiteRule<unknown>, callee: Value): callee is ApiNode {
  if (callee.kind !== 'external' || !isOfPackage(callee.package, rule.from ? [rule.from] : library.packages)) return false;
  if (!callee.path.startsWith(LOST)) return pathOf(rule).matches.test(callee.path);
  const name = callee.path.slice(LOST.length);
  const takes = (candidate: SiteRule<unknown>): boolean => isMethod(candidate) && pathOf(candidate).names.includes(name);
  return [library.producers, library.consumers, library.setups ?? []].some(
    (rules: readonly SiteRule<unknown>[]) => rules.find(takes) === rule,
  );
}

export const isUsed = (flow: Flow, library: Library): boolean =>
  library.packages.some((name) => filesImportingPackage(flow, name).length > 0) || library.provided?.(flow) !== undefined;

/** A call into a library. */
export interface LibrarySite {
  call: Call;
  /** What the callee is, where the call's own function does not tell: it comes from the callers, or from the receiver's name. */
  assumed: Values;
  guess?: Guess;
  /** The call is handed the library's function, and what that is called with is not known. */
  isPassed?: boolean;
}

function calleesOf(flow: Flow, call: Call, frame: Frame): Values {
  return targetsOf(flow, call, frame).map(({ callee }) => callee);
}

/** The names in a receiver: `this`, `mail` and `get` in `this.mail.get(key)`. */
function namesIn(expr: Expr): string[] {
  const inner = uncast(expr);
  if (inner.kind === 'call') return namesIn(inner.callee);
  return inner.kind === 'member' ? [...namesIn(inner.object), inner.name ?? ''] : inner.kind === 'ref' ? [inner.name] : [];
}

/** The name by which a call's receiver looks like one of the library's handles. */
const likelyReceiver = ({ receivers = [] }: Library, { callee }: Call): string | undefined =>
  callee.kind === 'member' ? namesIn(callee.object).findLast((name) => hasWord(name, receivers)) : undefined;

/** What a framework hands to a callback, such as a request's context, holds the application's own things. */
const isUnfollowed = (callee: Value): boolean =>
  callee.kind === 'unknown' || (callee.kind === 'external' && /<[\w:]+>(\.\w+){2,}$/.test(callee.path));
const isRecordSent = ({ name, args: [first] }: Call): boolean =>
  name === 'send' && first?.kind === 'object' && first.properties.some((property) => property.name === 'topic');

const isOwnCallee = (library: Library, callee: Value): boolean => rulesOf(library).some((rule) => fits(library, rule, callee));

/** The library's method that some caller has a call run, by what it passes in. */
function passedIn(flow: Flow, library: Library, call: Call): Value | undefined {
  const isFact = (callee: Value): boolean => isOwnCallee(library, callee) && !callee.guess;
  const read = (frame: Frame): (Reading & { callees: Values })[] => {
    const callees = calleesOf(flow, call, frame);
    return [{ fields: [callees.map((callee) => (isFact(callee) ? HANDLE : callee))], callees }];
  };
  return lift(flow, call, { limit: 'passers', anyWay: true, isQuick: true, read })
    .flatMap(({ reading }) => reading.callees)
    .find(isFact);
}

/** For `context.lanes.mail.add()`: the one handle that is kept under `mail` anywhere, or else under `lanes` and there under `mail`. */
function keptHandle(flow: Flow, library: Library, call: Call, receiver: Expr): LibrarySite | undefined {
  const fields = fieldsBehind(receiver);
  if (fields.length === 0) return undefined;
  const importing = library.packages.flatMap((name) => filesImportingPackage(flow, name));
  const near = new Set([...importing, ...importing.flatMap((file) => filesImporting(flow, file))]);
  const path = [call.name];
  for (const field of fields.toReversed()) {
    const callees = path.reduce((values, name) => each(values, (value) => memberOf(flow, value, name)), keptUnder(flow, field, near));
    const assumed = callees.filter((callee) => isOwnCallee(library, callee));
    if (assumed.length === 1) return { call, assumed, guess: guessHandleByField(field) };
    path.unshift(field);
  }
  return undefined;
}

/** What is left where no fact tells what a call's receiver is. */
function guessedSite(flow: Flow, library: Library, call: Call, callees: Values): LibrarySite | undefined {
  const frame = flow.open(call.fn);
  const receiver = call.callee.kind === 'member' ? call.callee.object : undefined;
  const isMade = (value: Value): boolean => value.kind === 'external' && value.last?.call?.isNew === true && value.path.endsWith(')');
  const kept = receiver && !evaluate(flow, receiver, frame).some(isMade) ? keptHandle(flow, library, call, receiver) : undefined;
  if (kept) return kept;

  const name = (receiver && nameOf(receiver)) ?? '';
  const { assumes, spelled } = library;
  const isOwnMethod =
    rulesOf(library).some((rule) => rule.byName && pathOf(rule).names.includes(call.name)) &&
    callees.every(({ kind }) => kind !== 'external');
  const isOwnReceiver =
    wordsOf(name).at(-1) === assumes && name !== '' && (call.args.length > 1 || isRecordSent(call)) && callees.every(isUnfollowed);
  const isSpelled = spelled?.methods.includes(call.name) === true && hasWord(name, [spelled.receiver]);
  const assumed: ApiNode = {
    kind: 'external',
    package: library.packages[0] ?? '',
    path: LOST + call.name,
    at: receiver && frame.at(receiver),
  };
  if (!(isOwnMethod || isOwnReceiver || isSpelled) || !isOwnCallee(library, assumed)) return undefined;
  return {
    call,
    assumed: [assumed],
    guess: isOwnMethod ? guessHandleByMethod(call.name, library.name) : guessHandleByName(name, library.name),
  };
}

/** Undefined where the call is not one into the library. With `foundByName`, nothing but its receiver's name led to the call. */
const recognise = defineQuery(
  { onCycle: undefined },
  (flow: Flow, call: Call, library: Library, foundByName: boolean): LibrarySite | undefined =>
    flow.query(() => {
      const guess = foundByName ? guessHandleByName(likelyReceiver(library, call) ?? '', library.name) : undefined;
      const callees = calleesOf(flow, call, flow.open(call.fn));
      const own = callees.filter((callee) => isOwnCallee(library, callee));
      if (own.some((callee) => !callee.guess)) return { call, assumed: [], guess };
      const isLost = (callee: Value): boolean =>
        callee.kind === 'unknown' ||
        callee.kind === 'typed' ||
        callee.kind === 'constant' ||
        (callee.kind === 'external' && callee.path.includes('.'));
      // `CronJob.from` is called on an import, and never on what a call returns, as in `db.select().from`.
      const isChained = call.callee.kind === 'member' && call.callee.object.kind === 'call';
      const mayBe = (rule: SiteRule<unknown>): boolean => pathOf(rule).names.includes(call.name) && (!isChained || /[(<*]/.test(rule.at));
      if (!callees.every(isLost) || !rulesOf(library).some(mayBe)) return undefined;

      const { dependsOn } = tagsOf(callees.filter((callee) => callee.kind !== 'external' || callee.guess));
      const given = dependsOn && passedIn(flow, library, call);
      if (given?.kind === 'external')
        return { call, assumed: [{ ...given, dependsOn, trail: undefined, last: withoutArguments(given.last) }], guess };
      return own.length > 0 ? { call, assumed: [], guess: own[0]?.guess } : guessedSite(flow, library, call, callees);
    }),
);

const HANDLE: Value = { kind: 'constant', value: 'handle' };

/** A handle that callers pass in is known at the call as if by its type: how it was made is theirs to say. */
function withoutArguments(invocation: ApiNode['last']): ApiNode['last'] {
  return invocation && { path: invocation.path, previous: withoutArguments(invocation.previous) };
}

export const handlesOf = defineQuery({ onCycle: undefined as never }, (_flow: Flow, library: Library): Handles => {
  const rules = rulesOf(library);
  // No handle leads to what another package exports, so its calls are searched for by name, as those of methods are.
  const isForeign = ({ from }: SiteRule<unknown>): boolean => from !== undefined && !isOfPackage(from, library.packages);
  return {
    packages: library.packages,
    isHandle: (value) =>
      isOfPackage(value.package, library.packages) &&
      !value.guess &&
      (value.path === '' || rules.some((rule) => pathOf(rule).leadsTo.test(value.path))),
    methods: [...new Set(rules.filter((rule) => isMethod(rule) || isForeign(rule)).flatMap((rule) => pathOf(rule).names))],
  };
});

/** A call that is handed one of a proxy's functions, to call it in turn: `withRetries(activities.charge, order)`. */
function passingSite(flow: Flow, library: Library, call: Call, taint: Taint): LibrarySite | undefined {
  const byAnyName = library.producers.filter(({ at }) => at.endsWith('*'));
  const assumed = call.args
    .filter((arg) => (arg.kind === 'ref' || arg.kind === 'member') && taint.holds(arg))
    .flatMap((arg) => flow.query(() => flow.withoutCallerSearch(() => evaluate(flow, arg, flow.open(call.fn)))))
    .filter((value): value is ApiNode => byAnyName.some((rule) => fits(library, rule, value)));
  return assumed.length > 0 && !isLogMethod(call.name) ? { call, assumed, isPassed: true } : undefined;
}

/** `deps.lane.add(…)` or `deps.open().add(…)`, where `deps` may have a type of the application's own that names no library. */
function isOfDependency({ callee }: Call): boolean {
  const given = callee.kind === 'member' ? parameterBehind(callee.object) : undefined;
  return given !== undefined && given.fn.passedTo === undefined;
}

/** How a file is tied to a library: it is passed a handle, it can get hold of one in another way, or not at all. */
type Tie = 'given' | 'holder' | 'none';

const sitesIn = defineQuery(
  { onCycle: [] },
  (flow: Flow, module: Module, library: Library, tie: Tie, carriers: string): readonly LibrarySite[] => {
    const rules = rulesOf(library);
    const taint = taintOf(flow, module, handlesOf(flow, library), carriers);
    const names = new Set(rules.flatMap((rule) => pathOf(rule).names));
    const hasOpenName = rules.some(({ at }) => at.endsWith('*'));
    const isTyped = /\.[cm]?tsx?$/.test(module.file);
    const isTied = (call: Call): boolean => {
      if (!names.has(call.name))
        return (
          call.name === 'super' ||
          (!call.appliesDecorator && (call.callee.kind !== 'member' || call.isNew || hasOpenName) && taint.holds(call.callee))
        );
      if (!COMMON_NAMES.has(call.name) || tie === 'given' || taint.holds(call.callee)) return true;
      // In TypeScript, what neither an import nor a type ties to the library is someone else's `add` or `send`, unless it is handed in.
      return tie === 'holder' && (!isTyped || ['this', 'super'].includes(rootOf(call.callee).kind) || isOfDependency(call));
    };
    return module.calls.flatMap((call) => {
      const foundByName = !isTied(call);
      const mayBeOwn = !foundByName || (names.has(call.name) && likelyReceiver(library, call));
      const site =
        (mayBeOwn ? recognise(flow, call, library, foundByName) : undefined) ??
        (hasOpenName ? passingSite(flow, library, call, taint) : undefined);
      return site && !runsOnlyUnderTest(flow, call) ? [site] : [];
    });
  },
);

/** Every call into a library: found by following its handles and by searching the text, and confirmed by evaluation. */
export function librarySites(flow: Flow, library: Library): LibrarySite[] {
  const handles = handlesOf(flow, library);
  const { files, given, carriers } = holdersOf(flow, handles);
  const { receivers = [] } = library;
  const looksLikeOurs = (file: string, method: string): boolean =>
    receiversOfMethod(flow, file, method).some((name) => hasWord(name, receivers));
  const others = handles.methods.flatMap((method) =>
    !COMMON_NAMES.has(method)
      ? filesCalling(flow, method)
      : receivers.length > 0
        ? filesCalling(flow, method).filter((file) => looksLikeOurs(file, method))
        : [],
  );
  const provided = new Set(library.provided?.(flow)?.files);
  return [...new Set([...files, ...withoutBrowserScripts(flow, others), ...provided])].sort().flatMap((file) => {
    const module = flow.module(file);
    const tie = given.has(file) || provided.has(file) ? 'given' : files.has(file) ? 'holder' : 'none';
    return module && !isReproduction(module.text) ? sitesIn(flow, module, library, tie, carriersIn(flow, file, carriers)) : [];
  });
}
