// Changes to a fixture that keep its meaning and its lines. A result that one of them changes was decided by a comment, a name or a count.
import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { analyze } from '@typescript-eslint/scope-manager';
import { parse, simpleTraverse } from '@typescript-eslint/typescript-estree';

const isScript = (file) => /\.[cm]?[jt]sx?$/.test(file);
const wordsIn = (text) => text.match(/[A-Za-z_$][\w$]*/g) ?? [];

function treeOf(file, text) {
  try {
    const tree = parse(text, { filePath: file, range: true, tokens: true, jsx: !/\.[cm]?ts$/.test(file), loggerFn: false });
    const nodes = [];
    simpleTraverse(tree, { enter: (node) => nodes.push(node) }, true);
    return { tree, nodes };
  } catch {
    return undefined;
  }
}

/** Applies the edits `[start, end, text]` that `editsFor` gives for each script, and adds `ending` to it. */
function edited(files, editsFor, ending = '') {
  const entries = Object.entries(files).map(([file, text]) => {
    const parsed = isScript(file) ? treeOf(file, text) : undefined;
    if (!parsed) return [file, text];
    const edits = [...new Map(editsFor(parsed, file).map((edit) => [edit[0], edit])).values()].sort(([a], [b]) => b - a);
    return [file, edits.reduce((result, [start, end, fresh]) => result.slice(0, start) + fresh + result.slice(end), text) + ending];
  });
  return Object.fromEntries(entries);
}

const COMMENT = " /* useState(); import { x } from 'bull'; catch ack job.remove() sent, */ ";

function commented(files) {
  const isGap = ({ type, value }) => type === 'Punctuator' && ['(', '{', ','].includes(value);
  const hasMarkup = ({ tokens }) => tokens.some(({ type }) => type.startsWith('JSX'));
  return edited(
    files,
    ({ tree }) => (hasMarkup(tree) ? [] : tree.tokens.filter(isGap).map(({ range: [, end] }) => [end, end, COMMENT])),
    "\n// 'use client'; export * from './elsewhere'; new Worker('mail', run); add_job('x'); catalog\n",
  );
}

/** The words that libraries, frameworks and the language give a meaning to: all that the models of those spell. */
const VOCABULARY = new Set(
  ['libraries', 'flow/builtins', 'flow/packages'].flatMap((folder) => {
    const top = join(__dirname, '../src', folder);
    const sources = readdirSync(top, { recursive: true }).filter((file) => String(file).endsWith('.ts'));
    const code = sources.map((file) => readFileSync(join(top, String(file)), 'utf8').replace(/\/\*[^]*?\*\/|^\s*\/\/.*/gm, ''));
    return code.flatMap((text) => text.match(/'.*?'|`[^`]*`|\/.*\//g) ?? []).flatMap(wordsIn);
  }),
).add('constructor');

const isShorthand = ({ parent, range }) => {
  const property = parent.type === 'AssignmentPattern' && parent.left.range[0] === range[0] ? parent.parent : parent;
  return property.type === 'Property' && property.shorthand;
};

/** Renames what no other file, and no running program, can know by its name. */
function withLocalsRenamed(files, kept) {
  let count = 0;
  return edited(files, ({ tree }) =>
    analyze(tree, { sourceType: 'module', lib: [] })
      .scopes.flatMap(({ variables }) => variables)
      .flatMap(({ name, defs: [definition, ...others], identifiers, references }) => {
        if (!['Variable', 'Parameter', 'FunctionName'].includes(definition?.type) || others.length > 0 || kept.has(name) || name === 'this')
          return [];
        const uses = [...identifiers, ...references.map(({ identifier }) => identifier)];
        const declaration = definition.type === 'Variable' ? definition.parent : definition.node;
        const isExported = definition.type !== 'Parameter' && declaration.parent.type.startsWith('Export');
        const isSeen = ({ parent }) =>
          [parent.type, parent.parent?.type].includes('TSParameterProperty') || parent.type === 'ExportSpecifier';
        if (isExported || uses.some(isSeen) || uses.some(({ decorators }) => decorators?.length)) return [];
        const fresh = `v${count++}_`;
        return uses.map((use) => [use.range[0], use.range[0] + name.length, isShorthand(use) ? `${name}: ${fresh}` : fresh]);
      }),
  );
}

/** The fixture's own functions, methods and fields. */
function ownNames(files) {
  const named = ({ type, id, key, parameter }) =>
    type === 'FunctionDeclaration' || type === 'VariableDeclarator'
      ? id
      : type === 'TSParameterProperty'
        ? parameter
        : /(Method|Property)Definition$/.test(type)
          ? key
          : undefined;
  return Object.entries(files)
    .flatMap(([file, text]) => (isScript(file) ? (treeOf(file, text)?.nodes ?? []) : []))
    .flatMap((node) => named(node)?.name ?? []);
}

function renamed(files, report) {
  const texts = Object.entries(files).flatMap(([file, text]) => [
    file,
    ...(isScript(file) ? (text.match(/(['"`]).*?\1|@[\w-]+ .*/g) ?? []) : [text]),
  ]);
  const inIds = new Set(report.chains.flatMap(({ id }) => wordsIn(id)));
  const imported = Object.values(files).flatMap((text) => text.match(/(import|const) \{[^}]*\} (from |= require\()'[^.]/g) ?? []);
  const spelled = new Set([...texts, ...imported].flatMap(wordsIn));
  const isFree = (name) =>
    !VOCABULARY.has(name) && !inIds.has(name) && !spelled.has(name) && !(name in Array.prototype) && !/^[A-Z][A-Z\d_]*$/.test(name);
  const fresh = new Map([...new Set(ownNames(files))].filter(isFree).map((name, index) => [name, `n${index}_`]));
  const everywhere = edited(files, ({ tree }) =>
    tree.tokens.flatMap(({ type, value, range }) => (type === 'Identifier' && fresh.has(value) ? [[...range, fresh.get(value)]] : [])),
  );
  return withLocalsRenamed(everywhere, inIds);
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

function padded(files) {
  const all = Object.values(files).join('\n');
  /** Nothing lists its fields, or passes it on whole. */
  const isOnlyPicked = (name) =>
    all.replace(/^.*\b(import|require)\b.*$/gm, '').match(new RegExp(String.raw`(?<![\w$.'])${name}\b(?!\.\w)`, 'g'))?.length === 1;
  const fields = (line) => times(60, line).join(' ');
  const editsAt = (node) => {
    const inside = node.range[0] + 1;
    if (node.type === 'ClassBody') return [[inside, inside, fields((n) => `#pad${n} = ${n};`)]];
    if (
      node.type === 'ObjectExpression' &&
      node.parent.type === 'VariableDeclarator' &&
      node.parent.id.name &&
      node.properties.length > 0 &&
      isOnlyPicked(node.parent.id.name)
    )
      return [[inside, inside, fields((n) => `pad${n}: ${n},`)]];
    const handler = node.type === 'NewExpression' && node.callee.name === 'Worker' ? node.arguments[1] : undefined;
    return handler?.type === 'ArrowFunctionExpression'
      ? [
          [handler.range[0], handler.range[0], 'layer_(layer_('],
          [handler.range[1], handler.range[1], '))'],
        ]
      : [];
  };
  const wrapped = edited(
    files,
    ({ nodes }) => nodes.flatMap(editsAt),
    '\nfunction layer_(inner) { return (...given) => inner(...given); }\n',
  );
  // Files that use the same names for things of their own.
  const names = [...new Set(ownNames(files))].filter((name) => !['constructor', 'delete'].includes(name) && !name.startsWith('#'));
  const namesake = `const own_ = { ${names.map((name) => `${name}() {}`).join(', ')} };\n${names.map((name) => `own_.${name}('pad');`).join('\n')}`;
  return { ...wrapped, ...Object.fromEntries(times(20, (n) => [`pad/file${n}.ts`, namesake])) };
}

/** The same program commented, renamed and padded. `report` is the plain one's: the names in its ids are seen at run time, and stay. */
export const disguises = (files, report) => ({ commented: commented(files), renamed: renamed(files, report), padded: padded(files) });

/** Holds that `factsOf` a report are the same in each disguise. */
export function assertSteady(files, report, scan, factsOf) {
  for (const [name, disguised] of Object.entries(disguises(files, report)))
    assert.deepEqual({ [name]: factsOf(scan(disguised)) }, { [name]: factsOf(report) });
}
