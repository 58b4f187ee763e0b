// A call may fail the job as surely as a `throw` does, and a return that comes with it is then no way to complete.
import { parameterAt } from '../../syntax/expressions';
import { regionsOf } from '../../syntax/names';
import type { Call, Fn, Region } from '../../syntax/tree';
import type { ConsumerEndpoint } from '../join';
import { failsJob } from './control';
import { isDropped } from './promise-uses';
import { is, type Reach, type TraceStep } from './reach';

/** It calls the `reject` of the `new Promise` that it is written in. */
export function rejectsPromise({ callee, fn }: Call): boolean {
  const parameter = callee.kind === 'ref' ? parameterAt(callee) : undefined;
  return parameter?.index === 1 && parameter.fn === fn && fn.passedTo?.call.isNew === true && fn.passedTo.call.name === 'Promise';
}

const alwaysThrows = ({ throws, returns }: Fn): boolean =>
  returns.length === 0 && throws.some(({ region }) => regionsOf(region).every((one) => one.kind === 'if' && one.afterExit));

/** Some call that stands directly in a branch of the run around `at` fails the job: `done(error)`, `reject(error)`, `return giveUp(job)`. */
export function failsIn(branch: Region | undefined, at: TraceStep, reach: Reach, end: ConsumerEndpoint): boolean {
  const calls = at.step.op.fn.calls.filter(({ region }) => region === branch);
  if (calls.length === 0) return false;
  const throwsAlways = (other: TraceStep): boolean =>
    is(other, 'call') &&
    other.via === at.via &&
    calls.includes(other.step.op) &&
    other.step.runs.length > 0 &&
    other.step.runs.every(({ frame: { fn }, isCallback }) => !isCallback && alwaysThrows(fn) && !(fn.isAsync && isDropped(other.step.op)));
  return calls.some((call) => failsJob(call, end) || rejectsPromise(call)) || reach.steps.slice(at.via?.order, at.order).some(throwsAlways);
}
