import { enter, evaluate, force, invocationsOf, type ApiNode, type Flow, type Target, type Values } from '../../flow';
import { uniqueBy } from '../../model/lists';
import { nameOf, uncast } from '../../syntax/names';
import type { Call, Module } from '../../syntax/tree';
import type { Run } from './step';

// Mongoose gives a model the functions of its schema's `statics`, and a document those of its `methods`.

function functionsIn(flow: Flow, module: Module, table: string, name: string): Values {
  return module.writes.flatMap(({ target, key, value, fn }) => {
    const written = key?.kind === 'literal' ? key.value : undefined;
    const isOne = written === name && nameOf(uncast(target)) === table;
    const whole = written === table ? uncast(value) : undefined;
    const found = isOne ? value : whole?.kind === 'object' ? whole.properties.find((property) => property.name === name)?.value : undefined;
    return found ? evaluate(flow, found, flow.open(fn)) : [];
  });
}

function runsOn(flow: Flow, { name }: Call, method: ApiNode): Run[] {
  const model = invocationsOf(method).find(({ path }) => /(^|\.)model\(\)$/.test(path));
  if (!model || !method.path.endsWith(`.${name}`)) return [];
  const self = { ...method, path: method.path.slice(0, -name.length - 1) };
  const table = self.path === model.path ? 'statics' : 'methods';
  const modules = force(flow, model.args?.[1]).flatMap((schema) =>
    schema.kind === 'external' ? (schema.last?.call?.fn.module ?? []) : [],
  );
  return modules
    .flatMap((module) => functionsIn(flow, module, table, name))
    .flatMap((found) =>
      found.kind === 'function' ? [{ frame: enter({ ...found, self: [self] }, undefined), possible: false, isCallback: false }] : [],
    );
}

/** The application's own functions behind what looks like a call into Mongoose. */
export function schemaFunctionRuns(flow: Flow, call: Call, targets: readonly Target[]): Run[] {
  const found = targets.flatMap(({ callee }) =>
    callee.kind === 'external' && callee.package === 'mongoose' ? runsOn(flow, call, callee) : [],
  );
  const runs = uniqueBy(found, ({ frame }) => frame.fn);
  return runs.length > 1 ? runs.map((run) => ({ ...run, possible: true })) : runs;
}
