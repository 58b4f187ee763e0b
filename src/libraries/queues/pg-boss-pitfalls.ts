import { leavesOf, targetsOf, type Flow, type Values } from '../../flow';
import { filesImporting } from '../../index/module-graph';
import { filesCalling, filesNaming } from '../../index/searches';
import { distinct } from '../../model/lists';
import type { Place } from '../../model/place';
import { nameOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';
import type { Registration } from '../behaviour';
import { isPlain } from '../ignored-options';
import type { ModelContext, Setup } from '../library';
import { isFromVersion, type Pitfalls, type QueueScene } from '../pitfalls';

// Where pg-boss is easy to use wrongly.

const MADE = /^(PgBoss)?\(\)$/;

/** From version 10 a worker always gets a list. Before, only with a `batchSize`. */
function passes({ spec: { options }, method, around: { version } }: Registration): 'list' | 'one' | undefined {
  if (method !== 'work' || version === undefined) return undefined;
  if (isFromVersion(version, '10')) return 'list';
  return isPlain(options, 'batchSize') ? (options?.get('batchSize').isGiven ? 'list' : 'one') : undefined;
}

function isUncreated({ queue, around, consumers }: QueueScene): boolean {
  const { flow, version } = around;
  const names = around.setups('queue').flatMap(({ name }) => around.namesOf(name));
  // With no worker and no `createQueue` at all, the queues are another repository's.
  if (!isFromVersion(version, '10') || queue.text.includes('*') || names.length + consumers.length === 0) return false;
  const isInSql =
    filesNaming(flow, 'create_queue').length > 0 ||
    flow.workspace.files().some((file) => file.endsWith('.sql') && flow.workspace.read(file)?.includes('create_queue'));
  const isUnseen = filesCalling(flow, 'createQueue').some((file) => !around.setups('queue').some(({ place }) => place.file === file));
  return !isInSql && !isUnseen && names.every(({ text }) => text !== queue.text && !text.includes('*'));
}

function unheardErrors(around: ModelContext): Place[] {
  const makerOf = ({ options }: Setup): Call | undefined => options?.madeBy(MADE);
  const listened = around.setups('error').map(makerOf);
  const started = distinct(around.setups('started').flatMap((setup) => makerOf(setup) ?? []));
  const isUnheard = (made: Call): boolean =>
    !listened.includes(made) && !listened.includes(undefined) && !mayBeListenedTo(around.flow, made);
  return started.filter(isUnheard).map((made) => placeOf(made.fn.module, made));
}

/** Whether an instance goes to code that is not followed, or something unknown near it gets an `error` listener. */
function mayBeListenedTo(flow: Flow, made: Call): boolean {
  const { module } = made.fn;
  const calls = [module.file, ...filesImporting(flow, module.file)].flatMap((file) => flow.module(file)?.calls ?? []);
  const calleesOf = (call: Call): Values => targetsOf(flow, call, flow.open(call.fn)).map(({ callee }) => callee);
  const listens = ({ name, args: [event] }: Call): boolean =>
    ['on', 'once', 'addListener'].includes(name) && (event?.kind !== 'literal' || event.value === 'error');
  const isGivenIt = ({ args }: Call): boolean =>
    args.flatMap(leavesOf).some((arg) => arg === made || (made.home !== undefined && nameOf(arg) === made.home.name));
  return calls.some((call) =>
    listens(call)
      ? calleesOf(call).some(({ kind }) => kind === 'unknown')
      : isGivenIt(call) && calleesOf(call).some(({ kind }) => kind !== 'function' && kind !== 'class'),
  );
}

export const PG_BOSS_PITFALLS: Pitfalls = {
  passes,
  batch: ({ spec, method }) => {
    const size = method === 'work' ? spec.options?.get('batchSize').number : undefined;
    return size === undefined ? undefined : { list: '', size };
  },
  hasNoCallback: true,
  isUncreated,
  unheardErrors,
  competition: { within: 'queue' },
};
