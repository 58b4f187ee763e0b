// Names repeat across a repository, above all between its front end and its server. Text tells most namesakes apart, and saves parsing them.
import type { Flow } from './flow';

const SPECIFIERS = /(?:\bfrom\s*|\b(?:require|import)\s*\(?\s*)['"`]([^'"`\n]+)['"`]/g;
const PASSES_ALL_ON = /\bexport\s*(type\s*)?\*|\brequire\(/;
const IN_BROWSER =
  /['"](use client|mobx|mobx-react|react-redux|react-router-dom|react-i18next|styled-components|prosemirror-view|sonner|react-toastify|react-hot-toast|@angular\/core)['"]|\buse(State|Effect|LayoutEffect|Reducer|Ref)[(<]/;
/** Some frameworks keep a page's server code in the page's own file. */
const ON_SERVER = /\b(getServerSideProps|getStaticProps|createServerFn|use server|(function|const) (action|loader))\b/;
/** A name passes through a few barrels at most on its way from the file that declares it. */
const MAX_BARRELS = 6;

export function filesImportedBy(flow: Flow, file: string): readonly string[] {
  const imported = (): string[] => {
    const files = new Set<string>();
    for (const [, specifier = ''] of flow.text(file).matchAll(SPECIFIERS)) {
      const resolved = flow.workspace.resolve(file, specifier);
      if (resolved && 'file' in resolved) files.add(resolved.file);
    }
    return [...files];
  };
  return flow.settle('imported', file, imported, []);
}

/** A component or store of a browser application: it enqueues nothing, and no handler or route runs it. */
function isBrowserCode(flow: Flow, file: string): boolean {
  return flow.settle('browser', file, () => IN_BROWSER.test(flow.text(file)) && !ON_SERVER.test(flow.text(file)), false);
}

export const serverCode = (flow: Flow, files: readonly string[]): string[] => files.filter((file) => !isBrowserCode(flow, file));

const passesAllOn = (flow: Flow, file: string): boolean => flow.settle('barrel', file, () => PASSES_ALL_ON.test(flow.text(file)), false);

/** Those of `files` whose imports may lead to the export `name` of `home`, directly or through files that pass it on. */
export function filesSeeing(flow: Flow, files: readonly string[], home: string, name: string): string[] {
  const naming = new Set(files.length > 0 ? flow.search(name) : []);
  const deadEnds = new Map<string, number>();
  const leadsHome = (file: string, barrels: number): boolean => {
    const imported = filesImportedBy(flow, file);
    if (imported.includes(home)) return true;
    if (barrels === 0 || (deadEnds.get(file) ?? 0) >= barrels) return false;
    deadEnds.set(file, barrels);
    const leads = imported.some((other) => (naming.has(other) || passesAllOn(flow, other)) && leadsHome(other, barrels - 1));
    // A file that was passed over only because it was being looked at is no dead end.
    if (leads) deadEnds.clear();
    return leads;
  };
  return files.filter((file) => file === home || leadsHome(file, MAX_BARRELS));
}
