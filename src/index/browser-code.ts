import { defineQuery } from '../query/define';
import type { Sources } from './sources';

const IN_BROWSER =
  /['"](use client|mobx|mobx-react|react-redux|react-router-dom|react-i18next|styled-components|prosemirror-view|sonner|react-toastify|react-hot-toast|@angular\/core)['"]|\buse(State|Effect|LayoutEffect|Reducer|Ref)[(<]/;
/** Some frameworks keep a page's server code in the page's own file. */
const ON_SERVER = /\b(getServerSideProps|getStaticProps|createServerFn|use server|(function|const) (action|loader))\b/;

const isBrowserCode = defineQuery(
  { onCycle: false, earlyCutoff: true },
  (sources: Sources, file: string): boolean => IN_BROWSER.test(sources.code(file)) && !ON_SERVER.test(sources.code(file)),
);

/** The files that do not look like a browser's components and stores. No link may depend on this: it serves the search for triggers. */
export const serverCode = (sources: Sources, files: readonly string[]): string[] => files.filter((file) => !isBrowserCode(sources, file));

/** A browser's script has an AMD wrapper, or is a jQuery plugin. Such a file is often a copy of a whole library. */
const WRAPPED = /\bdefine\.amd\b|^\s*define\(\s*[[f]|\(\s*(window\.)?jQuery\b/m;

const isBrowserScript = defineQuery({ onCycle: false, earlyCutoff: true }, (sources: Sources, file: string): boolean =>
  WRAPPED.test(sources.code(file)),
);

/** Of files that only share a word with the server's code, those that can get hold of its objects. */
export const withoutBrowserScripts = (sources: Sources, files: readonly string[]): string[] =>
  files.filter((file) => !file.endsWith('.js') || !isBrowserScript(sources, file));
