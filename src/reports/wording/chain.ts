import { queueLabel, type Chain, type Consumer } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import type { Place } from '../../model/place';
import type { Process } from '../../model/process';

/** "tickets / issue", or one of the two alone where the other has no name of its own. */
export function chainTitle(chain: Parameters<typeof queueLabel>[0]): string {
  const [queue, job] = [queueLabel(chain), chain.job];
  if (job === null || job === '*' || job === queue) return queue;
  return queue === '*' ? job : `${queue} / ${job}`;
}

/** "tickets/issue", for a chain of which only the id is at hand. */
export function titleOfId(id: string): string {
  return id
    .slice(id.indexOf(':') + 1)
    .replace(/\/\*$/, '')
    .replace(/^(.+)\/\1$/, '$1');
}

/** The handler's name, unless it has none, or only the one that a library gives every handler. */
export const ownName = ({ handler: { name } }: Consumer): string | undefined => (name === 'run' || name === 'handler' ? undefined : name);

/** A handler without a name of its own goes by its job. */
export function handlerName(consumer: Consumer, chain: Chain): string {
  return ownName(consumer) ?? (chain.job === null || chain.job === '*' ? queueLabel(chain) : chain.job);
}

/** The distinct names of a chain's handlers. */
export function handlerNames(chain: Chain): string[] {
  return [...new Set(chain.consumers.map((consumer) => handlerName(consumer, chain)))];
}

/** One process is often declared three times: as a service, in its image and as a script. Its best name is the service's. */
export function mainProcesses({ processes = [] }: Consumer): Process[] {
  const rank = ({ source }: Process): number => ['script', 'dockerfile'].indexOf(source);
  const best = Math.min(...processes.map(rank));
  return uniqueBy(
    processes.filter((process) => rank(process) === best),
    ({ name }) => name,
  );
}

/** The distinct names of the processes that run a chain's consumers. */
export function processNames(chain: Chain): string[] {
  return distinct(chain.consumers.flatMap(mainProcesses).map(({ name }) => name));
}

/** "api/tickets.ts:18". */
export function placeText({ file, line }: Place): string {
  return `${file}:${line}`;
}

/** "services/mail.ts:18": the end of the path, which is what tells places apart where room is short. */
export function shortPlace({ file, line }: Place): string {
  return `${file.split('/').slice(-2).join('/')}:${line}`;
}

/** A consumer's switches, without those that one of its conditions tells of in full. */
export const ownFlags = ({ flags = [], conditions = [] }: Consumer): NonNullable<Consumer['flags']> =>
  flags.filter(({ name }) => !conditions.some(({ env }) => env?.includes(name)));
