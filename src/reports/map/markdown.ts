import { distinct, groupBy } from '../../model/lists';
import type { Report } from '../../model/report';
import { encodePath } from '../checklist/phrase';
import type { Voice } from '../outline/row';
import { escapeMarkdown, escapeTerminal, messageMarkdown } from '../wording/escape';
import { noChainsFound } from '../wording/not-followed';
import { briefly, isConnected, jobMap, type JobGroup, type MappedLink } from './job-map';

/** Marks a file as Jobtrail's, so that `--out` never replaces someone's own text. */
export const MAP_MARK = '<!-- Written by `jobtrail map`. Edits are lost when it runs again. -->';

/** By default Mermaid refuses 500 edges or 50,000 characters, so a larger group is drawn in parts. */
const MOST_LINKS = 100;
const LONGEST_LABEL = 80;

/** Mermaid reads Markdown, HTML, maths and its own syntax in a label, so all but plain words go as its entity codes. */
function label(text: string): string {
  const characters = [...escapeTerminal(text)];
  const shown = characters.length > LONGEST_LABEL ? `${characters.slice(0, LONGEST_LABEL).join('')}…` : characters.join('');
  // A colon makes an icon of `fa:fa-car`, and a style of what follows `style` or `classDef`.
  const plain = /fa\w?:|style|classDef/.test(shown) ? /[\p{L}\p{N} /.,-]/u : /[\p{L}\p{N} /.,:-]/u;
  const escaped = shown.replace(/(?<=[\p{L}\p{N}])_(?=[\p{L}\p{N}])|(.)/gsu, (whole, char?: string) =>
    char === undefined || plain.test(char) ? whole : `#${char.codePointAt(0)};`,
  );
  return `"${escaped.trim() || '#32;'}"`;
}

function diagram({ jobs }: JobGroup, links: readonly MappedLink[], voice: Voice): string[] {
  const linked = new Set(links.flatMap(({ from, to }) => [from, to]));
  const drawn = jobs.filter(({ id }) => linked.has(id));
  const nodes = new Map(drawn.map(({ id }, index) => [id, `c${index + 1}`]));
  const byStart = groupBy(
    drawn.filter(({ starts }) => starts.length > 0),
    ({ starts }) => briefly(starts, 1, voice),
  );
  const arrows = { next: '-->', 'dead-letter': `-. ${label(voice.t('map.deadLetter'))} .->` };
  const lines = [
    ...drawn.map(({ id, title }) => `${nodes.get(id)}[${label(title)}]`),
    ...[...byStart].map(
      ([start, started], index) => `r${index + 1}([${label(start)}]) --> ${started.map(({ id }) => nodes.get(id)).join(' & ')}`,
    ),
    ...links.map(({ from, to, kind }) => `${nodes.get(from)} ${arrows[kind]} ${nodes.get(to)}`),
  ];
  return ['```mermaid', 'flowchart LR', ...lines.map((line) => `  ${line}`), '```', ''];
}

function table({ jobs }: JobGroup, voice: Voice, linkTo: (file: string) => string): string[] {
  const { t } = voice;
  const row = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;
  const heads = (['job', 'startedBy', 'runsIn', 'tries', 'does', 'then'] as const).map((column) => t('map.column', { column }));
  return [
    row(heads),
    row(heads.map(() => '---')),
    ...jobs.map(({ title, file, starts, before, after, callers, runsIn, tries, does, doubts }) => {
      const name = file === undefined ? escapeMarkdown(title) : `[${escapeMarkdown(title)}](${encodePath(linkTo(file))})`;
      const cells = [
        briefly([...starts, ...before, ...callers], 2, voice),
        runsIn.join(', '),
        tries.join('; '),
        does.join(', '),
        briefly(after, 4, voice),
      ];
      return row([doubts.length > 0 ? `${name} (${escapeMarkdown(doubts.join(', '))})` : name, ...cells.map(escapeMarkdown)]);
    }),
  ];
}

/** A diagram and a table for each connected group of jobs. `linkTo` gives a file's path from where the map is kept. */
export function mapMarkdown(report: Report, voice: Voice, linkTo: (file: string) => string): string {
  const sections = jobMap(report, voice).map((group) => {
    const parts = isConnected(group) ? Math.ceil(group.links.length / MOST_LINKS) : 0;
    const diagrams = Array.from({ length: parts }, (_, part) =>
      diagram(group, group.links.slice(part * MOST_LINKS, (part + 1) * MOST_LINKS), voice),
    );
    return [`## ${escapeMarkdown(group.title)}`, '', ...diagrams.flat(), ...table(group, voice, linkTo)].join('\n');
  });
  const packages = report.notFollowed?.map((library) => library.package) ?? [];
  const files = distinct(report.unresolved.map(({ file }) => file)).sort();
  const gaps = [
    report.chains.length === 0 ? messageMarkdown(voice.say(noChainsFound(report, 'cli.noChains'))) : '',
    report.chains.length > 0 && packages.length > 0 ? escapeMarkdown(voice.t('map.notFollowed', { packages })) : '',
    files.length > 0 ? escapeMarkdown(voice.t('map.unresolved', { files })) : '',
  ];
  return `${[`${MAP_MARK}\n# ${voice.t('map.title')}`, ...sections, ...gaps.filter(Boolean)].join('\n\n')}\n`;
}
