import { nameOf } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import type { Effect } from '../../model/worker';
import { PROMISE_METHOD, chainEnd } from './call-steps';
import { isOnFailure, loopOver } from './control';
import { isBuiltIn } from './plain-data';
import { type Reach, type Reached, calleeName, depthOf, reported, stepsOf } from './reach';
import type { CallStep } from './step';

export type ReachedCall = Reached<CallStep>;

/** An effect this many calls below the job's nearest write belongs to some shared service, and is not what the job is for. */
const MAX_FURTHER = 4;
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

export const hasEffect = ({ step, enqueues }: ReachedCall): boolean => step.effect !== undefined || enqueues === true;
export const writes = ({ step, enqueues }: ReachedCall): boolean =>
  enqueues === true || (step.effect?.writes === true && step.effect.kind !== 'cache');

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
  /** Those of the weightiest sort: a message or payment, else other writes, else reads. */
  principal: readonly ReachedCall[];
}

export function workOf(reach: Reach): Work {
  const calls = stepsOf(reach, 'call').filter((reached) => (hasEffect(reached) || isUnknownWork(reached)) && !isOnFailure(reached));
  const nearest = calls.filter(writes).reduce((least, reached) => Math.min(least, depthOf(reached)), Infinity);
  const near = calls.filter((reached) => depthOf(reached) <= nearest + MAX_FURTHER);
  const top = near.reduce((most, reached) => Math.max(most, weightOf(reached)), 0);
  return { calls, principal: near.filter((reached) => weightOf(reached) === top) };
}

export function effectAt(reached: ReachedCall): Effect {
  const { op, effect } = reached.step;
  const { kind, writes: changes } = (reached.enqueues ? undefined : effect) ?? { kind: 'enqueue', writes: true };
  return {
    ...reported(reached),
    kind,
    name: calleeName(op),
    writes: changes,
    order: reached.order,
    inLoop: loopOver(reached) ? true : undefined,
  };
}
