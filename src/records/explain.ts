import type { Chain } from '../model/chain';
import type { JobRecord } from '../model/job-record';
import type { DeclaredField, Report } from '../model/report';
import { causeOf, type Cause } from './cause';
import { compare, type Comparison } from './compare';
import { maskRecord, type MaskedRecord } from './mask';
import { chainsFor } from './match';
import { chainsForLogged } from './match-logged';
import type { Reading } from './read';
import { wholeError, type Unreadable } from './record';
import { StackMap } from './stack';

/** What records are held against. */
export interface Code {
  report: Report;
  sourceFiles: readonly string[];
  declaredPayload(chain: string): DeclaredField[] | Promise<DeclaredField[]>;
}

/** Records of one chain with one cause. The first stands for them all. */
export interface Group {
  /** The ids of the chains that fit. There is a comparison only where that is one. */
  chains: string[];
  count: number;
  ids: string[];
  record: MaskedRecord;
  comparison?: Comparison;
  cause?: Cause;
}

export interface Explanation {
  schemaVersion: 1;
  /** The largest first. */
  groups: Group[];
  unreadable: Unreadable[];
}

function maskedFor(record: JobRecord, chains: readonly Chain[]): MaskedRecord {
  const fields = chains.flatMap(({ producers }) => producers).flatMap(({ payload }) => payload?.fields ?? []);
  return maskRecord(record, new Set(fields.filter(({ secret }) => secret).map(({ name }) => name)));
}

/** An error without what differs from job to job: ids, paths and numbers, except an HTTP status. */
function signatureOf(error: string): string {
  return error.slice(0, 300).replace(/\S*[@/]\S*|[\w-]*\d[\w-]*/g, (part) => (/^[45]\d\d$/.test(part) ? part : '#'));
}

function keyOf({ chains, record, cause }: Group): string {
  const names = chains.length === 0 ? [record.libraries, record.queue, record.job] : chains;
  const isSaidByCause = cause !== undefined && cause.names.length > 0 && cause.kind !== 'remote';
  return JSON.stringify([
    names,
    cause?.kind,
    cause?.names,
    isSaidByCause ? '' : signatureOf(wholeError(record.failures.at(-1) ?? { error: '' })),
    record.state === 'completed',
  ]);
}

/** Finds each record's chain and cause. Secrets are masked before anything else reads the record. `chosen` settles a record that fits several. */
export async function explain({ records, unreadable }: Reading, code: Code, chosen: readonly string[] = []): Promise<Explanation> {
  const stacks = new StackMap(code.sourceFiles);
  const declared = new Map<string, DeclaredField[]>();
  const groups = new Map<string, Group>();
  for (const raw of records) {
    const fitting = (raw.isLogged ? chainsForLogged : chainsFor)(raw, code.report.chains, stacks);
    // A log may say too little to fit any chain.
    const picked = (raw.isLogged && fitting.length === 0 ? code.report.chains : fitting).filter(({ id }) => chosen.includes(id));
    const chains = picked.length > 0 ? picked : fitting;
    const record = maskedFor(raw, chains);
    const group: Group = { chains: chains.map(({ id }) => id), count: 0, ids: [], record };
    const [chain] = chains;
    if (chain && chains.length === 1) {
      if (!declared.has(chain.id)) declared.set(chain.id, await code.declaredPayload(chain.id));
      group.comparison = compare(record, chain, declared.get(chain.id) ?? [], stacks);
      group.cause = causeOf(record, chain, group.comparison);
    }
    const key = keyOf(group);
    const joined = groups.get(key) ?? group;
    groups.set(key, joined);
    joined.count += 1;
    if (record.id !== undefined) joined.ids.push(record.id);
  }
  return { schemaVersion: 1, groups: [...groups.values()].sort((a, b) => b.count - a.count), unreadable };
}
