import type { Chain, Producer } from '../../model/chain';
import type { Finding } from '../../model/finding';
import type { MessageKey } from '../../model/messages';
import { missingEnd } from '../../reports/outline/chain-rows';
import { isWorthALook } from '../../reports/outline/config-rows';
import { consumerFacts } from '../../reports/outline/consumer-rows';
import { driftName } from '../../reports/outline/difference-rows';
import { faults } from '../../reports/outline/finding-rows';
import { triggerName } from '../../reports/outline/producer-rows';
import { distinct, facts, firstFew, type Voice } from '../../reports/outline/row';
import { chainTitle, handlerNames, processNames, titleOfId } from '../../reports/wording/chain';
import { duration } from '../../reports/wording/duration';
import { distinctEffects, effectPhrase } from '../../reports/wording/effect';
import { codeSpan, escapeMarkdown, messageMarkdown } from '../../reports/wording/escape';
import { afterLastTry, origin, triesAndWaits } from '../../reports/wording/retry';
import { scheduleInWords } from '../../reports/wording/schedule';
import { otherEnds, type Site } from '../site-index';

export const HOVER_COMMANDS = ['jobtrail.goTo', 'jobtrail.openPanel', 'jobtrail.whyLinked'] as const;

const MOST_CHAINS = 2;
const MOST_NAMES = 4;

export function commandLink(title: string, command: (typeof HOVER_COMMANDS)[number], ...args: unknown[]): string {
  // The editor decodes the arguments twice, and a parenthesis would end the link.
  const json = JSON.stringify(args).replace(/[%()]/g, (char) => `\\u00${char.charCodeAt(0).toString(16)}`);
  return `[${escapeMarkdown(title)}](command:${command}?${encodeURIComponent(json)})`;
}

/** A sentence that lists a few names, which are Markdown already; nothing where there are none. */
function listing(key: MessageKey, slot: string, names: readonly string[], voice: Voice): string | false {
  return names.length > 0 && voice.t(key, { [slot]: firstFew(distinct(names), MOST_NAMES, voice) });
}

function sentences(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' ').replaceAll('。 ', '。');
}

function heading(chain: Chain, voice: Voice): string {
  const handlers = firstFew(handlerNames(chain).map(codeSpan), MOST_NAMES, voice).join(', ');
  const title = `**${escapeMarkdown(chainTitle(chain).trim())}**`;
  const target = handlers ? `${title} → ${handlers}` : title;
  const processes = firstFew(processNames(chain).map(codeSpan), 2, voice);
  return facts(processes.length > 0 ? voice.t('hover.inProcess', { target, processes }) : target, missingEnd(chain, voice));
}

function workerLine({ consumers, library }: Chain, voice: Voice): string | false {
  const all = distinct(consumers.flatMap((consumer) => consumerFacts(consumer, library, voice)));
  return all.length > 0 && voice.t('hover.worker', { facts: escapeMarkdown(facts(...firstFew(all, MOST_NAMES, voice))) });
}

function policyLine(chain: Chain, { retry, schedule }: Producer, { say, t }: Voice): string {
  const { delayMs, timeoutMs } = retry;
  const policy = t('hover.policy', { tries: triesAndWaits(retry), origin: origin(retry.attempts), fate: afterLastTry(chain, retry) });
  return escapeMarkdown(
    sentences(
      schedule && t('hover.runs', { schedule: say(scheduleInWords(schedule)) }),
      policy.replace(/^./, (letter) => letter.toUpperCase()),
      delayMs && delayMs.value !== 0 && t('hover.delay', { delay: duration(delayMs.value) }),
      timeoutMs && t('hover.timeout', { timeout: duration(timeoutMs.value) }),
    ),
  );
}

function workLine(site: Site, voice: Voice): string {
  const { say, t } = voice;
  const { chain } = site;
  const producer = site.role === 'consumer' ? undefined : site.producer;
  const topFields = (fields: readonly { name: string }[] = []): string[] => fields.map(({ name }) => codeSpan(name.replace(/\..*/, '')));
  const key = producer?.retry.dedupeKey;
  const effects = distinctEffects(chain.effects.filter(({ writes, possible }) => writes && !possible));
  return sentences(
    key?.value ? t('hover.dedupeKey', { option: codeSpan(key.option), key: codeSpan(key.value) }) : undefined,
    producer
      ? listing('hover.sends', 'fields', topFields(producer.payload?.fields), voice)
      : listing('hover.reads', 'fields', topFields(chain.reads), voice),
    listing(
      'hover.effects',
      'effects',
      effects.map((effect) => say(effectPhrase(effect))),
      voice,
    ),
    listing(
      'hover.next',
      'chains',
      chain.edges.filter(({ kind }) => kind === 'next').map((edge) => codeSpan(titleOfId(edge.chain))),
      voice,
    ),
  );
}

/** What can make the job differ from what the request expects. The hover on a handler has room for all of it. */
function cautionLines({ role, chain }: Site, voice: Voice): (string | false)[] {
  const { exits = [], state = [], drift = [], directPaths = [] } = chain;
  const ends = role === 'consumer' ? exits : exits.filter(({ byDefault }) => byDefault);
  const triggers = chain.producers.flatMap((producer) => producer.triggers ?? []).filter(({ kind }) => kind !== 'call');
  const either = [
    ends.length > 0 &&
      voice.t('hover.exits', {
        conditions: facts(
          ...firstFew(
            ends.map(({ condition }) => codeSpan(condition)),
            2,
            voice,
          ),
        ),
      }),
    listing(
      'hover.config',
      'names',
      chain.config.filter(isWorthALook).map(({ name }) => codeSpan(name)),
      voice,
    ),
  ];
  return role !== 'consumer'
    ? either
    : [
        listing(
          'hover.triggers',
          'triggers',
          triggers.map((trigger) => codeSpan(triggerName(trigger, voice))),
          voice,
        ),
        ...either,
        listing(
          'hover.state',
          'names',
          state.map(({ name }) => codeSpan(name)),
          voice,
        ),
        listing(
          'hover.drift',
          'names',
          drift.map((difference) => codeSpan(driftName(difference, voice))),
          voice,
        ),
        listing(
          'hover.directPaths',
          'names',
          directPaths.flatMap(({ name }) => (name ? codeSpan(name) : [])),
          voice,
        ),
      ];
}

function warningLine({ place }: Site, findings: readonly Finding[], { say, t }: Voice): string | undefined {
  const all = faults(findings);
  // The editor shows a finding that stands on this line by itself, in the same hover.
  const elsewhere = all.filter(({ file, line }) => file !== place.file || line !== place.line);
  const [first] = elsewhere;
  return (
    first &&
    sentences(`⚠ ${messageMarkdown(say(first.message))}`, elsewhere.length > 1 && t('hover.moreWarnings', { n: elsewhere.length - 1 }))
  );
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
  const producers = site.role === 'consumer' ? chain.producers : [site.producer];
  return [
    heading(chain, voice),
    ...firstFew(distinct(producers.map((producer) => policyLine(chain, producer, voice))), 2, voice),
    workerLine(chain, voice),
    workLine(site, voice),
    ...cautionLines(site, voice),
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
