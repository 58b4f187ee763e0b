import { looksLikeLogging } from '../../heuristics/log-method';
import { uniqueBy } from '../../model/lists';
import { childrenOf, assignedTo, subexpressionsOf } from '../../syntax/expressions';
import { regionsOf, rootOf, uncast } from '../../syntax/names';
import { startOf } from '../../syntax/place';
import type { Call, Expr, Fn, Operation, Region, Span } from '../../syntax/tree';
import { quote, type CodeTree, type Written } from './code-tree';

/** Something in the code that decides whether a call is made, or for which rows. */
export interface Criterion extends Written {
  /** `test`: the call is made only where it comes out as `holds`. `filter`: the same, for an item of the list that it is made for. `rows`: a part of a query. `choice`: it has a say, in a way that is not worked out. */
  kind: 'test' | 'filter' | 'rows' | 'choice';
  holds: boolean;
  /** What to quote. */
  span: Span;
  /** For a query's part: the column, and the query. */
  column?: string;
  query?: Call;
  /** For an `if` that leaves before the call: whether it throws, says why in a log or a comment, or neither. */
  exit?: 'throws' | 'explained' | 'silent';
}

const NARROWS = /^(and|or)?where/i;
/** These take their filter as the first argument, as in MongoDB, unless that holds the options of another kind of client. */
const TAKES_FILTER = /^(find|findOne(And\w+)?|(delete|update)(One|Many))$/;
const QUERY_OPTION = /^(where|data|select|relations|include|attributes|order|orderBy|take|skip|limit)$/;
const SQL_WHERE = /(?<=\b(?:select|update|delete)\b[^]*?\bwhere\s)[^]*?(?=\s(?:order by|group by|limit|returning)\b|.$)/i;

/** The function of a call, and those around it for as long as it is a callback, each with the region that it stands in. */
export function surroundingsOf(call: Operation): { fn: Fn; region: Region | undefined }[] {
  const levels = [{ fn: call.fn, region: call.region }];
  for (let { fn } = call; fn.passedTo && fn.parent?.parent; fn = fn.parent) levels.push({ fn: fn.parent, region: fn.region });
  return levels;
}

/** The functions of the application whose answers a test asks. */
function askedBy({ expr, fn }: Written, tree: CodeTree): Fn[] {
  return subexpressionsOf(expr)
    .map((part) => (part.kind === 'ref' ? rootCall(assignedTo(part)[0]) : part))
    .flatMap((part) => (part?.kind === 'call' ? (tree.definitionOf({ expr: part.callee, fn })?.expr ?? []) : []))
    .filter((helper) => helper.kind === 'function');
}

/** It logs in a branch that answers yes or no. */
const explainsAnswer = ({ returns, calls }: Fn): boolean =>
  returns.some(
    ({ region, value }) =>
      region?.kind === 'if' &&
      !region.afterExit &&
      value.kind === 'literal' &&
      typeof value.value === 'boolean' &&
      calls.some((call) => call.region === region && looksLikeLogging(call)),
  );

function exitOf(fn: Fn, { test, holds }: Region & { kind: 'if' }, tree: CodeTree): Criterion['exit'] {
  const branch = fn.regions.find((other) => other.kind === 'if' && other.test === test && other.holds !== holds && !other.afterExit);
  if (!branch) return 'silent';
  if (fn.throws.some(({ region }) => region === branch)) return 'throws';
  const isLogged =
    fn.calls.some((call) => call.region === branch && looksLikeLogging(call)) || askedBy({ expr: test, fn }, tree).some(explainsAnswer);
  const isCommented =
    startOf(fn.module, branch) > branch.start && /\/[/*]/.test(fn.module.text.slice(branch.start, startOf(fn.module, branch)));
  return isLogged || isCommented || /\s\/\/ /.test(fn.module.text.slice(test.end, branch.end)) ? 'explained' : 'silent';
}

/** The `if`s by which an earlier loop returns for one of its items. No region of the call has them, since the loop may not run. */
function exitsInLoops(call: Call, tree: CodeTree): Criterion[] {
  const { fn } = call;
  const around = regionsOf(call.region);
  return fn.returns.flatMap(({ region, end }): Criterion[] => {
    const outer = regionsOf(region?.parent).filter((one) => !around.includes(one));
    const isInLoop = outer.length > 0 && outer.every(({ kind }) => kind === 'loop');
    if (region?.kind !== 'if' || region.afterExit || end > call.start || !isInLoop) return [];
    const holds = !region.holds;
    return [{ kind: 'test', expr: region.test, span: region.test, holds, fn, exit: exitOf(fn, { ...region, holds }, tree) }];
  });
}

/** The tests on the way to a call, and those of the functions whose answers they ask. */
export function testsBefore(call: Call, tree: CodeTree): Criterion[] {
  const tests = surroundingsOf(call).flatMap(({ fn, region }) =>
    regionsOf(region).flatMap((one): Criterion[] =>
      one.kind === 'if'
        ? [{ kind: 'test', expr: one.test, span: one.test, holds: one.holds, fn, exit: one.afterExit ? exitOf(fn, one, tree) : undefined }]
        : [],
    ),
  );
  const asked = tests.flatMap((test) => askedBy(test, tree));
  const inHelpers = asked.flatMap((fn) =>
    fn.returns.flatMap(({ region }) => regionsOf(region).flatMap((one) => (one.kind === 'if' ? choice(one.test, fn) : []))),
  );
  return [...tests, ...exitsInLoops(call, tree), ...uniqueBy(inHelpers, ({ expr }) => expr)];
}

/** The call that a value, or a field taken from it, is the result of. */
const rootCall = (expr: Expr | undefined): Expr | undefined => (expr?.kind === 'member' ? rootCall(expr.object) : expr);

const choice = (expr: Expr, fn: Fn): Criterion => ({ kind: 'choice', expr, span: expr, holds: true, fn });

/** The tests by which a write picks its values. */
export function choicesIn({ args, fn }: Call): Criterion[] {
  return subexpressionsOf(...args).flatMap((expr) => (expr.kind === 'conditional' ? [choice(expr.test, fn)] : []));
}

/** The calls that make the lists for whose items a call is made. With `isGiven`, those that make its arguments too. */
export function sourcesOf(call: Call, isGiven: boolean): Call[] {
  const levels = surroundingsOf(call);
  const mapped = subexpressionsOf(...call.args).filter((expr) => expr.kind === 'call' && expr.name === 'map');
  const found = new Set<Expr>([
    ...levels.flatMap(({ region }) => regionsOf(region).flatMap((one) => (one.kind === 'loop' ? (one.over ?? []) : []))),
    ...levels.flatMap(({ fn }) =>
      ['map', 'flatMap', 'forEach'].includes(fn.passedTo?.call.name ?? '') ? (fn.passedTo?.call.callee ?? []) : [],
    ),
    ...(isGiven ? call.args : mapped),
  ]);
  for (const expr of found) {
    // What a query was given is not in its result, and an index picks no list.
    const parts = expr.kind === 'call' && expr.use === 'awaited' && expr.name !== 'all' ? [] : (oneOfAll(expr) ?? childrenOf(expr));
    const added =
      expr.kind === 'ref' && expr.binding && !expr.binding.topLevel
        ? call.fn.module.writes.filter(({ target, how }) => how !== 'property' && isNamed(rootOf(target), expr)).map(({ value }) => value)
        : [];
    for (const next of [...parts, ...(expr.kind === 'ref' && !expr.binding?.topLevel ? assignedTo(expr) : []), ...added]) found.add(next);
  }
  // A query that reads in batches is given the callback that works on each.
  return [...found, ...levels.flatMap(({ fn }) => fn.passedTo?.call ?? [])].filter((expr) => expr.kind === 'call');
}

/** The calls of `push` that fill a local list which the call is given. */
export function collectorsOf({ args, fn }: Call): Call[] {
  const lists = subexpressionsOf(...args).filter((expr) => expr.kind === 'ref' && expr.binding !== undefined && !expr.binding.topLevel);
  return fn.module.calls.filter(
    ({ name, callee }) =>
      name === 'push' && callee.kind === 'member' && lists.some((list) => list.kind === 'ref' && isNamed(callee.object, list)),
  );
}

/** Each name in `const [a, b] = await Promise.all([…])` has the result of its own element. */
function oneOfAll(expr: Expr): Expr[] | undefined {
  const all = expr.kind === 'member' ? uncast(expr.object) : undefined;
  const list = all?.kind === 'call' && all.name === 'all' ? all.args[0] : undefined;
  const element = expr.kind === 'member' && list?.kind === 'array' ? list.elements[Number(expr.name)] : undefined;
  return element && [element];
}

const isNamed = (expr: Expr, { binding }: Expr & { kind: 'ref' }): boolean => expr.kind === 'ref' && expr.binding === binding;

/** The test of a `filter` whose callback is one expression. */
export function filterOf({ name, args: [fn] }: Call): Criterion[] {
  const test = name === 'filter' && fn?.kind === 'function' && fn.returns.length === 1 ? fn.returns[0]?.value : undefined;
  if (!test || fn?.kind !== 'function') return [];
  // "Skipped if x" reads better than "only if !(x)".
  const isNegated = test.kind === 'unary' && test.operator === '!';
  const expr = isNegated ? test.operand : test;
  return [{ kind: 'filter', expr, span: expr, holds: !isNegated, fn }];
}

/** What narrows a query: each field of a filter or a `where` option, each `where` call on the way to it, or the WHERE of its SQL. */
export function rowsOf(query: Call, tree: CodeTree): Criterion[] {
  const { fn } = query;
  const part = (expr: Expr, span: Span, column?: string, holder = fn): Criterion => ({
    kind: 'rows',
    expr,
    span,
    holds: true,
    fn: holder,
    column,
    query,
  });
  const valueOf = (expr: Expr): Written => tree.definitionOf({ expr: uncast(expr), fn }) ?? { expr: uncast(expr), fn };
  const found: Criterion[] = [];
  for (let call: Expr = query; call.kind === 'call'; call = call.callee.kind === 'member' ? call.callee.object : call.callee) {
    const { args } = call;
    const [first, last] = [args[0], args.at(-1)];
    if (!first || !last) continue;
    if (NARROWS.test(call.name)) {
      const span = { start: first.start, end: last.end };
      found.unshift(part({ kind: 'array', elements: args, ...span }, span, first.kind === 'literal' ? String(first.value) : undefined));
      continue;
    }
    for (const options of args.map(valueOf)) {
      const option = options.expr.kind === 'object' ? options.expr.properties.find(({ name }) => name === 'where') : undefined;
      const where = option && options.fn.module === fn.module ? valueOf(option.value) : undefined;
      if (where?.expr.kind === 'object')
        found.push(...where.expr.properties.map((field) => part(field.value, field, field.name, where.fn)));
    }
    const fields = first.kind === 'object' ? first.properties : [];
    if (TAKES_FILTER.test(call.name) && !fields.some(({ name = '' }) => QUERY_OPTION.test(name)))
      found.push(...fields.map((field) => part(field.value, field, field.name)));
    const statement = fields.find(({ name }) => name === 'query' || name === 'text')?.value ?? first;
    const start = startOf(fn.module, statement);
    const sql = ['template', 'literal'].includes(statement.kind) ? SQL_WHERE.exec(fn.module.text.slice(start, statement.end)) : null;
    // With a WITH or a subquery in front, the first WHERE is not the statement's own, and what follows closes a bracket that it did not open.
    if (sql && sql[0].split('(').length === sql[0].split(')').length && !/^.\s*with\s/i.test(sql.input)) {
      const span = { start: start + sql.index, end: start + sql.index + sql[0].length };
      const holes = childrenOf(statement).filter((hole) => hole.kind !== 'literal');
      const text: Expr = { kind: 'literal', value: quote(fn.module, span), ...span };
      found.push(part({ kind: 'array', elements: [text, ...holes], ...span }, span, 'WHERE'));
    }
  }
  return found;
}
