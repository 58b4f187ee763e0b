import { DEFAULT_PREFIX, groupIsQueue } from '../../libraries/titles';
import type { Chain, Condition, Consumer } from '../../model/chain';
import { groupBy } from '../../model/lists';
import type { Process } from '../../model/process';
import { handlerName, ownFlags, titleOfId } from '../wording/chain';
import { conditionText } from '../wording/condition';
import { duration } from '../wording/duration';
import { guessMark, guessRows } from './guess-rows';
import { childrenIfAny, facts, firstFew, placeRow, titled, type Row, type Voice } from './row';

const MOST_NAMED = 12;
const MOST_UNFOLDED = 4;

function flagText({ name, onByDefault, turnsOff, condition }: NonNullable<Consumer['flags']>[number], { t }: Voice): string {
  if (condition) return t('worker.startsIf', { condition, byDefault: String(onByDefault) });
  if (turnsOff) return t('tree.flag', { name, state: 'unless' });
  if (onByDefault === null) return t('tree.flag', { name, state: 'unknown' });
  return t('tree.flag', { name, state: onByDefault ? 'on' : 'off' });
}

const startText = (condition: Condition, { t }: Voice): string =>
  t('worker.startsIf', { condition: conditionText([condition]), byDefault: 'unknown' });

/** The prefix that Bull and BullMQ give every queue by default is no news. */
export function prefixFacts(prefix: string | undefined, { t }: Voice): string[] {
  return prefix && prefix !== DEFAULT_PREFIX ? [t('tree.prefix', { prefix })] : [];
}

function throughputFacts({ concurrency, keyedConcurrency, pool, rateLimit }: Consumer, { t, say }: Voice): string[] {
  const own = concurrency === undefined ? [] : [t('tree.concurrency', { n: concurrency })];
  if (keyedConcurrency) own.push(t('tree.keyedConcurrency', keyedConcurrency));
  const atOnce = pool ? [t('worker.pool', { n: pool.concurrency ?? 'unknown', processors: pool.processors })] : own;
  if (!rateLimit) return atOnce;
  const { max, durationMs, conditional } = rateLimit;
  const limit =
    max === undefined || durationMs === undefined
      ? t('worker.rateLimited')
      : t('worker.rateLimit', { max, time: say(duration(durationMs)) });
  return [...atOnce, conditional ? t('retry.originInSomeCases', { origin: limit }) : limit];
}

/** Whether and how a consumer runs: what starts it, its group, its concurrency. */
export function consumerFacts(consumer: Consumer, library: string, voice: Voice): string[] {
  const { t } = voice;
  const { group, prefix } = consumer;
  return [
    ...(consumer.processes?.length === 0 ? [t('tree.notLoaded')] : []),
    ...ownFlags(consumer).map((flag) => flagText(flag, voice)),
    ...(consumer.conditions ?? []).map((condition) => startText(condition, voice)),
    ...(group ? [t(groupIsQueue(library) ? 'tree.boundQueue' : 'tree.group', { group })] : []),
    ...throughputFacts(consumer, voice),
    ...prefixFacts(prefix, voice),
  ];
}

function processRow(process: Process, voice: Voice): Row {
  const { t, at } = voice;
  return {
    label: titled(t('tree.process'), process.name),
    description: facts(at(process), t('tree.startsWith', { entry: process.entry })),
    icon: 'server-process',
    place: process,
    children: childrenIfAny(process.imports.map((place) => placeRow(t('tree.import'), 'arrow-small-right', place, voice))),
  };
}

function consumerRow(consumer: Consumer, chain: Chain, voice: Voice): Row {
  const { t, at } = voice;
  return {
    label: titled(t('tree.worker'), handlerName(consumer, chain)),
    description: facts(guessMark({ consumers: [consumer] }, voice), at(consumer.handler), ...consumerFacts(consumer, chain.library, voice)),
    icon: 'call-incoming',
    tone: consumer.processes?.length === 0 ? 'warning' : undefined,
    kind: 'end',
    place: consumer.handler,
    children: () => [
      ...guessRows(chain, { consumers: [consumer] }, voice),
      {
        ...placeRow(t('tree.registration'), 'plug', consumer, voice),
        description: facts(at(consumer), consumer.dispatch && t('tree.dispatch', { field: consumer.dispatch })),
      },
      ...ownFlags(consumer).map((flag) => placeRow(flagText(flag, voice), 'symbol-boolean', flag, voice)),
      ...[...(consumer.conditions ?? []), ...(consumer.guards ?? [])].map((condition) =>
        placeRow(startText(condition, voice), 'symbol-boolean', condition, voice),
      ),
      ...(consumer.processes ?? []).map((process) => processRow(process, voice)),
      ...(consumer.onFailure ?? []).map((listener) => placeRow(t('tree.onFailure'), 'bell', listener, voice)),
    ],
  };
}

export function consumerRows(chain: Chain, voice: Voice): Row[] {
  const { consumers } = chain;
  const rows = (): Row[] => consumers.map((consumer) => consumerRow(consumer, chain, voice));
  if (consumers.length <= MOST_UNFOLDED) return rows();
  const description = facts(String(consumers.length), guessMark({ consumers }, voice));
  return [{ label: voice.t('tree.workers'), description, icon: 'call-incoming', kind: 'sites', children: rows }];
}

/** One row for each chain that this one leads to. Many next jobs are folded. */
export function edgeRows({ edges }: Chain, voice: Voice): Row[] {
  const { t } = voice;
  const firsts = [...groupBy(edges, ({ kind, chain }) => `${kind} ${chain}`).values()].map(([edge]) => edge);
  const rowsOf = (kind: string, role: string, icon: string): Row[] =>
    firsts
      .filter((edge) => edge.kind === kind)
      .map((edge) => ({
        ...placeRow(titled(edge.byListener ? t('tree.listenerEnqueues') : role, titleOfId(edge.chain)), icon, edge, voice),
        description: facts(edge.possible && t('tree.possible'), edge.onFailure && t('worker.onFailure'), voice.at(edge)),
        kind: 'edge',
        chainId: edge.chain,
      }));
  const next = rowsOf('next', t('tree.next'), 'arrow-right');
  const nextEdges = firsts.filter(({ kind }) => kind === 'next');
  const names = nextEdges.map(({ chain }) => titleOfId(chain));
  const doubted = nextEdges.filter(({ possible }) => possible).length;
  const folded: Row = {
    label: t('tree.next'),
    description: facts(
      t('tree.jobs', { n: next.length }),
      doubted > 0 && t('worker.possibleJobs', { n: doubted }),
      firstFew(names, MOST_NAMED, voice).join(', '),
    ),
    icon: 'arrow-right',
    kind: 'edges',
    children: () => next,
  };
  return [...rowsOf('dead-letter', t('tree.deadLetter'), 'archive'), ...(next.length > MOST_UNFOLDED ? [folded] : next)];
}
