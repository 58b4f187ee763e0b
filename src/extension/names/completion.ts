import { setTimeout as after } from 'node:timers/promises';
import * as vscode from 'vscode';
import { libraryTitle } from '../../libraries/titles';
import type { Chain } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import type { Place } from '../../model/place';
import { namesFor, spellingsIn } from '../../reports/names';
import { facts } from '../../reports/outline/row';
import { handlerNames } from '../../reports/wording/chain';
import { linkName } from '../../reports/wording/guess';
import { plainLabel } from '../labels';
import { ALL_FILES, cursorAt } from '../positions';
import type { Session } from '../session';

/** The editor shows no suggestion until every provider has answered. */
const LONGEST_WAIT_MS = 1500;
const LONGEST_LINE = 1000;

/** Queue and job names, in a string that names one and after `@enqueues` or `@consumes`. */
export function registerNameCompletion(session: Session): vscode.Disposable {
  function item(name: string, chain: Chain, range: vscode.Range, insertText = name): vscode.CompletionItem {
    const description = facts(libraryTitle(chain.library), chain.consumers.length > 0 && `→ ${handlerNames(chain).join(', ')}`);
    const label = { label: plainLabel(name), description: plainLabel(description) };
    return { label, kind: vscode.CompletionItemKind.Event, range, insertText, filterText: name };
  }

  function inComment({ text }: vscode.TextLine, position: vscode.Position): vscode.CompletionItem[] | undefined {
    const typed = /(?:\/\/|\/\*|^\s*\*|#|--).*@(?:enqueues|consumes) +(\S*)$/.exec(text.slice(0, position.character))?.[1];
    if (typed === undefined) return undefined;
    const rest = /^[^\s*]*/.exec(text.slice(position.character))?.[0] ?? '';
    const range = new vscode.Range(position.translate(0, -typed.length), position.translate(0, rest.length));
    const chains = uniqueBy(session.report?.chains ?? [], linkName).filter((chain) => !/\p{Cc}|\*/u.test(linkName(chain)));
    return chains.map((chain) => item(linkName(chain), chain, range, /\s/.test(linkName(chain)) ? `"${linkName(chain)}"` : undefined));
  }

  async function inString(document: vscode.TextDocument, position: vscode.Position): Promise<vscode.CompletionList | undefined> {
    const cursor = cursorAt(session, document, position);
    const literal = Array.from(document.lineAt(position).text.matchAll(/(['"`])[^'"`\\]*\1/g)).find(
      ({ index, 0: whole }) => index < position.character && position.character < index + whole.length,
    );
    if (!cursor || !literal) return undefined;
    // Until its name has been read, a new enqueue is known as an unresolved one, or not at all.
    const isNearJobs = session.index.sitesIn(cursor.file).length + session.index.unresolvedIn(cursor.file).length > 0;
    const settled = isNearJobs ? await Promise.race([session.settled(), after(LONGEST_WAIT_MS)]) : undefined;
    const report = settled ?? session.report;
    const isHere = ({ file, line, column }: Place): boolean => file === cursor.file && line === cursor.line && column === literal.index + 1;
    const spelling = report && spellingsIn(report).find(({ place }) => isHere(place));
    const range = new vscode.Range(position.line, literal.index + 1, position.line, literal.index + literal[0].length - 1);
    const names = report && spelling ? namesFor(spelling, report).filter(({ name }) => !/['"`\\\p{Cc}]|\$\{/u.test(name)) : [];
    // An incomplete list is asked for again at the next key, by when the scan may have caught up.
    return new vscode.CompletionList(
      names.map(({ name, chain }) => item(name, chain, range)),
      !settled,
    );
  }

  return vscode.languages.registerCompletionItemProvider(
    ALL_FILES,
    {
      provideCompletionItems(document, position, _token, { triggerCharacter }) {
        const line = document.lineAt(position);
        if (line.text.length > LONGEST_LINE) return undefined;
        return inComment(line, position) ?? (triggerCharacter === ' ' ? undefined : inString(document, position));
      },
    },
    ...["'", '"', '`', ' '],
  );
}
