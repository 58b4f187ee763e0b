import { filesAssigning } from '../../index/searches';
import { defineQuery } from '../../query/define';
import type { Expr, Fn, Module } from '../../syntax/tree';
import { decorationOf } from '../../syntax/uses';
import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import { isSubstantial, union, type Values } from '../values/value';

/**
 * What is stored under a name on objects that are not followed: `app.locals.mailQueue = …`,
 * `fastify.decorate('mailQueue', …)`, `app.set('mailQueue', …)`.
 */
export const valuesNamed = defineQuery({ onCycle: [] }, (flow: Flow, name: string): Values => {
  const modules = filesAssigning(flow, name).flatMap((file) => flow.module(file) ?? []);
  const stored = modules.flatMap(storedUnderNames).filter((entry) => entry.name === name);
  return union(stored.flatMap(({ value, fn }) => evaluate(flow, value, flow.open(fn)))).filter(isSubstantial);
});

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
