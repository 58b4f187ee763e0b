import type { Flow } from '../../flow';
import { isWaived } from '../../libraries/behaviour';
import { isPlain } from '../../libraries/ignored-options';
import type { Place } from '../../model/place';
import { regionsOf, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Fn } from '../../syntax/tree';
import type { ChainFacts } from '../analyse';
import type { ConsumerEndpoint, ProducerEndpoint } from '../join';
import { isLogging } from '../worker/call-steps';
import { isOnFailure } from '../worker/control';
import { stepsOf } from '../worker/reach';
import { optionSite } from './options';

// What becomes of finished and failed jobs, beyond what the retry policy says.

const WATCHES: readonly [word: string, pattern?: RegExp][] = [
  ['createBullBoard'],
  ['BullBoardModule'],
  ['getFailed'],
  ['getFailedCount'],
  ['getJobCounts'],
  ['agendash'],
  ['Arena', /bull-arena/],
];
const FALLBACK = /\bname[\])]\s*(\?\?|\|\|)\s*(?![\w.]*(unknown|unhandled|noop|ignore|null|undefined))[a-z]/i;
const LISTENS = /\.(on|once)\(\s*['"`](global:|job )?fail(ed)?['"`]/;

/** `clean` takes completed jobs unless it is told another state. */
function cleansCompleted(flow: Flow, { file, line, endLine = line }: Place): boolean {
  const code = flow
    .text(file)
    .split('\n', endLine)
    .slice(line - 1)
    .join(' ');
  return code.includes('completed') || !/['"](failed|delayed|wait|waiting|paused|active)['"]/.test(code);
}

/** Where to say that nothing removes a producer's finished jobs: where its queue is made. Undefined where something may. */
export function unboundedAt(flow: Flow, end: ProducerEndpoint): Place | undefined {
  const {
    around,
    queue,
    site: { spec },
    behaviour,
  } = end;
  const cleaning = behaviour.cleanUp?.signs;
  const isCleaned = [...around.setups('clean', queue), ...around.setups('clean').filter(({ name }) => name.patterns.includes('*'))].some(
    ({ place }) => cleansCompleted(flow, place),
  );
  if (!cleaning || isCleaned || cleaning.some(([word, pattern]) => flow.search(word, pattern).length > 0)) return undefined;
  const setups = [...around.setups('created', queue), ...around.setups('queue', queue)];
  const given = [
    spec.options,
    ...[...setups, ...around.setups('root')].map(({ options }) => (options?.isObject ? options.get('defaultJobOptions') : undefined)),
  ];
  if (given.some((options) => !isPlain(options, 'removeOnComplete'))) return undefined;
  const made = optionSite(flow, end).handle.madeBy(/^(Queue(Pro)?|Agenda)?\(\)$/) as Call | undefined;
  return made ? placeOf(made.fn.module, made) : (setups[0]?.place ?? end.place);
}

/** An event that starts no function may still cancel or resume one. */
export function isWaitedFor(flow: Flow, { chain: { queue, consumers }, linked }: ChainFacts): boolean {
  return (
    consumers.length === 0 &&
    (linked.behaviour.awaitedBy ?? []).some((word) => flow.search(word).some((file) => flow.text(file).includes(queue)))
  );
}

/** A handler that does its work first, and more for some names in an `if`, takes every name. So does a table with a fallback. */
export function worksBeforeBranching({ work: { handler, branch } }: ConsumerEndpoint): boolean {
  const { calls, regions, throws } = handler.callee.fn;
  const { module, start, end } = handler.callee.fn;
  if (FALLBACK.test(module.text.slice(start, end))) return true;
  const isIf = regions.some((region) => region === branch?.span && region.kind === 'if');
  const isWork = (call: Call): boolean =>
    call.use === 'awaited' && !call.home && !isLogging(call) && regionsOf(call.region).every(({ kind }) => kind === 'try');
  return isIf && throws.length === 0 && calls.some((call) => isWork(call) && call.args.length > 0 && call.name !== 'updateProgress');
}

export interface FailureFacts {
  /** The handler or a wrapper of it catches errors, and logs or records them. */
  reports: boolean;
  /** The broker drops a message that fails: it is taken without acknowledgement, or refused without requeueing. */
  discards: boolean;
  /** A listener is there whose queue could not be told. */
  mayBeHeard: boolean;
  /** A dashboard or some code looks at stored jobs. */
  isWatched: boolean;
}

const SETTLES = /^(nack|reject|ack|done|callback|cb)$/;

function reportsErrors(fn: Fn): boolean {
  const isReport = (call: Call): boolean =>
    !call.isNew &&
    !SETTLES.test(call.name) &&
    (call.use !== 'value' || isLogging(call)) &&
    !/rollback|release/i.test(call.fn.module.text.slice(call.start, call.end));
  return withNested(fn).some(
    ({ regions, calls, passedTo }) =>
      (passedTo?.call.name === 'catch' && calls.some(isReport)) ||
      calls.some((call) => call.name === 'catch' && call.args[0]?.kind !== 'function') ||
      regions.some(
        ({ kind, start, end }) => kind === 'catch' && calls.some((call) => call.start >= start && call.end <= end && isReport(call)),
      ),
  );
}

function refusesForGood({ name, args }: Call): boolean {
  const requeue = args[{ nack: 2, reject: 1, Nack: 0 }[name] ?? -1];
  return (requeue?.kind === 'literal' && requeue.value === false) || (name === 'Nack' && args.length === 0);
}

export function failureFactsOf(flow: Flow, { handlers }: ChainFacts, end: ConsumerEndpoint, index: number): FailureFacts {
  const {
    work: { handler, picked },
    site,
    around,
  } = end;
  const reach = handlers[index]?.reach ?? { steps: [] };
  const calls = stepsOf(reach, 'call');
  // A handler that only hands the job on leaves the catching to its callee.
  const below = calls.filter((call) => call.depth === 0).flatMap(({ step }) => step.runs.map(({ frame }) => frame.fn));
  const own = [handler.callee.fn, ...handler.wrappers.map(({ fn }) => fn), ...(picked ? [picked.callee.fn] : []), ...below];
  const isRaw = site.library.redelivery?.by === 'refusal';
  const listeners = around.setups('failure');
  const hasPolicy = flow.search('letter', /dead-letter/).length + flow.search('deadLetterExchange').length > 0;
  return {
    reports: own.some(reportsErrors),
    discards:
      isRaw &&
      (isWaived(site.library, site.spec) || (!hasPolicy && calls.some((call) => refusesForGood(call.step.op) && isOnFailure(call)))),
    mayBeHeard:
      end.behaviour.redelivery?.by !== 'refusal' &&
      (listeners.some(({ name }) => name.patterns.includes('*')) ||
        flow.search('failed', LISTENS).some((file) => !listeners.some(({ place }) => place.file === file))),
    isWatched: WATCHES.some(([word, pattern]) => flow.search(word, pattern).length > 0),
  };
}
