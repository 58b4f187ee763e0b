// A call may be passed by with no branch around it: `known ?? load()` and `client?.send()`.
import { isNullish, type Flow } from '../../flow';
import type { Exit } from '../../model/worker';
import { uncast } from '../../syntax/names';
import { quoteOf } from '../quote';
import { asked } from './budget';
import { loopOver } from './control';
import { is, lineTo, reported, type TraceStep } from './reach';
import { hasEffect, MANY_WRITES, namedCall, writes, type ReachedCall, type Work } from './work';

const lacking = (code: string): string => (code.includes(' ') && !code.startsWith('(') ? `!(${code})` : `!${code}`);

/** What a call needs in this way, as code: the condition under which it runs, and that under which it does not. */
export function unwrittenConditions(flow: Flow, at: TraceStep): { holds: string; fails: string }[] {
  if (!is(at, 'call')) return [];
  const { op, frame } = at.step;
  const { callee, fallbackFor, fn } = op;
  const holder = callee.kind === 'member' && callee.optional ? uncast(callee.object) : undefined;
  // What a table or a call gives is picked by the job, and the walk has followed that pick.
  const isNamed = holder?.kind === 'ref' || (holder?.kind === 'member' && holder.name !== undefined);
  const mayBeMissing = isNamed && asked(flow, holder, frame).some((value) => isNullish(value) || value.kind === 'unknown');
  const [known, present] = [fallbackFor, mayBeMissing ? holder : undefined].map((span) => span && quoteOf(fn.module, span, 100));
  return [...(known ? [{ holds: lacking(known), fails: known }] : []), ...(present ? [{ holds: present, fails: lacking(present) }] : [])];
}

/** Those of them that stand over all of a job's principal writes, where the job does little else. */
export function unwrittenExits(flow: Flow, work: Work, batches: boolean | undefined): Exit[] {
  const [effect] = work.principal;
  if (!effect || !writes(effect) || loopOver(effect, batches)) return [];
  return lineTo(effect).flatMap((at) => {
    const conditions = unwrittenConditions(flow, at);
    const isUnder = ({ order }: ReachedCall): boolean => order >= at.order && order <= at.last;
    if (conditions.length === 0 || !work.principal.every(isUnder)) return [];
    const others = work.calls.filter((call) => !isUnder(call));
    // The left side of a `??` may have done the work, and so may what follows and is not known.
    const mayDoWork = (call: ReachedCall): boolean => !hasEffect(call) || (writes(call) && !effect.step.effect?.once);
    if (others.filter(writes).length >= MANY_WRITES || others.some(mayDoWork)) return [];
    return conditions.map(({ fails }): Exit => ({
      ...reported(at),
      kind: 'return',
      skips: true,
      skipped: namedCall(effect),
      condition: fails,
    }));
  });
}
