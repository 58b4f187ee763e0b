// A check at the top of a file stops the process when that file is loaded, whichever way a job then takes:
//   if (!process.env.DB_URL) throw new Error('DB_URL is not set');
import { demandsOf, type Flow, type Values } from '../../flow';
import { distinct } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { nameOf, uncast } from '../../syntax/names';
import type { Fn, Module } from '../../syntax/tree';
import { asked } from './budget';
import type { Variable } from './config-steps';

/** The variables of which the top of a file always calls a method, which throws where one is unset: `process.env.HOSTS.split(',')`. */
const openedAtLoad = defineQuery({ onCycle: [] }, (flow: Flow, main: Fn): readonly string[] =>
  main.calls.flatMap(({ callee, region, fallbackFor }) => {
    const subject = callee.kind === 'member' && !callee.optional && !region && !fallbackFor ? uncast(callee.object) : undefined;
    const [only, other] =
      subject?.kind === 'member' && nameOf(uncast(subject.object)) === 'env' ? asked(flow, subject, flow.open(main)) : [];
    return only?.kind === 'env' && !only.optional && !other ? [only.name] : [];
  }),
);

/** Marks the variables that are checked so, by the file that reads them or by one that their `values` were made in. */
export function withLoadChecks(flow: Flow, variables: readonly Variable[], reader: Module, values: Values): readonly Variable[] {
  if (variables.length === 0) return variables;
  const modules = distinct([reader, ...values.flatMap(({ env, at }) => (env && at ? [at.module] : []))]);
  const checked = modules.flatMap(({ main }) => [...demandsOf(flow, flow.open(main)), ...openedAtLoad(flow, main)]);
  return variables.map((variable) => (checked.includes(variable.name) ? { ...variable, demanded: true, checkedAtLoad: true } : variable));
}
