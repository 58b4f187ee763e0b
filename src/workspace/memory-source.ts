import { tooLarge, withoutMark } from './decode';
import { rootOf } from './paths';
import type { FileSource } from './source';

/** `files` is read afresh on every call, so a change to it stands for a change on the disk. */
export function memorySource(files: Record<string, string>, roots: readonly string[] = ['']): FileSource {
  return {
    roots,
    list: () => Object.keys(files).filter((file) => !file.startsWith('../') && rootOf(roots, file) !== undefined),
    read(file) {
      const text = Object.hasOwn(files, file) ? files[file] : undefined;
      return text === undefined ? undefined : (tooLarge(file, text.length) ?? withoutMark(text));
    },
  };
}
