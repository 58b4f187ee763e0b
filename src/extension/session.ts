import type * as vscode from 'vscode';
import type { Message } from '../model/message';
import type { Place } from '../model/place';
import type { DeclaredField, Report } from '../model/report';
import type { Voice } from '../reports/outline/row';
import { SiteIndex } from './site-index';

/** What every part of the extension works from: the latest report, and the way between its places and the editor's. */
export interface Session {
  /** Undefined until the first scan has found the links. */
  readonly report: Report | undefined;
  readonly onDidChange: vscode.Event<Report>;
  /** The full report, once no scan is pending. */
  settled(): Promise<Report>;
  /** The full report of the workspace as it was at a commit. */
  reportAt(ref: string): Promise<Report>;
  declaredPayload(chain: string): Promise<DeclaredField[]>;
  /** The scanned folders, as absolute paths. */
  readonly folders: readonly string[];
  uriOf(file: string): vscode.Uri;
  fileOf(uri: vscode.Uri): string | undefined;
  open(place: Place, column?: vscode.ViewColumn): Promise<void>;
  readonly language: 'en' | 'zh-CN';
  translate(text: Message): string;
  readonly voice: Voice;
  /** The latest report, by file and position. */
  readonly index: SiteIndex;
  readonly log: vscode.LogOutputChannel;
}
