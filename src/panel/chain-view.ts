import type { MessageKey } from '../model/messages';
import { stepsOf } from '../reports/incident-steps';
import { chainTitle, titleOfId } from '../reports/wording/chain';
import { element, icon, type Child } from './dom';
import { findingsSection } from './findings';
import { guessesSection } from './guesses';
import { payloadSection } from './payload';
import { narrowed, picture } from './picture';
import type { ChainView } from './protocol';
import { retriesSection } from './retries';
import { sides } from './sides';
import type { Ui } from './ui';

const LANDMARKS: [id: string, MessageKey][] = [
  ['chain', 'panel.chain'],
  ['guesses', 'guess.title'],
  ['findings', 'panel.findings'],
  ['worker', 'note.part.worker-time'],
  ['payload', 'panel.payload'],
  ['retries', 'note.part.retries'],
  ['notes', 'panel.notes'],
];

export function chainSections(ui: Ui, { chain: whole, scanning, findings, declared }: ChainView): Child {
  if (!whole) {
    return element(
      'p',
      { class: 'banner', role: 'status' },
      icon(scanning ? 'loading' : 'warning'),
      element('span', {}, ui.say(scanning ? 'panel.scanning' : 'panel.chainGone')),
      !scanning && ui.button('panel.attach', { type: 'attach' }),
    );
  }
  const chain = narrowed(whole, ui.host.state.trigger);
  const all = stepsOf(whole);
  // Like producers are numbered among all of them, so a narrowed view takes their ids from there.
  const steps = stepsOf(chain).map((step) => {
    const isSame = ({ stage, place }: typeof step): boolean =>
      stage === 'enqueue' && place?.file === step.place?.file && place?.line === step.place?.line;
    return chain !== whole && step.stage === 'enqueue' ? (all.find(isSame) ?? step) : step;
  });
  return [
    picture(
      ui,
      chain,
      steps,
      all.filter(({ stage }) => stage === 'trigger'),
      findings,
    ),
    guessesSection(ui, chain),
    findingsSection(ui, findings),
    sides(ui, chain, steps),
    payloadSection(ui, chain, declared),
    retriesSection(ui, chain),
  ];
}

/** The title, and a way to each section that is on the page. */
export function header(ui: Ui, { id, chain }: ChainView): Child {
  const jumps = LANDMARKS.filter(([target]) => document.getElementById(target)).map(([target, title]) =>
    ui.action(
      ui.say(title),
      () => {
        document.getElementById(target)?.scrollIntoView();
        document.getElementById(`${target}-title`)?.focus({ preventScroll: true });
      },
      { role: 'link' },
    ),
  );
  return [
    element(
      'div',
      { class: 'toolbar' },
      element('h1', {}, chain ? chainTitle(chain) : titleOfId(id)),
      chain && ui.button('panel.checklist', { type: 'checklist' }, 'checklist'),
      ui.button('panel.export', { type: 'export' }, 'markdown'),
    ),
    element('nav', { 'aria-label': ui.say('panel.sections') }, jumps),
  ];
}
