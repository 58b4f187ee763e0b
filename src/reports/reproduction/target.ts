import type { Consumer } from '../../model/chain';
import type { Place } from '../../model/place';
import { rootOf, uncast, withNested } from '../../syntax/names';
import { parseModule } from '../../syntax/parse';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Fn, Module } from '../../syntax/tree';
import type { Workspace } from '../../workspace/workspace';

/** One of the library's arguments, or the part of the job at a path. */
export type Argument = { index: number } | { from: string };

/** What a reproduction calls. Without `export`, the person has to supply the handler. */
export interface Target {
  file: string;
  export?: string;
  method?: string;
  static?: boolean;
  needs: string[];
  /** Absent where it takes the library's arguments as they are. */
  arguments?: Argument[];
  /** It ends by calling its second parameter. */
  hasSecondParameter: boolean;
}

const LOGGING = /^(console|log|logger)$/;

function definitionOf(expr: Expr): Expr {
  const value = uncast(expr);
  const definitions = value.kind === 'ref' ? (value.binding?.definitions ?? []) : [];
  return definitions.length === 1 && definitions[0] ? uncast(definitions[0].value) : value;
}

/** `job.data.user` as its start and the keys after it, through the variables that only give a part a name. */
function pathOf(expr: Expr, depth = 0): { root: Expr; keys: string[] } {
  const value = definitionOf(expr);
  if (depth > 10 || value.kind !== 'member' || value.name === undefined) return { root: value, keys: [] };
  const { root, keys } = pathOf(value.object, depth + 1);
  return { root, keys: [...keys, value.name] };
}

function isInside(inner: Required<Place>, { line, column = 1, endLine = line, endColumn = Infinity }: Place): boolean {
  return (
    (inner.line > line || (inner.line === line && inner.column >= column)) &&
    (inner.endLine < endLine || (inner.endLine === endLine && inner.endColumn <= endColumn))
  );
}

function calleeOf(call: Call, module: Module, workspace: Workspace): Pick<Target, 'file' | 'export' | 'method' | 'static'> | undefined {
  const { root, keys } = pathOf(call.callee);
  if (root.kind !== 'import') {
    const own = [...module.exports].find(([, exported]) => definitionOf(exported) === root)?.[0];
    return own !== undefined && keys.length === 0 ? { file: module.file, export: own } : undefined;
  }
  const resolved = workspace.resolve(module.file, root.specifier);
  const [name = 'default', method, ...deeper] = keys;
  if (!resolved || !('file' in resolved) || deeper.length > 0) return undefined;
  return { file: resolved.file, export: name, method, static: true };
}

function argumentOf(expr: Expr, handler: Fn, { access }: Consumer): Argument | undefined {
  const { root, keys } = pathOf(expr);
  if (root.kind !== 'parameter' || root.fn !== handler) return undefined;
  const from = [access?.parameters[root.index]?.from ?? [], keys].flat().join('.');
  if (from === '') return { index: root.index };
  return root.index === 0 || access?.parameters[root.index]?.from ? { from } : undefined;
}

/** A closure or a branch that does nothing but hand the job to one importable function, which can then stand in for it. */
function forwardOf(consumer: Consumer, module: Module, workspace: Workspace): Target | undefined {
  const isLogging = ({ callee }: Call): boolean => {
    const root = rootOf(callee);
    return root.kind === 'ref' && LOGGING.test(root.name);
  };
  const inBody = withNested(module.main)
    .flatMap(({ calls }) => calls)
    .filter((call) => isInside(placeOf(module, call), consumer.body));
  const [call, ...others] = inBody.filter((candidate) => !isLogging(candidate));
  // Under a condition or a `try` of the handler's own, the call alone would behave otherwise.
  const guard = call?.region && placeOf(module, call.region);
  const isGuarded = guard && isInside(guard, consumer.body) && (guard.line !== consumer.body.line || consumer.dispatch === undefined);
  if (!call || others.length > 0 || isGuarded || call.isNew || (call.use !== 'awaited' && call.use !== 'returned')) return undefined;
  const callee = calleeOf(call, module, workspace);
  const passed = call.args.flatMap((expr) => argumentOf(expr, call.fn, consumer) ?? []);
  return callee && passed.length === call.args.length ? { ...callee, needs: [], arguments: passed, hasSecondParameter: false } : undefined;
}

/** `export default new Mailer()`: the class stays private, and its one object is exported. */
function instanceOf(own: Target, { body }: Consumer, module: Module): Target | undefined {
  const owner = module.classes.find((candidate) =>
    isInside({ column: 1, endLine: body.line, endColumn: 1, ...body }, placeOf(module, candidate)),
  );
  const name = [...module.exports].find(([, exported]) => {
    const made = definitionOf(exported);
    return made.kind === 'call' && made.isNew && definitionOf(made.callee) === owner;
  })?.[0];
  return name === undefined || own.method === undefined || own.static ? undefined : { ...own, export: name, static: true, needs: [] };
}

export function targetOf(consumer: Consumer, workspace: Workspace): Target {
  const { parameters = [], needs = [], ...access } = consumer.access ?? {};
  const takesParts = parameters.some(({ from }) => from !== undefined);
  const own: Target = {
    ...access,
    file: consumer.body.file,
    needs,
    arguments: takesParts ? parameters.map(({ from }, index) => (from === undefined ? { index } : { from })) : undefined,
    hasSecondParameter: !takesParts && parameters.length > 1,
  };
  const text = own.export === undefined ? workspace.read(own.file) : undefined;
  if (text === undefined) return own;
  const module = parseModule(own.file, text);
  return instanceOf(own, consumer, module) ?? forwardOf(consumer, module, workspace) ?? own;
}
