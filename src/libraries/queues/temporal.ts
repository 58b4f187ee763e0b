import { absolutePath, ApiValue, typeValues, union, type ApiCall } from '../../flow';
import { loadsByName } from '../../index/loads';
import { filesImportingPackage } from '../../index/module-graph';
import type { RetryPolicy } from '../../model/retry';
import { ignoredByTemporal } from '../ignored-options';
import type { ConsumerSpec, Destination, Library, ModelContext, Name, ProducerSpec } from '../library';
import { byLibrary, cronSchedule, dedupeSetting, durationOf, optionIn, settingOf, UNLIMITED, waitsOf } from '../policy';

const CLIENT = '{**.workflow,WorkflowClient(),**.getWorkflowClient()}';
const PROXY = /^proxy(Local)?Activities\(\)$/;
const ANY: Name = { text: '*' };

/** An activity is tried without limit, and a workflow once, unless `retry` says otherwise. */
function policyOf(options: ApiValue, isActivity: boolean): RetryPolicy {
  const layers = [{ origin: 'call' as const, options }];
  const retry = optionIn(layers, 'retry');
  // It ends an activity's tries, after as many as fit in.
  const deadline = isActivity ? optionIn(layers, 'scheduleToCloseTimeout') : undefined;
  const limit = optionIn(layers, 'retry.maximumAttempts');
  const attempts =
    limit && limit.term.number !== 0 && !limit.term.is(/^Infinity$/)
      ? settingOf(limit, limit.term.number)
      : deadline
        ? settingOf<number>(deadline, undefined)
        : isActivity || retry
          ? UNLIMITED
          : byLibrary(1);
  const duration = (key: string): number | undefined => durationOf(options.get(key));
  const [delayMs, factor] = [duration('retry.initialInterval') ?? 1000, options.get('retry.backoffCoefficient').number ?? 2];
  const maxDelayMs = duration('retry.maximumInterval') ?? delayMs * 100;
  const backoff = { type: factor === 1 ? ('fixed' as const) : ('exponential' as const), delayMs, factor, maxDelayMs };
  const timeout = isActivity ? (optionIn(layers, 'startToCloseTimeout') ?? deadline) : optionIn(layers, 'workflowExecutionTimeout');
  const [heartbeat, delay] = [optionIn(layers, 'heartbeatTimeout'), optionIn(layers, 'startDelay')];
  return {
    attempts,
    backoff: retry ? settingOf(retry, backoff) : byLibrary(backoff),
    waits: waitsOf(attempts, (n) => Math.min(maxDelayMs, delayMs * factor ** (n - 1))),
    timeoutMs: timeout && settingOf(timeout, durationOf(timeout.term)),
    heartbeatMs: heartbeat && settingOf(heartbeat, durationOf(heartbeat.term)),
    delayMs: delay && settingOf(delay, durationOf(delay.term)),
    dedupeKey: isActivity ? undefined : dedupeSetting(optionIn(layers, 'workflowId'), 'workflowId'),
  };
}

/** Without a task queue of its own, a call goes to that of the workflow that makes it. */
function inWorkflowQueue(around: ModelContext, queue: ApiValue, found: Destination): Destination[] {
  if (queue.isGiven) return [found];
  const workers = around.setups('workflows');
  const owning = workers.filter(({ options }) => options?.entries().some(({ value }) => value.place?.file === around.file));
  const names = (owning.length > 0 ? owning : workers).flatMap(({ name }) => around.namesOf(name));
  return [{ ...found, queue: new Set(names.map(({ text }) => text)).size === 1 ? (names[0] ?? ANY) : ANY }];
}

function started(workflow: ApiValue, options: ApiValue, payload = options.get('args.0')): ProducerSpec {
  const queue = options.get('taskQueue');
  return {
    queue,
    payload,
    options,
    job: workflow.functionName(),
    schedule: options.get('cronSchedule').isText ? cronSchedule(options.get('cronSchedule'), options.get('timeZone').or('UTC')) : undefined,
    route: (around, found) => inWorkflowQueue(around, queue, found),
    retry: () => policyOf(options, false),
  };
}

function activity(name: ApiValue, payload: ApiValue, options: ApiValue): ProducerSpec {
  const queue = options.get('taskQueue');
  // A task queue that a workflow is told at run time is no reason to move the site: the activity's name links it.
  return {
    queue: queue.settled(),
    job: name,
    payload,
    route: (around, found) => inWorkflowQueue(around, queue, found),
    retry: () => policyOf(options, true),
  };
}

/** `charge.executeWithOptions(options, args)`: each option that it gives replaces the proxy's. */
function withOptions(call: ApiCall): ProducerSpec {
  const [name] = call.callee.values.flatMap((value) => (value.kind === 'external' ? value.path.split('.').slice(-2, -1) : []));
  const defaults = call.callee.argumentOf(PROXY, 0).entries();
  const options = defaults.reduce((merged, { key, value }) => merged.withDefault(key.string ?? '', value), call.arg(0));
  return activity(call.term(name), call.arg(1).get('0'), options);
}

function scheduled(call: ApiCall): ProducerSpec {
  const action = call.arg(0).get('action');
  const spec = call.arg(0).get('spec');
  const [interval] = spec.get('intervals').items();
  const schedule = {
    cron: spec.get('cronExpressions.0').string,
    everyMs: interval && durationOf(interval.get('every')),
    timeZone: spec.get('timezone').or('UTC').string,
  };
  return { ...started(action.get('workflowType'), action), schedule };
}

function served(queue: ApiValue, job: ApiValue, handler: ApiValue, at: ConsumerSpec['at']): ConsumerSpec {
  const isOpen = ({ text }: Name): boolean => text === '*';
  const route: ConsumerSpec['route'] = (_, found) => [
    { ...found, accepts: (other, name) => name === found.job && (isOpen(found.queue) || isOpen(other) || other.text === found.queue.text) },
  ];
  return { queue, job, handler, at, route };
}

function workflowsOf(call: ApiCall, worker: ApiValue): ApiValue {
  const bundled = worker
    .get('workflowBundle')
    .argumentOf(/^bundleWorkflowCode\(\)$/, 0)
    .get('workflowsPath');
  return worker.get('workflowsPath').or(bundled).module(call.file);
}

/** Functions that no worker is seen to have. Each is served only if something asks for it by its name. */
function servedIfAsked(queue: ApiValue, entries: readonly { key: ApiValue; value: ApiValue }[]): ConsumerSpec[] {
  const functions = entries.filter(({ value }) => value.isFunction);
  return [...new Map(functions.map((entry) => [entry.value.functionPlace?.span, entry])).values()].map(({ key, value }) => {
    const spec = served(queue, key, value, value.functionPlace);
    return { ...spec, route: (around, found) => spec.route?.(around, { ...found, onlyIfFed: true }) ?? [] };
  });
}

/** The files that use the workflow API: those of the worker's package, unless the worker is one for any task queue. */
function workflowFiles({ flow, file }: ApiCall, queue: ApiValue): readonly string[] {
  const all = filesImportingPackage(flow, '@temporalio/workflow');
  const near = all.filter((other) => flow.workspace.packageOf(other) === flow.workspace.packageOf(file));
  return near.length > 0 && queue.string !== undefined ? near : all;
}

/** Where a worker's bundle cannot be followed, any export of a file that uses the workflow API is a workflow. */
function startedWorkflows(call: ApiCall, queue: ApiValue): ConsumerSpec[] {
  const exported = workflowFiles(call, queue).flatMap((file) => ApiValue.of(call.flow, absolutePath(file)).module(call.file).entries());
  return servedIfAsked(queue, exported);
}

/** Where a worker's activities cannot be followed, they are what the workflows declare: `proxyActivities<typeof activities>`. */
function declaredActivities(call: ApiCall, queue: ApiValue): ConsumerSpec[] {
  const { flow } = call;
  const proxies = workflowFiles(call, queue)
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .filter(({ name }) => PROXY.test(`${name}()`));
  const declared = proxies.flatMap(({ typeArguments: [type] = [], fn }) => (type ? typeValues(flow, type, flow.open(fn)) : []));
  return servedIfAsked(queue, new ApiValue(flow, () => union(declared)).members());
}

/** An activity that several workers have is on any queue. */
function consumersOf(call: ApiCall, workers: readonly ApiValue[]): ConsumerSpec[] {
  const open = workers.flatMap((worker) => [workflowsOf(call, worker), worker.get('activityClasses')]).find(({ isOpen }) => isOpen);
  if (open) return [{ queue: call.term('*'), job: open, handler: open }];
  const workflows = workers.flatMap((worker) =>
    workflowsOf(call, worker)
      .entries()
      .filter(({ value }) => value.isFunction)
      .map(({ key, value }) => served(worker.get('taskQueue').settled(), key, value, value.functionPlace)),
  );
  const bundled = workers.filter(
    (worker) =>
      worker.get('workflowsPath').or(worker.get('workflowBundle')).isGiven &&
      workflowsOf(call, worker).values.every(({ kind }) => kind !== 'module'),
  );
  const [first] = workers;
  const queue = workers.length === 1 && first ? first.get('taskQueue').settled() : call.term('*');
  const listed = workers.flatMap((worker) => worker.get('activities').members());
  const plain = listed.filter(({ value }) => value.isFunction || value.isOpen);
  // A worker for any task queue may load other activities in each service that starts it.
  const isFixed = plain.length > 0 && first?.get('activities').isObject === true && !loadsByName(call.flow, call.file);
  const isForAny = workers.length === 1 && queue.string === undefined && !isFixed;
  const isUnlisted = isForAny || listed.some(({ key, value }) => key.string === undefined && !value.isOpen);
  const isListed = ({ job }: ConsumerSpec): boolean => plain.some(({ key }) => key.string === job?.string);
  const decorated = workers
    .flatMap((worker) => worker.get('activityClasses').items())
    .flatMap((owner) => owner.decoratedMethods(/^ActivityMethod\(\)$/));
  return [
    ...workflows,
    ...bundled.slice(0, 1).flatMap((worker) => startedWorkflows(call, worker.get('taskQueue').settled())),
    ...(isUnlisted ? declaredActivities(call, queue).filter((spec) => !isListed(spec)) : []),
    ...plain.map(({ key, value }) => served(queue, key, value, value.functionPlace)),
    ...decorated.map(({ name, method, decorator, at }) => {
      const given = decorator.argumentOf(/./, 0);
      return served(queue, (given.isObject ? given.get('name') : given).or(name), method, at);
    }),
  ];
}

function workersOf(call: ApiCall): ApiValue[] {
  if (call.name === 'create') return [call.arg(0)];
  const options = call.arg(0).get('useFactory').result().or(call.arg(0));
  return [
    ...options.get('workers').items(),
    ...options
      .get('worker')
      .items()
      .map((worker) => worker.withDefault('taskQueue', options.get('taskQueue'))),
  ];
}

const WORKERS = '{Worker.create,TemporalModule.register,TemporalModule.registerAsync}';

export const temporal: Library = {
  name: 'temporal',
  packages: ['@temporalio/workflow', '@temporalio/client', '@temporalio/worker', 'nestjs-temporal-core'],
  receivers: ['workflow', 'temporal'],
  spelled: { receiver: 'workflow', methods: ['start', 'execute', 'signalWithStart'] },
  shape: { payload: [''] },
  dispatchesOnPayload: false,
  matchesByJob: true,
  jobIs: 'function',
  keyBlocks: ({ method }) => method !== 'signalWithStart',
  ignoredOptions: ignoredByTemporal,
  producers: [
    { at: `${CLIENT}.{start,execute,signalWithStart}`, read: (call) => started(call.arg(0), call.arg(1)) },
    { at: '{startChild,executeChild,WithStartWorkflowOperation}', read: (call) => started(call.arg(0), call.arg(1)) },
    { at: 'continueAsNew', read: (call) => started(call.outermostFunction, call.term(undefined), call.arg(0)) },
    { at: 'TemporalService().startWorkflow', read: (call) => started(call.arg(0), call.arg(2), call.arg(1).get('0')) },
    { at: 'TemporalService().signalWithStart', read: (call) => started(call.arg(0), call.arg(4), call.arg(3).get('0')) },
    { at: '{**.schedule,ScheduleClient()}.create', read: scheduled },
    {
      at: '{proxyActivities,proxyLocalActivities}().*',
      read: (call) => activity(call.term(call.name), call.arg(0), call.callee.argumentOf(PROXY, 0)),
    },
    { at: '{proxyActivities,proxyLocalActivities}().*.executeWithOptions', read: withOptions },
    { at: '{scheduleActivity,scheduleLocalActivity}', read: (call) => activity(call.arg(0), call.arg(1).get('0'), call.arg(2)) },
    { at: 'Client().activity.{start,execute}', read: (call) => activity(call.arg(0), call.arg(1).get('args.0'), call.arg(1)) },
    {
      at: 'makeContinueAsNewFunc()',
      read: (call) => {
        const options = call.callee.argumentOf(/^makeContinueAsNewFunc\(\)$/, 0);
        return started(options.get('workflowType').or(call.outermostFunction), options, call.arg(0));
      },
    },
  ],
  consumers: [{ at: WORKERS, read: (call) => consumersOf(call, workersOf(call)) }],
  setups: [
    {
      at: WORKERS,
      read: (call) =>
        workersOf(call)
          .map((worker) => ({ kind: 'workflows', name: worker.get('taskQueue'), options: workflowsOf(call, worker) }))
          .filter(({ options }) => options.isOpen || options.values.some(({ kind }) => kind === 'module'))
          .map((setup) => ({ ...setup, names: [setup.options] })),
    },
  ],
};
