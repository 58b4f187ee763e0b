import type { Chain } from '../model/chain';
import { groupBy } from '../model/lists';
import { message } from '../model/message';
import type { NamedPlace } from '../model/place';
import { isEffect, stepTree, type StepNode, type WorkerStep } from '../reports/digest/steps';
import { shortPlace } from '../reports/wording/chain';
import { effectStep, effectTrail, onlyIf } from '../reports/wording/effect';
import { guessReason } from '../reports/wording/guess';
import { timeLimitFacts } from '../reports/wording/time-limit';
import { element, icon, joined, type Child } from './dom';
import type { Ui } from './ui';

const MOST_ROWS = 10;
const LONGEST_TRAIL = 4;

/** "a → b → c", each a link. The middle of a long way is left out. */
export function callTrail(ui: Ui, path: readonly NamedPlace[]): Child {
  const links = path.map((call) => ui.link(call, call.name ? ui.text(call.name) : undefined));
  return joined(links.length > LONGEST_TRAIL ? [links[0], '…', ...links.slice(-2)] : links, ' → ');
}

function conditionNote(ui: Ui, way: Parameters<typeof onlyIf>[0]): Child {
  const condition = onlyIf(way);
  return condition && ui.text(condition);
}

function stepRow(ui: Ui, step: WorkerStep, depth: number): Child {
  const path = step.path.slice(depth);
  const notes = isEffect(step)
    ? [
        step.onFailure && ui.say('worker.onFailure'),
        conditionNote(ui, step),
        step.contained && ui.say('worker.contained'),
        step.partlyContained && ui.say('worker.partlyContained'),
        step.handedTo && ui.say('worker.handedTo', { name: step.handedTo }),
        step.inLoop && ui.say('step.inLoop'),
        step.inParallel && ui.say('worker.inParallel'),
        step.alsoAt && [
          ui.say('worker.alsoFrom'),
          ' ',
          joined(
            step.alsoAt.map((call) => ui.link(call)),
            ', ',
          ),
        ],
        step.guess && ui.text(guessReason(step.guess)),
      ]
    : [step.condition !== undefined && ui.text(message('panel.when', { condition: step.condition })), step.final && ui.say('panel.final')];
  const small = joined([
    ...notes,
    step.possible && ui.say('step.possible'),
    path.length > 0 && [ui.say('panel.via'), ' ', callTrail(ui, path)],
  ]);
  return element(
    'div',
    { class: 'tickable' },
    icon(isEffect(step) ? (step.writes ? 'circle-filled' : 'circle') : 'close'),
    element(
      'div',
      {},
      isEffect(step) ? ui.plain(effectStep(step)) : ui.say(step.endsProcess ? 'worker.endsProcess' : 'panel.throws'),
      ' ',
      ui.link(step, ui.text(step.name)),
      small.length > 0 && element('div', { class: 'muted' }, small),
    ),
  );
}

function nodeList(ui: Ui, nodes: readonly StepNode[]): Child {
  return element(
    'ul',
    { class: 'rows' },
    nodes.map((node) => element('li', {}, nodeRow(ui, node))),
  );
}

function nodeRow(ui: Ui, node: StepNode): Child {
  if ('step' in node) return stepRow(ui, node.step, node.depth);
  const { call, steps, children } = node;
  const about = joined([
    ui.say('tree.stepCount', { n: steps.length }),
    conditionNote(ui, node),
    effectTrail(steps.filter(isEffect), ui.translate),
  ]);
  const summary = [ui.text(call.name ?? shortPlace(call)), ' ', element('span', { class: 'muted' }, about)];
  return ui.fold(`steps ${call.name ?? ''} ${steps[0]?.order ?? 0}`, summary, () => nodeList(ui, children));
}

/** The worker's effects and throws in order. Of a long list, those that write show first. */
export function workerSteps(ui: Ui, chain: Chain): Child {
  const nodes = stepTree(chain);
  const writes = (node: StepNode): boolean => ('step' in node ? [node.step] : node.steps).some((step) => isEffect(step) && step.writes);
  const kept = nodes.filter(writes).slice(0, MOST_ROWS);
  const list = ui.limited(
    'steps',
    nodes,
    MOST_ROWS,
    (shown) => nodeList(ui, shown),
    (node) => kept.includes(node),
  );
  return nodes.length > 0 && [element('h3', {}, ui.say('panel.steps')), list];
}

/** What wrappers and listeners write for each job, under a heading for each. */
export function outerSteps(ui: Ui, { outerEffects = [] }: Chain): Child[] {
  return [...groupBy(outerEffects, ({ by }) => by)].map(([by, effects]) => [
    element('h3', {}, ui.say('worker.outer', { by })),
    nodeList(
      ui,
      effects.map((step) => ({ step, depth: 0 })),
    ),
  ]);
}

/** The timers that a wrapper races the handler against. */
export function timeLimitList(ui: Ui, { timeLimits = [] }: Chain): Child {
  const rows = timeLimits.map((limit) => [
    joined([...timeLimitFacts(limit).map((fact) => ui.translate(fact)), ui.link(limit)]),
    limit.path.length > 0 && element('div', { class: 'muted' }, ui.say('panel.via'), ' ', callTrail(ui, limit.path)),
  ]);
  return ui.group('worker.timeLimit', rows, 3);
}
