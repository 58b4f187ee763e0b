import type { JobRecord } from '../../model/job-record';
import { bodyOf, countOf, decoded, failuresOf, fieldsOf, textOf, timeOf } from './fields';
import { sqsMessage } from './messages';

const lastPartOf = (value: unknown): string | undefined => textOf(value)?.split(/[/:]/).at(-1);

/** A notification, alone, as a Lambda's record, or as the body of an SQS message. */
export function snsNotification(outer: Map<string, unknown>): JobRecord | undefined {
  const sent = [outer, fieldsOf(outer.get('sns')), fieldsOf(outer.get('body'))].find(
    (fields) => fields.has('topicarn') && fields.has('message'),
  );
  if (!sent) return undefined;
  const queued = sqsMessage(outer);
  return {
    state: 'unknown',
    failures: [],
    ...queued,
    libraries: ['sns'],
    id: textOf(sent.get('messageid')),
    queue: lastPartOf(sent.get('topicarn')),
    payload: bodyOf(sent.get('message')),
    enqueuedAt: timeOf(sent.get('timestamp')),
  };
}

/** An event, alone, as the body of a dead letter, or as the record of a Lambda's failure destination. It does not name its bus. */
export function eventBridgeEvent(outer: Map<string, unknown>): JobRecord | undefined {
  const sent = [outer, fieldsOf(outer.get('body')), fieldsOf(outer.get('requestpayload'))].find(
    (fields) => fields.has('detailtype') && fields.has('detail'),
  );
  if (!sent) return undefined;
  const error = fieldsOf(outer.get('responsepayload'));
  const trace = error.get('trace');
  const tries = countOf(fieldsOf(outer.get('requestcontext')).get('approximateinvokecount'));
  const failed = outer.has('requestpayload')
    ? {
        state: 'failed' as const,
        triesMade: tries,
        failures: failuresOf(Array.isArray(trace) ? trace.join('\n') : error.get('errormessage')),
      }
    : sqsMessage(outer);
  return {
    state: 'unknown',
    failures: [],
    ...failed,
    libraries: ['eventbridge'],
    id: textOf(sent.get('id')),
    queue: undefined,
    job: textOf(sent.get('detailtype')),
    payload: decoded(sent.get('detail')),
    enqueuedAt: timeOf(sent.get('time')),
  };
}

/** What `gcloud pubsub subscriptions pull` prints, or the body of a push. It does not name its topic. */
export function pubsubMessage(outer: Map<string, unknown>): JobRecord | undefined {
  const sent = outer.has('message') ? fieldsOf(outer.get('message')) : outer;
  if (!sent.has('publishtime') || !sent.has('data')) return undefined;
  const attributes = fieldsOf(sent.get('attributes'));
  const deliveries = countOf(attributes.get('cloudpubsubdeadlettersourcedeliverycount'));
  return {
    libraries: ['pubsub'],
    id: textOf(sent.get('messageid') ?? sent.get('id')),
    payload: bodyOf(sent.get('data')),
    state: deliveries === undefined ? 'unknown' : 'failed',
    triesMade: deliveries ?? countOf(outer.get('deliveryattempt')),
    enqueuedAt: timeOf(sent.get('publishtime')),
    failures: [],
  };
}

/** A message as the SDK peeks it, or as the portal's explorer shows it. */
export function serviceBusMessage(sent: Map<string, unknown>): JobRecord | undefined {
  if (!sent.has('body') || !(sent.has('enqueuedtimeutc') || sent.has('deadletterreason'))) return undefined;
  const reason = [sent.get('deadletterreason'), sent.get('deadlettererrordescription')].flatMap((part) => textOf(part) ?? []).join(': ');
  return {
    libraries: ['service-bus'],
    id: textOf(sent.get('messageid')),
    queue: textOf(sent.get('deadlettersource'))?.split('/')[0],
    payload: bodyOf(sent.get('body')),
    state: reason ? 'failed' : 'unknown',
    triesMade: countOf(sent.get('deliverycount')),
    enqueuedAt: timeOf(sent.get('enqueuedtimeutc')),
    failures: failuresOf(reason),
  };
}

/** An entry of the dead-letter queue, or what a failure callback is sent. */
export function qstashDeadLetter(sent: Map<string, unknown>): JobRecord | undefined {
  const isCallback = sent.has('sourcemessageid');
  if (!sent.has('url') || !(sent.has('dlqid') || isCallback)) return undefined;
  const [retries, retried] = [countOf(sent.get('maxretries')), countOf(sent.get('retried'))];
  const status = textOf(sent.get(isCallback ? 'status' : 'responsestatus'));
  const answer = isCallback ? Buffer.from(textOf(sent.get('body')) ?? '', 'base64').toString() : textOf(sent.get('responsebody'));
  const tries = retried ?? retries;
  return {
    libraries: ['qstash'],
    id: textOf(sent.get('sourcemessageid') ?? sent.get('messageid')),
    queue:
      textOf(sent.get('url'))
        ?.replace(/^\w+:\/\/[^/]*|[?#].*/g, '')
        .replace(/(.)\/$/, '$1') || '/',
    payload: bodyOf(isCallback ? sent.get('sourcebody') : (sent.get('body') ?? sent.get('bodybase64'))),
    state: status?.startsWith('2') ? 'completed' : 'failed',
    triesMade: tries === undefined ? undefined : tries + 1,
    triesAllowed: retries === undefined ? undefined : retries + 1,
    enqueuedAt: timeOf(sent.get('createdat')),
    failures: status === undefined || status.startsWith('2') ? [] : failuresOf(`HTTP ${status}${answer ? `: ${answer}` : ''}`),
  };
}
