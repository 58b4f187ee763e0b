import type { Place } from '../model/place';
import { folderOf, joinPath, nameOf } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { entryNamed } from './bundler-entries';
import type { CloudFunction } from './infrastructure';
import { manifestsOf } from './manifests';
import { intrinsic, Stack } from './stack';
import { child, entriesOf, itemsOf, startOf, textAt, textsOf, yamlOf, type NumberAt, type YamlNode } from './yaml';

export interface SqsEvent {
  /** The event in the template, which is the consumer's registration. */
  at: Place;
  queue: string;
  batchSize?: NumberAt;
  setsBatchSize: boolean;
  maximumConcurrency?: NumberAt;
  /** Without `ReportBatchItemFailures`, one failure sends the whole batch back. */
  reportsBatchFailures: boolean;
}

export interface LambdaFunction extends CloudFunction {
  /** The environment variables that hold a queue's URL, ARN or name. A condition can give one variable two queues. */
  queueVariables: { name: string; queue: string; at: Place }[];
  events: SqsEvent[];
  logicalId: string;
  /** Its declaration, and the environment that it gets there. */
  node: YamlNode;
  environment: [string, YamlNode][];
}

export interface SqsQueue {
  /** `QueueName`, else the logical id; stage and stack parts are `*`. */
  name: string;
  logicalId: string;
  at: Place;
  maxReceiveCount?: NumberAt;
  deadLetter?: { queue: string; at: Place };
  visibilityTimeoutSeconds?: NumberAt;
  delaySeconds?: NumberAt;
}

export function lambdaFunctions(workspace: Workspace): LambdaFunction[] {
  return stacksOf(workspace).flatMap((stack) => functionsIn(workspace, stack));
}

export const functionsIn = (workspace: Workspace, stack: Stack): LambdaFunction[] => [
  ...templateFunctions(workspace, stack),
  ...serverlessFunctions(workspace, stack),
];

export function sqsQueues(workspace: Workspace, stacks = stacksOf(workspace)): SqsQueue[] {
  return stacks.flatMap((stack) =>
    stack.ofType('AWS::SQS::Queue').map(([logicalId, resource]) => {
      const properties = child(resource, 'Properties');
      const redrive = child(properties, 'RedrivePolicy');
      const target = child(redrive, 'deadLetterTargetArn');
      const [deadLetter] = stack.queuesIn(target);
      return {
        name: stack.queueName(logicalId),
        logicalId,
        at: resource.at,
        maxReceiveCount: numberAt(stack, child(redrive, 'maxReceiveCount')),
        deadLetter: target && deadLetter !== undefined ? { queue: deadLetter, at: startOf(target) } : undefined,
        visibilityTimeoutSeconds: numberAt(stack, child(properties, 'VisibilityTimeout')),
        delaySeconds: numberAt(stack, child(properties, 'DelaySeconds')),
      };
    }),
  );
}

export function stacksOf(workspace: Workspace): Stack[] {
  const open = (file: string, isServerless: boolean): Stack[] =>
    yamlOf(workspace, file).documents.map((root) => new Stack(workspace, file, root, isServerless));
  const services = manifestsOf(workspace, 'serverless').flatMap((file) => open(file, true));
  const included = new Set(services.flatMap((stack) => [...stack.resources.values()].map(({ at }) => at.file)));
  return [
    ...services,
    ...manifestsOf(workspace, 'cloudformation')
      .filter((file) => !included.has(file))
      .flatMap((file) => open(file, false)),
  ];
}

function templateFunctions(workspace: Workspace, stack: Stack): LambdaFunction[] {
  const globals = child(stack.root, 'Globals', 'Function');
  return stack.ofType('AWS::Serverless::Function', 'AWS::Lambda::Function').map(([name, resource]) => {
    const properties = child(resource, 'Properties');
    const setting = (key: string): YamlNode | undefined => child(properties, key) ?? child(globals, key);
    const folder = joinPath(folderOf(stack.file), setting('CodeUri')?.text ?? textAt(properties, 'Code') ?? '');
    const entryPoints = textsOf(resource, 'Metadata', 'BuildProperties', 'EntryPoints');
    const events = entriesOf(properties, 'Events').filter(([, event]) => textAt(event, 'Type') === 'SQS');
    return {
      name,
      logicalId: name,
      node: resource,
      at: startOf(resource),
      retries: numberAt(stack, child(setting('EventInvokeConfig'), 'MaximumRetryAttempts')),
      ...handlerOf(workspace, folder, stack.text(setting('Handler')), entryPoints),
      timeoutSeconds: numberAt(stack, setting('Timeout')),
      asyncSettings:
        events.length === entriesOf(properties, 'Events').length
          ? settingsAmong(properties, ['DeadLetterQueue', 'DeadLetterConfig', 'EventInvokeConfig'])
          : undefined,
      ...environmentOf(stack, [child(globals, 'Environment', 'Variables'), child(properties, 'Environment', 'Variables')]),
      events: [...events.flatMap(([, event]) => templateEvents(stack, event, 'Queue')), ...mappedEvents(stack, name)],
    };
  });
}

function serverlessFunctions(workspace: Workspace, stack: Stack): LambdaFunction[] {
  const provider = stack.follow(child(stack.root, 'provider'));
  return stack.entries(child(stack.root, 'functions')).map(([name, node]) => {
    const logicalId = `${name.charAt(0).toUpperCase()}${name.slice(1).replaceAll('-', 'Dash').replaceAll('_', 'Underscore')}LambdaFunction`;
    const events = stack
      .items(child(node, 'events'))
      .flatMap((event) => child(event, 'sqs') ?? [])
      .flatMap((sqs) =>
        stack.queuesIn(child(sqs, 'arn') ?? sqs).map((queue) => ({
          at: sqs.at,
          queue,
          batchSize: numberAt(stack, child(sqs, 'batchSize')),
          setsBatchSize: child(sqs, 'batchSize') !== undefined,
          maximumConcurrency: numberAt(stack, child(sqs, 'maximumConcurrency')),
          reportsBatchFailures: textAt(sqs, 'functionResponseType') === 'ReportBatchItemFailures',
        })),
      );
    return {
      name,
      asyncSettings: stack.items(child(node, 'events')).every((event) => child(event, 'sqs'))
        ? settingsAmong(node, ['onError', 'destinations', 'maximumRetryAttempts'])
        : undefined,
      logicalId,
      node,
      at: startOf(node),
      retries: numberAt(stack, child(node, 'maximumRetryAttempts')),
      // In `serverless.ts`, the folder is often worked out from that of the file that describes the function.
      ...(stack.text(child(node, 'handler')).startsWith('*/')
        ? handlerOf(workspace, folderOf(child(node, 'handler')?.at.file ?? ''), stack.text(child(node, 'handler')).slice(2), [])
        : handlerOf(workspace, folderOf(stack.file), stack.text(child(node, 'handler')), [])),
      timeoutSeconds: numberAt(stack, child(node, 'timeout') ?? child(provider, 'timeout')),
      ...environmentOf(stack, [child(provider, 'environment'), child(node, 'environment')]),
      events: [...events, ...mappedEvents(stack, logicalId)],
    };
  });
}

/** `AWS::Lambda::EventSourceMapping` resources that feed a function, or one of its aliases. */
function mappedEvents(stack: Stack, logicalId: string): SqsEvent[] {
  const targetOf = (resource: YamlNode | undefined): string | undefined => {
    const target = child(resource, 'Properties', 'FunctionName');
    const [first] = itemsOf((target && intrinsic(target)[1]) ?? target);
    return /^(?:\$\{)?(\w+)/.exec(first?.text ?? '')?.[1];
  };
  return stack.ofType('AWS::Lambda::EventSourceMapping').flatMap(([, mapping]) => {
    const target = targetOf(mapping) ?? '';
    const isAlias = textAt(stack.resources.get(target), 'Type') === 'AWS::Lambda::Alias';
    return (isAlias ? targetOf(stack.resources.get(target)) : target) === logicalId ? templateEvents(stack, mapping, 'EventSourceArn') : [];
  });
}

function templateEvents(stack: Stack, event: YamlNode, queueKey: string): SqsEvent[] {
  const properties = child(event, 'Properties');
  return stack.queuesIn(child(properties, queueKey)).map((queue) => ({
    at: event.at,
    queue,
    batchSize: numberAt(stack, child(properties, 'BatchSize')),
    setsBatchSize: child(properties, 'BatchSize') !== undefined,
    maximumConcurrency: numberAt(stack, child(properties, 'ScalingConfig', 'MaximumConcurrency')),
    reportsBatchFailures: textsOf(properties, 'FunctionResponseTypes').includes('ReportBatchItemFailures'),
  }));
}

function environmentOf(
  stack: Stack,
  layers: readonly (YamlNode | undefined)[],
): Pick<LambdaFunction, 'template' | 'variables' | 'queueVariables' | 'environment'> {
  const entries = [...new Map(layers.flatMap((layer) => stack.entries(layer)))];
  const isOpaque = (node: YamlNode): boolean => node.text !== undefined || intrinsic(node)[0] !== undefined;
  const hasPlugin = textsOf(stack.root, 'plugins').some((plugin) => /env|secret|ssm/i.test(plugin));
  const isPartial = hasPlugin || layers.some((layer) => layer && [stack.follow(layer) ?? layer, ...stack.items(layer)].some(isOpaque));
  return {
    template: stack.file,
    environment: entries,
    variables: isPartial ? undefined : entries.map(([name, value]) => ({ name, text: stack.text(value), at: startOf(value) })),
    queueVariables: entries.flatMap(([name, value]) => stack.queuesIn(value).map((queue) => ({ name, queue, at: startOf(value) }))),
  };
}

/** `jobs/send.handler` is the export `handler` of `jobs/send`. esbuild writes its entry points without their folders. */
export function handlerOf(
  workspace: Workspace,
  folder: string,
  handler: string,
  entryPoints: string[],
): Pick<LambdaFunction, 'file' | 'exportName'> {
  const [, module = handler, exportName = 'handler'] = /^(.+)\.([\w$]+)$/.exec(handler) ?? [];
  const named = entryPoints.filter((entry) => nameOf(entry).startsWith(`${nameOf(module)}.`));
  const paths = [...named, module, ...(entryPoints.length === 1 ? entryPoints : []), `src/${module}`];
  const file = paths.map((path) => workspace.sourceOf(joinPath(folder, path))).find(Boolean);
  const bundled = (): string | undefined =>
    entryNamed(workspace, folder, nameOf(module)) ?? bundledFrom(workspace, joinPath(folder, module), exportName);
  return { file: file ?? bundled(), exportName };
}

/** A build script that cannot be read made `dist/send/handler`. Its source is the one file whose path ends alike and that has the export. */
function bundledFrom(workspace: Workspace, path: string, exportName: string): string | undefined {
  const [, above = '', built] = /^(.*\/)?(?:dist|build|out|\.build|bundles?)\/(.+)$/.exec(path.replace(/\.zip\//, '/')) ?? [];
  if (built === undefined) return undefined;
  const inside = workspace.sourceFiles().filter((file) => file.startsWith(above));
  const name = built.replace(/\/(index|handler|app|main)$/, '');
  for (const ending of [built, name, `${name}/index`, `${name}/handler`]) {
    const alike = inside.filter((file) => `/${file}`.replace(/\.\w+$/, '').endsWith(`/${ending}`));
    const [only, ...others] = alike.filter((file) => workspace.read(file)?.includes(exportName));
    if (only !== undefined) return others.length === 0 ? only : undefined;
  }
  return undefined;
}

function numberAt(stack: Stack, node: YamlNode | undefined): NumberAt | undefined {
  const value = stack.number(node);
  return node && value !== undefined ? { value, at: startOf(node) } : undefined;
}

/** A function that other events start as well may need these, so they are noted only where queues alone start it. */
const settingsAmong = (node: YamlNode | undefined, keys: readonly string[]): LambdaFunction['asyncSettings'] =>
  entriesOf(node).flatMap(([name, value]) => (keys.includes(name) ? [{ name, at: startOf(value) }] : []));
