import type { Chain } from '../../model/chain';
import { guessedEnds, guessReason, guessRemedy } from '../wording/guess';
import type { Row, Voice } from './row';

type Ends = Partial<Pick<Chain, 'producers' | 'consumers'>>;

/** "guessed" where every link between these ends rests on a guess, and "2 guessed" where others are sure. */
export function guessMark({ producers = [], consumers = [] }: Ends, { t }: Voice): string | false {
  const n = guessedEnds({ producers, consumers }).length;
  const isWhole = [producers, consumers].some((ends) => ends.length > 0 && ends.every(({ guess }) => guess));
  return n > 0 && (isWhole ? t('guess.mark') : t('guess.count', { n }));
}

/** For each guessed end, a row with the reason and one with the comment that would settle it. A side bar has no room for both in one. */
export function guessRows(chain: Chain, { producers = [], consumers = [] }: Ends, { say, at }: Voice): Row[] {
  return guessedEnds({ producers, consumers }).flatMap((end): Row[] => [
    { label: say(guessReason(end.guess)), icon: 'question', tone: 'info', kind: 'guess', place: end },
    { label: say(guessRemedy(end, chain, at(end))), icon: 'lightbulb', kind: 'guess', place: end },
  ]);
}
