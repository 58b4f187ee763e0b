import { uniqueBy } from '../model/lists';
import type { Place } from '../model/place';
import { fieldsOf } from '../workspace/json';
import { positionsIn } from '../workspace/lines';
import { folderOf, joinPath, nameOf } from '../workspace/paths';
import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';
import { composeDeployments } from './compose';
import { Containers } from './containers';
import { stagesOf } from './dockerfile';
import { helmDeployments } from './helm';
import type { CloudFunction } from './infrastructure';
import { kubernetesDeployments } from './kubernetes';
import { lambdaFunctions } from './lambdas';
import { Launch } from './launch';
import { Projects } from './projects';
import { give, launched, type Deployment, type Service } from './service';
import { quoted } from './shell';
import { wranglerDeployments } from './wrangler';

const CHORE =
  /^(pre|post)(?!view)|(^|[:_-])(test|e2e|lint|build|format|typecheck|clean|codegen|generate|storybook|release|seed|migrate|docs|infra)($|[:_-])/;
const PM2_FILE = /^(ecosystem|pm2|process(es)?)([._-][\w.-]+)?\.(config\.[cm]?js|json|ya?ml)$/;

/**
 * Everything that says how the workspace's code is started. `standalone` are processes that belong to no deployment, and `unclear` the
 * folders with a way to start that is not understood.
 */
export function deploymentsOf(
  workspace: Workspace,
  functions: readonly CloudFunction[] = lambdaFunctions(workspace),
): { deployments: Deployment[]; standalone: Service[]; unclear: ReadonlySet<string> } {
  const projects = new Projects(workspace);
  const containers = new Containers(projects);
  const deployments = [
    ...composeDeployments(containers),
    ...kubernetesDeployments(containers),
    ...helmDeployments(containers),
    ...procfiles(projects),
    ...images(containers),
    ...templates(functions),
    ...wranglerDeployments(workspace),
  ];
  return {
    deployments,
    standalone: [...withPm2Apps(projects, scripts(projects), deployments), ...triggerProjects(projects)],
    unclear: new Set([...containers.unclear, ...projects.packages.filter((folder) => startsUnknown(projects, folder))]),
  };
}

/** A process whose variables come from wherever it is run. */
function hosted(name: string, source: Service['source'], at: Place): Service {
  return { name, source, at, entries: [], variables: new Map(), hasUnseenVariables: true };
}

/** The Lambda functions of one template are one deployment. */
function templates(functions: readonly CloudFunction[]): Deployment[] {
  const byTemplate = new Map<string, Deployment>();
  for (const { name, at, file, template, variables } of functions) {
    if (file === undefined) continue;
    const service: Service = { ...hosted(name, 'lambda', at), entries: [{ file, beside: [] }], hasUnseenVariables: !variables };
    for (const variable of variables ?? []) give(service.variables, variable.name, variable.text, variable.at);
    remember(byTemplate, template, () => ({ file: template, services: [] })).services.push(service);
  }
  return [...byTemplate.values()];
}

function procfiles(projects: Projects): Deployment[] {
  return projects.workspace
    .files()
    .filter((file) => /^Procfile(\.\w+)?$/.test(nameOf(file)))
    .map((file) => ({
      file,
      services: (projects.workspace.read(file) ?? '').split('\n').flatMap((line, index) => {
        const [, name, command = ''] = /^([\w-]+):\s*(.*)/.exec(line) ?? [];
        if (name === undefined || name === 'release') return [];
        return [
          launched(
            hosted(name, 'procfile', { file, line: index + 1, column: 1 }),
            new Launch(projects, false).script(command, folderOf(file)),
          ),
        ];
      }),
    }));
}

/** The Dockerfiles of one folder, and their stages with a command of their own, go together. */
function images(containers: Containers): Deployment[] {
  const byFolder = new Map<string, Deployment>();
  for (const file of containers.dockerfiles) {
    const stages = stagesOf(containers.projects.workspace, file).filter(({ command, entrypoint }) => command ?? entrypoint);
    const runnable = stages.filter((stage, index) => !stages.slice(index + 1).some(({ at }) => at === stage.at));
    const group = /\bdev(elopment)?\b/i.test(nameOf(file)) ? file : folderOf(file);
    remember(byFolder, group, () => ({ file, services: [] })).services.push(
      ...runnable.map(({ name, at }) =>
        containers.started(hosted(runnable.length > 1 && name ? `${file} (${name})` : file, 'dockerfile', at), {
          dockerfile: file,
          target: name,
        }),
      ),
    );
  }
  return [...byFolder.values()];
}

/** Of the scripts that start one program in several roles, `start:worker` is the one that runs its jobs, and `start:bot` is not. */
const isOtherRole = (name: string): boolean => name.includes(':') && !/worker|consumer|queue|job|prod/.test(name);

/** One script for each entry: `start`, `dev` and the root's `dev` are the same process. */
function scripts(projects: Projects): Service[] {
  const ranked = projects.packages.flatMap((folder) => {
    const file = joinPath(folder, 'package.json');
    const text = projects.workspace.read(file) ?? '';
    return Object.keys(fieldsOf(projects.json(folder).scripts))
      .filter((name) => !CHORE.test(name))
      .flatMap((name) => {
        const at = { file, ...positionsIn(text)(Math.max(0, text.indexOf(JSON.stringify(name), text.indexOf('"scripts"')))) };
        const label = projects.workspace.roots.length === 1 && folder === '' ? name : `${projects.nameOf(folder) ?? folder} ${name}`;
        const { entries } = new Launch(projects, false).script(quoted(['npm', 'run', name]), folder);
        return entries.map((entry) => ({
          service: { ...hosted(label, 'script', at), entries: [entry] },
          entry: entry.file,
          rank:
            (projects.workspace.packageOf(entry.file) === folder ? 0 : 1000) +
            entries.length * 200 +
            (/dev|debug|watch/.test(name) ? 100 : 0) +
            (/^start|worker/.test(name) ? 0 : 50) +
            (isOtherRole(name) ? 20 : 0) +
            name.length,
        }));
      });
  });
  const best = new Map<string, Service>();
  for (const { entry, service } of ranked.sort((a, b) => a.rank - b.rank)) remember(best, entry, () => service);
  return [...best.values()];
}

/** pm2 is often started by hand, so its file also counts where no command names it. */
function withPm2Apps(projects: Projects, found: readonly Service[], deployments: readonly Deployment[]): Service[] {
  const all = [...found, ...deployments.flatMap(({ services }) => services)];
  const started = new Set(all.flatMap(({ entries }) => entries.map(({ file }) => file)));
  const apps = projects.workspace
    .files()
    .filter((file) => PM2_FILE.test(nameOf(file)))
    .flatMap((file) =>
      new Launch(projects, false)
        .script(quoted(['pm2', 'start', nameOf(file)]), folderOf(file))
        .entries.filter((entry) => !started.has(entry.file))
        .map((entry) => ({ ...hosted(`pm2 ${entry.file}`, 'script', { file, line: 1, column: 1 }), entries: [entry] })),
    );
  return [...found, ...uniqueBy(apps, ({ name }) => name)];
}

/** Trigger.dev runs a project's tasks on its own machines, with or without a script that deploys them. */
function triggerProjects(projects: Projects): Service[] {
  return projects.packages.flatMap((folder) =>
    projects
      .triggerTasks(folder)
      .map((entry) => ({ ...hosted('trigger.dev', 'script', { file: entry.file, line: 1, column: 1 }), entries: [entry] })),
  );
}

/** Whether a script that serves, or one named `start`, runs something that cannot be found. */
function startsUnknown(projects: Projects, folder: string): boolean {
  return Object.keys(fieldsOf(projects.json(folder).scripts))
    .filter((name) => !CHORE.test(name))
    .some((name) => {
      const { entries, runsUnknown } = new Launch(projects, false).script(quoted(['npm', 'run', name]), folder);
      return runsUnknown || (name === 'start' && entries.length === 0);
    });
}
