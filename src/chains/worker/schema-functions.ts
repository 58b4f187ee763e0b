import {
  each,
  enter,
  evaluate,
  force,
  invocationsOf,
  memberOf,
  type ApiNode,
  type Flow,
  type Invocation,
  type Target,
  type Values,
} from '../../flow';
import { uniqueBy } from '../../model/lists';
import { nameOf, uncast } from '../../syntax/names';
import type { Call, Expr, Module } from '../../syntax/tree';
import type { Run } from './step';

// An ORM gives its models, records and repositories the functions that the application adds to them.

/** `schema.statics.name = …` or `schema.static('name', …)`, also with an object of several, and likewise for `methods`. */
function functionsIn(flow: Flow, module: Module, table: string, name: string): Values {
  const fieldIn = (expr: Expr | undefined): Expr | undefined =>
    expr?.kind === 'object' ? expr.properties.find((property) => property.name === name)?.value : undefined;
  const written = module.writes.flatMap(({ target, key, value, fn }) => {
    const under = key?.kind === 'literal' ? key.value : undefined;
    const found = under === name && nameOf(uncast(target)) === table ? value : under === table ? fieldIn(uncast(value)) : undefined;
    return found ? evaluate(flow, found, flow.open(fn)) : [];
  });
  const added = module.calls.flatMap(({ name: method, args: [first, second], fn }) => {
    const found = `${method}s` !== table ? undefined : first?.kind === 'literal' && first.value === name ? second : fieldIn(first);
    return found ? evaluate(flow, found, flow.open(fn)) : [];
  });
  return [...written, ...added];
}

/** `owner` is the access path of what the method is called on. */
function functionsAdded(flow: Flow, method: ApiNode, owner: string, name: string): Values {
  const madeBy = (pattern: RegExp): Invocation | undefined => invocationsOf(method).find(({ path }) => pattern.test(path));
  if (method.package === 'typeorm') return each(force(flow, madeBy(/\.extend\(\)$/)?.args?.[0]), (added) => memberOf(flow, added, name));
  if (method.package === 'sequelize') {
    const { path, call } = madeBy(/\.define\(\)$/) ?? {};
    return call?.home ? functionsIn(flow, call.fn.module, owner === path ? call.home.name : 'prototype', name) : [];
  }
  const model = method.package === 'mongoose' ? madeBy(/(^|\.)model\(\)$/) : undefined;
  return force(flow, model?.args?.[1])
    .flatMap((schema) => (schema.kind === 'external' ? (schema.last?.call?.fn.module ?? []) : []))
    .flatMap((module) => functionsIn(flow, module, owner === model?.path ? 'statics' : 'methods', name));
}

function runsOn(flow: Flow, { name }: Call, method: ApiNode): Run[] {
  if (!method.path.endsWith(`.${name}`)) return [];
  const self = { ...method, path: method.path.slice(0, -name.length - 1) };
  return functionsAdded(flow, method, self.path, name).flatMap((found) =>
    found.kind === 'function' ? [{ frame: enter({ ...found, self: [self] }, undefined), possible: false, isCallback: false }] : [],
  );
}

/** The application's own functions behind what looks like a call into an ORM. */
export function schemaFunctionRuns(flow: Flow, call: Call, targets: readonly Target[]): Run[] {
  const found = targets.flatMap(({ callee }) =>
    callee.kind === 'external' && /^(mongoose|sequelize|typeorm)$/.test(callee.package) ? runsOn(flow, call, callee) : [],
  );
  const runs = uniqueBy(found, ({ frame }) => frame.fn);
  return runs.length > 1 ? runs.map((run) => ({ ...run, possible: true })) : runs;
}
