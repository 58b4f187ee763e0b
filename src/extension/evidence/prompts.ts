import * as vscode from 'vscode';
import type { Chain } from '../../model/chain';
import { message, type Message } from '../../model/message';
import type { MessageKey } from '../../model/messages';
import { isMessage } from '../../model/translate';
import { plainLabel } from '../labels';
import { pickChain } from '../navigation/go-to-chain';
import type { Session } from '../session';

/** For notifications and quick picks, which would take brackets for a link and `$(…)` for an icon. */
export function label(session: Session, key: MessageKey, values?: Message['values']): string {
  return plainLabel(session.translate(message(key, values)));
}

/** Runs something that the user asked for, and tells them if it fails. */
export async function reporting(session: Session, action: () => unknown): Promise<void> {
  try {
    await action();
  } catch (error) {
    const reason = error instanceof Error && 'reason' in error && isMessage(error.reason) ? error.reason : undefined;
    if (!reason) session.log.error(error instanceof Error ? error : String(error));
    const { key, values } = reason ?? message('evidence.failed', { cause: error instanceof Error ? error.message : String(error) });
    void vscode.window.showErrorMessage(label(session, key, values));
  }
}

/** A command's argument is an id from a link, or a row of the tree. */
export function argumentOf(argument: unknown, field: 'chainId' | 'noteFile'): string | undefined {
  const value: unknown = typeof argument === 'object' && argument !== null ? Reflect.get(argument, field) : argument;
  return typeof value === 'string' ? value : undefined;
}

/** Chains with a higher `rank` come first. */
export async function pickChainId(session: Session, prompt: MessageKey, rank?: (chain: Chain) => number): Promise<string | undefined> {
  return (await pickChain(session, { prompt, rank }))?.id;
}
