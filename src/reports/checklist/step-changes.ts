import type { Chain } from '../../model/chain';
import { distinct, groupBy, uniqueBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import type { ConfigRead, Effect } from '../../model/worker';
import { assignedTo } from '../../syntax/expressions';
import { withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import { sureEffects } from '../digest/steps';
import { criteriaOf, rowsFor, type Rows } from './chain-criteria';
import { isRemoval } from './checks';
import type { CodeTree } from './code-tree';
import { conditionChanges, type ConditionChange } from './condition-changes';
import { deferredWork } from './deferred-work';
import { deletionChanges, inlinedAs } from './deletion-changes';
import { erasesValues, isDeletion, refillOf, skipsDuplicates } from './deletions';
import { workerConfig } from './differences';
import { isAnalytics, startedBy } from './doings';
import type { CodeComparison, Side } from './edited-code';
import { Evidence } from './evidence';
import { failureChanges, type FailureChanges } from './failure-changes';
import { repeatedWork, type Repeated } from './new-retries';
import { pair, type Delta } from './pair';
import type { Question } from './question';
import { renamedSteps } from './renamed-steps';
import { newResend, type Resend } from './resends';
import { rolledBackKeys } from './rolled-back-keys';
import { sameWork } from './same-work';
import { rekeyedSchedules, type RekeyedSchedule } from './schedule-ids';
import { enqueuedAfterDeletion, sequenceChecks } from './sequence-checks';
import { setUpChanges, type SetUpChange } from './set-up-options';
import { isSideBranch } from './side-branches';
import { skippedOnRetry } from './skipped-on-retry';
import { fieldsSetBy, UPDATES_ROWS } from './state-writes';
import { failingAfter } from './step-order';
import { removesSchedules, replacesSchedules } from './stored-schedules';
import { isRetried, widestPolicy } from './subject';
import { throwChanges, type ThrowChanges } from './throw-changes';
import { isKeptForBatch, transactionChecks, transactionOver } from './transactions';
import { requiredFields } from './unsent-fields';

/** An effect that a change adds or takes away, at the call in the diff that does so. */
export interface ChangedEffect {
  effect: Effect;
  site: NamedPlace;
  /** Words written out in the call that tell it from its like: a subject, or the head of an SQL statement. */
  gist?: string;
  deletes: boolean;
  /** The diff adds or removes it outright. Else the other version may do the same in another way. */
  isShown: boolean;
  /** The other version does the same work too, so only a call of it has come or gone. */
  isInBoth: boolean;
  /** For an enqueue, the ids of the chains that it starts. */
  starts: string[];
  erases: boolean;
  skipsDuplicates: boolean;
  /** For a deletion, the insert that fills its table again. */
  refill?: Effect;
  inTransaction: boolean;
  rows?: Rows;
  /** In a new job, the later step whose failure has a retry repeat this one. */
  repeatedBy?: Effect;
  /** In a new job, the fields that it sets as an update. */
  sets?: string[];
}

/** What a change does to the steps of a worker. */
export interface StepChanges {
  effects: Omit<Delta<ChangedEffect>, 'kept'>;
  /** The waits from the first that differs to the last, each named by its code. */
  waits: Record<Side, NamedPlace[]>;
  /** The new calls whose effects are not known. One of them may do what seems lost. */
  unknown: NamedPlace[];
  evidence: Evidence;
  throws: ThrowChanges;
  conditions: ConditionChange[];
  failures: FailureChanges;
  resend?: Resend;
  /** For a job that had one try and now has more. */
  repeated?: Repeated;
  /** The questions about old writes that now run in another order, side by side, in another transaction or step, or in this job and not in its producer. */
  rearranged: Question[];
  /** The question about fields that a schema has begun to require. */
  required: Question[];
  rekeyed: RekeyedSchedule[];
  setUp: SetUpChange[];
  /** The variables that the worker reads and no code named before, each at the place that names it. */
  settings: ConfigRead[];
  removesSchedules: boolean;
  replacesSchedules: boolean;
}

type Step = Place & { path: NamedPlace[] };

/** Steps of different names are still one step, edited, if this share of their words is the same. */
const ALIKE = 0.6;

/**
 * A step counts as gained or lost only where the diff shows it: the code of it, or of a call on the way to it, is in one version alone.
 * The two reports may also differ because one scan saw further, or because a list was cut elsewhere, and that is not the change's doing.
 */
export function stepChanges(before: Chain | undefined, after: Chain | undefined, code: CodeComparison): StepChanges {
  const versions = [before, after].flatMap((chain) => chain ?? []);
  const files = distinct(
    versions.flatMap(({ reach = {}, consumers }) => [...Object.keys(reach), ...consumers.map(({ body }) => body.file)]),
  );
  const isInDiff = (side: Side, place: Place): boolean => code.isOnlyIn(side, files, place);
  const wordsOf = (side: Side, step: Step): string[] =>
    [...step.path, step].flatMap((place) => code.tokensAt(side, place).filter((token) => /[\p{L}\p{N}]/u.test(token)));

  const writes = (chain?: Chain): Effect[] => chain?.effects.filter((effect) => effect.writes && !isAnalytics(effect)) ?? [];
  const method = ({ name }: Effect): string | undefined => name.split(/[.…]/).at(-1);
  const isTurnedIntoUpdate = (a: Effect, b: Effect): boolean => isRemoval(a) && UPDATES_ROWS.test(b.name) && !isRemoval(b);
  // The words of a step in an unedited file are not looked at, so its name has to do.
  const paired = (pick: (chain?: Chain) => Effect[]): Delta<Effect> =>
    pair(pick(before), pick(after), wordsOf, (a, b) =>
      a.kind !== b.kind || isTurnedIntoUpdate(a, b)
        ? Infinity
        : a.name === b.name && (a.file === b.file || !code.differs(a.file) || !code.differs(b.file))
          ? 0
          : method(a) === method(b)
            ? ALIKE / 2
            : ALIKE,
    );
  const effects = paired(writes);
  const reads = paired((chain) => chain?.effects.filter((effect) => !effect.writes && effect.kind !== 'wait') ?? []);
  const evidence = new Evidence({ before, after }, code);
  const isWholeChain = versions.length === 1;
  const inDiff = (side: Side, all: readonly Effect[]): ChangedEffect[] => {
    const [chain, tree] = [side === 'before' ? before : after, code.trees[side]];
    // A worker that comes or goes as a whole is told as that, and not step by step.
    if (!isWholeChain && versions.some(({ consumers }) => consumers.length === 0)) return [];
    const criteria = chain && all.length > 0 ? criteriaOf(chain, tree) : [];
    const other = side === 'before' ? after : before;
    const sure = chain ? madeForSure(chain) : [];
    // A call with other arguments may lead to a step that the other version's list had no room for.
    const isCut = Boolean(other?.omitted?.effects);
    const isOwn = (place: NamedPlace): boolean =>
      place.name !== undefined && isInDiff(side, place) && (!isCut || code.isOnlyIn(side, files, place.name.split(/[.…]/).at(-1) ?? ''));
    const changed = all
      .filter((effect) => sure.includes(effect))
      .flatMap((effect) => {
        const site = [...effect.path, effect].findLast(isOwn) ?? (isWholeChain ? effect : undefined);
        if (!site || (chain && isSideBranch(side, effect, site, chain, code))) return [];
        const gist = code.gistAt(side, site) ?? (site === effect && !effect.name.includes('…') ? undefined : effect.target);
        return [
          {
            effect,
            site,
            gist,
            deletes: isDeletion(effect, tree),
            isShown: isWholeChain || evidence.showsEffect(side, effect),
            isInBoth: sameWork(side, effect, site, other, code).length > 0,
            starts: chain ? startedBy(effect, chain) : [],
            erases: erasesValues(effect, tree),
            skipsDuplicates: skipsDuplicates(effect, tree),
            refill: chain && isDeletion(effect, tree) ? refillOf(effect, chain, tree) : undefined,
            rows: rowsFor(effect, criteria),
            repeatedBy: after && isWholeChain ? failingAfter(effect, after, tree) : undefined,
            sets: isWholeChain ? fieldsSetBy(effect, tree).map(({ name }) => name) : undefined,
            inTransaction: transactionOver(effect, tree) !== undefined || isKeptForBatch(effect, tree),
          },
        ];
      });
    // A web call under the one that sends an email is a part of that sending, such as the report of its error.
    const isPartOfMail = ({ effect, site }: ChangedEffect): boolean =>
      effect.kind === 'http' &&
      changed.some((one) => one.effect.kind === 'email' && one.site.file === site.file && one.site.line === site.line);
    const alike = groupBy(
      changed.filter((one) => !isPartOfMail(one)),
      ({ effect, site, deletes }) => `${effect.kind} ${deletes} ${site.file}:${site.line}`,
    );
    return [...alike.values()].map((group) => ({ ...group[0], starts: distinct(group.flatMap(({ starts }) => starts)) }));
  };

  const unclear = (chain?: Chain): (Step & NamedPlace)[] => [
    ...(chain?.notFollowed ?? []),
    ...(chain?.effects.filter(({ mayWrite, writes, possible }) => mayWrite === true || (writes && possible)) ?? []),
  ];
  const unknown = unclear(after)
    .filter(({ name }) => !unclear(before).some((old) => old.name === name))
    .flatMap((call) => [...call.path, call].findLast((place) => place.name && isInDiff('after', place)) ?? []);
  const conditions = before && after ? conditionChanges(before, after, code, effects.kept) : [];
  const unmoved = (side: Side, all: readonly Effect[]): ChangedEffect[] =>
    inDiff(
      side,
      all.filter((effect) => isWholeChain || !inlinedAs(side, effect, code)),
    );
  const skipped = before && after ? skippedOnRetry(after, effects, code) : [];
  const isNewlyRetried = before && after && widestPolicy(before)?.attempts.value === 1 && isRetried(widestPolicy(after));
  const throws = throwChanges({ before, after }, code, evidence, wordsOf, isInDiff);
  // A skip that takes the place of a throw holds back what the throw did, and the throw has a box.
  for (const change of conditions)
    if (!change.from && !change.value && throws.silenced.some(({ file }) => file === change.to?.file)) change.isEvident = true;
  const gained = unmoved('after', effects.gained);
  return {
    effects: { gained, lost: unmoved('before', effects.lost) },
    evidence,
    conditions: before && after ? [...conditions, ...deletionChanges(effects, conditions, code)] : [],
    failures: failureChanges([...effects.kept, ...reads.kept], before, after, code),
    resend: before && after && newResend(before, after, effects.kept, code),
    repeated: isNewlyRetried ? repeatedWork(after, code.trees.after) : undefined,
    rearranged: [
      ...(before && after ? transactionChecks(before, after, effects.kept, code) : []),
      // Where a retry skips the step that has moved, that says more than the new order does.
      ...sequenceChecks(effects.kept, code).filter(({ text }) => skipped.length === 0 || text.says !== 'review.order'),
      ...skipped,
      ...(before && after ? renamedSteps(before, after, code) : []),
      ...(before && after ? enqueuedAfterDeletion(gained, after, code.trees.after) : []),
      ...(after ? rolledBackKeys(after, code) : []),
      ...(after ? deferredWork(after, !before, code, evidence) : []),
    ],
    required: before && after ? requiredFields(before, after, code) : [],
    rekeyed: before && after ? rekeyedSchedules(before, after, code) : [],
    setUp: before && after ? setUpChanges(before, after, code) : [],
    unknown: uniqueBy(unknown, ({ name }) => name),
    removesSchedules: removesSchedules(before, code.trees.after),
    replacesSchedules: replacesSchedules(before, after, code.trees),
    settings: after ? newSettings(before, after, code) : [],
    waits: changedWaits(before, after, code, evidence),
    throws,
  };
}

/** An effect that is only possible counts where other implementations of the same call write too, as mail or storage drivers do. */
export function madeForSure({ effects }: Chain): Effect[] {
  const sure = new Set(sureEffects({ effects }).map(({ order }) => order));
  const callOf = ({ path }: Effect): string => path.map(({ file, line }) => `${file}:${line}`).join();
  const hasSibling = (effect: Effect): boolean =>
    effects.some((other) => other.possible && other.writes && other.file !== effect.file && callOf(other) === callOf(effect));
  return effects.filter((effect) => sure.has(effect.order) || hasSibling(effect));
}

/** The read is given a name, and the code asks whether that is set. */
function isTestedByName({ file, line }: Place, tree: CodeTree): boolean {
  const module = tree.moduleOf(file);
  const reads = module ? withNested(module.main).flatMap((fn) => fn.reads) : [];
  return reads.some(({ use, expr, fn }) => use === 'tested' && assignedTo(expr).some((value) => placeOf(fn.module, value).line === line));
}

function newSettings(before: Chain | undefined, after: Chain, code: CodeComparison): ConfigRead[] {
  return workerConfig(after)
    .filter(({ name, shared }) => !shared && !before?.config.some((old) => old.name === name))
    .flatMap((read) => {
      // The read itself may be in a getter that serves every variable.
      const places = [...read.path, read];
      const { file, line } = places.findLast((place) => code.names('after', place, read.name)) ?? read;
      return code.wasNamed(
        read.name,
        places.map((place) => place.file),
      )
        ? []
        : [{ ...read, file, line, required: read.required && (read.enforced === true || !isTestedByName(read, code.trees.after)) }];
    });
}

/** Waits add up, so their order is compared, and not just which there are. */
function changedWaits(before: Chain | undefined, after: Chain | undefined, code: CodeComparison, evidence: Evidence): StepChanges['waits'] {
  const waitsOf = (side: Side, chain?: Chain): { wait: Effect; key: string }[] =>
    uniqueBy(chain?.effects.filter(({ kind }) => kind === 'wait') ?? [], ({ file, line, column }) => [file, line, column].join()).map(
      (wait) => ({ wait, key: code.tokensAt(side, wait).join(' ') }),
    );
  const [old, now] = [waitsOf('before', before), waitsOf('after', after)];
  for (const end of [0, -1]) {
    while (old.length > 0 && old.at(end)?.key === now.at(end)?.key) for (const waits of [old, now]) waits.splice(end, 1);
  }
  const shows = (side: Side, waits: typeof old): boolean => waits.some(({ wait }) => evidence.showsEffect(side, wait));
  // The same call with another number. A length that is now worked out elsewhere may be the same.
  const shape = ({ key }: (typeof old)[number]): string => key.replace(/\b\d[\d_.]*/g, '0');
  const isRetuned = old.some((was) => now.some((is) => was.key !== is.key && shape(was) === shape(is)));
  const quoted = (side: Side, waits: typeof old): NamedPlace[] => waits.map(({ wait }) => ({ ...wait, name: code.quoteAt(side, wait) }));
  return isRetuned || shows('before', old) || shows('after', now)
    ? { before: quoted('before', old), after: quoted('after', now) }
    : { before: [], after: [] };
}
