import type { Chain, Consumer, Trigger } from '../model/chain';
import { groupBy } from '../model/lists';
import { message } from '../model/message';
import type { NamedPlace } from '../model/place';
import type { Drift, Grant } from '../model/process';
import type { DirectPath } from '../model/worker';
import { omittedSteps, unfollowedOf } from '../reports/digest/steps';
import { producerLabel, triggerLabel, type Step } from '../reports/incident-steps';
import { handlerName, mainProcesses, ownFlags, shortPlace } from '../reports/wording/chain';
import { conditionText } from '../reports/wording/condition';
import { configList } from './config';
import { element, joined, type Child } from './dom';
import { callTrail, outerSteps, timeLimitList, workerSteps } from './steps';
import type { Ui } from './ui';

/** What happens while the request waits, beside what happens later in the worker. */
export function sides(ui: Ui, chain: Chain, steps: readonly Step[]): Child {
  const request = [ui.group('panel.paths', requestPaths(ui, chain), 5), configList(ui, 'request', chain, steps)];
  const worker = [
    ui.group(
      'panel.startUp',
      chain.consumers.map((consumer) => startUp(ui, consumer, chain)),
      3,
    ),
    ui.group(
      'worker.emptied',
      (chain.emptiedAt ?? []).map((call) => ui.link(call, ui.say('worker.emptiedBy', { name: call.name ?? '' }))),
      3,
    ),
    workerSteps(ui, chain),
    omittedSteps(chain) > 0 && element('p', { class: 'muted' }, ui.say('worker.omitted', { n: omittedSteps(chain) })),
    ...outerSteps(ui, chain),
    timeLimitList(ui, chain),
    ui.group(
      'worker.notFollowed',
      unfollowedOf(chain).map((call) => joined([ui.link(call, ui.text(call.name)), ui.text(call.reason)])),
      3,
    ),
    ui.group(
      'panel.exits',
      steps.filter(({ stage }) => stage === 'exit').map((step) => exit(ui, step)),
      4,
    ),
    configList(ui, 'worker', chain, steps),
    ui.group(
      'panel.state',
      (chain.state ?? []).map((state) =>
        joined([
          ui.link(state, ui.text(state.name)),
          ui.say('panel.stateKind', { kind: state.kind }),
          state.writtenAt && [ui.say('panel.writtenAt'), ' ', ui.link(state.writtenAt)],
        ]),
      ),
      4,
    ),
  ];
  const alike = [...groupBy(chain.drift ?? [], driftKey).values()];
  const orNothing = (children: Child[]): Child =>
    children.some(Boolean) ? children : element('p', { class: 'muted' }, ui.say('panel.noneFound'));
  return [
    element(
      'div',
      { class: 'sides' },
      ui.section('request', 'note.part.request-time', orNothing(request)),
      ui.section('worker', 'note.part.worker-time', orNothing(worker)),
    ),
    Boolean(chain.drift?.length) &&
      ui.section(
        'drift',
        'panel.drift',
        ui.limited('drift', alike, 5, (shown) => driftTable(ui, shown)),
      ),
    Boolean(chain.directPaths?.length) &&
      ui.section(
        'direct',
        'panel.direct',
        ui.limited('direct', chain.directPaths ?? [], 2, (shown) => shown.map((path) => directPath(ui, path))),
      ),
  ];
}

function exit(ui: Ui, step: Step): Child {
  const facts = [step.label, ...step.details].map((fact) => ui.text(fact));
  return element('div', { class: 'tickable' }, ui.tickBox(step), element('div', {}, joined([...facts, step.place && ui.link(step.place)])));
}

function requestPaths(ui: Ui, chain: Chain): Child[] {
  const facts = ({ savedAt, transaction, notAwaited, conditions, uncalled }: Trigger): Child[] =>
    joined([
      uncalled && ui.say('worker.uncalled'),
      conditions && ui.text(message('worker.onlyThisWayIf', { condition: conditionText(conditions) })),
      savedAt && ui.link(savedAt, ui.say('panel.savesFirst')),
      transaction && ui.link(transaction, ui.say('step.inTransaction')),
      notAwaited && ui.link(notAwaited, ui.say('step.notAwaited')),
    ]);
  return chain.producers.flatMap((producer): Child[] => {
    const enqueue = ui.link(producer);
    const more = [
      producer.uncalled && ui.say('worker.holderUncalled'),
      producer.conditions && ui.text(message('worker.onlyIf', { condition: conditionText(producer.conditions) })),
      ...(producer.guards ?? []).map(({ otherwise, ...guard }) =>
        joined([
          ui.link(guard, ui.text(message('worker.onlyIf', { condition: conditionText([guard]) }))),
          otherwise && ui.text(message('worker.otherwise', { name: otherwise.name ?? '', at: shortPlace(otherwise) })),
        ]),
      ),
      producer.moreTriggers && ui.say('tree.moreTriggers'),
    ].flatMap((note) => (note ? [element('div', { class: 'muted' }, note)] : []));
    if (!producer.triggers?.length) return [joined([ui.text(producerLabel(producer)), enqueue, ...more])];
    const ways = producer.triggers.map((trigger) => [
      joined([ui.link(trigger, ui.text(triggerLabel(trigger))), ...(facts(trigger).length > 0 ? [facts(trigger)] : [])]),
      element('div', { class: 'muted' }, '→ ', callTrail(ui, [...trigger.path, { ...producer, name: undefined }])),
    ]);
    return [...ways, ...more];
  });
}

function startUp(ui: Ui, consumer: Consumer, chain: Chain): Child {
  const { processes, group } = consumer;
  return joined([
    ui.link(consumer.handler, ui.text(handlerName(consumer, chain))),
    [ui.say('panel.registeredAt'), ' ', ui.link(consumer)],
    ...mainProcesses(consumer).map((process) => ui.link(process, ui.say('step.process', { names: process.name }))),
    processes?.length === 0 && ui.say('panel.noProcess'),
    group !== undefined && ui.text(message('panel.consumerGroup', { group })),
    ...[...(consumer.conditions ?? []), ...(consumer.guards ?? [])].map((condition) =>
      ui.link(condition, ui.text(message('worker.startsIf', { condition: conditionText([condition]), byDefault: 'unknown' }))),
    ),
    ...ownFlags(consumer).map((flag) =>
      ui.link(
        flag,
        ui.text(message(flag.turnsOff ? 'worker.startsUnless' : 'panel.flag', { name: flag.name, byDefault: String(flag.onByDefault) })),
      ),
    ),
  ]);
}

/** Equal where two deployments differ in the same way. */
function driftKey({ kind, name, web, worker, webProcess, workerProcess }: Drift): string {
  return JSON.stringify([kind, name, webProcess, web.given, web.value, workerProcess, worker.given, worker.value]);
}

function driftTable(ui: Ui, drift: readonly [Drift, ...Drift[]][]): Child {
  const grant = (process: string, { given, value, at }: Grant): Child => {
    const text = value === undefined ? ui.say('panel.given', { given }) : ui.text(value);
    return element('td', {}, at ? ui.link(at, text) : text, element('div', { class: 'muted' }, process));
  };
  const headings = (['panel.difference', 'panel.web', 'panel.worker'] as const).map((key) => element('th', { scope: 'col' }, ui.say(key)));
  return element(
    'table',
    {},
    element('thead', {}, element('tr', {}, headings)),
    element(
      'tbody',
      {},
      drift.map(([row, ...same]) =>
        element(
          'tr',
          {},
          element(
            'th',
            { scope: 'row' },
            ui.text(message('panel.driftKind', { kind: row.kind, name: row.name })),
            element('div', { class: 'muted' }, [row, ...same].map(({ deployment }) => deployment).join(', ')),
          ),
          grant(row.webProcess, row.web),
          grant(row.workerProcess, row.worker),
        ),
      ),
    ),
  );
}

function directPath(ui: Ui, path: DirectPath): Child {
  const side = (title: 'note.part.request-time' | 'note.part.worker-time', steps: NamedPlace[]): Child =>
    element('div', {}, element('div', { class: 'muted' }, ui.say(title)), callTrail(ui, steps));
  return [
    element('h3', {}, ui.link(path, path.name ? ui.text(path.name) : undefined)),
    element('div', { class: 'sides' }, side('note.part.request-time', path.request), side('note.part.worker-time', path.worker)),
    element(
      'ul',
      { class: 'bullets' },
      path.differences.map((difference) => element('li', {}, ui.text(difference))),
    ),
  ];
}
