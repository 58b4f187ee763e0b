import type { Chain } from '../model/chain';
import { shortPlace } from '../reports/wording/chain';
import { guessedEnds, guessReason, guessRemedy } from '../reports/wording/guess';
import { element, icon, joined, type Child } from './dom';
import type { Ui } from './ui';

/** For each end that is in the chain by a guess, the reason and the comment that would settle it. */
export function guessesSection(ui: Ui, chain: Chain): Child {
  const rows = guessedEnds(chain).map((end) =>
    element(
      'li',
      {},
      icon('question'),
      element(
        'div',
        {},
        ui.text(guessReason(end.guess)),
        element('div', {}, ui.text(guessRemedy(end, chain, shortPlace(end)))),
        element('div', { class: 'muted' }, joined([ui.link(end), ui.say(end.role === 'producer' ? 'tree.producer' : 'tree.worker')])),
      ),
    ),
  );
  const list = (shown: HTMLElement[]): Child => element('ul', { class: 'guesses' }, shown);
  return rows.length > 0 && ui.section('guesses', 'guess.title', ui.limited('guesses', rows, 3, list));
}
