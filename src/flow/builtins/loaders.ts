import type { CallSite } from '../eval/calls';
import { force } from '../eval/evaluate';
import { importModule } from '../eval/modules';
import type { Flow } from '../flow';
import { onlyString, type ApiNode, type Lazy, type Value, type Values } from '../values/value';

// The ways in which code hides an import from its compiler or bundler, mostly to load an ES module from CommonJS.

const loader = (path: string): Value => ({ kind: 'external', package: 'global', path });

/** Code in a string that is `require`, or only loads one module: by a literal, or by its parameter. It is read, and never run. */
const LOADING = /^\s*(?:return\s+)?(?<how>import|require)(?:\(\s*(?:['"`](?<specifier>[^'"`]+)['"`]|[\w$]+)\s*\))?[;\s]*$/;

/** What `createRequire(…)`, `eval('require')` and a call of `Function('name', 'return import(name)')` give. */
export function loaderCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  if (callee.package === 'module' && callee.path === 'createRequire') return [loader('require')];
  if (!site || callee.package !== 'global' || (callee.path !== 'eval' && callee.path !== 'Function()')) return undefined;
  const code = onlyString(force(flow, callee.last ? callee.last.args?.at(-1) : args[0]));
  const { how, specifier = callee.last && onlyString(force(flow, args[0])) } = LOADING.exec(code ?? '')?.groups ?? {};
  if (how === undefined) return undefined;
  return specifier === undefined ? [loader(how)] : importModule(flow, site.frame.at(site.call), specifier, how === 'require');
}
