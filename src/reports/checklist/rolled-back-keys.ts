// A new job id that is meant to keep a retry from enqueueing twice, and is made from a row that the failed try takes back.
import type { Chain } from '../../model/chain';
import type { Effect } from '../../model/worker';
import { ingredientsOf, subexpressionsOf } from '../../syntax/expressions';
import { placeOf } from '../../syntax/place';
import type { Expr } from '../../syntax/tree';
import { quote } from './code-tree';
import { ADDS_ROWS } from './deletions';
import type { CodeComparison } from './edited-code';
import { namedAt } from './phrase';
import { ask, type Question } from './question';
import { isRetried, widestPolicy } from './subject';
import { transactionOver } from './transactions';

export function rolledBackKeys(after: Chain, code: CodeComparison): Question[] {
  const tree = code.trees.after;
  if (!isRetried(widestPolicy(after))) return [];
  const enqueues = after.effects.filter(({ kind, file, possible }) => kind === 'enqueue' && !possible && code.differs(file));
  return enqueues.flatMap((enqueue) => {
    const call = tree.callAt(enqueue);
    const options = call?.args.slice(1).at(-1);
    const key = options?.kind === 'object' && call?.args.length === 3 ? options.properties.find(({ name }) => name === 'jobId') : undefined;
    const transaction = transactionOver(enqueue, tree)?.expr;
    if (!call || !key || !transaction || code.hasText('before', enqueue.file, quote(call.fn.module, key))) return [];
    const earlier = after.effects.filter((one) => one.order < enqueue.order && transactionOver(one, tree)?.expr === transaction);
    const insertOf = (id: Expr): Effect[] => {
      const made = ingredientsOf(id);
      const tables = earlier.filter((one) => made.some((part) => part === tree.callAt(one))).flatMap(({ target }) => target ?? []);
      return earlier.filter(({ kind, name, target = '' }) => kind === 'database' && ADDS_ROWS.test(name) && tables.includes(target));
    };
    const ids = subexpressionsOf(key.value).filter((part) => part.kind === 'member' && part.name === 'id');
    const [found] = ids.flatMap((id) => insertOf(id).map((insert) => ({ id, insert })));
    if (!found) return [];
    const id = { ...placeOf(call.fn.module, found.id), name: quote(call.fn.module, found.id) };
    return [ask('effect', 'review.rolledBackKey', { id: namedAt(id), insert: namedAt(found.insert) })];
  });
}
