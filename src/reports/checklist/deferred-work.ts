// A write that a function waited for, and that it now leaves to a job.
import type { Chain } from '../../model/chain';
import { uniqueBy } from '../../model/lists';
import type { Effect } from '../../model/worker';
import { functionName } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';
import { quote } from './code-tree';
import type { CodeComparison } from './edited-code';
import type { Evidence } from './evidence';
import { namedAt, past } from './phrase';
import { ask, type Question } from './question';

/** Whether the worker makes the same call on its way to the effect: the library's by its spelling, or one of the application's functions. */
function isOnWayTo(effect: Effect, old: Call, { trees }: CodeComparison): boolean {
  if (effect.name === quote(old.fn.module, old.callee)) return true;
  const target = trees.before.definitionOf({ expr: old.callee, fn: old.fn })?.expr;
  const holders = [...effect.path.slice(1), effect].flatMap((place) => trees.after.callAt(place)?.fn ?? []);
  if (target?.kind === 'function')
    return holders.some((fn) => fn.module.file === target.module.file && functionName(fn) === functionName(target));
  // An injected service is not traced here, so its method has to be spelt alike at both places.
  const spelt = (call?: Call): string | undefined => call && quote(call.fn.module, call.callee);
  return effect.path.some((place) => spelt(trees.after.callAt(place)) === spelt(old));
}

/** The methods by which code waits until a job has run. */
const WAITS_FOR_JOB = /^(finished|waitUntilFinished|triggerAndWait|batchTriggerAndWait|result)$/;

const waitsForJob = (enqueue: Call): boolean => enqueue.fn.calls.some(({ name, end }) => end >= enqueue.end && WAITS_FOR_JOB.test(name));

/** What reads the rows right after that function has returned may now come before the write. */
export function deferredWork({ producers, effects }: Chain, isNew: boolean, code: CodeComparison, evidence: Evidence): Question[] {
  const writes = effects.filter(({ kind, writes, possible, onFailure }) => kind === 'database' && writes && !possible && !onFailure);
  const starts = producers
    .filter(({ kind, guess, schedule }) => kind === 'enqueue' && !guess && !schedule)
    // Nothing comes after a timer that could miss the rows, nor after a route that only runs the timer's work by hand.
    .filter(({ triggers = [] }) => !triggers.some(({ kind }) => kind === 'schedule'))
    // A job that is split into smaller ones hands them all its work.
    .filter(({ triggers = [] }) => !isNew || !triggers.some(({ kind }) => kind === 'job'))
    .flatMap((producer) => [producer, ...(producer.callers ?? []), ...(producer.triggers ?? []).flatMap(({ path }) => path.slice(-1))])
    .filter(({ file }) => writes.length > 0 && code.differs(file));
  const moved = starts.flatMap((start) => {
    const call = code.trees.after.callAt(start);
    const name = call && functionName(call.fn);
    if (!call || !name || code.trees.before.hasLike(call) || waitsForJob(call) || evidence.ledThereBefore(start)) return [];
    const old = evidence
      .standIns('after', call.fn)
      .find((one) => one.use === 'awaited' && writes.some((write) => isOnWayTo(write, one, code)));
    if (!old) return [];
    return [
      {
        from: { file: start.file, line: start.line, name },
        call: { ...placeOf(old.fn.module, old), name: quote(old.fn.module, old.callee) },
      },
    ];
  });
  return uniqueBy(moved, ({ from }) => `${from.file}#${from.name}`)
    .slice(0, 1)
    .map(({ from, call }) => ({
      ...ask('timing', 'review.deferred', { from: namedAt(from), call: namedAt(past(call)) }),
      cause: `deferred ${from.file}:${from.line}`,
    }));
}
