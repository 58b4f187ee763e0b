import { message, type Message } from '../model/message';
import { element, icon, type Child } from './dom';
import type { Choice, Notice } from './note-form';
import type { Ui } from './ui';

/** Why the note on show cannot be saved. */
export function noteProblem(ui: Ui, problem: Message, choices: readonly Choice[]): Child {
  return banner(ui, 'error', choices, element('p', {}, ui.text(problem), choices.length > 0 && [' ', ui.say('panel.textKept')]));
}

/** Why some text is not in its file, and the ways on. */
export function unsavedNotice(ui: Ui, { part, problem, text, theirs, choices }: Notice): Child {
  const isReplaced = problem.key === 'note.replaced';
  const quoted = (content: string): Child => element('pre', { tabindex: '0' }, content);
  const head = !isReplaced && [element('strong', {}, ui.say('panel.notSaved', { part: ui.say(`note.part.${part}`) })), ' '];
  return banner(ui, isReplaced ? 'warning' : 'error', choices, [
    element('p', {}, head, ui.text(problem)),
    text !== undefined && [!isReplaced && element('p', { class: 'muted' }, ui.say('panel.yours')), quoted(text)],
    theirs !== undefined && [element('p', { class: 'muted' }, ui.say('panel.theirs')), quoted(theirs)],
  ]);
}

export function lostTicks(ui: Ui, note: string, steps: readonly string[]): Child {
  const text = ui.text(message('incident.lostSteps', { lost: steps.map((step) => `\`${step}\``) }));
  return element(
    'p',
    { class: 'banner has-warning' },
    icon('warning'),
    element('span', {}, text),
    ui.button('panel.clearLostTicks', { type: 'clearLostTicks', note }),
  );
}

function banner(ui: Ui, severity: 'error' | 'warning', choices: readonly Choice[], content: Child): Child {
  const buttons = choices.map(({ how, request }) => ui.button(`panel.resolve.${how}`, request));
  return element(
    'div',
    { class: `banner has-${severity}`, role: 'alert' },
    icon(severity),
    element('div', {}, content, element('div', { class: 'toolbar' }, buttons)),
  );
}
