import { isOfPackage, targetsOf, type Flow, type Frame, type Value } from '../../flow';
import { isLogMethod } from '../../heuristics/log-method';
import { onlyRecords } from '../../libraries/logging';
import { WORK_DEPTH } from '../../query/limits';
import type { Call } from '../../syntax/tree';
import { givesPromise, isStatement, isWaitedFor } from '../../syntax/uses';

// Whether a call does something for a job, or only logs, throws, waits or tells the queue how the job ended.

const INERT_GLOBAL =
  /^(console|JSON|Object|Array|Math|Date|String|Number|Boolean|Buffer|process|Promise\.(resolve|reject)|(set|clear)(Timeout|Interval|Immediate))\b/;
const INERT_PACKAGE = /^(assert|util|path|timers|lodash|ts-pattern)\b/;

export type WorkTest = (call: Call, frame: Frame) => boolean;

/** `queuePackages` are those of the job's own library, whose acknowledgements are no work. */
export function workTest(flow: Flow, queuePackages: readonly string[]): WorkTest {
  function isWorkOf(callee: Value, call: Call, frame: Frame, depth: number): boolean {
    if (callee.kind === 'job') return false;
    if (callee.kind === 'external') {
      if (callee.package === 'global') return !INERT_GLOBAL.test(callee.path);
      const isSettling = isOfPackage(callee.package, queuePackages) && !isWaitedFor(call);
      return !isSettling && !onlyRecords(callee) && !INERT_PACKAGE.test(callee.package);
    }
    // A parameter that the library fills, such as `done`, reports the outcome.
    if (callee.kind !== 'function') return !isLogMethod(call.name) && !(callee.kind === 'unknown' && isLibraryCallback(call, frame));
    const { calls, children, throws, isAsync } = callee.fn;
    const inner = calls.filter((other) => !other.isNew && isStatement(other));
    if (inner.length === 0) return children.length > 0 || ((isAsync || isWaitedFor(call)) && throws.every(({ region }) => region));
    if (depth >= WORK_DEPTH) return isAsync;
    return inner.some((other) => doesWork(other, flow.open(callee.fn), depth + 1));
  }

  function doesWork(call: Call, frame: Frame, depth: number): boolean {
    if (call.isNew || !isStatement(call) || (!givesPromise(call) && isLogMethod(call.name))) return false;
    if (['then', 'catch', 'finally'].includes(call.name)) return false;
    const targets = flow.withoutCallerSearch(() => targetsOf(flow, call, frame));
    return targets.length === 0 || targets.some(({ callee }) => isWorkOf(callee, call, frame, depth));
  }

  return (call, frame) => doesWork(call, frame, 0);
}

function isLibraryCallback(call: Call, frame: Frame): boolean {
  const source = call.callee.kind === 'ref' ? call.callee.binding?.definitions[0]?.value : undefined;
  return (
    source?.kind === 'parameter' && !givesPromise(call) && (source.fn.passedTo !== undefined || frame.of(source.fn)?.args !== undefined)
  );
}
