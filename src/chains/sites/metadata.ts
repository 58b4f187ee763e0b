import { ApiCall, callersOf, lift, targetsOf, type ApiValue, type Flow, type Source } from '../../flow';
import { filesCalling } from '../../index/searches';
import type { ConsumerSpec } from '../../libraries/library';
import { mainCalls } from '../../syntax/uses';
import { handlersOf, type Registration } from '../handlers/handlers';
import { jobValue } from '../handlers/job-parts';

const READ = /^(?:Reflector\(\)\.get|Reflect\.getMetadata)\(\)/;

/** A class or method that carries metadata under some key. */
interface Marked {
  value: ApiValue;
  owner: ApiValue;
  handler: ApiValue;
  at: Source;
}

/** The key under which a name is read from metadata, and the path to the name in what is stored there. */
function metadataOf(name: ApiValue | undefined): { key: string; path: string } | undefined {
  const read = name?.values.find((value) => value.kind === 'external' && READ.test(value.path));
  const key = read && name?.argumentOf(new RegExp(`${READ.source}$`), 0).string;
  return read?.kind === 'external' && key !== undefined ? { key, path: read.path.replace(READ, '').slice(1) } : undefined;
}

function markedBy(mark: ApiCall, at: Source, isMethod: boolean, called: ReadonlySet<string>): Marked[] {
  const { owner, method } = mark.decorated;
  const handlers = isMethod
    ? [method]
    : owner
        .instance()
        .members()
        .filter(({ key }) => called.has(key.string ?? ''))
        .map(({ value }) => value);
  return handlers.length === 1 ? handlers.map((handler) => ({ value: mark.arg(1), owner, handler, at })) : [];
}

/** Everything that `SetMetadata(key, value)` decorates, directly or through a function that returns it. */
function markedWith(flow: Flow, key: string, called: ReadonlySet<string>): Marked[] {
  const calls = filesCalling(flow, 'SetMetadata')
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .filter(({ name }) => name === 'SetMetadata');
  return calls.flatMap((call) => {
    const uses = call.decorates
      ? [[]]
      : callersOf(flow, call.fn)
          .filter(({ decorates }) => decorates)
          .map((use) => [{ call: use, target: call.fn }]);
    return uses.flatMap((edges) =>
      lift(flow, call, { from: { edges, assumptions: new Map() }, read: () => [{ fields: [] }] }).flatMap(({ frame }) => {
        const use = edges[0]?.call ?? call;
        const [target] = targetsOf(flow, call, frame);
        const mark = target && new ApiCall(flow, call, frame, target.callee, target.args, use);
        return mark?.arg(0).string === key
          ? markedBy(mark, { module: use.fn.module, span: use }, use.decorates?.member !== undefined, called)
          : [];
      }),
    );
  });
}

/** A registration whose queue is read from the metadata of objects that are not known stands for each thing that carries that metadata. */
export function markedConsumers(flow: Flow, spec: ConsumerSpec, registration: Registration): ConsumerSpec[] {
  const [queue, job] = [metadataOf(spec.queue), metadataOf(spec.job)];
  if (!queue || (spec.job && job?.key !== queue.key)) return [];
  const { handlers } = handlersOf(flow, spec.handler.values, jobValue(), registration);
  // On a class that carries the metadata, the handler is the method that the registered function calls.
  const called = new Set(handlers.flatMap(({ callee }) => mainCalls(callee.fn).map(({ name }) => name)));
  return markedWith(flow, queue.key, called).map(({ value, owner, handler, at }) => {
    const part = (path: string): ApiValue => (path ? value.get(path) : value);
    return { ...spec, queue: part(queue.path), job: job && part(job.path), handler, listed: owner, at, fetches: undefined };
  });
}
