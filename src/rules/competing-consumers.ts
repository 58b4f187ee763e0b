import type { Analysis } from '../chains/analyse';
import type { ConsumerEndpoint } from '../chains/join/join';
import { placeKey } from '../chains/order';
import { keyOf } from '../chains/sites/names';
import type { Consumer } from '../model/chain';
import { message } from '../model/message';
import type { Fn } from '../syntax/tree';
import { remember } from '../workspace/remember';
import { relatedAt, type Fault, type Rule } from './rule';

/** One registration that takes jobs from a queue or a group. */
interface Taker {
  end: ConsumerEndpoint;
  consumer: Consumer;
  /** The names, keys or topics that it is written for. It has `*` if it works on any job. */
  names: Set<string>;
}

/** Where a consumer's jobs come from, if others may take the same. */
function poolOf(end: ConsumerEndpoint, { group, prefix }: Consumer): string | undefined {
  const { within } = end.site.library.competition ?? {};
  const name = within === 'group' ? group : within && keyOf(end.queue);
  return name === undefined || name.includes('*') ? undefined : `${end.library} ${prefix ?? ''} ${name}`;
}

function namesOfEnd({ site, queue, job, takes }: ConsumerEndpoint): string[] {
  if (site.library.competition?.within === 'group') return [`${queue.text}/${job ?? ''}`];
  const { dispatch } = site;
  if (dispatch && dispatch.path === site.shape.name) return dispatch.works.map((work) => work.job ?? '*');
  return [takes === 'named' && !dispatch ? (job ?? '*') : '*'];
}

const pools = new WeakMap<Analysis, Map<string, Taker[]>>();

function takersIn(analysis: Analysis): Map<string, Taker[]> {
  const byPool = new Map<string, Taker[]>();
  for (const { chain, linked } of analysis.chains)
    linked.consumers.forEach((end, index) => {
      const consumer = chain.consumers[index];
      const pool = consumer && !consumer.guess && consumer.processes?.length !== 0 ? poolOf(end, consumer) : undefined;
      if (!consumer || pool === undefined) return;
      const takers = remember(byPool, pool, () => []);
      const taker = takers.find((other) => isSame(other.end, end)) ?? takers[takers.push({ end, consumer, names: new Set() }) - 1];
      for (const name of namesOfEnd(end)) taker?.names.add(name);
    });
  return byPool;
}

const handlerOf = ({ site }: ConsumerEndpoint): Fn | undefined => site.whole?.handler.callee.fn;

/** A consumer that is subscribed to several topics, or runs several handlers, is still one. */
const isSame = (a: ConsumerEndpoint, b: ConsumerEndpoint): boolean =>
  a.site === b.site ||
  handlerOf(a) === handlerOf(b) ||
  (a.site.run?.call === b.site.run?.call && placeKey(a.place) === placeKey(b.place)) ||
  (a.site.run?.call === b.site.run?.call && a.work.picked !== undefined);

function areOtherServices({ consumer: a }: Taker, { consumer: b }: Taker): boolean {
  const entries = new Set(a.processes?.map(({ entry }) => entry));
  return entries.size > 0 && b.processes !== undefined && b.processes.length > 0 && b.processes.every(({ entry }) => !entries.has(entry));
}

function compete(a: Taker, b: Taker): boolean {
  const isSwitched = a.consumer.flags?.some((flag) =>
    b.consumer.flags?.some(({ name, onByDefault }) => name === flag.name && (onByDefault !== flag.onByDefault || !onByDefault)),
  );
  const isUnknown = [...a.names, ...b.names].some((name) => name !== '*' && name.includes('*'));
  if (isSwitched || isUnknown) return false;
  if (areOtherServices(a, b)) return true;
  const lacks = (one: Taker, other: Taker): boolean =>
    !one.names.has('*') && [...other.names].some((name) => name !== '*' && !one.names.has(name));
  return !a.end.site.library.competition?.byService && (lacks(a, b) || lacks(b, a));
}

export const competingConsumers: Rule = {
  id: 'competing-consumers',
  check: ({ chain, linked }, { analysis }) =>
    linked.consumers.flatMap((end, index): Fault[] => {
      const consumer = chain.consumers[index];
      const pool = consumer && poolOf(end, consumer);
      const takers = pool === undefined ? [] : (remember(pools, analysis, () => takersIn(analysis)).get(pool) ?? []);
      const own = takers.find((taker) => isSame(taker.end, end));
      const rivals = own ? takers.filter((other) => other !== own && compete(own, other)) : [];
      if (!own || rivals.length === 0) return [];
      const name = own.consumer.group ?? chain.queue;
      const related = rivals.slice(0, 3).flatMap((rival) => relatedAt(rival.consumer, message('misuse.related.rival')));
      return [{ at: own.consumer, severity: 'warning', subject: name, message: message('misuse.competing', { name }), related }];
    }),
};
