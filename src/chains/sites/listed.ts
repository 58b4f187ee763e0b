import { className, type ApiValue, type Flow } from '../../flow';
import { filesUsing, isTakenWhole } from '../../index/module-graph';
import { classNamesIn, filesDecoratedWith, filesSpelling } from '../../index/searches';
import { withNested } from '../../syntax/names';
import type { Class } from '../../syntax/tree';
import { contains } from '../../syntax/uses';

/** Whether another file has the class's name, and does not mean another class of that name by it. */
function isNamedElsewhere(flow: Flow, node: Class): boolean {
  const [home, name] = [node.module.file, className(node)];
  const others = filesSpelling(flow, name).filter((file) => file !== home);
  const namesakes = others.filter((file) => classNamesIn(flow, file).includes(name));
  const theirs = new Set(namesakes.flatMap((file) => [file, ...filesUsing(flow, file, name)]));
  return others.some((file) => !theirs.has(file) || filesUsing(flow, home, name).includes(file));
}

/** A decorated class is a consumer only if some module or list names it, or the modules are not in the workspace. */
export function isListed(flow: Flow, listed: ApiValue | undefined): boolean {
  const node = listed?.values.find((value) => value.kind === 'class')?.node;
  if (!node) return true;
  const isNamedBeside = withNested(node.module.main).some(({ reads }) =>
    reads.some(({ expr }) => expr.kind === 'ref' && expr.name === className(node) && !contains(node, expr)),
  );
  return (
    isNamedBeside || isNamedElsewhere(flow, node) || isTakenWhole(flow, node.module.file) || filesDecoratedWith(flow, 'Module').length === 0
  );
}
