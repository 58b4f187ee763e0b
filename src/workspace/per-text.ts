import type { Workspace } from './workspace';

/** A function of one file's text, run again only when that text has changed. A file that cannot be read counts as empty. */
export function perText<T>(compute: (text: string, file: string) => T): (workspace: Workspace, file: string) => T {
  const caches = new WeakMap<Workspace, Map<string, { text: string; value: T }>>();
  return (workspace, file) => {
    let cache = caches.get(workspace);
    if (!cache) caches.set(workspace, (cache = new Map()));
    const text = workspace.read(file) ?? '';
    let known = cache.get(file);
    if (known?.text !== text) cache.set(file, (known = { text, value: compute(text, file) }));
    return known.value;
  };
}
