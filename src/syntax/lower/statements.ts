import type ts from 'typescript';
import { regionsOf } from '../names';
import type { Expr } from '../tree';
import { K } from './compiler';
import { literal, opaque, spanOf, type Context } from './context';
import { lowerDeclaration, lowerVariables } from './declarations';
import { lowerExpression, markUse } from './expressions';
import { assignPattern, bindPattern } from './patterns';

/** Returns whether the statements never run past their end. */
export function lowerStatements(context: Context, statements: readonly ts.Statement[]): boolean {
  const { region } = context;
  const blockEnd = statements.at(-1)?.end ?? 0;
  let exits = false;
  for (const statement of statements) exits = lowerStatement(context, statement, blockEnd) || exits;
  context.region = region;
  return exits;
}

function lowerIf(context: Context, node: ts.IfStatement, blockEnd: number): boolean {
  const { expression, thenStatement, elseStatement } = node;
  const test = lowerExpression(context, expression, 'tested');
  const branch = (statement: ts.Statement, holds: boolean, start: number): boolean =>
    context.within({ kind: 'if', test, holds }, { start, end: statement.end }, () => lowerStatement(context, statement, statement.end));
  const thenExits = branch(thenStatement, true, node.pos);
  const elseExits = elseStatement ? branch(elseStatement, false, elseStatement.pos) : false;
  if (thenExits !== elseExits) context.open({ kind: 'if', test, holds: elseExits, afterExit: true }, { start: node.end, end: blockEnd });
  return thenExits && elseExits;
}

const breaks = (statement: ts.Statement | undefined): boolean =>
  statement?.kind === K.BreakStatement || (statement?.kind === K.Block && breaks((statement as ts.Block).statements.at(-1)));

function lowerSwitch(context: Context, node: ts.SwitchStatement): boolean {
  const subject = lowerExpression(context, node.expression, 'tested');
  const all: Expr[] = [];
  let tests: Expr[] = [];
  let isDefault = false;
  let start: number | undefined;
  let exits = node.caseBlock.clauses.some((clause) => clause.kind === K.DefaultClause);
  for (const clause of node.caseBlock.clauses) {
    start ??= clause.pos;
    if (clause.kind === K.CaseClause) {
      const test = lowerExpression(context, clause.expression);
      all.push(test);
      tests = [...tests, test];
    } else isDefault = true;
    if (clause.statements.length === 0) continue;
    const leaves = context.within({ kind: 'case', subject, tests, all, isDefault }, { start, end: clause.end }, () =>
      lowerStatements(context, clause.statements),
    );
    exits &&= leaves && !breaks(clause.statements.at(-1));
    start = undefined;
    if (leaves) [tests, isDefault] = [[], false];
  }
  return exits;
}

function lowerTry(context: Context, { tryBlock, catchClause, finallyBlock }: ts.TryStatement): boolean {
  const block = (node: ts.Block): boolean => context.inScope(() => lowerStatements(context, node.statements));
  const [attempt, tryExits] = context.within({ kind: 'try' }, spanOf(tryBlock), (region) => [region, block(tryBlock)] as const);
  const catchExits =
    !catchClause ||
    context.within({ kind: 'catch', exits: false }, spanOf(catchClause), (region) =>
      context.inScope(() => {
        const variable = catchClause.variableDeclaration;
        if (variable) bindPattern(context, variable.name, opaque(variable));
        const exits = block(catchClause.block);
        Object.assign(attempt, { handler: Object.assign(region, { exits }) });
        return exits;
      }),
    );
  if (finallyBlock) context.within({ kind: 'finally' }, spanOf(finallyBlock), () => block(finallyBlock));
  return tryExits && catchExits;
}

/** The list that `for (let i = 0; i < list.length; i++)` counts through. */
function countedList({ initializer, condition, incrementor }: Partial<ts.ForStatement>): ts.Expression | undefined {
  const [counter, other] = (initializer as Partial<ts.VariableDeclarationList> | undefined)?.declarations ?? [];
  const { left, operatorToken, right } = (condition ?? {}) as Partial<ts.BinaryExpression>;
  const length = right?.kind === K.PropertyAccessExpression ? (right as ts.PropertyAccessExpression) : undefined;
  const isFromZero = !other && (counter?.initializer as Partial<ts.NumericLiteral> | undefined)?.text === '0';
  const isByOne =
    (incrementor as Partial<ts.PostfixUnaryExpression> | undefined)?.operator === K.PlusPlusToken ||
    ((incrementor as Partial<ts.BinaryExpression> | undefined)?.operatorToken?.kind === K.PlusEqualsToken &&
      ((incrementor as ts.BinaryExpression).right as Partial<ts.NumericLiteral>).text === '1');
  const isToEnd = left?.kind === K.Identifier && operatorToken?.kind === K.LessThanToken && length?.name.text === 'length';
  return isFromZero && isByOne && isToEnd ? length.expression : undefined;
}

function lowerLoop(context: Context, node: ts.IterationStatement): void {
  const { initializer, condition, incrementor, expression } = node as Partial<ts.ForStatement> & { expression?: ts.Expression };
  const counted = countedList(node as Partial<ts.ForStatement>);
  if (counted) {
    const index: Expr = { kind: 'key', value: lowerExpression(context, counted), ...spanOf(counted) };
    return context.within({ kind: 'loop' }, spanOf(node), () => {
      lowerVariables(context, initializer as ts.VariableDeclarationList, index);
      lowerStatement(context, node.statement, node.end);
    });
  }
  const collection = expression && lowerExpression(context, expression);
  const element: Expr | undefined = initializer &&
    collection && { kind: node.kind === K.ForInStatement ? 'key' : 'element', value: collection, ...spanOf(initializer) };
  context.within({ kind: 'loop', over: collection }, spanOf(node), () => {
    if (initializer?.kind === K.VariableDeclarationList) lowerVariables(context, initializer as ts.VariableDeclarationList, element);
    else if (initializer && element) assignPattern(context, initializer, element);
    else if (initializer) lowerExpression(context, initializer);
    for (const part of [condition, incrementor]) if (part) lowerExpression(context, part);
    lowerStatement(context, node.statement, node.end);
  });
}

/** Notes a `break` or `return` that ends a loop as soon as a `try` block has come through. */
function noteLeaving({ region }: Context): void {
  const around = regionsOf(region);
  const loop = around.find((one) => one.kind === 'loop');
  const inside = loop ? around.slice(0, around.indexOf(loop)) : [];
  if (loop && inside.some(({ kind }) => kind === 'try') && !inside.some(({ kind }) => kind === 'case')) loop.endsInTry = true;
}

function lowerStatement(context: Context, node: ts.Statement, blockEnd: number): boolean {
  switch (node.kind) {
    case K.ExpressionStatement: {
      const { expression } = node as ts.ExpressionStatement;
      const value = lowerExpression(context, expression);
      const operator = (expression as Partial<ts.BinaryExpression>).operatorToken?.kind;
      if (operator === undefined || operator < K.FirstAssignment || operator > K.LastAssignment) markUse(value, 'dropped');
      return false;
    }
    case K.ReturnStatement: {
      const { expression } = node as ts.ReturnStatement;
      const value = expression ? markUse(lowerExpression(context, expression), 'returned') : literal(undefined, node);
      context.fn.returns.push(context.definition(value, spanOf(node)));
      noteLeaving(context);
      return true;
    }
    case K.ThrowStatement:
      context.fn.throws.push(context.definition(lowerExpression(context, (node as ts.ThrowStatement).expression), spanOf(node)));
      return true;
    case K.IfStatement:
      return lowerIf(context, node as ts.IfStatement, blockEnd);
    case K.Block:
      return context.inScope(() => lowerStatements(context, (node as ts.Block).statements));
    case K.TryStatement:
      return lowerTry(context, node as ts.TryStatement);
    case K.SwitchStatement:
      return context.inScope(() => lowerSwitch(context, node as ts.SwitchStatement));
    case K.BreakStatement:
      noteLeaving(context);
      return true;
    case K.ContinueStatement:
      (context.fn.continues ??= []).push(context.definition(literal(undefined, node), spanOf(node)));
      return true;
    case K.LabeledStatement:
      lowerStatement(context, (node as ts.LabeledStatement).statement, blockEnd);
      return false;
    case K.ForOfStatement:
    case K.ForInStatement:
    case K.ForStatement:
    case K.WhileStatement:
    case K.DoStatement:
      context.inScope(() => lowerLoop(context, node as ts.IterationStatement));
      return false;
    default:
      lowerDeclaration(context, node);
      return false;
  }
}
