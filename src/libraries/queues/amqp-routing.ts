import { definedExchangeType } from '../../deployment/rabbitmq';
import type { ApiValue } from '../../flow';
import type { Destination, ModelContext, Name } from '../library';

/** In a topic binding, `*` is one word and `#` any number of words. */
export function fitsTopic(binding: string, key: string): boolean {
  const words = key.split('.');
  let ends = new Set([0]);
  for (const part of binding.split('.')) {
    const after = (at: number): number[] => {
      if (part === '#') return Array.from({ length: words.length - at + 1 }, (_, skipped) => at + skipped);
      return at < words.length && (part === '*' || part === words[at]) ? [at + 1] : [];
    };
    ends = new Set([...ends].flatMap(after));
  }
  return ends.has(words.length);
}

export const sameName = (a: Name, b: Name): boolean =>
  a.text === b.text && a.variable === b.variable && (a.text !== '*' || a.variable !== undefined);

function exchangeType(around: ModelContext, exchange: Name): string | undefined {
  const asserted = around.setups('exchange', exchange).map(({ options }) => options?.string);
  return asserted.find(Boolean) ?? definedExchangeType(around.flow.workspace, exchange.text);
}

/** Where a message goes: a fanout exchange ignores the key, and the default exchange takes it as the queue's name. */
export function published(around: ModelContext, { queue, job }: Destination, key: ApiValue): Destination[] {
  if (queue.text === '') return around.namesOf(key).map((name) => ({ queue: name, job: null }));
  // A message with no key may have a name from its payload.
  const isIgnored = key.string !== '' && /fanout|headers/.test(exchangeType(around, queue) ?? '');
  return [{ queue, job: job === '' || isIgnored ? null : job }];
}

/** What a queue gets through one binding, also by way of exchanges that are bound to that one. */
export function bound(
  around: ModelContext,
  exchange: Name,
  key: ApiValue,
  group: string | undefined,
  below: readonly Name[] = [],
): Destination[] {
  const type = exchangeType(around, exchange);
  const keys = key.isGiven ? around.namesOf(key).map(({ text }) => text) : [''];
  const own = keys.map((binding): Destination => {
    const takesAll = type === 'fanout' || type === 'headers';
    // A `*` that stands for a run-time part is no wildcard.
    const isWildcard = type !== 'direct' && /[*#]/.test(binding) && key.values.some(({ kind }) => kind === 'constant');
    const isUnknown = exchange.text === '*' && exchange.variable === undefined;
    if ((!takesAll && !isWildcard) || isUnknown) return { queue: exchange, job: binding || null, group };
    return {
      queue: exchange,
      job: takesAll ? null : binding,
      group,
      accepts: (queue, job) => sameName(queue, exchange) && (takesAll || fitsTopic(binding, job ?? '')),
    };
  });
  const isNew = (name: Name): boolean => ![...below, exchange].some((other) => sameName(other, name));
  const upstream = around.setups('exchange binding', exchange).flatMap(({ names: [source, pattern] = [] }) =>
    source && pattern
      ? around
          .namesOf(source)
          .filter((name) => isNew(name) && around.flow.allows('bindings', below.length + 1, source.source))
          .flatMap((name) => bound(around, name, pattern, group, [...below, exchange]))
      : [],
  );
  const passesOn = ({ job }: Destination): boolean =>
    job === null || /[*#]/.test(job) || own.some((end) => end.job === job || end.accepts?.(exchange, job));
  return [
    ...own,
    ...upstream.filter(passesOn).map((end): Destination => ({
      ...end,
      accepts: (queue, job) =>
        (end.accepts?.(queue, job) ?? (sameName(queue, end.queue) && job === end.job)) &&
        own.some((last) => last.accepts?.(exchange, job) ?? last.job === job),
    })),
  ];
}

/** The dead-letter exchange that a queue's options name. */
export function deadLetterOf(
  around: ModelContext,
  options: ApiValue | undefined,
  job: string | null,
): { queue: string; job?: string | null; place: NonNullable<ApiValue['place']> }[] {
  const option = (name: string, argument: string): ApiValue | undefined => options?.get(name).or(options.get('arguments').get(argument));
  const exchange = option('deadLetterExchange', 'x-dead-letter-exchange');
  const key = option('deadLetterRoutingKey', 'x-dead-letter-routing-key');
  const place = exchange?.place;
  if (!exchange?.isGiven || !key || !place) return [];
  return around
    .namesOf(exchange)
    .flatMap((name) => published(around, { queue: name, job: key.string ?? job }, key))
    .map((to) => ({ queue: to.queue.text, job: to.job, place }));
}
