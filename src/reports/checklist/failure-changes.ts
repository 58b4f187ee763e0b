import { RUNS_IN_TRANSACTION } from '../../libraries/transactions';
import { uniqueBy } from '../../model/lists';
import type { NamedPlace } from '../../model/place';
import type { Effect } from '../../model/worker';
import { regionsOf } from '../../syntax/names';
import type { Call, Region } from '../../syntax/tree';
import { quote, type CodeTree } from './code-tree';
import { surroundingsOf } from './criteria';
import type { CodeComparison } from './edited-code';
import type { Delta } from './pair';

/** What a change does to the handling of a worker's errors. */
export interface FailureChanges {
  /** The calls whose errors no longer fail the job, each at the `try` that takes them. */
  caught: NamedPlace[];
  uncaught: NamedPlace[];
  /** New calls with a write, in a `catch` that throws again. */
  beforeRethrow: { site: NamedPlace; effect: Effect; condition?: string }[];
}

const regionsAround = (call: Call): Region[] => surroundingsOf(call).flatMap(({ region }) => regionsOf(region));

/** The calls on the way to an effect, outermost first, in the files that `isWanted` picks. */
function callsTo(effect: Effect, tree: CodeTree, isWanted: (file: string) => boolean): { site: NamedPlace; call: Call }[] {
  return [...effect.path, effect].flatMap((site) => {
    const call = isWanted(site.file) ? tree.callAt(site) : undefined;
    return call ? [{ site: { ...site, name: site.name ?? call.name }, call }] : [];
  });
}

export function isInTransaction(effect: Effect, tree: CodeTree): boolean {
  return callsTo(effect, tree, () => true).some(({ call }) =>
    surroundingsOf(call).some(({ fn }) => RUNS_IN_TRANSACTION.test(fn.passedTo?.call.name ?? '')),
  );
}

/** `kept` are the writes that both versions have, and `writes` all that the new one has. */
export function failureChanges(kept: Delta<Effect>['kept'], writes: readonly Effect[], { trees, differs }: CodeComparison): FailureChanges {
  const turned = (isCaught: boolean): NamedPlace[] => {
    const pairs = kept
      .filter(({ from, to }) => from.file === to.file && from.path.at(-1)?.name === to.path.at(-1)?.name && to.kind !== 'cache')
      .filter(({ from, to }) => Boolean(to.contained) === isCaught && Boolean(from.contained) !== isCaught && !to.possible);
    const sites = pairs.flatMap(({ from, to }) => {
      const [old, now] = [callsTo(from, trees.before, differs), callsTo(to, trees.after, differs)];
      const handling = ({ call }: { call: Call }): string =>
        JSON.stringify([
          ['dropped', 'void', 'chained'].includes(call.use) && call.use,
          regionsAround(call).flatMap((region) => (region.kind === 'try' && region.handler?.kind === 'catch' ? region.handler.exits : [])),
        ]);
      // The call that the diff handles in another way. Without one, the two scans only saw it differently.
      return now.find((step) => old.some((was) => was.call.name === step.call.name && handling(was) !== handling(step)))?.site ?? [];
    });
    return uniqueBy(sites, ({ name }) => name);
  };

  const beforeRethrow = writes
    .filter(({ kind, possible }) => kind !== 'cache' && kind !== 'file' && !possible)
    .flatMap((effect) =>
      callsTo(effect, trees.after, differs).flatMap(({ site, call }) => {
        const regions = regionsOf(call.region);
        const handler = regions.find(({ kind }) => kind === 'catch');
        const isNew = trees.before.callsIn(call.fn).length > 0 && !trees.before.hasLike(call);
        if (!handler || !isNew || !call.fn.throws.some(({ region, start }) => region === handler && start > call.start)) return [];
        const [test] = regions.slice(0, regions.indexOf(handler));
        return [{ site, effect, condition: test?.kind === 'if' && test.holds ? quote(call.fn.module, test.test) : undefined }];
      }),
    );
  return {
    caught: turned(true),
    uncaught: turned(false),
    beforeRethrow: uniqueBy(beforeRethrow, ({ site }) => `${site.file}:${site.line}`),
  };
}
