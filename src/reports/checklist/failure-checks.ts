import type { Chain } from '../../model/chain';
import { groupBy, uniqueBy } from '../../model/lists';
import type { Throw } from '../../model/worker';
import { isOutward, knownAs, sureEffects } from '../digest/steps';
import { effectPhrase } from '../wording/effect';
import { tries, triesOver } from '../wording/retry';
import { isRemoval, nearHandler } from './checks';
import { namedAt, past, phrase, type Fact, type Phrase } from './phrase';
import { ask, type Edit, type Question } from './question';
import { isRetried, wasFound, widestPolicy } from './subject';
import type { ThrowChanges } from './throw-changes';

/** The questions about what now fails a job, or no longer does. */
export const failureChecks = (edit: Edit): Question[] => [
  ...caught(edit),
  ...caughtAtLast(edit),
  ...uncaught(edit),
  ...beforeRethrow(edit),
  ...resend(edit),
  ...throws(edit),
];

/** A new warning of this rule is a box already. */
const isWarned = ({ subject, base }: Edit, rule: string): boolean =>
  subject.findings.some((one) => one.rule === rule && one.severity !== 'info' && !wasFound(one, base, subject.report, subject.change));

function caught(edit: Edit): Question[] {
  const calls = edit.steps.failures.caught.filter(({ isHandedOn }) => !isHandedOn).map(namedAt);
  if (calls.length === 0 || isWarned(edit, 'error-swallowed')) return [];
  return [ask('effect', 'review.caught', { calls, retried: isRetried(widestPolicy(edit.after)) })];
}

function caughtAtLast(edit: Edit): Question[] {
  const { caught, caughtAtLast: all } = edit.steps.failures;
  if (caught.length > 0 || isWarned(edit, 'error-swallowed')) return [];
  return all.map(({ site, condition }) => ask('effect', 'review.caughtAtLast', { call: namedAt(site), condition }));
}

function uncaught(edit: Edit): Question[] {
  const { before, after, steps } = edit;
  const calls = steps.failures.uncaught.map(namedAt);
  const widest = widestPolicy(after);
  // With no retry to follow, a failure that becomes visible is what the change is for.
  if (calls.length === 0 || !isRetried(widest)) return [];
  const isNowAwaited = steps.failures.uncaught.every(({ wasDetached }) => wasDetached);
  // A job that gets its first retries is asked about repeats anyway.
  if (isWarned(edit, 'retry-without-idempotency') || widestPolicy(before)?.attempts.value === 1) return [];
  const writes = sureEffects(after).filter((effect) => effect.writes && effect.kind !== 'cache' && !effect.onFailure && !isRemoval(effect));
  // To try the job's only write again after it has failed is what retries are for.
  if (isNowAwaited && writes.length === 1 && !writes[0]?.inLoop) return [];
  const telling = writes.some(isOutward) ? writes.filter(isOutward) : writes;
  const repeated = uniqueBy(telling.map(knownAs), ({ name }) => name).map(namedAt);
  // A durable step that is done is not run again.
  if (repeated.length === 0 || after.idempotency?.some(({ kind }) => kind === 'step')) return [];
  return [ask('failure', 'review.uncaught', { calls, tries: tries(widest), repeated })];
}

function resend(edit: Edit): Question[] {
  const { before, after, steps } = edit;
  const widest = widestPolicy(after);
  // Tries that are set from a value known only at run time are most likely several, and the box says "if".
  const mayRetry = widest?.attempts.value === null || isRetried(widest);
  const isThoughtOf = after.idempotency?.some(({ kind }) => kind !== 'upsert') === true || isWarned(edit, 'retry-without-idempotency');
  if (!steps.resend || !widest || !mayRetry || isThoughtOf || widestPolicy(before)?.attempts.value === 1) return [];
  const { effect, call } = steps.resend;
  const facts = { call: namedAt(call), send: namedAt(knownAs(effect)), does: effectPhrase(effect) };
  return [ask('effect', 'review.resend', { ...facts, retried: isRetried(widest), tries: tries(widest) })];
}

function beforeRethrow({ after, steps }: Edit): Question[] {
  const widest = widestPolicy(after);
  if (!isRetried(widest)) return [];
  return steps.failures.beforeRethrow.map(({ site, effect, condition = '' }) =>
    ask('failure', 'review.beforeRethrow', {
      call: namedAt(site),
      does: effectPhrase(effect),
      guarded: condition !== '',
      condition,
      tries: tries(widest),
      retried: true,
    }),
  );
}

const told = (thrown: Throw): Fact =>
  thrown.condition ? phrase('review.thrownIf', { thrown: namedAt(thrown), condition: thrown.condition }) : namedAt(thrown);

/** For the line that says what changed. A throw that comes or goes with its test is in plain sight in the diff. */
export function throwSummary({ gained, lost }: ThrowChanges, before: Chain, after: Chain): Phrase[] {
  const [come, gone] = [nearHandler(gained, after), nearHandler(lost, before).map(past)];
  return [
    ...(come.length > 0 ? [phrase('review.changed.throws', { thrown: come.map(told) })] : []),
    ...(gone.length > 0 ? [phrase('review.changed.throwsNoMore', { thrown: gone.map(told) })] : []),
  ];
}

/** A box is for a case that the old code had too, and that now ends in another way. */
function throws({ before, after, steps: { throws: changed, failures } }: Edit): Question[] {
  const widest = widestPolicy(after);
  // Where the number of tries is not known, neither is what follows a throw.
  const isLast = ({ final }: Throw): boolean => Boolean(final) || widest?.attempts.value === 1;
  const last = changed.turnedFinal;
  const silenced = nearHandler(changed.silenced, before);
  // A `catch` that now throws has the box about its calls.
  const turned = nearHandler(changed.wereReturns, after).filter(
    ({ condition }) => condition !== undefined || failures.uncaught.length === 0,
  );
  const wasReturn = (all: readonly Throw[]): Question => {
    const facts = { thrown: all.map(told), retried: isRetried(widest) && !all.some(isLast), tries: widest ? triesOver(widest) : '' };
    // Its line sets it apart from a like throw in another job's handler.
    return { ...ask('failure', 'review.throw.wasReturn', facts), cause: all.map(({ file, line }) => `throw ${file}:${line}`).sort() };
  };
  const late = nearHandler(changed.gained, after).flatMap((thrown) => {
    const send = changed.sentBefore(thrown);
    if (!send || !widest || !(isLast(thrown) || isRetried(widest))) return [];
    return ask('failure', 'review.throw.late', {
      thrown: told(thrown),
      send: namedAt(knownAs(send)),
      retried: !isLast(thrown),
      tries: tries(widest),
    });
  });
  return [
    ...[...groupBy(turned, ({ file }) => file).values()].map(wasReturn),
    ...late.slice(0, 1),
    ...(last.length > 0 ? [ask('failure', 'review.throw.final', { thrown: last.map(told), n: last.length })] : []),
    ...(silenced.length > 0 ? [ask('failure', 'review.throw.lost', { thrown: silenced.map((thrown) => told(past(thrown))) })] : []),
  ];
}
