import type { Chain } from '../../model/chain';
import { distinct, groupBy } from '../../model/lists';
import type { NamedPlace } from '../../model/place';
import type { Drift } from '../../model/process';
import type { DirectPath, UnsharedState } from '../../model/worker';
import { grantText } from './config-rows';
import { childrenIfAny, facts, firstFew, pathRows, placeRow, type Row, type Voice } from './row';

const STATE_ICONS = { memory: 'chip', file: 'file', user: 'account', clock: 'watch' };

function stateRow(state: UnsharedState, voice: Voice): Row {
  const { t, at } = voice;
  const written = state.writtenAt ? [placeRow(t('tree.writtenAt'), 'edit', state.writtenAt, voice)] : [];
  return {
    label: state.name,
    description: facts(t('tree.stateKind', { kind: state.kind }), at(state)),
    icon: STATE_ICONS[state.kind],
    place: state,
    children: childrenIfAny([...pathRows(state.path, voice), ...written]),
  };
}

export function driftName({ kind, name }: Drift, { t }: Voice): string {
  return t('tree.driftKind', { kind, name });
}

function driftRow(drift: Drift, voice: Voice): Row {
  const { t } = voice;
  return {
    label: driftName(drift, voice),
    description: facts(
      t('tree.gives', { who: drift.webProcess, what: grantText(drift.web, voice) }),
      t('tree.gives', { who: drift.workerProcess, what: grantText(drift.worker, voice) }),
    ),
    icon: 'diff',
    place: drift.worker.at ?? drift.web.at ?? { file: drift.deployment, line: 1 },
  };
}

function deploymentRows(drift: Drift[], voice: Voice): Row[] {
  const deployments = groupBy(drift, ({ deployment }) => deployment);
  return [...deployments].map(([file, differences]) => ({
    label: file,
    description: String(differences.length),
    icon: 'server-environment',
    place: { file, line: 1 },
    open: deployments.size === 1,
    children: () => differences.map((difference) => driftRow(difference, voice)),
  }));
}

function directPathRow(direct: DirectPath, voice: Voice): Row {
  const { say, t, at } = voice;
  const side = (label: string, icon: string, path: NamedPlace[]): Row => ({
    label,
    icon,
    description: path.flatMap(({ name }) => name ?? []).join(' → '),
    place: path[0] ?? direct,
    children: childrenIfAny(pathRows(path, voice)),
  });
  return {
    label: direct.name ?? at(direct),
    description: at(direct),
    icon: 'symbol-method',
    place: direct,
    children: () => [
      side(t('tree.requestTime'), 'globe', direct.request),
      side(t('tree.workerTime'), 'call-incoming', direct.worker),
      ...direct.differences.map((difference) => ({ label: say(difference), icon: 'diff', place: direct })),
    ],
  };
}

/** Where worker time differs from request time: state, deployment, and functions that both call. */
export function differenceRows({ state = [], drift = [], directPaths = [] }: Chain, voice: Voice): Row[] {
  const { t, at } = voice;
  const group = (label: string, icon: string, names: string[], children: () => Row[]): Row[] =>
    names.length > 0 ? [{ label, icon, description: firstFew(distinct(names), 3, voice).join(', '), children }] : [];
  const directNames = directPaths.map((direct) => direct.name ?? at(direct));
  return [
    ...group(
      t('tree.state'),
      'chip',
      state.map(({ name }) => name),
      () => state.map((item) => stateRow(item, voice)),
    ),
    ...group(
      t('tree.drift'),
      'diff',
      drift.map((item) => driftName(item, voice)),
      () => deploymentRows(drift, voice),
    ),
    ...group(t('tree.directPaths'), 'git-compare', directNames, () => directPaths.map((direct) => directPathRow(direct, voice))),
  ];
}
