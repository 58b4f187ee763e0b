import { jsonOf } from '../../deployment/json';
import { itemsOf, textAt } from '../../deployment/yaml';
import { ApiValue, evaluate, stringOf, writesTo, type ApiCall, type Flow, type Value } from '../../flow';
import { defineQuery } from '../../query/define';
import { folderOf, joinPath, nameOf } from '../../workspace/paths';
import { defineLibrary } from '../define';
import type { ConsumerSpec, ProducerSpec } from '../library';
import { arg } from '../selectors';
import { deliveryPolicy } from './service-bus';

// The Service Bus bindings of Azure Functions: in code from version 4 of its programming model, and before that in function.json.

/** `%NAME%` is an application setting. */
function entityName(name: ApiValue): ApiValue {
  const setting = (value: Value): Value => {
    const variable = /^%(.+)%$/.exec(stringOf(value) ?? '')?.[1];
    return variable === undefined ? value : { kind: 'env', name: variable, env: [variable], at: value.at };
  };
  return new ApiValue(name.flow, () => name.values.map(setting), name.source);
}

const entityIn = (options: ApiValue): ApiValue => entityName(options.get('queueName').or(options.get('topicName')));
const OUTPUT = /^output\.serviceBus(Queue|Topic)\(\)$/;

const sentTo = (binding: ApiValue, payload: ApiValue): ProducerSpec[] =>
  binding
    .alternatives()
    .filter((one) => one.is(OUTPUT))
    .map((one) => ({ queue: entityIn(one.argumentOf(OUTPUT, 0)), payload: payload.items()[0]?.decoded(), retry: deliveryPolicy }));

/** A binding that a caller passes in may still be Service Bus's. */
function setOutput(call: ApiCall): ProducerSpec[] {
  const binding = call.arg(0);
  const isPassedIn = binding.isOpen && !binding.is(/^output\./);
  return isPassedIn ? [{ queue: binding, retry: deliveryPolicy, route: () => [] }] : sentTo(binding, call.arg(1));
}

const declared = defineQuery({ onCycle: {} }, (flow: Flow): { producers?: ProducerSpec[]; consumers?: ConsumerSpec[] } => {
  const { workspace } = flow;
  const bindings = workspace
    .files()
    .filter((file) => file.endsWith('/function.json'))
    .flatMap((config) => {
      const root = jsonOf(workspace, config);
      const script = joinPath(folderOf(config), textAt(root, 'scriptFile') ?? 'index.js');
      const file = workspace.sourceOf(script) ?? workspace.sourceOf(joinPath(folderOf(config), nameOf(script)));
      return itemsOf(root, 'bindings').map((node) => ({
        node,
        file,
        type: textAt(node, 'type'),
        exported: textAt(root, 'entryPoint') ?? 'default',
        queue: entityName(ApiValue.of(flow, textAt(node, 'queueName') ?? textAt(node, 'topicName'))),
      }));
    });
  const producers = bindings
    .filter(({ type }) => type === 'serviceBus')
    .flatMap(({ node, file, queue }): ProducerSpec[] => {
      const module = file === undefined ? undefined : flow.module(file);
      const writes = module
        ? writesTo(module, 'bindings').filter(({ key }) => key?.kind === 'literal' && key.value === textAt(node, 'name'))
        : [];
      const sent = writes.map((write) => ({
        at: { module: write.fn.module, span: write },
        payload: new ApiValue(flow, () => evaluate(flow, write.value, flow.open(write.fn))).items()[0]?.decoded(),
      }));
      return (sent.length > 0 ? sent : [{ at: node.at }]).map((site) => ({ ...site, queue, retry: deliveryPolicy }));
    });
  const consumers = bindings
    .filter(({ type }) => type === 'serviceBusTrigger')
    .map(({ node, file, exported, queue }) => ({
      queue,
      handler: file === undefined ? ApiValue.unknown(flow) : ApiValue.exportOf(flow, file, exported),
      at: node.at,
      group: textAt(node, 'subscriptionName'),
      // Its first parameter is the context.
      shape: { payload: [] },
    }));
  return { producers, consumers };
});

export const azureFunctions = defineLibrary({
  name: 'service-bus',
  packages: ['@azure/functions'],
  shape: { payload: [''] },
  // Outputs are sent when the function returns.
  sendsAtOnce: () => true,
  producers: [
    { at: '**.extraOutputs.set', read: setOutput },
    {
      at: 'app.*',
      read: (call) => (call.arg(1).isObject ? sentTo(call.arg(1).get('return'), call.arg(1).get('handler').result()) : undefined),
    },
  ],
  consumers: [
    {
      at: 'app.{serviceBusQueue,serviceBusTopic}',
      queue: (call) => entityIn(call.arg(1)),
      handler: arg(1, 'handler'),
      group: arg(1, 'subscriptionName'),
    },
  ],
  declared,
});
