import type { Chain } from '../../model/chain';
import type { Finding } from '../../model/finding';
import { distinct } from '../../model/lists';
import type { MessageKey } from '../../model/messages';
import type { Effect } from '../../model/worker';
import { isPressing, variablesOf } from '../../reports/digest/config';
import { fieldOutline } from '../../reports/digest/fields';
import { byOption, byPolicy, type Producers } from '../../reports/digest/policies';
import { sureEffects, tellingEffects, unfollowedNames } from '../../reports/digest/steps';
import { missingEnd } from '../../reports/outline/chain-rows';
import { consumerFacts } from '../../reports/outline/consumer-rows';
import { driftName } from '../../reports/outline/difference-rows';
import { faults } from '../../reports/outline/finding-rows';
import { triggerName } from '../../reports/outline/producer-rows';
import { facts, firstFew, type Voice } from '../../reports/outline/row';
import { chainTitle, handlerNames, processNames } from '../../reports/wording/chain';
import { duration } from '../../reports/wording/duration';
import { effectPhrase } from '../../reports/wording/effect';
import { codeSpan, escapeMarkdown, messageMarkdown } from '../../reports/wording/escape';
import { guessedEnds, guessReason, guessRemedy } from '../../reports/wording/guess';
import { afterLastTry, origin, triesAndWaits } from '../../reports/wording/retry';
import { scheduleInWords } from '../../reports/wording/schedule';
import { endsOf, otherEnds, producersAt, type Site } from '../site-index';
import { findingsAt } from './site-findings';

export const HOVER_COMMANDS = ['jobtrail.goTo', 'jobtrail.openPanel', 'jobtrail.whyLinked'] as const;

const MOST_CHAINS = 2;
const MOST_NAMES = 4;

export function commandLink(title: string, command: (typeof HOVER_COMMANDS)[number], ...args: unknown[]): string {
  // The editor decodes the arguments twice, and a parenthesis would end the link.
  const json = JSON.stringify(args).replace(/[%()]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
  return `[${escapeMarkdown(title)}](command:${command}?${encodeURIComponent(json)})`;
}

/** A sentence that lists a few names as code; nothing where there are none. */
function listing(key: MessageKey, names: readonly string[], voice: Voice, most = 2): string | false {
  return names.length > 0 && voice.t(key, { names: firstFew(distinct(names).map(codeSpan), most, voice) });
}

function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ').replaceAll('。 ', '。');
}

function heading(site: Site, voice: Voice): string {
  const { chain } = site;
  const handlers = firstFew(handlerNames(chain).map(codeSpan), MOST_NAMES, voice).join(', ');
  const title = `**${escapeMarkdown(chainTitle(chain).trim())}**`;
  const target = handlers ? `${title} → ${handlers}` : title;
  const processes = firstFew(processNames(chain).map(codeSpan), 2, voice);
  return facts(
    processes.length > 0 ? voice.t('hover.inProcess', { target, processes }) : target,
    missingEnd(chain, voice),
    ...workerFacts(site, voice),
  );
}

/** On an enqueue call, a flag that is not known to keep the worker from starting is left out. */
function workerFacts({ role, chain }: Site, voice: Voice): string[] {
  const told = chain.consumers.map((consumer) =>
    role === 'consumer' ? consumer : { ...consumer, flags: consumer.flags?.filter(({ onByDefault }) => onByDefault === false) },
  );
  const all = distinct(told.flatMap((consumer) => consumerFacts(consumer, chain.library, voice)));
  return firstFew(all, MOST_NAMES, voice).map(escapeMarkdown);
}

function policyLine(chain: Chain, producers: Producers, voice: Voice): string {
  const { say, t } = voice;
  const [{ retry }] = producers;
  const schedules = distinct(producers.flatMap(({ schedule }) => (schedule ? say(scheduleInWords(schedule)) : [])));
  const delay = byOption(producers, 'delayMs').find(({ givers }) => givers.length === producers.length)?.setting;
  const policy = t('hover.policy', { tries: triesAndWaits(retry), origin: origin(retry.attempts), fate: afterLastTry(chain, retry) });
  return escapeMarkdown(
    sentences(
      schedules.length > 0 && t('hover.runs', { schedule: firstFew(schedules, 2, voice) }),
      policy.replace(/^./, (letter) => letter.toUpperCase()),
      delay && delay.value !== 0 && t('hover.delay', { delay: duration(delay.value) }),
      retry.timeoutMs && t('hover.timeout', { timeout: duration(retry.timeoutMs.value) }),
    ),
  );
}

function workLine(site: Site, voice: Voice): string {
  const { say, t } = voice;
  const { chain } = site;
  const senders = site.role === 'consumer' ? [] : producersAt(site);
  const key = senders.length === 1 ? senders[0]?.retry.dedupeKey : undefined;
  const writes = sureEffects(chain).filter((effect) => effect.writes);
  const effects = tellingEffects(writes).slice(0, MOST_NAMES);
  const fields = fieldOutline(senders.length > 0 ? senders.flatMap(({ payload }) => payload?.fields ?? []) : (chain.reads ?? []));
  const told = (effect: Effect): string => (effect.guess ? t('guess.effect', { effect: effectPhrase(effect) }) : say(effectPhrase(effect)));
  return sentences(
    key?.value ? t('hover.dedupeKey', { option: escapeMarkdown(key.option), key: codeSpan(key.value) }) : undefined,
    listing(senders.length > 0 ? 'hover.sends' : 'hover.reads', fields, voice, MOST_NAMES),
    effects.length > 0 && t('hover.effects', { effects: effects.sort((a, b) => a.order - b.order).map(told) }),
    effects.length === 0 && listing('worker.notFollowed.list', unfollowedNames(chain.notFollowed ?? []), voice, MOST_NAMES),
  );
}

/** What can make the job differ from what the request expects. A hover has room for ten lines, so the tree has the rest. */
function cautionLine({ role, chain }: Site, voice: Voice): string {
  const { exits = [], state = [], drift = [], directPaths = [] } = chain;
  const ends = exits.filter(({ byDefault, env }) => byDefault || (role === 'consumer' && env?.length));
  const config = variablesOf(chain).filter((read) => isPressing(read, chain));
  const either = [
    listing(
      'hover.exits',
      ends.map(({ condition }) => condition),
      voice,
      1,
    ),
    listing(
      'hover.config',
      config.map(({ name }) => name),
      voice,
      1,
    ),
  ];
  if (role !== 'consumer') return sentences(...either);
  const written = state.filter(({ kind, writtenAt }) => writtenAt || kind === 'user');
  return sentences(
    ...either,
    listing(
      'hover.state',
      written.map(({ name }) => name),
      voice,
      1,
    ),
    listing(
      'hover.drift',
      drift.map((difference) => driftName(difference, voice)),
      voice,
      1,
    ),
    listing(
      'hover.directPaths',
      directPaths.flatMap(({ name }) => name ?? []),
      voice,
      1,
    ),
  );
}

function triggerLine({ role, chain }: Site, voice: Voice): string | false {
  const triggers = chain.producers.flatMap((producer) => producer.triggers ?? []).filter(({ kind }) => kind !== 'call');
  return (
    role === 'consumer' &&
    listing(
      'hover.triggers',
      triggers.map((trigger) => triggerName(trigger, voice)),
      voice,
    )
  );
}

/** The guess at this end comes before one at the other. */
function guessLines(site: Site, { say, at }: Voice): string[] {
  const ends = guessedEnds(endsOf(site));
  const end = ends.find(({ role }) => (role === 'consumer') === (site.role === 'consumer')) ?? ends[0];
  return end ? [guessReason(end.guess), guessRemedy(end, site.chain, at(end))].map((line) => messageMarkdown(say(line))) : [];
}

function warningLine(site: Site, findings: readonly Finding[], { say, t }: Voice): string | undefined {
  const { place, role } = site;
  // The editor shows a finding that stands on this line by itself, in the same hover.
  const [first, ...more] = faults(findingsAt(site, findings)).filter(({ file, line }) => file !== place.file || line !== place.line);
  if (!first) return undefined;
  // A handler's hover is the fuller one, and its links should stay in sight.
  const text = role === 'consumer' ? t(`ruleTitle.${first.rule}`) : say(first.message);
  return sentences(`⚠ ${messageMarkdown(text)}`, more.length > 0 && t('hover.moreWarnings', { n: more.length }));
}

function linkLine(site: Site, { t }: Voice): string {
  const ends = otherEnds([site]);
  const { file, line, column } = site.role === 'consumer' ? site.consumer : site.producer;
  return facts(
    ends.length > 0 && commandLink(t(site.role === 'consumer' ? 'editor.goToProducers' : 'editor.goToWorker'), 'jobtrail.goTo', ends),
    commandLink(t('editor.openNotes'), 'jobtrail.openPanel', site.chain.id),
    commandLink(t('editor.whyLinked'), 'jobtrail.whyLinked', { chainId: site.chain.id, from: { file, line, column } }),
  );
}

function siteText(site: Site, findings: readonly Finding[], voice: Voice): string {
  const { chain } = site;
  return [
    heading(site, voice),
    ...guessLines(site, voice),
    ...firstFew(distinct(byPolicy(producersAt(site)).map((alike) => policyLine(chain, alike, voice))), 1, voice),
    triggerLine(site, voice),
    workLine(site, voice),
    cautionLine(site, voice),
    warningLine(site, findings, voice),
    linkLine(site, voice),
  ]
    .filter(Boolean)
    .join('  \n');
}

/** Markdown for the sites under the cursor: a paragraph for each of the first chains, and the others by name. */
export function hoverText(sites: readonly Site[], findings: ReadonlyMap<string, readonly Finding[]>, voice: Voice): string {
  const byChain = sites.filter((site) => sites.find(({ chain }) => chain === site.chain) === site);
  const others = byChain.slice(MOST_CHAINS).map(({ chain }) => commandLink(chainTitle(chain), 'jobtrail.openPanel', chain.id));
  return [
    ...byChain.slice(0, MOST_CHAINS).map((site) => siteText(site, findings.get(site.chain.id) ?? [], voice)),
    ...(others.length > 0 ? [voice.t('hover.moreChains', { n: others.length, chains: firstFew(others, 8, voice) })] : []),
  ].join('\n\n---\n\n');
}
