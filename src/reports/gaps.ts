import type { Chain } from '../model/chain';
import type { Skipped, Unresolved } from '../model/report';
import { CONFIG_FILE, isSource } from '../workspace/file-kinds';

/** A source file that could hold a job and was not analysed whole. A bundle is build output, so its jobs have a source elsewhere. */
export function isUnanalysedSource({ file, line, reason }: Skipped): boolean {
  const isBundle = reason.key === 'workspace.minified' || /\.min\.[cm]?js$/.test(file);
  // With a line, the file was analysed, and only a limit stopped one question about it.
  return isSource(file) && !isBundle && (line === undefined || reason.key === 'links.skipped.syntax');
}

export function isConfigFault({ file }: Skipped): boolean {
  return file.endsWith(CONFIG_FILE);
}

/** What was skipped that could hide a finding, and that the user can mend or exclude. */
export function gapsIn(skipped: readonly Skipped[]): Skipped[] {
  const hidesFacts = ['workspace.unreadable', 'workspace.yamlSyntax', 'workspace.yamlTooLarge'];
  return skipped.filter((entry) => isConfigFault(entry) || isUnanalysedSource(entry) || hidesFacts.includes(entry.reason.key));
}

/** Whether a name of which parts are unknown (`mail-*`) may be this one. */
export function couldBe(pattern: string, name: string): boolean {
  const parts = pattern.split('*');
  return parts.length === 1 ? pattern === name : name.startsWith(parts[0] ?? '') && name.endsWith(parts.at(-1) ?? '');
}

/** The unresolved sites that may be an end of this chain. */
export function unresolvedFor(chain: Chain, sites: readonly Unresolved[], role?: Unresolved['role']): Unresolved[] {
  return sites.filter((site) => site.library === chain.library && site.role === (role ?? site.role) && couldBe(site.queue, chain.queue));
}
