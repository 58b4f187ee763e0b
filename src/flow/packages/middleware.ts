import { withNested } from '../../syntax/names';
import type { Fn } from '../../syntax/tree';
import { force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { elementsOf } from '../heap/collections';
import { each, type ApiNode, type Values } from '../values/value';

// koa-compose makes one function of a line of middleware. Each passes the work on by its second parameter, but for the last.

const passesOn = (fn: Fn): boolean =>
  withNested(fn).some(({ reads }) =>
    reads.some(({ expr }) => expr.kind === 'ref' && expr.binding?.fn === fn && expr.name === fn.parameters[1]?.name),
  );

/** The one function at which a composed line ends, or what a caller has to supply for it. Undefined for anything but such a line. */
export function endOfLine(flow: Flow, { package: from, path, last }: ApiNode): Values | undefined {
  if (from !== 'koa-compose' || path !== '()') return undefined;
  const line = each(force(flow, last?.args?.[0]), (list) => elementsOf(flow, list));
  const ends = line.filter((layer) => (layer.kind === 'function' ? !passesOn(layer.fn) : layer.dependsOn));
  return ends.length === 1 || ends.some(({ dependsOn }) => dependsOn) ? ends : [];
}
