import { routesIn } from '../../callgraph/route-table';
import { jsonOf } from '../../deployment/json';
import { entriesOf, itemsOf, numberIn, textAt, type YamlNode } from '../../deployment/yaml';
import { ApiValue, evaluate, type Flow } from '../../flow';
import type { RetryPolicy } from '../../model/retry';
import { defineQuery } from '../../query/define';
import { folderOf, joinPath } from '../../workspace/paths';
import { defineLibrary } from '../define';
import type { ConsumerSpec, ProducerSpec } from '../library';
import { byLibrary, fitsWildcard, queuePolicy, setAt, UNLIMITED } from '../policy';
import { arg, item } from '../selectors';
import { consumersServing, REQUEST_REPRODUCTION, requestTo } from './requests';
import picomatch from 'picomatch';

const configsOf = defineQuery({ onCycle: [] }, ({ workspace }: Flow): { file: string; root: YamlNode | undefined }[] =>
  workspace
    .files()
    .filter((file) => file === 'vercel.json' || file.endsWith('/vercel.json'))
    .map((file) => ({ file, root: jsonOf(workspace, file) })),
);

const cronsOf = defineQuery({ onCycle: [] }, (flow: Flow): ProducerSpec[] =>
  configsOf(flow)
    .flatMap(({ root }) => itemsOf(root, 'crons'))
    .map((entry) => ({
      ...requestTo(ApiValue.of(flow, textAt(entry, 'path')), 'GET'),
      at: entry.at,
      schedule: { cron: textAt(entry, 'schedule'), timeZone: 'UTC' },
      // A run that fails is not tried again.
      retry: () => ({ attempts: byLibrary(1) }),
    })),
);

export const vercelCron = defineLibrary({
  name: 'vercel-cron',
  packages: [],
  shape: { payload: [] },
  dispatchesOnPayload: false,
  servesRequest: true,
  reproduction: {
    ...REQUEST_REPRODUCTION,
    arguments:
      "[new Request('http://localhost' + QUEUE, { headers: { authorization: 'Bearer ' + process.env.CRON_SECRET } }), { params: Promise.resolve({}) }]",
  },
  producers: [],
  consumers: [],
  declared: (flow) => ({ producers: cronsOf(flow) }),
  served: consumersServing,
});

const CALLBACK = /(^|\.)handle(Node)?Callback\(\)$/;

function triggerPolicy(trigger: YamlNode): RetryPolicy {
  const [tries, wait] = ['maxDeliveries', 'retryAfterSeconds'].map((key) => numberIn(trigger, key));
  return queuePolicy(tries ? setAt(tries) : UNLIMITED, wait && setAt(wait, (seconds) => seconds * 1000));
}

/** The function that `handleCallback` is given: in the export itself, or in what the export hands the request to. */
function callbackIn(flow: Flow, file: string): Pick<ConsumerSpec, 'handler' | 'at' | 'landsAtRegistration'> {
  const exported = ApiValue.exportOf(flow, file, 'POST').or(ApiValue.exportOf(flow, file, 'default'));
  const called = new ApiValue(flow, () =>
    exported.values.flatMap((value) =>
      value.kind === 'function' ? value.fn.calls.flatMap(({ callee }) => evaluate(flow, callee, value.closure.descend(value.fn))) : [],
    ),
  );
  const made = [exported, ...called.alternatives()].find((value) => value.is(CALLBACK));
  const call = made?.madeBy(CALLBACK);
  const [route] = routesIn(flow, 'POST', new Set([file]));
  return {
    landsAtRegistration:
      call !== undefined && call.fn.module.file !== file && made?.argumentOf(CALLBACK, 0).functionPlace?.module === call.fn.module,
    handler: made?.argumentOf(CALLBACK, 0) ?? exported,
    at: call?.fn.module.file === file ? { module: call.fn.module, span: call } : (route?.at ?? { file, line: 1 }),
  };
}

const triggersOf = defineQuery({ onCycle: [] }, (flow: Flow): ConsumerSpec[] =>
  configsOf(flow).flatMap(({ file: config, root }) =>
    entriesOf(root, 'functions').flatMap(([glob, settings]) => {
      const triggers = itemsOf(settings, 'experimentalTriggers').filter((trigger) => textAt(trigger, 'type')?.startsWith('queue/'));
      const paths = [glob, `src/${glob}`].map((path) => joinPath(folderOf(config), path));
      const files =
        triggers.length > 0
          ? flow.workspace.sourceFiles().filter((file) => paths.includes(file) || (glob.includes('*') && picomatch.isMatch(file, paths)))
          : [];
      return files.flatMap((file) =>
        triggers.map((trigger): ConsumerSpec => {
          const topic = textAt(trigger, 'topic') ?? '*';
          return {
            queue: ApiValue.of(flow, topic),
            ...flow.query(() => callbackIn(flow, file)),
            group: textAt(trigger, 'consumer'),
            retry: () => triggerPolicy(trigger),
            route: (_, found) => [topic.includes('*') ? { ...found, accepts: ({ text }) => fitsWildcard(topic, text) } : found],
          };
        }),
      );
    }),
  ),
);

const CLIENT = '{,QueueClient().,PollingQueueClient().,Client().}';

export const vercelQueue = defineLibrary({
  name: 'vercel-queue',
  packages: ['@vercel/queue'],
  shape: { payload: [''] },
  redelivery: { always: true },
  reproduction: { arguments: '[payload, { messageId: id, deliveryCount: attempt, topicName: QUEUE, createdAt: new Date() }]' },
  queue: arg(0),
  retry: { delay: { from: arg(2, 'delaySeconds'), unitMs: 1000 }, dedupeKey: arg(2, 'idempotencyKey') },
  producers: [
    { at: `${CLIENT}send`, payload: arg(1) },
    { at: `${CLIENT}{sendBatch,experimental_sendBatch}`, each: arg(1), payload: item('payload') },
  ],
  consumers: [{ at: `${CLIENT}receive`, group: arg(1), handler: arg(2) }],
  declared: (flow) => ({ consumers: triggersOf(flow) }),
});
