import { evaluate, patternOf, type Flow } from '../../flow';
import { filesImporting } from '../../index/module-graph';
import { filesCalling } from '../../index/searches';
import { mayMount } from '../../index/side-searches';
import { MOUNTS } from '../../libraries/routes';
import { defineQuery } from '../../query/define';
import { assignedTo } from '../../syntax/expressions';
import { nameOf, rootOf, uncast } from '../../syntax/names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { comesFrom } from './handed';

export const joinPaths = (...parts: string[]): string => `/${parts.join('/')}`.replace(/\/+/g, '/').replace(/(.)\/$/, '$1');

/** A path as it is written, with `*` for what is known only at run time. Of a list, the first. */
export function pathIn(flow: Flow, written: Expr | undefined, holder: Fn): string | undefined {
  const expr = written && uncast(written);
  if (!expr || expr.kind === 'function' || expr.kind === 'object' || expr.kind === 'call') return undefined;
  if (expr.kind === 'array') return pathIn(flow, expr.elements[0], holder);
  const value = flow
    .withoutCallerSearch(() => evaluate(flow, expr, flow.open(holder)))
    .find(({ kind }) => kind === 'constant' || kind === 'text' || kind === 'regexp');
  return value && (value.kind === 'regexp' ? value.source : patternOf(value));
}

/** A field of an object that is written out, held in a local name, or passed through a builder such as `createRoute()`. */
export function fieldIn(written: Expr | undefined, ...names: string[]): Expr | undefined {
  const expr = written && uncast(written);
  const defined = expr?.kind === 'ref' ? expr.binding?.definitions[0]?.value : expr;
  const object = defined?.kind === 'call' ? defined.args[0] : defined;
  return object?.kind === 'object' ? object.properties.find(({ name }) => name !== undefined && names.includes(name))?.value : undefined;
}

/** `new Router({ prefix })`, `new Hono().basePath(prefix)` */
function ownPrefix(flow: Flow, made: Expr | undefined, holder: Fn): string {
  if (made?.kind !== 'call') return '';
  const given = made.name === 'basePath' ? made.args[0] : made.args[0]?.kind === 'object' ? fieldIn(made.args[0], 'prefix') : undefined;
  return pathIn(flow, given, holder) ?? '';
}

function mountOf(flow: Flow, registration: Call): Call | undefined {
  const { module } = registration.fn;
  const router = rootOf(registration.callee);
  const binding = router.kind === 'ref' ? router.binding : undefined;
  const mounted = (call: Call): Expr[] => (MOUNTS.test(call.name) && call !== registration ? call.args : []);
  const isOurs = (arg: Expr): boolean => {
    const root = rootOf(arg);
    const plugin = binding && !binding.topLevel ? binding.fn : undefined;
    return (
      root === plugin ||
      (root.kind === 'ref' &&
        binding !== undefined &&
        (root.binding === binding || (plugin !== undefined && root.binding?.definitions[0]?.value === plugin)))
    );
  };
  const near = module.calls.find((call) => mounted(call).some(isOurs));
  if (near) return near;
  const far = filesImporting(flow, module.file)
    .filter((file) => mayMount(flow, file))
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .filter((call) => mounted(call).some((expr) => comesFrom(flow, { expr, holder: call.fn }, module.file)));
  return far.length === 1 ? far[0] : far.find(({ args }) => args.some((arg) => nameOf(arg) === binding?.name));
}

/** The path under which the router of a registration is mounted, as far as that is plain. */
export const prefixOf = defineQuery({ onCycle: '' }, (flow: Flow, registration: Call): string => {
  const own = ownPrefix(flow, assignedTo(rootOf(registration.callee))[0], registration.fn);
  const mount = mountOf(flow, registration);
  if (!mount) return own;
  const given = mount.name === 'register' ? fieldIn(mount.args[1], 'prefix') : mount.args.length > 1 ? mount.args[0] : undefined;
  return joinPaths(prefixOf(flow, mount), pathIn(flow, given, mount.fn) ?? '', own);
});

const MAX_MOUNTS = 6;

/** The way up from a registration ends at one of Express's routers, which serves nothing until it is mounted somewhere. */
export function lacksMount(flow: Flow, registration: Call, depth = 0): boolean {
  const mount = mountOf(flow, registration);
  if (mount) return depth < MAX_MOUNTS && lacksMount(flow, mount, depth + 1);
  return assignedTo(rootOf(registration.callee)).some((made) => made.kind === 'call' && made.name === 'Router' && !made.isNew);
}

/** NestJS puts these before the path of each controller. */
export const hasGlobalPrefix = (flow: Flow): boolean =>
  ['setGlobalPrefix', 'enableVersioning'].some((name) => filesCalling(flow, name).length > 0);
