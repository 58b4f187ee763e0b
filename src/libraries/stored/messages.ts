import type { Failure, JobRecord } from '../../model/job-record';
import { bodyOf, bytesOf, countOf, failuresOf, fieldsOf, isFields, textOf, timeOf } from './fields';

/** Brokers store no error, but code that dead-letters a message often puts one in a header. */
function failuresIn(headers: Map<string, unknown>): Failure[] {
  const named = (pattern: RegExp): Failure[] =>
    [...headers]
      .filter(([name]) => pattern.test(name))
      .flatMap(([, value]) => failuresOf(fieldsOf(value).get('stringvalue') ?? bytesOf(value)));
  return [...named(/stack(trace)?$/), ...named(/(error|exception)(message|reason)?$/)].slice(0, 1);
}

/** From `ReceiveMessage`, or one of a Lambda event's `Records`. */
export function sqsMessage(sent: Map<string, unknown>): JobRecord | undefined {
  if (!sent.has('body') || !(sent.has('messageid') || sent.has('receipthandle'))) return undefined;
  const attributes = fieldsOf(sent.get('attributes'));
  const source = textOf(attributes.get('deadletterqueuesourcearn'));
  return {
    libraries: ['sqs'],
    id: textOf(sent.get('messageid')),
    queue: (source ?? textOf(sent.get('eventsourcearn') ?? sent.get('queueurl')))?.split(/[/:]/).at(-1),
    payload: bodyOf(sent.get('body')),
    state: source ? 'failed' : 'unknown',
    triesMade: countOf(attributes.get('approximatereceivecount')),
    enqueuedAt: timeOf(attributes.get('senttimestamp')),
    failures: failuresIn(fieldsOf(sent.get('messageattributes'))),
  };
}

/** From amqplib, or from RabbitMQ's management API. A dead letter goes by where it was first published. */
export function amqpMessage(sent: Map<string, unknown>): JobRecord | undefined {
  const delivery = sent.has('fields') ? fieldsOf(sent.get('fields')) : sent;
  if (!delivery.has('routingkey') || !(sent.has('content') || sent.has('payload'))) return undefined;
  const properties = fieldsOf(sent.get('properties'));
  const headers = fieldsOf(properties.get('headers'));
  const deaths = headers.get('xdeath');
  const death = fieldsOf(Array.isArray(deaths) ? deaths.at(-1) : undefined);
  const keys = death.get('routingkeys');
  const exchange = textOf((death.size > 0 ? death : delivery).get('exchange'));
  const key = textOf(Array.isArray(keys) ? keys[0] : delivery.get('routingkey'));
  const body = bodyOf(sent.get('content') ?? sent.get('payload'));
  // NestJS sends the pattern in the body.
  const nest = isFields(body) && typeof body.pattern === 'string' && 'data' in body ? { job: body.pattern, payload: body.data } : {};
  const redeliveries = countOf(headers.get('xdeliverycount'));
  const diedAt = death.get('time');
  return {
    libraries: ['amqp'],
    id: textOf(properties.get('messageid')),
    queue: exchange ?? key,
    job: exchange === undefined ? undefined : key,
    payload: body,
    ...nest,
    state: death.size > 0 ? 'failed' : 'unknown',
    triesMade: countOf(death.get('count')) ?? (redeliveries === undefined ? undefined : redeliveries + 1),
    enqueuedAt: timeOf(properties.get('timestamp')),
    finishedAt: timeOf(isFields(diedAt) ? diedAt.value : diedAt),
    failures: failuresIn(headers),
  };
}

/** What KafkaJS hands to `eachMessage`, its `message` alone, or a line of `kcat -J`. */
export function kafkaMessage(outer: Map<string, unknown>): JobRecord | undefined {
  const sent = outer.has('message') ? fieldsOf(outer.get('message')) : outer;
  if (!sent.has('offset') || !(sent.has('value') || sent.has('payload'))) return undefined;
  return {
    libraries: ['kafka'],
    id: [outer.get('partition'), sent.get('offset')].flatMap((part) => textOf(part) ?? []).join(':') || undefined,
    queue: textOf(outer.get('topic')),
    payload: bodyOf(sent.get('value') ?? sent.get('payload')),
    state: 'unknown',
    enqueuedAt: timeOf(sent.get('timestamp') ?? sent.get('ts')),
    failures: failuresIn(fieldsOf(sent.get('headers'))),
  };
}
