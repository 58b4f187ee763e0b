import type { Chain } from '../../model/chain';
import { distinct, groupBy, uniqueBy } from '../../model/lists';
import type { ConfigRead } from '../../model/worker';

const MOST_UNFOLDED = 5;
const LARGEST_FAMILY = 8;

/** Variables that start alike, as `PDF_STORE_*`. */
interface Family {
  pattern: string;
  reads: ConfigRead[];
}

interface RankedConfig {
  /** What can make the job behave differently from one deployment to the next. */
  notable: ConfigRead[];
  /** Further switches, where there are too many to show. */
  switches: ConfigRead[];
  own: ConfigRead[];
  shared: ConfigRead[];
}

/** `NAME_FILE`, where the code falls back on it for `NAME`, as Docker secrets do. */
export function fileTwinOf({ name }: ConfigRead, { config }: Pick<Chain, 'config'>): ConfigRead | undefined {
  return config.find((other) => other.name === `${name}_FILE` && !other.required && !other.workerOnly);
}

/** Each variable once. A `NAME_FILE` twin goes with its `NAME`. */
export function variablesOf(chain: Pick<Chain, 'config'>): ConfigRead[] {
  const twins = new Set(chain.config.map((read) => fileTwinOf(read, chain)));
  const reads = chain.config.filter((read) => !twins.has(read));
  return uniqueBy(reads, ({ name }) => name);
}

const isWorkerSwitch = ({ kind, shared, side }: ConfigRead): boolean =>
  (kind === 'switch' || kind === 'flag') && !shared && side !== 'request';

/** The default, the deployments and the example env file do not agree. */
function hasSeveralValues({ default: fallback, deployments = [], example }: ConfigRead): boolean {
  const values = [fallback, example?.value, ...deployments.map(({ value }) => value)];
  return distinct(values.filter(Boolean)).length > 1;
}

export function isPressing(read: ConfigRead, { exits = [] }: Pick<Chain, 'exits'>): boolean {
  if (read.missing || read.workerOnly) return true;
  const endsTheJob = exits.some(({ env }) => env?.includes(read.name));
  return isWorkerSwitch(read) && (endsTheJob || (!read.possible && hasSeveralValues(read)));
}

export function rankConfig(reads: readonly ConfigRead[], chain: Pick<Chain, 'exits'>): RankedConfig {
  const pressing = reads.filter((read) => isPressing(read, chain));
  const others = reads.filter((read) => !pressing.includes(read));
  const switches = others.filter(isWorkerSwitch);
  const rest = others.filter((read) => !isWorkerSwitch(read));
  const allFit = switches.length < 2 || pressing.length + switches.length <= MOST_UNFOLDED;
  return {
    notable: allFit ? [...pressing, ...switches] : pressing,
    switches: allFit ? [] : switches,
    own: rest.filter(({ shared }) => !shared),
    shared: rest.filter(({ shared }) => shared),
  };
}

function prefixOf({ name }: ConfigRead, words: number): string | undefined {
  const parts = name.split('_');
  return parts.length > words ? parts.slice(0, words).join('_') : undefined;
}

/** A prefix that most variables have, such as the product's name, tells nothing, so a large family is split at its next word. */
export function byPrefix(reads: readonly ConfigRead[], words = 1): { families: Family[]; loose: ConfigRead[] } {
  const families: Family[] = [];
  const loose: ConfigRead[] = [];
  for (const group of groupBy(reads, (read) => prefixOf(read, words) ?? `=${read.name}`).values()) {
    if (group.length === 1) {
      loose.push(...group);
      continue;
    }
    const split = group.length > LARGEST_FAMILY ? byPrefix(group, words + 1) : undefined;
    if (split?.families.length) {
      families.push(...split.families);
      loose.push(...split.loose);
    } else families.push({ pattern: `${longestPrefix(group, words)}_*`, reads: group });
  }
  return { families, loose };
}

function longestPrefix(reads: readonly ConfigRead[], words: number): string | undefined {
  const longer = distinct(reads.map((read) => prefixOf(read, words + 1)));
  return longer.length === 1 && longer[0] !== undefined ? longestPrefix(reads, words + 1) : reads[0] && prefixOf(reads[0], words);
}
