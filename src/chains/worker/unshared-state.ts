import { evaluate, type Flow, type Frame, type Value } from '../../flow';
import { hasWord } from '../../heuristics/words';
import { uniqueBy } from '../../model/lists';
import type { UnsharedState } from '../../model/worker';
import { nameOf, thisOwner, uncast } from '../../syntax/names';
import { publicFunctionName } from '../../syntax/public-names';
import type { Call, Fn } from '../../syntax/tree';
import type { EffectFacts } from './facts';
import { calleeName, reported, stepsOf, type Reach } from './reach';
import type { CallStep } from './step';

const MEMORY_PACKAGE = /^(lru-cache|quick-lru|node-cache|memory-cache|@isaacs\/ttlcache)$/;
const LOCAL_TIME =
  /^((get|set)(Hours|Date|Day|Month|FullYear)|getTimezoneOffset|toLocale(Date|Time)String|startOf(Day|Week|Month)?|endOf(Day|Week|Month)?)$/;
/** Every name that `storeRead` or `clockRead` looks for. */
const TELLING = new RegExp(`^(get|has|now)$|${LOCAL_TIME.source}`);

/** A store that starts empty and outlives a call. */
function isStore(value: Value): boolean {
  if (value.kind === 'external') return MEMORY_PACKAGE.test(value.package);
  if ((value.kind !== 'table' && value.kind !== 'list') || !value.node?.isNew || value.node.args.length > 0) return false;
  return !value.node.fn.parent || (value.node.fn.calls.length === 1 && thisOwner(value.node.fn).owner?.kind === 'class');
}

function isMadeForJob(fn: Fn, { self = [] }: Frame, made: ReadonlySet<string>): boolean {
  const { owner, isStatic } = thisOwner(fn);
  const names = [owner, ...self.map((value) => (value.kind === 'instance' ? value.of.node : undefined))].flatMap((one) =>
    one?.kind === 'class' ? [one.name] : [],
  );
  return !isStatic && names.some((name) => made.has(name));
}

/** `made` names the classes that the handler makes objects of, whose fields last no longer than the job. */
function storeRead(flow: Flow, { op: { name, callee, fn }, frame }: CallStep, made: ReadonlySet<string>): string | undefined {
  const receiver = callee.kind === 'member' && (name === 'get' || name === 'has') ? uncast(callee.object) : undefined;
  const isField = receiver?.kind === 'member' && receiver.object.kind === 'this';
  const isLasting = receiver?.kind === 'ref' ? receiver.binding?.topLevel : isField && !isMadeForJob(fn, frame, made);
  return receiver && isLasting && flow.withoutCallerSearch(() => evaluate(flow, receiver, frame)).some(isStore)
    ? nameOf(receiver)
    : undefined;
}

function clockRead({ op }: CallStep): string | undefined {
  if (op.isNew) return op.name === 'Date' && op.args.length === 0 ? 'new Date()' : undefined;
  if (op.name === 'now') return calleeName(op) === 'Date.now' ? 'Date.now()' : undefined;
  return LOCAL_TIME.test(op.name) ? `${op.name}()` : undefined;
}

/** What the handler takes from its own process or machine: stores in memory, local files, the clock and its time zone. */
export function unsharedStateOf(flow: Flow, reach: Reach, effects: readonly EffectFacts[]): UnsharedState[] {
  const calls = uniqueBy(stepsOf(reach, 'call'), ({ step }) => step).filter(({ step: { op } }) => op.isNew || TELLING.test(op.name));
  const isOnce = (op: Call): boolean => hasWord(publicFunctionName(op.fn), ['instance', 'singleton']);
  const made = new Set(calls.flatMap(({ step: { op } }) => (op.isNew && !isOnce(op) ? [op.name] : [])));
  const listed = (kind: UnsharedState['kind'], nameAt: (step: CallStep) => string | undefined): UnsharedState[] =>
    uniqueBy(
      calls.filter(({ step }) => nameAt(step) !== undefined).map((reached) => ({ name: nameAt(reached.step) ?? '', reached })),
      ({ name }) => name,
    ).map(({ name, reached }) => ({ ...reported(reached), kind, name }));
  const files = effects
    .filter(({ effect }) => effect.kind === 'file')
    .map(
      ({
        effect: { kind: _, writes: _writes, order: _order, inLoop: _inLoop, onFailure: _onFailure, condition: _condition, ...effect },
        path,
      }): UnsharedState => ({
        ...effect,
        kind: 'file',
        name: path ?? effect.name,
      }),
    );
  return [
    ...listed('memory', (step) => storeRead(flow, step, made)),
    ...uniqueBy(files, ({ name }) => name),
    ...listed('clock', clockRead),
  ];
}
