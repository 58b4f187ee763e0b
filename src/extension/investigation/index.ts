import * as vscode from 'vscode';
import type { Evidence } from '../evidence';
import { argumentOf, pickChainId, reporting } from '../evidence/prompts';
import type { Session } from '../session';
import { recordsAtHand } from './input';
import { RecordView } from './record-view';
import { reproduce } from './reproduce';

export function registerInvestigation(session: Session, evidence: Evidence): vscode.Disposable {
  const view = new RecordView(session, evidence);

  async function generate(argument: unknown): Promise<void> {
    const chain =
      argumentOf(argument, 'chainId') ??
      (await pickChainId(session, 'repro.pickChain', ({ id }) => Number(view.groupOf(id) !== undefined)));
    if (chain !== undefined) await reproduce(session, chain, view.groupOf(chain));
  }

  return vscode.Disposable.from(
    view,
    vscode.commands.registerCommand('jobtrail.explainJob', () => reporting(session, async () => view.show(await recordsAtHand()))),
    vscode.commands.registerCommand('jobtrail.generateReproduction', (argument: unknown) => reporting(session, () => generate(argument))),
  );
}
