import { translator } from '../../src/model/translate';
import { buildChecklist } from '../../src/reports/checklist/build';
import { chainChanges } from '../../src/reports/checklist/changes';
import { renderChecklist } from '../../src/reports/checklist/render';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { OpenWorkspace } from '../../src/workspace/open-workspace';

export function edited(files, edits) {
  const changed = { ...files };
  for (const [from, to] of edits) {
    const file = Object.keys(changed).find((name) => changed[name].includes(from));
    changed[file] = changed[file].replace(from, () => to);
  }
  return changed;
}

function snapshot(files) {
  const workspace = new OpenWorkspace(memorySource(files));
  return { report: new Scanner(memorySource(files)).scan(), read: (file) => files[file], workspace: () => workspace };
}

export function reviewOf(before, after, language = 'en', full = false) {
  const [base, now] = [snapshot(before), snapshot(after)];
  const since = { ref: 'main', report: base.report, changes: chainChanges(base, now) };
  const checklist = buildChecklist({ report: now.report, since, full, ownersOf: () => undefined, testsOf: () => [], openNotes: [] });
  return renderChecklist(checklist, { translate: translator(language), linkTo: (file) => file })
    .replace(/ ?<!--.*?-->/g, '')
    .replace(/\[([^\] ]+)\]\(\S+?#L\d+\)/g, '$1')
    .trim();
}

export const boxes = (text) => text.match(/(?<=^- \[ \] ).*/gm) ?? [];
