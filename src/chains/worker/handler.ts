import type { Flow } from '../../flow';
import { uniqueBy } from '../../model/lists';
import type { NamedPlace } from '../../model/place';
import type { Exit, IdempotencySign } from '../../model/worker';
import { fingerprintOf } from '../../query/fingerprint';
import { LISTED } from '../../query/limits';
import { withNested } from '../../syntax/names';
import { placeOf, positionOf, startOf } from '../../syntax/place';
import type { Call, Fn } from '../../syntax/tree';
import type { HandledChain } from '../analyse';
import type { ConsumerEndpoint, Links } from '../join';
import { compareText, placeKey } from '../order';
import { wrapperExits } from './caught';
import { configOf } from './config';
import { doneSkippedIn } from './done-callback';
import { droppedIn } from './dropped';
import { earlyAcksIn, firstAckIn } from './early-acks';
import { effectsOf, unfollowedIn } from './effects';
import { stopsOf, type Enqueues } from './enqueues';
import { exitsOf } from './exits';
import type { HandlerFacts, Settling } from './facts';
import { fieldsOf } from './fields';
import { markedAt } from './idempotency';
import { reachOf, stepsOf, type Reach, type ReachOptions } from './reach';
import { discardIn, requeuesIn } from './requeues';
import { configAround, surroundingsOf, unfollowedAround, writesAround } from './surroundings';
import { swallowedIn } from './swallowed';
import { throwsOf } from './throws';
import { timeLimitsIn } from './time-limits';
import { unsharedStateOf } from './unshared-state';
import { returnsAround } from './wrapper-returns';
import { workOf, type ReachedCall, type Work } from './work';

export interface HandlerAnalysis {
  reach: Reach;
  /** The walk from the outermost wrapper, if the handler has one. */
  outer?: Reach;
  /** The writes of the wrappers around the handler. */
  around: readonly ReachedCall[];
  facts: HandlerFacts;
}

const namedPlaceOf = ({ file, line, column, name }: NamedPlace): NamedPlace => ({ file, line, column, name });

/** The lines of the functions, merged where they touch. */
function rangesOf(functions: Iterable<Fn>): HandlerFacts['ranges'] {
  const ranges: HandlerFacts['ranges'] = {};
  for (const fn of [...functions].sort((a, b) => compareText(a.module.file, b.module.file) || a.start - b.start)) {
    const { module } = fn;
    const [first, last] = [positionOf(module, startOf(module, fn)).line, positionOf(module, fn.end).line];
    const previous = (ranges[module.file] ??= []).at(-1);
    if (previous && first <= previous[1] + 1) previous[1] = Math.max(previous[1], last);
    else ranges[module.file]?.push([first, last]);
  }
  return ranges;
}

const walkOptions = ({ work }: ConsumerEndpoint, enqueues: Enqueues): ReachOptions => ({
  ...stopsOf(enqueues),
  branch: work.branch,
  picked: work.picked?.frame.fn,
});

/** Catching and acknowledging are often left to a wrapper, so the walk for these starts at the outermost one that does either. */
function settlingOf(flow: Flow, end: ConsumerEndpoint, own: Reach, ownWork: Work, enqueues: Enqueues): Settling & { exits: Exit[] } {
  const {
    behaviour,
    work: { handler },
  } = end;
  const dropsWrapped = ({ use, callee }: Call): boolean => use === 'dropped' && callee.kind === 'ref' && callee.binding?.topLevel === false;
  const settles = (fn: Fn): boolean =>
    fn.calls.some(dropsWrapped) ||
    withNested(fn).some(
      ({ regions, calls }) =>
        regions.some(({ kind }) => kind === 'catch') ||
        calls.some(({ name }) => name === 'catch' || name === 'nack' || behaviour.acknowledgement?.by.includes(name)),
    );
  const wrapper = handler.wrappers.find(({ fn }) => settles(fn));
  const outer = wrapper && reachOf(flow, wrapper, walkOptions(end, enqueues));
  const reach = outer?.functions.has(handler.frame.fn) ? outer : own;
  const work = reach === own ? ownWork : workOf(reach);
  return {
    exits: reach === own ? [] : wrapperExits(reach, work, end),
    discardedAt: firstAckIn(reach, work, behaviour) ?? discardIn(flow, reach, work, end),
    swallowed: swallowedIn(reach, work, end),
    dropped: droppedIn(reach, work, behaviour),
    doneSkipped: doneSkippedIn(end),
    earlyAcks: earlyAcksIn(reach, work, behaviour),
    requeues: requeuesIn(flow, reach, work, end),
  };
}

function analysed(flow: Flow, end: ConsumerEndpoint, enqueues: Enqueues): HandlerAnalysis {
  const { handler, picked } = end.work;
  const whole = reachOf(flow, handler.frame, walkOptions(end, enqueues));
  const reach = picked && !whole.functions.has(picked.frame.fn) ? reachOf(flow, picked.frame, walkOptions(end, enqueues)) : whole;
  const work = workOf(reach);
  const { exits: ownExits, gates } = exitsOf(flow, reach, work, end);
  const { exits: outerExits, ...settling } = settlingOf(flow, end, reach, work, enqueues);
  const [outermost] = handler.wrappers;
  const outer = outermost && reachOf(flow, outermost, walkOptions(end, enqueues));
  const surroundings = surroundingsOf(outer, handler.frame.fn);
  const around = writesAround(surroundings);
  const exits = uniqueBy([...(outer ? returnsAround(flow, outer, end) : []), ...ownExits, ...outerExits], placeKey);
  const marked = markedAt(flow, end.place.file, [end.place.line]);
  const lists = {
    effects: effectsOf(flow, reach, work, enqueues, end, exits.slice(0, LISTED.exits)),
    throws: throwsOf(flow, reach),
    notFollowed: unfollowedIn(reach, unfollowedAround(surroundings)),
    reads: fieldsOf(flow, reach, end, work),
  };
  const effects = lists.effects.items.map((facts) => (marked ? { ...facts, guard: marked } : facts));
  const steps = end.behaviour.steps ? stepsOf(reach, 'call').filter(({ step }) => step.isDurable && step.op.name === 'run') : [];
  const signs = [
    ...effects.flatMap(({ guard, effect }) => (guard?.kind === 'check' ? { ...guard, over: namedPlaceOf(effect) } : (guard ?? []))),
    ...steps.map(({ step: { op } }): IdempotencySign => ({
      ...placeOf(op.fn.module, op.callee),
      kind: 'step',
      name: op.args[0]?.kind === 'literal' ? String(op.args[0].value) : op.name,
    })),
  ];
  const facts: HandlerFacts = {
    config: uniqueBy([...configOf(flow, reach, gates), ...(outer ? configAround(flow, outer, around) : [])], ({ name }) => name),
    effects,
    notFollowed: lists.notFollowed.items,
    omitted: {
      effects: lists.effects.omitted,
      throws: lists.throws.omitted,
      exits: Math.max(0, exits.length - LISTED.exits),
      reads: lists.reads.omitted,
      notFollowed: lists.notFollowed.omitted,
    },
    throws: lists.throws.items,
    timeLimits: timeLimitsIn(flow, surroundings, handler.wrappers),
    exits: exits.slice(0, LISTED.exits),
    gates,
    fields: lists.reads.items,
    state: unsharedStateOf(flow, reach, effects),
    idempotency: uniqueBy(signs, placeKey),
    ranges: rangesOf(reach.functions),
    ...settling,
  };
  return { reach, outer, around, facts };
}

/** Where several jobs share a registration, an edit to one handler has all of their ends made anew, the others just as they were. */
function keyOf({ site: { spec, run, shape }, work, library, place }: ConsumerEndpoint): string {
  const terms = [spec.handler, spec.options].map((term) => term?.values);
  return [library, placeKey(place), spec.fetches, work, shape, run?.call, run?.frame, ...terms].map(fingerprintOf).join();
}

/** What each consumer's handler does for its job. Chains that share a handler share the answer, and so do scans. */
export function analyseHandlers(flow: Flow, { chains }: Links, enqueues: Enqueues): HandledChain[] {
  const ends = [...new Set(chains.flatMap(({ consumers }) => consumers))];
  const analyses = flow.rememberEach(
    'handlers',
    ends,
    (end) => flow.query(() => keyOf(end)),
    (end) => flow.query(() => analysed(flow, end, enqueues)),
  );
  const byEnd = new Map(ends.map((end, index) => [end, analyses[index] as HandlerAnalysis]));
  return chains.map((linked) => ({ linked, handlers: linked.consumers.flatMap((end) => byEnd.get(end) ?? []) }));
}
