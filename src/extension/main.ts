// This must run before any schema is made.
import '../panel/no-eval';
import type * as vscode from 'vscode';
import { registerAnnotationCommands } from './annotations/commands';
import { registerQuickFixes } from './annotations/quick-fixes';
import { registerWorkerOnlyMarks } from './annotations/worker-only-marks';
import { registerEvidence } from './evidence';
import { registerInvestigation } from './investigation';
import { registerMap } from './map/show-map';
import { offerMcpServer } from './mcp-offer';
import { registerNameCompletion } from './names/completion';
import { registerRename } from './names/rename';
import { registerCodeLenses } from './navigation/code-lenses';
import { registerGoToChain } from './navigation/go-to-chain';
import { registerHovers } from './navigation/hovers';
import { registerJumps } from './navigation/jumps';
import { registerWhyLinked } from './navigation/why-linked';
import { registerProblems } from './problems';
import { registerScanControls } from './scan-controls';
import { ScanSession } from './scan-session';
import type { Session } from './session';
import { registerTree } from './tree/tree-view';
import { watchWorkspace } from './watch-workspace';

export function activate(context: vscode.ExtensionContext): { session: Session } {
  const session = new ScanSession(context.asAbsolutePath('dist/thread.js'));
  context.subscriptions.push(session, registerScanControls(session), watchWorkspace(session));
  session.start();

  const evidence = registerEvidence(context, session);
  context.subscriptions.push(
    evidence,
    registerTree(session, evidence),
    registerInvestigation(session, evidence),
    registerMap(context, session),
    registerJumps(session),
    registerHovers(session),
    registerCodeLenses(session),
    registerGoToChain(session),
    registerWhyLinked(session),
    registerNameCompletion(session),
    registerRename(session),
    offerMcpServer(context, session),
    registerProblems(session),
    registerAnnotationCommands(session),
    registerQuickFixes(session),
    registerWorkerOnlyMarks(session),
  );
  return { session };
}
