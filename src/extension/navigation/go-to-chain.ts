import * as vscode from 'vscode';
import { libraryTitle } from '../../libraries/titles';
import type { Chain } from '../../model/chain';
import type { MessageKey } from '../../model/messages';
import { missingEnd } from '../../reports/outline/chain-rows';
import { faultMark } from '../../reports/outline/finding-rows';
import { facts, firstFew } from '../../reports/outline/row';
import { containsEveryWord, entryNames, matchesText } from '../../reports/outline/search';
import { chainTitle, handlerNames } from '../../reports/wording/chain';
import { noChainsFound } from '../../reports/wording/not-followed';
import { plainLabel } from '../labels';
import { activeCursor } from '../positions';
import { pickRanked } from '../ranked-picker';
import type { Session } from '../session';

interface ChainItem extends vscode.QuickPickItem {
  chain: Chain;
}

function itemOf(chain: Chain, query: string, { index, voice }: Session): ChainItem {
  const entries = entryNames(chain);
  const matching = entries.filter((name) => containsEveryWord(name, query));
  const handlers = firstFew(handlerNames(chain), 2, voice).join(', ');
  return {
    chain,
    label: plainLabel(chainTitle(chain)),
    description: plainLabel(
      facts(
        handlers && `→ ${handlers}`,
        missingEnd(chain, voice),
        libraryTitle(chain.library),
        faultMark(index.findings.get(chain.id) ?? []),
      ),
    ),
    detail: plainLabel(facts(...firstFew(matching.length > 0 ? matching : entries, 4, voice))),
  };
}

const servedFirst = (chains: readonly Chain[]): Chain[] =>
  chains.toSorted((a, b) => Number(b.consumers.length > 0) - Number(a.consumers.length > 0));

/** Who searches wants the chain that does the work, wherever the cursor is. Then its own name counts for more than a route's or a file's. */
function found(chains: readonly Chain[], query: string): readonly Chain[] {
  if (query.trim() === '') return chains;
  const isNamed = (chain: Chain): number => Number(containsEveryWord(chainTitle(chain), query));
  return servedFirst(chains.filter((chain) => matchesText(chain, query)).sort((a, b) => isNamed(b) - isNamed(a)));
}

interface Choice {
  /** Only these chains are offered, and a single one is taken without asking. */
  ids?: readonly string[];
  prompt?: MessageKey;
  /** Chains with a higher rank come first, and among equals those nearest to the cursor. */
  rank?(chain: Chain): number;
}

/** Lets the user search the chains by any name on their way. */
export async function pickChain(
  session: Session,
  { ids, prompt = 'editor.pickChain', rank = () => 0 }: Choice = {},
): Promise<Chain | undefined> {
  const { t } = session.voice;
  const report = session.report ?? (await session.settled());
  const offered = report.chains.filter(({ id }) => !ids || ids.includes(id));
  const chains = session.index.nearestFirst(servedFirst(offered), activeCursor(session)).sort((a, b) => rank(b) - rank(a));
  if (chains.length === 0)
    void vscode.window.showInformationMessage(plainLabel(session.translate(noChainsFound(report, 'editor.noChains'))));
  if (chains.length === 0 || ids?.length === 1) return chains[0];

  return (await pickRanked(t(prompt), (query) => found(chains, query).map((chain) => itemOf(chain, query, session))))?.chain;
}

export function registerGoToChain(session: Session): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.commands.registerCommand('jobtrail.goToChain', async () => {
      const chain = await pickChain(session);
      const place = chain?.consumers[0]?.handler ?? chain?.producers[0];
      if (place) await session.open(place);
    }),
    vscode.commands.registerCommand('jobtrail.openOneOf', async (ids: string[]) => {
      const chain = await pickChain(session, { ids });
      if (chain) await vscode.commands.executeCommand('jobtrail.openPanel', chain.id);
    }),
  );
}
