import type { Chain } from '../../model/chain';
import type { Grant } from '../../model/process';
import type { ConfigRead } from '../../model/worker';
import { childrenIfAny, distinct, facts, firstFew, groupBy, pathRows, type Row, type Voice } from './row';

const MOST_UNFOLDED = 5;
const KIND_ICONS = { variable: 'symbol-variable', switch: 'symbol-boolean', flag: 'symbol-boolean', credential: 'key' };

/** What can make a job behave differently from one deployment to the next. */
export function isWorthALook(read: ConfigRead): boolean {
  return Boolean(read.missing || read.workerOnly || (!read.shared && (read.kind === 'switch' || read.kind === 'flag')));
}

export function grantText({ given, value }: Grant, { t }: Voice): string {
  return value === undefined ? t('tree.given', { given }) : `"${value}"`;
}

function sideText({ side, readByWeb }: ConfigRead, { t }: Voice): string {
  return t('tree.side', { side: side === 'worker' && !readByWeb ? 'workerOnly' : side });
}

function readRow(read: ConfigRead, voice: Voice): Row {
  const { t, at } = voice;
  const { deployments = [], example, workerOnly } = read;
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
      sideText(read, voice),
      read.kind !== 'variable' && t('tree.configKind', { kind: read.kind }),
      read.required && t('tree.required'),
      read.missing && lacking.length > 0 && t('tree.notGivenIn', { deployments: lacking }),
      read.default !== undefined && t('tree.default', { value: read.default }),
      ...distinct(values),
      workerOnly && `@worker-only ${workerOnly.reason}`.trim(),
      read.possible && t('tree.possible'),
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

/** `PDF_STORE_*` for PDF_STORE_URL and PDF_STORE_KEY. */
function commonPrefix([first, ...others]: [ConfigRead, ...ConfigRead[]]): string {
  const words = first.name.split('_').slice(0, -1);
  while (words.length > 1 && !others.every(({ name }) => name.startsWith(`${words.join('_')}_`))) words.pop();
  return `${words.join('_')}_*`;
}

function groupRow(label: string, reads: ConfigRead[], voice: Voice): Row {
  const sides = distinct(reads.map((read) => sideText(read, voice)));
  const allGiven = reads.every(({ deployments = [] }) => deployments.length > 0 && deployments.every(({ given }) => given === 'yes'));
  return {
    label,
    description: facts(String(reads.length), sides.length === 1 && sides[0], allGiven && voice.t('tree.allGiven')),
    icon: 'symbol-namespace',
    children: () => reads.map((read) => readRow(read, voice)),
  };
}

function rowsByPrefix(reads: ConfigRead[], voice: Voice): Row[] {
  const groups = [...groupBy(reads, ({ name }) => /^[^_]+_/.exec(name)?.[0] ?? name).values()];
  const isFamily = (group: ConfigRead[]): boolean => new Set(group.map(({ name }) => name)).size > 1;
  const families = groups.filter(isFamily).map((group) => groupRow(commonPrefix(group), group, voice));
  const singles = groups.filter((group) => !isFamily(group)).flat();
  if (singles.length > MOST_UNFOLDED && families.length > 0) return [...families, groupRow(voice.t('tree.otherVariables'), singles, voice)];
  return [...families, ...singles.map((read) => readRow(read, voice))];
}

/** What is worth a look comes first, the rest is grouped by prefix, and shared set-up is folded. */
export function configRows({ config }: Chain, voice: Voice): Row[] {
  if (config.length === 0) return [];
  const { t } = voice;
  const notable = config.filter(isWorthALook);
  const own = config.filter((read) => !isWorthALook(read) && !read.shared);
  const shared = config.filter((read) => !isWorthALook(read) && read.shared);
  const sharedRow = (): Row => ({
    label: t('tree.sharedSetUp'),
    description: facts(String(shared.length), firstFew(distinct(shared.map(({ name }) => name.replace(/_.*/, ''))), 4, voice).join(', ')),
    icon: 'symbol-namespace',
    children: () => rowsByPrefix(shared, voice),
  });
  return [
    {
      label: t('tree.config'),
      description:
        notable.length > 0 ? t('tree.toLookAt', { n: notable.length, all: config.length }) : t('tree.variables', { n: config.length }),
      icon: 'settings-gear',
      open: notable.length > 0 && notable.length <= MOST_UNFOLDED,
      children: () => [
        ...notable.map((read) => readRow(read, voice)),
        ...rowsByPrefix(own, voice),
        ...(shared.length > 0 ? [sharedRow()] : []),
      ],
    },
  ];
}
