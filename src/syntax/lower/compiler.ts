import ts from 'typescript';

// The compiler's exports are getters; these are read for every node, so they are taken once.
export const K = ts.SyntaxKind;
export const { forEachChild, tokenToString } = ts;

export function hasModifier(node: ts.Node, kind: ts.SyntaxKind): boolean {
  return (node as ts.HasModifiers).modifiers?.some((modifier) => modifier.kind === kind) ?? false;
}

/** The name of a property where it is written out. */
export function textOf(name: ts.Node): string | undefined {
  return name.kind === K.ComputedPropertyName ? undefined : (name as ts.Identifier).text;
}
