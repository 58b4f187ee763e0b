import { targetsOf } from '../../flow/calls';
import { evaluate } from '../../flow/evaluate';
import type { Flow } from '../../flow/flow';
import type { Frame } from '../../flow/frame';
import { type Taint, holdersOf, isOfPackage, withTaint } from '../../flow/holders';
import { lift } from '../../flow/lifting';
import { valuesNamed } from '../../flow/named-values';
import { filesImportingPackage } from '../../flow/packages/usages';
import { type External, type Value, type Values, each, tagsOf } from '../../flow/value';
import { memberOf } from '../../flow/members';
import { type AccessPath, accessPath } from '../../libraries/access-path';
import type { Library, SiteRule } from '../../libraries/library';
import { nameOf, rootOf } from '../../syntax/names';
import { codeOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';

/** Method names that any code uses. A file is not parsed only because it calls one. */
const COMMON_NAMES = new Set([
  'add',
  'process',
  'on',
  'once',
  'send',
  'emit',
  'create',
  'get',
  'run',
  'start',
  'execute',
  'insert',
  'fetch',
  'publish',
  'subscribe',
  'request',
  'schedule',
  'now',
  'every',
  'define',
  'work',
  'consume',
  'clean',
  'register',
  'registerAsync',
  'forRoot',
  'forRootAsync',
  'query',
  'trigger',
  'invoke',
  'task',
]);

/** A longer JavaScript file is a copy of someone else's, unless it holds a handle. */
const MAX_HAND_WRITTEN = 300_000;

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

export function fits(library: Library, rule: SiteRule<unknown>, callee: Value): callee is External {
  if (callee.kind !== 'external' || !isOfPackage(callee.package, rule.from ? [rule.from] : library.packages)) return false;
  if (!callee.path.startsWith(LOST)) return pathOf(rule).matches.test(callee.path);
  const name = callee.path.slice(LOST.length);
  const takes = (candidate: SiteRule<unknown>): boolean => isMethod(candidate) && pathOf(candidate).names.includes(name);
  return [library.producers, library.consumers, library.setups ?? []].some(
    (rules: readonly SiteRule<unknown>[]) => rules.find(takes) === rule,
  );
}

export const isUsed = (flow: Flow, library: Library): boolean =>
  library.packages.some((name) => filesImportingPackage(flow, name).length > 0);

/** A call into a library. */
export interface LibrarySite {
  call: Call;
  /** What the callee is, where the call's own function does not tell: it comes from the callers, or from the receiver's name. */
  assumed: Values;
}

/** The files that may call the library: those that hold its handles, and those whose text looks as if they did. */
function candidateFiles(flow: Flow, library: Library, holders: readonly string[]): string[] {
  const names = new Set(
    rulesOf(library)
      .filter(({ at }) => /\.[^.]+$/.test(at))
      .flatMap((rule) => pathOf(rule).names),
  );
  const likely = [...names].flatMap((name) => {
    if (!COMMON_NAMES.has(name)) return flow.search(name, new RegExp(String.raw`\b${name}\s*[(<]`));
    return library.receivers
      ? flow.search(
          name,
          new RegExp(
            String.raw`\.${name}\s*[(<](?<=(?:${library.receivers})\w{0,20}(?:\(\)|\[[^\]\n]{1,40}\]|\.\w{1,40})?[!?]?\s{0,20}\.${name}\s*[(<])`,
            'i',
          ),
        )
      : [];
  });
  const isBundle = (file: string): boolean => /\.[cm]?js$/.test(file) && flow.text(file).length > MAX_HAND_WRITTEN;
  return [...new Set([...holders, ...likely.filter((file) => !isBundle(file))])].sort();
}

function calleesOf(flow: Flow, call: Call, frame: Frame): Values {
  return targetsOf(flow, call, frame).map(({ callee }) => callee);
}

const looksLikeOurs = ({ receivers }: Library, { callee, fn }: Call): boolean =>
  receivers !== undefined && callee.kind === 'member' && new RegExp(receivers, 'i').test(codeOf(fn.module, callee.object));

/** What a framework hands to a callback, such as a request's context, holds the application's own things. */
const isUnfollowed = (callee: Value): boolean =>
  callee.kind === 'unknown' || (callee.kind === 'external' && /<[\w:]+>(\.\w+){2,}$/.test(callee.path));
const isRecordSent = ({ name, args: [first] }: Call): boolean =>
  name === 'send' && first?.kind === 'object' && first.properties.some((property) => property.name === 'topic');

/** Undefined where the call is not one into the library. */
function recognise(flow: Flow, library: Library, call: Call, isInHolder: boolean): LibrarySite | undefined {
  const rules = rulesOf(library);
  const isOurs = (callee: Value): boolean => rules.some((rule) => fits(library, rule, callee));
  const frame = flow.open(call.fn);
  const callees = calleesOf(flow, call, frame);
  if (callees.some(isOurs)) return { call, assumed: [] };
  const lost = callees.filter(
    (callee) =>
      callee.kind === 'unknown' ||
      callee.kind === 'typed' ||
      (callee.kind === 'external' && callee.path.includes('.')) ||
      callee.kind === 'constant',
  );
  const receiver = call.callee.kind === 'member' ? call.callee.object : undefined;
  // `CronJob.from` is called on an import, and never on what a call returns, as in `db.select().from`.
  const mayBe = (rule: SiteRule<unknown>): boolean =>
    pathOf(rule).names.includes(call.name) && (receiver?.kind !== 'call' || /[(<*]/.test(rule.at));
  if (lost.length < callees.length || !rules.some(mayBe)) return undefined;

  const { needs } = tagsOf(lost.filter(({ kind }) => kind !== 'external'));
  const isWorthAsking = isInHolder || !COMMON_NAMES.has(call.name) || looksLikeOurs(library, call);
  const passed =
    needs && isWorthAsking
      ? lift(flow, call, {
          maxSteps: 4,
          anyWay: true,
          read: (run) => [
            {
              fields: [calleesOf(flow, call, run).map((callee) => (isOurs(callee) ? HANDLE : callee))],
              callees: calleesOf(flow, call, run),
            },
          ],
        })
      : [];
  const given = passed.flatMap(({ reading }) => reading.callees).find(isOurs);
  if (given?.kind === 'external') return { call, assumed: [{ ...given, needs, trail: undefined, last: withoutArguments(given.last) }] };

  const isLost =
    receiver &&
    evaluate(flow, receiver, frame).every((value) => value.kind !== 'external' || !value.last?.call?.isNew || !value.path.endsWith(')'));
  const name = receiver?.kind === 'member' || receiver?.kind === 'ref' ? nameOf(receiver) : undefined;
  const byReceiver =
    isLost && name !== undefined && looksLikeOurs(library, call)
      ? each(valuesNamed(flow, name), (value) => memberOf(flow, value, call.name)).filter(isOurs)
      : [];
  if (byReceiver.length === 1) return { call, assumed: byReceiver };

  const isOwnName =
    rules.some((rule) => rule.byName && pathOf(rule).names.includes(call.name)) && callees.every(({ kind }) => kind !== 'external');
  const isOwnReceiver =
    library.assumes !== undefined &&
    name?.toLowerCase().endsWith(library.assumes) &&
    (call.args.length > 1 || isRecordSent(call)) &&
    callees.every(isUnfollowed);
  const isSpelled = library.spelled?.test(call.fn.module.text.slice(call.callee.start, call.callee.end)) === true;
  const assumed: External = {
    kind: 'external',
    package: library.packages[0] ?? '',
    path: LOST + call.name,
    at: receiver && frame.at(receiver),
  };
  return (isOwnName || isOwnReceiver || isSpelled) && isOurs(assumed) ? { call, assumed: [assumed] } : undefined;
}

const HANDLE: Value = { kind: 'constant', value: 'handle' };

/** A handle that callers pass in is known at the call as if by its type: how it was made is theirs to say. */
function withoutArguments(invocation: External['last']): External['last'] {
  return invocation && { path: invocation.path, previous: withoutArguments(invocation.previous) };
}

/** Every call into a library: found by searching the text, confirmed by evaluation. */
export function librarySites(flow: Flow, library: Library): LibrarySite[] {
  const rules = rulesOf(library);
  const isHandle = (value: External): boolean =>
    isOfPackage(value.package, library.packages) && rules.some((rule) => pathOf(rule).leadsTo.test(value.path));
  const { files, carriers } = holdersOf(flow, library.packages, isHandle);
  const names = new Set(rules.flatMap((rule) => pathOf(rule).names));
  const topic = `site ${library.packages.join()}`;
  return candidateFiles(flow, library, files).flatMap((file) => {
    const module = flow.module(file);
    if (!module) return [];
    const isHolder = files.includes(file);
    const hasOpenName = rules.some(({ at }) => at.endsWith('*'));
    const mayBeOurs = (call: Call, taint: Taint): boolean => {
      if (!names.has(call.name))
        return call.name === 'super' || ((call.callee.kind !== 'member' || call.isNew || hasOpenName) && taint.holds(call.callee));
      // In TypeScript, what neither an import nor a type ties to the library is someone else's `add` or `send`.
      return (
        !COMMON_NAMES.has(call.name) ||
        !/\.[cm]?tsx?$/.test(file) ||
        rootOf(call.callee).kind === 'this' ||
        looksLikeOurs(library, call) ||
        taint.holds(call.callee)
      );
    };
    const calls = withTaint(flow, 'calls', module, library.packages, carriers, (taint) =>
      module.calls.filter((call) => mayBeOurs(call, taint)),
    );
    return calls.flatMap(
      (call) =>
        flow.remember(`${topic} ${isHolder}`, call, () => flow.question(() => recognise(flow, library, call, isHolder)), undefined) ?? [],
    );
  });
}
