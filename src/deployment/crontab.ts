import type { Place } from '../model/place';
import { nameOf } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';

/** One line of a Graphile Worker crontab. Its times are in UTC. */
export interface CrontabEntry {
  task: string;
  cron: string;
  /** In the text, from 1. The column is the task's. */
  line: number;
  column: number;
  maxAttempts?: number;
  jobKey?: string;
  queueName?: string;
  payloadFields: string[];
}

const ENTRY = /^(\s*((?:[\d*/,-]+\s+){5}))([_a-zA-Z][\w:/-]*)(?:\s+\?(\S+))?(?:\s+(\{.*\}))?\s*$/;

export function crontabEntries(text: string): CrontabEntry[] {
  return text.split('\n').flatMap((line, index) => {
    const [, lead = '', cron = '', task, query, payload] = ENTRY.exec(line) ?? [];
    if (task === undefined) return [];
    const options = new URLSearchParams(query);
    const max = options.get('max') ?? '';
    return [
      {
        task,
        cron: cron.trim().replace(/\s+/g, ' '),
        line: index + 1,
        column: lead.length + 1,
        maxAttempts: /^\d+$/.test(max) ? Number(max) : undefined,
        jobKey: options.get('jobKey') ?? undefined,
        queueName: options.get('queue') ?? undefined,
        payloadFields: payload === undefined ? [] : keysOf(payload),
      },
    ];
  });
}

/** The entries of every file named `crontab`, in packages that depend on Graphile Worker. */
export function crontabSchedules(workspace: Workspace): (CrontabEntry & { at: Place })[] {
  return workspace
    .files()
    .filter((file) => /(^|\.)crontab(\.txt)?$/.test(nameOf(file)) && workspace.versionOf(file, 'graphile-worker') !== undefined)
    .flatMap((file) =>
      crontabEntries(workspace.read(file) ?? '').map((entry) => ({ ...entry, at: { file, line: entry.line, column: entry.column } })),
    );
}

/** The top-level keys of a JSON5 object, whose keys need no quotes. */
function keysOf(payload: string): string[] {
  const keys: string[] = [];
  let depth = 0;
  for (const [token, key] of payload.matchAll(/("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|[\w$]+)\s*:?|[{}[\]]/g)) {
    if (key === undefined) depth += '{['.includes(token) ? 1 : -1;
    else if (depth === 1 && token.endsWith(':')) keys.push(key.replace(/^['"]|['"]$/g, ''));
  }
  return keys;
}
