import type { Chain } from '../../model/chain';
import type { Finding } from '../../model/finding';
import { uniqueBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import type { Report } from '../../model/report';
import type { RetryPolicy } from '../../model/retry';
import type { RuleId } from '../../model/rule-ids';
import type { ReadField, SentField } from '../../model/worker';
import { chainTitle } from '../wording/chain';
import type { Side } from './edited-code';
import type { Phrase } from './phrase';
import type { Question } from './question';
import type { StepChanges } from './step-changes';

/** What a change did to one chain. A new chain has no `before`, and a removed one no `after`. */
export interface ChainChange {
  before?: Chain;
  after?: Chain;
  /** The functions whose code differs, as they stand now. */
  edited: NamedPlace[];
  /** All of them are on the way to an enqueue, and none is in the worker. */
  editsOnlyProducer?: boolean;
  /** The facts that differ. */
  differences: Phrase[];
  /** A removed chain may only have lost its producers: its registration and its handler are still there. */
  handlerStays?: boolean;
  /** A new chain is only a new job name, for an old worker that takes every job of its queue. */
  hadWorker?: boolean;
  /** Its worker is unedited, and was out of sight before the change. `before` has it as it is now. */
  workerWasHidden?: boolean;
  /** A chain that one version lacks, though that has its handler and a site that may be its worker. */
  isOnlySeen?: boolean;
  /** For a new chain, the removed ones that did much the same work. For a removed chain, `successors` are the new ones. */
  predecessors?: Chain[];
  successors?: Chain[];
  /** The ids of findings that the earlier report lacks, in code that the change leaves as it was. */
  unprompted?: string[];
  steps?: StepChanges;
  /** With `unanalysed`, in place of `steps`. They hold only for what rests on none of those files. */
  partialSteps?: StepChanges;
  /** For each version, the fields that its worker reads unguarded and does its work without. */
  incidentalFields?: Record<Side, string[]>;
  /** The questions about code that has begun to start an old job. */
  waysIn?: Question[];
  /** Files that one version could not analyse, and that may be the only reason why the two differ. */
  unanalysed?: string[];
}

/** One chain under review, with all that its items are made from. */
export interface Subject {
  chain: Chain;
  report: Report;
  findings: Finding[];
  change?: ChainChange;
  ownersOf(file: string): readonly string[] | undefined;
  /** The tests that import a handler. */
  tests: Place[];
}

/** With its library, where another library has a chain of the same name. */
export function titleOf({ chain, report }: Subject): string {
  const title = chainTitle(chain);
  const hasTwin = report.chains.some((other) => other.library !== chain.library && chainTitle(other) === title);
  return hasTwin ? `${title} (${chain.library})` : title;
}

export function findingsOf(report: Report, chain: string): Finding[] {
  return report.findings.filter((finding) => finding.chain === chain || finding.otherChains?.includes(chain));
}

/** A warning has said it already, so a check would only repeat it. */
export function isReported({ findings }: Subject, rule: RuleId, at?: Place): boolean {
  const isThere = (finding: Finding): boolean => !at || (finding.file === at.file && finding.line === at.line);
  return findings.some((finding) => finding.rule === rule && finding.severity !== 'info' && isThere(finding));
}

/** The policy with the most tries, as that is the one that repeats the most. */
export function widestPolicy(chain: Chain): RetryPolicy | undefined {
  const width = ({ attempts }: RetryPolicy): number => attempts.value ?? (attempts.unlimited ? Number.MAX_SAFE_INTEGER : 1.5);
  return chain.producers.map((producer) => producer.retry).sort((a, b) => width(b) - width(a))[0];
}

export function isRetried(policy: RetryPolicy | undefined): policy is RetryPolicy {
  return policy !== undefined && (policy.attempts.unlimited === true || (policy.attempts.value ?? 0) > 1);
}

export function sentFields(chain: Chain): SentField[] {
  return uniqueBy(
    chain.producers.flatMap((producer) => producer.payload?.fields ?? []),
    (field) => field.name,
  );
}

/** One read of each field, a required one where there is any. */
export function readFields(chain: Chain): ReadField[] {
  const sure = (chain.reads ?? []).filter((read) => !read.possible);
  return uniqueBy(
    sure.toSorted((a, b) => Number(b.required) - Number(a.required)),
    (read) => read.name,
  );
}

/** Whether some producer surely leaves the field out. */
export function surelyLacks(chain: Chain, field: string): boolean {
  return chain.producers.some((producer) => sends(producer.payload, field) === 'no');
}

export function sends(payload: Chain['producers'][number]['payload'], field: string): 'yes' | 'no' | 'unknown' {
  if (!payload) return 'unknown';
  if (payload.fields.some(({ name }) => name === field || name.startsWith(`${field}.`))) return 'yes';
  // A value that is passed on whole may hold any field.
  const opaque = payload.fields
    .filter(({ name }) => !payload.fields.some((inner) => inner.name.startsWith(`${name}.`)))
    .map(({ name }) => name);
  return [...payload.open, ...opaque].some((name) => name === '' || field.startsWith(`${name}.`)) ? 'unknown' : 'no';
}

/** Whether the report from before a change had this finding, and no milder. */
export function wasFound(finding: Finding, base: Report, now: Report, change?: Pick<ChainChange, 'before'>): boolean {
  const earlier = base.findings.filter((old) => old.rule === finding.rule && (old.severity !== 'info' || finding.severity === 'info'));
  const chainsOf = ({ chain, otherChains = [] }: Finding): string[] => [chain, ...otherChains];
  const chains = [...chainsOf(finding), change?.before?.id];
  // An id holds the names of a chain and a function. After a rename, one id is gone from the file and another has come.
  const isRenamed = (old: Finding): boolean =>
    old.file === finding.file && chainsOf(old).some((id) => chains.includes(id)) && !now.findings.some(({ id }) => id === old.id);
  const newcomers = (): Finding[] =>
    now.findings.filter(({ id, rule, file }) => rule === finding.rule && file === finding.file && !earlier.some((old) => old.id === id));
  const gone = (): Finding[] => earlier.filter((old) => old.file === finding.file && !now.findings.some(({ id }) => id === old.id));
  // A job that had no worker still has none when its queue gets one for other jobs.
  const hadNoWorker = (old: Finding): boolean => old.rule === 'no-consumer' && old.file === finding.file && chains.includes(old.chain);
  if (finding.rule === 'unhandled-job-name' && base.findings.some(hadNoWorker)) return true;
  // A cause that shows at several places is reported at the first, which may be another one now.
  const idsOf = ({ id, formerIds = [] }: Finding): string[] => [id, ...formerIds];
  const isSame = (old: Finding): boolean => idsOf(old).includes(finding.id) || idsOf(finding).includes(old.id);
  // Code that moves to another file takes its fault along.
  const hasMoved = (old: Finding): boolean =>
    old.file !== finding.file &&
    JSON.stringify(old.message) === JSON.stringify(finding.message) &&
    chainsOf(old).some((id) => chains.includes(id)) &&
    !now.findings.some(({ id }) => id === old.id);
  return earlier.some(isSame) || earlier.some(hasMoved) || (earlier.some(isRenamed) && newcomers().length <= gone().length);
}
