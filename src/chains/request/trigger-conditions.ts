// A trigger reads as if it always led to the enqueue. These are the things that may keep it from doing so.
import type { Flow } from '../../flow';
import { mayBeConvention } from '../../heuristics/function-role';
import { filesNaming } from '../../index/searches';
import type { Trigger } from '../../model/chain';
import { nameOf, withNested } from '../../syntax/names';
import type { Call, Fn, Read } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { branchesAround, conditionsOf, isDecorated, startBranches } from '../worker/conditions';
import type { TriggerFacts } from './triggers';

/** With a second call of the same function, the way goes on whichever branch is taken. */
export const isOnlyCall = (call: Call): boolean => !call.fn.calls.some((other) => other !== call && other.name === call.name);

/** Any request may be turned down on its way, so there only variables are news. A schedule is expected to enqueue each time. */
export function conditionsOn(flow: Flow, { trigger, hops, registration = [] }: TriggerFacts): Trigger['conditions'] {
  const onPath = hops
    .slice(0, -1)
    .filter(({ call }) => isOnlyCall(call))
    .flatMap(({ call }) => branchesAround(flow, call))
    .filter(({ env }) => env.length > 0 || trigger.kind === 'schedule');
  return conditionsOf([...startBranches(flow, registration), ...onPath]);
}

/** It runs only if the application calls it. A framework may call a decorated method, a default export or an object's hook. */
export function needsCaller(fn: Fn): boolean {
  const { home, owner, parent, passedTo } = fn;
  if (!home || !parent || passedTo || isDecorated(fn) || mayBeConvention(home.name)) return false;
  if (owner?.kind !== 'class') return home.kind !== 'property';
  const isPrivate = owner.members.some((member) => member.fn === fn && member.isPrivate);
  return isPrivate || owner.implements.length === 0;
}

/** Some code has a function's name, other than to define and export it. */
export function isMentioned(flow: Flow, { home, module }: Fn): boolean {
  const name = home?.name ?? '';
  const exported = [...module.assigned, ...module.exports.values()].filter(({ kind }) => kind === 'object' || kind === 'ref');
  const isUse = (read: Read): boolean =>
    nameOf(read.expr) === name && (read.fn.parent !== undefined || !exported.some((expr) => contains(expr, read)));
  return filesNaming(flow, name).some((file) => file !== module.file) || withNested(module.main).some(({ reads }) => reads.some(isUse));
}
