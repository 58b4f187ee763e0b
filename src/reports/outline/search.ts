import { libraryTitle } from '../../libraries/titles';
import type { Chain, Trigger } from '../../model/chain';
import { distinct } from '../../model/lists';
import type { Translate } from '../../model/translate';
import { thrownWith } from '../../records/stack';
import { handlerNames, titleOfId } from '../wording/chain';
import { effectPhrase } from '../wording/effect';

/** What people know a chain by when they start from the symptom: its routes, and the functions on the way to the enqueue. */
export function entryNames({ producers }: Chain): string[] {
  const triggers = producers.flatMap((producer) => producer.triggers ?? []);
  const starts = triggers.map(({ kind, name }) => ({ name: kind === 'job' ? titleOfId(name) : name }));
  const named = [...starts, ...producers, ...producers.flatMap(({ callers }) => callers ?? []), ...triggers.flatMap(({ path }) => path)];
  return distinct(named.flatMap(({ name }) => name ?? []));
}

/** The files that hold an end of the chain, or a call on the way to its enqueue. */
function endFiles({ producers, consumers }: Chain): string[] {
  return [
    ...producers.flatMap((producer) => [producer, ...(producer.callers ?? [])]),
    ...consumers.flatMap((consumer) => [consumer, consumer.handler]),
  ].map(({ file }) => file);
}

export function containsEveryWord(text: string, query: string): boolean {
  const haystack = text.toLowerCase();
  return query
    .toLowerCase()
    .split(/\s+/)
    .every((word) => haystack.includes(word));
}

/** What the worker does, needs and throws. With `say`, its effects are also found by their words: "email". */
function workerWords({ effects, config, throws = [] }: Chain, say?: Translate): string[] {
  return [
    ...effects.flatMap((effect) => [effect.name, effect.target ?? '', ...(say && effect.writes ? [say(effectPhrase(effect))] : [])]),
    ...config.map(({ name }) => name),
    ...throws.map(({ name }) => name),
  ];
}

export function matchesText(chain: Chain, query: string, say?: Translate): boolean {
  const names = [
    chain.id,
    chain.queue,
    chain.job,
    libraryTitle(chain.library),
    ...handlerNames(chain),
    ...entryNames(chain),
    ...endFiles(chain),
  ];
  return containsEveryWord([...names, ...workerWords(chain, say)].join('\n'), query) || thrownWith(chain, query).length > 0;
}

/** Where one job serves many features, a search by symptom leaves each producer the triggers that match. */
export function withMatchingTriggers(chain: Chain, query: string): Chain {
  const matches = ({ name, path }: Trigger): boolean => containsEveryWord([name, ...path.map((call) => call.name)].join('\n'), query);
  const producers = chain.producers.map((producer) =>
    producer.triggers?.some(matches) ? { ...producer, triggers: producer.triggers.filter(matches) } : producer,
  );
  return { ...chain, producers };
}

export function touchesFile(chain: Chain, file: string): boolean {
  const triggers = chain.producers.flatMap((producer) => producer.triggers ?? []);
  const onTheWay = [...chain.producers.flatMap(({ via }) => via), ...triggers, ...triggers.flatMap(({ path }) => path)];
  return endFiles(chain).includes(file) || onTheWay.some((place) => place.file === file) || Object.hasOwn(chain.reach ?? {}, file);
}
