import { distinct } from '../../model/lists';
import { missingEnd } from '../../reports/outline/chain-rows';
import { guessMark, guessRows } from '../../reports/outline/guess-rows';
import { facts, firstFew, type Voice } from '../../reports/outline/row';
import { chainTitle } from '../../reports/wording/chain';
import { escapeTerminal } from '../../reports/wording/escape';
import { tries } from '../../reports/wording/retry';
import { scheduleInWords } from '../../reports/wording/schedule';
import { endsOf, otherEnds, type Site } from '../site-index';

/** "→ sendWelcome · 3 attempts" for the sites of one enqueue call, "← 2 producers" for those of one handler. */
export function lensText(sites: readonly [Site, ...Site[]], voice: Voice): string {
  const { say, t } = voice;
  const [first] = sites;
  const ends = otherEnds(sites);
  const titles = distinct(sites.map(({ chain }) => chainTitle(chain)));
  const linked = sites.map(endsOf);
  const guessed = guessMark(
    { producers: distinct(linked.flatMap((all) => all.producers)), consumers: distinct(linked.flatMap((all) => all.consumers)) },
    voice,
  );
  if (first.role === 'consumer') {
    const producers = ends.length > 0 ? t('editor.producerCount', { n: ends.length }) : missingEnd(first.chain, voice);
    return facts(`← ${producers}`, titles.length > 1 ? t('tree.jobs', { n: titles.length }) : titles[0], guessed);
  }
  const producers = sites.flatMap((site) => (site.role === 'consumer' ? [] : site.producer));
  const attempts = distinct(
    producers.map(({ retry }) => (retry.attempts.value === null ? say(tries(retry)) : t('editor.attempts', { n: retry.attempts.value }))),
  );
  const handlers = firstFew(distinct(ends.flatMap(({ name }) => name ?? [])), 2, voice).join(', ');
  return facts(
    `→ ${handlers || missingEnd(first.chain, voice)}`,
    guessed,
    producers.every(({ schedule }) => schedule) && first.producer.schedule && say(scheduleInWords(first.producer.schedule)),
    attempts.length === 1 && attempts[0],
  );
}

/** Why a lens says "guessed", and the comment that would settle it. */
export function lensTooltip(sites: readonly Site[], voice: Voice): string | undefined {
  const lines = distinct(sites.flatMap((site) => guessRows(site.chain, endsOf(site), voice)).map(({ label }) => escapeTerminal(label)));
  return firstFew(lines, 4, voice).join('\n') || undefined;
}
