// One program may be several workers, and its command line says which: `node worker.js mail`.
import type { Entry } from '../../deployment/projects';
import { evaluate, onlyString, type Flow } from '../../flow';
import type { Condition } from '../../model/chain';
import { assignedTo, isEquality, isLogical } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Fn, Region } from '../../syntax/tree';
import { quoteOf } from '../quote';
import { truthOf, type Truth } from '../worker/truth';

const MAX_ALIASES = 4;
/** `process.argv` starts with the runtime and the file. */
const FIRST_ARGUMENT = 2;

/** What an expression stands for, past variables that are set once and past defaults. */
function meaningOf(written: Expr, depth = 0): Expr {
  const expr = uncast(written);
  const [only, other] = assignedTo(expr);
  const source = expr.kind === 'default' ? expr.value : isLogical(expr) && expr.operator !== '&&' ? expr.left : other ? undefined : only;
  return source && depth < MAX_ALIASES ? meaningOf(source, depth + 1) : expr;
}

const numberIn = (expr: Expr | undefined): number | undefined =>
  expr?.kind === 'literal' && /^\d+$/.test(String(expr.value)) ? Number(expr.value) : undefined;

/** Where a list starts in `process.argv`, if it is that or a slice of it. */
function startOf(written: Expr): number | undefined {
  const list = meaningOf(written);
  if (list.kind === 'member') return list.name === 'argv' && list.object.kind === 'ref' && list.object.name === 'process' ? 0 : undefined;
  const isSlice = list.kind === 'call' && list.name === 'slice' && list.args.length === 1 && list.callee.kind === 'member';
  return isSlice && list.callee.kind === 'member' && startOf(list.callee.object) === 0 ? numberIn(list.args[0]) : undefined;
}

/** Which of the command's arguments an expression is. */
function positionOf(written: Expr): number | undefined {
  const expr = meaningOf(written);
  const [start, index] = expr.kind === 'member' ? [startOf(expr.object), numberIn(expr.key)] : [];
  return start === undefined || index === undefined ? undefined : start + index - FIRST_ARGUMENT;
}

/** The entry of a table that an argument picks on the way to a registration: `starters[process.argv[2]]()`. */
function picksOn(line: readonly Call[]): { key: Expr; name: string; fn: Fn }[] {
  return line.flatMap(({ callee, fn }, index) => {
    const picked = meaningOf(callee);
    const home = line[index + 1]?.fn.home;
    const isPick = picked.kind === 'member' && picked.name === undefined && positionOf(picked.key) !== undefined;
    return isPick && home?.kind === 'property' ? [{ key: picked.key, name: home.name, fn }] : [];
  });
}

/** Those picks, each read as a test. */
export const argumentPicks = (line: readonly Call[]): Condition[] =>
  picksOn(line).map(({ key, name, fn }) => ({ ...placeOf(fn.module, key), code: `${quoteOf(fn.module, key, 100)} === '${name}'` }));

/** Whether a command's own words keep it from a registration. `line` are the calls that lead there. A word that is not written out settles nothing. */
export function isKeptOut(flow: Flow, line: readonly Call[], { args }: Entry): boolean {
  if (!args || args.some((word) => word.includes('$'))) return false;
  const wordFor = (expr: Expr): string | undefined => args[positionOf(expr) ?? -1];
  const isClosed = (region: Region, fn: Fn): boolean => {
    const textOf = (expr: Expr | undefined): string | undefined => expr && onlyString(evaluate(flow, expr, flow.open(fn)));
    const isAmong = (subject: Expr, labels: readonly Expr[]): Truth => {
      const word = wordFor(subject);
      const texts = word === undefined ? [undefined] : labels.map(textOf);
      return texts.includes(undefined) ? undefined : texts.includes(word);
    };
    const ofPart = (written: Expr): Truth => {
      const part = written.kind === 'ref' && !assignedTo(written).some(isLogical) ? meaningOf(written) : written;
      if (isEquality(part)) {
        const isEqual = isAmong(part.left, [part.right]);
        return isEqual === undefined ? undefined : isEqual === part.operator.startsWith('=');
      }
      const asksFlag =
        part.kind === 'call' &&
        part.name === 'includes' &&
        part.callee.kind === 'member' &&
        (startOf(part.callee.object) ?? Infinity) <= FIRST_ARGUMENT;
      const flag = asksFlag ? textOf(part.args[0]) : undefined;
      return flag === undefined ? undefined : args.includes(flag);
    };
    if (region.kind === 'case') return !region.isDefault && isAmong(region.subject, region.tests) === false;
    return region.kind === 'if' && truthOf(region.test, ofPart) === !region.holds;
  };
  return (
    picksOn(line).some(({ key, name }) => (wordFor(key) ?? name) !== name) ||
    line.some(({ fn, region }) => regionsOf(region).some((one) => isClosed(one, fn)))
  );
}
