import type { Place } from '../model/place';

/** The place that a link in the note `note` leads to, such as `../../worker/mail.ts#L7`. Undefined for any other address. */
export function placeOfLink(note: string, target: string): Place | undefined {
  const [, path, line] = /^((?:\.\.\/)+[^#?]+)#L(\d+)$/.exec(target) ?? [];
  if (path === undefined) return undefined;
  const folders = note.split('/').slice(0, -1);
  try {
    for (const name of decodeURIComponent(path).split('/')) {
      if (name !== '..') folders.push(name);
      else if (folders.pop() === undefined) return undefined;
    }
  } catch {
    return undefined;
  }
  return { file: folders.join('/'), line: Number(line) };
}
