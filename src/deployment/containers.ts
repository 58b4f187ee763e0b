import { below, folderOf, foldersUp, isWithin, joinPath, nameOf } from '../workspace/paths';
import { isDockerfile, stagesOf, type Stage } from './dockerfile';
import { bakedVariables, covers } from './env-loading';
import { Launch } from './launch';
import type { Projects } from './projects';
import { launched, type Service } from './service';
import { quoted } from './shell';

/** How a container is built and started, where its deployment says. */
export interface Start {
  dockerfile?: string;
  context?: string;
  target?: string;
  entrypoint?: string[];
  command?: string[];
  /** Its image comes from a registry, although its deployment builds others. */
  isPulled?: boolean;
}

/** `registry/team/app:1.2` as `app`. */
export function imageName(image: string): string {
  return nameOf(image.replace(/\$\{[^}]*\}/g, '')).replace(/[:@].*/, '');
}

/** Works out what containers run, and what their images give them. */
export class Containers {
  readonly dockerfiles: readonly string[];
  /** The folders that an image is built from, where its command runs a script whose source was not found. */
  readonly unclear = new Set<string>();

  constructor(readonly projects: Projects) {
    this.dockerfiles = projects.workspace.files().filter((file) => /(docker|container)file/i.test(file) && isDockerfile(file));
  }

  /** A declared service, laid over its image, with the entries of its command. */
  started(declared: Service, start: Start): Service {
    const named = start.dockerfile ?? this.dockerfileOf(declared);
    if (named === undefined && start.isPulled && this.isForeign(declared)) return declared;
    const started = this.on(declared, start, named);
    if (named !== undefined || started.entries.length === 0) return started;
    // Its command runs the workspace's code, so its image is most likely built by the Dockerfile nearest to that code.
    const nearest = foldersUp(folderOf(started.entries[0]?.file ?? '')).flatMap((folder) =>
      this.dockerfiles.filter((file) => folderOf(file) === folder && nameOf(file) === 'Dockerfile'),
    )[0];
    return nearest === undefined ? started : { ...this.on(declared, start, nearest), entries: started.entries };
  }

  /** Its image is no bare runtime, and is named after nothing in the workspace. The same command starts other code there. */
  private isForeign({ image = '' }: Service): boolean {
    const wordsIn = (text: string): string[] =>
      text
        .toLowerCase()
        .split(/[^a-z\d]+/)
        .filter(Boolean);
    const { packages } = this.projects;
    const own = new Set(packages.flatMap((folder) => wordsIn(`${folder} ${this.projects.nameOf(folder) ?? ''}`)));
    const words = wordsIn(image.replace(/:[^/]*$/, ''));
    return image.includes('/') && !image.includes('$') && !words.some((word) => own.has(word) || /^(node|nodejs|bun|deno)$/.test(word));
  }

  private on(declared: Service, start: Start, dockerfile: string | undefined): Service {
    const stages = dockerfile === undefined ? [] : stagesOf(this.projects.workspace, dockerfile);
    const stage = stages.find(({ name }) => name !== undefined && name === start.target?.toLowerCase()) ?? stages.at(-1);
    const service: Service = {
      ...declared,
      variables: new Map([...(stage?.variables ?? []), ...declared.variables]),
      user: declared.user ?? stage?.user,
      workingDir: declared.workingDir ?? stage?.workingDir,
      envFiles:
        declared.envFiles ??
        (dockerfile === undefined ? undefined : bakedVariables(this.projects.workspace, dockerfile, start.context, stage?.copied ?? [])),
    };
    const words = [...(start.entrypoint ?? stage?.entrypoint ?? []), ...(start.command ?? (start.entrypoint ? [] : stage?.command) ?? [])];
    // Which folder was copied to the image's working folder is not known, so the likely ones are tried in turn.
    const folders = new Set([
      ...this.copiedPackage(stages, start.context),
      ...(start.context === undefined ? [] : [start.context]),
      ...foldersUp(folderOf(dockerfile ?? declared.at.file)),
      ...this.builtPackages(stage),
    ]);
    // An image's own variables are only defaults, so just those of the deployment choose a branch of its script.
    const given = (name: string): string | undefined => declared.variables.get(name)?.value;
    const answered: string[] = [];
    const doubt = (): void => {
      if (dockerfile !== undefined) this.unclear.add(start.context ?? this.projects.workspace.packageOf(dockerfile));
    };
    let runsUnknown = false;
    const inner = (service.workingDir ?? '').replace(/^\/[^/]*/, '');
    // Where the working folder is a package inside some of them, it is none of the others.
    const holdsPackage = (folder: string): boolean => inner !== '' && this.projects.packages.includes(joinPath(folder, inner.slice(1)));
    const holding = [...folders].filter(holdsPackage);
    for (const folder of holding.length > 0 ? holding : folders) {
      // A package that has the script is the one that runs, even where the script starts nothing known.
      if (answered.some((other) => isWithin(folder, other))) continue;
      const launch = new Launch(this.projects, true, given);
      launch.script(quoted(words), launch.folderAt(folder, inner));
      if (launch.entries.length > 0) {
        if (launch.runsUnknown) doubt();
        return launched(service, launch);
      }
      runsUnknown ||= launch.runsUnknown;
      if (launch.runsPackageScript) answered.push(folder);
    }
    if (runsUnknown) doubt();
    return service;
  }

  /** The package whose output a stage takes from the one that built it: `COPY --from=build /app/apps/jobs/dist ./dist`. */
  private builtPackages(stage: Stage | undefined): string[] {
    const isTaken = (folder: string): boolean =>
      (stage?.taken ?? []).some((source) => folderOf(source.replace(/\/$/, '')).endsWith(`/${folder}`));
    const built = this.projects.packages.filter((folder) => folder !== '' && isTaken(folder));
    return built.length === 1 ? built : [];
  }

  /** The one package that a build copies, where it leaves the manifest of its context behind. */
  private copiedPackage(stages: readonly Stage[], context: string | undefined): string[] {
    if (context === undefined) return [];
    const sources = stages.flatMap(({ copied }) => copied);
    const held = this.projects.packages.filter(
      (folder) => isWithin(context, folder) && sources.some((source) => covers(source, joinPath(below(context, folder), 'package.json'))),
    );
    return held.length === 1 ? held : [];
  }

  /** The Dockerfile of an image that is named after its package, or after the project and its folder. */
  private dockerfileOf({ image, name, at }: Service): string | undefined {
    if (image === undefined) return undefined;
    const wanted = imageName(image);
    const packageName = (folder: string): string => nameOf(this.projects.nameOf(folder) ?? '');
    const project = packageName(foldersUp(folderOf(at.file)).findLast((folder) => this.projects.packages.includes(folder)) ?? '');
    const plain = this.dockerfiles.filter((file) => nameOf(file) === 'Dockerfile');
    const words = `${wanted}-${name}`.split(/[-_]/);
    const byFolder = (file: string): boolean => project !== '' && wanted.startsWith(project) && words.includes(nameOf(folderOf(file)));
    return plain.find(byFolder) ?? plain.find((file) => wanted !== '' && packageName(this.projects.workspace.packageOf(file)) === wanted);
  }
}
