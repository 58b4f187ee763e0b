import { evaluate } from '../../flow/evaluate';
import type { Flow } from '../../flow/flow';
import type { Value } from '../../flow/value';
import type { UnsharedState } from '../../model/worker';
import { nameOf, thisOwner, uncast } from '../../syntax/names';
import { uniqueBy } from '../order';
import type { EffectFacts } from './facts';
import { type Reach, calleeName, reported, stepsOf } from './reach';
import type { CallStep } from './step';

const MAX_OF_A_KIND = 5;
const MEMORY_PACKAGE = /^(lru-cache|quick-lru|node-cache|memory-cache|@isaacs\/ttlcache)$/;
const LOCAL_TIME =
  /^((get|set)(Hours|Date|Day|Month|FullYear)|getTimezoneOffset|toLocale(Date|Time)String|startOf(Day|Week|Month)?|endOf(Day|Week|Month)?)$/;

/** A store that starts empty and outlives a call. */
function isStore(value: Value): boolean {
  if (value.kind === 'external') return MEMORY_PACKAGE.test(value.package);
  if ((value.kind !== 'table' && value.kind !== 'list') || !value.node?.isNew || value.node.args.length > 0) return false;
  return !value.node.fn.parent || (value.node.fn.calls.length === 1 && thisOwner(value.node.fn).owner?.kind === 'class');
}

function storeRead(flow: Flow, { op: { name, callee }, frame }: CallStep): string | undefined {
  const receiver = callee.kind === 'member' && (name === 'get' || name === 'has') ? uncast(callee.object) : undefined;
  const isLasting = receiver?.kind === 'ref' ? receiver.binding?.topLevel : receiver?.kind === 'member' && receiver.object.kind === 'this';
  return receiver && isLasting && flow.question(() => evaluate(flow, receiver, frame), 600).some(isStore) ? nameOf(receiver) : undefined;
}

function clockRead({ op }: CallStep): string | undefined {
  if (op.isNew) return op.name === 'Date' && op.args.length === 0 ? 'new Date()' : undefined;
  if (op.name === 'now') return calleeName(op) === 'Date.now' ? 'Date.now()' : undefined;
  return LOCAL_TIME.test(op.name) ? `${op.name}()` : undefined;
}

/** What the handler takes from its own process or machine: stores in memory, local files, the clock and its time zone. */
export function unsharedStateOf(flow: Flow, reach: Reach, effects: readonly EffectFacts[]): UnsharedState[] {
  const calls = stepsOf(reach, 'call');
  const listed = (kind: UnsharedState['kind'], nameAt: (step: CallStep) => string | undefined): UnsharedState[] =>
    uniqueBy(
      calls.flatMap((reached) => [nameAt(reached.step) ?? []].flat().map((name) => ({ name, reached }))),
      ({ name }) => name,
    )
      .slice(0, MAX_OF_A_KIND)
      .map(({ name, reached }) => ({ ...reported(reached), kind, name }));
  const files = effects
    .filter(({ effect }) => effect.kind === 'file')
    .map(({ effect: { kind: _, writes: _writes, order: _order, inLoop: _inLoop, ...effect }, path }): UnsharedState => ({
      ...effect,
      kind: 'file',
      name: path ?? effect.name,
    }));
  return [
    ...listed('memory', (step) => storeRead(flow, step)),
    ...uniqueBy(files, ({ name }) => name).slice(0, MAX_OF_A_KIND),
    ...listed('clock', clockRead),
  ];
}
