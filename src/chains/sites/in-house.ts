import { CONFIG_FILE } from '../../workspace/file-kinds';
import { ApiCall, ApiValue, callersOf, isOfPackage, targetsOf, type CallContext, type Flow, type Frame, type Value } from '../../flow';
import { filesImportingPackage } from '../../index/module-graph';
import { filesCalling } from '../../index/searches';
import { accessPath, spellings } from '../../libraries/access-path';
import { configuredCalls, type ConfiguredCall } from '../../libraries/configured';
import type { ConsumerSpec, Library, ProducerSpec, SiteRule } from '../../libraries/library';
import { distinct } from '../../model/lists';
import { message } from '../../model/message';
import type { Skipped } from '../../model/report';
import { defineQuery } from '../../query/define';
import { encloses } from '../../syntax/names';
import type { Call, Fn } from '../../syntax/tree';
import { joinPath } from '../../workspace/paths';
import { consumersAt } from './consumers';
import { callsOf } from './placing';
import { payloadKeys, producersAt } from './producers';
import type { Sites, SpecReader } from './sites';

const callsConfigured = defineQuery({ onCycle: [] }, (flow: Flow, root: string): ConfiguredCall[] =>
  configuredCalls(flow.workspace.configOf(joinPath(root, 'package.json'))),
);

function fileOf(flow: Flow, root: string, module: string): string | undefined {
  const resolved = flow.workspace.resolve(joinPath(root, 'package.json'), module);
  return flow.workspace.sourceOf(joinPath(root, module)) ?? (resolved && 'file' in resolved ? resolved.file : undefined);
}

/** The functions that an access path names in a workspace file. `Bus.publish` is a static method, or else an instance's. */
function functionsAt(flow: Flow, file: string, path: string): Fn[] {
  const [first = '', ...steps] = path.match(/\(\)|[^.()]+/g) ?? [];
  const isDefault = first === '()';
  const exported = ApiValue.exportOf(flow, file, first).or(ApiValue.exportOf(flow, file, 'default'));
  const term = (isDefault ? [first, ...steps] : steps).reduce((owner, step) => {
    if (step === '()') return owner.instance().result();
    return owner.get(step).isFunction || owner.get(step).isObject ? owner.get(step) : owner.instance().get(step);
  }, exported);
  return term.values.flatMap((value) =>
    value.kind === 'function' ? [value.fn] : value.kind === 'class' ? (value.node.construct ?? []) : [],
  );
}

interface Match {
  declared: ConfiguredCall;
  functions: Fn[];
  sites: { call: Call; read: SpecReader<unknown> }[];
  skipped?: Skipped;
}

function match(flow: Flow, root: string, declared: ConfiguredCall): Match {
  const { module, key, library, role, index } = declared;
  const file = fileOf(flow, root, module);
  const functions = file === undefined ? [] : flow.query(() => spellings(declared.call).flatMap((path) => functionsAt(flow, file, path)));
  const { matches, names } = accessPath(declared.call);
  const isIt = (callee: Value): boolean => {
    if (callee.kind === 'external')
      return isOfPackage(callee.package, [module]) && [callee.path, callee.path.replaceAll('()', '')].some((path) => matches.test(path));
    return functions.some((fn) => fn === (callee.kind === 'function' ? callee.fn : callee.kind === 'class' && callee.node.construct));
  };
  const isRun = (call: Call): boolean => flow.query(() => targetsOf(flow, call, flow.open(call.fn)).some(({ callee }) => isIt(callee)));
  const named = [...names.flatMap((name) => filesCalling(flow, name)), ...filesImportingPackage(flow, module)];
  const calls =
    file === undefined
      ? distinct(named).flatMap(
          (user) =>
            flow.module(user)?.calls.filter((call) => (names.includes(call.name) || call.callee.kind === 'ref') && isRun(call)) ?? [],
        )
      : [...new Set(functions.flatMap((fn) => callersOf(flow, fn)))];
  const rule: SiteRule<unknown> | undefined = library[role]?.[index];
  const sites = calls.map((call) => ({
    call,
    read: (frame: Frame, context: CallContext) => {
      const targets = targetsOf(flow, call, frame).filter(({ callee }) => isIt(callee));
      const specs = targets.flatMap(
        ({ callee, args }) => rule?.read(new ApiCall(flow, call, frame, callee, args, context.edges[0]?.call)) ?? [],
      );
      return { specs, receivers: targets.length };
    },
  }));
  const cause =
    file === undefined
      ? filesImportingPackage(flow, module).length === 0
        ? 'module'
        : 'calls'
      : functions.length === 0
        ? 'export'
        : 'calls';
  const reason = message('links.skipped.declaration', { key, cause, module, call: declared.call });
  return { declared, functions, sites, skipped: calls.length === 0 ? { file: joinPath(root, CONFIG_FILE), reason } : undefined };
}

const matchesOf = defineQuery({ onCycle: [] }, (flow: Flow): Match[] =>
  flow.workspace.roots.flatMap((root) => callsConfigured(flow, root).map((declared) => match(flow, root, declared))),
);

/** The libraries that the config declares. */
export const inHouseLibraries = (flow: Flow): Library[] => [...new Set(matchesOf(flow).map(({ declared }) => declared.library))];

/** The declarations that match nothing. */
export const unmatchedDeclarations = (flow: Flow): Skipped[] => matchesOf(flow).flatMap(({ skipped }) => skipped ?? []);

/** The calls of one role that the config declares, each with its reader. */
export function inHouseCalls<Spec>(flow: Flow, role: ConfiguredCall['role']): { library: Library; call: Call; read: SpecReader<Spec> }[] {
  return matchesOf(flow)
    .filter(({ declared }) => declared.role === role)
    .flatMap(({ declared: { library }, sites }) => sites.map(({ call, read }) => ({ library, call, read: read as SpecReader<Spec> })));
}

/** Adds the sites that the config declares. They stand for whatever library calls are inside the declared functions. */
export function withInHouseSites(flow: Flow, sites: Sites): Sites {
  const wrappers = matchesOf(flow).flatMap(({ functions }) => functions);
  const consumers = inHouseCalls<ConsumerSpec>(flow, 'consumers').flatMap(({ library, call, read }) =>
    consumersAt(flow, library, call, read),
  );
  const keys = payloadKeys(flow, consumers);
  const producers = inHouseCalls<ProducerSpec>(flow, 'producers').flatMap(({ library, call, read }) =>
    producersAt(flow, library, call, read, keys),
  );
  const isOutside = (site: Parameters<typeof callsOf>[0]): boolean =>
    !callsOf(site).some((call) => wrappers.some((fn) => encloses(fn, call.fn)));
  return {
    ...sites,
    producers: [...sites.producers.filter(isOutside), ...producers],
    consumers: [...sites.consumers.filter(isOutside), ...consumers],
  };
}
