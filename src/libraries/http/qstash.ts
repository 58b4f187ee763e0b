import type { HttpRoute } from '../../callgraph/route';
import { routesRunning } from '../../callgraph/route-table';
import type { ApiValue, Flow } from '../../flow';
import type { Backoff, RetryPolicy, Setting } from '../../model/retry';
import { defineQuery } from '../../query/define';
import { callsNamed } from '../calls';
import { defineLibrary } from '../define';
import type { ConsumerSpec, JobShape, ProducerSpec, RequestedUrl } from '../library';
import { byLibrary, dedupeSetting, durationOf, numberSetting, optionIn, settingOf, waitsOf, type Layer, type Option } from '../policy';
import { qstashDeadLetter } from '../stored/cloud';
import { consumersServing, pathOfUrl, REQUEST_REPRODUCTION, REQUEST_SHAPE, requestTo, routeConsumer } from './requests';

const PACKAGES = ['@upstash/qstash', '@upstash/workflow'];
const CLIENT = '{Client(),Client().queue(),Queue()}';
const SERVE = /^serve(Many|PagesRouter)?\(\)/;
const WORKFLOW: JobShape = { payload: ['requestPayload'] };

/** QStash waits e^(2.5n) seconds, up to a day. How often it tries depends on the account's plan, unless the message says. */
function policyOf(request: ApiValue, fallback: number | null): RetryPolicy {
  const layers: Layer[] = [{ origin: 'call', options: request }];
  const attempts = numberSetting(optionIn(layers, 'retries'), (retries) => retries + 1) ?? byLibrary(fallback);
  const [own, delay, timeout] = ['retryDelay', 'delay', 'timeout'].map((key) => optionIn(layers, key));
  const seconds = (option: Option | undefined): Setting<number> | undefined =>
    option && settingOf(option, option.term.number === undefined ? durationOf(option.term) : option.term.number * 1000);
  const growth = Math.exp(2.5);
  return {
    attempts,
    backoff: own
      ? settingOf<Backoff>(own, { type: 'custom' })
      : byLibrary({ type: 'exponential', delayMs: Math.round(growth * 1000), factor: growth, maxDelayMs: 86_400_000 }),
    waits: own ? undefined : waitsOf(attempts, (n) => Math.min(86_400, growth ** n) * 1000),
    delayMs: seconds(delay),
    timeoutMs: seconds(timeout),
    dedupeKey: dedupeSetting(optionIn(layers, 'deduplicationId'), 'deduplicationId'),
  };
}

const isSet = (value: ApiValue): boolean => value.isGiven && !value.isDoubtful;

/** A message goes to its URL, and its outcome to its callbacks. A URL group's endpoints are kept by the service. */
function published(request: ApiValue, isWorkflow = false): ProducerSpec[] {
  const group = request.get('urlGroup').or(request.get('topic'));
  const [url, cron] = [request.get('url').or(request.get('destination')), request.get('cron')];
  const options = { options: request, attempts: request.get('retries'), retry: () => policyOf(request, isWorkflow ? 4 : null) };
  const callbacks = ['callback', 'failureCallback', 'failureUrl']
    .map((key) => request.get(key))
    .filter((callback) => pathOfUrl(callback).isText);
  const own: ProducerSpec = {
    ...(isSet(url) || !group.isText ? requestTo(url, request.get('method').string ?? 'POST') : { queue: group }),
    ...options,
    payload: request.get('body').decoded(),
    schedule: cron.isText
      ? { cron: cron.string?.replace(/^CRON_TZ=\S+\s+/, ''), timeZone: /^CRON_TZ=(\S+)/.exec(cron.string ?? '')?.[1] ?? 'UTC' }
      : undefined,
  };
  // A URL that is data is someone else's. What this application gets is the callback.
  const isForeign = callbacks.length > 0 && !own.queue.isText;
  return [...(isForeign ? [] : [own]), ...callbacks.map((callback) => ({ ...requestTo(callback, 'POST'), retry: options.retry }))];
}

/** `serve` and the verifying wrappers stand for the function that they are given. */
const unwrapped = defineQuery({ onCycle: undefined as never }, (_flow: Flow, spec: ConsumerSpec): ConsumerSpec =>
  spec.handler.is(SERVE)
    ? {
        ...spec,
        handler: spec.handler.argumentOf(SERVE, 0),
        options: spec.handler.argumentOf(SERVE, 1),
        shape: WORKFLOW,
        onFailure: [spec.handler.argumentOf(SERVE, 1).get('failureFunction')],
      }
    : spec,
);

const signedRoutes = defineQuery({ onCycle: [] }, (flow: Flow): HttpRoute[] => {
  const checks = callsNamed(flow, PACKAGES, [
    'verify',
    'verifySignature',
    'verifySignatureAppRouter',
    'verifySignatureEdge',
    'verifySignatureSvelte',
    'verifySignatureH3',
    'serve',
    'servePagesRouter',
  ]);
  return checks.length > 0 ? routesRunning(flow, 'POST', checks) : [];
});

/** A route that verifies QStash's signature is a consumer, even where nothing here publishes to it. */
function served(flow: Flow, calls: readonly RequestedUrl[]): ConsumerSpec[] {
  const called = consumersServing(flow, calls);
  const others = signedRoutes(flow).filter(({ at }) => !called.some((spec) => spec.at === at));
  return [...called, ...others.map((route) => routeConsumer(flow, route, route.path.replace('**', '*'), false))].map((spec) =>
    unwrapped(flow, spec),
  );
}

export const qstash = defineLibrary({
  name: 'qstash',
  packages: PACKAGES,
  shape: REQUEST_SHAPE,
  storesSchedules: true,
  record: qstashDeadLetter,
  servesRequest: true,
  reproduction: REQUEST_REPRODUCTION,
  producers: [
    {
      at: `${CLIENT}.{publish,publishJSON,enqueue,enqueueJSON,batch,batchJSON,schedules.create}`,
      read: (call) =>
        call
          .arg(0)
          .items()
          .flatMap((request) => published(request)),
    },
    {
      at: 'Client().trigger',
      read: (call) =>
        call
          .arg(0)
          .items()
          .flatMap((request) => published(request, true)),
    },
  ],
  consumers: [],
  served,
});
