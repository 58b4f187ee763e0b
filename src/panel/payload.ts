import type { Chain, Producer } from '../model/chain';
import { uniqueBy } from '../model/lists';
import type { Place } from '../model/place';
import type { DeclaredField } from '../model/report';
import type { ReadField, SentField } from '../model/worker';
import { sends } from '../reports/checklist/subject';
import { producerLabel } from '../reports/incident-steps';
import { possibleReadOf } from '../reports/wording/possible-read';
import { element, icon, joined, type Child } from './dom';
import type { Ui } from './ui';

interface Row {
  name: string;
  sent: SentField[];
  lacking: Producer[];
  unsure: boolean;
  read?: ReadField;
  possibleRead?: Place;
  declared?: DeclaredField;
}

/** One row for each field, however many producers there are: those that leave a field out are named in its row. */
export function payloadSection(ui: Ui, chain: Chain, declared: readonly DeclaredField[]): Child {
  const sent = chain.producers.flatMap(({ payload }) => payload?.fields ?? []);
  const reads = (chain.reads ?? []).toSorted((a, b) => Number(b.required) - Number(a.required));
  const rows = [...new Set([...sent, ...reads, ...declared].map(({ name }) => name))].map((name): Row => ({
    name,
    sent: sent.filter((field) => field.name === name),
    lacking: chain.producers.filter(({ payload }) => sends(payload, name) === 'no'),
    unsure: chain.producers.some(({ payload }) => sends(payload, name) === 'unknown'),
    read: reads.find((read) => read.name === name),
    possibleRead: possibleReadOf(chain, name),
    declared: declared.find((field) => field.name === name),
  }));
  if (rows.length === 0) return undefined;
  rows.sort((a, b) => Number(b.read !== undefined) - Number(a.read !== undefined));

  const columns = ['panel.field', 'panel.sent', 'panel.read', ...(declared.length > 0 ? ['panel.declared' as const] : [])] as const;
  const table = (shown: Row[]): Child =>
    element(
      'table',
      {},
      element(
        'thead',
        {},
        element(
          'tr',
          {},
          columns.map((key) => element('th', { scope: 'col' }, ui.say(key))),
        ),
      ),
      element(
        'tbody',
        {},
        shown.map((row) =>
          element(
            'tr',
            {},
            element('th', { scope: 'row' }, ui.text(row.name), isBroken(row) && [' ', icon('warning', ui.say('panel.neededNotSent'))]),
            element('td', {}, sentCell(ui, row, chain.producers.length)),
            element('td', {}, readCell(ui, row)),
            declared.length > 0 && element('td', {}, row.declared && ui.text(declaredText(row.declared))),
          ),
        ),
      ),
    );
  return ui.section('payload', 'panel.payload', ui.limited('payload table', rows, 10, table, isBroken));
}

function declaredText({ text, optional }: DeclaredField): string {
  return optional ? `${text.replace(/ \| undefined$/, '')}?` : text;
}

function isBroken({ read, lacking }: Row): boolean {
  return read?.required === true && !read.possible && lacking.length > 0;
}

function sentCell(ui: Ui, { sent, lacking, unsure }: Row, producers: number): Child {
  if (sent.length === 0) return element('span', { class: 'muted' }, ui.say(unsure ? 'panel.sentUnknown' : 'panel.notSent'));
  const constants = new Set(sent.map(({ constant }) => constant));
  const shape = ({ type, constant }: SentField): Child => {
    if (constant !== undefined && constants.size === 1) return ui.text(JSON.stringify(constant));
    return type === 'unknown' ? ui.say('panel.isSent') : ui.text(type);
  };
  const typed = sent.filter(({ type }) => type !== 'unknown');
  const named = lacking.slice(0, 3).map((producer) => ui.link(producer, ui.text(producerLabel(producer))));
  return [
    joined([
      ...uniqueBy(typed.length > 0 ? typed : sent, ({ type }) => type).map((field) => ui.link(field, shape(field))),
      sent.some(({ secret }) => secret) && ui.say('panel.secret'),
    ]),
    lacking.length > 0 &&
      element(
        'div',
        { class: 'muted' },
        ui.say('panel.lacking', { n: lacking.length, of: producers }),
        ' ',
        joined([...named, lacking.length > named.length && '…'], ', '),
      ),
  ];
}

function readCell(ui: Ui, { read, possibleRead }: Row): Child {
  if (!read && possibleRead) return ui.link(possibleRead, ui.say('worker.possiblyRead'));
  if (!read) return element('span', { class: 'muted' }, ui.say('panel.notRead'));
  const need = ui.link(read, ui.say(!read.required ? 'tree.read' : read.enforced ? 'tree.required' : 'worker.noDefault'));
  return joined([need, read.type !== 'unknown' && ui.text(read.type), read.validated && ui.say('panel.validated')]);
}
