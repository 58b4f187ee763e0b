import type { Call, Expr, Fn, Region, Span } from './tree';

/** The last name in an expression: `mail` for `this.queues.mail`, and for `mail.bind(this)` and `partial(mail, to)`. */
export function nameOf(expr: Expr): string | undefined {
  switch (expr.kind) {
    case 'ref':
    case 'member':
      return expr.name;
    case 'cast':
    case 'default':
      return nameOf(expr.value);
    case 'call':
      if (expr.name === 'partial' && expr.args[0]) return nameOf(expr.args[0]);
      return expr.name === 'bind' && expr.callee.kind === 'member' ? nameOf(expr.callee.object) : undefined;
    default:
      return undefined;
  }
}

/** Where a chain of members and calls starts. */
export function rootOf(expr: Expr): Expr {
  for (;;) {
    if (expr.kind === 'member') expr = expr.object;
    else if (expr.kind === 'call') expr = expr.callee;
    else if (expr.kind === 'cast' || expr.kind === 'default') expr = expr.value;
    else return expr;
  }
}

export function uncast(expr: Expr): Expr {
  return expr.kind === 'cast' ? uncast(expr.value) : expr;
}

export function calledName(call: Call): Span {
  return call.callee.kind === 'member' ? call.callee.key : call.callee;
}

/** The name that a reader knows a function by; a callback goes by the function that holds it. */
export function functionName(fn: Fn | undefined): string | undefined {
  if (!fn) return undefined;
  const name = fn.home?.name ?? (fn.parent?.parent ? undefined : fn.passedTo?.call.home?.name);
  if (name === undefined) return functionName(fn.parent);
  if (name === 'default') return stemOf(fn.module.file);
  return fn.owner?.kind === 'class' && fn.owner.name ? `${fn.owner.name}.${name}` : name;
}

/** The word by which a file is imported. */
export function stemOf(file: string): string {
  const parts = file.replace(/\.[cm]?[jt]sx?$/, '').split('/');
  return (parts.at(-1) === 'index' ? parts.at(-2) : undefined) ?? parts.at(-1) ?? '';
}

/** The function that gives this one its `this`. */
export function thisOwner(fn: Fn): Fn {
  while (fn.isArrow && fn.parent) fn = fn.parent;
  return fn;
}

export function encloses(outer: Fn, inner: Fn | undefined): boolean {
  for (; inner; inner = inner.parent) if (inner === outer) return true;
  return false;
}

export function withNested(fn: Fn): Fn[] {
  const all: Fn[] = [];
  const add = (one: Fn): void => {
    all.push(one);
    for (const child of one.children) add(child);
  };
  add(fn);
  return all;
}

/** A region and those around it, innermost first. */
export function regionsOf(region: Region | undefined): Region[] {
  const regions: Region[] = [];
  for (; region; region = region.parent) regions.push(region);
  return regions;
}

/** A method that is written as a field: `send = async (data) => …`. */
export const isArrowField = (fn: Fn): boolean =>
  fn.parent?.owner?.kind === 'class' &&
  fn.parent.returns[0]?.value === fn &&
  fn.parent.owner.members.some((member) => member.fn === fn.parent && member.kind === 'field');

/** The function whose run holds this one's: a callback runs inside the function that it is written in. */
export const holderOf = (fn: Fn): Fn => (fn.passedTo && fn.parent ? holderOf(fn.parent) : fn);
