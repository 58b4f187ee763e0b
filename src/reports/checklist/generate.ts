import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import type { Language } from '../../model/message';
import type { Report } from '../../model/report';
import { translator } from '../../model/translate';
import { NoteStore } from '../../notes/store';
import { commitSource } from '../../workspace/commit-source';
import { decode } from '../../workspace/decode';
import { layoutOf, type Layout } from '../../workspace/layout';
import { OpenWorkspace } from '../../workspace/open-workspace';
import { rootOf } from '../../workspace/paths';
import { repositoryTop } from '../../workspace/repository';
import type { Workspace } from '../../workspace/workspace';
import { shortPlace } from '../wording/chain';
import { buildChecklist, type ChecklistInput } from './build';
import { chainChanges } from './changes';
import { CODEOWNERS_FILES, parseCodeowners } from './codeowners';
import { handlerTests } from './handler-tests';
import { encodePath } from './phrase';
import { renderChecklist } from './render';
import type { ChainChange } from './subject';

/** The scanned folders as they are now. */
export interface Present {
  dirs: readonly string[];
  workspace: Workspace;
  report: Report;
}

/** `ref` is what the user named, and `commit` what `report` was made from. */
export interface Past {
  ref: string;
  commit: string;
  report: Report;
}

export interface ChecklistOptions {
  since?: Past;
  chains?: readonly string[];
  full?: boolean;
  language: Language;
  /** The folder that links are relative to, or an address that they start with. */
  links: { from: string } | { url: string };
  previous?: string;
}

export function changesSince({ dirs, workspace, report }: Present, past: Past): Map<string, ChainChange> {
  const source = commitSource(dirs, past.commit);
  const readPast = (file: string): string | undefined => {
    const content = source.read(file);
    return typeof content === 'string' ? content : undefined;
  };
  let pastWorkspace: Workspace | undefined;
  return chainChanges(
    { report: past.report, read: readPast, workspace: () => (pastWorkspace ??= new OpenWorkspace(source)) },
    { report, read: (file) => workspace.read(file), workspace: () => workspace },
  );
}

/** The checklist as Markdown, with what it needs from the disk: the commit, CODEOWNERS, tests and notes. */
export function generateChecklist(present: Present, { since, chains, full, language, links, previous }: ChecklistOptions): string {
  const layout = layoutOf(present.dirs);
  const checklist = buildChecklist({
    report: present.report,
    since: since && { ...since, changes: changesSince(present, since) },
    chains,
    full,
    ownersOf: ownership(layout),
    testsOf: handlerTests(present.workspace),
    openNotes: openNotes(layout),
  });
  const linkTo = (file: string): string => {
    if ('from' in links) return encodePath(pathFrom(links.from, layout.toAbsolute(file)));
    return `${links.url.replace(/\/$/, '')}/${encodePath(pathFrom(topOf(layout, file), layout.toAbsolute(file)))}`;
  };
  return renderChecklist(checklist, { translate: translator(language), linkTo, linkText: shortPlace }, previous);
}

function pathFrom(folder: string, path: string): string {
  return relative(folder, path).split(sep).join('/');
}

function topOf(layout: Layout, file: string): string {
  return repositoryTop(layout.toAbsolute(rootOf(layout.roots, file) ?? ''));
}

function ownership(layout: Layout): ChecklistInput['ownersOf'] {
  const byRoot = new Map(
    layout.roots.map((root) => {
      const top = topOf(layout, root);
      const file = CODEOWNERS_FILES.map((name) => join(top, name)).find((path) => existsSync(path) && statSync(path).isFile());
      return [root, file === undefined ? undefined : { top, ownersOf: parseCodeowners(decode(readFileSync(file))) }] as const;
    }),
  );
  return (file) => {
    const rules = byRoot.get(rootOf(layout.roots, file) ?? '');
    return rules?.ownersOf(pathFrom(rules.top, layout.toAbsolute(file)));
  };
}

function openNotes(layout: Layout): ChecklistInput['openNotes'] {
  return layout.roots.flatMap((root) => {
    const store = new NoteStore(layout.toAbsolute(root));
    return store.list().flatMap((stored) => {
      if (!('note' in stored) || stored.note.parts.status === 'resolved') return [];
      const file = layout.toRelative(join(store.folder, stored.name)) ?? stored.name;
      return [{ chain: stored.note.chain, title: stored.note.parts.title || stored.name, file }];
    });
  });
}
