import type { Chain } from '../../model/chain';
import type { Guess } from '../../model/guess';
import { message, type Message } from '../../model/message';
import type { Place } from '../../model/place';

/** A producer or a consumer that is in its chain by a guess. The place is the call that a comment would go above. */
export interface GuessedEnd extends Place {
  role: 'producer' | 'consumer';
  guess: Guess;
}

export function linkTag(role: GuessedEnd['role']): string {
  return role === 'producer' ? '@enqueues' : '@consumes';
}

/** "tickets/issue", as a comment names the chain. */
export function linkName({ queue, job }: Pick<Chain, 'queue' | 'job'>): string {
  return job === null || job === '*' ? queue : `${queue}/${job}`;
}

/** "@enqueues tickets/issue". A name with a space needs quotes. */
export function linkComment(role: GuessedEnd['role'], name: string): string {
  return `${linkTag(role)} ${/\s/.test(name) ? `"${name}"` : name}`;
}

export function guessedEnds({ producers, consumers }: Pick<Chain, 'producers' | 'consumers'>): GuessedEnd[] {
  const guessed = (role: GuessedEnd['role'], ends: readonly (Place & { guess?: Guess })[]): GuessedEnd[] =>
    ends.flatMap(({ file, line, column, guess }) => (guess ? [{ file, line, column, role, guess }] : []));
  return [...guessed('producer', producers), ...guessed('consumer', consumers)];
}

/** "Guessed: …", with what the guess went by. */
export function guessReason({ reason }: Guess): Message {
  return message('guess.reason', { reason });
}

/** The comment that would turn the guess into a fact. `at` is the end's place in words. */
export function guessRemedy({ role, file }: GuessedEnd, chain: Pick<Chain, 'queue' | 'job'>, at: string): Message {
  const mark = /\.p?sql$/i.test(file) ? '--' : /(\.ya?ml|crontab)$/.test(file) ? '#' : '//';
  return message('guess.remedy', { comment: `${mark} ${linkComment(role, linkName(chain))}`, at });
}
