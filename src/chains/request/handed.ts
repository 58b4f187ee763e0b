import { evaluate, type Flow, type Frame, type Value } from '../../flow';
import { HTTP_VERB } from '../../libraries/routes';
import { nameOf, rootOf, uncast } from '../../syntax/names';
import type { Call, Expr, Fn } from '../../syntax/tree';

const MAX_NESTING = 6;

/** Something in a handler's expression that may be a function. `verb` is set under a key such as `POST`. */
export interface Handed {
  expr: Expr;
  /** The function that it is written in. */
  holder: Fn;
  verb?: string;
}

/** The specifier of the import that a name stands for. */
function importBehind(expr: Expr): string | undefined {
  const root = rootOf(expr);
  const source = root.kind === 'ref' && root.binding?.definitions[0] ? rootOf(root.binding.definitions[0].value) : root;
  return source.kind === 'import' ? source.specifier : undefined;
}

export function comesFrom(flow: Flow, { expr, holder }: Handed, file: string): boolean {
  const specifier = importBehind(expr);
  const resolved = specifier === undefined ? undefined : flow.workspace.resolve(holder.module.file, specifier);
  return resolved !== undefined && 'file' in resolved && resolved.file === file;
}

/** Takes a handler's expression apart, through wrappers, option objects and local names. No other file is read. */
export function handedIn(written: Expr, holder: Fn, verb?: string, depth = 0): Handed[] {
  const expr = uncast(written);
  const inside = (part: Expr, key?: string): Handed[] =>
    handedIn(part, holder, key !== undefined && HTTP_VERB.test(key) ? key.toUpperCase() : verb, depth + 1);
  if (depth > MAX_NESTING) return [];
  switch (expr.kind) {
    case 'function':
    case 'member':
      return [{ expr, holder, verb }];
    case 'call':
      return [{ expr, holder, verb }, ...expr.args.flatMap((arg) => inside(arg))];
    case 'object':
      return expr.properties.flatMap(({ name, value }) => inside(value, name));
    case 'array':
      return expr.elements.flatMap((element) => inside(element));
    case 'spread':
      return inside(expr.value);
    case 'ref': {
      const [definition] = expr.binding?.definitions ?? [];
      const isLocal = definition && ['function', 'call', 'array', 'object'].includes(uncast(definition.value).kind);
      return isLocal ? handedIn(definition.value, definition.fn, verb, depth + 1) : [{ expr, holder, verb }];
    }
    default:
      return [];
  }
}

/** The call that made a wrapper. */
function makersOf(value: Value): Call[] {
  if (value.kind === 'external') return value.path.endsWith('()') && value.last?.call ? [value.last.call] : [];
  const makers: Call[] = [];
  for (let frame: Frame | undefined = value.kind === 'function' ? value.closure : undefined; frame; frame = frame.parent)
    if (frame.call) makers.push(frame.call);
  return makers;
}

/** Whether what is handed over is `fn`, or a wrapper of it. Only what goes by one of `names`, or is imported from its file, is evaluated. */
export function standsFor(flow: Flow, handed: Handed, fn: Fn, names: ReadonlySet<string>, depth = 0): boolean {
  const { expr, holder } = handed;
  if (expr.kind === 'function') return expr === fn;
  const name = nameOf(expr) ?? (expr.kind === 'call' && fn.isReturned ? expr.name : undefined);
  if (name === undefined || (!names.has(name) && !(expr.kind === 'ref' && comesFrom(flow, handed, fn.module.file)))) return false;
  const values = flow.query(() => evaluate(flow, expr, flow.open(holder)));
  const isWrapped = (maker: Call): boolean =>
    maker.args.flatMap((arg) => handedIn(arg, maker.fn)).some((inner) => standsFor(flow, inner, fn, names, depth + 1));
  if (values.some((value) => (value.kind === 'function' && value.fn === fn) || (depth < 2 && makersOf(value).some(isWrapped)))) return true;
  // A controller that was wrapped as a whole keeps the names of its functions.
  const isOther = values.some((value) => value.kind === 'function' && value.fn.home?.name === name);
  return name === fn.home?.name && !isOther && handedIn(rootOf(expr), holder).some((source) => comesFrom(flow, source, fn.module.file));
}
