import { absolutePath, ApiValue, evaluate, workspacePath, type ApiCall, type Flow, type Value } from '../../flow';
import { filesImportingPackage } from '../../index/module-graph';
import { filesNaming, filesSpelling } from '../../index/searches';
import { distinct } from '../../model/lists';
import type { Place } from '../../model/place';
import { defineQuery } from '../../query/define';
import { placeOf } from '../../syntax/place';
import { readCall } from '../calls';
import type { ConsumerSpec, LibraryLoad } from '../library';

// The tasks that Graphile Worker loads from a folder.

/** Each file of a task folder is the task of its name. */
function tasksIn(flow: Flow, folder: string): ConsumerSpec[] {
  // `taskDirectory` may name one file, whose exports are the tasks.
  if (flow.workspace.sourceFiles().includes(folder))
    return ApiValue.of(flow, absolutePath(folder))
      .module(folder)
      .entries()
      .filter(({ value }) => value.isFunction)
      .map(({ key, value }) => ({ queue: key, handler: value, at: value.functionPlace }));
  return flow.workspace.sourceFiles().flatMap((file) => {
    const name = file.startsWith(`${folder}/`) ? file.slice(folder.length + 1).replace(/(\/index)?\.\w+$/, '') : '';
    const handler = ApiValue.exportOf(flow, file, 'default');
    return /^\w[\w:/-]*$/.test(name) && name !== 'index' && handler.isCallable
      ? [{ queue: ApiValue.of(flow, name), handler, at: { file, line: 1, column: 1 } }]
      : [];
  });
}

/** A folder of build output stands for the sources of the same name. */
function foldersAt({ workspace }: Flow, file: string, path: string): string[] {
  const folder = workspacePath(workspace.packageOf(file), path);
  return distinct([folder, folder.replace(/(^|\/)(dist|build)\//, '$1src/')]);
}

/** Every runner takes a list of tasks as its second argument, which overrides the one in its options. */
export const taskListOf = (call: ApiCall): ApiValue => (call.arg(1).isGiven ? call.arg(1) : call.arg(0).get('taskList'));

/** The folder that a runner takes its tasks from, if it has no list of them. */
function directoryOf(call: ApiCall): ApiValue | undefined {
  if (call.arg(1).isGiven) return undefined;
  const options = call.arg(0);
  const named = options.get('taskDirectory').or(options.get('preset.worker.taskDirectory'));
  return named.isGiven ? named : options.isObject && !options.get('taskList').isGiven ? named.or('tasks') : undefined;
}

/** The task folders that the code names, each with the preset or the call of the runner that has it loaded. */
const namedFolders = defineQuery({ onCycle: [], earlyCutoff: true }, (flow: Flow): { folder: string; by: Place }[] => {
  const presets = filesNaming(flow, 'taskDirectory')
    .filter((file) => /graphile\.config\./.test(file))
    .map((file) => ({ by: { file, line: 1 }, directory: ApiValue.exportOf(flow, file, 'default').get('worker.taskDirectory') }));
  const read = (call: ApiCall): { names: ApiValue[] }[] => [{ names: [directoryOf(call) ?? []].flat() }];
  const isRunner = (callee: Value): boolean =>
    callee.kind === 'external' && callee.package === 'graphile-worker' && /^run(Once)?$/.test(callee.path);
  const runs = filesImportingPackage(flow, 'graphile-worker')
    .flatMap((file) =>
      ['run', 'runOnce'].some((name) => filesSpelling(flow, name).includes(file)) ? (flow.module(file)?.calls ?? []) : [],
    )
    .filter((call) => (call.callee.kind === 'ref' || /^run(Once)?$/.test(call.name)) && call.args.length > 0)
    .filter((call) => flow.query(() => flow.withoutCallerSearch(() => evaluate(flow, call.callee, flow.open(call.fn)))).some(isRunner))
    .flatMap((call) => readCall(flow, call, read))
    .flatMap(({ found, at }) => found.names.map((directory) => ({ by: placeOf(at.fn.module, at), directory })));
  return [...presets, ...runs].flatMap(({ by, directory }) => {
    const path = flow.query(() => directory.string);
    return path === undefined ? [] : foldersAt(flow, by.file, path).map((folder) => ({ folder, by }));
  });
});

/** The `tasks` folders of the packages that depend on the library, unless code gives a task list instead. */
function taskFolders(flow: Flow): string[] {
  const { workspace } = flow;
  const isUser = (file: string): boolean =>
    workspace.read(`${workspace.packageOf(file)}/package.json`.replace(/^\//, ''))?.includes('"graphile-worker"') ?? false;
  const listing = new Set(filesSpelling(flow, 'taskList').map((file) => workspace.packageOf(file)));
  const files = workspace
    .sourceFiles()
    .filter((file) => /(^|\/)tasks\//.test(file) && isUser(file) && !listing.has(workspace.packageOf(file)));
  return [
    ...new Set([...files.map((file) => file.replace(/(^|\/)tasks\/.*/, '$1tasks')), ...namedFolders(flow).map(({ folder }) => folder)]),
  ];
}

export const folderTasks = (flow: Flow): ConsumerSpec[] => taskFolders(flow).flatMap((folder) => tasksIn(flow, folder));

export const taskLoads = (flow: Flow): LibraryLoad[] =>
  namedFolders(flow).flatMap(({ folder, by: { file, line } }) =>
    flow.workspace
      .sourceFiles()
      .filter((target) => target === folder || target.startsWith(`${folder}/`))
      .map((target) => ({ file, line, target })),
  );
