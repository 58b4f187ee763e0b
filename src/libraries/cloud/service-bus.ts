import type { ApiCall, ApiValue, Flow } from '../../flow';
import type { RetryPolicy } from '../../model/retry';
import { defineQuery } from '../../query/define';
import { callsNamed, readCall } from '../calls';
import { defineLibrary } from '../define';
import { managedQueue } from '../infrastructure';
import type { ConsumerSpec, ModelContext, Name, ProducerSpec } from '../library';
import { byLibrary, numberSetting, optionIn, queuePolicy, setAt, settingOf } from '../policy';
import { sameName } from '../queues/amqp-routing';
import { serviceBusMessage } from '../stored/cloud';

const SENDER = '{**.createSender(),ServiceBusSender(),Sender()}';
const RECEIVER = '{**.createReceiver(),**.acceptSession(),**.acceptNextSession(),ServiceBusReceiver(),ServiceBusSessionReceiver()}';
/** Before version 7, a client for one queue or topic made the sender and the receiver. */
const OLD_CLIENT = /\.create(Queue|Topic|Subscription)Client\(\)$/;
const MADE = /\.(createSender|createReceiver|acceptSession|acceptNextSession)\(\)$|^(ServiceBus\w*)?(Sender|Receiver)\(\)$/;

const madeWith = ({ callee }: ApiCall, index: number): ApiValue => callee.argumentOf(callee.madeBy(OLD_CLIENT) ? OLD_CLIENT : MADE, index);

/** The queues and subscriptions that the code makes. */
const created = defineQuery({ onCycle: [] }, (flow: Flow): { name: ApiValue; options: ApiValue }[] =>
  callsNamed(flow, ['@azure/service-bus'], ['createQueue', 'createSubscription'])
    .flatMap((call) => readCall(flow, call, (run) => [{ name: run.arg(0), options: run.arg(-1), names: [run.arg(0)] }]))
    .map(({ found }) => found),
);

/** A message that its handler fails on is offered again at once, until `maxDeliveryCount` moves it to the dead letters. */
export function deliveryPolicy(around: ModelContext, queue: Name, consumers: readonly ConsumerSpec[]): RetryPolicy {
  const mode = optionIn(
    consumers.map(({ options }) => ({ origin: 'consumer', options })),
    'receiveMode',
  );
  if (mode?.term.string === 'receiveAndDelete') return queuePolicy(settingOf(mode, 1), undefined);
  const made = optionIn(
    created(around.flow)
      .filter(({ name }) => around.namesOf(name).some((one) => sameName(one, queue)))
      .map(({ options }) => ({ origin: 'queue', options })),
    'maxDeliveryCount',
  );
  const declared = managedQueue(around.flow, 'service-bus', queue.text)?.maxDeliveries;
  return queuePolicy(numberSetting(made) ?? (declared && setAt(declared)) ?? byLibrary(10), byLibrary(0));
}

function sent(call: ApiCall): ProducerSpec {
  const [message] = call.arg(0).items();
  return {
    queue: madeWith(call, 0),
    payload: message?.get('body').decoded(),
    headers: message?.get('applicationProperties'),
    retry: deliveryPolicy,
  };
}

function received(call: ApiCall, handling: Pick<ConsumerSpec, 'handler' | 'fetches' | 'onFailure'>): ConsumerSpec {
  const [entity, second] = [madeWith(call, 0), madeWith(call, 1)];
  const options = second.isObject ? second : madeWith(call, 2);
  const isDeadLetters = options.get('subQueueType').string === 'deadLetter';
  return {
    queue: isDeadLetters ? entity.joined([entity, call.term('$DeadLetterQueue')], '/') : entity,
    group: call.callee.madeBy(/\.acceptSession\(\)$/) && !madeWith(call, 2).isText ? undefined : second.string,
    options,
    ...handling,
  };
}

export const serviceBus = defineLibrary({
  name: 'service-bus',
  packages: ['@azure/service-bus'],
  shape: { payload: ['body'], headers: ['applicationProperties'] },
  dispatchesOnPayload: 'loosely',
  acknowledgement: { by: ['completeMessage'] },
  redelivery: { always: true, atOnce: true },
  batches: true,
  record: serviceBusMessage,
  reproduction: {
    arguments: ({ code, consumer }) => {
      const context =
        '{ invocationId: id, triggerMetadata: { deliveryCount: attempt }, bindings: {}, extraInputs: new Map(), extraOutputs: new Map(), ...console }';
      if (consumer.file.endsWith('.json')) return `[${context}, payload]`;
      return /\bserviceBus(Queue|Topic)\b/.test(code)
        ? `[payload, ${context}]`
        : '[{ messageId: id, body: payload, deliveryCount: attempt - 1, applicationProperties: {} }]';
    },
  },
  producers: [{ at: `${SENDER}.{sendMessages,scheduleMessages,send,sendBatch}`, read: sent }],
  consumers: [
    {
      at: `${RECEIVER}.subscribe`,
      read: (call) => received(call, { handler: call.arg(0).get('processMessage'), onFailure: [call.arg(0).get('processError')] }),
    },
    { at: `${RECEIVER}.registerMessageHandler`, read: (call) => received(call, { handler: call.arg(0), onFailure: [call.arg(1)] }) },
    { at: `${RECEIVER}.{receiveMessages,getMessageIterator}`, read: (call) => received(call, { handler: call.enclosing, fetches: '*' }) },
  ],
});
