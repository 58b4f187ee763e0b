import { ApiCall, ApiValue, callersOf, targetsOf, type Flow, type Value } from '../../flow';
import { filesCalling } from '../../index/searches';
import { inHouseLibrary } from '../../libraries';
import type { ConsumerSpec, Library, ProducerSpec } from '../../libraries/library';
import { byLibrary, settingOf } from '../../libraries/policy';
import { encloses } from '../../syntax/names';
import type { Call, Fn } from '../../syntax/tree';
import type { ConsumerDeclaration, ProducerDeclaration, Selector } from '../../workspace/config';
import { joinPath } from '../../workspace/paths';
import { consumersAt } from './consumers';
import { callsOf } from './placing';
import { payloadKeys, producersAt } from './producers';
import type { Sites, SpecReader } from './sites';

type Declaration = ProducerDeclaration | ConsumerDeclaration;

function select(call: ApiCall, selector: Selector): ApiValue {
  if (typeof selector !== 'object') return call.term(selector);
  return selector.path === undefined ? call.arg(selector.arg) : call.arg(selector.arg).get(selector.path);
}

const selectIf = (call: ApiCall, selector: Selector | undefined): ApiValue | undefined =>
  selector === undefined ? undefined : select(call, selector);

/** The functions that a declaration names in a workspace file. `Bus.publish` is a static method, or else an instance's. */
function declaredFunctions(flow: Flow, root: string, { module, call }: Declaration): Fn[] {
  const resolved = flow.workspace.resolve(joinPath(root, 'package.json'), module);
  const file = flow.workspace.sourceOf(joinPath(root, module)) ?? (resolved && 'file' in resolved ? resolved.file : undefined);
  if (file === undefined) return [];
  const [first = '', ...members] = call.split('.');
  const exported = ApiValue.exportOf(flow, file, first).or(ApiValue.exportOf(flow, file, 'default'));
  const term = members.reduce((owner, name) => (owner.get(name).isFunction ? owner.get(name) : owner.instance().get(name)), exported);
  return term.values.flatMap((value) => (value.kind === 'function' ? [value.fn] : []));
}

interface Declared<Spec> {
  call: Call;
  read: SpecReader<Spec>;
}

function callsFor<Spec>(flow: Flow, declaration: Declaration, functions: readonly Fn[], specOf: (call: ApiCall) => Spec): Declared<Spec>[] {
  const name = declaration.call.split('.').at(-1) ?? '';
  const isIt = (callee: Value): boolean =>
    callee.kind === 'function'
      ? functions.includes(callee.fn)
      : callee.kind === 'external' && callee.package === declaration.module && callee.path.replaceAll('()', '') === declaration.call;
  const calls =
    functions.length > 0
      ? functions.flatMap((fn) => callersOf(flow, fn))
      : filesCalling(flow, name).flatMap((file) => flow.module(file)?.calls.filter((call) => call.name === name) ?? []);
  return calls.map((call) => ({
    call,
    read: (frame, context) => {
      const targets = targetsOf(flow, call, frame)
        .filter(({ callee }) => isIt(callee))
        .slice(0, 1);
      return {
        specs: targets.map(({ callee, args }) => specOf(new ApiCall(flow, call, frame, callee, args, context.edges[0]?.call))),
        receivers: 1,
      };
    },
  }));
}

function producerSpec(call: ApiCall, declaration: ProducerDeclaration): ProducerSpec {
  const attempts = selectIf(call, declaration.attempts);
  return {
    queue: select(call, declaration.queue),
    job: selectIf(call, declaration.job),
    payload: selectIf(call, declaration.payload),
    attempts,
    retry: () => ({
      attempts:
        attempts?.isGiven && attempts.place
          ? settingOf({ origin: 'call', term: attempts }, attempts.number)
          : byLibrary(attempts?.number ?? null),
    }),
  };
}

function consumerSpec(call: ApiCall, declaration: ConsumerDeclaration): ConsumerSpec {
  const handler = call.node.decorates?.member ? call.decorated.method : select(call, declaration.handler);
  return { queue: select(call, declaration.queue), job: selectIf(call, declaration.job), handler };
}

/** Adds the sites that `.jobtrail/config.json` declares. They stand for whatever library calls are inside the declared functions. */
export function withInHouseSites(flow: Flow, sites: Sites): Sites {
  const configs = flow.workspace.roots.map((root) => ({ root, config: flow.workspace.configOf(joinPath(root, 'package.json')) }));
  const wrappers: Fn[] = [];
  const find = <D extends Declaration, Spec>(
    root: string,
    declaration: D,
    specOf: (call: ApiCall, declared: D) => Spec,
  ): (Declared<Spec> & { library: Library })[] => {
    const functions = flow.query(() => declaredFunctions(flow, root, declaration));
    wrappers.push(...functions);
    return callsFor(flow, declaration, functions, (call) => specOf(call, declaration)).map((found) => ({
      ...found,
      library: inHouseLibrary(declaration.library),
    }));
  };
  const consumers = configs
    .flatMap(({ root, config }) => config.consumers.flatMap((declaration) => find(root, declaration, consumerSpec)))
    .flatMap(({ library, call, read }) => consumersAt(flow, library, call, read));
  const keys = payloadKeys(flow, consumers);
  const producers = configs
    .flatMap(({ root, config }) => config.producers.flatMap((declaration) => find(root, declaration, producerSpec)))
    .flatMap(({ library, call, read }) => producersAt(flow, library, call, read, keys));
  const isOutside = (site: Parameters<typeof callsOf>[0]): boolean =>
    !callsOf(site).some((call) => wrappers.some((fn) => encloses(fn, call.fn)));
  return {
    ...sites,
    producers: [...sites.producers.filter(isOutside), ...producers],
    consumers: [...sites.consumers.filter(isOutside), ...consumers],
  };
}
