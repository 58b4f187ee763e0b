import { uncast } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import type { Flow } from '../flow';
import type { Frame } from '../values/frame';
import type { Values } from '../values/value';
import { evaluate } from './evaluate';

/**
 * A process may be told at its start which queue to serve: `new Worker(name, handlers[name])`. Such a variable can only be one of the
 * keys of the table that it picks from, so a split route may try each of those.
 */
export function offerKeys(flow: Flow, key: Expr, frame: Frame, keys: () => Values): void {
  const split = frame.nearestSplit;
  if (!split) return;
  const isOpen = (expr: Expr): boolean =>
    expr.kind === 'ref' && evaluate(flow, expr, frame).every(({ kind }) => kind === 'unknown' || kind === 'env' || kind === 'external');
  const [only, ...others] = (key.kind === 'template' ? key.parts : [key]).map(uncast).filter(isOpen);
  const binding = only?.kind === 'ref' && others.length === 0 ? only.binding : undefined;
  if (binding) split.keys.push({ key: binding, options: keys });
}
