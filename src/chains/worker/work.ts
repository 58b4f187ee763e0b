import { HTTP_WRITE } from '../../libraries/effects';
import type { Effect } from '../../model/worker';
import { nameOf } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import { chainEnd, PROMISE_METHOD } from './call-steps';
import { isContained, isOnFailure, loopOver } from './control';
import { isBuiltIn } from './plain-data';
import { calleeName, reported, stepsOf, type Reach, type TraceStep } from './reach';
import type { CallStep } from './step';

export type ReachedCall = TraceStep<CallStep>;

/** An effect this many calls below the job's nearest write belongs to some shared service, and is not what the job is for. */
const MAX_FURTHER = 4;
const MAX_WRAPPERS = 3;
/** Calls that talk to the queue, wait, or open and close a connection. */
const BOOKKEEPING =
  /^(ack|nack|reject|done|heartbeat|resolveOffset|commitOffsets\w*|updateProgress|progress|reportProgress|touch|log|sleep\w*|delay|wait\w*|setTimeout|json|text|release|end|close|connect|\$?disconnect|quit|flush|parse\w*|deleteMessage\w*)$/;
const INNGEST_STEP = /^(run|sleep|sleepUntil|waitForEvent|waitForSignal|invoke|sendEvent|fetch|infer|wrap)$/;

/** What a name was destructured from, or else the expression itself. */
function takenFrom(expr: Expr): Expr {
  const source = expr.kind === 'ref' ? expr.binding?.definitions[0]?.value : undefined;
  return source?.kind === 'member' ? source : expr;
}

export function isStep({ name, callee }: Call): boolean {
  const method = INNGEST_STEP.test(name) ? takenFrom(callee) : undefined;
  return (
    method?.kind === 'member' && [method.object, takenFrom(method.object)].some((tools) => /^(step|steps|ai)$/.test(nameOf(tools) ?? ''))
  );
}

export const hasEffect = ({ step, enqueues }: ReachedCall): boolean => step.effect !== undefined || enqueues;

export const usesStore = ({ step: { effect } }: ReachedCall): boolean => effect?.kind === 'database' || effect?.kind === 'cache';

/** An HTTP call that only passes its options on, where one of the nearest callers names a method that writes. */
function writesByCaller(reached: ReachedCall): boolean {
  const passesOn = ({ args }: Call): boolean =>
    args.slice(-2).some((arg) => arg.kind === 'ref' || (arg.kind === 'object' && arg.properties.some(({ key }) => !key)));
  for (let at = reached, depth = 0; at.via && depth < MAX_WRAPPERS && passesOn(at.step.op); at = at.via, depth += 1) {
    const { fn, args } = at.via.step.op;
    if (args.some((arg) => arg.kind === 'object' && HTTP_WRITE.test(fn.module.text.slice(arg.start, arg.end)))) return true;
  }
  return false;
}

export function writes(reached: ReachedCall): boolean {
  const { effect } = reached.step;
  if (reached.enqueues) return true;
  return effect !== undefined && effect.kind !== 'cache' && (effect.writes || (effect.kind === 'http' && writesByCaller(reached)));
}

/** Something is waited for that the catalogue does not know. */
function isUnknownWork({ step: { op, runs, logs, external } }: ReachedCall): boolean {
  const isAwaited = chainEnd(op).use === 'awaited' && (op.use !== 'chained' || PROMISE_METHOD.test(op.then?.name ?? ''));
  return (
    isAwaited &&
    runs.length === 0 &&
    !logs &&
    !op.isNew &&
    !isBuiltIn(op) &&
    !BOOKKEEPING.test(op.name) &&
    !PROMISE_METHOD.test(op.name) &&
    external?.package !== 'global' &&
    external?.package !== '@aws-sdk/client-sqs' &&
    !isStep(op)
  );
}

/** How much an effect is what a job is there for. */
function weightOf(reached: ReachedCall): number {
  const { effect } = reached.step;
  if (effect?.once) return 5;
  if (!writes(reached)) return effect?.kind === 'cache' && !effect.writes ? 0 : effect ? 2 : 1;
  return effect?.kind === 'database' ? 3 : 4;
}

/** The calls under a handler that do its job, leaving out those that only run after a failure. */
export interface Work {
  calls: readonly ReachedCall[];
  /** Those that read or write a database or cache. */
  stored: readonly ReachedCall[];
  /** Those of the weightiest sort: a message or payment, else other writes, else reads. */
  principal: readonly ReachedCall[];
}

export function workOf(reach: Reach): Work {
  const calls = stepsOf(reach, 'call').filter((reached) => (hasEffect(reached) || isUnknownWork(reached)) && !isOnFailure(reached));
  const nearest = calls.filter(writes).reduce((least, reached) => Math.min(least, reached.depth), Infinity);
  const near = calls.filter((reached) => reached.depth <= nearest + MAX_FURTHER);
  const top = near.reduce((most, reached) => Math.max(most, weightOf(reached)), 0);
  const stored = calls.filter(usesStore);
  return { calls, stored, principal: near.filter((reached) => weightOf(reached) === top) };
}

export function effectAt(reached: ReachedCall): Effect {
  const { op, effect } = reached.step;
  const { kind, writes: changes } = (reached.enqueues ? undefined : effect) ?? { kind: 'enqueue', writes: true };
  return Object.assign(reported(reached), {
    kind,
    name: calleeName(op),
    writes: changes || writes(reached),
    order: reached.order,
    inLoop: loopOver(reached) ? true : undefined,
    contained: isContained(reached) || undefined,
  });
}
