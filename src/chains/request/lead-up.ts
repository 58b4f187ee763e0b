import type { Flow } from '../../flow';
import { writesAuditTrail } from '../../heuristics/function-role';
import type { Chain } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import type { Place } from '../../model/place';
import type { ConfigRead } from '../../model/worker';
import { defineQuery } from '../../query/define';
import { regionsOf } from '../../syntax/names';
import { namesAlong, publicCallName } from '../../syntax/public-names';
import type { Call, Operation, Region } from '../../syntax/tree';
import { kindOf } from '../worker/config';
import { alone, is, placeOfStep, reachOf, reported, type TraceStep } from '../worker/reach';
import { summaryOf } from '../worker/summary';
import { rankConfig } from '../worker/worker-side';
import { pathOf, type TriggerFacts } from './triggers';

/** How far below its callees the work before an enqueue is followed. In a large workspace each level reads hundreds of files more. */
const depthIn = defineQuery({ onCycle: 0, earlyCutoff: true }, ({ workspace }: Flow): number =>
  workspace.sourceFiles().length > 1000 ? 0 : 2,
);

/** What a function does before one of its calls. */
interface LeadUp {
  reads: ConfigRead[];
  /** The last database write. */
  saved?: Place;
}

const NOTHING: LeadUp = { reads: [] };

/** Two branches of one `if` or `switch`. */
function excludes(a: Region, b: Region): boolean {
  if (a.kind === 'if' && b.kind === 'if') return a.test === b.test && a.holds !== b.holds;
  return a.kind === 'case' && b.kind === 'case' && a !== b && a.subject === b.subject;
}

const comesBefore = (op: Operation, call: Call): boolean =>
  op !== call &&
  op.end <= call.end &&
  !regionsOf(op.region).some((region) => regionsOf(call.region).some((other) => excludes(region, other)));

const savesRecord = (reached: TraceStep): boolean =>
  is(reached, 'call') &&
  reached.step.effect?.kind === 'database' &&
  reached.step.effect.writes &&
  !writesAuditTrail(namesAlong(reached.step.op.callee));

const leadUpTo = defineQuery({ onCycle: NOTHING, earlyCutoff: true }, (flow: Flow, call: Call): LeadUp => {
  const steps = summaryOf(flow, flow.open(call.fn))
    .filter(({ op }) => comesBefore(op, call))
    .flatMap((step): { reached: TraceStep; via?: Call }[] => {
      const own = { reached: alone(step) };
      const runs = step.kind === 'call' ? step.runs.filter(({ possible, frame }) => !possible && frame.fn.passedTo?.call !== call) : [];
      return [
        own,
        ...runs.flatMap(({ frame, isCallback }) =>
          reachOf(flow, frame, { maxDepth: depthIn(flow) }).steps.map((reached) => ({
            reached,
            via: isCallback ? undefined : (step.op as Call),
          })),
        ),
      ];
    })
    .filter(({ reached }) => !reached.possible);
  const reads = steps.flatMap(({ reached, via }): ConfigRead[] => {
    if (!is(reached, 'config')) return [];
    const { name, bare, tested, shared } = reached.step;
    const { path, ...place } = reported(reached);
    const kind = kindOf(name, [reached]);
    return [
      {
        ...place,
        path: [...pathOf(via ? [{ call: via, isCallback: false }] : []), ...path],
        name,
        side: 'request',
        kind,
        // Unset is one of a switch's values.
        required: bare && !tested && kind !== 'switch',
        readByWeb: true,
        shared,
      },
    ];
  });
  const write = steps.findLast(({ reached, via }) => savesRecord(reached) && !writesAuditTrail(via ? [publicCallName(via)] : []));
  return { reads: uniqueBy(reads, ({ name }) => name), saved: write && placeOfStep(write.reached) };
});

/** Notes on a trigger what it has saved by the time of the enqueue, and gives the config that it reads on the way. */
export function followLeadUp(flow: Flow, { trigger, hops }: TriggerFacts): ConfigRead[] {
  const parts = hops.map(({ call }) => (call.fn.parent ? leadUpTo(flow, call) : NOTHING));
  trigger.savedAt = parts.findLast(({ saved }) => saved)?.saved;
  return parts.flatMap(({ reads }, index) => reads.map((read) => ({ ...read, path: [...pathOf(hops.slice(0, index)), ...read.path] })));
}

/** Marks the worker's variables that the request reads too, and lists the request's own. */
export function addRequestReads(chain: Chain, reads: readonly ConfigRead[]): void {
  const names = new Set(reads.map(({ name }) => name));
  const own = uniqueBy(reads, ({ name }) => name).filter(({ name }) => !chain.config.some((read) => read.name === name));
  chain.config = rankConfig([...chain.config.map((read): ConfigRead => (names.has(read.name) ? { ...read, side: 'both' } : read)), ...own]);
}
