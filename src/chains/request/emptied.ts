// A queue's options say how long finished jobs stay. Code may also delete the jobs that still wait.
import { force, invocationsOf, isOfPackage, stringOf, targetsOf, type Flow } from '../../flow';
import { filesCalling } from '../../index/searches';
import type { Library } from '../../libraries/library';
import type { NamedPlace } from '../../model/place';
import { defineQuery } from '../../query/define';
import { LIMITS } from '../../query/limits';
import { calledName } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';
import type { LinkedChain } from '../join';

const EMPTIES = ['drain', 'obliterate', 'empty'];
/** A method that more files call is some other package's. */
const MAX_FILES = 20;
const MAX_PLACES = 3;

/** The names of the queues that a call is made on. */
function queuesOf(flow: Flow, call: Call, { packages }: Library): string[] {
  const ask = (): string[] =>
    targetsOf(flow, call, flow.open(call.fn)).flatMap(({ callee }) =>
      callee.kind === 'external' && isOfPackage(callee.package, packages)
        ? force(flow, invocationsOf(callee).at(-1)?.args?.[0]).flatMap((name) => stringOf(name) ?? [])
        : [],
    );
  return flow.attempt(LIMITS.summarySteps, ask, 'wiring') ?? [];
}

const emptyings = defineQuery({ onCycle: [] }, (flow: Flow, library: Library): { place: NamedPlace; queues: string[] }[] =>
  EMPTIES.flatMap((method) => {
    const files = filesCalling(flow, method);
    return (files.length > MAX_FILES ? [] : files)
      .flatMap((file) => flow.module(file)?.calls ?? [])
      .filter(({ name, callee }) => name === method && callee.kind === 'member')
      .map((call) => ({ place: { ...placeOf(call.fn.module, calledName(call)), name: method }, queues: queuesOf(flow, call, library) }));
  }),
);

/** The calls that delete all the waiting jobs of a chain's queue. */
export function emptiedAt(flow: Flow, { chain, behaviour, producers, consumers }: LinkedChain): NamedPlace[] | undefined {
  const library = (producers[0] ?? consumers[0])?.site.library;
  const found = library && behaviour.cleanUp ? emptyings(flow, library).filter(({ queues }) => queues.includes(chain.queue)) : [];
  return found.length > 0 ? found.slice(0, MAX_PLACES).map(({ place }) => place) : undefined;
}
