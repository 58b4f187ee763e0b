import { routesServing } from '../../callgraph/route-table';
import { ApiValue, objectsWithKey, type ApiCall, type Flow } from '../../flow';
import { guessSubscription, SUBSCRIPTION_KEYS, TOPIC_KEYS } from '../../heuristics/subscription-table';
import { filesImportingPackage } from '../../index/module-graph';
import { filesWithKey } from '../../index/searches';
import { distinct, uniqueBy } from '../../model/lists';
import type { Place } from '../../model/place';
import type { RetryPolicy } from '../../model/retry';
import { defineQuery } from '../../query/define';
import { placeOf } from '../../syntax/place';
import { callsNamed, readCall } from '../calls';
import { defineLibrary } from '../define';
import { attributeFilter, behindFilter, conditionsOf, jobByFilters, type Condition } from '../filters';
import { consumerOfRoute, pathOfUrl } from '../http/requests';
import { managedQueue, subscriptionsTo } from '../infrastructure';
import type { ConsumerSpec, JobShape, ModelContext, ProducerSpec, QueueBinding } from '../library';
import { byLibrary, consumersPolicy, optionIn, setAt, settingOf, UNLIMITED } from '../policy';
import { byLastPart, lastPart } from '../resource-names';
import { pubsubMessage } from '../stored/cloud';
import { passedOn } from './sns';

const PACKAGE = '@google-cloud/pubsub';
const TOPIC = '{{PubSub(),()}.{topic(),createTopic().0},Topic()}{,.get().0,.create().0,.flowControlled()}';
const SUBSCRIPTION = '{**.subscription(),**.createSubscription().0,Subscription()}{,.get().0,.create().0}';
const TOPIC_MADE = /(\.(topic|createTopic)|^Topic)\(\)$/;
const SUBSCRIPTION_MADE = /(\.(subscription|createSubscription)|^Subscription)\(\)$/;

const topicOf = (handle: ApiValue): ApiValue => lastPart(handle.argumentOf(TOPIC_MADE, 0));

/** The subscriptions that the code makes, in the form that Terraform's have. Their names stay values, since they may be variables. */
const created = defineQuery({ onCycle: [] }, (flow: Flow): { topic: ApiValue; name: ApiValue; options: ApiValue; at: Place }[] =>
  callsNamed(flow, [PACKAGE], ['createSubscription']).flatMap((call) =>
    readCall(flow, call, (run) => {
      const isOnTopic = run.callee.is(/([tT]opic)\(\)/);
      const given = isOnTopic || run.arg(0).is(/topic\(\)/i) ? topicOf(isOnTopic ? run.callee : run.arg(0)) : lastPart(run.arg(0));
      const name = lastPart(run.arg(isOnTopic ? 0 : 1));
      return [{ topic: given, name, options: run.arg(isOnTopic ? 1 : 2), names: [given, name] }];
    }).map(({ found, at }) => ({ ...found, at: placeOf(at.fn.module, at) })),
  ),
);

const filterOf = (options: ApiValue): Condition[] => conditionsOf(attributeFilter(options.get('filter').string));

function published(call: ApiCall): ProducerSpec {
  const { flow } = call;
  const [queue, message] = [topicOf(call.callee), call.arg(0)];
  const isWhole = call.name === 'publishMessage' || call.callee.is(/flowControlled/);
  const headers = isWhole ? message.get('attributes') : call.arg(1);
  const field = (name: string): ApiValue => headers.get(name);
  const conditions = [
    ...subscriptionsTo(flow, 'pubsub')
      .filter(({ source }) => queue.patterns.includes(source.name))
      .flatMap(({ filter }) => conditionsOf(filter)),
    ...created(flow)
      .filter(({ topic }) => topic.string !== undefined && queue.patterns.includes(topic.string))
      .flatMap(({ options }) => filterOf(options)),
  ];
  return {
    queue,
    job: jobByFilters(conditions, field),
    payload: (isWhole ? message.get('json').or(message.get('data')) : message).decoded(),
    headers,
    field,
    route: byLastPart,
    retry: (around, _, consumers) => consumersPolicy(around, consumers) ?? { attempts: byLibrary<number>(null) },
  };
}

/** A subscription delivers until it is acknowledged, unless it has a dead-letter policy. That gives up after 5 by default. */
function policyOf(flow: Flow, name: string, options?: ApiValue): RetryPolicy {
  const declared = managedQueue(flow, 'pubsub', name)?.maxDeliveries;
  const letters = optionIn([{ origin: 'queue', options }], 'deadLetterPolicy');
  return {
    attempts: declared ? setAt(declared) : letters ? settingOf(letters, letters.term.get('maxDeliveryAttempts').or(5).number) : UNLIMITED,
  };
}

function listener(call: ApiCall): ConsumerSpec | undefined {
  if (call.arg(0).string !== 'message') return undefined;
  const { callee, flow } = call;
  const name = lastPart(callee.argumentOf(SUBSCRIPTION_MADE, callee.is(/^(PubSub)?\(\)\.createSubscription/) ? 1 : 0));
  // A handle that is got from its topic says which that is. Where the subscription is made, there is more to learn.
  const isMadeHere = created(flow).some(
    (made) => made.name.patterns.join() === name.patterns.join() && made.name.env?.join() === name.env?.join(),
  );
  const isDeclared = subscriptionsTo(flow, 'pubsub').some(({ target }) => target?.name === name.string);
  const isByTopic = callee.madeBy(TOPIC_MADE) !== undefined && (!(isMadeHere || isDeclared) || name.string === undefined);
  return {
    queue: isByTopic ? topicOf(callee) : name,
    handler: call.arg(1),
    group: name.string,
    route: byLastPart,
    retry: () => policyOf(flow, name.string ?? ''),
  };
}

/** The pairs of a topic and a subscription that the code writes side by side, as in a table for an infrastructure tool. */
const paired = defineQuery({ onCycle: [] }, (flow: Flow): { topic: string; name: string; at: Place }[] => {
  const withTopic = new Set(TOPIC_KEYS.flatMap((key) => filesWithKey(flow, key)));
  const files = filesImportingPackage(flow, PACKAGE).length > 0 ? SUBSCRIPTION_KEYS.flatMap((key) => filesWithKey(flow, key)) : [];
  return distinct(files.filter((file) => withTopic.has(file)))
    .flatMap((file) => flow.module(file) ?? [])
    .flatMap((module) => objectsWithKey(flow, module, SUBSCRIPTION_KEYS))
    .flatMap((object) => {
      const entry = new ApiValue(flow, () => [object]);
      const [topic, name] = [TOPIC_KEYS, SUBSCRIPTION_KEYS].map((keys) => keys.map((key) => lastPart(entry.get(key)).string).find(Boolean));
      return topic && name ? [{ topic, name, at: placeOf(object.frame.fn.module, object.node) }] : [];
    });
});

function guessedBindings(flow: Flow, known: readonly QueueBinding[]): QueueBinding[] {
  return uniqueBy(paired(flow), ({ name }) => name)
    .filter(({ name }) => !known.some(({ to }) => to.queue.text === name))
    .map(({ topic, name, at }) => ({
      from: { library: 'pubsub', queue: { text: topic }, job: null },
      to: { library: 'pubsub', queue: { text: name } },
      place: at,
      guess: guessSubscription(name, topic),
    }));
}

function bindings(around: ModelContext): QueueBinding[] {
  const { flow } = around;
  const inCode = created(flow).flatMap(({ topic, name, options, at }) =>
    around.namesOf(topic).flatMap((from) =>
      around.namesOf(name).map((to) => ({
        from: { ...behindFilter(from, filterOf(options)), library: 'pubsub' },
        to: { library: 'pubsub', queue: to },
        place: at,
        retry: policyOf(flow, to.text, options),
      })),
    ),
  );
  const known = [
    ...passedOn(around, 'pubsub', ({ source, filter }) => [behindFilter({ text: source.name }, conditionsOf(filter))]),
    ...inCode,
  ];
  return [...known, ...guessedBindings(flow, known)].map((binding) => ({ ...binding, keepsPlace: true }));
}

/** A push subscription's consumer is the route at its endpoint. */
const pushed = defineQuery({ onCycle: [] }, (flow: Flow): ConsumerSpec[] => {
  const endpoints = [
    ...subscriptionsTo(flow, 'pubsub').map(({ url, target, at }) => ({
      url: ApiValue.of(flow, url),
      name: ApiValue.of(flow, target?.name),
      at,
    })),
    ...created(flow).map(({ options, name, at }) => ({
      url: options.get('pushEndpoint').or(options.get('pushConfig.pushEndpoint')),
      name,
      at,
    })),
  ];
  return endpoints.flatMap(({ url, name, at }) =>
    flow
      .query(() => pathOfUrl(url).patterns)
      .filter((path) => path.startsWith('/'))
      .flatMap((path) => routesServing(flow, 'POST', path, at.file))
      .map((route) => ({
        ...consumerOfRoute(route, ''),
        queue: name,
        shape: { payload: ['body.message.data'] },
        retry: () => policyOf(flow, name.string ?? ''),
      })),
  );
});

const MESSAGE =
  "{ id, messageId: id, data: Buffer.from(body), json: payload, attributes: {}, deliveryAttempt: attempt, ack() {}, nack() { throw new Error('nack()'); } }";

export const pubsub = defineLibrary({
  name: 'pubsub',
  packages: [PACKAGE],
  shape: { payload: ['data'], headers: ['attributes'] },
  dispatchesOnPayload: 'loosely',
  acknowledgement: {
    by: ['ack', 'ackWithResponse'],
    refusedBy: ['nack', 'nackWithResponse'],
    outlivesHandler: true,
    completion: ({ method }) => (method === 'on' ? 'never' : 'return'),
  },
  record: pubsubMessage,
  reproduction: {
    arguments: ({ code }) =>
      /\bonMessagePublished\b/.test(code)
        ? `[{ id, data: { message: { ...${MESSAGE}, data: Buffer.from(body).toString('base64') } } }]`
        : `[${MESSAGE}, { eventId: id }]`,
  },
  producers: [{ at: `${TOPIC}.{publishMessage,publish,publishJSON}`, read: published }],
  consumers: [{ at: `${SUBSCRIPTION}.on`, read: listener }],
  declared: (flow) => ({ consumers: pushed(flow) }),
  bindings,
  deadLetters: ({ flow }, { queue }) => {
    const declared = managedQueue(flow, 'pubsub', queue.text)?.deadLetter;
    const inCode = created(flow)
      .filter(({ name }) => name.string === queue.text)
      .map(({ options }) => options.get('deadLetterPolicy.deadLetterTopic'));
    return [
      ...(declared ? [{ queue: declared.name, place: declared.at }] : []),
      ...inCode.flatMap((topic) =>
        topic.isText && topic.place ? [{ queue: lastPart(topic).patterns[0] ?? '*', place: topic.place }] : [],
      ),
    ];
  },
});

/** A function that fails is run again only if it asks for that, and then until its event expires. */
function trigger(topic: ApiValue, handler: ApiValue, retries: ApiValue, shape: JobShape): ConsumerSpec {
  const asked = retries.isGiven && !retries.isDoubtful && retries.literal !== false;
  return {
    queue: lastPart(topic),
    handler,
    shape,
    retry: () => ({
      attempts: asked ? { ...settingOf<number>({ origin: 'consumer', term: retries }, undefined), unlimited: true } : byLibrary(1),
    }),
  };
}

export const firebasePubsub = defineLibrary({
  name: 'pubsub',
  packages: ['firebase-functions'],
  shape: { payload: ['data.message.json', 'json'] },
  dispatchesOnPayload: 'loosely',
  producers: [],
  consumers: [
    {
      at: '{onMessagePublished,**.onMessagePublished}',
      read: (call) =>
        trigger(
          call.arg(0).isObject ? call.arg(0).get('topic') : call.arg(0),
          call.arg(1),
          call.arg(0).isObject ? call.arg(0).get('retry') : call.term(undefined),
          { payload: ['data.message.json', 'data.message.data'] },
        ),
    },
    {
      at: '{topic(),**.topic()}.onPublish',
      read: (call) =>
        trigger(call.makerArgument('topic', 0), call.arg(0), call.makerArgument('runWith', 0).get('failurePolicy'), {
          payload: ['json', 'data'],
        }),
    },
  ],
});
