import { callersOf, enter, isRuledOut, runsOf, type CallEdge, type Flow, type Frame } from '../../flow';
import { defineQuery } from '../../query/define';
import { ingredientsOf } from '../../syntax/expressions';
import { encloses, holderOf } from '../../syntax/names';
import type { Call, Fn } from '../../syntax/tree';

// A call somewhere below a handler, as it runs for that handler's job.

/** Only a call that hands on something of its own function's arguments can bring a job down. */
const handsOn = ({ args }: Call): boolean => ingredientsOf(...args).some(({ kind }) => kind === 'parameter');

/** The calls by which a job can come down to a call, from whichever function. */
const edgesAbove = defineQuery({ onCycle: [] }, (flow: Flow, call: Call): readonly CallEdge[] => {
  const targets = new Set([holderOf(call.fn)]);
  const edges: CallEdge[] = [];
  for (const target of targets)
    for (const caller of target.parent ? callersOf(flow, target).filter(handsOn) : []) {
      edges.push({ call: caller, target });
      targets.add(holderOf(caller.fn));
    }
  return edges;
});

/** The frames in which a call runs, in one run of a function above it. */
export function runsUnder(flow: Flow, start: Frame, call: Call, entered: readonly Fn[] = [start.fn]): Frame[] {
  const frameOf = ({ fn, region }: Call): Frame[] => [start.descend(fn)].filter((frame) => !isRuledOut(flow, region, frame));
  if (encloses(start.fn, call.fn)) return frameOf(call);
  return edgesAbove(flow, call)
    .filter((edge) => encloses(start.fn, edge.call.fn) && !entered.includes(edge.target))
    .flatMap(({ call: step, target }) =>
      frameOf(step).flatMap((frame) =>
        runsOf(flow, step, frame, target, 'quick').flatMap(({ callee, args }) =>
          runsUnder(flow, enter(callee, args, { call: step, frame }), call, [...entered, target]),
        ),
      ),
    );
}
