import { codeIn } from '../index/code';
import { loadsIn, loadsOf } from '../index/imports';
import { isSource } from '../workspace/file-kinds';
import { fieldsOf, parseFields, stringOf, type Fields } from '../workspace/json';
import { below, folderOf, foldersUp, isWithin, joinPath, nameOf } from '../workspace/paths';
import { escapeWord } from '../workspace/patterns';
import { perText } from '../workspace/per-text';
import { remember } from '../workspace/remember';
import type { Workspace } from '../workspace/workspace';

/** A source file that a command starts, and the files that its runtime or framework loads beside it. */
export interface Entry {
  file: string;
  beside: readonly string[];
  /** The words after the file on the command line, where a command starts it directly. */
  args?: readonly string[];
}

const ROUTED: Record<string, RegExp> = {
  next: /^(src\/)?((instrumentation|middleware|proxy)\.\w+$|pages\/|app\/(.*\/)?(route|page|layout|template|default)\.\w+$)/,
  nuxt: /^server\/(api|routes|middleware|plugins|tasks|utils)\//,
  remix: /^app\/(entry\.server\.|root\.|routes\.|routes\/)/,
  adonis: /^(bin\/(server|console)\.|server\.|adonisrc\.|(start|providers|commands|config|app)\/)/,
  tanstack: /^(src|app)\/(server\.|start\.|router\.|routes\/)/,
  sveltekit: /^src\/(hooks\.server\.|instrumentation\.server\.|routes\/(.*\/)?\+)/,
  sails: /^(api|config)\//,
  expo: /^(src\/)?app\/.*\+(api|middleware)\.\w+$/,
  astro: /^src\/(middleware\.|pages\/)/,
};

const NITRO_FOLDERS = /^(api|routes|middleware|plugins|tasks|utils)\//;

/** The packages by which a project is known to be built by a framework, whose output is then what its commands start. */
const BUILT_BY: readonly [name: RegExp, framework: string][] = [
  [/^(@react-router\/\w+|react-router|@remix-run\/\w+)$/, 'remix'],
  [/^(nuxt|nitropack|nitro)$/, 'nuxt'],
  [/^@sveltejs\/kit$/, 'sveltekit'],
  [/^astro$/, 'astro'],
  [/^sails$/, 'sails'],
  [/^@adonisjs\/core$/, 'adonis'],
  [/^@tanstack\/(react-)?start$/, 'tanstack'],
];

const BUNDLER_CONFIGS = ['webpack', 'rspack', 'rollup', 'rolldown', 'tsup', 'tsdown', 'esbuild', 'vite'].map((tool) => `${tool}.config`);

const jsonOf = perText((text) => parseFields(text));

/** What the workspace's packages, and the tools' project files in them, say about where programs start. */
export class Projects {
  readonly packages: readonly string[];
  private readonly nxProjects: readonly string[];
  private readonly routes = new Map<string, Entry[]>();
  private folders: Set<string> | undefined;

  constructor(readonly workspace: Workspace) {
    const holding = (name: string): string[] =>
      workspace
        .files()
        .filter((file) => nameOf(file) === name)
        .map(folderOf);
    this.packages = holding('package.json');
    this.nxProjects = holding('project.json');
  }

  json(folder: string, name = 'package.json'): Fields {
    return jsonOf(this.workspace, joinPath(folder, name));
  }

  script(folder: string, name: string): string | undefined {
    const scripts = fieldsOf(this.json(folder).scripts);
    const text = stringOf(scripts[name]);
    return text === 'run-script-os' ? stringOf(scripts[`${name}:linux`] ?? scripts[`${name}:nix`] ?? scripts[`${name}:default`]) : text;
  }

  /** The files behind a program that a package of the workspace offers under `bin`. */
  programsNamed(name: string): string[] {
    return this.packages.flatMap((folder) => {
      const { bin } = this.json(folder);
      const path = stringOf(typeof bin === 'string' && nameOf(this.nameOf(folder) ?? '') === name ? bin : fieldsOf(bin)[name]);
      return path === undefined ? [] : [joinPath(folder, path)];
    });
  }

  /** An oclif program only loads the file of the command that it is given. Where none is, it may load any. */
  commandsBehind(program: string, command: string | undefined): Entry[] {
    const home = this.workspace.packageOf(program);
    const { commands } = fieldsOf(this.json(home).oclif);
    const target = stringOf(commands) ?? stringOf(fieldsOf(commands).target);
    if (target === undefined || nameOf(folderOf(program)) !== 'bin') return [];
    const folders = [target, target.replace(/^(\.\/)?(dist|lib|build)\b/, 'src')].map((path) => joinPath(home, path));
    if (command !== undefined) return this.entryAt(folders.map((folder) => joinPath(folder, command.replaceAll(':', '/'))));
    return this.workspace
      .sourceFiles()
      .filter((file) => folders.some((folder) => isWithin(folder, file)))
      .map((file) => ({ file, beside: [] }));
  }

  /** A runner that imports by name loads the workspace's packages that its arguments name. The first then stands as the entry. */
  withPackagesNamed(runner: Entry, args: readonly string[]): Entry {
    const { workspace } = this;
    const names = args.filter((name) => this.packages.some((folder) => this.nameOf(folder) === name));
    if (names.length === 0 || !loadsOf(workspace, runner.file).byName) return runner;
    const [file, ...others] = names.flatMap((name) => {
      const resolved = workspace.resolve(runner.file, name);
      return resolved && 'file' in resolved ? [resolved.file] : [];
    });
    return file === undefined ? runner : { file, beside: [...others, runner.file, ...runner.beside] };
  }

  nameOf(folder: string): string | undefined {
    return stringOf(this.json(folder).name);
  }

  packageAt(folder: string): string {
    return this.workspace.packageOf(joinPath(folder, 'package.json'));
  }

  isFolder(path: string): boolean {
    this.folders ??= new Set([...new Set(this.workspace.files().map(folderOf))].flatMap(foldersUp));
    return this.folders.has(path);
  }

  /** The packages that filters name, by name or folder; with none, all those below `cwd`. */
  filtered(cwd: string, filters: readonly string[]): string[] {
    if (filters.length === 0) return this.packages.filter((folder) => folder !== cwd && isWithin(cwd, folder));
    const wanted = filters.map((filter) => filter.replace(/^\.\.\.|\.\.\.$|[{}]/g, ''));
    return this.packages.filter((folder) =>
      wanted.some((filter) => {
        const name = this.nameOf(folder) ?? '';
        const path = joinPath(cwd, filter);
        return (
          name === filter || nameOf(name) === filter || folder === path || (filter.endsWith('/*') && folderOf(folder) === folderOf(path))
        );
      }),
    );
  }

  /** The route files of a file-routed framework. Its start-up hook, where it has one, stands as the entry. */
  routed(framework: string, folder: string): Entry[] {
    return remember(this.routes, `${framework}:${folder}`, () => {
      const own = framework === 'nuxt' ? this.nitroFolder(folder) : undefined;
      const isLoaded = (file: string): boolean =>
        (own !== undefined && isWithin(own, file) && NITRO_FOLDERS.test(below(own, file))) ||
        (isWithin(folder, file) && ROUTED[framework]?.test(below(folder, file)) === true);
      const files = this.workspace.sourceFiles().filter(isLoaded);
      const file = files.find((path) => /^(instrumentation|hooks\.server|entry\.server)\./.test(nameOf(path))) ?? files[0];
      return file === undefined ? [] : [{ file, beside: files }];
    });
  }

  /** The folder that Nitro's own config gives its server code. */
  private nitroFolder(folder: string): string | undefined {
    const config = this.workspace.sourceOf(joinPath(folder, 'nitro.config'));
    if (config === undefined) return undefined;
    return joinPath(folder, /\b(?:serverDir|srcDir)\s*:\s*['"`]([^'"`]*)/.exec(codeIn(this.workspace, config))?.[1] ?? '');
  }

  /** What the framework that builds a package loads by convention. */
  builtByFramework(folder: string): Entry[] {
    const { dependencies, devDependencies } = this.json(folder);
    const names = Object.keys({ ...fieldsOf(dependencies), ...fieldsOf(devDependencies) });
    return BUILT_BY.filter(([name]) => names.some((one) => name.test(one))).flatMap(([, framework]) => this.routed(framework, folder));
  }

  /** Trigger.dev's own build loads every file of the folders that its config names, or else of those called `trigger`. */
  triggerTasks(folder: string): Entry[] {
    const config = this.workspace.sourceOf(joinPath(folder, 'trigger.config'));
    const list = config === undefined ? undefined : /\bdirs\s*:\s*\[([^\]]*)/.exec(codeIn(this.workspace, config))?.[1];
    const folders = Array.from(list?.matchAll(/['"`]([^'"`*]+)/g) ?? [], ([, path = '']) => joinPath(folder, path));
    const isTask = (file: string): boolean =>
      folders.length > 0
        ? folders.some((one) => isWithin(one, file))
        : isWithin(folder, file) && /(^|\/)trigger\//.test(below(folder, file));
    return config === undefined ? [] : [{ file: config, beside: this.workspace.sourceFiles().filter(isTask) }];
  }

  /** Graphile Worker's command loads every file of `tasks/`, or its config, where that names another folder. */
  tasks(cwd: string): Entry[] {
    const config = this.workspace.sourceOf(joinPath(cwd, 'graphile.config'));
    const presets = config !== undefined && /\btaskDirectory\b/.test(codeIn(this.workspace, config)) ? [config] : [];
    const home = this.packageAt(cwd);
    for (const folder of [joinPath(cwd, 'tasks'), joinPath(home, 'src/tasks'), joinPath(home, 'tasks')]) {
      const files = this.workspace.sourceFiles().filter((file) => isWithin(folder, file));
      if (files[0] !== undefined) return [{ file: files[0], beside: [...files, ...presets] }];
    }
    return presets.map((file) => ({ file, beside: [] }));
  }

  nest(home: string, project: string | undefined, entryFile: string | undefined): Entry[] {
    const config = this.json(home, 'nest-cli.json');
    const own = { ...config, ...fieldsOf(fieldsOf(config.projects)[project ?? '']) };
    const root = joinPath(home, stringOf(own.sourceRoot) ?? 'src');
    const entry = entryFile ?? stringOf(own.entryFile) ?? 'main';
    return this.entryAt([
      joinPath(root, entry),
      ...foldersUp(home).map((folder) => joinPath(folder, entry)),
      joinPath(root, nameOf(entry)),
    ]);
  }

  nxFolder(name: string): string | undefined {
    return (
      this.nxProjects.find((folder) => (this.json(folder, 'project.json').name ?? nameOf(folder)) === name) ?? this.filtered('', [name])[0]
    );
  }

  /** Nx gives `main` from the workspace's top. */
  nxMain(folder: string): Entry[] {
    const targets = Object.values(fieldsOf(this.json(folder, 'project.json').targets));
    const mains = targets.flatMap((target) => stringOf(fieldsOf(fieldsOf(target).options).main) ?? []);
    const main = this.entryAt([
      ...mains.flatMap((path) => foldersUp(folder).map((top) => joinPath(top, path))),
      joinPath(folder, 'src/main'),
    ]);
    return main.length > 0 ? main : this.routed('next', folder);
  }

  /** A script with no file ending, such as Express's `bin/www`, cannot be imported. What it imports stands for it, the last as the entry. */
  launcherAt(path: string): Entry[] {
    const { workspace } = this;
    const text = workspace.has(path) && !nameOf(path).includes('.') ? workspace.read(path) : undefined;
    const files = loadsIn(text ?? '').imports.flatMap(({ specifier }) => {
      const target = joinPath(folderOf(path), specifier);
      return specifier.startsWith('.') ? this.entryAt([target, joinPath(target, 'index')]).map(({ file }) => file) : [];
    });
    return files.slice(-1).map((file) => ({ file, beside: files }));
  }

  /** The source of a bundle, where the config of its package's bundler gives that the bundle's name, or names no other source. */
  bundledAs(path: string): Entry[] {
    const home = this.workspace.packageOf(path);
    const name = nameOf(path).replace(/\.[cm]?js$/, '');
    return BUNDLER_CONFIGS.flatMap((config) => this.workspace.sourceOf(joinPath(home, config)) ?? []).flatMap((config) => {
      const code = codeIn(this.workspace, config);
      const sourceUnder = (key: string): string[] =>
        Array.from(
          code.matchAll(new RegExp(`(?<![\\w-])${key}['"]?\\s*:[^'"\`{}\\n]*['"\`]([^'"\`\\n]+)`, 'g')),
          ([, source = '']) => source,
        );
      const sole = new RegExp(`\\b(filename|file|outfile)\\s*:.*['"\`/]${escapeWord(nameOf(path))}`).test(code)
        ? sourceUnder('(?:entry|input|entryPoints)')
        : [];
      const named = /\b(entry|input|entryPoints)\s*:\s*\{/.test(code) ? sourceUnder(escapeWord(name)) : [];
      return this.entryAt([...named, ...(sole.length === 1 ? sole : [])].map((source) => joinPath(home, source)));
    });
  }

  entryAt(paths: readonly string[]): Entry[] {
    const file = paths.map((path) => this.workspace.sourceOf(path)).find((found) => found !== undefined && isSource(found));
    return file === undefined ? [] : [{ file, beside: [] }];
  }
}
