import { isEnvFile } from '../workspace/file-kinds';
import { isWithin, joinPath, nameOf } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { Layer } from './compose-project';
import type { Start } from './containers';
import { envFilesOf } from './dotenv';
import { composeVariables, isPersonal, lookupIn, type Variable } from './env-dialects';
import { interpolate } from './interpolate';
import { forgetValues, give, type Mount, type Service } from './service';
import { commandsIn } from './shell';
import { child, entriesOf, itemsOf, startOf, textAt, type YamlNode } from './yaml';

/** One service of a Compose project, merged from its layers. */
export class ComposeService {
  constructor(
    private readonly workspace: Workspace,
    private readonly name: string,
    private readonly layers: readonly [Layer, ...Layer[]],
  ) {}

  service(): Service {
    const user = this.last('user');
    const [first] = this.layers;
    const mounts = this.last('volumes_from') ? undefined : this.mounts();
    const files = [...this.items('secrets'), ...this.items('configs')];
    const targets = [...(mounts ?? []).map(({ path }) => path), ...files.map(({ node }) => textAt(node, 'target') ?? node.text ?? '')];
    const service: Service = {
      name: this.name,
      source: 'compose',
      at: startOf((this.layers.find(({ isExtended }) => !isExtended) ?? first).node),
      entries: [],
      image: this.last('image')?.node.text,
      variables: new Map(),
      // An `extends` in the first layer names a service that was not found.
      hasUnseenVariables:
        child(first.node, 'extends') !== undefined || targets.some((path) => nameOf(path).startsWith('.env') || isEnvFile(path)),
      // With the project's folder mounted, dotenv finds the developer's own file.
      envFiles: files.length > 0 || this.mountsProject() || this.mountsEnvFolder() ? 'unseen' : undefined,
      mounts,
      user: user?.node.text === undefined ? undefined : { name: likely(user) ?? user.node.text, at: startOf(user.node) },
      workingDir: likely(this.last('working_dir')),
    };
    for (const [name, { value, at }] of [...this.envFiles(service), ...this.environment()]) give(service.variables, name, value, at);
    return service;
  }

  start(all: readonly ComposeService[]): Start {
    const image = this.last('image')?.node.text;
    const builder = this.last('build')
      ? this
      : all.find((other) => image !== undefined && other.last('build') && other.last('image')?.node.text === image);
    const words = (layer: Layer | undefined): string[] | undefined => {
      if (!layer) return undefined;
      const expand = (node: YamlNode): string => likely({ ...layer, node }) ?? node.text ?? '';
      return layer.node.items?.map(expand) ?? (layer.node.text === undefined ? undefined : [...commandsIn(expand(layer.node))].flat());
    };
    const isPulled = !builder && !this.mountsProject() && all.some((other) => other.last('build'));
    return { ...builder?.build(), entrypoint: words(this.last('entrypoint')), command: words(this.last('command')), isPulled };
  }

  private build(): Start {
    const builds = this.all('build');
    const setting = (key: string): Layer | undefined => builds.map((build) => inner(build, key)).findLast(Boolean);
    const folder = setting('context') ?? builds.findLast(({ node }) => node.text !== undefined);
    const context = joinPath((folder ?? builds[0])?.folder ?? '', likely(folder) ?? '');
    return { context, dockerfile: joinPath(context, likely(setting('dockerfile')) ?? 'Dockerfile'), target: likely(setting('target')) };
  }

  private envFiles(service: Service): Map<string, Variable> {
    const variables = new Map<string, Variable>();
    for (const item of this.items('env_file')) {
      const file = joinPath(item.folder, expanded(inner(item, 'path') ?? item) ?? '*');
      if (this.workspace.read(file) === undefined || isPersonal(this.workspace, file)) {
        service.hasUnseenVariables = true;
        forgetValues(variables);
      }
      const lookup = lookupIn(this.environment(), lookupIn(variables));
      const outer = (name: string): string | null | undefined => {
        const value = item.lookup(name);
        return value === undefined ? lookup(name) : value;
      };
      const isRaw = textAt(item.node, 'format') === 'raw';
      for (const [name, variable] of composeVariables(this.workspace, file, outer, isRaw)) variables.set(name, variable);
    }
    return variables;
  }

  private environment(): Map<string, Variable> {
    const variables = new Map<string, Variable>();
    for (const { node: environment, lookup } of this.all('environment')) {
      // A name without a value is passed on from the project's own variables.
      const set = (name: string, text: string | undefined, node: YamlNode): unknown =>
        variables.set(name, { value: text === undefined ? (lookup(name) ?? undefined) : interpolate(text, lookup), at: startOf(node) });
      for (const [name, node] of entriesOf(environment)) {
        if (node.tag === '!reset') variables.delete(name);
        else set(name, node.text, node);
      }
      for (const node of environment.items ?? []) {
        const [, name, text] = /^([^=]+)(?:=([^]*))?$/.exec(node.text ?? '') ?? [];
        if (name !== undefined) set(name.trim(), text, node);
      }
    }
    return variables;
  }

  private mounts(): Mount[] {
    return this.items('volumes').flatMap((item) => {
      // A volume without a source is the container's own, so it is not one that two services could share.
      const path = inner(item, 'source') ? likely(inner(item, 'target')) : volumeParts(item)[1];
      return path?.startsWith('/') ? [{ path: path.replace(/(.)\/$/, '$1'), at: startOf(item.node) }] : [];
    });
  }

  /** A mounted folder holds env files, or an example of one. */
  private mountsEnvFolder(): boolean {
    const folders = this.items('volumes').flatMap((item) =>
      sourceOf(item).startsWith('.') ? [joinPath(item.folder, sourceOf(item))] : [],
    );
    return envFilesOf(this.workspace).some((file) => folders.some((folder) => isWithin(folder, file)));
  }

  private mountsProject(): boolean {
    return this.items('volumes').some((item) => {
      const source = sourceOf(item);
      return /^\.\/?$/.test(source) || (source.startsWith('.') && this.workspace.has(joinPath(item.folder, source, 'package.json')));
    });
  }

  /** A key's values in the layers that count: `!reset` and `!override` drop those before them. */
  private all(key: string): Layer[] {
    const values = this.layers.flatMap((layer) => inner(layer, key) ?? []);
    const first = values.findLastIndex(({ node }) => node.tag !== undefined);
    return values.slice(Math.max(0, first)).filter(({ node }) => node.tag !== '!reset');
  }

  private last(key: string): Layer | undefined {
    return this.all(key).at(-1);
  }

  private items(key: string): Layer[] {
    return this.all(key).flatMap((layer) => itemsOf(layer.node).map((node) => ({ ...layer, node })));
  }
}

function inner(layer: Layer, key: string): Layer | undefined {
  const node = child(layer.node, key);
  return node && { ...layer, node };
}

function sourceOf({ node }: Layer): string {
  return (textAt(node, 'source') ?? node.text ?? '').replace(/^\$\{?PWD\b\}?/, '.').split(':')[0] ?? '';
}

function volumeParts(item: Layer): string[] {
  return (likely(item) ?? item.node.text ?? '').replace(/\$\{[^}]*\}|^[a-z]:(?=\\)/gi, '*').split(':');
}

/** With nothing set in the shell. */
function expanded({ node, lookup }: Layer): string | undefined {
  return node.text === undefined ? undefined : interpolate(node.text, lookup);
}

/** For commands and paths, a default stands in for a value that cannot be seen: without it, the process would be lost. */
function likely(layer: Layer | undefined): string | undefined {
  return layer && expanded({ ...layer, lookup: (name) => layer.lookup(name) ?? undefined });
}
