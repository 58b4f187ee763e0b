import { folderOf } from '../workspace/paths';
import { remember } from '../workspace/remember';
import type { Containers } from './containers';
import { Kustomize } from './kustomize';
import { manifestsOf } from './manifests';
import type { Deployment } from './service';
import { containersOf, namespaceOf, objectName, objectsIn, workloadServices } from './workloads';
import { child, yamlOf, type YamlNode } from './yaml';

const HOME = /^(.*?(?:^|\/)[\w.-]*(?:k8s|kubernetes|kube|manifests|deploy|deployments?))\//;
const ENVIRONMENT =
  /(?<=overlays\/)[^/]+|\b(prod|production|staging|stage|dev|development|local|qa|sandbox|preview|minikube|aws|eks|gke|aks)\b/gi;

/** Manifests under one Kubernetes folder are one deployment, apart from those whose path names another environment. */
export function kubernetesDeployments(containers: Containers): Deployment[] {
  const { workspace } = containers.projects;
  const kustomize = new Kustomize(workspace);
  const groups = new Map<string, YamlNode[]>();
  const overlays = new Map<string, string>();
  const keyOf = (file: string): string => [HOME.exec(file)?.[1] ?? folderOf(file), ...(file.match(ENVIRONMENT) ?? [])].join(':');

  for (const [file, objects] of kustomize.overlays()) {
    // Two overlays that build the same workload are two environments, whatever their folders are called.
    const names = new Set(workloadsAmong(groups.get(keyOf(file)) ?? []).map(objectName));
    const isRival = workloadsAmong(objects).some((object) => names.has(objectName(object)));
    const key = isRival ? file : keyOf(file);
    remember(groups, key, () => []).push(...objects);
    if (workloadsAmong(objects).length > 0) remember(overlays, key, () => file);
  }
  // A workload without an image is a patch that no kustomization applies. Whatever does may give the real one more than its file shows.
  const isPatch = (object: YamlNode): boolean => containersOf(object).some((container) => !child(container, 'image'));
  const patched = new Set<string>();
  for (const file of manifestsOf(workspace, 'kubernetes').filter((one) => !kustomize.used.has(one))) {
    for (const object of objectsIn(yamlOf(workspace, file).documents)) {
      if (isPatch(object)) patched.add(objectName(object));
      else remember(groups, keyOf(file), () => []).push(object);
    }
  }

  return [...groups].flatMap(([key, objects]) =>
    byNamespace(workloadsAmong(objects)).flatMap((workloads) => {
      const services = workloads.flatMap((object) =>
        workloadServices(containers, patched.has(objectName(object)) ? { ...object, isPartial: true } : object, objects),
      );
      return services[0] ? [{ file: overlays.get(key) ?? services[0].at.file, services, isAssembled: overlays.has(key) }] : [];
    }),
  );
}

function workloadsAmong(objects: readonly YamlNode[]): YamlNode[] {
  return objects.filter((object) => containersOf(object).length > 0);
}

/** Namespaces that repeat a workload are environments. Otherwise they hold parts of one application. */
function byNamespace(workloads: readonly YamlNode[]): (readonly YamlNode[])[] {
  const repeats = workloads.some((one) =>
    workloads.some((other) => objectName(one) === objectName(other) && namespaceOf(one) !== namespaceOf(other)),
  );
  if (!repeats) return [workloads];
  return [...new Set(workloads.map(namespaceOf))].map((namespace) => workloads.filter((one) => namespaceOf(one) === namespace));
}
