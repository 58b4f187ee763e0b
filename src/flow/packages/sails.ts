import { filesSpelling } from '../../index/searches';
import { nameOf, withNested } from '../../syntax/names';
import type { Call, Fn } from '../../syntax/tree';
import { folderOf, foldersUp, joinPath } from '../../workspace/paths';
import { tableOf } from '../builtins/objects';
import { parameterBehind } from '../contexts/receivers';
import { enter, returnsOf, type CallSite, type Target } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import { fieldOf, memberOf } from '../eval/members';
import { requireFile } from '../eval/modules';
import type { Flow } from '../flow';
import { slotsOf } from '../heap/collections';
import type { Frame } from '../values/frame';
import {
  constant,
  each,
  isAbsent,
  known,
  NOTHING,
  stringOf,
  union,
  unknown,
  type FunctionValue,
  type Lazy,
  type Slot,
  type Value,
  type Values,
} from '../values/value';

// In Sails, `sails.helpers.mail.sendNote(to)` runs `fn` of `api/helpers/mail/send-note.js`. The arguments arrive as one object, under
// the names that the file lists in `inputs`, and the result is what `fn` gives to `exits.success`, or else returns.

const HOOK_FILE = /(^|\/)api\/hooks\/[\w-]+(\/index)?\.[jt]s$/;
const HELPER_FILE = /(?:^|\/)api\/helpers\/(?:.+\/)?([\w-]+)\.[jt]s$/;

const kebabCase = (name: string): string => name.replace(/(?<=[a-z\d])[A-Z]/g, '-$&').toLowerCase();

/** The name by which a file's helper is called, if the file stands where helpers do. */
export const helperName = (file: string): string | undefined =>
  HELPER_FILE.exec(file)?.[1]?.replace(/[-_](\w)/g, (_, letter: string) => letter.toUpperCase());

/** What follows `sails.helpers.`, whether `sails` is the global or the package. */
function helperPath(value: Value): string | undefined {
  if (value.kind !== 'external' || value.last) return undefined;
  const start = value.package === 'sails' ? 'helpers.' : value.package === 'global' ? 'sails.helpers.' : undefined;
  return start && value.path.startsWith(start) ? value.path.slice(start.length) : undefined;
}

/** The function that a hook's file exports is given the application. */
export const hookParameter = (fn: Fn, index: number): Values =>
  index === 0 && fn.module.assigned.includes(fn) && HOOK_FILE.test(fn.module.file)
    ? [{ kind: 'external', package: 'sails', path: '' }]
    : NOTHING;

/** The helper's file, in the nearest application around the file that calls it. */
function helperFile(flow: Flow, from: string, names: readonly string[]): string | undefined {
  const spellings = [names.map(kebabCase), names].flatMap((parts) => ['js', 'ts'].map((type) => `api/helpers/${parts.join('/')}.${type}`));
  return foldersUp(folderOf(from))
    .flatMap((folder) => spellings.map((spelling) => joinPath(folder, spelling)))
    .find((path) => flow.workspace.has(path));
}

function inputsOf(flow: Flow, definition: Values, args: readonly Lazy[], areNamed: boolean): Value {
  const declared = fieldOf(flow, definition, 'inputs').flatMap((inputs) => slotsOf(flow, inputs));
  const slots = declared.map(({ key, value }, index): Slot => {
    const given = (): Values =>
      areNamed ? each(force(flow, args[0]), (named) => memberOf(flow, named, stringOf(key) ?? '')) : force(flow, args[index]);
    const orDefault = (one: Value): Values => {
      const fallback = isAbsent(one) ? fieldOf(flow, force(flow, value), 'defaultsTo') : [one];
      return fallback.length > 0 ? fallback : [constant(undefined)];
    };
    return {
      key,
      value: {
        get values(): Values {
          return each(given(), orDefault);
        },
      },
    };
  });
  return tableOf(slots);
}

const functionOf = (flow: Flow, definition: Values): FunctionValue | undefined =>
  fieldOf(flow, definition, 'fn').find((value) => value.kind === 'function');

/** The function that a call of a helper runs, and what it is given. */
export function helperTarget(
  flow: Flow,
  callee: Value,
  args: readonly Lazy[],
  caller: Frame | undefined,
): (Target & { callee: FunctionValue }) | undefined {
  const path = helperPath(callee);
  if (path === undefined || !caller) return undefined;
  const file = helperFile(flow, caller.fn.module.file, path.replace(/\.with$/, '').split('.'));
  const definition = file === undefined ? NOTHING : requireFile(flow, file);
  const fn = functionOf(flow, definition);
  return fn && { callee: fn, args: [known([inputsOf(flow, definition, args, path.endsWith('.with'))]), known([unknown()])] };
}

/** What a helper gives to its caller. */
export function helperResult(flow: Flow, { callee, args }: Target & { callee: FunctionValue }, site?: CallSite): Values {
  const frame = enter(callee, args, site);
  const isSuccess = ({ name, callee: exit }: Call): boolean => {
    const exits = name === 'success' ? parameterBehind(exit) : undefined;
    return exits?.fn === callee.fn && exits.index === 1;
  };
  const results = withNested(callee.fn).flatMap(({ calls }) => calls.filter(isSuccess));
  if (results.length === 0) return returnsOf(flow, frame);
  // A helper may call itself.
  const given = (): Values =>
    union(results.flatMap(({ args: [result], fn }) => (result ? evaluate(flow, result, frame.descend(fn)) : [constant(undefined)])));
  return flow.once(callee.fn, given, [unknown()]);
}

/** What the helper that a file defines gives, whatever its inputs. */
export function anyHelperResult(flow: Flow, file: string): Values {
  const callee = functionOf(flow, requireFile(flow, file));
  return callee ? helperResult(flow, { callee, args: [known([unknown()]), known([unknown()])] }) : NOTHING;
}

/** The calls that may run a function as a helper, judged by names alone. */
export function helperCalls(flow: Flow, { home, module }: Fn): Call[] {
  const name = home?.name === 'fn' ? helperName(module.file) : undefined;
  if (name === undefined) return [];
  const isNamed = (call: Call): boolean =>
    call.name === name || (call.name === 'with' && call.callee.kind === 'member' && nameOf(call.callee.object) === name);
  return filesSpelling(flow, name).flatMap((file) => flow.module(file)?.calls.filter(isNamed) ?? []);
}
