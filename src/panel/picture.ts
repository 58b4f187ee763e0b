import type { Chain } from '../model/chain';
import type { Finding } from '../model/finding';
import { distinct } from '../model/lists';
import type { MessageKey } from '../model/messages';
import { tellingEffects } from '../reports/digest/steps';
import { triggerId, type Stage, type Step } from '../reports/incident-steps';
import { findingsAt } from '../reports/incident-verdict';
import { placeText, shortPlace } from '../reports/wording/chain';
import { element, icon, joined, type Child } from './dom';
import type { Ui } from './ui';

const BANDS: { name: string; title: MessageKey; stages: [Stage, icon: string][] }[] = [
  {
    name: 'request',
    title: 'note.part.request-time',
    stages: [
      ['trigger', 'zap'],
      ['enqueue', 'export'],
      ['payload', 'json'],
    ],
  },
  { name: 'queue', title: 'panel.waiting', stages: [['queue', 'layers']] },
  {
    name: 'worker',
    title: 'note.part.worker-time',
    stages: [
      ['worker', 'server-process'],
      ['retry', 'sync'],
      ['effect', 'target'],
    ],
  },
];

export const NARROW = matchMedia('(max-width: 599px)');

/** The chain as one trigger sees it: only the producers that it leads to. */
export function narrowed(chain: Chain, trigger: string | undefined): Chain {
  const producers = chain.producers
    .map((producer) => ({ ...producer, triggers: producer.triggers?.filter((candidate) => triggerId(candidate) === trigger) }))
    .filter(({ triggers }) => triggers?.length);
  return producers.length > 0 ? { ...chain, producers } : chain;
}

export function picture(
  ui: Ui,
  chain: Chain,
  steps: readonly Step[],
  triggers: readonly Step[],
  findings: readonly Finding[],
): HTMLElement {
  const faults = findings.filter(({ severity }) => severity !== 'info');
  // In one column, the whole chain should still fit on about a screen.
  const mostNodes = NARROW.matches ? 2 : 4;
  const writes = chain.effects.filter((effect) => effect.writes);
  const telling = new Set<unknown>(distinct([...tellingEffects(writes), ...writes]).slice(0, mostNodes));
  const isFieldRead = ({ stage, label }: Step): boolean => stage === 'payload' && (chain.reads ?? []).some(({ name }) => name === label);
  const firstRead = steps.filter(isFieldRead).slice(0, mostNodes);
  const standsOut = (step: Step): boolean =>
    ui.host.isTicked(step.id) || telling.has(step.place) || firstRead.includes(step) || findingsAt(step, faults).length > 0;

  const stage = ([name, symbol]: [Stage, string]): Child => {
    const here = steps.filter((step) => step.stage === name);
    const absence = here.length === 0 && missingEnd(ui, chain, name);
    if (here.length === 0 && !absence) return undefined;
    const nodes = (shown: Step[]): Child =>
      element(
        'ul',
        { class: 'nodes' },
        shown.map((step) => node(ui, step, faults)),
      );
    return element(
      'li',
      { class: `stage stage-${name}` },
      element(
        'h3',
        {},
        icon(symbol),
        ui.say('step.stage', { stage: name }),
        here.length > 1 && element('span', { class: 'count' }, String(here.length)),
      ),
      element('div', {}, absence || ui.limited(name, here, mostNodes, nodes, standsOut)),
    );
  };
  const bands = BANDS.map(({ name, title, stages }) => {
    const drawn = stages.map(stage).filter(Boolean);
    return element(
      'div',
      { class: `band band-${name} span-${drawn.length}`, role: 'group', 'aria-label': ui.say(title) },
      element('div', { class: 'band-title', 'aria-hidden': 'true' }, ui.say(title)),
      element('ol', {}, drawn),
    );
  });
  return ui.section(
    'chain',
    'panel.chain',
    element(
      'div',
      { class: 'toolbar' },
      triggers.length > 1 && triggerChoice(ui, triggers),
      element('span', { class: 'muted' }, ui.say('panel.tickHint')),
    ),
    element('div', { class: 'picture' }, bands),
  );
}

function missingEnd(ui: Ui, { elsewhere }: Chain, stage: Stage): Child {
  if (stage !== 'enqueue' && stage !== 'worker') return undefined;
  const isElsewhere = elsewhere === (stage === 'worker' ? 'served' : 'fed');
  return element('p', { class: 'node absent' }, ui.say(isElsewhere ? 'panel.elsewhere' : 'panel.noneFound'));
}

function node(ui: Ui, step: Step, faults: readonly Finding[]): HTMLElement {
  const [fault] = findingsAt(step, faults);
  const { chain, place, details } = step;
  const label = ui.text(step.label);
  const follow = chain !== undefined && ui.action(ui.say('panel.openChain'), () => ui.host.send({ type: 'openChain', chain }));
  const hasOwnPlace = place && !follow && !['payload', 'queue', 'retry'].includes(step.stage);
  const where = hasOwnPlace && element('div', { class: 'muted where', title: placeText(place) }, shortPlace(place));
  const small = joined([...details.map((detail) => ui.text(detail)), follow]);
  return element(
    'li',
    { class: `node ${fault ? `has-${fault.severity}` : ''} ${step.isGuessed ? 'guessed' : ''}` },
    ui.tickBox(step),
    element('div', {}, place ? ui.link(place, label) : label, small.length > 0 && element('div', { class: 'muted' }, small), where),
    fault && icon(fault.severity, ui.plain(fault.message)),
  );
}

function triggerChoice(ui: Ui, triggers: readonly Step[]): HTMLElement {
  const select = element(
    'select',
    { 'data-key': 'trigger' },
    element('option', { value: '' }, ui.say('panel.allTriggers', { n: triggers.length })),
    triggers.map(({ id, label }) => element('option', { value: id, selected: id === ui.host.state.trigger }, ui.plain(label))),
  );
  select.addEventListener('change', () => ui.host.update({ trigger: select.value || undefined }));
  return element('label', {}, ui.say('panel.narrow'), select);
}
