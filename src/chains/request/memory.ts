import { evaluate, type Flow } from '../../flow';
import { filesCallingOn } from '../../index/side-searches';
import { IDENTITY_FIELDS } from '../../libraries/request-context';
import type { Place } from '../../model/place';
import type { UnsharedState } from '../../model/worker';
import { defineQuery } from '../../query/define';
import { ingredientsOf } from '../../syntax/expressions';
import { nameOf, rootOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { namesAmong } from '../../syntax/public-names';
import type { Definition, Expr, Fn, Operation, Read } from '../../syntax/tree';
import { placeKey } from '../order';
import { reported, type Reach } from '../worker/reach';
import { callPathsTo } from './call-paths';
import { incomingCalls } from './incoming-calls';
import type { Jobs } from './jobs';

const MAX_FILES = 4;
const MAX_WRITES = 3;

/** A read of a module's variable, with the writes to it that functions make. */
interface Kept {
  read: Read;
  name: string;
  writes: Operation[];
}

const keptIn = defineQuery({ onCycle: [] }, (_flow: Flow, fn: Fn): readonly Kept[] =>
  fn.reads.flatMap((read) => {
    const root = rootOf(read.expr);
    const binding = root.kind === 'ref' && root.binding?.topLevel ? root.binding : undefined;
    const [first] = binding?.definitions ?? [];
    if (!binding || (first && !first.fn.parent && !['literal', 'object', 'array'].includes(first.value.kind))) return [];
    const isIt = (target: Expr): boolean => target.kind === 'ref' && target.binding === binding;
    const writes = [...binding.definitions, ...fn.module.writes.filter(({ target }) => isIt(target))].filter((write) => write.fn.parent);
    return writes.length > 0 ? [{ read, name: binding.name, writes }] : [];
  }),
);

const keptUnder = defineQuery({ onCycle: [] }, (flow: Flow, reach: Reach): readonly Kept[] =>
  [...reach.functions].flatMap((fn) => keptIn(flow, fn)),
);

/** The `set` and `add` calls on a store of this name, in its own file or where it is imported. */
function writesToStore(flow: Flow, { name, file }: UnsharedState): Operation[] {
  const files = filesCallingOn(flow, name, ['set', 'add']);
  const writes = (files.length <= MAX_FILES ? files : [file])
    .flatMap((one) => flow.module(one)?.writes ?? [])
    .filter(({ target, fn }) => fn.parent && nameOf(target) === name);
  const isImported = ({ target, fn }: (typeof writes)[number]): boolean =>
    target.kind === 'ref' &&
    (flow.withoutCallerSearch(() => evaluate(flow, target, flow.open(fn))).some(({ at }) => at?.module !== fn.module) ||
      fn.module.exports.has(name));
  return writes.filter((write) => write.fn.module.file === file || isImported(write));
}

/** A write on a request path. What the handler fills itself is only a cache of its own. */
function byRequest(flow: Flow, writes: readonly Operation[], reach: Reach, { stops }: Jobs): Place | undefined {
  const others = writes.filter(({ fn }) => !reach.functions.has(fn)).slice(0, MAX_WRITES);
  const write = others.find((one) => callPathsTo(flow, one, { stops, maxDepth: 3, maxFunctions: 6 }).some(({ route }) => route));
  return write && placeOf(write.fn.module, write);
}

/** The variable as a whole is set to a parameter's value, and that is the user, tenant or session, or a middleware does it. */
function isSetPerRequest(flow: Flow, write: Operation): boolean {
  const parts = 'value' in write && !('how' in write) ? ingredientsOf((write as Definition).value) : [];
  const isMiddleware = (): boolean => incomingCalls(flow, write.fn).routes.some(({ name }) => name.startsWith('ALL '));
  return parts.some(({ kind }) => kind === 'parameter') && (namesAmong(parts).some((name) => IDENTITY_FIELDS.test(name)) || isMiddleware());
}

/** Notes on the handler's stores where a request writes them, and adds the module variables that it reads and a request sets. */
export function withRequestWrites(flow: Flow, state: readonly UnsharedState[], reaches: readonly Reach[], jobs: Jobs): UnsharedState[] {
  const all = new Map(state.map((item) => [placeKey(item), item]));
  for (const reach of reaches) {
    for (const item of state) if (item.kind === 'memory') item.writtenAt ??= byRequest(flow, writesToStore(flow, item), reach, jobs);
    const seen = new Set<unknown>();
    for (const { read, name, writes } of keptUnder(flow, reach)) {
      const isOwn = writes.some(({ fn }) => reach.functions.has(fn));
      const writtenAt = isOwn || seen.has(writes[0]) ? undefined : byRequest(flow, writes, reach, jobs);
      seen.add(writes[0]);
      if (!writtenAt) continue;
      const inside = reach.steps.find(({ step }) => step.frame.fn === read.fn);
      const place = placeOf(read.fn.module, read);
      all.set(placeKey(place), {
        path: [],
        ...(inside && reported(inside)),
        ...place,
        kind: 'memory',
        name,
        writtenAt,
        perRequest: writes.some((write) => isSetPerRequest(flow, write)) || undefined,
      });
    }
  }
  return [...all.values()];
}
