import type { Chain, Producer, Trigger } from '../model/chain';
import type { Finding } from '../model/finding';
import { LANGUAGES, message } from '../model/message';
import type { Place } from '../model/place';
import { SEVERITIES } from '../model/rule-ids';
import { translator } from '../model/translate';
import { isVerdict, SECTIONS, type Note } from '../notes/note';
import { isOutward } from './digest/steps';
import { byKind, retryStep, stepsOf, triggerId, type Step } from './incident-steps';
import { findingsAt, findingsFor } from './incident-verdict';
import { codeSpan, escapeMarkdown } from './wording/escape';

/** One way in which a job comes about. */
interface Entry {
  trigger?: Trigger;
  producer: Producer;
}

export interface Clues {
  findings: readonly Finding[];
  note?: Note;
  /** The id of the trigger that the panel is narrowed to. */
  trigger?: string;
}

export interface Route {
  steps: Step[];
  /** What has ruled other routes out. */
  reasons: ('trigger' | 'record' | 'finding')[];
  /** How many routes fit the clues. Of several, the first is taken. */
  fitting: number;
}

/** How a filed record words a producer that can have sent it, the best fit first. */
const FITS = ['explain.producer.likely', 'explain.producer.otherRetry', 'explain.producer.unsent'] as const;

/** One way through a chain, for a report in which no step is ticked. What a person chose counts most, and what the code suggests least. */
export function likeliestRoute(chain: Chain, { findings, note, trigger: chosen }: Clues): Route {
  const verdict = note?.parts.verdict ?? '';
  const faults = findings.filter(({ severity }) => severity !== 'info');
  const forVerdict = isVerdict(verdict) ? findingsFor(verdict, findings) : [];
  const byWeight = [forVerdict, ...SEVERITIES.map((severity) => faults.filter((fault) => fault.severity === severity))];
  const texts = note ? [...SECTIONS.map((section) => note.parts[section]), ...note.pins.flatMap((pin) => (pin.kind ? pin.quote : []))] : [];

  let entries = chain.producers
    .flatMap((producer): Entry[] =>
      producer.triggers?.length ? producer.triggers.map((trigger) => ({ trigger, producer })) : [{ producer }],
    )
    .sort((a, b) => (a.trigger && b.trigger ? byKind(a.trigger, b.trigger) : Number(!a.trigger) - Number(!b.trigger)));
  const reasons: Route['reasons'] = [];
  /** Keeps the entries that pass the first test that any of them passes. */
  const narrow = (reason: Route['reasons'][number], tests: ((entry: Entry) => boolean)[]): void => {
    const left = tests.map((test) => entries.filter(test)).find(({ length }) => length > 0) ?? entries;
    if (left.length < entries.length) reasons.push(reason);
    entries = left;
  };
  narrow('trigger', [({ trigger }) => trigger !== undefined && triggerId(trigger) === chosen]);
  narrow(
    'record',
    FITS.map((fit) => sendersIn(texts.join('\n'), fit, chain.producers)).map(
      (senders) =>
        ({ producer }) =>
          senders.includes(producer),
    ),
  );
  narrow(
    'finding',
    byWeight.map((group) => (entry) => group.some((finding) => isAbout(finding, entry))),
  );

  return { steps: stepsThrough(chain, entries[0], [...forVerdict, ...faults]), reasons, fitting: entries.length };
}

function stepsThrough(chain: Chain, entry: Entry | undefined, findings: readonly Finding[]): Step[] {
  const all = stepsOf(chain);
  const faulty = all.filter((step) => ['worker', 'config', 'exit', 'effect'].includes(step.stage) && findingsAt(step, findings).length > 0);
  const handler = faulty.find(({ stage }) => stage === 'worker')?.place ?? chain.consumers[0]?.handler;
  const effect = chain.effects.find(isOutward) ?? chain.effects.findLast(({ writes }) => writes);
  const places = new Set<Place | undefined>([entry?.producer, handler, effect].filter(Boolean));
  const ids = ['queue', entry && retryStep(entry.producer).id, entry?.trigger && triggerId(entry.trigger)];
  return all.filter((step) => ids.includes(step.id) || faulty.includes(step) || places.has(step.place));
}

function isAbout(finding: Finding, { trigger, producer }: Entry): boolean {
  const isAt = (place?: Place): boolean =>
    place?.file === finding.file && place.line <= finding.line && finding.line <= (place.endLine ?? place.line);
  return isAt(producer) || isAt(trigger?.notAwaited) || (trigger?.path ?? []).some(isAt);
}

/** A note holds a record only as the sentences that were filed, in either language, so the producers are read back from those. */
function sendersIn(text: string, fit: (typeof FITS)[number], producers: readonly Producer[]): Producer[] {
  const HOLE = '\0';
  const forms = LANGUAGES.map((language) => translator(language)(message(fit, { producer: HOLE, fields: HOLE })).split(HOLE));
  const isOfForm = (line: string, form: string[]): boolean =>
    line.endsWith(form.at(-1) ?? '') && form.every((words) => line.includes(words));
  const sentences = text.split('\n').filter((line) => forms.some((form) => isOfForm(line, form)));
  return sentences.flatMap((sentence) => {
    const named = producers.filter(
      ({ file, name }) => sentence.includes(`[${escapeMarkdown(file)}:`) && (!name || sentence.includes(codeSpan(name))),
    );
    // The line only tells two calls of one function apart, since the code may have moved.
    const onLine = named.filter(({ line }) => sentence.includes(`#L${line})`));
    return onLine.length > 0 ? onLine : named;
  });
}
