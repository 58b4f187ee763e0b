import * as vscode from 'vscode';
import type { Section, Verdict } from '../../notes/note';
import type { NoteSummary } from '../../reports/outline/note-rows';
import type { Session } from '../session';
import { currentChainOf, titleOf } from './chain-notes';
import { addToEvidence, attachNote, exportReport } from './note-commands';
import { registerNoteLinks } from './note-links';
import { OpenNotebook } from './open-notebook';
import { Panels } from './panels';
import { argumentOf, pickChainId, reporting } from './prompts';
import { Review } from './review';

export interface Evidence extends vscode.Disposable {
  notes(): NoteSummary[];
  readonly onDidChange: vscode.Event<void>;
  /** The ids of the chains that the changes since a commit touch, unsaved ones included. */
  changedSince(ref: string): Promise<Set<string>>;
  /**
   * Files a job record, given as Markdown, in an unresolved note of the chain or in a new one, shows it, and returns the note's path.
   * A record that a note already holds is only shown.
   * The verdict is taken only if the person has chosen none. Throws an error with a `reason` where the note cannot be saved.
   */
  file(chain: string, entry: { section: Section; text: string; verdict?: Verdict }): string;
}

export function registerEvidence(context: vscode.ExtensionContext, session: Session): Evidence {
  const notebook = new OpenNotebook(session);
  const panels = new Panels(context, session, notebook);
  const review = new Review(session);
  const parts = { session, notebook, panels };

  async function openPanel(argument: unknown): Promise<void> {
    const file = typeof argument === 'object' ? argumentOf(argument, 'noteFile') : undefined;
    const entry = notebook.entries().find((candidate) => candidate.file === file);
    const chain =
      argumentOf(argument, 'chainId') ??
      (entry && currentChainOf(entry, notebook)) ??
      (await pickChainId(session, 'evidence.pickChainToOpen'));
    if (chain === undefined) return;
    const panel = panels.show(chain);
    if (!entry) return;
    panel.notes.select(entry.file);
    panel.showNotes('request-time');
  }

  const command = (name: string, run: (argument: unknown) => Promise<void>): vscode.Disposable =>
    vscode.commands.registerCommand(`jobtrail.${name}`, (argument: unknown) => reporting(session, () => run(argument)));
  const owned = vscode.Disposable.from(
    panels,
    notebook,
    registerNoteLinks(session, notebook),
    command('openPanel', openPanel),
    command('addToEvidence', () => addToEvidence(parts)),
    command('attachNote', (argument) => attachNote(parts, argumentOf(argument, 'noteFile'))),
    command('exportReport', (argument) => exportReport(parts, argumentOf(argument, 'chainId'))),
    command('generateChecklist', (argument) => review.generateChecklist(argumentOf(argument, 'chainId'))),
  );

  return {
    notes: () =>
      notebook.entries().map((entry) => ({
        file: entry.file,
        chain: currentChainOf(entry, notebook),
        title: titleOf(entry),
        ...('note' in entry ? { status: entry.note.parts.status } : { status: '', problem: entry.problem }),
      })),
    onDidChange: notebook.onDidChange,
    changedSince: (ref) => review.changedSince(ref),
    file(chain, entry) {
      const file = panels.notesOf(chain).fileRecord(entry);
      notebook.refresh();
      const panel = panels.show(chain);
      panel.notes.select(file);
      panel.showNotes(entry.section);
      return file;
    },
    dispose: () => owned.dispose(),
  };
}
