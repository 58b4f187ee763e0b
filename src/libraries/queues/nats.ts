import { callersOf, type ApiCall, type ApiValue } from '../../flow';
import type { Backoff, RetryPolicy } from '../../model/retry';
import { thisOwner } from '../../syntax/names';
import { defineLibrary } from '../define';
import type { ConsumerSpec, Destination, ModelContext, ProducerSpec, Setup } from '../library';
import { byLibrary, consumersPolicy, dedupeSetting, NO_BACKOFF, optionIn, queuePolicy, settingOf, UNLIMITED, type Layer } from '../policy';
import { sameName } from './amqp-routing';

const CONNECTION = '{connect(),wsconnect(),NatsConnection(),Client()}';
const JETSTREAM = `{${CONNECTION}.jetstream(),jetstream(),JetStreamClient()}`;
const MANAGER = `{${CONNECTION}.jetstreamManager(),${JETSTREAM}.jetstreamManager(),jetstreamManager(),JetStreamManager()}`;
const GOT = /\.consumers\.get\(\)$/;

/** In a subscription, `*` is one token and a last `>` one or more. A subject's run-time part fits only those. */
export function fitsSubject(pattern: string, subject: string): boolean {
  const [wanted, given] = [pattern.split('.'), subject.split('.')];
  const takesRest = wanted.at(-1) === '>';
  return (
    (takesRest ? given.length >= wanted.length : given.length === wanted.length) &&
    wanted.every((token, index) => token === '*' || (takesRest && index === wanted.length - 1) || token === given[index])
  );
}

/** Only a `*` that is written out is a wildcard. One that stands for a run-time part meets the same pattern alone. */
export function subscribedTo(subject: ApiValue, found: Destination): Destination {
  const { text } = found.queue;
  const isWritten = subject.values.some((value) =>
    value.kind === 'text'
      ? value.parts.some((part) => typeof part === 'string' && /[*>]/.test(part))
      : value.kind === 'constant' || value.kind === 'env',
  );
  const isWildcard = isWritten && found.queue.variable === undefined && /(^|\.)[*>](\.|$)/.test(text);
  return isWildcard ? { ...found, accepts: (queue) => queue.variable === undefined && fitsSubject(text, queue.text) } : found;
}

/** Core NATS delivers once, to whoever listens at that moment. */
export const AT_MOST_ONCE: RetryPolicy = { attempts: byLibrary(1), backoff: byLibrary(NO_BACKOFF), waits: [] };

/** A JetStream consumer gets a message again each time that `ack_wait` passes, up to `max_deliver` times. */
function streamPolicy(config: ApiValue | undefined): RetryPolicy {
  const layers: Layer[] = [{ origin: 'consumer', options: config }];
  const policy = optionIn(layers, 'ack_policy');
  if (policy?.term.string === 'none' || policy?.term.is(/\.None$/)) return { ...AT_MOST_ONCE, attempts: settingOf(policy, 1) };
  const [limit, wait] = [optionIn(layers, 'max_deliver'), optionIn(layers, 'ack_wait')];
  const waitMs =
    wait && settingOf(wait, wait.term.is(/^nanos\(\)$/) ? wait.term.argumentOf(/./, 0).number : wait.term.number && wait.term.number / 1e6);
  const own = queuePolicy(limit && limit.term.number !== -1 ? settingOf(limit, limit.term.number) : UNLIMITED, waitMs ?? byLibrary(30_000));
  const steps = optionIn(layers, 'backoff');
  return steps ? { attempts: own.attempts, backoff: settingOf<Backoff>(steps, { type: 'custom' }) } : own;
}

/** A subscription calls back, or is looped over. */
function handlerOf(call: ApiCall, options: ApiValue): Pick<ConsumerSpec, 'handler' | 'fetches' | 'shape'> {
  const callback = options.isObject ? options.get('callback') : call.term(undefined);
  if (callback.isGiven && !callback.isDoubtful) return { handler: callback };
  if (call.count > 1 && call.arg(-1).isFunction) return { handler: call.arg(-1), shape: { payload: [''] } };
  const loop = call.iteratedBy;
  return { handler: loop?.handler ?? call.enclosing, fetches: loop?.isHere === false ? undefined : call.name === 'next' ? '' : '*' };
}

function subscription(call: ApiCall): ConsumerSpec {
  const [subject, options] = [call.arg(0), call.arg(1)];
  const isStream = call.callee.is(/jetstream/i);
  return {
    queue: subject,
    ...handlerOf(call, options),
    group: options.isObject ? options.get('queue').string : undefined,
    route: (_, found) => [subscribedTo(subject, found)],
    retry: () => (isStream ? streamPolicy(options.isObject ? options.get('config') : undefined) : AT_MOST_ONCE),
  };
}

/** A consumer of a stream gets the subjects of its filter, or else all of the stream's. */
function streamConsumer(call: ApiCall): ConsumerSpec {
  const [stream, name] = [call.callee.argumentOf(GOT, 0), call.callee.argumentOf(GOT, 1)];
  const configOf = (around: ModelContext): ApiValue | undefined => {
    if (name.isObject) return name;
    const added = around.namesOf(stream).flatMap((one) => around.setups('consumer', one));
    const isNamed = ({ names: [own] = [] }: Setup): boolean =>
      own !== undefined && around.namesOf(own).some((a) => around.namesOf(name).some((b) => sameName(a, b)));
    return (added.find(isNamed) ?? (added.length === 1 && name.is(/\.add\(\)\.name$/) ? added[0] : undefined))?.options;
  };
  return {
    queue: stream,
    names: [name],
    ...handlerOf(call, call.arg(0)),
    group: name.string,
    retry: (around) => streamPolicy(configOf(around)),
    route: (around, found) => {
      const config = configOf(around);
      const filter = config?.get('filter_subjects').or(config.get('filter_subject')).or(config.get('filterSubjects'));
      const lists =
        filter?.isGiven && !filter.isDoubtful
          ? [filter]
          : around.setups('stream', found.queue).flatMap(({ options }) => options?.get('subjects') ?? []);
      const subjects = lists
        .flatMap((list) => list.items())
        .flatMap((subject) => around.namesOf(subject).map((queue) => subscribedTo(subject, { ...found, queue })));
      return subjects.length > 0 ? subjects : [found];
    },
  };
}

/** A wrapper that nothing calls could send to any subject, and would meet every wildcard. */
const isUncalled = (call: ApiCall): boolean =>
  call
    .arg(0)
    .values.some(
      (value) =>
        value.kind === 'text' &&
        value.parts.some(
          (part) =>
            typeof part !== 'string' &&
            part.kind === 'unknown' &&
            part.why === 'parameter' &&
            part.dependsOn?.every(
              ({ fn }) =>
                fn.parameters.every(({ decorators }) => decorators.length === 0) &&
                thisOwner(fn).owner &&
                callersOf(call.flow, fn).length === 0,
            ),
        ),
    );

/** An answer to a request is no job. */
function published(call: ApiCall): ProducerSpec | undefined {
  if (/^\{reply(To)?\}$/.test(call.arg(0).template ?? '')) return undefined;
  const isStream = call.callee.is(/jetstream/i);
  return {
    queue: call.arg(0),
    payload: call.arg(1).decoded(),
    route: (_, found) => [isUncalled(call) ? { ...found, queue: { text: '*' } } : found],
    retry: (around, _, consumers) => ({
      ...(consumersPolicy(around, consumers) ?? (isStream ? { attempts: byLibrary<number>(null) } : AT_MOST_ONCE)),
      dedupeKey: isStream ? dedupeSetting(optionIn([{ origin: 'call', options: call.arg(2) }], 'msgID'), 'msgID') : undefined,
    }),
  };
}

export const nats = defineLibrary({
  name: 'nats',
  packages: ['nats', 'nats.ws', '@nats-io/transport-node', '@nats-io/transport-deno', '@nats-io/nats-core', '@nats-io/jetstream'],
  receivers: ['nats', 'nc', 'jetstream'],
  shape: { queue: 'subject', payload: ['data', 'body'] },
  dispatchesOnPayload: 'loosely',
  sendsAtOnce: ({ name, use }) => name === 'publish' && use !== 'awaited',
  acknowledgement: { by: ['ack', 'ackAck'], outlivesHandler: true },
  reproduction: {
    arguments: ({ code }) => {
      const message =
        '{ subject: QUEUE, data: Buffer.from(body), json: () => payload, string: () => body, respond() {}, ack() {}, working() {}, term() {}, nak() { throw new Error("nak()"); } }';
      return /\b(Event|Message)Pattern\b/.test(code)
        ? undefined
        : /\.subscribe\([^]*callback/.test(code)
          ? `[null, ${message}]`
          : `[${message}]`;
    },
  },
  producers: [{ at: `{${CONNECTION}.{publish,request,requestMany},${JETSTREAM}.publish}`, read: published }],
  consumers: [
    { at: `{${CONNECTION}.subscribe,${JETSTREAM}.{subscribe,pullSubscribe}}`, read: subscription },
    { at: `{${JETSTREAM}.consumers.get(),Consumer()}.{consume,fetch,next}`, read: streamConsumer },
  ],
  setups: [
    { at: `${MANAGER}.streams.add`, read: (call) => ({ kind: 'stream', name: call.arg(0).get('name'), options: call.arg(0) }) },
    {
      at: `${MANAGER}.consumers.add`,
      read: (call) => ({
        kind: 'consumer',
        name: call.arg(0),
        names: [call.arg(1).get('durable_name').or(call.arg(1).get('name'))],
        options: call.arg(1),
      }),
    },
  ],
});
