import { folderOf, foldersUp, nameOf } from '../workspace/paths';
import { isDockerfile, stagesOf } from './dockerfile';
import { bakedVariables } from './env-loading';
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
}

/** `registry/team/app:1.2` as `app`. */
export function imageName(image: string): string {
  return nameOf(image.replace(/\$\{[^}]*\}/g, '')).replace(/[:@].*/, '');
}

/** Works out what containers run, and what their images give them. */
export class Containers {
  readonly dockerfiles: readonly string[];

  constructor(readonly projects: Projects) {
    this.dockerfiles = projects.workspace.files().filter((file) => /(docker|container)file/i.test(file) && isDockerfile(file));
  }

  /** A declared service, laid over its image, with the entries of its command. */
  started(declared: Service, start: Start): Service {
    const named = start.dockerfile ?? this.dockerfileOf(declared);
    const started = this.on(declared, start, named);
    if (named !== undefined || started.entries.length === 0) return started;
    // Its command runs the workspace's code, so its image is most likely built by the Dockerfile nearest to that code.
    const nearest = foldersUp(folderOf(started.entries[0]?.file ?? '')).flatMap((folder) =>
      this.dockerfiles.filter((file) => folderOf(file) === folder && nameOf(file) === 'Dockerfile'),
    )[0];
    return nearest === undefined ? started : { ...this.on(declared, start, nearest), entries: started.entries };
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
      ...(start.context === undefined ? [] : [start.context]),
      ...foldersUp(folderOf(dockerfile ?? declared.at.file)),
    ]);
    // An image's own variables are only defaults, so just those of the deployment choose a branch of its script.
    const given = (name: string): string | undefined => declared.variables.get(name)?.value;
    for (const folder of folders) {
      const launch = new Launch(this.projects, true, given);
      const inner = (service.workingDir ?? '').replace(/^\/[^/]*/, '');
      launch.script(quoted(words), launch.folderAt(folder, inner));
      if (launch.entries.length > 0) return launched(service, launch);
    }
    return service;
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
