import { folderOf, joinPath, nameOf } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import type { Containers, Start } from './containers';
import { isPersonal, variablesIn } from './dotenv';
import { interpolate } from './interpolate';
import { manifestsOf } from './manifests';
import { give, type Deployment, type Mount, type Service } from './service';
import { commandsIn } from './shell';
import { child, entriesOf, itemsOf, startOf, textAt, yamlOf, type YamlNode } from './yaml';

const BASE = /^(docker-)?compose\.ya?ml$/;
const OVERRIDE = /^(docker-)?compose\.override\.ya?ml$/;
const MAX_EXTENDS = 8;

/** A Compose file with its override file is one deployment. So is each other file: on top of the base if it cannot stand alone. */
export function composeDeployments(containers: Containers): Deployment[] {
  const { workspace } = containers.projects;
  const files = manifestsOf(workspace, 'compose');
  return files.flatMap((file) => {
    const sibling = (name: RegExp): string[] =>
      files.filter((other) => folderOf(other) === folderOf(file) && name.test(nameOf(other))).slice(0, 1);
    if (OVERRIDE.test(nameOf(file)) && sibling(BASE).length > 0) return [];
    const isPartial = servicesIn(workspace, file).some(([, node]) => !['image', 'build', 'extends'].some((key) => child(node, key)));
    const stack = BASE.test(nameOf(file)) ? [file, ...sibling(OVERRIDE)] : [...(isPartial ? sibling(BASE) : []), file];
    const layers = new Map<string, YamlNode[]>();
    const places = new Map<string, YamlNode>();
    for (const [name, node] of stack.flatMap((layer) => servicesIn(workspace, layer))) {
      layers.set(name, [...(layers.get(name) ?? []), ...extended(workspace, node, 0)]);
      if (!places.has(name)) places.set(name, node);
    }
    const declared = [...places].map(([name, node]) => new ComposeService(workspace, name, node, layers.get(name) ?? []));
    return [{ file, services: declared.map((one) => containers.started(one.service(), one.start(declared))) }];
  });
}

function servicesIn(workspace: Workspace, file: string): [string, YamlNode][] {
  return entriesOf(yamlOf(workspace, file).documents[0], 'services');
}

/** A service's definition, after those that it extends. */
function extended(workspace: Workspace, node: YamlNode, depth: number): YamlNode[] {
  const name = textAt(node, 'extends') ?? textAt(node, 'extends', 'service');
  const other = textAt(node, 'extends', 'file');
  const file = other === undefined ? node.at.file : joinPath(folderOf(node.at.file), other);
  const base = name === undefined || depth > MAX_EXTENDS ? undefined : new Map(servicesIn(workspace, file)).get(name);
  return base ? [...extended(workspace, base, depth + 1), node] : [node];
}

class ComposeService {
  constructor(
    private readonly workspace: Workspace,
    private readonly name: string,
    private readonly node: YamlNode,
    private readonly layers: readonly YamlNode[],
  ) {}

  service(): Service {
    const user = this.last('user');
    const service: Service = {
      name: this.name,
      source: 'compose',
      at: startOf(this.node),
      entries: [],
      image: this.last('image')?.text,
      variables: new Map(),
      // The first layer extends a service that was not found.
      hasUnseenVariables: child(this.layers[0], 'extends') !== undefined,
      mounts: this.last('volumes_from') ? undefined : this.mounts(),
      user: user?.text === undefined ? undefined : { name: this.expanded(user) ?? user.text, at: startOf(user) },
      workingDir: this.expanded(this.last('working_dir')),
    };
    service.hasUnseenVariables ||= service.mounts?.some(({ path }) => nameOf(path).startsWith('.env')) ?? false;
    // With the project's folder mounted, dotenv finds the developer's own file.
    const volumes = this.all('volumes').flatMap((node) => itemsOf(node));
    service.hasUnseenVariables ||= volumes.some(({ text }) => /^\.\/?:/.test(text ?? '')) && this.workspace.mentioning('dotenv').length > 0;
    for (const item of this.all('env_file').flatMap((node) => itemsOf(node))) this.addEnvFile(service, child(item, 'path') ?? item);
    for (const environment of this.all('environment')) {
      for (const [name, node] of entriesOf(environment)) give(service.variables, name, this.expanded(node), startOf(node));
      for (const node of environment.items ?? []) {
        const [, name, text] = /^([^=]+)(?:=([^]*))?$/.exec(node.text ?? '') ?? [];
        if (name !== undefined) give(service.variables, name.trim(), this.expanded({ at: node.at, text }), startOf(node));
      }
    }
    return service;
  }

  start(all: readonly ComposeService[]): Start {
    const image = this.last('image')?.text;
    const builder = this.last('build')
      ? this
      : all.find((other) => image !== undefined && other.last('build') && other.last('image')?.text === image);
    const words = (node: YamlNode | undefined): string[] | undefined => {
      const expand = (part: YamlNode): string => this.expanded(part) ?? part.text ?? '';
      return node?.items?.map(expand) ?? (node?.text === undefined ? undefined : commandsIn(expand(node)).flat());
    };
    return { ...builder?.build(), entrypoint: words(this.last('entrypoint')), command: words(this.last('command')) };
  }

  private build(): Start {
    const builds = this.all('build');
    const setting = (key: string): YamlNode | undefined => builds.map((build) => child(build, key)).findLast(Boolean);
    const folder = setting('context') ?? builds.findLast((build) => build.text !== undefined);
    const context = joinPath(folderOf((folder ?? this.node).at.file), this.expanded(folder) ?? '');
    return {
      context,
      dockerfile: joinPath(context, this.expanded(setting('dockerfile')) ?? 'Dockerfile'),
      target: this.expanded(setting('target')),
    };
  }

  private addEnvFile(service: Service, node: YamlNode): void {
    const file = joinPath(folderOf(node.at.file), this.expanded(node) ?? '*');
    if (this.workspace.read(file) === undefined || isPersonal(this.workspace, file)) {
      service.hasUnseenVariables = true;
      for (const [name, { at }] of service.variables) service.variables.set(name, { at });
    }
    for (const [name, { value, at }] of variablesIn(this.workspace, file)) give(service.variables, name, value, at);
  }

  private mounts(): Mount[] {
    return this.all('volumes')
      .flatMap((node) => itemsOf(node))
      .flatMap((item) => {
        const parts = (this.expanded(item) ?? item.text ?? '').replace(/\$\{[^}]*\}|^[a-z]:(?=\\)/gi, '*').split(':');
        // A volume without a source is the container's own, so it is not one that two services could share.
        const path = child(item, 'source') ? this.expanded(child(item, 'target')) : parts[1];
        return path?.startsWith('/') ? [{ path: path.replace(/(.)\/$/, '$1'), at: startOf(item) }] : [];
      });
  }

  /** A key's values in the layers that count: `!reset` and `!override` drop those before them. */
  private all(key: string): YamlNode[] {
    const nodes = this.layers.flatMap((layer) => child(layer, key) ?? []);
    return nodes
      .slice(
        Math.max(
          0,
          nodes.findLastIndex(({ tag }) => tag !== undefined),
        ),
      )
      .filter(({ tag }) => tag !== '!reset');
  }

  private last(key: string): YamlNode | undefined {
    return this.all(key).at(-1);
  }

  /** With nothing set in the shell; Compose also reads the `.env` beside its file. */
  private expanded(node: YamlNode | undefined): string | undefined {
    if (node?.text === undefined) return undefined;
    return interpolate(node.text, (name) => variablesIn(this.workspace, joinPath(folderOf(node.at.file), '.env')).get(name)?.value);
  }
}
