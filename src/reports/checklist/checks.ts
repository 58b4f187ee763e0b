import { atOnce, type Chain, type Producer } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import type { Effect, Exit, Throw } from '../../model/worker';
import { entryOf, isInHandler, isOutward, knownAs, pathFromHandler, sureEffects } from '../digest/steps';
import { chainTitle, handlerNames, placeText, titleOfId } from '../wording/chain';
import { duration } from '../wording/duration';
import { effectPhrase } from '../wording/effect';
import { afterLastTry, origin, tries, triesOver } from '../wording/retry';
import { scheduleInWords } from '../wording/schedule';
import { deployChecks } from './deploy';
import { namedAt, phrase, type Fact, type Phrase } from './phrase';
import { isReported, isRetried, readFields, sends, sentFields, widestPolicy, type Subject } from './subject';

const MOST_CALLS_DEEP = 2;
const MOST_EXITS = 2;
const LATE_MS = 5 * 60_000;
/** A job that has nothing to work on has lost nothing. */
const NOTHING_TO_DO = /\.(length|size) (={2,3} 0|< 1)$|^![\w.?]+\.(length|size)$/;

/** Each topic gives its most telling fact and the question that follows, or nothing. That keeps a chain to one screen. */
const TOPICS = [
  lostJob,
  idempotency,
  (subject: Subject) => newPolicy(subject) ?? retries(subject),
  lastTry,
  load,
  visibility,
  assumption,
  security,
  ownership,
];

export function checks(subject: Subject): Phrase[] {
  const isRemoved = subject.change !== undefined && !subject.change.after;
  return [...deployChecks(subject), ...(isRemoved ? [] : TOPICS.flatMap((topic) => topic(subject) ?? []))];
}

function lostJob(subject: Subject): Phrase | undefined {
  const { chain } = subject;
  const paths = chain.producers.flatMap((producer) => (producer.triggers ?? []).map((trigger) => ({ producer, ...trigger })));
  const saved = paths.filter((path) => path.savedAt && !path.transaction);
  const path = saved.find(({ notAwaited }) => notAwaited) ?? saved[0];
  if (!path?.savedAt) return undefined;
  const facts = { trigger: path.kind === 'job' ? titleOfId(path.name) : path.name, saved: path.savedAt };
  if (!path.notAwaited) return phrase('checklist.lost.apart', { ...facts, at: path.producer });
  if (isReported(subject, 'enqueue-not-awaited', path.notAwaited)) return undefined;
  const { file, line } = path.notAwaited;
  const call = path.path.find((step) => step.file === file && step.line === line)?.name ?? path.producer.name ?? chainTitle(chain);
  return phrase('checklist.lost.notAwaited', { ...facts, call, at: path.notAwaited });
}

function idempotency(subject: Subject): Phrase | undefined {
  const { chain } = subject;
  const policy = widestPolicy(chain);
  if (!isRetried(policy) || isReported(subject, 'retry-without-idempotency')) return undefined;
  const signs = chain.idempotency ?? [];
  // An upsert makes its own write safe, and no other.
  const isUpsert = ({ file, line }: Effect): boolean =>
    signs.some((sign) => sign.kind === 'upsert' && sign.file === file && sign.line === line);
  const writes = sureEffects(chain).filter((effect) => effect.writes && effect.kind !== 'cache' && !isRemoval(effect) && !isUpsert(effect));
  const repeated = uniqueBy((writes.some(isOutward) ? writes.filter(isOutward) : writes).map(knownAs), ({ name }) => name).map(namedAt);
  if (repeated.length === 0) return undefined;
  // A done-check far from both the handler and the writes guards something else.
  const files = [...chain.consumers.map(({ handler }) => handler), ...writes].map(({ file }) => file);
  const guards = signs.filter(({ kind, file }) => kind !== 'upsert' && (kind !== 'check' || files.includes(file)));
  const guard = guards.find((sign) => isInHandler(sign, chain)) ?? guards[0];
  const facts = { tries: tries(policy), repeated };
  return guard ? phrase('checklist.idempotency.signs', { ...facts, signs: namedAt(guard) }) : phrase('checklist.idempotency.none', facts);
}

/** Removing a thing twice does no harm. */
export function isRemoval({ name }: Effect): boolean {
  return /(^|[.…])(delete|destroy|remove|unlink|del\b)/.test(name);
}

/** The steps at most a few calls under the handler, the nearest first. What lies deeper is mostly plumbing. */
export function nearHandler<T extends Throw | Exit>(steps: readonly T[], chain: Chain): T[] {
  const depthOf = (step: T): number => pathFromHandler(step, chain)?.length ?? Infinity;
  return steps.filter((step) => !step.possible && depthOf(step) <= MOST_CALLS_DEEP).sort((a, b) => depthOf(a) - depthOf(b));
}

function newPolicy({ change }: Subject): Phrase | undefined {
  const [from, to] = [change?.before, change?.after].map((version) => version && widestPolicy(version));
  if (!isRetried(from) || !to?.attempts.value || !from.attempts.value || from.attempts.value === to.attempts.value) return undefined;
  const facts = { from: triesOver(from), to: triesOver(to) };
  if (to.attempts.value < from.attempts.value) return phrase('checklist.retries.fewer', facts);
  const lastTryMs = to.waits?.reduce((sum, { maxMs }) => sum + maxMs, 0) ?? Infinity;
  return lastTryMs >= LATE_MS ? phrase('checklist.retries.more', facts) : undefined;
}

function retries({ chain }: Subject): Phrase | undefined {
  const policy = widestPolicy(chain);
  if (!policy || chain.consumers.length === 0) return undefined;
  if (policy.attempts.unlimited)
    return phrase('checklist.retries.unlimited', { handler: handlerNames(chain), origin: origin(policy.attempts) });

  const effects = sureEffects(chain);
  const remote = effects.find(({ kind }) => ['email', 'http', 'payment', 'storage'].includes(kind));
  if (policy.attempts.value === 1) {
    return (
      remote && phrase('checklist.retries.once', { origin: origin(policy.attempts), effect: effectPhrase(remote), call: namedAt(remote) })
    );
  }
  const single = chain.producers.find(({ retry }) => retry.attempts.value === 1);
  if (single && isRetried(policy)) return phrase('checklist.retries.uneven', { producer: namedAt(single), tries: tries(policy) });

  const firstWrite = effects.find((effect) => effect.writes)?.order ?? Infinity;
  const [thrown] = nearHandler(chain.throws ?? [], chain).filter(({ final, order }) => !final && order < firstWrite);
  return thrown && isRetried(policy) ? phrase('checklist.retries.earlyThrow', { thrown: namedAt(thrown) }) : undefined;
}

function lastTry(subject: Subject): Phrase | undefined {
  const { chain, report } = subject;
  const policy = widestPolicy(chain);
  if (!policy || policy.attempts.unlimited || chain.consumers.length === 0 || isReported(subject, 'no-failure-path')) return undefined;

  const deadLetter = chain.edges.find((edge) => edge.kind === 'dead-letter');
  if (deadLetter) {
    const takers = report.chains.find(({ id }) => id === deadLetter.chain)?.consumers.map(({ handler }) => namedAt(handler)) ?? [];
    const facts = { queue: titleOfId(deadLetter.chain), at: deadLetter, takers };
    return phrase(takers.length > 0 ? 'checklist.lastTry.deadLetter' : 'checklist.lastTry.deadLetterUnread', facts);
  }
  const writes = sureEffects(chain).filter((effect) => effect.writes);
  const last = writes.findLast(({ kind }) => kind !== 'cache') ?? writes.at(-1);
  if (!last) return undefined;
  const listeners = uniqueBy(
    chain.consumers.flatMap((consumer) => consumer.onFailure ?? []),
    placeText,
  );
  const facts = { fate: afterLastTry(chain, policy), step: namedAt(entryOf(last, chain)), listeners, n: listeners.length };
  return phrase(listeners.length > 0 ? 'checklist.lastTry.listener' : 'checklist.lastTry.silent', facts);
}

function load({ chain }: Subject): Phrase | undefined {
  const effects = sureEffects(chain);
  const parallel = chain.consumers.find((consumer) => (atOnce(consumer) ?? 1) > 1);
  const n = parallel && atOnce(parallel);
  const looped = effects.find((effect) => effect.inLoop && isOutward(effect));
  const timeout = widestPolicy(chain)?.timeoutMs?.value;
  if (looped)
    return phrase('checklist.load.loop', { call: namedAt(looped), limited: Boolean(timeout), timeout: duration(timeout ?? null) });

  const read = effects.find(({ kind, writes }) => kind === 'database' && !writes);
  const write =
    read && effects.find((effect) => effect.kind === 'database' && effect.writes && effect.order > read.order && !isRemoval(effect));
  if (parallel && n && read && write && !chain.producers.every(({ retry }) => retry.dedupeKey)) {
    return phrase('checklist.load.race', { n, at: parallel, read, write });
  }
  const scheduled = chain.producers.find((producer) => producer.schedule);
  if (!n || !scheduled?.schedule) return undefined;
  return phrase('checklist.load.overlap', { when: scheduleInWords(scheduled.schedule), at: scheduled, n });
}

function visibility(subject: Subject): Phrase | undefined {
  const switchedOff = isReported(subject, 'worker-switched-off');
  const { chain } = subject;
  const all = (chain.exits ?? []).filter(({ kind }) => kind !== 'failure');
  const byConfig = switchedOff ? [] : all.filter(({ env, possible }) => env?.length && !possible);
  const byData = nearHandler(all, chain).filter(({ env, condition }) => !env?.length && !NOTHING_TO_DO.test(condition));
  const exits = uniqueBy([...byConfig, ...byData], ({ condition }) => condition).slice(0, MOST_EXITS);
  const conditions = exits.map((exit) => namedAt({ ...exit, name: exit.condition }));
  return exits.length > 0 ? phrase('checklist.visibility.exits', { conditions }) : undefined;
}

function assumption({ chain }: Subject): Phrase | undefined {
  const [producer] = chain.producers;
  if (chain.elsewhere === 'served' && producer) {
    const fields = sentFields(chain).map(({ name }) => name);
    return phrase('checklist.assumes.served', { name: chainTitle(chain), at: producer, known: fields.length > 0, fields });
  }
  const needed = readFields(chain)
    .filter((read) => read.required)
    .map(namedAt);
  if (chain.elsewhere === 'fed' && needed.length > 0) return phrase('checklist.assumes.fed', { needed });
  const state = chain.state?.find(({ kind, writtenAt, possible }) => writtenAt && !possible && kind !== 'clock');
  if (state?.writtenAt) return phrase('checklist.assumes.state', { state: namedAt(state), written: state.writtenAt });
  const flag = chain.consumers.flatMap((consumer) => consumer.flags ?? []).find(({ onByDefault }) => onByDefault === false);
  if (flag) return phrase('checklist.assumes.flag', { flag: namedAt(flag) });
  const unloaded = chain.consumers.find(({ processes }) => processes?.length === 0);
  if (unloaded) return phrase('checklist.assumes.unloaded', { at: unloaded });
  return chain.queueEnv?.length ? phrase('checklist.assumes.queueEnv', { names: chain.queueEnv }) : undefined;
}

function security({ chain }: Subject): Phrase | undefined {
  const effects = sureEffects(chain);
  const routesOf = (producers: readonly Producer[]): string[] =>
    distinct(producers.flatMap(({ triggers = [] }) => triggers.filter(({ kind }) => kind === 'route').map(({ name }) => name)));
  const powerful = effects.find(({ kind }) => kind === 'privilege' || kind === 'process');
  if (powerful) {
    const routes = routesOf(chain.producers);
    const facts = { effect: effectPhrase(powerful), call: namedAt(powerful), routes, n: routes.length };
    return routes.length > 0 ? phrase('checklist.security.power', facts) : undefined;
  }

  const sendersOf = (id: string): Producer[] => chain.producers.filter(({ payload }) => sends(payload, id) === 'yes');
  const ids = readFields(chain)
    .map(({ name }) => name)
    .filter((name) => /((^|[._])id|[a-z]I[dD])s?$/.test(name) && routesOf(sendersOf(name)).length > 0);
  const routes = routesOf(ids.flatMap(sendersOf));
  const query = effects.find(({ kind }) => kind === 'database');
  return ids.length > 0 && query ? phrase('checklist.security.ids', { ids, at: query, routes, n: routes.length }) : undefined;
}

function ownership({ chain, ownersOf, change }: Subject): Phrase | undefined {
  const files = [...chain.producers, ...chain.consumers.map(({ handler }) => handler), ...(change?.edited ?? [])].map(({ file }) => file);
  const teams = uniqueBy(
    files.map((file) => ({ file, owners: ownersOf(file) })),
    ({ owners }) => owners?.join(' '),
  );
  const handler = chain.consumers[0]?.handler;
  // That an old handler has no owner is nothing that this change brings.
  if (handler && !change?.before && ownersOf(handler.file)?.length === 0)
    return phrase('checklist.owner.none', { handler: namedAt(handler) });
  const owned = teams.flatMap(({ file, owners }): Fact[] => (owners?.length ? [phrase('checklist.owner.file', { file, owners })] : []));
  return owned.length > 1 ? phrase('checklist.owner.several', { owned, n: owned.length }) : undefined;
}
