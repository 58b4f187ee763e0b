import { filesAssigning, filesNaming } from '../../index/searches';
import { defineQuery } from '../../query/define';
import type { Expr, Fn, Module } from '../../syntax/tree';
import { uncast } from '../../syntax/names';
import { decorationOf, keyAskedFor } from '../../syntax/uses';
import { evaluate } from '../eval/evaluate';
import { fieldOf } from '../eval/members';
import type { Flow } from '../flow';
import { objectsWithKey } from '../packages/nest-modules';
import { isSubstantial, union, type Values } from '../values/value';

/**
 * What is stored under a name on objects that are not followed: `app.locals.mailQueue = …`,
 * `fastify.decorate('mailQueue', …)`, `app.set('mailQueue', …)`.
 */
const valuesNamed = defineQuery({ onCycle: [] }, (flow: Flow, name: string): Values => {
  const modules = filesAssigning(flow, name).flatMap((file) => flow.module(file) ?? []);
  const stored = modules.flatMap(storedUnderNames).filter((entry) => entry.name === name);
  return union(stored.flatMap(({ value, fn }) => evaluate(flow, value, flow.open(fn)))).filter(isSubstantial);
});

/** That, and what an object literal in one of these files has under the name, as a context that a framework hands around may. */
export function keptUnder(flow: Flow, name: string, near: ReadonlySet<string>): Values {
  const objects = filesNaming(flow, name)
    .filter((file) => near.has(file))
    .flatMap((file) => flow.module(file) ?? [])
    .flatMap((module) => objectsWithKey(flow, module, [name]));
  return union([...valuesNamed(flow, name), ...fieldOf(flow, objects, name)]);
}

/** The fields that an expression is read through, also by way of variables or as `context.get('jobs')`. The outermost is first. */
export function fieldsBehind(expr: Expr): string[] {
  const fields = new Map<Expr, string>();
  for (let next: Expr | undefined = expr; next;) {
    const inner: Expr = uncast(next);
    const read: Expr = uncast(inner.kind === 'ref' ? (inner.binding?.definitions[0]?.value ?? inner) : inner);
    const name = read.kind === 'call' ? keyAskedFor(read) : read.kind === 'member' ? read.name : undefined;
    if (name === undefined || fields.has(read)) break;
    fields.set(read, name);
    next = read.kind === 'member' ? read.object : undefined;
  }
  return [...fields.values()].reverse();
}

/** What a file stores under fixed names on objects other than `this`. */
export function storedUnderNames({ writes, calls }: Module): { name: string; value: Expr; fn: Fn }[] {
  const written = writes.flatMap(({ target, key, value, fn }) =>
    target.kind !== 'this' && key?.kind === 'literal' && typeof key.value === 'string' ? [{ name: key.value, value, fn }] : [],
  );
  const decorated = calls.flatMap((call) => {
    const decoration = decorationOf(call);
    return decoration ? [{ ...decoration, fn: call.fn }] : [];
  });
  return [...written, ...decorated];
}
