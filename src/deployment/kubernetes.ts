import { folderOf } from '../workspace/paths';
import { remember } from '../workspace/remember';
import type { Containers } from './containers';
import { manifestsOf } from './manifests';
import { give, type Deployment, type Service } from './service';
import { child, entriesOf, itemsOf, startOf, textAt, textsOf, yamlOf, type YamlNode } from './yaml';

const HOME = /^(.*?(?:^|\/)[\w.-]*(?:k8s|kubernetes|kube|manifests|deploy|deployments?))\//;
const ENVIRONMENT =
  /(?<=overlays\/)[^/]+|\b(prod|production|staging|stage|dev|development|local|qa|sandbox|preview|minikube|aws|eks|gke|aks)\b/gi;

/** Manifests under one Kubernetes folder are one deployment, apart from those whose path names another environment. */
export function kubernetesDeployments(containers: Containers): Deployment[] {
  const { workspace } = containers.projects;
  const groups = new Map<string, YamlNode[]>();
  for (const file of manifestsOf(workspace, 'kubernetes')) {
    const key = [HOME.exec(file)?.[1] ?? folderOf(file), ...(file.match(ENVIRONMENT) ?? [])].join(':');
    const objects = yamlOf(workspace, file).documents.flatMap((root) =>
      textAt(root, 'kind') === 'List' ? itemsOf(root, 'items') : [root],
    );
    remember(groups, key, () => []).push(...objects);
  }
  // A workload without an image is a Kustomize patch, which may give the real one more than its own file shows.
  const isPatch = (object: YamlNode): boolean => itemsOf(podOf(object), 'containers').some((container) => !child(container, 'image'));
  const patched = new Set([...groups.values()].flat().filter(isPatch).map(nameOf));

  return [...groups.values()].flatMap((objects) => {
    const services = objects
      .filter((object) => !isPatch(object))
      .flatMap((object) =>
        itemsOf(podOf(object), 'containers').map((container) => {
          const service = serviceOf(object, container, objects);
          const words = (key: string): string[] | undefined => child(container, key) && textsOf(container, key);
          const declared = patched.has(nameOf(object)) ? { ...service, hasUnseenVariables: true, mounts: undefined } : service;
          return containers.started(declared, { entrypoint: words('command'), command: words('args') });
        }),
      );
    return services[0] ? [{ file: services[0].at.file, services }] : [];
  });
}

function nameOf(object: YamlNode): string {
  return textAt(object, 'metadata', 'name') ?? '';
}

function podOf(object: YamlNode): YamlNode | undefined {
  const spec = child(object, 'spec', 'jobTemplate', 'spec') ?? child(object, 'spec');
  return child(spec, 'template', 'spec') ?? spec;
}

function serviceOf(object: YamlNode, container: YamlNode, objects: readonly YamlNode[]): Service {
  const pod = podOf(object);
  const configMap = (name: string | undefined): YamlNode | undefined =>
    objects.find((other) => textAt(other, 'kind') === 'ConfigMap' && nameOf(other) === name);
  const user = child(container, 'securityContext', 'runAsUser') ?? child(pod, 'securityContext', 'runAsUser');
  const service: Service = {
    name: itemsOf(pod, 'containers').length > 1 ? `${nameOf(object)}/${textAt(container, 'name') ?? ''}` : nameOf(object),
    source: 'kubernetes',
    at: startOf(container),
    entries: [],
    image: textAt(container, 'image'),
    variables: new Map(),
    hasUnseenVariables: false,
    mounts: itemsOf(container, 'volumeMounts').flatMap((mount) => {
      const path = textAt(mount, 'mountPath');
      return path === undefined ? [] : [{ path: path.replace(/(.)\/$/, '$1'), at: startOf(mount) }];
    }),
    user: user?.text === undefined ? undefined : { name: user.text, at: startOf(user) },
    workingDir: textAt(container, 'workingDir'),
  };
  service.hasUnseenVariables = service.mounts?.some(({ path }) => /\/\.env[^/]*$/.test(path)) ?? false;
  for (const source of itemsOf(container, 'envFrom')) {
    const map = configMap(textAt(source, 'configMapRef', 'name'));
    const secret = objects.find((other) => textAt(other, 'kind') === 'Secret' && nameOf(other) === textAt(source, 'secretRef', 'name'));
    const secretKeys = [...entriesOf(secret, 'data'), ...entriesOf(secret, 'stringData')];
    const prefix = textAt(source, 'prefix') ?? '';
    service.hasUnseenVariables ||= !map && secretKeys.length === 0;
    for (const [name, node] of entriesOf(map, 'data')) give(service.variables, prefix + name, node.text, startOf(node));
    for (const [name, node] of secretKeys) give(service.variables, prefix + name, undefined, startOf(node));
  }
  for (const variable of itemsOf(container, 'env')) {
    const name = textAt(variable, 'name');
    const reference = child(variable, 'valueFrom', 'configMapKeyRef');
    const value = textAt(variable, 'value') ?? textAt(configMap(textAt(reference, 'name')), 'data', textAt(reference, 'key') ?? '');
    if (name !== undefined) give(service.variables, name, value, startOf(variable));
  }
  return service;
}
