import type { Containers } from './containers';
import { give, type Service } from './service';
import { child, entriesOf, itemsOf, startOf, textAt, textsOf, type YamlNode } from './yaml';

/** The objects of a manifest's documents, with lists opened. */
export function objectsIn(documents: readonly YamlNode[]): YamlNode[] {
  return documents.flatMap((root) => (textAt(root, 'kind') === 'List' ? itemsOf(root, 'items') : [root]));
}

export function objectName(object: YamlNode): string {
  return textAt(object, 'metadata', 'name') ?? '';
}

export function namespaceOf(object: YamlNode): string | undefined {
  return textAt(object, 'metadata', 'namespace');
}

/** A CronJob and a KEDA ScaledJob hold a Job's spec. */
function podOf(object: YamlNode): YamlNode | undefined {
  const spec = child(object, 'spec', 'jobTemplate', 'spec') ?? child(object, 'spec', 'jobTargetRef') ?? child(object, 'spec');
  return child(spec, 'template', 'spec') ?? spec;
}

export function containersOf(object: YamlNode): readonly YamlNode[] {
  return itemsOf(podOf(object), 'containers');
}

/** A process for each container of a Kubernetes object. `objects` are those that it may refer to. */
export function workloadServices(containers: Containers, object: YamlNode, objects: readonly YamlNode[]): Service[] {
  return containersOf(object).map((container) => {
    const words = (key: string): string[] | undefined => child(container, key) && textsOf(container, key);
    return containers.started(serviceOf(object, container, objects), { entrypoint: words('command'), command: words('args') });
  });
}

/** A pod sees only its own namespace. An object that names none goes where it is applied, which may be that one. */
function referredTo(from: YamlNode, kind: string, name: string | undefined, objects: readonly YamlNode[]): YamlNode | undefined {
  const named = objects.filter((other) => textAt(other, 'kind') === kind && objectName(other) === name);
  const own = namespaceOf(from);
  const possible = named.filter((other) => own === undefined || namespaceOf(other) === undefined);
  return named.find((other) => namespaceOf(other) === own) ?? (possible.length === 1 ? possible[0] : undefined);
}

function serviceOf(object: YamlNode, container: YamlNode, objects: readonly YamlNode[]): Service {
  const pod = podOf(object);
  const user = child(container, 'securityContext', 'runAsUser') ?? child(pod, 'securityContext', 'runAsUser');
  const mayGain = (key: string): boolean =>
    [object, container, child(container, key), ...itemsOf(container, key)].some((node) => node?.isPartial);
  const mounts = itemsOf(container, 'volumeMounts').flatMap((mount) => {
    const path = textAt(mount, 'mountPath');
    return path === undefined ? [] : [{ path: path.replace(/(.)\/$/, '$1'), at: startOf(mount) }];
  });
  const service: Service = {
    name: containersOf(object).length > 1 ? `${objectName(object)}/${textAt(container, 'name') ?? ''}` : objectName(object),
    source: 'kubernetes',
    at: startOf(container),
    entries: [],
    image: textAt(container, 'image'),
    variables: new Map(),
    hasUnseenVariables: mayGain('env') || mayGain('envFrom') || mounts.some(({ path }) => /\/\.env[^/]*$/.test(path)),
    mounts: mayGain('volumeMounts') ? undefined : mounts,
    user: user?.text === undefined || user.isPartial ? undefined : { name: user.text, at: startOf(user) },
    workingDir: textAt(container, 'workingDir'),
  };
  for (const source of itemsOf(container, 'envFrom')) {
    const map = referredTo(object, 'ConfigMap', textAt(source, 'configMapRef', 'name'), objects);
    const secret = referredTo(object, 'Secret', textAt(source, 'secretRef', 'name'), objects);
    const secretKeys = [...entriesOf(secret, 'data'), ...entriesOf(secret, 'stringData')];
    const prefix = textAt(source, 'prefix') ?? '';
    const isPartial = [map ?? secret, child(map ?? secret, 'data'), child(secret, 'stringData')].some((node) => node?.isPartial);
    service.hasUnseenVariables ||= isPartial || (!map && secretKeys.length === 0);
    for (const [name, node] of entriesOf(map, 'data')) give(service.variables, prefix + name, valueOf(object, node), startOf(node));
    for (const [name, node] of secretKeys) give(service.variables, prefix + name, undefined, startOf(node));
  }
  for (const variable of itemsOf(container, 'env')) {
    const name = textAt(variable, 'name');
    const reference = child(variable, 'valueFrom', 'configMapKeyRef');
    const map = reference && referredTo(object, 'ConfigMap', textAt(reference, 'name'), objects);
    const value = child(variable, 'value') ?? child(map, 'data', textAt(reference, 'key') ?? '');
    if (name === undefined) service.hasUnseenVariables = true;
    else give(service.variables, name, valueOf(object, value), startOf(variable));
  }
  return service;
}

/** What may add to a workload may also replace its values. */
function valueOf(object: YamlNode, value: YamlNode | undefined): string | undefined {
  return object.isPartial ? undefined : value?.text;
}
