import { libraryTitle } from '../../libraries/titles';
import { queueLabel, type Chain } from '../../model/chain';
import type { Finding } from '../../model/finding';
import { distinct } from '../../model/lists';
import type { Unresolved } from '../../model/report';
import { ownRetryOf } from '../digest/policies';
import { mainProcesses, ownName, processNames } from '../wording/chain';
import { tries } from '../wording/retry';
import { scheduleInWords } from '../wording/schedule';
import { configRows } from './config-rows';
import { consumerRows, edgeRows } from './consumer-rows';
import { differenceRows } from './difference-rows';
import { faultMark, findingRows, worstFault } from './finding-rows';
import { guessMark } from './guess-rows';
import { noteRow, type NoteSummary } from './note-rows';
import { payloadRows } from './payload-rows';
import { producerRows, type LibrariesAt } from './producer-rows';
import { emptiedRows, retryRows, sharedPolicy } from './retry-rows';
import { facts, firstFew, type Row, type Voice } from './row';
import { exitRows, idempotencyRows, outerRows, stepRows, timeLimitRows, unfollowedRows } from './step-rows';
import { possibleEndRows } from './unresolved-rows';

const LONGEST_LABEL = 42;

interface ChainContext {
  voice: Voice;
  unresolved: readonly Unresolved[];
  findings: ReadonlyMap<string, readonly Finding[]>;
  notes: ReadonlyMap<string, readonly NoteSummary[]>;
  libraries?: LibrariesAt;
}

/** Says which end is missing, and whether config accounts for it. */
export function missingEnd({ producers, consumers, elsewhere, deadLettersOf }: Chain, { t }: Voice): string | undefined {
  if (producers.length > 0 && consumers.length > 0) return undefined;
  if (elsewhere) return t('tree.elsewhere', { end: elsewhere });
  if (deadLettersOf && consumers.length > 0) return t('tree.deadLettersOf', { queues: deadLettersOf });
  return t(consumers.length === 0 ? 'tree.noWorker' : 'tree.noProducer');
}

function schedulesOf({ producers }: Chain, voice: Voice): string[] {
  const triggers = producers.flatMap((producer) => producer.triggers ?? []);
  // One timer among routes, other jobs or callers that are not known is not when the job runs.
  const isKnown = producers.every((one) => !one.moreTriggers && (one.schedule !== undefined || Boolean(one.triggers?.length)));
  const timed = isKnown && triggers.every(({ schedule }) => schedule) ? triggers : [];
  const schedules = [...producers, ...timed].flatMap(({ schedule }) => schedule ?? []);
  return firstFew(distinct(schedules.map((schedule) => voice.say(scheduleInWords(schedule)))), 1, voice);
}

function triesOf(chain: Chain, { say, t }: Voice): string | undefined {
  const texts = distinct(chain.producers.map(({ retry }) => (ownRetryOf(chain, retry) ? t('worker.ownRetry') : say(tries(retry)))));
  return texts.length > 1 ? t('tree.triesVary') : texts[0];
}

function runsIn(chains: readonly Chain[], voice: Voice): string | false {
  const processes = firstFew(distinct(chains.flatMap(processNames)), 2, voice);
  // Imports show which programs load a worker's file. Where several do, some may load it for something else.
  const entries = distinct(chains.flatMap(({ consumers }) => consumers.flatMap(mainProcesses)).map(({ entry }) => entry));
  return processes.length > 0 && voice.t(entries.length > 1 ? 'tree.loadedBy' : 'tree.runsIn', { processes });
}

function noteMark(notes: readonly NoteSummary[], { t }: Voice): string | false {
  const statuses = notes.map(({ status, problem }) => (problem ? t('tree.unreadable') : t('note.status', { status })));
  return notes.length > 0 && t('tree.noteStatus', { status: distinct(statuses) });
}

function queueDetails({ library, version, queueEnv }: Chain, { t }: Voice): string[] {
  return [[libraryTitle(library), version].join(' ').trim(), ...(queueEnv?.length ? [t('tree.queueEnv', { names: queueEnv })] : [])];
}

/**
 * `names` are the queue's and the job's, as far as this row gives them; with none, the job goes by its handler's name.
 * A label too long for a side bar keeps the first name only, so that warnings and tries stay in sight.
 */
function heading(names: readonly string[], handlers: string): { label: string; rest?: string } {
  const [first, ...others] = names;
  const repeatsAName = names.includes(handlers);
  const target = handlers && !repeatsAName ? `→ ${handlers}` : '';
  const whole = `${names.join(' / ')} ${target}`.trim();
  if (first === undefined) return { label: handlers || '*' };
  return whole.length <= LONGEST_LABEL
    ? { label: whole }
    : { label: first, rest: others.length > 0 ? [...others, target].join(' ').trim() : handlers };
}

function chainRow(
  chain: Chain,
  names: readonly string[],
  ownRetry: boolean,
  { voice, unresolved, findings, notes, libraries }: ChainContext,
): Row {
  const { t } = voice;
  const ownFindings = findings.get(chain.id) ?? [];
  const ownNotes = notes.get(chain.id) ?? [];
  const { label, rest } = heading(
    names,
    firstFew(distinct(chain.consumers.flatMap((consumer) => ownName(consumer) ?? [])), 1, voice).join(', '),
  );
  const notLoaded = chain.consumers.length > 0 && chain.consumers.every(({ processes }) => processes?.length === 0);
  return {
    label,
    key: chain.id,
    description: facts(
      faultMark(ownFindings),
      guessMark(chain, voice),
      names.length === 0 && t(chain.producers.length > 0 ? 'tree.namedAtRunTime' : 'tree.anyJob'),
      missingEnd(chain, voice),
      notLoaded && t('tree.notLoaded'),
      chain.producers.length > 0 && chain.producers.every(({ uncalled }) => uncalled) && t('worker.producersUncalled'),
      ...schedulesOf(chain, voice),
      ownRetry && triesOf(chain, voice),
      noteMark(ownNotes, voice),
      rest,
    ),
    details: [chain.id, ...queueDetails(chain, voice)],
    icon: chain.producers.some(({ kind }) => kind === 'schedule') ? 'calendar' : 'symbol-event',
    tone: worstFault(ownFindings),
    kind: 'chain',
    chainId: chain.id,
    place: chain.consumers[0]?.handler ?? chain.producers[0],
    children: () => [
      ...producerRows(chain, voice, libraries),
      ...possibleEndRows(chain, 'producer', unresolved, voice),
      ...consumerRows(chain, voice),
      ...(chain.consumers.length === 0 ? possibleEndRows(chain, 'consumer', unresolved, voice) : []),
      ...(ownRetry ? retryRows(chain, voice) : []),
      ...emptiedRows(chain, voice),
      ...idempotencyRows(chain, voice),
      ...payloadRows(chain, voice),
      ...stepRows(chain, voice),
      ...outerRows(chain, voice),
      ...timeLimitRows(chain, voice),
      ...unfollowedRows(chain, voice),
      ...exitRows(chain, voice),
      ...edgeRows(chain, voice),
      ...configRows(chain, voice),
      ...differenceRows(chain, voice),
      ...findingRows(ownFindings, voice, chain.id),
      ...ownNotes.map((note) => noteRow(note, voice)),
    ],
  };
}

const jobName = ({ job }: Chain): string[] => (job === null || job === '*' ? [] : [job]);

/** A queue with its jobs beneath it; one row where it has one job. */
export function queueRow(chains: [Chain, ...Chain[]], context: ChainContext): Row {
  const { voice } = context;
  const [first] = chains;
  if (chains.length === 1) {
    const row = chainRow(first, distinct([queueLabel(first), ...jobName(first)]), true, context);
    return { ...row, description: facts(row.description, libraryTitle(first.library), runsIn(chains, voice)) };
  }
  const findings = distinct(chains.flatMap(({ id }) => context.findings.get(id) ?? []));
  const guessed = chains.filter((chain) => guessMark(chain, voice)).length;
  return {
    label: queueLabel(first) === '*' ? voice.t('tree.anyQueue') : queueLabel(first),
    key: `${first.library}:${queueLabel(first)} queue`,
    description: facts(
      faultMark(findings),
      voice.t('tree.jobs', { n: chains.length }),
      guessed > 0 && voice.t('guess.count', { n: guessed }),
      chains.every(({ consumers }) => consumers.length === 0) && missingEnd(first, voice),
      libraryTitle(first.library),
      runsIn(chains, voice),
      noteMark(
        chains.flatMap(({ id }) => context.notes.get(id) ?? []),
        voice,
      ),
    ),
    details: queueDetails(first, voice),
    icon: 'layers',
    tone: worstFault(findings),
    kind: 'queue',
    place: chains.flatMap(({ consumers }) => consumers)[0] ?? first.producers[0],
    children() {
      const shared = sharedPolicy(chains);
      const jobs = chains.map((chain) => chainRow(chain, jobName(chain), !shared?.chains.has(chain), context));
      return [...(shared ? retryRows(shared.example, voice, true) : []), ...jobs];
    },
  };
}
