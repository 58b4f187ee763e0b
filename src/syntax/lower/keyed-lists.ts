import { assignedTo } from '../expressions';
import { nameOf, uncast } from '../names';
import type { Expr, Module, Write } from '../tree';

// `handlers.get(name).push(handler)` fills a list that has no name of its own. It is read as `handlers.set(name, [handler, …])`.

type Entry = Pick<Write, 'how' | 'target' | 'key'>;

/** The entry of a Map or object that an expression is: `table.get(key)`, `table[key]`, or the `[]` of `table[key] ??= []`. */
export function entryAt(written: Expr, writes: readonly Write[]): Entry | undefined {
  const expr = uncast(written);
  if (expr.kind === 'array') return writes.find(({ how, key, value }) => value === expr && how === 'property' && key?.kind !== 'literal');
  if (expr.kind === 'member') return expr.name === undefined ? { how: 'property', target: expr.object, key: expr.key } : undefined;
  return expr.kind === 'call' && expr.name === 'get' && expr.callee.kind === 'member' && expr.args.length === 1
    ? { how: 'set', target: expr.callee.object, key: expr.args[0] }
    : undefined;
}

export function lowerKeyedLists(module: Module): void {
  const { writes } = module;
  const added = writes.flatMap((push): Write[] => {
    if (push.how !== 'push') return [];
    const [source = push.target, ...others] = assignedTo(uncast(push.target));
    const entry = others.length === 0 ? entryAt(source, writes) : undefined;
    if (!entry) return [];
    const { start, end } = push.value;
    const value: Expr = { kind: 'array', elements: [push.value], isPartial: true, start, end };
    return [{ ...push, how: entry.how, target: entry.target, key: entry.key, value }];
  });
  // The empty list that an entry starts as adds nothing to the one that it becomes.
  const isStart = ({ value, target, fn }: Write): boolean =>
    value.kind === 'array' &&
    value.elements.length === 0 &&
    added.some((other) => other.fn === fn && nameOf(other.target) === nameOf(target));
  if (added.length > 0) module.writes = [...writes.filter((write) => write.key?.kind === 'literal' || !isStart(write)), ...added];
}
