import type { Place } from '../model/place';
import type { Workspace } from '../workspace/workspace';
import {
  busNamed,
  jsonIn,
  merged,
  resourceAt,
  SQS_BATCH_SIZE,
  type Infrastructure,
  type Resource,
  type Subscription,
} from './infrastructure';
import { functionsIn, sqsQueues, type LambdaFunction } from './lambdas';
import type { Stack } from './stack';
import { child, entriesOf, itemsOf, textAt, type YamlNode } from './yaml';

// The subscriptions, rules and schedules of CloudFormation, SAM and Serverless files.

type Wiring = Omit<Subscription, 'at' | 'fn'>;

const topicIn = (stack: Stack, node: YamlNode | undefined): Resource => ({ service: 'sns', name: stack.text(node).replace(/^.*:/, '') });
const busIn = (stack: Stack, node: YamlNode | undefined): Resource => busNamed(node && stack.text(node));

const policyIn = (
  stack: Stack,
  node: YamlNode | undefined,
  [policy, scope] = ['FilterPolicy', 'FilterPolicyScope'],
): Pick<Subscription, 'filter' | 'filtersBody'> => ({
  filter: jsonIn(stack.follow(child(node, policy))),
  filtersBody: textAt(node, scope) === 'MessageBody',
});

const onTime = (stack: Stack, expression: YamlNode | undefined, name: string): Wiring => ({
  source: busNamed(undefined),
  schedule: { expression: stack.text(expression), name },
});

function samEvent(stack: Stack, event: YamlNode, name: string): Wiring[] {
  const properties = child(event, 'Properties');
  switch (textAt(event, 'Type')) {
    case 'SNS':
      return [{ source: topicIn(stack, child(properties, 'Topic')), ...policyIn(stack, properties) }];
    case 'EventBridgeRule':
    case 'CloudWatchEvent':
      return [{ source: busIn(stack, child(properties, 'EventBusName')), filter: jsonIn(child(properties, 'Pattern')) }];
    case 'Schedule':
    case 'ScheduleV2':
      return [onTime(stack, child(properties, 'Schedule') ?? child(properties, 'ScheduleExpression'), name)];
    default:
      return [];
  }
}

function serverlessEvent(stack: Stack, event: YamlNode, name: string): Wiring[] {
  const [kind, node] = entriesOf(event)[0] ?? [];
  const schedule = kind === 'schedule' ? (child(node, 'rate') ?? node) : kind === 'eventBridge' ? child(node, 'schedule') : undefined;
  if (schedule) return itemsOf(schedule).map((expression) => onTime(stack, expression, name));
  if (kind === 'sns')
    return [
      {
        source: topicIn(stack, child(node, 'arn') ?? child(node, 'topicName') ?? node),
        ...policyIn(stack, node, ['filterPolicy', 'filterPolicyScope']),
      },
    ];
  const pattern = child(node, kind === 'eventBridge' ? 'pattern' : 'event');
  return kind === 'eventBridge' || kind === 'cloudwatchEvent'
    ? [{ source: busIn(stack, child(node, 'eventBus')), filter: jsonIn(stack.follow(pattern)) }]
    : [];
}

function eventsOf(stack: Stack, fn: LambdaFunction): Subscription[] {
  const declared = [
    ...entriesOf(fn.node, 'Properties', 'Events').map(([, event]) => ({ event, wiring: samEvent(stack, event, fn.name) })),
    ...stack.items(child(fn.node, 'events')).map((event) => ({ event, wiring: serverlessEvent(stack, event, fn.name) })),
  ];
  return [
    ...fn.events.map(({ at, queue, maximumConcurrency, reportsBatchFailures, batchSize, setsBatchSize }) => ({
      batchSize: setsBatchSize ? batchSize?.value : SQS_BATCH_SIZE,
      source: { service: 'sqs', name: queue },
      at,
      fn,
      concurrency: maximumConcurrency?.value,
      reportsBatchFailures,
    })),
    ...declared.flatMap(({ event, wiring }) => wiring.map((one) => ({ ...one, at: event.at, fn }))),
  ];
}

function resourceWiring(stack: Stack, functions: readonly LambdaFunction[]): Subscription[] {
  const to = (wiring: Wiring, at: Place, endpoint: YamlNode | undefined): Subscription[] => {
    const text = stack.text(endpoint);
    const [fn, target] = [functions.find(({ logicalId }) => text.endsWith(`:function:${logicalId}`)), resourceAt(text)];
    return fn || target ? [{ ...wiring, at, fn, target }] : /^https?:/.test(text) ? [{ ...wiring, at, url: text }] : [];
  };
  return [...stack.resources].flatMap(([id, resource]) => {
    const property = (...path: string[]): YamlNode | undefined => child(resource, 'Properties', ...path);
    switch (textAt(resource, 'Type')) {
      case 'AWS::SNS::Subscription':
        return to({ source: topicIn(stack, property('TopicArn')), ...policyIn(stack, property()) }, resource.at, property('Endpoint'));
      case 'AWS::SNS::Topic':
        return itemsOf(property('Subscription')).flatMap((item) =>
          to({ source: { service: 'sns', name: stack.queueName(id) } }, item.at, child(item, 'Endpoint')),
        );
      case 'AWS::Events::Rule':
      case 'AWS::Scheduler::Schedule': {
        const wiring = property('ScheduleExpression')
          ? onTime(stack, property('ScheduleExpression'), id)
          : { source: busIn(stack, property('EventBusName')), filter: jsonIn(property('EventPattern')) };
        return itemsOf(property('Targets') ?? property('Target')).flatMap((target) => to(wiring, target.at, child(target, 'Arn')));
      }
      default:
        return [];
    }
  });
}

export function templateInfrastructure(workspace: Workspace, stacks: Stack[]): Infrastructure {
  return merged(
    stacks.map((stack) => {
      const functions = functionsIn(workspace, stack);
      return {
        functions,
        queues: sqsQueues(workspace, [stack]).map(({ name, at, maxReceiveCount, deadLetter, visibilityTimeoutSeconds }) => ({
          service: 'sqs',
          name,
          at,
          maxDeliveries: maxReceiveCount,
          deadLetter: deadLetter && { name: deadLetter.queue, at: deadLetter.at },
          visibilitySeconds: visibilityTimeoutSeconds,
        })),
        subscriptions: [...functions.flatMap((fn) => eventsOf(stack, fn)), ...resourceWiring(stack, functions)],
        variables: functions.flatMap(({ file: entry, queueVariables, environment }) => [
          ...queueVariables.map(({ name, queue }) => ({ name, entry, resource: { service: 'sqs', name: queue } })),
          ...environment.flatMap(([name, value]) => {
            const text = stack.text(value);
            // A bus is often given by its bare name.
            const resource = resourceAt(text) ?? (/^[\w.*-]*[a-z][\w.*-]*$/i.test(text) ? busNamed(text) : undefined);
            return resource && resource.service !== 'sqs' ? [{ name, entry, resource }] : [];
          }),
        ]),
      };
    }),
  );
}
