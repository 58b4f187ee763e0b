import { ApiValue, constructionOf, force, lineageOf, type ApiCall, type Flow } from '../../flow';
import { groupBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { callsNamed, readCall } from '../calls';

// In CDK an id need only be unique in its scope, so each of your own constructs may call its queue `Queue`.

/** The ids of your own constructs around a resource, outermost first. A stack adds none: one for each stage holds the same queues. */
function idsOfScope(scope: ApiValue, seen = new Set<unknown>()): ApiValue[] {
  const { flow } = scope;
  const own = scope.values.find((value) => value.kind === 'instance');
  if (!own || seen.size === seen.add(own.at?.span).size || lineageOf(flow, own.of).external?.path !== 'Construct') return [];
  const { args = [] } = constructionOf(flow, own);
  const argument = (index: number): ApiValue => new ApiValue(flow, () => force(flow, args[index]));
  return [...idsOfScope(argument(0), seen), argument(1)];
}

const inScope = (scope: ApiValue, id: ApiValue): ApiValue => id.joined([...idsOfScope(scope), id], '');

/** The ids that several constructs give to a queue or a topic that has no name. */
const repeatedIds = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow): string[] => {
  const read = (call: ApiCall): { id: ApiValue; names: ApiValue[] }[] =>
    call.arg(2).get('queueName').or(call.arg(2).get('topicName')).isText
      ? []
      : [{ id: call.arg(1), names: [inScope(call.arg(0), call.arg(1))] }];
  const made = callsNamed(flow, ['aws-cdk-lib', '@aws-cdk/aws-sqs', '@aws-cdk/aws-sns'], ['Queue', 'Topic'])
    .flatMap((call) => readCall(flow, call, read))
    .map(({ found: { id, names } }) => flow.query(() => ({ id: id.string, whole: names[0]?.patterns.join() })));
  return [...groupBy(made, ({ id }) => id)].flatMap(([id, all]) =>
    id !== undefined && new Set(all.map(({ whole }) => whole)).size > 1 ? [id] : [],
  );
});

/** An id that others have too goes after those of the constructs around it, as in its logical id. */
export const uniqueId = (scope: ApiValue, id: ApiValue): ApiValue =>
  id.string !== undefined && idsOfScope(scope).length > 0 && repeatedIds(id.flow).includes(id.string) ? inScope(scope, id) : id;
