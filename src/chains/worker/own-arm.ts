// A handler may tell its jobs apart with ts-pattern. The walk starts at the whole handler, and one job takes only its own arm.
import type { Source } from '../../flow';
import { uncast } from '../../syntax/names';
import { codeOf } from '../../syntax/place';
import type { Call, Expr, Module } from '../../syntax/tree';
import { chainTo } from './call-effects';
import { chainEnd } from './call-steps';
import { isMatchBranch } from './matches';
import type { CallStep, Run } from './step';

/** The values that a pattern spells out, each with its path in the subject. */
function valuesIn(module: Module, written: Expr, path = ''): [path: string, value: string][] {
  const pattern = uncast(written);
  if (pattern.kind === 'object')
    return pattern.properties.flatMap(({ name, value }) => (name === undefined ? [] : valuesIn(module, value, `${path}.${name}`)));
  if (pattern.kind === 'literal') return [[path, String(pattern.value)]];
  // `P.string` and the like fit many values.
  return pattern.kind === 'member' && /^[A-Z]/.test(pattern.name ?? '') ? [[path, codeOf(module, pattern, 200)]] : [];
}

/** Undefined for an arm with several patterns or a guard. */
const valuesOfArm = ({ name, args, fn }: Call): Map<string, string> | undefined =>
  name === 'with' && args.length === 2 && args[0] ? new Map(valuesIn(fn.module, args[0])) : undefined;

/** The runs of a call for a job that lands at `branch`. Another job's arm has none, and the job's own is sure to run. */
export function runsForBranch({ op, external }: CallStep, runs: readonly Run[], branch: Source | undefined): readonly Run[] {
  if (!branch || branch.module !== op.fn.module || !isMatchBranch(op, external)) return runs;
  const arms = chainTo(chainEnd(op)).filter((call) => isMatchBranch(call, external));
  const own = arms.find(({ args }) => args.some((arg) => arg.kind === 'function' && arg.head.start === branch.span.start));
  const wanted = own && valuesOfArm(own);
  // An arm that asks for more than the job's name may be passed over.
  if (wanted?.size !== 1) return runs;
  const isOfOtherJob = (arm: Call): boolean =>
    arm.name === 'otherwise' || [...(valuesOfArm(arm) ?? [])].some(([path, value]) => (wanted.get(path) ?? value) !== value);
  if (op !== own) return isOfOtherJob(op) ? [] : runs;
  return arms.every((arm) => arm === own || isOfOtherJob(arm)) ? runs.map((run) => ({ ...run, possible: false })) : runs;
}
