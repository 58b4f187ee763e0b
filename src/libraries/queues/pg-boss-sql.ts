import { callsIn, type SqlToken } from '../../deployment/sql-calls';
import { payloadOf, valueOf } from '../../deployment/sql-values';
import { ApiValue, constant, known, type ApiCall } from '../../flow';
import { definesRoutines, isRollback } from './graphile-migrations';
import { queryOf, sqlPayload, sqlTerm } from './sql-query';

/** The options of `send` that are columns of the job table. From version 10 their names have underscores. */
const OPTIONS = ['retryLimit', 'retryDelay', 'retryBackoff', 'singletonKey'];

export interface InsertedJob {
  name: ApiValue;
  data: ApiValue;
  options: ApiValue;
}

/** The jobs that a query inserts into `pgboss.job`, as code does that wants them in its own transaction. */
export function insertedJobs(call: ApiCall): InsertedJob[] {
  if (isRollback(call.node.fn) || definesRoutines(call.node)) return [];
  const { flow } = call;
  const { text, parameter } = queryOf(call);
  const termOf = (tokens: SqlToken[]): ApiValue =>
    tokens.length === 1 && tokens[0]?.kind === 'word' && /^(true|false)$/.test(tokens[0].text)
      ? ApiValue.of(flow, tokens[0].text === 'true')
      : sqlTerm(flow, valueOf(tokens), parameter);
  return callsIn(text).calls.flatMap(({ name, schema, args, row }) => {
    if (!row || name !== 'job' || schema !== 'pgboss') return [];
    const column = (wanted: string): SqlToken[] | undefined =>
      row[args.findIndex(([first]) => first?.text.replaceAll('_', '').toLowerCase() === wanted.toLowerCase())];
    const slots = OPTIONS.flatMap((option) => {
      const tokens = column(option);
      return tokens ? [{ key: constant(option), value: known(termOf(tokens).values) }] : [];
    });
    const options = new ApiValue(flow, () => [{ kind: 'table', slots, isMap: false }]);
    return [{ name: termOf(column('name') ?? []), data: sqlPayload(flow, payloadOf(column('data'))), options }];
  });
}
