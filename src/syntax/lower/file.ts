import ts from 'typescript';
import type { Module } from '../tree';
import { K } from './compiler';
import { Context, newFunction } from './context';
import { lowerExpression } from './expressions';
import { lowerKeyedLists } from './keyed-lists';
import { lowerPrototypes } from './prototypes';
import { lowerStatements } from './statements';

interface ParsedFile extends ts.SourceFile {
  parseDiagnostics: readonly ts.DiagnosticWithLocation[];
}

/** JavaScript is read as TSX, which also takes JSX in `.js` and most type comments of other dialects. */
function scriptKindOf(file: string): ts.ScriptKind {
  if (file.endsWith('.json')) return ts.ScriptKind.JSON;
  return /\.[cm]?ts$/.test(file) ? ts.ScriptKind.TS : ts.ScriptKind.TSX;
}

export function lowerFile(file: string, text: string): Module {
  const options = { languageVersion: ts.ScriptTarget.Latest, jsDocParsingMode: ts.JSDocParsingMode.ParseNone };
  const scriptKind = scriptKindOf(file);
  let source = ts.createSourceFile(file, text, options, false, scriptKind) as ParsedFile;
  if (source.parseDiagnostics.length > 0 && /\.[cm]?jsx?$/.test(file)) {
    source = ts.createSourceFile(file, text, options, false, ts.ScriptKind.JSX) as ParsedFile;
  }
  const parts: Omit<Module, 'main'> = {
    file,
    text,
    classes: [],
    calls: [],
    writes: [],
    imports: [],
    bindings: [],
    exports: new Map(),
    stars: [],
    assigned: [],
    aliases: new Map(),
  };
  const module = parts as Module;
  module.main = newFunction(module, { start: 0, end: text.length }, { start: 0, end: 0 });

  const [error] = source.parseDiagnostics;
  if (error)
    module.error = { offset: error.start, text: typeof error.messageText === 'string' ? error.messageText : error.messageText.messageText };

  const context = new Context(module);
  const [first] = source.statements;
  if (scriptKind !== ts.ScriptKind.JSON) lowerStatements(context, source.statements);
  else if (first?.kind === K.ExpressionStatement)
    module.assigned.push(lowerExpression(context, (first as ts.ExpressionStatement).expression));
  context.resolveNames();
  lowerPrototypes(module);
  lowerKeyedLists(module);
  return module;
}
