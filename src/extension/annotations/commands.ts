import * as vscode from 'vscode';
import { distinct } from '../../model/lists';
import type { Place } from '../../model/place';
import type { Unresolved } from '../../model/report';
import { containsEveryWord } from '../../reports/outline/search';
import { linkComment, linkName } from '../../reports/wording/guess';
import { plainLabel } from '../labels';
import { activeCursor, startOf } from '../positions';
import { pickRanked } from '../ranked-picker';
import type { ScanSession } from '../scan-session';
import { commentAbove, commentMark } from './comment';
import { workerVariablesOn } from './variables';

async function writeComment(session: ScanSession, place: Place, words: string): Promise<void> {
  const document = await vscode.workspace.openTextDocument(session.uriOf(place.file));
  const comment = commentAbove(document.getText(), place.file, document.offsetAt(startOf(place)), words);
  if (!comment) return void vscode.window.showInformationMessage(session.voice.t('editor.noCommentsHere'));
  const edit = new vscode.WorkspaceEdit();
  edit.insert(document.uri, document.positionAt(comment.offset), comment.text);
  await vscode.workspace.applyEdit(edit);
}

/** One of the library's known chains, or else a name that the user types. */
async function askQueue(session: ScanSession, { library }: Unresolved): Promise<string | undefined> {
  const { t } = session.voice;
  const known = distinct(session.index.report.chains.filter((chain) => chain.library === library).map(linkName));
  const picked = await pickRanked(t('editor.pickQueue'), (query) => {
    const typed = query.trim();
    const matching = known.filter((name) => containsEveryWord(name, typed));
    const names = distinct(known.includes(typed) ? [typed, ...matching] : [...matching, typed]).filter(Boolean);
    return names.map((name) => ({ label: plainLabel(name), description: known.includes(name) ? undefined : t('editor.newName'), name }));
  });
  return picked?.name;
}

async function declareLink(session: ScanSession, site: Unresolved, given?: string): Promise<void> {
  const name = given ?? (await askQueue(session, site));
  if (name) await writeComment(session, site, linkComment(site.role, name));
}

async function ignoreFinding(session: ScanSession, place: Place, rule: string, given?: string): Promise<void> {
  const reason = given ?? (await vscode.window.showInputBox({ prompt: session.voice.t('editor.askIgnoreReason') }));
  if (reason !== undefined) await writeComment(session, place, `jobtrail-ignore ${rule} ${reason}`);
}

/** The variable on the cursor's line where that is clear, else the one that the user types. */
async function askVariable(session: ScanSession, { document, selection }: vscode.TextEditor, place: Place): Promise<string | undefined> {
  const { t } = session.voice;
  const { text } = document.lineAt(selection.active);
  const read = workerVariablesOn(session.index.report, place, text);
  if (read.length === 1) return read[0];
  const atCursor = document.getWordRangeAtPosition(selection.active, /\b[A-Z][A-Z\d_]+\b/);
  return vscode.window.showInputBox({
    prompt: t('editor.askVariable'),
    value: atCursor ? document.getText(atCursor) : /\b[A-Z][A-Z\d_]+\b/.exec(text)?.[0],
    validateInput: (typed) => (/^\w+$/.test(typed) ? undefined : t('editor.notAVariable')),
  });
}

async function markWorkerOnly(session: ScanSession, givenName?: unknown, givenReason?: unknown): Promise<void> {
  const { t } = session.voice;
  const editor = vscode.window.activeTextEditor;
  const place = activeCursor(session);
  if (!editor || !place || !commentMark(place.file)) return void vscode.window.showInformationMessage(t('editor.noCommentsHere'));
  const name = typeof givenName === 'string' ? givenName : await askVariable(session, editor, place);
  if (!name) return;
  const reason =
    typeof givenReason === 'string'
      ? givenReason
      : await vscode.window.showInputBox({ prompt: plainLabel(t('editor.askWorkerOnlyReason', { name })) });
  if (reason !== undefined) await writeComment(session, place, `@worker-only ${name} ${reason}`);
}

/** The commands that write annotations. Each asks only for what its arguments leave out. */
export function registerAnnotationCommands(session: ScanSession): vscode.Disposable {
  const command = vscode.commands.registerCommand;
  return vscode.Disposable.from(
    command('jobtrail.declareLink', (site: Unresolved, name?: string) => declareLink(session, site, name)),
    command('jobtrail.ignoreFinding', (place: Place, rule: string, reason?: string) => ignoreFinding(session, place, rule, reason)),
    command('jobtrail.markWorkerOnly', (name?: unknown, reason?: unknown) => markWorkerOnly(session, name, reason)),
  );
}
