import type { Chain } from '../../model/chain';
import { distinct } from '../../model/lists';
import type { Grant } from '../../model/process';
import type { ConfigRead } from '../../model/worker';
import { byPrefix, fileTwinOf, isPressing, rankConfig, variablesOf } from '../digest/config';
import { guessReason } from '../wording/guess';
import { childrenIfAny, facts, firstFew, pathRows, type Row, type Voice } from './row';

const MOST_UNFOLDED = 5;
const KIND_ICONS = { variable: 'symbol-variable', switch: 'symbol-boolean', flag: 'symbol-boolean', credential: 'key' };

export function grantText({ given, value }: Grant, { t }: Voice): string {
  return value === undefined ? t('tree.given', { given }) : `"${value}"`;
}

function sideText({ side, readByWeb }: ConfigRead, { t }: Voice): string {
  return t('tree.side', { side: side === 'worker' && !readByWeb ? 'workerOnly' : side });
}

function readRow(read: ConfigRead, chain: Chain, voice: Voice): Row {
  const { t, at } = voice;
  const { deployments = [], example, workerOnly } = read;
  const twin = fileTwinOf(read, chain);
  const grants = [
    ...deployments.map((grant) => ({ ...grant, who: grant.deployment })),
    ...(example ? [{ ...example, process: undefined, who: example.at?.file ?? t('tree.exampleFile') }] : []),
  ];
  const lacking = distinct(deployments.filter(({ given }) => given === 'no').map(({ deployment }) => deployment));
  const values = grants
    .filter(({ value }) => value !== undefined)
    .map((grant) => t('tree.gives', { who: grant.who, what: grantText(grant, voice) }));
  return {
    label: read.name,
    description: facts(
      read.missing && lacking.length > 0 && t('tree.notGivenIn', { deployments: lacking }),
      sideText(read, voice),
      read.kind !== 'variable' && t('tree.configKind', { kind: read.kind }),
      read.required && t(read.enforced ? 'tree.required' : 'worker.noDefault'),
      read.default !== undefined && t('tree.default', { value: read.default }),
      ...distinct(values),
      workerOnly && `@worker-only ${workerOnly.reason}`.trim(),
      twin && t('tree.orFrom', { name: twin.name }),
      read.guess ? voice.say(guessReason(read.guess)) : read.possible && t('tree.possible'),
    ),
    icon: KIND_ICONS[read.kind],
    tone: read.missing ? 'warning' : undefined,
    place: read,
    children: childrenIfAny([
      ...pathRows(read.path, voice),
      ...grants.map((grant) => ({
        label: grant.who,
        description: facts(grant.process, grantText(grant, voice)),
        icon: 'server-environment',
        place: grant.at ?? { file: grant.who, line: 1 },
      })),
      ...(workerOnly
        ? [{ label: '@worker-only', description: facts(workerOnly.reason, at(workerOnly)), icon: 'tag', place: workerOnly }]
        : []),
    ]),
  };
}

function groupRow(label: string, reads: ConfigRead[], chain: Chain, voice: Voice): Row {
  const sides = distinct(reads.map((read) => sideText(read, voice)));
  const allGiven = reads.every(({ deployments = [] }) => deployments.length > 0 && deployments.every(({ given }) => given === 'yes'));
  return {
    label,
    description: facts(String(reads.length), sides.length === 1 && sides[0], allGiven && voice.t('tree.allGiven')),
    icon: 'symbol-namespace',
    children: () => reads.map((read) => readRow(read, chain, voice)),
  };
}

function rowsByPrefix(reads: ConfigRead[], chain: Chain, voice: Voice): Row[] {
  const { families, loose } = byPrefix(reads);
  const foldsTheRest = loose.length > MOST_UNFOLDED && families.length > 0;
  return [
    ...families.map((family) => groupRow(family.pattern, family.reads, chain, voice)),
    ...(foldsTheRest ? [groupRow(voice.t('tree.otherVariables'), loose, chain, voice)] : loose.map((read) => readRow(read, chain, voice))),
  ];
}

/** A row that names the first words of its variables, and unfolds to their families. */
function foldedRows(label: string, reads: ConfigRead[], chain: Chain, voice: Voice): Row[] {
  if (reads.length === 0) return [];
  const firstWords = distinct(reads.map(({ name }) => name.replace(/_.*/, '')));
  const description = facts(String(reads.length), firstFew(firstWords, 4, voice).join(', '));
  return [{ label, description, icon: 'symbol-namespace', children: () => rowsByPrefix(reads, chain, voice) }];
}

/** What is worth a look comes first, the rest is grouped by prefix, and shared set-up is folded. */
export function configRows(chain: Chain, voice: Voice): Row[] {
  const all = variablesOf(chain);
  if (all.length === 0) return [];
  const { t } = voice;
  const { notable, switches, own, shared } = rankConfig(all, chain);
  const toLookAt = all.filter((read) => isPressing(read, chain)).length;
  const atRequest = own.filter(({ side }) => side === 'request');
  const inWorker = own.filter(({ side }) => side !== 'request');
  return [
    {
      label: t('tree.config'),
      description: toLookAt > 0 ? t('tree.toLookAt', { n: toLookAt, all: all.length }) : t('tree.variables', { n: all.length }),
      icon: 'settings-gear',
      open: all.length <= MOST_UNFOLDED * 2 && notable.length > 0,
      children: () => [
        ...notable.map((read) => readRow(read, chain, voice)),
        ...(switches.length > 0 ? [groupRow(t('tree.switches'), switches, chain, voice)] : []),
        ...rowsByPrefix(inWorker, chain, voice),
        ...foldedRows(t('tree.requestOnly'), atRequest, chain, voice),
        ...foldedRows(t('tree.sharedSetUp'), shared, chain, voice),
      ],
    },
  ];
}
