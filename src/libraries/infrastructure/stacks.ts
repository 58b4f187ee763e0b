import {
  busNamed,
  merged,
  type CloudFunction,
  type Infrastructure,
  type ManagedQueue,
  type ResourceVariable,
  type Subscription,
} from '../../deployment/infrastructure';
import { ApiCall, ApiValue, evaluate, lineageOf, onlyString, targetsOf, type Flow, type Source } from '../../flow';
import { filesImporting, filesImportingPackage } from '../../index/module-graph';
import { filesNaming, filesReading } from '../../index/searches';
import { distinct } from '../../model/lists';
import type { Place } from '../../model/place';
import { defineQuery } from '../../query/define';
import { placeOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';
import { readCall, type CallReading } from '../calls';
import {
  asConstruct,
  CONSTRUCT_PACKAGES,
  countIn,
  definitionOf,
  FUNCTION_MADE,
  functionDefined,
  isConstruct,
  partsOf,
  RESOURCE_MADE,
  resourceNameOf,
  resourcesOf,
  secondsIn,
  type Definition,
} from './constructs';
import { WIRING, type Wire } from './wiring';

// Reads the stacks of CDK and SST with the evaluator.

const MESSAGING = ['Queue', 'Topic', 'SnsTopic', 'EventBus', 'Bus', 'Rule', 'Schedule', 'Cron'];
const METHODS = /^(add[A-Z]|subscribe)/;

function stackFiles(flow: Flow): string[] {
  const scoped = ['lambda', 'lambda-nodejs', 'lambda-event-sources', 'sqs', 'sns', 'events'].map((name) => `@aws-cdk/aws-${name}`);
  const importing = [...CONSTRUCT_PACKAGES, ...scoped].flatMap((name) => filesImportingPackage(flow, name));
  const components = filesReading(flow, 'sst', 'aws');
  // A file of SST 3 may only import a component from another and subscribe to it.
  const users = distinct([...importing, ...components, ...components.flatMap((file) => filesImporting(flow, file))]);
  // SST leaves bundles of the stacks behind.
  const files = users.filter((file) => !/(^|\/)\.sst\b/.test(file));
  const naming = new Set(files.length > 0 ? [...MESSAGING, 'addEventSource'].flatMap((name) => filesNaming(flow, name)) : []);
  return files.some((file) => naming.has(file)) ? files.sort() : [];
}

/** What a call is named after: the construct that it makes, under whatever name that is imported or extended, or its method. */
function nameOfCall(flow: Flow, call: Call): string | undefined {
  if (!call.isNew) return METHODS.test(call.name) && call.callee.kind === 'member' ? call.name : undefined;
  const callee = flow
    .query(() =>
      targetsOf(flow, call, flow.open(call.fn)).map(({ callee }) =>
        callee.kind === 'class' ? (lineageOf(flow, callee).external ?? callee) : callee,
      ),
    )
    .find(isConstruct);
  return callee?.path.replace(/^.*\./, '');
}

/** A method's receiver, or what a `new` makes. */
const selfOf = ({ flow, node, frame }: ApiCall): ApiValue =>
  asConstruct(new ApiValue(flow, () => evaluate(flow, !node.isNew && node.callee.kind === 'member' ? node.callee.object : node, frame)));

/** The `new` of a subclass, with the arguments that the construct itself gets. */
function ofConstruct(run: ApiCall): ApiCall {
  const made = run.node.isNew && !run.callee.values.some(isConstruct) ? selfOf(run).values.find(isConstruct) : undefined;
  return made?.last?.args ? new ApiCall(run.flow, run.node, run.frame, made, made.last.args) : run;
}

function subscriptionsAt(flow: Flow, call: Call, name: string): Subscription[] {
  const wires = Object.hasOwn(WIRING, name) ? WIRING[name] : undefined;
  if (!wires) return [];
  const read = (run: ApiCall): (Wire & { names: ApiValue[] })[] =>
    wires(ofConstruct(run), selfOf(run)).map((wire) => ({
      ...wire,
      names: [...(wire.source ? [resourceNameOf(wire.source)] : []), ...definitionOf(wire.target).names],
    }));
  return readCall(flow, call, read).flatMap(({ found: { source, service, target, at: own, settings }, at: outer }) =>
    flow.query(() => {
      const definition = definitionOf(target);
      const url = /^https?:/.test(target.patterns[0] ?? '') ? target.patterns[0] : undefined;
      const targets = resourcesOf(target);
      const isFunction = definition.made !== undefined || (definition.handler.isText && targets.length === 0 && !url);
      const ends = isFunction
        ? [{ fn: functionDefined(flow, definition, outer) }]
        : url
          ? [{ url }]
          : targets.map((resource) => ({ target: resource }));
      const at = own && outer === call ? placeOf(own.module, own.span) : placeOf(outer.fn.module, outer);
      return (source ? resourcesOf(source, service) : [busNamed(undefined)]).flatMap((from) =>
        ends.map((end) => ({ ...settings(), source: from, at, ...end })),
      );
    }),
  );
}

function queuesAt(flow: Flow, call: Call): ManagedQueue[] {
  return readCall(flow, call, (run) => [{ queue: selfOf(run), names: [resourceNameOf(selfOf(run))] }]).flatMap(({ found: { queue }, at }) =>
    flow.query(() => {
      const { props: given } = partsOf(queue, RESOURCE_MADE);
      const props = given.get('cdk.queue').isObject ? given.get('cdk.queue') : given;
      const redrive = props.get('deadLetterQueue').or(props.get('dlq'));
      const target = redrive.isObject ? redrive.get('queue') : redrive;
      const [letters] = resourcesOf(target);
      const place = placeOf(at.fn.module, at);
      // SST 3 gives up after three tries where it is told only the queue.
      const fallback = letters && queue.is(/^sst\.aws/) ? { value: 3, at: place } : undefined;
      return resourcesOf(queue).map((resource) => ({
        ...resource,
        at: place,
        maxDeliveries: (redrive.isObject ? countIn(redrive.get('maxReceiveCount').or(redrive.get('retry'))) : undefined) ?? fallback,
        deadLetter: letters && { name: letters.name, at: redrive.place ?? place },
        visibilitySeconds: secondsIn(props.get('visibilityTimeout')),
      }));
    }),
  );
}

/** The variables that a call gives to a function or a container, each as far as that call's own function knows it. */
function environmentAt(run: ApiCall): { key: ApiValue; value: ApiValue; at?: Source }[] {
  if (run.node.name === 'addEnvironment') return [{ key: run.arg(0), value: run.arg(1), at: run.frame.at(run.node) }];
  const props = ofConstruct(run).arg(-1);
  const holders = props.isObject ? [props, props.get('taskImageOptions'), props.get('consumer.function'), props.get('function')] : [];
  return holders.filter(({ isObject }) => isObject).flatMap((holder) => holder.get('environment').entries());
}

/** A value that a caller passes in is followed for itself, so that the other variables add no callers to ask. */
function variablesAt(
  flow: Flow,
  call: Call,
  { found: { run }, outcome }: CallReading<{ run: ApiCall }>,
  entry: string | undefined,
): ResourceVariable[] {
  return flow
    .query(() => environmentAt(run))
    .flatMap(({ key, value }) => {
      const again = (other: ApiCall): { key: ApiValue; value: ApiValue; names: ApiValue[] }[] =>
        environmentAt(other)
          .filter((one) => key.string === undefined || one.key.string === key.string)
          .map((one) => ({ ...one, names: [one.key, resourceNameOf(one.value)] }));
      const isOpen = flow.query(
        () =>
          key.string === undefined ||
          (value.isOpen && !value.isText && !value.values.some((one) => isConstruct(one) && !/queue|topic|bus/i.test(one.path))),
      );
      const readings = isOpen ? readCall(flow, call, again, outcome.context).map(({ found }) => found) : [{ key, value }];
      return readings.flatMap((one) =>
        flow.query(() =>
          one.key.string === undefined ? [] : resourcesOf(one.value).map((resource) => ({ name: one.key.string ?? '', resource, entry })),
        ),
      );
    });
}

/** `added` holds the variables of every `addEnvironment`, which may be any function's. */
function functionsAt(
  flow: Flow,
  call: Call,
  name: string,
  added: readonly { name: string | undefined; at: Place }[],
): Partial<Infrastructure>[] {
  const isFunction = FUNCTION_MADE.test(`${name}()`);
  const hasEnvironment =
    isFunction || /^(addEnvironment|addContainer|subscribe|Queue|Cron|Nextjs(Site)?|Remix(Site)?)$|Service$|Task$/.test(name);
  if (!hasEnvironment) return [];
  const read = (run: ApiCall): { run: ApiCall; definition: Definition; names: ApiValue[] }[] => {
    const definition = definitionOf(selfOf(run));
    return [{ run, definition, names: isFunction ? definition.names : [] }];
  };
  return readCall(flow, call, read).map((reading) => {
    const { definition, run } = reading.found;
    const fn = definition.made ? flow.query(() => functionDefined(flow, definition, reading.at)) : undefined;
    // SST adds variables of its own, and a spread that cannot be followed may hold any.
    const isWhole =
      flow.query(() => !definition.isSst && !definition.props.get('environment.\0').isGiven) &&
      added.every((one) => one.name !== undefined);
    const own = (): NonNullable<CloudFunction['variables']> => [
      ...added.map((one) => ({ name: one.name ?? '', text: '*', at: one.at })),
      ...environmentAt(run).map(({ key, value, at }) => ({
        name: key.string ?? '*',
        text: value.string ?? '*',
        at: at ? placeOf(at.module, at.span) : placeOf(call.fn.module, call),
      })),
    ];
    return {
      functions: fn && isFunction ? [{ ...fn, variables: isWhole ? flow.query(own) : undefined }] : [],
      variables: variablesAt(flow, call, reading, fn?.file),
    };
  });
}

export const stackInfrastructure = defineQuery({ onCycle: merged([]) }, (flow: Flow): Infrastructure => {
  const calls = stackFiles(flow)
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .flatMap((call) => [nameOfCall(flow, call) ?? []].flat().map((name) => ({ call, name })));
  const added = calls
    .filter(({ name }) => name === 'addEnvironment')
    .map(({ call }) => ({
      name: flow.query(() => call.args[0] && onlyString(evaluate(flow, call.args[0], flow.open(call.fn)))),
      at: placeOf(call.fn.module, call),
    }));
  const found = merged(
    calls.flatMap(({ call, name }) => [
      { subscriptions: subscriptionsAt(flow, call, name), queues: name === 'Queue' ? queuesAt(flow, call) : [] },
      ...functionsAt(flow, call, name, added),
    ]),
  );
  // SST defines most functions where it subscribes them.
  const inline = found.subscriptions
    .flatMap(({ fn }) => fn ?? [])
    .filter((fn) => !found.functions.some(({ file, exportName }) => file === fn.file && exportName === fn.exportName));
  return { ...found, functions: [...found.functions, ...inline] };
});
