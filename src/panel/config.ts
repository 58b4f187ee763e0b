import type { Chain } from '../model/chain';
import type { ConfigRead } from '../model/worker';
import { byPrefix, rankConfig, variablesOf } from '../reports/digest/config';
import type { Step } from '../reports/incident-steps';
import { element, icon, joined, type Child } from './dom';
import type { Ui } from './ui';

const FEW = 6;
const MOST_LOOSE = 3;

/** A real worker reads hundreds of variables. Those to look at come first, and the rest are folded by prefix. */
export function configList(ui: Ui, side: 'request' | 'worker', chain: Chain, steps: readonly Step[]): Child {
  const reads = variablesOf(chain).filter((read) => read.side === side || read.side === 'both');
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

  const isTicked = ({ name }: ConfigRead): boolean => ui.host.isTicked(`config:${name}`);
  const { notable, switches, own, shared } = rankConfig(
    reads.filter((read) => !isTicked(read)),
    chain,
  );
  const { families, loose } = byPrefix(own);
  const heading = element('h3', {}, ui.say('step.stage', { stage: 'config' }), element('span', { class: 'count' }, String(reads.length)));
  if (reads.length <= FEW) return [heading, rows(reads)];
  return [
    heading,
    ui.limited(`${side} config`, [...reads.filter(isTicked), ...notable], FEW, rows, (read) => isTicked(read) || read.missing === true),
    loose.length <= MOST_LOOSE && rows(loose),
    fold(ui.say('tree.switches'), 'switches', switches),
    ui.limited(`${side} groups`, families, FEW, (shown) =>
      shown.map(({ pattern, reads: members }) => fold(ui.text(pattern), pattern, members)),
    ),
    loose.length > MOST_LOOSE && fold(ui.say('tree.otherVariables'), 'other', loose),
    fold(ui.say('tree.sharedSetUp'), 'shared', shared),
  ];
}
