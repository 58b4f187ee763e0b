import { folderOf, foldersUp, isWithin, joinPath, nameOf } from '../workspace/paths';
import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';
import type { Containers } from './containers';
import { manifestOf } from './helm-manifest';
import { templateOf, type Part } from './helm-syntax';
import { ChartTemplates, UNKNOWN } from './helm-template';
import { WORKLOAD } from './manifests';
import { mayGive, type Deployment, type Service } from './service';
import { objectsIn, workloadServices } from './workloads';
import { child, entriesOf, isNull, withField, yamlOf, type YamlNode } from './yaml';

const VALUES = /(^|\/)([^/]*values[^/]*|values\/[^/]+)\.ya?ml$/;

/** A chart is one deployment. What holds with `values.yaml` but not with another values file, or the other way round, is unknown. */
export function helmDeployments(containers: Containers): Deployment[] {
  const { workspace } = containers.projects;
  const charts = workspace
    .files()
    .filter((file) => nameOf(file) === 'Chart.yaml')
    .map(folderOf);
  const chartOf = (file: string): string | undefined => foldersUp(folderOf(file)).find((folder) => charts.includes(folder));

  return charts.flatMap((chart) => {
    const file = joinPath(chart, 'values.yaml');
    const templates = workspace.files().filter((one) => isWithin(joinPath(chart, 'templates'), one));
    const others = workspace
      .files()
      .filter((one) => one !== file && VALUES.test(one) && !templates.includes(one) && (chartOf(one) ?? chart) === chart);
    const { documents, fault } = yamlOf(workspace, file);
    const defaults = documents[0] ?? { at: { file, line: 1, column: 1 } };
    // A subchart gets more values from the chart that holds it.
    const isPartial = fault !== undefined || (chart !== '' && chartOf(chart) !== undefined);
    const render = (): YamlNode[][] =>
      [defaults, ...others.map((one) => overlaid(defaults, yamlOf(workspace, one).documents[0] ?? defaults))].map(
        objectReader(workspace, templates, isPartial),
      );
    const inputs = [isPartial, ...[file, ...templates, ...others].flatMap((one) => [one, workspace.read(one)])];
    const [first = [], ...rest] = renderedFrom(workspace, chart, inputs, render).map((objects) =>
      objects.flatMap((object) => workloadServices(containers, object, objects)).map((service) => named(service, chart)),
    );
    const services = rest.reduce(agreed, first);
    return services.length > 0 ? [{ file, services, isAssembled: true }] : [];
  });
}

interface Rendered {
  inputs: readonly unknown[];
  objects: YamlNode[][];
}

const renderings = new WeakMap<Workspace, Map<string, Rendered>>();

/** A chart's objects for each values file. Any new source file has the deployments read again, but leaves a chart's own files as they were. */
function renderedFrom(workspace: Workspace, chart: string, inputs: readonly unknown[], render: () => YamlNode[][]): YamlNode[][] {
  const charts = remember(renderings, workspace, () => new Map<string, Rendered>());
  const last = charts.get(chart);
  if (last?.inputs.length === inputs.length && last.inputs.every((input, index) => input === inputs[index])) return last.objects;
  const objects = render();
  charts.set(chart, { inputs, objects });
  return objects;
}

/** Gives a chart's objects for some values. Most templates come out the same with each values file, and are parsed once. */
function objectReader(workspace: Workspace, files: readonly string[], isPartial: boolean): (values: YamlNode) => YamlNode[] {
  const defined = new Map<string, Part[]>();
  for (const part of files.flatMap((file) => templateOf(workspace, file)))
    if (part.kind === 'block' && part.keyword === 'define') defined.set(part.words[0]?.slice(1, -1) ?? '', part.body);
  const templates = new ChartTemplates(defined);
  const manifests = files.filter((file) => !nameOf(file).startsWith('_') && WORKLOAD.test(workspace.read(file) ?? ''));
  const parsed = new Map<string, YamlNode[]>();
  return (values) => {
    const objects = manifests.flatMap((file) => {
      const pieces = templates.piecesOf(templateOf(workspace, file), values);
      const key = file + pieces.map(({ text, branch }) => (branch === 0 ? text : `\0${text}`)).join('');
      return remember(parsed, key, () => objectsIn(manifestOf(pieces, file)));
    });
    return isPartial || templates.changesValues ? objects.map((object) => ({ ...object, isPartial: true })) : objects;
  };
}

/** Helm merges maps, replaces lists, and drops a key that is set to null. */
function overlaid(base: YamlNode | undefined, over: YamlNode): YamlNode {
  if (!base?.fields || !over.fields) return over;
  return entriesOf(over).reduce(
    (node, [key, value]) => withField(node, key, isNull(value) ? undefined : overlaid(child(base, key), value)),
    base,
  );
}

/** Without the release's name. Where nothing else is left, the template's file or the chart names it. */
function named(service: Service, chart: string): Service {
  const own = service.name
    .split(UNKNOWN)
    .join('')
    .replace(/^[-/]+|[-/]+$/g, '');
  const byFile = service.at.file
    .replace(/.*templates\//, '')
    .replace(/\.\w+$/, '')
    .replace(/[-_/.]?deployment[-_/.]?/, '');
  return { ...service, name: own || byFile || nameOf(chart) || 'chart' };
}

/** What two sets of values agree on. */
function agreed(these: readonly Service[], those: readonly Service[]): Service[] {
  const isSame = (a: Service, b: Service): boolean => a.name === b.name && a.at.file === b.at.file;
  const both = these.map((service) => {
    const other = those.find((one) => isSame(one, service));
    if (!other) return service;
    const variables: Service['variables'] = new Map();
    for (const [name, variable] of service.variables) {
      const second = other.variables.get(name);
      const isEqual = second?.value === variable.value && second?.folder === variable.folder;
      variables.set(name, second && isEqual ? variable : { at: variable.at, isDoubtful: !second || variable.isDoubtful });
    }
    mayGive(variables, other.variables);
    const paths = ({ mounts }: Service): string | undefined => mounts?.map(({ path }) => path).join();
    const hasUnseenVariables = service.hasUnseenVariables || other.hasUnseenVariables;
    return { ...service, variables, hasUnseenVariables, mounts: paths(service) === paths(other) ? service.mounts : undefined };
  });
  return [...both, ...those.filter((one) => !these.some((service) => isSame(one, service)))];
}
