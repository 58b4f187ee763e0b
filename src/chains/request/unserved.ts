import type { Flow } from '../../flow';
import { filesImporting } from '../../index/module-graph';
import type { Consumer } from '../../model/chain';
import { isSource } from '../../workspace/file-kinds';
import { escapeWord } from '../../workspace/patterns';
import type { ConsumerEndpoint } from '../join';

function isNamedNowhere(flow: Flow, file: string, name: string): boolean {
  const mention = new RegExp(String.raw`(?<![\w$'"/-])${escapeWord(name)}(?![\w$'"-])`);
  const isUsedInFile = flow.text(file).split(mention).length > 2;
  if (isUsedInFile || flow.search(name, mention).some((other) => other !== file)) return false;
  const takesAll = (other: string): boolean => /\b(import|export) \*|\brequire\(|\bimport\(/.test(flow.text(other));
  return !filesImporting(flow, file).some(takesAll);
}

/** The name of a function that no code mentions, so that it cannot be among those that the workspace serves. */
export function unservedName({ behaviour, site: { run }, around: { flow } }: ConsumerEndpoint): string | undefined {
  const call = behaviour.mustBeServed ? run?.call : undefined;
  const name = call?.home?.name;
  if (!call || call.fn.parent || name === undefined || name === 'default' || call.home?.kind === 'property') return undefined;
  const isServedHere = (): boolean => flow.search('serve', /\bserve\(\{[^]{0,200}\bfunctions: \[/).length > 0;
  return flow.remember('unserved', call, () => isNamedNowhere(flow, call.fn.module.file, name) && isServedHere(), false) ? name : undefined;
}

/** A file of such a name may be started by hand, or by something outside the workspace. */
const MAY_BE_STARTED = /(^|\/)(index|main|server|app|start|run)\.\w+$|worker|consumer|process|listen|subscrib|handler|^(src\/)?[^/]+$/i;

/** Whether no process loads a consumer's file, and no other file imports it. */
export function isNeverLoaded({ file, processes }: Consumer, { around: { flow } }: ConsumerEndpoint): boolean {
  return processes?.length === 0 && isSource(file) && !MAY_BE_STARTED.test(file) && filesImporting(flow, file).length === 0;
}
