import { cloudflareWorkers, type CloudflareWorker } from '../../deployment/wrangler';
import { child, itemsOf, numberIn, textAt, type YamlNode } from '../../deployment/yaml';
import { ApiValue, constant, known, type Flow, type Value, type Values } from '../../flow';
import { filesImportedBy, filesImporting } from '../../index/module-graph';
import { filesCalling, filesSpelling } from '../../index/searches';
import { distinct, groupBy, uniqueBy } from '../../model/lists';
import type { RetryPolicy } from '../../model/retry';
import { defineQuery } from '../../query/define';
import { folderOf, joinPath } from '../../workspace/paths';
import { defineLibrary } from '../define';
import type { ConsumerSpec, Library, ProducerSpec } from '../library';
import { byLibrary, queuePolicy, setAt } from '../policy';
import { arg, argOf } from '../selectors';

const RUNTIME = 'cloudflare:workers';

const workersOf = defineQuery({ onCycle: [] }, (flow: Flow) => cloudflareWorkers(flow.workspace));

/** A binding is what the runtime puts on `env`. It stands for a handle that was made with its queue's or Workflow's name. */
const bindingsOf = defineQuery({ onCycle: new Map() }, (flow: Flow): ReadonlyMap<string, (file: string) => Values> => {
  const bound = workersOf(flow).flatMap(({ file, root }) =>
    [
      ...itemsOf(root, 'queues', 'producers').map((node) => ({ node, path: 'Queue()', key: 'queue' })),
      ...itemsOf(root, 'workflows').map((node) => ({ node, path: 'Workflow()', key: 'name' })),
    ].map(({ node, path, key }) => {
      const handle: Value = { kind: 'external', package: RUNTIME, path, last: { path, args: [known([constant(textAt(node, key))])] } };
      return {
        binding: textAt(node, 'binding') ?? '',
        folder: joinPath(folderOf(file), '_').slice(0, -1),
        name: textAt(node, key),
        handle,
      };
    }),
  );
  return new Map(
    [...groupBy(bound, ({ binding }) => binding)].map(([binding, all]) => [
      binding,
      // Shared code outside every Worker's folder may run in any that has the binding.
      (file: string) => {
        const own = all
          .filter(({ folder }) => file.startsWith(folder))
          .sort((a, b) => b.folder.length - a.folder.length)
          .slice(0, 1);
        return (own.length > 0 ? own : uniqueBy(all, ({ name }) => name)).map(({ handle }) => handle);
      },
    ]),
  );
});

function provided(flow: Flow): ReturnType<NonNullable<Library['provided']>> {
  const handles = bindingsOf(flow);
  if (handles.size === 0) return undefined;
  const naming = [...handles.keys()].flatMap((binding) => filesSpelling(flow, binding));
  // A handle may be passed on, or kept in a variable that another file imports.
  const near = new Set(naming.flatMap((file) => [...filesImportedBy(flow, file), ...filesImporting(flow, file)]));
  const sending = ['send', 'sendBatch', 'createBatch'].flatMap((method) => filesCalling(flow, method));
  const homes = new Set(naming.map((file) => flow.workspace.packageOf(file)));
  return {
    handles,
    files: distinct([...naming, ...sending.filter((file) => near.has(file) || homes.has(flow.workspace.packageOf(file)))]),
  };
}

/** A method of an export: of an object, of an entrypoint class, or of either inside a wrapper such as Sentry's. */
function methodOf(exported: ApiValue, name: string, seen = new Set<unknown>()): ApiValue {
  const own = exported.instance().get(name);
  const inner =
    own.isCallable || !exported.is(/\(\)$/) || seen.size === seen.add(exported.madeBy(/\(\)$/)).size
      ? []
      : [0, 1].map((index) => methodOf(exported.argumentOf(/\(\)$/, index), name, seen));
  return inner.find(({ isCallable }) => isCallable) ?? own;
}

function consumerPolicy(node: YamlNode): RetryPolicy {
  const [retries, wait] = [numberIn(node, 'max_retries'), numberIn(node, 'retry_delay')];
  return queuePolicy(
    retries ? setAt(retries, (count) => count + 1) : byLibrary(4),
    wait ? setAt(wait, (seconds) => seconds * 1000) : byLibrary(0),
  );
}

const declared = defineQuery({ onCycle: {} }, (flow: Flow): { producers?: ProducerSpec[]; consumers?: ConsumerSpec[] } => {
  const workers = workersOf(flow);
  const crons = ({ root }: CloudflareWorker): readonly YamlNode[] => itemsOf(root, 'triggers', 'crons');
  const consumers = workers.flatMap((worker) => {
    const { name, main, root } = worker;
    const consumer = (queue: string | undefined, exported: string, method: string, node: YamlNode): ConsumerSpec => {
      const handler =
        main === undefined ? ApiValue.unknown(flow) : flow.query(() => methodOf(ApiValue.exportOf(flow, main, exported), method));
      return { queue: ApiValue.of(flow, queue), handler, at: flow.query(() => handler.functionPlace) ?? node.at };
    };
    return [
      ...itemsOf(root, 'queues', 'consumers')
        .filter((node) => textAt(node, 'type') !== 'http_pull')
        .map((node) => ({
          ...consumer(textAt(node, 'queue'), 'default', 'queue', node),
          concurrency: numberIn(node, 'max_concurrency')?.value,
          retry: () => consumerPolicy(node),
        })),
      ...itemsOf(root, 'workflows')
        .filter((node) => (textAt(node, 'script_name') ?? name) === name)
        .map((node) => ({
          ...consumer(textAt(node, 'name'), textAt(node, 'class_name') ?? '', 'run', node),
          shape: { payload: ['payload'] },
        })),
      ...crons(worker)
        .slice(0, 1)
        .map((node) => ({ ...consumer(name, 'default', 'scheduled', node), shape: { payload: [], getsEnvironment: true } })),
    ];
  });
  const producers = workers.flatMap((worker) =>
    crons(worker).map(({ text, at }) => ({
      queue: ApiValue.of(flow, worker.name),
      at,
      schedule: { cron: text, timeZone: 'UTC' },
      retry: () => ({ attempts: byLibrary<number>(null) }),
    })),
  );
  return { producers, consumers };
});

const MESSAGE = '{ id, timestamp: new Date(), body: payload, attempts: attempt, ack() {}, retry() { throw new Error("retry()"); } }';
const CONTEXT = 'process.env, { waitUntil() {} }';

export const cloudflare = defineLibrary({
  name: 'cloudflare',
  packages: [RUNTIME],
  shape: { queue: 'queue', payload: ['messages.*.body'], getsEnvironment: true },
  // Messages are structured clones.
  keeps: ['Date', 'Map', 'Set', 'BigInt'],
  acknowledgement: { by: ['ack', 'ackAll'], optional: true },
  redelivery: { always: true },
  batches: true,
  reproduction: {
    arguments: ({ consumer: { handler } }) =>
      handler.name === 'scheduled'
        ? `[{ cron: '', scheduledTime: Date.now() }, ${CONTEXT}]`
        : handler.name === 'run'
          ? '[{ payload, instanceId: id, timestamp: new Date() }, { do: (...given) => given.at(-1)(), async sleep() {}, async sleepUntil() {} }]'
          : `[{ queue: QUEUE, messages: [${MESSAGE}], ackAll() {}, retryAll() { throw new Error("retryAll()"); } }, ${CONTEXT}]`,
  },
  producers: [
    { at: 'Queue().send', queue: argOf('Queue', 0), payload: arg(0), retry: { delay: { from: arg(1, 'delaySeconds'), unitMs: 1000 } } },
    { at: 'Queue().sendBatch', queue: argOf('Queue', 0), payload: (call) => call.arg(0).items()[0]?.get('body') ?? call.unknown },
    { at: 'Workflow().create', queue: argOf('Workflow', 0), payload: arg(0, 'params'), retry: { dedupeKey: arg(0, 'id') } },
    { at: 'Workflow().createBatch', queue: argOf('Workflow', 0), payload: (call) => call.arg(0).items()[0]?.get('params') ?? call.unknown },
  ],
  consumers: [],
  provided,
  declared,
  deadLetters: ({ flow }, { queue }) =>
    workersOf(flow)
      .flatMap(({ root }) => itemsOf(root, 'queues', 'consumers'))
      .flatMap((node) => (textAt(node, 'queue') === queue.text ? (child(node, 'dead_letter_queue') ?? []) : []))
      .map((target) => ({ queue: target.text ?? '*', place: target.at })),
});
