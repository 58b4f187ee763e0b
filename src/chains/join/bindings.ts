import { CONFIG_FILE } from '../../workspace/file-kinds';
import { itemsOf } from '../../deployment/yaml';
import { jsonOf } from '../../deployment/json';
import { type Flow } from '../../flow';
import { LIBRARIES } from '../../libraries';
import type { QueueBinding, Name } from '../../libraries/library';
import { groupBy } from '../../model/lists';
import { message } from '../../model/message';
import type { Skipped } from '../../model/report';
import { LIMITS } from '../../query/limits';
import { joinPath } from '../../workspace/paths';
import { inHouseLibraries } from '../sites/in-house';
import { isKnown, keyOf } from '../sites/names';
import { modelContextOf } from './endpoints';
import type { ConsumerEndpoint } from './join';

function configuredBindings({ workspace }: Flow, root: string): QueueBinding[] {
  const file = joinPath(root, CONFIG_FILE);
  const end = (id: string): { library: string; queue: Name } => ({
    library: id.slice(0, id.indexOf(':')),
    queue: { text: id.slice(id.indexOf(':') + 1) },
  });
  return workspace.configOf(joinPath(root, 'package.json')).bindings.map(({ from, to, job }, index) => {
    const { line = 1, column } = itemsOf(jsonOf(workspace, file), 'bindings')[index]?.at ?? {};
    return { from: { ...end(from), job: job ?? null }, to: end(to), place: { file, line, column } };
  });
}

function bindingsOf(flow: Flow): QueueBinding[] {
  return [
    ...[...LIBRARIES, ...inHouseLibraries(flow)].flatMap((library) =>
      flow.query(() => library.bindings?.(modelContextOf(flow, library, '', '')) ?? []),
    ),
    ...flow.workspace.roots.flatMap((root) => configuredBindings(flow, root)),
  ];
}

const addressOf = ({ library, queue }: QueueBinding['to']): string => `${library}:${keyOf(queue)}`;

/** A consumer as the producers at the far end of a binding see it. It is registered where the binding is made. */
function through({ from, place, keepsPlace, guess, retry }: QueueBinding, end: ConsumerEndpoint): ConsumerEndpoint {
  const isNamed = from.job !== null && !from.accepts;
  const isLabel = end.takes === 'named' && from.job === null;
  return {
    ...end,
    ...(isLabel ? { library: from.library, queue: from.queue } : { ...from, takes: isNamed ? 'named' : 'all' }),
    place: keepsPlace ? end.place : place,
    group: end.group ?? end.queue.text,
    bound: { to: end.bound?.to ?? end, guess: guess ?? end.bound?.guess, retry: end.bound?.retry ?? retry },
  };
}

/**
 * Adds each consumer again at every destination that is bound to its queue. Within one library, its own queue is then worth a chain
 * only if something sends there directly.
 */
export function withBoundConsumers(flow: Flow, consumers: readonly ConsumerEndpoint[], onCut: (line: Skipped) => void): ConsumerEndpoint[] {
  const known = bindingsOf(flow).filter(({ from, to }) => isKnown(from.queue) && isKnown(to.queue) && addressOf(from) !== addressOf(to));
  const byTarget = groupBy(known, ({ to }) => addressOf(to));
  const upstream = (end: ConsumerEndpoint, taken: readonly QueueBinding[]): ConsumerEndpoint[] => {
    const feeding = (byTarget.get(addressOf(end)) ?? []).filter(
      (binding) => !taken.includes(binding) && (end.takes !== 'named' || binding.from.job === null || binding.from.job === end.job),
    );
    if (taken.length < LIMITS.bindings) return feeding.flatMap((binding) => withUpstream(through(binding, end), [...taken, binding]));
    for (const {
      place: { file, line },
      from,
    } of feeding)
      onCut({ file, line, reason: message('links.limit.bindings', { limit: LIMITS.bindings, code: addressOf(from) }) });
    return [];
  };
  const withUpstream = (end: ConsumerEndpoint, taken: readonly QueueBinding[]): ConsumerEndpoint[] => {
    const bound = upstream(end, taken);
    return bound.length > 0
      ? [{ ...end, isFed: true, onlyIfFed: bound.every((other) => other.site.library.name === other.library) }, ...bound]
      : [end];
  };
  return consumers.flatMap((end) => withUpstream(end, []));
}
