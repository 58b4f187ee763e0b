import type { Chain } from '../model/chain';
import type { Report } from '../model/report';

/** A report in which a number stands for that chain of the report before. Copying them all between threads takes longer than most edits. */
export type ReportDelta = Omit<Report, 'chains'> & { chains: (Chain | number)[] };

export function deltaOf(report: Report, before: Report | undefined): ReportDelta {
  const positions = new Map(before?.chains.map((chain, position) => [chain, position]));
  return { ...report, chains: report.chains.map((chain) => positions.get(chain) ?? chain) };
}

export function applyDelta(delta: ReportDelta, before: Report | undefined): Report {
  return { ...delta, chains: delta.chains.flatMap((chain) => (typeof chain === 'number' ? (before?.chains[chain] ?? []) : chain)) };
}
