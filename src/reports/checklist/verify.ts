import type { Chain } from '../../model/chain';
import type { Place } from '../../model/place';
import type { SentField, ValueType } from '../../model/worker';
import { canFailJob, entryOf, isOutward, sureEffects } from '../digest/steps';
import { chainTitle, handlerNames } from '../wording/chain';
import { unreadableFields } from './deploy';
import { workerConfig } from './differences';
import { namedAt, phrase, type Phrase } from './phrase';
import { isReported, isRetried, sends, sentFields, widestPolicy, type Subject } from './subject';

const MOST_STEPS = 3;
const SAMPLES: Partial<Record<ValueType, unknown>> = {
  number: 1,
  boolean: true,
  null: null,
  object: {},
  array: [],
  Date: '2000-01-01T00:00:00.000Z',
  Map: {},
  Set: {},
};

/** Experiments aimed at this chain's risks, the gravest first. */
export function experiments(subject: Subject): Phrase[] {
  return [repeat, oldPayload, missingField, swallowed, missingVariable, switchedOff, reenqueue].flatMap((step) => step(subject) ?? []);
}

/** The first few experiments, of which the first says where its test would go. */
export function verificationSteps(subject: Subject, steps = experiments(subject)): Phrase[] {
  const { chain, change, tests } = subject;
  if (chain.consumers.length === 0 || (change && !change.after)) return [];
  const [first = edited(subject), ...rest] = steps.slice(0, MOST_STEPS);
  if (!first) return [];
  const facts = { step: first, handler: handlerNames(chain), tests };
  return [phrase(tests.length > 0 ? 'checklist.verify.tested' : 'checklist.verify.untested', facts), ...rest];
}

function repeat({ chain, findings }: Subject): Phrase | undefined {
  // The rule has worked out which call can fail after the send.
  for (const {
    rule,
    severity,
    file,
    line,
    message,
    related: [at],
  } of findings) {
    const { effect, later } = message.values ?? {};
    if (rule !== 'retry-without-idempotency' || severity === 'info' || !at || typeof effect !== 'string') continue;
    if (typeof later !== 'string' || !later) return phrase('checklist.verify.twice', { call: namedAt({ file, line, name: effect }) });

    return phrase('checklist.verify.throwOnce', { step: namedAt({ ...at, name: later }), call: effect });
  }
  const effects = sureEffects(chain);
  const outward = effects.find((effect) => isOutward(effect) && !effect.onFailure);
  if (!outward || !isRetried(widestPolicy(chain))) return undefined;
  const later = effects.find((effect) => effect.order > outward.order && canFailJob(effect));
  if (!later) return phrase('checklist.verify.twice', { call: namedAt(outward) });
  // A function that holds both effects would throw before the first.
  const step = entryOf(later, chain).line === entryOf(outward, chain).line ? later : entryOf(later, chain);
  return phrase('checklist.verify.throwOnce', { step: namedAt(step), call: outward.name });
}

function oldPayload({ change }: Subject): Phrase | undefined {
  const { before, after } = change ?? {};
  const [field] = before && after ? unreadableFields(before, after) : [];
  const old = field && before?.producers.find(({ payload }) => sends(payload, field.name) === 'no')?.payload;
  return old && phrase('checklist.verify.oldPayload', { payload: samplePayload(old.fields) });
}

function missingField(subject: Subject): Phrase | undefined {
  const producer = subject.chain.producers.find((candidate) => isReported(subject, 'payload-field-missing', candidate));
  const payload = producer?.payload && samplePayload(producer.payload.fields);
  if (!producer || !payload || payload === oldPayload(subject)?.facts.payload) return undefined;
  return phrase('checklist.verify.payloadOf', { payload, at: producer });
}

function swallowed(subject: Subject): Phrase | undefined {
  const effects = sureEffects(subject.chain);
  const main = effects.find(isOutward) ?? effects.find((effect) => effect.writes);
  if (!main || !isReported(subject, 'error-swallowed')) return undefined;
  return phrase('checklist.verify.fails', { call: namedAt(entryOf(main, subject.chain)) });
}

function missingVariable(subject: Subject): Phrase | undefined {
  const { chain, change } = subject;
  const isNew = (name: string): boolean => change?.before !== undefined && !change.before.config.some((old) => old.name === name);
  const read = workerConfig(chain).find((one) => one.missing && (isNew(one.name) || isReported(subject, 'worker-env-missing', one)));
  const lacking = read?.deployments?.find(({ given }) => given === 'no');
  return (
    read && lacking && phrase('checklist.verify.variable', { name: read.name, process: lacking.process, deployment: lacking.deployment })
  );
}

function switchedOff(subject: Subject): Phrase | undefined {
  const read = workerConfig(subject.chain).find((candidate) => isReported(subject, 'worker-switched-off', candidate));
  const outward = sureEffects(subject.chain).find(isOutward);
  return read && outward && phrase('checklist.verify.switch', { name: read.name, call: outward.name });
}

function reenqueue(subject: Subject): Phrase | undefined {
  const retry = subject.chain.producers.find((producer) => isReported(subject, 'job-id-retained', producer))?.retry;
  const key = retry?.dedupeKey?.value;
  if (!key) return undefined;
  const finished = phrase('checklist.verify.again', { key });
  const isOfFailed = subject.findings.some(({ rule, message }) => rule === 'job-id-retained' && message.values?.kept === 'failed');
  return isOfFailed ? { ...phrase('checklist.verify.againFailed', { key }), standsFor: finished } : finished;
}

/** Where no risk stands out, the edited code itself is what to run. */
function edited({ chain, change }: Subject): Phrase | undefined {
  const underHandler = change?.edited.filter((place) => isUnderHandler(chain, place)) ?? [];
  if (underHandler.length === 0) return undefined;
  const fields = sentFields(chain);
  return phrase('checklist.verify.edited', {
    job: fields.length > 0 ? samplePayload(fields) : chainTitle(chain),
    edited: underHandler.map(namedAt),
  });
}

function isUnderHandler({ reach = {}, consumers }: Chain, { file, line }: Place): boolean {
  const bodies = consumers.filter(({ body }) => body.file === file).map(({ body }) => [body.line, body.endLine ?? body.line] as const);
  return [...(reach[file] ?? []), ...bodies].some(([first, last]) => first <= line && line <= last);
}

/** `{ "bookingId": 1 }`: constants as they are, and a stand-in of the right type for the rest. */
export function samplePayload(fields: readonly SentField[], prefix = ''): string {
  const inside = fields.filter(({ name }) => name.startsWith(prefix));
  const keys = [...new Set(inside.map(({ name }) => name.slice(prefix.length).split('.')[0] ?? ''))];
  const entries = keys.map((key) => {
    const field = inside.find(({ name }) => name === prefix + key);
    const isParent = !field || inside.some(({ name }) => name.startsWith(`${prefix}${key}.`));
    if (isParent) return `${JSON.stringify(key)}: ${samplePayload(inside, `${prefix}${key}.`)}`;
    return `${JSON.stringify(key)}: ${JSON.stringify(field.constant ?? (field.type in SAMPLES ? SAMPLES[field.type] : '…'))}`;
  });
  return entries.length > 0 ? `{ ${entries.join(', ')} }` : '{}';
}
