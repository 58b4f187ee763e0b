// A chain or a finding that one report lacks may be old work under a new name, or work that one scan did not see.
import { libraryNamed } from '../../libraries';
import type { Chain, Consumer } from '../../model/chain';
import type { Finding } from '../../model/finding';
import type { Report } from '../../model/report';
import type { RuleId } from '../../model/rule-ids';
import type { Effect } from '../../model/worker';
import type { CodeComparison, Side } from './edited-code';
import { likeness } from './pair';
import { hiddenEnds } from './producer-pairs';
import { stepsOnlyIn } from './renamed-steps';
import { findingsOf, readFields, sends, type ChainChange } from './subject';

const ALIKE = 0.5;
const PAYLOAD = /\.(needs|field|sendsNoMore|handler|workers|name|producer)$/;
const OPTIONS = /\.(tries|dedupeKey|keepCompleted|keepFailed|forSome|producer)$/;

/** These rest on the code around their own place, and on the job's options. Other rules compare two ends, or code and deployment. */
const LOCAL_RULES: readonly RuleId[] = [
  'error-swallowed',
  'unawaited-work',
  'enqueue-not-awaited',
  'enqueue-result-ignored',
  'done-never-called',
  'ack-before-work',
  'queue-per-call',
  'job-id-retained',
  'dedupe-key-constant',
  'invalid-job-id',
  'retry-without-idempotency',
];

/** Whether two chains make mostly the same writes. */
export function doesSameWork(a: Chain, b: Chain): boolean {
  const writesOf = ({ effects }: Chain): Set<string> =>
    new Set(effects.filter(({ writes }) => writes).map(({ kind, name, target }) => [kind, name.split(/[.…]/).at(-1), target].join()));
  return likeness(writesOf(a), writesOf(b)) >= ALIKE;
}

/** Another job made this write, and no longer does. It has been running in production all along. */
export function isHandedOver({ kind, name, target }: Effect, base: Report, now: Report): boolean {
  const makes = (chain?: Chain): boolean =>
    chain?.effects.some((one) => one.kind === kind && one.name === name && one.target === target) ?? false;
  return base.chains.some((old) => makes(old) && !makes(now.chains.find(({ id }) => id === old.id)));
}

/** The old chains with the worker of a new one, where that takes every job of the queue. A further job name is then only a further producer. */
export function sharingWorker(chain: Chain, base: Report, code: CodeComparison): Chain[] {
  const isSame = (own: Consumer, theirs: Consumer): boolean =>
    own.file === theirs.file &&
    // A job whose name is not known has the dispatcher for its handler, where the others have its branches.
    (theirs.dispatch
      ? [null, '*'].includes(chain.job) && !code.isOnlyInWorkspace('after', own.body)
      : own.handler.file === theirs.handler.file && own.handler.name === theirs.handler.name);
  const takesAll = chain.consumers.length > 0 && chain.consumers.every(({ dispatch }) => !dispatch) && !libraryNamed(chain.library).isTimer;
  const siblings = takesAll
    ? base.chains.filter(({ library, queue }) => library === chain.library && queue === chain.queue && queue !== '*')
    : [];
  return siblings.filter(({ consumers }) => chain.consumers.every((own) => consumers.some((theirs) => isSame(own, theirs))));
}

/** Whether the other version has the chain's handler too, and a worker that could not be resolved. `side` is the version that has the chain. */
export function isOutOfSight(chain: Chain, side: Side, other: Report, code: CodeComparison): boolean {
  const isInBoth = chain.consumers.length > 0 && chain.consumers.every(({ body }) => !code.isOnlyInWorkspace(side, body));
  return isInBoth && hiddenEnds(other, chain, 'consumer') > 0;
}

/** The branch and its job's name are both old, in a worker that the earlier scan did not split by that name. */
export function wasUnsplit({ library, queue, job, consumers }: Chain, base: Report, code: CodeComparison): boolean {
  const old = base.chains.filter((one) => one.library === library && one.queue === queue).flatMap((one) => one.consumers);
  const isOld = ({ dispatch, file, body }: Consumer): boolean =>
    dispatch !== undefined && old.some((one) => one.file === file) && !code.isOnlyInWorkspace('after', body);
  return job !== null && consumers.length > 0 && consumers.every(isOld) && !code.isOnlyInWorkspace('after', job);
}

/** The old worker needed the field too, no old payload was seen to hold it, and the diff does not take it out of one. The scan only sees further now. */
function wasOutOfSight({ message }: Finding, before: Chain, code: CodeComparison): boolean {
  const read = readFields(before).find(({ name, required }) => required && name === message.values?.field);
  const isOpen =
    read !== undefined && before.producers.length > 0 && before.producers.every(({ payload }) => sends(payload, read.name) === 'unknown');
  return isOpen && !code.isOnlyInWorkspace('before', read.name.split('.').at(-1) ?? read.name);
}

/** The chain made the effect before, in code that is as it was, and has lost no step that may have held it. */
function isOldEffect(finding: Finding, before: Chain, after: Chain, code: CodeComparison): boolean {
  const wasMade = before.effects.some(({ file, name }) => file === finding.file && name === finding.message.values?.effect);
  const isUntouched = [finding, ...finding.related].every((place) => !code.isOnlyInWorkspace('after', place));
  return wasMade && isUntouched && stepsOnlyIn(before, after).length === 0;
}

/** The ids of the chain's findings that nothing in the diff accounts for. */
export function unpromptedFindings(change: ChainChange, base: Report, now: Report, code: CodeComparison): string[] {
  const { before, after, steps, differences, edited, predecessors = [], isOnlySeen } = change;
  const inherited = predecessors.flatMap(({ id }) => findingsOf(base, id));
  const hasOtherOptions = differences.some(({ says }) => OPTIONS.test(says));
  const isUnprompted = (finding: Finding): boolean => {
    if (isOnlySeen || inherited.some(({ rule, severity }) => rule === finding.rule && severity === finding.severity)) return true;
    // A new job calls an old function, whose fault another job had already.
    const isKnown = ({ rule, file, severity }: Finding): boolean => rule === finding.rule && file === finding.file && severity !== 'info';
    if (!before && LOCAL_RULES.includes(finding.rule) && base.findings.some(isKnown) && code.isAsItWas(finding)) return true;
    if (finding.rule === 'effect-outside-step' && before && after) return isOldEffect(finding, before, after, code);
    // The producer is as it was, and the worker needs no more than it did.
    if (finding.rule === 'payload-field-missing' && before?.consumers.length)
      return (!code.differs(finding.file) && !differences.some(({ says }) => PAYLOAD.test(says))) || wasOutOfSight(finding, before, code);
    if (!before?.consumers.length || !LOCAL_RULES.includes(finding.rule) || hasOtherOptions) return false;
    const isEdited = edited.some(({ file }) => file === finding.file) || (edited.length === 0 && !code.isAsItWas(finding));
    return !isEdited && !steps?.effects.gained.length && !steps?.throws.gained.length && !steps?.failures.uncaught.length;
  };
  return after ? findingsOf(now, after.id).flatMap((finding) => (isUnprompted(finding) ? finding.id : [])) : [];
}
