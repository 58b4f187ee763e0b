import type { Expr } from './tree';

/** What one expression says: that it is what is looked for, that it is not, or which others to look at. */
export type Step = boolean | readonly Expr[];

/**
 * Whether a search from an expression finds what it looks for. Variables may be defined by one another in a row of any length, so it
 * keeps a stack of its own. `onCycle` is the answer where one leads back to itself, as `node = node.next` does.
 */
export function leadsTo(start: Expr, step: (expr: Expr) => Step, onCycle: boolean): boolean {
  const first = step(start);
  if (typeof first === 'boolean') return first;
  // An expression stays on the stack, and open, until all that it leads to has been looked at.
  const isOpen = new Map<Expr, boolean>();
  const stack = [...first];
  for (let expr = stack.at(-1); expr; expr = stack.at(-1)) {
    const next = isOpen.has(expr) ? false : step(expr);
    if (next === true) return true;
    isOpen.set(expr, next !== false);
    if (next === false) stack.pop();
    else
      for (const part of next) {
        if (onCycle && isOpen.get(part)) return true;
        if (!isOpen.has(part)) stack.push(part);
      }
  }
  return false;
}
