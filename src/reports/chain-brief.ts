import type { Chain } from '../model/chain';
import type { Finding } from '../model/finding';
import { distinct } from '../model/lists';
import type { NamedPlace, Place } from '../model/place';
import type { Report } from '../model/report';
import { tellingEffects } from './digest/steps';
import { unresolvedFor, gapsIn } from './gaps';
import { missingEnd, queueRow } from './outline/chain-rows';
import { faultMark, findingsByChain } from './outline/finding-rows';
import { facts, firstFew, type Row, type Voice } from './outline/row';
import { placeText } from './wording/chain';
import { effectPhrase } from './wording/effect';
import { escapeTerminal } from './wording/escape';
import { guessedEnds, guessReason } from './wording/guess';
import { tries } from './wording/retry';

const MOST_ENDS = 3;
/** Below a chain: its sections, their items, and what those hold. The calls on the way to each are left out. */
const DEEPEST = 3;

/** A chain in a few lines, for a reader that cannot unfold a tree. */
export function chainBrief(chain: Chain, findings: readonly Finding[], voice: Voice): string {
  const { say, t } = voice;
  const ends = (all: readonly NamedPlace[]): string =>
    firstFew(distinct(all.map((end) => [end.name, placeText(end)].filter(Boolean).join(' '))), MOST_ENDS, voice).join(', ');
  const does = tellingEffects(chain.effects.filter(({ writes }) => writes)).map((effect) => say(effectPhrase(effect)));
  const next = distinct(chain.edges.map((edge) => (edge.possible ? `${edge.chain} (${t('tree.possible')})` : edge.chain)));
  const lines = [
    chain.producers.length > 0 && t('mcp.producers', { ends: ends(chain.producers) }),
    chain.consumers.length > 0 && t('mcp.workers', { ends: ends(chain.consumers.map(({ handler }) => handler)) }),
    facts(...distinct(chain.producers.map(({ retry }) => say(tries(retry)))), does.join(', ')),
    next.length > 0 && t('map.then', { jobs: firstFew(next, 2 * MOST_ENDS, voice) }),
    !!chain.notFollowed?.length && t('mcp.calls', { calls: ends(chain.notFollowed) }),
    ...guessedEnds(chain).map((end) => `${placeText(end)} ${say(guessReason(end.guess))}`),
  ];
  return [facts(chain.id, faultMark(findings), missingEnd(chain, voice)), ...lines.flatMap((line) => (line ? `  ${line}` : []))]
    .map(escapeTerminal)
    .join('\n');
}

function rowLines(row: Row, depth: number): string[] {
  const text = [row.label, row.description].filter(Boolean).join('  ');
  const at = row.place && !text.includes(placeText(row.place)) ? `  ${placeText(row.place)}` : '';
  const children = depth < DEEPEST ? (row.children?.() ?? []) : [];
  const told = children.filter(({ kind }) => kind !== 'call');
  return [escapeTerminal('  '.repeat(depth) + text + at), ...told.flatMap((child) => rowLines(child, depth + 1))];
}

/** The chain's part of the tree, unfolded, with every row's place. */
export function chainInFull(chain: Chain, report: Report, voice: Voice): string[] {
  const row = queueRow([chain], { voice, unresolved: [], findings: findingsByChain(report.findings), notes: new Map() });
  return rowLines({ ...row, label: chain.id }, 0);
}

/** What a line is to a chain. */
export function roleAt(
  { producers, consumers, reach = {} }: Chain,
  file: string,
  line: number,
): 'producer' | 'worker' | 'under' | 'trigger' | undefined {
  const holds = (place: Place): boolean => place.file === file && place.line <= line && line <= (place.endLine ?? place.line);
  if (producers.some((producer) => [producer, ...producer.via].some(holds))) return 'producer';
  if (consumers.some(({ body, handler }) => holds(body) || holds(handler))) return 'worker';
  if (Object.hasOwn(reach, file) && reach[file]?.some(([first, last]) => first <= line && line <= last)) return 'under';
  if (consumers.some((consumer) => consumer.file === file && consumer.line === line)) return 'worker';
  const onTheWay = producers.flatMap(({ callers = [], triggers = [] }) => [
    ...callers,
    ...triggers.flatMap((trigger) => [trigger, ...trigger.path]),
  ]);
  return onTheWay.some(holds) ? 'trigger' : undefined;
}

/** What may hide a chain or an end. With a chain, only the sites that could be about its queue. */
export function blindSpots({ unresolved, notFollowed = [], skipped }: Report, { say, t }: Voice, chain?: Chain): string[] {
  const sites = chain ? unresolvedFor(chain, unresolved) : unresolved;
  return [
    ...sites.map((site) => t('mcp.unresolved', { at: placeText(site), reason: site.reason })),
    ...notFollowed.map((library) => t('mcp.notFollowed', { name: library.package, at: placeText(library) })),
    ...gapsIn(skipped).map(({ file, reason }) => `${file}: ${say(reason)}`),
  ].map(escapeTerminal);
}
