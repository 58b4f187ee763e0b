// The edits that surely mend a fault. Each function gives undefined where the code leaves any doubt about what was meant.
import { placeKey } from '../chains/order';
import { placeOfCall } from '../chains/sites/placing';
import type { Flow } from '../flow';
import type { Producer } from '../model/chain';
import type { Finding } from '../model/finding';
import { uniqueBy } from '../model/lists';
import { message } from '../model/message';
import type { Place } from '../model/place';
import { childrenOf } from '../syntax/expressions';
import { withNested } from '../syntax/names';
import { positionOf, startOf } from '../syntax/place';
import type { Expr, Module, Property, Span } from '../syntax/tree';

export type Fix = NonNullable<Finding['fix']>;

function replacing(module: Module, start: number, end: number, text: string): Fix['edits'][number] {
  const last = positionOf(module, end);
  const old = module.text.slice(start, end);
  return { file: module.file, ...positionOf(module, start), endLine: last.line, endColumn: last.column, old, text };
}

/** It takes in the character at `offset`, by which an editor can tell that the text has not moved since the scan. */
const inserting = (module: Module, offset: number, text: string): Fix['edits'][number] =>
  replacing(module, offset, offset + 1, text + module.text.charAt(offset));

function isAt(module: Module, span: Span, { line, column }: Place): boolean {
  const start = positionOf(module, startOf(module, span));
  return start.line === line && start.column === column;
}

const expressionsIn = (expr: Expr): Expr[] => [expr, ...childrenOf(expr).flatMap(expressionsIn)];

/** Respells a name that is written once on the way to the enqueue. */
export function respelling(flow: Flow, producer: Producer, name: string, near: string): Fix | undefined {
  const places = [producer, ...(producer.evidence ?? [])];
  const edits = places.flatMap(({ file, line, endLine = line }) => {
    const module = flow.module(file);
    const literals = module ? [...module.text.matchAll(/(['"`])([\w.:/{}-]+)\1/g)].filter((match) => match[2] === name) : [];
    return literals
      .flatMap(({ index }) => (module ? replacing(module, index + 1, index + 1 + name.length, near) : []))
      .filter((edit) => edit.line >= line && edit.line <= endLine);
  });
  const [only, ...others] = uniqueBy(edits, placeKey);
  return only && others.length === 0 && /^[\w.:/{}-]+$/.test(near) ? { title: message('fix.respell', { near }), edits: [only] } : undefined;
}

/** Waits for a call that is a statement of an async function. A loop by `forEach`, a timer or a callback needs more than that. */
export function awaiting(flow: Flow, at: Place): Fix | undefined {
  const module = flow.module(at.file);
  const call = module?.calls.find((one) => one.use === 'dropped' && one.fn.isAsync && placeKey(placeOfCall(one)) === placeKey(at));
  if (!module || !call || call.args.some(({ kind }) => kind === 'function') || call.fn.passedTo?.call.name === 'forEach') return undefined;
  return { title: message('fix.await'), edits: [inserting(module, startOf(module, call), 'await ')] };
}

/** Throws the error again at the end of a catch that names it and always gets there. */
export function rethrowing(flow: Flow, at: Place): Fix | undefined {
  const module = flow.module(at.file);
  if (!module) return undefined;
  const clause = withNested(module.main)
    .flatMap(({ regions }) => regions)
    .find((region) => region.kind === 'catch' && isAt(module, region, at));
  const text = clause ? module.text.slice(startOf(module, clause), clause.end) : '';
  const error = /^catch\s*\(\s*([\w$]+)/.exec(text)?.[1];
  if (!clause || error === undefined || /\b(return|continue|break)\b/.test(text)) return undefined;
  const [, lineEnd, indent] = /(\r?\n)([ \t]*)\}$/.exec(text) ?? [];
  const step = indent?.startsWith('\t') ? '\t' : '  ';
  const added = lineEnd ? `${step}throw ${error};${lineEnd}${indent ?? ''}` : `${/[;{}]\s*\}$/.test(text) ? '' : '; '}throw ${error}; `;
  return { title: message('fix.throw', { error }), edits: [inserting(module, clause.end - 1, added)] };
}

/** Puts `attempts` and `backoff`, where they stand side by side, under the key that the library reads them from. */
export function nesting(flow: Flow, at: Place, key: string): Fix | undefined {
  const module = flow.module(at.file);
  if (!module) return undefined;
  const isMoved = ({ name }: Property): boolean => name === 'attempts' || name === 'backoff';
  const holds = (property: Property): boolean => isMoved(property) && (isAt(module, property, at) || isAt(module, property.value, at));
  const properties = module.calls
    .flatMap(({ args }) => args.flatMap(expressionsIn))
    .map((expr) => (expr.kind === 'object' ? expr.properties : []))
    .find((all) => all.some(holds));
  const moved = properties?.slice(properties.findIndex(isMoved), properties.findLastIndex(isMoved) + 1) ?? [];
  const [first, last] = [moved[0], moved.at(-1)];
  if (!first || !last || !moved.every(isMoved) || properties?.some(({ name }) => name === undefined || name === key)) return undefined;
  return {
    title: message('fix.nest', { key }),
    edits: [
      inserting(module, startOf(module, first), `${key}: { `),
      replacing(module, last.end - 1, last.end, `${module.text.charAt(last.end - 1)} }`),
    ],
  };
}
