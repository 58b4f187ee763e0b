import { posix } from 'node:path';
import { LIMITS } from '../../query/limits';
import type { CallSite } from '../eval/calls';
import { force } from '../eval/evaluate';
import { importModule, requireFile } from '../eval/modules';
import { offerKeys } from '../eval/open-keys';
import { concatenate } from '../eval/operators';
import type { Flow } from '../flow';
import {
  constant,
  each,
  known,
  stringOf,
  tag,
  tagAll,
  unknown,
  type Source,
  type ApiNode,
  type Lazy,
  type Value,
  type Values,
} from '../values/value';
import { filesByHole } from './listings';
import { tableOf } from './objects';

/** Stands for the scanned folder in `__dirname` and the like, so that no real path gets into a result. */
const ROOT = '/<workspace>';

export const absolutePath = (...parts: string[]): string => posix.join(ROOT, ...parts);

/** A text that starts with what app-root-path exports, which stands for the package's folder. */
function fromAppRoot(value: Value, home: string): string | undefined {
  const [root, rest, ...more] = value.kind === 'text' ? value.parts.filter((part) => part !== '') : [];
  const isRoot = typeof root === 'object' && root.kind === 'external' && root.package === 'app-root-path';
  return isRoot && typeof rest === 'string' && more.length === 0 ? absolutePath(home, rest) : undefined;
}

/** The source file that a path value names. A relative one is tried from `from`'s folder, then from its package. */
export function fileAt(flow: Flow, value: Value, from: string): string | undefined {
  const { workspace } = flow;
  const path = stringOf(value) ?? fromAppRoot(value, workspace.packageOf(from));
  if (path === undefined) return undefined;
  const relative = (base: string): string => workspacePath(base, path);
  return workspace.sourceOf(relative(posix.dirname(from))) ?? workspace.sourceOf(relative(workspace.packageOf(from)));
}

function joined(flow: Flow, args: readonly Lazy[], site: CallSite, normalise: (path: string) => string): Values {
  const parts = args.flatMap((arg, index) => (index > 0 ? [[constant('/')], force(flow, arg)] : [force(flow, arg)]));
  return concatenate(parts, site.frame.at(site.call)).map((path) =>
    path.kind === 'constant' ? { ...path, value: normalise(String(path.value)) } : path,
  );
}

/** The workspace's own path for one that the code spells. A relative one starts at `base`. */
export const workspacePath = (base: string, path: string): string => posix.relative(ROOT, posix.resolve(absolutePath(base), path));

/** What `require` or `import` gives for a path that is worked out. One with a part that is not known may be any file that fits. */
function loaded(flow: Flow, path: Value, required: boolean, at: Source): Values {
  const load = (file: string): Values => (required ? requireFile(flow, file) : [{ kind: 'module', file }]);
  const target = fileAt(flow, path, at.module.file);
  if (target) return load(target);
  const specifier = stringOf(path);
  if (specifier !== undefined && /^[@\w]/.test(specifier) && !path.env) return importModule(flow, at, specifier, required);
  const isByJob = path.kind === 'text' && path.parts.some((part) => typeof part !== 'string' && part.kind === 'job');
  const fitting = filesByHole(flow, path, at.module.file);
  const values = fitting.length <= LIMITS.targets || isByJob || flow.maySearch('far') ? fitting.flatMap(({ file }) => load(file)) : [];
  return values.length > 0 ? tagAll(values, { dependsOn: path.dependsOn, ambiguous: true }) : [tag(unknown(at), path)];
}

/** Paths and computed imports: how sandboxed processors are named and job folders are loaded. */
export function pathCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  if (!site || callee.last || !/^(global|path|path\/posix|url|app-root-path)$/.test(callee.package)) return undefined;
  const { file } = site.frame.fn.module;
  if (callee.package === 'app-root-path')
    return joined(flow, [known([constant(absolutePath(flow.workspace.packageOf(file)))]), ...args], site, (path) => posix.normalize(path));
  const first = (): Values => force(flow, args[0]);
  const mapped = (change: (path: string) => string): Values =>
    first().map((path) => (path.kind === 'constant' ? { ...path, value: change(String(path.value)) } : tag(unknown(), path)));
  switch (callee.path) {
    case 'join':
    case 'resolve':
      return joined(flow, args, site, (path) => posix.normalize(path));
    case 'normalize':
      return mapped((path) => posix.normalize(path));
    case 'dirname':
      return mapped((path) => posix.dirname(path));
    case 'extname':
      return mapped((path) => posix.extname(path));
    case 'basename':
      return mapped((path) => posix.basename(path, stringOf(force(flow, args[1])[0])));
    case 'parse':
      return callee.package.startsWith('path')
        ? [
            tableOf(
              (['name', 'base', 'ext', 'dir'] as const).map((part) => ({
                key: constant(part),
                value: known(mapped((path) => posix.parse(path)[part])),
              })),
            ),
          ]
        : undefined;
    case 'fileURLToPath':
    case 'pathToFileURL':
      return first();
    case 'process.cwd':
      return [constant(absolutePath(flow.workspace.packageOf(file)))];
    case 'import.meta.resolve':
    case 'require.resolve':
      return mapped((path) => {
        const resolved = flow.workspace.resolve(file, path);
        return resolved && 'file' in resolved ? absolutePath(resolved.file) : path;
      });
    case 'URL': {
      if (args.length === 1 && first().every((url) => stringOf(url)?.startsWith(ROOT) ?? url.dependsOn)) return first();
      const base = force(flow, args[1])
        .map(stringOf)
        .find((url) => url?.startsWith(ROOT));
      return base === undefined ? undefined : mapped((path) => posix.join(base, base.endsWith('/') ? '' : '..', path));
    }
    case 'require':
    case 'import':
      if (site.call.args[0]?.kind === 'template')
        offerKeys(flow, site.call.args[0], site.frame, () =>
          each(first(), (path) => filesByHole(flow, path, file).map(({ name }) => constant(name))),
        );
      return each(first(), (path) => loaded(flow, path, callee.path === 'require', site.frame.at(site.call)));
    default:
      return undefined;
  }
}
