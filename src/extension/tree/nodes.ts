import type { Row } from '../../reports/outline/row';

export interface TreeNode extends Row {
  /** The same across scans, with no line number in it, so that what is unfolded stays unfolded. */
  id: string;
  parent: TreeNode | undefined;
}

/** `scope` stands in for the parent of the top rows. */
export function nodesOf(rows: readonly Row[], parent: TreeNode | undefined, scope = ''): TreeNode[] {
  const seen = new Map<string, number>();
  return rows.map((row) => {
    const key = row.key ?? row.label;
    const count = seen.get(key) ?? 0;
    seen.set(key, count + 1);
    return { ...row, parent, id: `${parent?.id ?? scope}/${JSON.stringify(key)}${count}` };
  });
}
