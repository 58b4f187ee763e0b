import { message } from '../model/message';
import type { Skipped } from '../model/report';
import { folderOf, joinPath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { jsonOf } from './json';
import { give, type Deployment, type Service } from './service';
import { tomlOf } from './toml';
import { child, entriesOf, startOf, textAt, type YamlNode } from './yaml';

/** A Cloudflare Worker as its Wrangler file describes it, for the top-level environment. */
export interface CloudflareWorker {
  name: string;
  file: string;
  main: string | undefined;
  root: YamlNode;
}

const wranglerFiles = (workspace: Workspace): string[] => workspace.files().filter((file) => /(^|\/)wrangler\.(toml|jsonc?)$/.test(file));
const rootOf = (workspace: Workspace, file: string): YamlNode | undefined => (file.endsWith('.toml') ? tomlOf : jsonOf)(workspace, file);

/** Bindings are not inherited, so some files give them only for their named environments. Production then stands for the Worker. */
function withBindings(root: YamlNode | undefined): YamlNode | undefined {
  const binds = (node: YamlNode | undefined): boolean => ['queues', 'workflows'].some((key) => child(node, key));
  const named = entriesOf(root, 'env').filter(([, node]) => binds(node));
  const [, chosen] = named.find(([name]) => /^prod/.test(name)) ?? named[0] ?? [];
  return root && chosen && !binds(root) ? { ...root, fields: new Map([...entriesOf(root), ...entriesOf(chosen)]) } : root;
}

export function cloudflareWorkers(workspace: Workspace): CloudflareWorker[] {
  return wranglerFiles(workspace).flatMap((file) => {
    const root = withBindings(rootOf(workspace, file));
    const main = workspace.sourceOf(joinPath(folderOf(file), textAt(root, 'main') ?? 'src/index.ts'));
    return root ? [{ name: textAt(root, 'name') ?? folderOf(file), file, main, root }] : [];
  });
}

export const unreadWranglerFiles = (workspace: Workspace): Skipped[] =>
  wranglerFiles(workspace)
    .filter((file) => !rootOf(workspace, file))
    .map((file) => ({ file, reason: message('links.skipped.wrangler') }));

/** The `binding` of each bucket, database, queue and service, under which the Worker finds it in its environment. */
function bindingsIn(node: YamlNode): YamlNode[] {
  const fields = entriesOf(node).flatMap(([key, value]) =>
    key === 'binding' ? [value] : key === 'env' || key === 'vars' ? [] : bindingsIn(value),
  );
  return [...fields, ...(node.items ?? []).flatMap(bindingsIn)];
}

/** Secrets are set outside the file, so a Worker may always have more variables than its `vars`. */
export function wranglerDeployments(workspace: Workspace): Deployment[] {
  return cloudflareWorkers(workspace).flatMap(({ name, file, main, root }) => {
    if (main === undefined) return [];
    const service: Service = {
      name,
      source: 'wrangler',
      at: startOf(child(root, 'name') ?? root),
      entries: [{ file: main, beside: [] }],
      variables: new Map(),
      hasUnseenVariables: true,
    };
    for (const [variable, value] of entriesOf(root, 'vars')) give(service.variables, variable, value.text, startOf(value));
    for (const binding of bindingsIn(root)) if (binding.text) give(service.variables, binding.text, undefined, startOf(binding));
    return [{ file, services: [service] }];
  });
}
