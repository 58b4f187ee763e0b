// Some clients read their key from the environment unless they are given one, so no line of the application names the variable.
import { force, invocationsOf, isAbsent, memberOf, type Flow, type Lazy } from '../../flow';
import { ownVariablesOf, type OwnVariable } from '../../libraries/effects-variables';
import { CONDITION_STEPS } from '../../query/limits';
import type { CallStep, ConfigStep } from './step';

/** Whether the arguments of a client's making surely leave the variable to the package. */
function isLeftOut(flow: Flow, { option, always }: OwnVariable, [first]: readonly Lazy[]): boolean {
  if (always || !first) return true;
  if (option === undefined) return false;
  const given = flow.attempt(CONDITION_STEPS, () => force(flow, first).flatMap((options) => memberOf(flow, options, option))) ?? [];
  return given.length > 0 && given.every((value) => isAbsent(value) && !value.env);
}

/** The variables that a call's package reads by itself. None counts as required, since a package may have further places to look. */
export function packageVariableSteps(flow: Flow, { op, frame, external }: CallStep): ConfigStep[] {
  const variables = external ? ownVariablesOf(external.package) : [];
  if (!external || variables.length === 0) return [];
  const making = invocationsOf(external).at(-1);
  const maker = making ? making.path.slice(0, -'()'.length) : external.path;
  const args = making ? making.args : op.args.map((expr) => ({ expr, frame }));
  const at = making?.call && { module: making.call.fn.module, span: making.call };
  return variables
    .filter((variable) => args && variable.maker.test(maker) && isLeftOut(flow, variable, args))
    .map(({ name }) => ({ kind: 'config', op, frame, name, at, bare: false, tested: false }));
}
