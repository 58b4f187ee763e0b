import { ApiValue, each, force, invocationsOf, isOfPackage, tagAll, type ApiNode, type Flow, type Value, type Values } from '../../flow';
import type { ConsumerSpec, JobShape } from '../library';

// A Lambda function inside Middy's middleware: `middy(work).use(…)`, or `middy().use(…).handler(work)`.

const isExternal = (value: Value): value is ApiNode => value.kind === 'external';
const isMiddy = ({ package: from }: ApiNode): boolean => isOfPackage(from, ['@middy/core', 'middy']);

/** Also inside what another package made of it, as a tracer does. */
function chainsIn(flow: Flow, value: Value): ApiNode[] {
  if (!isExternal(value)) return [];
  if (isMiddy(value)) return [value];
  const given = value.path.endsWith('()') ? (value.last?.args ?? []) : [];
  return given
    .flatMap((arg) => force(flow, arg))
    .filter(isExternal)
    .filter(isMiddy);
}

/** The first arguments of a chain's calls that end in `step`, last first. */
const givenTo = (flow: Flow, chain: ApiNode, step: RegExp): Values[] =>
  invocationsOf(chain)
    .filter(({ path }) => step.test(path))
    .map(({ args }) => force(flow, args?.[0]));

function workIn(flow: Flow, value: Value): Values {
  const works = chainsIn(flow, value)
    .flatMap((chain) => givenTo(flow, chain, /^\w*\(\)$|\.handler\(\)$/)[0] ?? [])
    .filter(({ kind }) => kind === 'function' || kind === 'external');
  return works.length > 0 ? each(tagAll(works, value), (work) => workIn(flow, work)) : [value];
}

/** Powertools' parser, given an envelope, hands the function the payloads in place of the event. */
function shapeBehind(exported: ApiValue): JobShape | undefined {
  const { flow } = exported;
  const used = exported.values.flatMap((value) => chainsIn(flow, value)).flatMap((chain) => givenTo(flow, chain, /\.use\(\)$/).flat());
  const envelope = new ApiValue(flow, () => used)
    .items()
    .find(({ values }) => values.some((one) => one.kind === 'external' && isOfPackage(one.package, ['@aws-lambda-powertools/parser'])))
    ?.argumentOf(/^parser\(\)$/, 0)
    .get('envelope');
  if (envelope?.is(/^EventBridgeEnvelope$/)) return { payload: [''] };
  return envelope?.is(/^(Sqs|Sns|SnsSqs)Envelope$/) ? { payload: ['*', '0'] } : undefined;
}

/** The function that does the work of a Lambda function's export, and what it is handed where that is not the event. */
export const behindMiddleware = (exported: ApiValue): Pick<ConsumerSpec, 'handler' | 'shape'> => ({
  handler: new ApiValue(exported.flow, () => each(exported.values, (value) => workIn(exported.flow, value))),
  shape: exported.flow.query(() => shapeBehind(exported)),
});
