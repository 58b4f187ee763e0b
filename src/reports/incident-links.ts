import { basename, dirname } from 'node:path';
import { runGit } from '../workspace/git-process';
import type { Layout } from '../workspace/layout';
import { remember } from '../workspace/remember';
import { encodePath } from './checklist/phrase';

/** Where someone without this checkout can read a file. */
export interface Published {
  commit: string;
  /** False where no branch of a remote is known to hold the commit. */
  isPushed: boolean;
  /** Absent where the file differs from the commit, so that its line numbers would mislead. */
  url?: string;
}

interface Repository extends Omit<Published, 'url'> {
  address: string;
}

/**
 * What the web address of every file of a commit starts with. Only the remote's host and path are taken, never a user or a
 * token. Undefined for a remote that is a folder, an alias of ssh's, or Azure DevOps, whose addresses have another form.
 */
export function webAddress(remote: string, commit: string): string | undefined {
  const url = remote.includes('://') ? remote : remote.replace(/^((?:[^/]*@)?[^/:@]+):\/?/, 'ssh://$1/');
  if (!URL.canParse(url)) return undefined;
  const { protocol, host, hostname, pathname } = new URL(url);
  const isWeb = /^https?:$/.test(protocol);
  const path = pathname.replace(/(\.git)?\/*$/, '');
  // An `@` in the path is the end of a password that holds a slash.
  if (!/^(\/[\w.~%+-]+)+$/.test(path) || !/^[\w.-]+$/.test(hostname) || url.split('@').length > 2 || /[?#].*@/.test(url)) return undefined;
  if ((!isWeb && !hostname.includes('.')) || /(^|\.)(dev\.azure|visualstudio)\.com$/.test(hostname)) return undefined;
  const view = hostname === 'bitbucket.org' ? 'src' : hostname.includes('gitlab') ? '-/blob' : 'blob';
  // The port of ssh is not that of the web.
  return `${isWeb ? `${protocol}//${host}` : `https://${hostname.replace(/^(alt)?ssh\./, '')}`}${path}/${view}/${commit}`;
}

/** For each workspace file, its address at the commit that is checked out. `textOf` gives the text that was scanned. */
export function publishedFiles(layout: Layout, textOf: (file: string) => string | undefined): (file: string) => Published | undefined {
  const repositories = new Map<string, Repository | undefined>();
  const files = new Map<string, Published | undefined>();
  const plain = (text?: string): string | undefined => text?.replace(/^\ufeff/, '').replaceAll('\r\n', '\n');

  function find(file: string): Published | undefined {
    const path = layout.toAbsolute(file);
    // A note from someone else may name any path.
    if (layout.toRelative(path) === undefined) return undefined;
    const [top, prefix = ''] = ask(dirname(path), ['rev-parse', '--show-toplevel', '--show-prefix'])?.split('\n') ?? [];
    const repository = top ? remember(repositories, top, () => repositoryAt(top)) : undefined;
    if (!top || !repository) return undefined;
    const { address, commit, isPushed } = repository;
    const fromTop = prefix + basename(path);
    const committed = plain(ask(top, ['cat-file', 'blob', `${commit}:${fromTop}`]));
    const isSame = committed !== undefined && committed === plain(textOf(file));
    return { commit, isPushed, url: isSame ? `${address}/${encodePath(fromTop)}` : undefined };
  }
  return (file) => remember(files, file, () => find(file));
}

function repositoryAt(top: string): Repository | undefined {
  const lines = (...args: string[]): string[] => (ask(top, args) ?? '').split('\n').filter(Boolean);
  const [commit] = lines('rev-parse', '--verify', '--quiet', 'HEAD');
  if (commit === undefined) return undefined;
  const holders = lines('for-each-ref', '--contains', commit, '--format=%(refname:lstrip=2)', 'refs/remotes');
  const holds = (remote: string): boolean => holders.some((branch) => branch.startsWith(`${remote}/`));
  const rank = (remote: string): number => 2 * Number(holds(remote)) + Number(remote === 'origin');
  for (const remote of lines('remote').sort((a, b) => rank(b) - rank(a))) {
    const address = webAddress(lines('remote', 'get-url', '--', remote)[0] ?? '', commit);
    if (address) return { address, commit, isPushed: holds(remote) };
  }
  return undefined;
}

function ask(folder: string, args: readonly string[]): string | undefined {
  const result = runGit(folder, args);
  return 'output' in result ? result.output.toString() : undefined;
}
