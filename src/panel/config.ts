import type { ConfigRead } from '../model/worker';
import type { Step } from '../reports/incident-steps';
import { element, icon, joined, type Child } from './dom';
import type { Ui } from './ui';

const FEW = 6;
const SMALLEST_GROUP = 3;

/** A real worker reads hundreds of variables. Those to look at come first, and the rest are folded by prefix. */
export function configList(ui: Ui, side: string, reads: readonly ConfigRead[], steps: readonly Step[]): Child {
  if (reads.length === 0) return undefined;
  const stepsById = new Map(steps.map((step) => [step.id, step]));
  const rows = (shown: readonly ConfigRead[]): Child =>
    element(
      'ul',
      { class: 'rows' },
      shown.map((read) => {
        const step = stepsById.get(`config:${read.name}`);
        return (
          step &&
          element(
            'li',
            { class: 'tickable' },
            ui.tickBox(step),
            element(
              'div',
              {},
              ui.link(read, ui.text(read.name)),
              ' ',
              read.missing && [icon('warning', ui.say('panel.missing')), ' '],
              element('span', { class: 'muted' }, joined(step.details.map((detail) => ui.text(detail)))),
            ),
          )
        );
      }),
    );
  const fold = (title: Child, key: string, members: readonly ConfigRead[]): Child =>
    members.length > 0 &&
    ui.fold(`${side} ${key}`, [title, element('span', { class: 'count' }, String(members.length))], () => rows(members));

  const isPressing = (read: ConfigRead): boolean => read.missing === true || ui.host.isTicked(`config:${read.name}`);
  const standsOut = (read: ConfigRead): boolean =>
    isPressing(read) || (!read.shared && (read.kind === 'switch' || read.workerOnly !== undefined));
  const notable = reads.length <= FEW ? reads : reads.filter(standsOut);
  const rest = reads.filter((read) => !notable.includes(read));
  const own = rest.filter((read) => !read.shared);
  const prefixOf = ({ name }: ConfigRead): string => /^_*[^_]+_/.exec(name)?.[0] ?? '';
  const groups = [...new Set(own.map(prefixOf))]
    .map((prefix) => ({ prefix, members: own.filter((read) => prefixOf(read) === prefix) }))
    .filter(({ prefix, members }) => prefix !== '' && members.length >= SMALLEST_GROUP);
  const loose = own.filter((read) => !groups.some(({ prefix }) => prefix === prefixOf(read)));

  return [
    element('h3', {}, ui.say('step.stage', { stage: 'config' }), element('span', { class: 'count' }, String(reads.length))),
    ui.limited(`${side} config`, notable, FEW, rows, isPressing),
    loose.length <= SMALLEST_GROUP && rows(loose),
    ui.limited(`${side} groups`, groups, FEW, (shown) => shown.map(({ prefix, members }) => fold(ui.text(`${prefix}*`), prefix, members))),
    loose.length > SMALLEST_GROUP && fold(ui.say('panel.otherConfig'), 'other', loose),
    fold(
      ui.say('panel.sharedConfig'),
      'shared',
      rest.filter((read) => read.shared),
    ),
  ];
}
