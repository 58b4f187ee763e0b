import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { ChainNotes } from '../../src/extension/evidence/chain-notes';
import { Notebook } from '../../src/notes/notebook';
import { stepsOf } from '../../src/reports/incident-steps';
import { Scanner } from '../../src/scan/scanner';
import { diskSource } from '../../src/workspace/disk-source';
import { memoryKeeper } from './keeper';
import { scratch, write } from './scratch';

/** A copy of a folder of `test/`, scanned, with the notes of one of its chains. */
export async function investigate(t, folder: string, id: string) {
  const root = scratch(t);
  cpSync(join(__dirname, '..', folder), root, { recursive: true, filter: (path) => !/example.(node_modules|\.jobtrail)/.test(path) });
  const scan = () => new Scanner(diskSource([root]), { cache: false }).scan();
  let report = await scan();
  const chain = () => report.chains.find((candidate) => candidate.id === id);
  const notebook = new Notebook([root]);
  const notes = new ChainNotes(id, { notebook: () => notebook, chain, language: () => 'en' }, memoryKeeper());
  const read = (file) => readFileSync(join(root, file), 'utf8');
  return {
    root,
    notebook,
    notes,
    chain,
    read,
    report: () => report,
    ticked: () => stepsOf(chain()).filter((step) => notes.view().steps.includes(step.id)),
    async rewrite(file, from, to) {
      write(root, { [file]: read(file).replace(from, to) });
      report = await scan();
    },
  };
}
