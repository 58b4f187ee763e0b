import { callsIn } from '../../deployment/sql-calls';
import type { Flow } from '../../flow';
import { filesNaming } from '../../index/searches';
import { startOf } from '../../syntax/place';
import type { Call, Expr, Fn, Module, Span } from '../../syntax/tree';

// SQL that JavaScript migrations hold. What defines a function is read with the SQL files, since a later definition replaces it.

const DEFINES = /\b(create\s+(or\s+replace\s+)?(constraint\s+)?(function|procedure|trigger)|drop\s+(function|procedure))\b/i;

export const SQL_WORDS = ['add_job', 'add_jobs', 'task_identifier'];

/** Knex, Sequelize, TypeORM, Kysely and node-pg-migrate all call the way back `down`. */
export const isRollback = (fn: Fn | undefined): boolean => fn !== undefined && (fn.home?.name === 'down' || isRollback(fn.parent));

/** The string that a call is given first, where it is written out, at the call or in a constant. */
export function writtenSql({ args: [first] }: Call): Expr | undefined {
  const written = first?.kind === 'ref' ? first.binding?.definitions[0]?.value : first;
  return written?.kind === 'literal' || written?.kind === 'template' ? written : undefined;
}

/** A string's code between its quotes, with the offsets that it has in its file. */
export function sqlText(module: Module, span: Span): { text: string; start: number } {
  const start = startOf(module, span) + 1;
  return {
    start,
    text: module.text
      .slice(start, span.end - 1)
      .replace(/\\(['"])/g, ' $1')
      .replace(/\\[nrt]/g, '  '),
  };
}

export function definesRoutines(call: Call): boolean {
  const written = writtenSql(call);
  return written !== undefined && DEFINES.test(sqlText(call.fn.module, written).text);
}

function definitionsIn(module: Module): string {
  const written = new Set(
    module.calls.filter((call) => !isRollback(call.fn) && definesRoutines(call)).flatMap((call) => writtenSql(call) ?? []),
  );
  return [...written]
    .sort((a, b) => a.start - b.start)
    .map((span) => sqlText(module, span))
    .reduce((sql, { text, start }) => `${sql}${module.text.slice(sql.length, start).replace(/[^\n]/g, ' ')}${text};`, '');
}

/** For each file that defines a function that adds jobs, or names such a function: its text with all but that SQL blanked out. */
export function embeddedSql(flow: Flow): Map<string, string> {
  const found = new Map<string, string>();
  const read = (words: readonly string[]): void => {
    for (const file of words.flatMap((word) => filesNaming(flow, word)).filter((file) => !found.has(file))) {
      const module = flow.module(file);
      found.set(file, module ? definitionsIn(module) : '');
    }
  };
  read(SQL_WORDS);
  read(
    [...found.values()].flatMap((sql) =>
      callsIn(sql).calls.flatMap(({ name, row, within }) => (within && (row || SQL_WORDS.includes(name)) ? [within.name] : [])),
    ),
  );
  return new Map([...found].filter(([, sql]) => sql !== ''));
}
