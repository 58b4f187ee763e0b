import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';
import { jsonOf } from './json';
import { itemsOf, textAt, type YamlNode } from './yaml';

// The `definitions.json` that RabbitMQ loads at start, which may declare the exchanges and bindings that the code relies on.

const definitionFiles = new WeakMap<readonly string[], string[]>();

function entriesUnder(workspace: Workspace, key: string): YamlNode[] {
  const files = workspace.files();
  return remember(definitionFiles, files, () => files.filter((file) => /definitions\.json$/.test(file))).flatMap((file) =>
    itemsOf(jsonOf(workspace, file), key),
  );
}

export const definedBindings = (workspace: Workspace, queue: string): { exchange: string; key: string }[] =>
  entriesUnder(workspace, 'bindings')
    .filter((binding) => textAt(binding, 'destination_type') === 'queue' && textAt(binding, 'destination') === queue)
    .map((binding) => ({ exchange: textAt(binding, 'source') ?? '', key: textAt(binding, 'routing_key') ?? '' }));

export const definedExchangeType = (workspace: Workspace, exchange: string): string | undefined =>
  textAt(
    entriesUnder(workspace, 'exchanges').find((entry) => textAt(entry, 'name') === exchange),
    'type',
  );
