import type { Chain } from '../../model/chain';
import { guessedEnds, guessReason, guessRemedy } from '../wording/guess';
import type { Row, Voice } from './row';

type Ends = Partial<Pick<Chain, 'producers' | 'consumers'>>;

/** "guessed", where one of these ends is. */
export function guessMark({ producers = [], consumers = [] }: Ends, { t }: Voice): string | false {
  return guessedEnds({ producers, consumers }).length > 0 && t('guess.mark');
}

/** For each guessed end, a row with the reason and one with the comment that would settle it. A side bar has no room for both in one. */
export function guessRows(chain: Chain, { producers = [], consumers = [] }: Ends, { say, at }: Voice): Row[] {
  return guessedEnds({ producers, consumers }).flatMap((end): Row[] => [
    { label: say(guessReason(end.guess)), icon: 'question', tone: 'info', kind: 'guess', place: end },
    { label: say(guessRemedy(end, chain, at(end))), icon: 'lightbulb', kind: 'guess', place: end },
  ]);
}
