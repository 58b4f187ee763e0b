import { decideRegion, enter, targetsOf, type Flow, type Frame } from '../../flow';
import { distinct } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { CONDITION_STEPS } from '../../query/limits';
import { regionsOf } from '../../syntax/names';
import type { Call, Fn, Span } from '../../syntax/tree';
import { makingOf } from './callees';
import type { Variable } from './config-steps';
import type { CallStep, ConfigStep } from './step';

// Where the environment decides at start-up which driver or client is made, each use of that object depends on those variables.

/** A run of a function that chooses by its parameter, with the arguments of the one call of it in its file: `pick(process.env.MAIL)`. */
export function frameOfChoice(flow: Flow, fn: Fn): Frame {
  const name = fn.parameters.length > 0 ? fn.home?.name : undefined;
  const [call, other] = name === undefined ? [] : fn.module.calls.filter((one) => one.name === name);
  if (!call || other) return flow.open(fn);
  const site = { call, frame: flow.open(call.fn) };
  const [target] = flow.withoutCallerSearch(() => targetsOf(flow, call, site.frame));
  return target?.callee.kind === 'function' && target.callee.fn === fn ? enter(target.callee, target.args, site) : flow.open(fn);
}

/** The variables in the conditions around the call that makes an object. */
const variablesOver = defineQuery({ onCycle: [] }, (flow: Flow, { region, fn }: Call): readonly Variable[] =>
  regionsOf(region).flatMap((around) => {
    const span = around.kind === 'if' ? around.test : around.kind === 'case' ? around.subject : undefined;
    const verdict = span && flow.attempt(CONDITION_STEPS, () => decideRegion(flow, around, frameOfChoice(flow, fn)));
    return span ? (verdict?.env ?? []).map((name) => ({ name, bare: false, at: { module: fn.module, span } })) : [];
  }),
);

const isCall = (span: Span | undefined): span is Call => span !== undefined && 'callee' in span;

/** The variables that chose the object whose method a call runs. */
export function choiceSteps(flow: Flow, { op, frame, runs, external, others = [], effect }: CallStep): ConfigStep[] {
  const objects = runs.flatMap((run) => (run.isCallback ? [] : (run.frame.self ?? []).map(({ at }) => at?.span)));
  const clients = external && effect ? [external, ...others].map(makingOf) : [];
  return distinct([...objects, ...clients].filter(isCall))
    .filter(({ region, fn }) => region !== undefined && fn !== op.fn)
    .flatMap((making) => variablesOver(flow, making))
    .map((variable) => ({ kind: 'config', op, frame, tested: true, ...variable }));
}
