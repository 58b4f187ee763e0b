import { fieldsOf, stringsOf } from './json';
import type { Packages } from './packages';
import { joinPath } from './paths';

const COMPILER = /(?:^|[\s/])(?:babel|swc|sucrase)\s([^&|;]*)/g;
const OUT_DIR = /(?:^|\s)(?:-d|--out-dir)[\s=]+(\S+)/;
/** The first word that is neither an option nor an option's value. */
const OPERAND = /(?:^|\s)(?<!(?:^|\s)-\S*\s)([\w.][\w./-]*)(?=\s|$)/;

/** The folders that a package's scripts compile file by file, as in `babel server --out-dir compiled`. */
export function scriptedBuilds(packages: Packages, folder: string): { rootDir: string; outDir: string }[] {
  return stringsOf(Object.values(fieldsOf(packages.manifest(folder).scripts)))
    .flatMap((script) => [...script.replace(/['"]/g, '').matchAll(COMPILER)])
    .flatMap(([, args = '']) => {
      const [source, output] = [OPERAND.exec(args)?.[1], OUT_DIR.exec(args)?.[1]];
      return source && output ? [{ rootDir: joinPath(folder, source), outDir: joinPath(folder, output) }] : [];
    });
}
