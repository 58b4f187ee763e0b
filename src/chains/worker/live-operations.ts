import { decideRegion, evaluate, isRuledOut, waitsForIo, type Flow, type Frame } from '../../flow';
import { groupBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { CONDITION_STEPS } from '../../query/limits';
import { regionsOf } from '../../syntax/names';
import type { Expr, Fn, Operation, Primitive, Region } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { followsTakenCase } from './decided';
import { testsLentObject } from './lent-objects';
import { isBound } from './runs';
import { verdictOfSets } from './set-tests';
import { restsOnSettings } from './settings-tests';

// A worker's `switch` may have thousands of cases, and each job takes one. Deciding every case for every job would be quadratic.

type Operations = Pick<Fn, 'calls' | 'reads' | 'throws'>;
type Case = Region & { kind: 'case' };

/** With fewer cases, deciding each is as quick. */
const MANY_CASES = 16;

interface Switch {
  subject: Expr;
  /** The cases that a value runs. One that no label matches runs the default. */
  byLabel: ReadonlyMap<Primitive, readonly Case[]>;
  defaults: readonly Case[];
  /** By the case that they stand in, or undefined for those outside the switch. */
  operations: { [K in keyof Operations]: ReadonlyMap<Region | undefined, Operations[K]> };
}

/** A function's largest switch, where it is large and each of its labels is one constant. */
const largeSwitchOf = defineQuery({ onCycle: undefined }, (flow: Flow, fn: Fn): Switch | undefined => {
  const switches = groupBy(
    fn.regions.filter((region): region is Case => region.kind === 'case'),
    ({ subject }) => subject,
  );
  const [cases] = [...switches.values()].sort((a, b) => b.length - a.length);
  if (!cases || cases.length < MANY_CASES) return undefined;
  const byLabel = new Map<Primitive, Case[]>();
  for (const region of cases) {
    for (const test of region.tests) {
      const [label, other] = flow.withoutCallerSearch(() => evaluate(flow, test, flow.open(fn)));
      if (label?.kind !== 'constant' || other) return undefined;
      remember(byLabel, label.value, () => []).push(region);
    }
  }
  const { subject } = cases[0];
  const caseOf = ({ region }: Operation): Region | undefined =>
    regionsOf(region).find((one) => one.kind === 'case' && one.subject === subject);
  const operations = { calls: groupBy(fn.calls, caseOf), reads: groupBy(fn.reads, caseOf), throws: groupBy(fn.throws, caseOf) };
  return { subject, byLabel, defaults: cases.filter(({ isDefault }) => isDefault), operations };
});

/** What a run of a function may do, without the cases of a large switch that it does not take. */
export function candidatesIn(flow: Flow, frame: Frame): Operations {
  const large = frame.fn.regions.length >= MANY_CASES ? largeSwitchOf(flow, frame.fn) : undefined;
  const values =
    large && !waitsForIo(large.subject) ? flow.attempt(CONDITION_STEPS, () => evaluate(flow, large.subject, frame)) : undefined;
  const [value, other] = values ?? [];
  if (!large || value?.kind !== 'constant' || other || value.env) return frame.fn;
  const regions = [undefined, ...(large.byLabel.get(value.value) ?? large.defaults)];
  const among = <T>(byCase: ReadonlyMap<Region | undefined, T[]>): T[] => regions.flatMap((region) => byCase.get(region) ?? []);
  const { calls, reads, throws } = large.operations;
  return { calls: among(calls), reads: among(reads), throws: among(throws) };
}

function withoutDead({ calls, reads, throws }: Operations, isDead: (op: Operation) => boolean): Operations {
  const isLive = (op: Operation): boolean => !isDead(op);
  return { calls: calls.filter(isLive), reads: reads.filter(isLive), throws: throws.filter(isLive) };
}

/** Tells whether an operation stands behind a `return` or `throw` that is under no condition, as the body of a job that was turned off does. */
function followsEnd({ returns, throws }: Fn): (op: Operation) => boolean {
  // A generator has an opaque return at its star, which ends nothing.
  const ends = [...returns, ...throws].filter(({ region, value }) => !region && value.kind !== 'opaque');
  return (op) => ends.some(({ end }) => op.start >= end);
}

/** What a run of a function may do, without the branches that its known arguments rule out. */
export function liveOperations(flow: Flow, frame: Frame): Operations {
  if (!isBound(frame)) return withoutDead(frame.fn, followsEnd(frame.fn));
  const closed = new Map<Region, boolean>();
  const isClosed = (region: Region): boolean => remember(closed, region, () => verdictOfSets(flow, region, frame) === false);
  const isLive = ({ region }: Operation): boolean => {
    if (regionsOf(region).some(isClosed)) return false;
    const doubted = regionsOf(region).findLast(testsLentObject);
    return !isRuledOut(flow, doubted ? doubted.parent : region, frame, (around) => restsOnSettings(flow, around, frame));
  };
  const live = withoutDead(candidatesIn(flow, frame), (op) => !isLive(op));
  const entered = new Set([...live.calls, ...live.reads].map(({ region }) => region));
  const isCutOff = followsTakenCase(frame.fn, (region) => {
    const { holds, env } =
      region.kind === 'case' && entered.has(region) ? decideRegion(flow, region, frame) : { holds: false, env: undefined };
    return holds === true && !env && !restsOnSettings(flow, region, frame);
  });
  const isDead = followsEnd(frame.fn);
  return withoutDead(live, (op) => isCutOff(op) || isDead(op));
}
