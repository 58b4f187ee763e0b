import type { Report } from '../../model/report';
import type { Card, CardGroup, MapView } from '../../panel/map/protocol';
import { briefly, jobMap } from '../../reports/map/job-map';
import { faultMark, faults, findingsByChain } from '../../reports/outline/finding-rows';
import { facts, firstFew, type Voice } from '../../reports/outline/row';
import { matchesText } from '../../reports/outline/search';
import { escapeTerminal } from '../../reports/wording/escape';

const LONGEST_TITLE = 24;

/** Jobs that are named by a URL start alike, and differ at the end. */
function pathEnd(name: string): string {
  const parts = name.split('/');
  const first = parts.findIndex((_, index) => parts.slice(index).join('/').length <= LONGEST_TITLE);
  return name.startsWith('/') && first !== 0 ? `…/${parts.slice(first).join('/')}` : name;
}

/** The map as cards. A filter keeps the jobs that match, and their neighbours to show where they stand. */
export function mapView(report: Report | undefined, filter: string, voice: Voice, language: string): MapView {
  const { t } = voice;
  const chains = report?.chains ?? [];
  const matching = new Set(chains.filter((chain) => matchesText(chain, filter.trim(), voice.say)).map(({ id }) => id));
  const findings = findingsByChain(report?.findings ?? []);
  const byId = new Map(chains.map((chain) => [chain.id, chain]));

  const groups = jobMap({ chains }, voice).flatMap(({ title, jobs, links: all }): CardGroup[] => {
    const links = all.filter(({ from, to }) => matching.has(from) || matching.has(to));
    const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
    const cards = jobs
      .filter(({ id }) => matching.has(id) || linked.has(id))
      .map(({ id, title: name, starts, callers, after: next, runsIn, tries, does, doubts }): Card => {
        const own = findings.get(id) ?? [];
        const lines = [
          facts(name, faultMark(own), ...doubts),
          briefly([...starts, ...callers], 4, voice),
          facts(...tries, runsIn.length > 0 && t('tree.runsIn', { processes: runsIn })),
          does.join(', '),
          next.length > 0 && t('map.then', { jobs: firstFew(next, 4, voice) }),
        ];
        // Beside its queue's name, a job's own would be cut off.
        const { queue = name, job } = byId.get(id) ?? {};
        const isLong = name.length > LONGEST_TITLE && name === `${queue} / ${job}`;
        return {
          id,
          title: escapeTerminal(isLong && job ? job : pathEnd(name)),
          start: escapeTerminal(briefly(starts, 1, voice)),
          detail: escapeTerminal(facts(isLong && queue, ...doubts, does.join(', '))),
          description: lines.flatMap((line) => (line ? escapeTerminal(line) : [])).join('\n'),
          hasFault: faults(own).length > 0,
          repeats: all.some(({ from, to }) => from === id && to === id),
          isDoubtful: doubts.length > 0,
          isContext: !matching.has(id),
        };
      });
    return cards.length > 0 ? [{ title: escapeTerminal(title), cards, links }] : [];
  });

  const count = t(filter.trim() === '' ? 'map.count' : 'map.matches', { n: chains.length, matches: matching.size });
  const gaps = [
    !!report?.unresolved.length && t('cli.unresolvedCount', { n: report.unresolved.length }),
    !!report?.notFollowed?.length && t('notFollowed.count', { n: report.notFollowed.length }),
  ];
  return {
    type: 'map',
    language,
    filter,
    status: report ? facts(count, ...gaps) : t('editor.scanning'),
    labels: {
      filter: t('map.filter'),
      zoomIn: t('map.zoomIn'),
      zoomOut: t('map.zoomOut'),
      fit: t('map.fit'),
      keys: t('map.keys'),
      deadLetter: t('map.deadLetter'),
    },
    groups,
  };
}
