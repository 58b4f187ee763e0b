import {
  busNamed,
  jsonIn,
  merged,
  resourceAt,
  SQS_BATCH_SIZE,
  type CloudFunction,
  type Infrastructure,
  type ManagedQueue,
  type Resource,
  type ResourceVariable,
  type Subscription,
} from '../../deployment/infrastructure';
import { handlerOf } from '../../deployment/lambdas';
import { terraformRoots, type TerraformInstance } from '../../deployment/terraform';
import { child, entriesOf, itemsOf, numberIn, textAt, textsOf, type YamlNode } from '../../deployment/yaml';
import { guessEntry } from '../../heuristics/function-entry';
import { fieldsOf } from '../../workspace/json';
import { folderOf, joinPath } from '../../workspace/paths';
import type { Workspace } from '../../workspace/workspace';
import { attributeFilter } from '../filters';

const WANTED =
  /aws_(lambda_event_source_mapping|sns_topic_subscription|cloudwatch_event_target|scheduler_schedule|sqs_queue")|event_source_mapping|google_pubsub_|azurerm_servicebus_/;
const OUTPUT = /^module:(.*)#(.*)$/;

const text = (instance: TerraformInstance, key: string, ...path: string[]): string | undefined => textAt(instance.get(key), ...path);

/** What a remote module makes goes by the module's label. Its outputs for a dead-letter queue name another queue. */
function resourceIn(reference: string | undefined, service = '*'): Resource | undefined {
  const [, label, output = ''] = OUTPUT.exec(reference ?? '') ?? [];
  if (label === undefined) return resourceAt(reference ?? '');
  const told = /sqs|queue/.test(output) ? 'sqs' : /sns|topic/.test(output) ? 'sns' : service;
  return { service: told, name: /dlq|dead_letter/.test(output) ? `${label}-dlq` : label };
}

function functionOf(workspace: Workspace, instance: TerraformInstance, template: string): CloudFunction | undefined {
  const { type, keys, at, folder } = instance;
  const handlers =
    type === 'module' || type === 'aws_lambda_function'
      ? keys.filter((key) => /handler/.test(key)).flatMap((key) => text(instance, key) ?? [])
      : [];
  if (handlers.length === 0) return undefined;
  const code = text(instance, 'filename') ?? '*';
  const packed = code.startsWith('/') ? joinPath('', code.slice(1)) : joinPath(folder, code);
  const built =
    type === 'module' || /\*|\.zip$/.test(code)
      ? undefined
      : handlerOf(workspace, workspace.has(packed) ? folderOf(packed) : packed, handlers[0] ?? '', []);
  const paths = keys
    .filter((key) => /dir|path|folder|file|source_code|s3_key/.test(key))
    .flatMap((key) => itemsOf(instance.get(key)))
    .flatMap((node) => node.text ?? textAt(node, 'path') ?? []);
  const entry = built?.file ? built : guessEntry(workspace, instance.name(), paths, handlers);
  const environment = type === 'module' ? undefined : child(instance.get('environment'), 'variables');
  const isWhole = type !== 'module' && !environment?.isPartial;
  return {
    name: instance.name(),
    at,
    template,
    file: undefined,
    exportName: 'handler',
    ...entry,
    timeoutSeconds: numberIn(instance.get('timeout')),
    variables: isWhole ? entriesOf(environment).map(([name, value]) => ({ name, text: value.text ?? '*', at: value.at })) : undefined,
  };
}

function variablesOf(instance: TerraformInstance, entry: string | undefined): ResourceVariable[] {
  const maps =
    instance.type === 'module'
      ? instance.keys.filter((key) => /env/.test(key)).map((key) => instance.get(key))
      : [child(instance.get('environment'), 'variables')];
  const containers =
    instance.type === 'aws_ecs_task_definition'
      ? itemsOf(instance.get('container_definitions')).flatMap((container) => itemsOf(container, 'environment'))
      : [];
  const given = [
    ...maps.flatMap((map) => entriesOf(map)).map(([name, value]) => [name, value.text]),
    ...containers.map((one) => [textAt(one, 'name'), textAt(one, 'value')]),
  ];
  return given.flatMap(([name, value = '']) => {
    const resource = resourceIn(value) ?? (/^[\w.*-]*[a-z][\w.*-]*$/i.test(value) ? busNamed(value) : undefined);
    return name !== undefined && resource ? [{ name, resource, entry }] : [];
  });
}

function queuesOf(instance: TerraformInstance, all: readonly TerraformInstance[]): ManagedQueue[] {
  const { type, at } = instance;
  const letter = (node: YamlNode | undefined): ManagedQueue['deadLetter'] =>
    node?.text && node.text !== '*' ? { name: resourceIn(node.text)?.name ?? node.text.replace(/^.*\//, ''), at: node.at } : undefined;
  switch (type) {
    case 'aws_sqs_queue': {
      const apart = all.find(
        (other) => other.type === 'aws_sqs_queue_redrive_policy' && resourceIn(text(other, 'queue_url'))?.name === instance.name(),
      );
      const redrive = (apart ?? instance).get('redrive_policy');
      const written = fieldsOf(jsonIn(redrive));
      const field = (key: string): YamlNode | undefined =>
        child(redrive, key) ?? (redrive && written[key] !== undefined ? { at: redrive.at, text: String(written[key]) } : undefined);
      return [
        {
          service: 'sqs',
          name: instance.name(),
          at,
          maxDeliveries: numberIn(field('maxReceiveCount')),
          deadLetter: letter(field('deadLetterTargetArn')),
          visibilitySeconds: numberIn(instance.get('visibility_timeout_seconds')),
        },
      ];
    }
    case 'google_pubsub_subscription': {
      const policy = instance.get('dead_letter_policy');
      return [
        {
          service: 'pubsub',
          name: instance.name(),
          at,
          maxDeliveries: policy && (numberIn(policy, 'max_delivery_attempts') ?? { value: 5, at: policy.at }),
          deadLetter: letter(child(policy, 'dead_letter_topic')),
        },
      ];
    }
    case 'azurerm_servicebus_queue':
    case 'azurerm_servicebus_subscription':
      return [
        {
          service: 'service-bus',
          name: type.endsWith('queue') ? instance.name() : (text(instance, 'topic_id') ?? '*'),
          at,
          maxDeliveries: numberIn(instance.get('max_delivery_count')),
          deadLetter: letter(instance.get('forward_dead_lettered_messages_to')),
        },
      ];
    default:
      return [];
  }
}

function subscriptionsOf(
  instance: TerraformInstance,
  all: readonly TerraformInstance[],
  functions: ReadonlyMap<string, CloudFunction>,
): Subscription[] {
  const { type, at } = instance;
  const to = (wiring: Omit<Subscription, 'at'> | undefined, reference = ''): Subscription[] => {
    const fn = functions.get(reference.replace(OUTPUT, 'module.$1')) ?? [...functions.values()].find(({ name }) => name === reference);
    const [target, url] = fn ? [] : /^https?:/.test(reference) ? [undefined, reference] : [resourceIn(reference, 'sqs')];
    return wiring && (fn ?? target ?? url) ? [{ ...wiring, at, fn, target, url }] : [];
  };
  const mapping = (get: (key: string) => YamlNode | undefined): Omit<Subscription, 'at'> | undefined => {
    const source = resourceIn(get('event_source_arn')?.text);
    const reportsBatchFailures = textsOf(get('function_response_types')).includes('ReportBatchItemFailures');
    return source?.service === 'sqs'
      ? {
          source,
          reportsBatchFailures,
          batchSize: get('batch_size') ? Number(get('batch_size')?.text) || undefined : SQS_BATCH_SIZE,
          concurrency: numberIn(get('scaling_config'), 'maximum_concurrency')?.value,
        }
      : undefined;
  };
  const onTime = (rule: TerraformInstance): Subscription['schedule'] =>
    rule.get('schedule_expression') ? { expression: text(rule, 'schedule_expression') ?? '*', name: rule.name() } : undefined;
  switch (type) {
    case 'aws_lambda_event_source_mapping':
      return to(mapping(instance.get), text(instance, 'function_name'));
    case 'module':
      return entriesOf(instance.get('event_source_mapping')).flatMap(([, node]) =>
        to(
          mapping((key) => child(node, key)),
          instance.address,
        ),
      );
    case 'aws_sns_topic_subscription': {
      const source = resourceIn(text(instance, 'topic_arn'), 'sns');
      return to(
        source && {
          source,
          filter: jsonIn(instance.get('filter_policy')),
          filtersBody: text(instance, 'filter_policy_scope') === 'MessageBody',
        },
        text(instance, 'endpoint'),
      );
    }
    case 'aws_cloudwatch_event_target': {
      const rule = all.find(
        (other) => other.type === 'aws_cloudwatch_event_rule' && [other.address, other.name()].includes(text(instance, 'rule') ?? ''),
      );
      const bus = rule && text(rule, 'event_bus_name');
      return to(
        rule && {
          source: { ...busNamed(bus), ...(OUTPUT.test(bus ?? '') && resourceIn(bus, 'eventbridge')) },
          filter: jsonIn(rule.get('event_pattern')),
          schedule: onTime(rule),
        },
        text(instance, 'arn'),
      );
    }
    case 'aws_scheduler_schedule':
      return to({ source: busNamed(undefined), schedule: onTime(instance) }, text(instance, 'target', 'arn'));
    case 'google_pubsub_subscription': {
      const source = { service: 'pubsub', name: (text(instance, 'topic') ?? '*').replace(/^.*\//, '') };
      return [
        {
          source,
          at,
          target: { service: 'pubsub', name: instance.name() },
          url: text(instance, 'push_config', 'push_endpoint'),
          filter: attributeFilter(text(instance, 'filter')),
        },
      ];
    }
    default:
      return [];
  }
}

export function terraformInfrastructure(workspace: Workspace): Infrastructure {
  const found = merged(
    terraformRoots(workspace, WANTED).map((all) => {
      const template = all[0]?.at.file ?? '';
      const functions = new Map(
        all.flatMap((instance) => [functionOf(workspace, instance, template) ?? []].flat().map((fn) => [instance.address, fn] as const)),
      );
      return {
        functions: [...functions.values()],
        queues: all.flatMap((instance) => queuesOf(instance, all)),
        subscriptions: all.flatMap((instance) => subscriptionsOf(instance, all, functions)),
        variables: all.flatMap((instance) => variablesOf(instance, functions.get(instance.address)?.file)),
      };
    }),
  );
  // A module has the same code in every root that calls it, though only one may say where that is.
  for (const fn of found.functions.filter(({ file }) => file === undefined)) {
    const twins = found.functions.filter(({ at, file }) => file !== undefined && at.file === fn.at.file && at.line === fn.at.line);
    const [twin] = twins;
    if (twin?.guess && twins.every(({ file, exportName }) => file === twin.file && exportName === twin.exportName))
      Object.assign(fn, { file: twin.file, exportName: twin.exportName, guess: twin.guess });
  }
  return found;
}
