import { filesUsing } from '../../index/module-graph';
import { assignedTo } from '../../syntax/expressions';
import { leadsTo, type Step } from '../../syntax/leads-to';
import { nameOf, uncast } from '../../syntax/names';
import type { Call, Expr, Fn, Module } from '../../syntax/tree';
import type { Flow } from '../flow';

// A function that is kept in a table or a list is called under no name of its own: `for (const open of Object.values(openers)) open()`.

function entriesOf(table: Expr): Expr[] {
  const literal = uncast(table);
  return literal.kind === 'array' ? literal.elements : literal.kind === 'object' ? literal.properties.map(({ value }) => value) : [];
}

/** Whether an expression may be taken out of what has this name: by a key, a loop or a callback. */
const comesFrom = (expr: Expr, name: string): boolean => leadsTo(expr, (part) => towardsTable(uncast(part), name), false);

function towardsTable(expr: Expr, name: string): Step {
  switch (expr.kind) {
    case 'ref':
      return expr.name === name || (expr.binding?.topLevel === false && assignedTo(expr));
    case 'member':
      return expr.name === name || [expr.object];
    case 'element':
      return [expr.value];
    case 'call':
      return /^(entries|values)$/.test(expr.name) && expr.args;
    case 'parameter':
      return expr.fn.passedTo !== undefined && [expr.fn.passedTo.call.callee];
    default:
      return false;
  }
}

/** The calls that may run an entry of a file's top-level tables and lists. The entry is a function, or goes by a name. */
export function callsThroughTables(flow: Flow, module: Module, entry: Fn | string): Call[] {
  const isIt = (expr: Expr): boolean => uncast(expr) === entry || nameOf(expr) === entry;
  const tables = module.bindings.filter(({ definitions }) => definitions.some(({ value }) => entriesOf(value).some(isIt)));
  return tables.flatMap(({ name }) => {
    const users = module.exports.has(name) ? filesUsing(flow, module.file, name).flatMap((file) => flow.module(file) ?? []) : [];
    const isUnnamed = ({ callee }: Call): boolean => callee.kind === 'ref' || (callee.kind === 'member' && callee.name === undefined);
    return [module, ...users].flatMap(({ calls }) => calls.filter((call) => isUnnamed(call) && comesFrom(call.callee, name)));
  });
}
