import { fieldsOf, stringOf } from '../workspace/json';
import { folderOf, foldersUp, joinPath, nameOf, sharedDepth } from '../workspace/paths';
import { interpolate } from './interpolate';
import type { Entry, Projects } from './projects';
import { commandLine, commandsIn, optionValues, quoted } from './shell';
import { ShellVariables } from './shell-variables';

const RUNTIME =
  /^(node|nodejs|tsx|ts-node(-dev|-esm)?|tsnd|nodemon|babel-node|sucrase-node|node-dev|vite-node|esno|esr|jiti|swc-node|deno|forever)$/;
const RUNTIME_VALUED =
  /^(-[rePCwix]|--(require|import|(experimental-)?loader|env-file|conditions|project|tsconfig|watch-path|ext|ignore|include|exclude|signal|delay|config|exec|extensions))$/;
const WRAPPER =
  /^(exec|env|export|cross-env(-shell)?|dumb-init|tini|nohup|time|npx|pnpx|bunx|corepack|dotenv|dotenvx|env-cmd|doppler|infisical|op|gosu|su-exec|wait-for(-it)?(\.sh)?)$/;
const ENV_LOADER = /^(dotenv|dotenvx|env-cmd|doppler|infisical|op)$/;
const FRAMEWORKS = new Map([
  ['next', 'next'],
  ['nuxt', 'nuxt'],
  ['nuxi', 'nuxt'],
  ['remix', 'remix'],
  ['remix-serve', 'remix'],
  ['react-router', 'remix'],
  ['react-router-serve', 'remix'],
  ['expo', 'expo'],
  ['astro', 'astro'],
]);
const OWN_FOLDER = /\$\(dirname "?\$\{?(0|BASH_SOURCE(\[0\])?)\}?"?\)/g;
const MAX_COMMANDS = 2000;
const MAX_DEPTH = 16;

const FRAMEWORK_OUTPUT = /(^|\/)(build|dist|\.output|\.next)(\/|$)/;

/** Follows one command through package scripts, shell scripts and process runners to the source files that it starts. */
export class Launch {
  readonly entries: Entry[] = [];
  /** Variables that the command sets itself. */
  readonly sets = new Map<string, string | undefined>();
  /** Whether it loads variables from somewhere else, as `dotenv -e` does. */
  loadsEnv = false;
  /** Whether it runs a script that could not be found, which may load anything. */
  runsUnknown = false;
  /** Whether it runs a script of a `package.json`. */
  runsPackageScript = false;
  private readonly seen = new Set<string>();
  private depth = 0;

  /** `inImage`: paths are a container's, where the build has moved files about. `given`: the value that the deployment gives a variable. */
  constructor(
    private readonly projects: Projects,
    private readonly inImage: boolean,
    private readonly given: (name: string) => string | undefined = () => undefined,
  ) {}

  /** `args`: the arguments of a script file. */
  script(text: string, start: string, args?: readonly string[]): this {
    const key = [start, text, ...(args ?? [])].join('\0');
    if (this.seen.has(key) || this.seen.size > MAX_COMMANDS || this.depth > MAX_DEPTH) return this;
    this.seen.add(key);
    this.depth++;
    let cwd = start;
    const own = new ShellVariables(text, args);
    const valueOf = (name: string): string | undefined =>
      own.valueOf(name) ?? (this.loadsEnv || this.sets.has(name) ? undefined : this.given(name));
    for (const command of commandsIn(text, valueOf)) {
      const words = own.expanded(command);
      if (words[0] === 'cd') cwd = this.folderAt(cwd, words[1] ?? '');
      else this.command(words, cwd);
    }
    this.depth--;
    return this;
  }

  /** A folder of the workspace for a path, which in an image may start with folders that only the image has. */
  folderAt(cwd: string, path: string): string {
    if (!path.startsWith('/')) return joinPath(cwd, path);
    return (
      tails(path)
        .map((tail) => joinPath(cwd, tail))
        .find((folder) => this.projects.isFolder(folder)) ?? cwd
    );
  }

  private command(all: readonly string[], cwd: string): void {
    const start = all.findIndex((word) => !/^\w+=/.test(word));
    for (const word of start < 0 ? all : all.slice(0, start)) {
      this.sets.set(
        word.slice(0, word.indexOf('=')),
        interpolate(word.slice(word.indexOf('=') + 1), () => undefined),
      );
    }
    const [path, ...args] = start < 0 ? [] : all.slice(start);
    if (path === undefined) return;
    const program = nameOf(path);
    const framework = FRAMEWORKS.get(program);
    if (WRAPPER.test(program)) this.wrapper(program, args, cwd);
    else if (RUNTIME.test(program)) this.runtime(program, args, cwd);
    else if (/^(npm|yarn|pnpm|bun|turbo|lerna)$/.test(program)) this.packageManager(program, args, cwd);
    else if (/^((ba|a|da|z)?sh|source|\.)$/.test(program)) this.shell(args, cwd);
    else if (/^(concurrently|npm-run-all2?|run-[ps])$/.test(program)) this.several(program, args, cwd);
    else if (/^pm2(-runtime|-dev|-docker)?$/.test(program)) this.pm2(args, cwd);
    else if (program === 'nx') this.nx(args);
    else if (program === 'nest' && args[0] === 'start') {
      const line = commandLine(args.slice(1), /^(-[cpbe]|--(entryFile|config|path|builder|exec|env-file))$/);
      this.entries.push(...this.projects.nest(this.projects.packageAt(cwd), line.operands[0], optionValues(line, '--entryFile')[0]));
    } else if (/^(vite|vinxi|nitro|adonis|sails)$/.test(program)) {
      if (args[0] !== 'build') this.entries.push(...this.projects.builtByFramework(this.projects.packageAt(cwd)));
    } else if (program === 'fastify' && args[0] === 'start') {
      this.runtime('node', args.filter((word) => /\.[cm]?[jt]s$/.test(word)).slice(0, 1), cwd);
    } else if (program === 'graphile-worker') this.entries.push(...this.projects.tasks(cwd));
    else if (framework) {
      if (!/^((pre)?build|export|install|lint|telemetry|generate|prepare|check|typegen)$/.test(args[0] ?? ''))
        this.entries.push(...this.projects.routed(framework, cwd));
    } else if (/\.[cm]?[jt]s$/.test(path)) this.runtime('node', [path, ...args], cwd);
    else if (path.includes('/') || path.endsWith('.sh')) this.shell([path, ...args], cwd);
    else for (const file of this.projects.programsNamed(program)) this.runtime('node', [`./${nameOf(file)}`, ...args], folderOf(file));
  }

  private wrapper(program: string, args: string[], cwd: string): void {
    this.loadsEnv ||= ENV_LOADER.test(program);
    const rest = /^(gosu|su-exec)$/.test(program) || args[0] === 'run' ? args.slice(1) : args;
    const afterDashes = (ENV_LOADER.test(program) || program.startsWith('wait-for')) && rest.includes('--');
    const words = afterDashes ? rest.slice(rest.indexOf('--') + 1) : commandLine(rest, /^(-[efvpu]|--package)$/, true).operands;
    this.script(words.length === 1 && !/^\w+=/.test(words[0] ?? '') ? words.join('') : quoted(words), cwd);
  }

  private runtime(program: string, args: string[], cwd: string): void {
    const valued = program === 'nodemon' ? new RegExp(`${RUNTIME_VALUED.source}|^--watch$`) : RUNTIME_VALUED;
    const line = commandLine(
      args.filter((word, index) => index > 0 || !/^(watch|run|start|debug|inspect)$/.test(word)),
      valued,
      program !== 'nodemon',
    );
    if (line.options.has('--test')) return;
    this.loadsEnv ||= line.options.has('--env-file') || line.options.has('--env-file-if-exists');
    const config = program === 'nodemon' ? this.projects.json(cwd, optionValues(line, '--config')[0] ?? 'nodemon.json') : {};
    const exec = optionValues(line, '--exec', '-x')[0] ?? stringOf(config.exec);
    const [path = program === 'nodemon' && !exec ? '.' : undefined, ...rest] = line.operands;
    if (exec) this.script(`${exec} ${quoted(line.operands)}`, cwd);
    else if (path?.includes('node_modules/')) this.script(quoted([nameOf(path).replace(/\.[cm]?js$/, ''), ...rest]), cwd);
    else if (path !== undefined) {
      const preloads = optionValues(line, '-r', '--require', '--import').flatMap((preload) =>
        this.projects.entryAt([joinPath(cwd, preload)]),
      );
      const commands = this.projects.commandsBehind(joinPath(cwd, path), rest[0]);
      const located = commands.length > 0 ? commands : this.located(path, cwd).map((entry) => this.projects.withPackagesNamed(entry, rest));
      // A framework's build output is not in the workspace, and a server of the project's own imports that output.
      const built = this.projects.builtByFramework(this.projects.packageAt(cwd));
      const isServer = located.length === 0 || /(^|\/)(server|ace|index|app)(\.\w+)?$/.test(path);
      const beside = [...preloads.map((entry) => entry.file), ...(isServer ? built.flatMap((entry) => entry.beside) : [])];
      this.entries.push(
        ...(located.length > 0 ? located : built).map((entry) => ({ file: entry.file, beside: [...entry.beside, ...beside], args: rest })),
      );
      // A path outside a framework's output folder may as well be a compiled server of the project's own.
      this.runsUnknown ||= located.length === 0 && (built.length === 0 || !FRAMEWORK_OUTPUT.test(path));
    }
  }

  private located(path: string, cwd: string): Entry[] {
    const main = path === '.' ? stringOf(this.projects.json(cwd).main) : undefined;
    const paths = (path.startsWith('/') ? tails(path) : [main ?? path]).map((tail) => joinPath(cwd, tail));
    const found = [...this.projects.entryAt(paths), ...paths.flatMap((file) => this.projects.launcherAt(file))];
    if (found.length > 0) return found.slice(0, 1);
    const bundled = paths.flatMap((file) => this.projects.bundledAs(file));
    if (bundled.length > 0) return bundled.slice(0, 1);
    // A build may put the whole source tree under folders of its own: `build/server/src/worker.js`.
    const nested = /^(?:\.\/)?(?:build|dist|out)\/.+?\/(src\/.+)/.exec(path)?.[1];
    const moved = nested === undefined ? [] : this.projects.entryAt([joinPath(cwd, nested)]);
    if (moved.length > 0) return moved;
    // Next.js writes a `server.js` for images; other builds copy `dist/` to the image's working folder.
    const servers = paths
      .filter((file) => nameOf(file) === 'server.js')
      .map((file) => folderOf(file).replace(/\/?\.next\/standalone.*/, ''));
    const routed = servers.flatMap((folder) => this.projects.routed('next', folder));
    return routed.length > 0 || !this.inImage ? routed : this.projects.entryAt([joinPath(cwd, 'dist', path), joinPath(cwd, 'src', path)]);
  }

  private packageManager(program: string, args: string[], cwd: string): void {
    const valued = program === 'npm' ? /^(-w|--(workspace|prefix))$/ : /^(-[FC]|--(filter|scope|dir|cwd))$/;
    const line = commandLine(args, valued);
    const [first, second = '', ...others] = line.operands;
    const folder = this.folderAt(cwd, optionValues(line, '--prefix', '--dir', '--cwd', '-C')[0] ?? '');
    if (first === 'workspace') {
      for (const home of this.projects.filtered(folder, [second])) this.script(quoted([program, ...others]), home);
      return;
    }
    const filters = optionValues(line, '--filter', '-F', '--scope', '--workspace', ...(program === 'npm' ? ['-w'] : [])).filter(Boolean);
    const isRecursive =
      /turbo|lerna/.test(program) || ['-r', '--recursive', '--parallel', '--workspaces'].some((name) => line.options.has(name));
    const name = /^(run|run-script|exec|dlx)$/.test(first ?? '') ? second : first;
    if (!name) return;
    const rest = args.slice(args.indexOf(name) + 1).filter((word) => word !== '--');
    for (const home of filters.length > 0 || isRecursive ? this.projects.filtered(folder, filters) : [this.projects.packageAt(folder)]) {
      const script = first === 'exec' ? undefined : this.projects.script(home, name);
      this.runsPackageScript ||= script !== undefined;
      if (script !== undefined) this.script(`${script} ${isRecursive ? '' : quoted(rest)}`, home);
      else if (name === 'start') this.entries.push(...this.projects.entryAt([joinPath(home, 'server.js')]));
      else if (!isRecursive) this.script(quoted([name, ...rest]), home);
    }
  }

  private shell(args: string[], cwd: string): void {
    const {
      options,
      operands: [first = '', ...rest],
    } = commandLine(args, /^-\w*o$/, true);
    if ([...options.keys()].some((name) => /^-\w*c$/.test(name))) {
      this.script(first, cwd);
      return;
    }
    const { workspace } = this.projects;
    // An image's script is often copied in from another folder.
    const moved = (): string | undefined =>
      workspace
        .files()
        .filter((file) => file.endsWith(`/${nameOf(first)}`))
        .sort((a, b) => sharedDepth(b, cwd) - sharedDepth(a, cwd) || a.length - b.length)[0];
    const inPlace = tails(first)
      .map((tail) => joinPath(cwd, tail))
      .find((path) => workspace.has(path));
    const file = inPlace ?? (this.inImage ? moved() : undefined);
    const text = file === undefined ? undefined : workspace.read(file);
    if (text === undefined || /env[^/]*$/.test(first)) {
      // A script that cannot be seen may set anything, and usually ends by running its arguments.
      this.loadsEnv = true;
      this.script(quoted(rest), cwd);
    } else if (/^#!.*\b(node|tsx)\b/.test(text)) this.runtime('node', [first, ...rest], cwd);
    else {
      const home = `./${'../'.repeat(foldersUp(cwd).length - 1)}${inPlace === undefined ? cwd : folderOf(inPlace)}`;
      this.script(text.replace(OWN_FOLDER, home), cwd, rest);
    }
  }

  private several(program: string, args: string[], cwd: string): void {
    const scripts = Object.keys(fieldsOf(this.projects.json(this.projects.packageAt(cwd)).scripts));
    for (const operand of commandLine(args, program === 'concurrently' ? /^(-[ncps]|--(names|prefix|prefix-colors|success))$/ : /^$/)
      .operands) {
      const pattern = program === 'concurrently' ? /^(?:npm|yarn|pnpm|bun):(\S+)/.exec(operand)?.[1] : operand;
      if (pattern === undefined) this.script(operand, cwd);
      const matches = (name: string): boolean =>
        name === pattern || (!!pattern?.endsWith('*') && name.startsWith(pattern.replace(/\*+$/, '')));
      for (const name of scripts.filter(matches)) this.script(quoted(['npm', 'run', name]), cwd);
    }
  }

  private pm2(args: string[], cwd: string): void {
    const line = commandLine(args, /^(-[in]|--(name|env|only|instances|interpreter|node-args))$/);
    const [target, ...rest] = line.operands.filter((word, index) => index > 0 || !/^(start|reload|restart|startOr\w+)$/.test(word));
    if (target === undefined) return;
    if (!/\.config\.[cm]?js$|\.(json|ya?ml)$|ecosystem/.test(target)) {
      this.script(target.includes(' ') ? target : quoted([target, ...rest]), cwd);
      return;
    }
    this.loadsEnv = true;
    const only = optionValues(line, '--only').flatMap((names) => names.split(','));
    for (const app of ecosystemApps(this.projects.workspace.read(joinPath(cwd, target)) ?? '')) {
      if (app.script === undefined || (only.length > 0 && !only.includes(app.name ?? ''))) continue;
      this.script(`${app.script} ${app.args ?? ''}`, this.folderAt(cwd, app.cwd ?? ''));
    }
  }

  private nx(args: string[]): void {
    const line = commandLine(args, /^(-[tpc]|--(targets?|projects|configuration))$/);
    const [verb = '', subject = ''] = line.operands;
    const [project = '', ...parts] = subject.split(':');
    const target =
      verb === 'run' ? parts.join(':') : verb === 'run-many' ? (optionValues(line, '--target', '--targets', '-t')[0] ?? '') : verb;
    const listed = [...optionValues(line, '--projects', '-p'), ...line.operands.slice(1)].flatMap((list) => list.split(','));
    const names = verb === 'run-many' ? listed : [project];
    const isKnown = names.length > 0 && names.every((name) => this.projects.nxFolder(name) !== undefined);
    this.runsUnknown ||= !isKnown && /^(serve|start|dev)/.test(target);
    for (const folder of names.flatMap((name) => this.projects.nxFolder(name) ?? [])) {
      const script = this.projects.script(folder, target);
      if (script !== undefined) this.script(script, folder);
      else if (/^(serve|start|dev)/.test(target)) this.entries.push(...this.projects.nxMain(folder));
    }
  }
}

/** `/app/dist/a.js` as `app/dist/a.js`, `dist/a.js` and `a.js`. */
function tails(path: string): string[] {
  const parts = path.split('/').filter(Boolean);
  return parts.map((_, index) => parts.slice(index).join('/'));
}

/** The apps of a pm2 file in JavaScript, JSON or YAML, read as text: a key that comes again starts the next app. */
function ecosystemApps(text: string): Partial<Record<string, string>>[] {
  const apps: Partial<Record<string, string>>[] = [];
  for (const [, key = '', inQuotes, plain] of text.matchAll(
    /\b(name|script|cwd|args)["']?\s*:[ \t]*(?:["'`]([^"'`\n]*)|([\w./-][\w./ :-]*))/g,
  )) {
    const last = apps.at(-1);
    if (!last || key in last) apps.push({ [key]: inQuotes ?? plain });
    else last[key] = inQuotes ?? plain;
  }
  return apps;
}
