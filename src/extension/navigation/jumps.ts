import * as vscode from 'vscode';
import type { NamedPlace } from '../../model/place';
import { missingEnd } from '../../reports/outline/chain-rows';
import { chainTitle, placeText } from '../../reports/wording/chain';
import { plainLabel } from '../labels';
import { activeCursor, ALL_FILES, cursorAt, headOf, locationOf } from '../positions';
import type { ScanSession } from '../scan-session';
import { contains, otherEnds, type Site } from '../site-index';

const isEnqueue = ({ role }: Site): boolean => role === 'producer' || role === 'wrapper';

async function goTo(session: ScanSession, places: readonly NamedPlace[]): Promise<void> {
  const items = places.map((place) => ({
    label: plainLabel(place.name ?? session.voice.at(place)),
    description: plainLabel(placeText(place)),
    place,
  }));
  const options = { placeHolder: session.voice.t('editor.pickTarget'), matchOnDescription: true };
  const chosen = items.length > 1 ? await vscode.window.showQuickPick(items, options) : items[0];
  if (chosen) await session.open(chosen.place);
}

/** Goes to the other end, or says why there is none. */
async function jump(session: ScanSession, sites: readonly Site[]): Promise<void> {
  const { voice } = session;
  const ends = otherEnds(sites);
  if (ends.length > 0) return goTo(session, ends);
  const chain = sites[0]?.chain;
  const text = chain
    ? voice.t('editor.noOtherEnd', { chain: chainTitle(chain), why: missingEnd(chain, voice) ?? '' })
    : voice.t('editor.nothingHere');
  void vscode.window.showInformationMessage(plainLabel(text));
}

/**
 * The editor merges every provider's definitions and, given two, opens a peek view. TypeScript has its own answer for `add` or a
 * wrapper's name, so on an enqueue call a key binding takes F12 straight to the handler. A condition reaches the editor late, and a key
 * pressed just after a click would overtake one on the cursor, so the binding holds for the whole file and its command decides.
 */
function trackCursor(session: ScanSession, enqueuesAtCursor: () => Site[]): vscode.Disposable {
  const context = new Map<string, boolean>();
  function set(key: string, value: boolean): void {
    if (context.get(key) !== value) void vscode.commands.executeCommand('setContext', key, value);
    context.set(key, value);
  }
  function update(): void {
    const cursor = activeCursor(session);
    set('jobtrail.fileEnqueues', cursor !== undefined && session.index.sitesIn(cursor.file).some(isEnqueue));
    set('jobtrail.onEnqueue', otherEnds(enqueuesAtCursor()).length > 0);
    set('jobtrail.inJob', session.index.sitesAround(cursor).length > 0);
  }
  return vscode.Disposable.from(
    session.onDidChange(update),
    vscode.window.onDidChangeActiveTextEditor(update),
    vscode.window.onDidChangeTextEditorSelection(update),
  );
}

export function registerJumps(session: ScanSession): vscode.Disposable {
  const enqueuesAtCursor = (): Site[] => session.index.sitesAt(activeCursor(session)).filter(isEnqueue);

  const definitions: vscode.DefinitionProvider = {
    provideDefinition(document, position): vscode.DefinitionLink[] {
      const cursor = cursorAt(session, document, position);
      const sites = session.index.sitesAt(cursor).filter(({ role }) => role !== 'consumer');
      const anchor = cursor && sites[0]?.anchors.find((place) => contains(place, cursor));
      return otherEnds(sites).map((handler) => ({
        originSelectionRange: anchor && headOf(anchor),
        targetUri: session.uriOf(handler.file),
        targetRange: headOf(handler),
      }));
    },
  };

  const references: vscode.ReferenceProvider = {
    provideReferences(document, position): vscode.Location[] {
      const sites = session.index.sitesAt(cursorAt(session, document, position)).filter(({ role }) => role === 'consumer');
      return otherEnds(sites).map((producer) => locationOf(session, producer));
    },
  };

  return vscode.Disposable.from(
    vscode.languages.registerDefinitionProvider(ALL_FILES, definitions),
    vscode.languages.registerReferenceProvider(ALL_FILES, references),
    trackCursor(session, enqueuesAtCursor),
    vscode.commands.registerCommand('jobtrail.jump', () => jump(session, session.index.sitesAround(activeCursor(session)))),
    vscode.commands.registerCommand('jobtrail.goTo', (places: NamedPlace[]) => goTo(session, places)),
    vscode.commands.registerCommand('jobtrail.goToWorker', () => {
      const handlers = otherEnds(enqueuesAtCursor());
      return handlers.length > 0 ? goTo(session, handlers) : vscode.commands.executeCommand('editor.action.revealDefinition');
    }),
  );
}
