import { libraryNamed } from '../../libraries';
import type { Chain, Consumer, Producer } from '../../model/chain';
import type { Finding } from '../../model/finding';
import { groupBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import type { Report } from '../../model/report';
import { differences } from './differences';
import { CodeComparison, type Snapshot } from './edited-code';
import { incidentalFields } from './incidental-fields';
import { listenerCode } from './listeners';
import { newWaysIn } from './new-ways-in';
import { doesSameWork, isOutOfSight, sharingWorker, unpromptedFindings, wasUnsplit } from './old-work';
import { hiddenEnds, mayHaveHidden, withUneditedOptions } from './producer-pairs';
import { setUpEdits } from './set-up-edits';
import { mixesBranches, unsplitFrom } from './shared-worker';
import { stepChanges } from './step-changes';
import { findingsOf, wasFound, type ChainChange } from './subject';
import { unanalysedBehind } from './unanalysed';

/** The chains that a change touches, by their present id; a removed chain by its old one. */
export function chainChanges(base: Snapshot, now: Snapshot): Map<string, ChainChange> {
  const code = new CodeComparison(base, now);
  const oldFindings = new Set(base.report.findings.map((finding) => finding.id));
  const changes = new Map<string, ChainChange>();
  for (const [id, { before: seen, after }] of chainVersions(base.report, now.report)) {
    if (seen && !after && isStillEnqueued(seen, now.report)) continue;
    const workerWasHidden = seen && after && hadHiddenWorker(seen, after, base.report, code);
    const whole = workerWasHidden ? { ...after, id: seen.id, producers: seen.producers } : seen;
    const before = whole && after ? withUneditedOptions(whole, after, code) : whole;
    const edited = before && after ? editsOf(before, after, code) : [];
    const hasNewFinding = findingsOf(now.report, id).some((finding) => finding.severity !== 'info' && !oldFindings.has(finding.id));
    const facts = before && after ? differences(before, after, code, mayHaveHidden(base.report, now.report, after, 'producer')) : [];
    const steps = stepChanges(before, after, code);
    const waysIn = before && after ? newWaysIn({ before, after }, now.report, steps.evidence) : [];
    // The chain's own code stays as it was where a constant in another file decides on an effect or sets an option, or where another job begins to start it.
    const isTouchedFromAfar =
      steps.conditions.length + steps.setUp.length + steps.rearranged.length + steps.required.length + waysIn.length > 0;
    if (edited || hasNewFinding || facts.length > 0 || isTouchedFromAfar)
      changes.set(id, { before, after, edited: edited ?? [], differences: facts, steps, waysIn, workerWasHidden });
  }
  const removed = [...changes.values()].flatMap(({ before, after }) => (before && !after ? before : []));
  const added = [...changes.values()].flatMap(({ before, after }) => (after && !before ? after : []));
  for (const change of changes.values()) {
    const { before, after } = change;
    const isMixed = after !== undefined && mixesBranches(after, now.report);
    if (before && !after) {
      change.successors = added.filter((chain) => doesSameWork(before, chain));
      change.isOnlySeen = change.successors.length === 0 && isOutOfSight(before, 'before', now.report, code);
    } else if (after && !before) {
      const mixedWith = isMixed
        ? unsplitFrom(after, now.report).flatMap(({ id }) => base.report.chains.filter((old) => old.id === id))
        : [];
      const siblings = [...sharingWorker(after, base.report, code), ...mixedWith].filter((chain) => !removed.includes(chain));
      change.hadWorker = siblings.length > 0 && after.producers.length > 0;
      change.predecessors = [...removed.filter((chain) => doesSameWork(chain, after)), ...siblings];
      change.isOnlySeen =
        change.predecessors.length === 0 && (isOutOfSight(after, 'after', base.report, code) || wasUnsplit(after, base.report, code));
    }
    if (before && after) change.editsOnlyProducer = change.edited.length > 0 && editsOnlyProducer(before, after, code);
    if (before && after)
      change.incidentalFields = {
        before: incidentalFields(before, after, base.report, code.trees.before),
        after: incidentalFields(after, before, now.report, code.trees.after),
      };
    if (change.before && !change.after) change.handlerStays = keepsHandler(change.before, now.report, code);
    const unanalysed = unanalysedBehind(change, base, now);
    if (unanalysed.length > 0) {
      change.unanalysed = unanalysed;
      change.partialSteps = change.steps;
      change.steps = undefined;
    }
    change.unprompted = unpromptedFindings(change, base.report, now.report, code);
    // Whose step came or went is not known.
    if (isMixed) change.steps = undefined;
  }
  return changes;
}

/** The chain's own edits, or else those of the calls that make its queue and worker. Undefined where there are none. */
function editsOf(before: Chain, after: Chain, code: CodeComparison): NamedPlace[] | undefined {
  const own = code.edits(before, after, listenerCode);
  if (own?.length) return own;
  const setUp = setUpEdits(before, after, code);
  return setUp.length > 0 ? setUp : own;
}

function editsOnlyProducer(before: Chain, after: Chain, code: CodeComparison): boolean {
  const atWorker = code.edits({ ...before, producers: [] }, { ...after, producers: [] }, listenerCode);
  return !atWorker && Boolean(code.edits(before, after, () => [])?.length);
}

/** A queue's jobs had no worker to tell them apart. The same functions enqueue them now, under the names of a new worker's branches. */
function isStillEnqueued({ library, queue, producers, consumers }: Chain, { chains }: Report): boolean {
  const siblings = chains.filter((chain) => chain.library === library && chain.queue === queue);
  const wrappers = siblings.flatMap((chain) => chain.producers.flatMap(({ via }) => via));
  const senders = siblings.flatMap((chain) =>
    chain.consumers.some(({ dispatch }) => dispatch?.startsWith('data')) ? chain.producers : [],
  );
  const stays = ({ file, name, line }: Producer): boolean =>
    wrappers.some((call) => call.file === file && call.line === line) || senders.some((one) => one.file === file && one.name === name);
  return consumers.length === 0 && producers.length > 0 && producers.every(stays);
}

/** A worker that takes all the exports of a module has a chain only for those that something starts, and that on a queue which may not be known. */
function keepsHandler(old: Chain, { chains }: Report, code: CodeComparison): boolean {
  const isSibling = (chain: Chain, { file, line }: Place): boolean =>
    chain.library === old.library && chain.consumers.some((other) => other.file === file && other.line === line);
  const stays = (consumer: Consumer): boolean => {
    const exported = consumer.access?.method ? undefined : consumer.access?.export;
    const isOffered = exported === old.job && code.trees.after.moduleOf(consumer.handler.file)?.exports.has(exported) === true;
    return (
      isOffered &&
      !consumer.dispatch?.startsWith('data') &&
      !code.differs(consumer.file) &&
      chains.some((chain) => isSibling(chain, consumer))
    );
  };
  return old.consumers.some(stays);
}

/** Each chain with its earlier self, by its present id; a removed chain by its old one. */
function chainVersions(base: Report, now: Report): Map<string, Pick<ChainChange, 'before' | 'after'>> {
  const oldChains = new Map(base.chains.map((chain) => [chain.id, chain]));
  const newIds = new Set(now.chains.map((chain) => chain.id));
  const removed = new Set(base.chains.filter((chain) => !newIds.has(chain.id)));
  const versions = new Map<string, Pick<ChainChange, 'before' | 'after'>>();
  const renumbered = renumberedTimers(base, now);
  const taken = new Set(renumbered.values());
  for (const old of taken) removed.delete(old);
  for (const after of now.chains) {
    const namesake = oldChains.get(after.id);
    const before =
      renumbered.get(after) ??
      (namesake && taken.has(namesake) ? undefined : namesake) ??
      [...removed].find((chain) => chain.queue === after.queue && chain.job === after.job && chain.library !== after.library) ??
      [...removed].find((chain) => isRenamed(chain, after) || hasMoved(chain, after));
    if (before) removed.delete(before);
    versions.set(after.id, { before, after });
  }
  for (const before of removed) versions.set(before.id, { before });
  return versions;
}

/** Timers of one function are numbered in their order, so a new one takes the id of an old one. Each is known by its handler. */
function renumberedTimers(base: Report, now: Report): Map<Chain, Chain> {
  const byHandler = ({ chains }: Report): Map<string, Chain[]> =>
    groupBy(
      chains.filter(({ library, consumers }) => libraryNamed(library).isTimer && consumers.length === 1),
      ({ library, consumers }) => [library, ...consumers.flatMap(({ handler }) => [handler.file, handler.name])].join(),
    );
  const old = byHandler(base);
  return new Map(
    [...byHandler(now)].flatMap(([handler, [after, ...twins]]) => {
      const [before, ...others] = old.get(handler) ?? [];
      return before && after && before.id !== after.id && twins.length + others.length === 0 ? [[after, before] as const] : [];
    }),
  );
}

/** The findings that the report from before a change lacks. */
export function newFindings(base: Report, now: Report): Finding[] {
  const versions = chainVersions(base, now);
  return now.findings.filter((finding) => !wasFound(finding, base, now, versions.get(finding.chain)));
}

/** The same functions send and take it, under another name. */
function isRenamed(before: Chain, after: Chain): boolean {
  // A worker with no name that takes every job goes by whichever job it is given.
  const handlers = ({ consumers, job, queue }: Chain): string[] =>
    consumers.flatMap(({ handler: { file, name = '' }, dispatch, access }) =>
      (!dispatch && !access?.export && name === job ? [name, queue] : [name]).map((one) => `${file}#${one}`),
    );
  const senders = (chain: Chain): string[] => chain.producers.map(({ file, name }) => `${file}#${name ?? ''}`);
  const share = (ends: (chain: Chain) => string[]): boolean => ends(before).some((end) => ends(after).includes(end));
  const agree = (ends: (chain: Chain) => string[]): boolean => share(ends) || ends(before).length === 0 || ends(after).length === 0;
  return (share(handlers) || share(senders)) && agree(handlers) && agree(senders);
}

/** A timer goes by its function, so it gets another name where that is moved or wrapped. It still does the same, in the same function. */
function hasMoved(before: Chain, after: Chain): boolean {
  const steps = ({ effects }: Chain): string => effects.map(({ kind, name, target }) => [kind, name, target].join()).join('\n');
  const names = ({ consumers, effects }: Chain): string[] =>
    [...consumers.map(({ handler }) => handler), ...effects.flatMap(({ path }) => path.slice(0, 1))].flatMap(({ name }) => name ?? []);
  const isTimer = before.library === after.library && libraryNamed(after.library).isTimer === true;
  return isTimer && steps(before) === steps(after) && names(before).some((name) => names(after).includes(name));
}

/** The earlier version had the worker too, at a site that could not be resolved. */
function hadHiddenWorker(before: Chain, after: Chain, base: Report, code: CodeComparison): boolean {
  const isAsItWas = after.consumers.length > 0 && after.consumers.every(({ handler }) => !code.differs(handler.file));
  return before.consumers.length === 0 && isAsItWas && hiddenEnds(base, before, 'consumer') > 0;
}
