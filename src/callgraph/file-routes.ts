import { ApiValue, type Flow } from '../flow';
import { defineQuery } from '../query/define';
import { joinedPath, segmentsOf, type HttpRoute } from './route';

// Frameworks that route by file. The path alone says which file serves a URL, so only that one is parsed.

interface Convention {
  /** Matches the path inside a package, without the extension. The first group is the URL's path. */
  file: RegExp;
  /** The export that serves every method that has none of its own name. */
  fallback: readonly string[];
}

const CONVENTIONS: readonly Convention[] = [
  // Next.js
  { file: /^(?:.*?\/)??app((?:\/.*)?)\/route$/, fallback: [] },
  // Next.js and Astro
  { file: /^(?:.*?\/)??pages(\/api\/.*)$/, fallback: ['ALL', 'default'] },
  // SvelteKit
  { file: /^(?:.*?\/)??routes((?:\/.*)?)\/\+server$/, fallback: ['fallback'] },
  // Nuxt
  { file: /^server(?:\/routes)?((?<=routes)\/.*|\/api\/.*)$/, fallback: ['default'] },
  // Vercel's own functions
  { file: /^(api\/.*)$/, fallback: ['default'] },
];

export interface RouteFile {
  file: string;
  path: string;
  fallback: readonly string[];
  /** Nuxt's `hook.post.ts` serves one method. */
  method?: string;
}

/** Groups and slots are no part of the URL. */
const urlPath = (path: string): string =>
  joinedPath(
    ...segmentsOf(path.replace(/\/index$/, ''))
      .filter((segment) => !/^(\(.*\)|@.*)$/.test(segment))
      .map((segment) => (/^\[+\.\.\./.test(segment) ? '**' : segment.startsWith('[') ? '*' : segment)),
  );

export const routeFiles = defineQuery({ onCycle: [] }, ({ workspace }: Flow): RouteFile[] =>
  workspace.sourceFiles().flatMap((file) => {
    const home = workspace.packageOf(file);
    const [, inner = '', method] = /^(.*?)(?:\.(get|post|put|patch|delete))?\.\w+$/.exec(home ? file.slice(home.length + 1) : file) ?? [];
    const convention = CONVENTIONS.find((one) => one.file.test(inner));
    return convention
      ? [{ file, path: urlPath(convention.file.exec(inner)?.[1] ?? ''), fallback: convention.fallback, method: method?.toUpperCase() }]
      : [];
  }),
);

export function routeInFile(flow: Flow, { file, path, fallback, method: only }: RouteFile, method: string): HttpRoute | undefined {
  const module = only === undefined || only === method ? flow.module(file) : undefined;
  for (const name of module ? [method, ...fallback] : []) {
    const written = module?.exports.get(name) ?? (name === 'default' ? module?.assigned[0] : undefined);
    const handler = ApiValue.exportOf(flow, file, name);
    if (!module || !(written || (module.stars.length > 0 && handler.isCallable))) continue;
    const span = written?.kind === 'ref' ? (written.binding ?? written) : written?.kind === 'function' ? written.head : written;
    return { method: name === method ? method : 'ALL', path, handler, middleware: [], at: { module, span: span ?? { start: 0, end: 0 } } };
  }
  return undefined;
}
