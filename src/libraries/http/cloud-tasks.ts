import { ApiValue, type ApiCall } from '../../flow';
import type { RetryPolicy } from '../../model/retry';
import { defineLibrary } from '../define';
import type { ProducerSpec } from '../library';
import { byLibrary, dedupeSetting, optionIn } from '../policy';
import { lastPart } from '../resource-names';
import { arg, argOf, lastArg } from '../selectors';
import { consumersServing, REQUEST_REPRODUCTION, REQUEST_SHAPE, requestTo } from './requests';

const CLIENT = '{CloudTasksClient,*.CloudTasksClient}()';

/** The number of tries is the queue's, which is set where the queue is made. */
const UNKNOWN = (): RetryPolicy => ({ attempts: byLibrary<number>(null) });

function created(call: ApiCall): ProducerSpec[] {
  return call
    .arg(0)
    .get('task')
    .alternatives()
    .map((task) => {
      const request = task.get('httpRequest').or(task.get('appEngineHttpRequest'));
      const method = request.get('httpMethod');
      const named = method.string ?? ['GET', 'PUT', 'PATCH', 'DELETE'].find((verb) => method.is(new RegExp(`\\.${verb}$`)));
      return {
        ...requestTo(request.get('url').or(request.get('relativeUri')), named ?? 'POST'),
        payload: request.get('body').decoded(),
        retry: () => ({ ...UNKNOWN(), dedupeKey: dedupeSetting(optionIn([{ origin: 'call', options: task }], 'name'), 'name') }),
      };
    });
}

export const cloudTasks = defineLibrary({
  name: 'cloud-tasks',
  packages: ['@google-cloud/tasks'],
  shape: REQUEST_SHAPE,
  redelivery: { always: true },
  servesRequest: true,
  reproduction: REQUEST_REPRODUCTION,
  producers: [{ at: `${CLIENT}.createTask`, read: created }],
  consumers: [],
  served: consumersServing,
});

/** A task queue function is served under its name, which may be given with its region. */
const functionPath = (name: ApiValue): ApiValue => name.joined([ApiValue.of(name.flow, ''), lastPart(name)], '/');

export const firebaseTasks = defineLibrary({
  name: 'cloud-tasks',
  packages: ['firebase-functions', 'firebase-admin'],
  shape: { payload: ['data'] },
  retry: {
    attempts: { option: 'retryConfig.maxAttempts' },
    delay: { from: arg(1, 'scheduleDelaySeconds'), unitMs: 1000 },
    dedupeKey: arg(1, 'id'),
  },
  producers: [{ at: '**.taskQueue().enqueue', queue: (call) => functionPath(call.makerArgument('taskQueue', 0)), payload: arg(0) }],
  consumers: [
    {
      at: '{onTaskDispatched,**.onTaskDispatched}',
      queue: (call) => functionPath(call.term(call.node.home?.name)),
      options: arg(0),
      handler: lastArg(),
    },
    {
      at: '**.taskQueue().onDispatch',
      queue: (call) => functionPath(call.term(call.node.home?.name)),
      options: argOf('taskQueue', 0),
      handler: arg(0),
      shape: { payload: [''] },
    },
  ],
});
