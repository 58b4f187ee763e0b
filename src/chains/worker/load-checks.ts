// A check at the top of a file stops the process when that file is loaded, whichever way a job then takes:
//   if (!process.env.DB_URL) throw new Error('DB_URL is not set');
import { demandsOf, type Flow, type Values } from '../../flow';
import { distinct } from '../../model/lists';
import type { Module } from '../../syntax/tree';
import type { Variable } from './config-steps';

/** Marks the variables that are checked so, by the file that reads them or by one that their `values` were made in. */
export function withLoadChecks(flow: Flow, variables: readonly Variable[], reader: Module, values: Values): readonly Variable[] {
  if (variables.length === 0) return variables;
  const modules = distinct([reader, ...values.flatMap(({ env, at }) => (env && at ? [at.module] : []))]);
  const checked = modules.flatMap(({ main }) => (main.throws.length > 0 ? demandsOf(flow, flow.open(main)) : []));
  return variables.map((variable) => (checked.includes(variable.name) ? { ...variable, demanded: true, checkedAtLoad: true } : variable));
}
