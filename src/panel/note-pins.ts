import type { Draft } from '../notes/drafts';
import { SECTIONS, type Resolution } from '../notes/note';
import { element, icon, type Child } from './dom';
import type { PinView } from './protocol';
import type { Ui } from './ui';

export function pinCard(ui: Ui, note: string, { id, label, quote, state, place }: PinView): HTMLElement {
  const control = (type: 'repin' | 'unpin', symbol: string): Child => {
    const title = ui.say(`panel.${type}`, { id });
    const click = (): void => ui.host.send({ type, note, pin: id });
    return element('button', { type: 'button', class: 'quiet', title, 'aria-label': title, click }, icon(symbol));
  };
  const isStale = state === 'changed' || state === 'gone';
  return element(
    'figure',
    { class: `pin ${isStale ? 'has-warning' : ''}` },
    element(
      'figcaption',
      {},
      icon(state === 'excerpt' ? 'output' : 'pinned'),
      element(
        'span',
        {},
        `${id} `,
        ui.text(label),
        ' ',
        place && ui.link(place),
        isStale && [' ', icon('warning'), ' ', ui.say(`panel.pin.${state}`)],
      ),
      isStale && control('repin', 'link'),
      control('unpin', 'close'),
    ),
    quote !== '' && element('pre', { tabindex: '0' }, quote),
  );
}

/** Why some text is not saved, and the ways on. `isStray`: its note is not being edited, so the text itself must show here. */
export function draftProblem(ui: Ui, { note, part, value, problem, theirs }: Draft, isStray: boolean): Child {
  if (!problem) return undefined;
  const isProse = (SECTIONS as readonly string[]).includes(part);
  const forConflict: Resolution[] = isProse ? ['both', 'mine', 'discard'] : ['mine', 'discard'];
  const ways: Resolution[] = theirs === undefined ? ['retry', ...(isStray ? ['new-note' as const] : []), 'discard'] : forConflict;
  return element(
    'div',
    { class: 'banner has-error', role: 'alert' },
    icon('error'),
    element(
      'div',
      {},
      element('p', {}, element('strong', {}, ui.say('panel.notSaved', { part: ui.say(`note.part.${part}`) })), ' ', ui.text(problem)),
      isStray && [element('p', { class: 'muted' }, ui.say('panel.yours')), element('pre', { tabindex: '0' }, value)],
      theirs !== undefined && [element('p', { class: 'muted' }, ui.say('panel.theirs')), element('pre', { tabindex: '0' }, theirs)],
      element(
        'div',
        { class: 'toolbar' },
        ways.map((how) => ui.button(`panel.resolve.${how}`, { type: 'resolve', note, part, how })),
      ),
    ),
  );
}
