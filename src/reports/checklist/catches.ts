// What the `try` blocks on the way to a step do with its error. A report only says whether some path lets the error out.
import type { NamedPlace, Place } from '../../model/place';
import type { Throw } from '../../model/worker';
import { subexpressionsOf } from '../../syntax/expressions';
import { nameOf, regionsOf, uncast, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Definition, Fn, Operation, Region } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import type { CodeTree } from './code-tree';
import { surroundingsOf } from './criteria';

/** A `catch` block, with its `try` and its function. */
export interface Handler {
  fn: Fn;
  guarded: Region;
  block: Region;
}

export interface Site {
  site: NamedPlace;
  call: Call;
}

/** The calls on the way to a step, outermost first, in the files that `isWanted` picks. */
export function callsTo(
  step: NamedPlace & { path: NamedPlace[] },
  tree: CodeTree,
  isWanted: (file: string) => boolean = () => true,
): Site[] {
  return [...step.path, step].flatMap((site) => {
    const call = isWanted(site.file) ? tree.callAt(site) : undefined;
    return call ? [{ site: { ...site, name: site.name ?? call.name }, call }] : [];
  });
}

export function handlersOver(operation: Operation): Handler[] {
  return surroundingsOf(operation).flatMap(({ fn, region }) =>
    regionsOf(region).flatMap((guarded) => (guarded.kind === 'try' && guarded.handler ? [{ fn, guarded, block: guarded.handler }] : [])),
  );
}

export const throwsIn = ({ fn, block }: Handler): Definition[] => fn.throws.filter((thrown) => contains(block, thrown));

export const alwaysThrows = ({ fn, block }: Handler): boolean =>
  block.kind === 'catch' && block.exits && fn.throws.some((op) => contains(block, op)) && !fn.returns.some((op) => contains(block, op));

export const isRethrow = ({ value }: Definition): boolean => uncast(value).kind === 'ref';

/** It throws every error again as it is, or starts with `if (error instanceof Type) throw error` for this type. */
function letsThrough(handler: Handler, type: string | undefined): boolean {
  const thrown = throwsIn(handler);
  if (alwaysThrows(handler) && thrown.every(isRethrow)) return true;
  const region = thrown[0] && isRethrow(thrown[0]) ? thrown[0].region : undefined;
  if (region?.kind !== 'if' || !region.holds || region.parent !== handler.block) return false;
  const { test } = region;
  return test.kind === 'binary' && test.operator === 'instanceof' && type !== undefined && nameOf(test.right) === type;
}

export function throwAt({ file, line }: Place, tree: CodeTree): Definition | undefined {
  const module = tree.moduleOf(file);
  return (
    module &&
    withNested(module.main)
      .flatMap(({ throws }) => throws)
      .find((thrown) => placeOf(module, thrown).line === line)
  );
}

export const isInCatch = ({ region }: Operation): boolean => regionsOf(region).some(({ kind }) => kind === 'catch');

const hasCatchCallback = ({ then }: Call): boolean =>
  then !== undefined && (then.name === 'catch' || (then.name === 'then' && then.args.length > 1) || hasCatchCallback(then));

/** Whether the error surely reaches the library as it was thrown. A `catch` on the way may keep it, or throw another in its place. */
export function reachesLibrary(thrown: Throw, tree: CodeTree): boolean {
  const own = throwAt(thrown, tree);
  const calls = thrown.path.flatMap((site) => tree.callAt(site) ?? []);
  const type = own && subexpressionsOf(own.value).find((part) => part.kind === 'call')?.name;
  const handlers = [...(own ? [own] : []), ...calls].flatMap(handlersOver);
  return !calls.some(hasCatchCallback) && handlers.every((handler) => letsThrough(handler, type));
}
