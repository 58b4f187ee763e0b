import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { root } from '../install.mjs';

export const PARSER_FILE = 'parser.js';
const COMPILER = 'node_modules/typescript/lib/typescript.js';
/** All that src/syntax/lower/ takes from the compiler. */
const EXPORTS = [
  'createSourceFile',
  'forEachChild',
  'tokenToString',
  'JSDocParsingMode',
  'NodeFlags',
  'ScriptKind',
  'ScriptTarget',
  'SyntaxKind',
];
/** The language service is what gives names their `text`. */
const NAMES = `
class Name extends objectAllocator.getIdentifierConstructor() {
  get text() { return idText(this); }
}
setObjectAllocator({ getIdentifierConstructor: () => Name, getPrivateIdentifierConstructor: () => Name });`;

/** The table of the compiler's 2,000 messages as a variable for each, so that those which the parser never gives are dropped. */
function withSeparateMessages(code) {
  const table = /^var Diagnostics = \{\n([^]*?)\n\};$/m;
  if (!table.test(code)) throw new Error(`${COMPILER} no longer has the table "Diagnostics". Mend scripts/build/parser.mjs.`);
  return code
    .replace(table, (_, rows) => `var ${rows.replace(/^ {2}(\w+): diag\(/gm, 'Diagnostics_$1 = /* @__PURE__ */ diag(')};`)
    .replace(/\bDiagnostics\.(?=\w)/g, 'Diagnostics_');
}

/**
 * The build options for the compiler's parser alone. Loading the whole compiler would be a tenth of the time to the first links.
 * It ships as one file in which a comment starts each of its sources, so the language service can be cut off. esbuild drops most of the rest.
 */
export function parserOptions() {
  const text = readFileSync(join(root, COMPILER), 'utf8');
  const [helpers, table, first, last] = [
    'var __defProp',
    '// src/typescript/typescript.ts',
    '// src/compiler/corePublic.ts',
    '// src/jsTyping/_namespaces/ts.JsTyping.ts',
  ].map((mark) => {
    if (!text.includes(`\n${mark}`)) throw new Error(`${COMPILER} no longer has the line "${mark}". Mend scripts/build/parser.mjs.`);
    return text.indexOf(`\n${mark}`);
  });
  const contents = `${text.slice(helpers, table)}${withSeparateMessages(text.slice(first, last))}${NAMES}\nexport default { ${EXPORTS.join(', ')} };`;
  return { entryPoints: undefined, stdin: { contents, resolveDir: root }, banner: { js: '"use strict";' } };
}
