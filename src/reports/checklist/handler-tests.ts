import type { Chain } from '../../model/chain';
import type { Place } from '../../model/place';
import { loadsOf } from '../../index/imports';
import { remember } from '../../workspace/remember';
import type { Workspace } from '../../workspace/workspace';

/** Finds the imports by which tests load a chain's handler: its file, or an index file that passes its name on. */
export function handlerTests(workspace: Workspace): (chain: Chain) => Place[] {
  const imports = new Map<string, { file: string; line: number }[]>();
  const loadedBy = (from: string): { file: string; line: number }[] =>
    remember(imports, from, () =>
      loadsOf(workspace, from).imports.flatMap(({ specifier, line, typeOnly }) => {
        const target = typeOnly ? undefined : workspace.resolve(from, specifier);
        return target && 'file' in target ? [{ file: target.file, line }] : [];
      }),
    );

  return (chain) =>
    workspace.testFiles().flatMap((test) => {
      const loads = (file: string): boolean =>
        chain.consumers.some(({ handler, access }) => {
          const name = access?.export === 'default' ? undefined : access?.export;
          const isNamed = name !== undefined && workspace.read(test)?.includes(name) === true;
          if (file === handler.file) return name === undefined || isNamed;
          return isNamed && /(^|\/)index\.\w+$/.test(file) && loadedBy(file).some((inner) => inner.file === handler.file);
        });
      const found = loadedBy(test).find(({ file }) => loads(file));
      return found ? [{ file: test, line: found.line }] : [];
    });
}
