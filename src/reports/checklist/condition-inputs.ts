import type { Place } from '../../model/place';
import { isSecretName, MASK } from '../../model/secrets';
import { presenceTest, subexpressionsOf } from '../../syntax/expressions';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Span } from '../../syntax/tree';
import { quote, type CodeTree, type Written } from './code-tree';
import type { CodeComparison } from './edited-code';
import { isRespelt, meaning, spelling } from './expression-keys';
import { restsOnOtherValues } from './rewrites';

/** Quoted code, in `name`, and where it stands. */
export type Quoted = Place & { name: string };

/** What a name in a condition stands for, and with `from`, what it stood for. */
export interface Input {
  name: string;
  from?: string;
  to: Quoted;
  /** It is worked out from other values now, and may come to the same. */
  isRewritten?: boolean;
}

const MOST_INPUTS = 12;
const NOT_WORKED_OUT: readonly Expr['kind'][] = ['parameter', 'element', 'key', 'import', 'opaque', 'function', 'class', 'object'];

export const quoted = ({ fn, expr }: Written, span: Span = expr): Quoted => ({ ...placeOf(fn.module, span), name: quote(fn.module, span) });

function shown(name: string, input: Written): Quoted {
  const hasText = subexpressionsOf(input.expr).some((part) => part.kind === 'literal' && typeof part.value === 'string');
  return hasText && isSecretName(name) ? { ...quoted(input), name: MASK } : quoted(input);
}

const loadIn = ({ expr }: Written): Call | undefined =>
  subexpressionsOf(expr)
    .filter((part) => part.kind === 'call')
    .find(({ use }) => use === 'awaited');

/** The constants, variables and one-line functions that an expression rests on, by name. What is passed in is none. */
function inputsOf(start: Written, tree: CodeTree): Map<string, Written> {
  const inputs = new Map<string, Written>();
  const pending = [start];
  for (const { expr: whole, fn } of pending) {
    for (const expr of subexpressionsOf(whole)) {
      const definition = expr.kind === 'ref' || expr.kind === 'member' ? tree.definitionOf({ expr, fn }) : undefined;
      const body = definition?.expr.kind === 'function' && definition.expr.returns.length === 1 ? definition.expr : undefined;
      const input = body?.returns[0] ? { expr: body.returns[0].value, fn: body } : definition;
      if (!input || inputs.size >= MOST_INPUTS || subexpressionsOf(input.expr).some(({ kind }) => NOT_WORKED_OUT.includes(kind))) continue;
      const name = quote(fn.module, expr);
      if (inputs.has(name)) continue;
      inputs.set(name, input);
      if (!loadIn(input)) pending.push(input);
    }
  }
  return inputs;
}

/** The first name that a rewritten condition newly rests on. */
export function newInput(from: Written, to: Written, { trees }: CodeComparison): Input | undefined {
  const old = inputsOf(from, trees.before);
  const [name, input] = [...inputsOf(to, trees.after)].find(([one, value]) => !old.has(one) && !loadIn(value)) ?? [];
  return name && input ? { name, to: shown(name, input) } : undefined;
}

const isConstant = ({ expr, fn }: Written): boolean =>
  !fn.parent || subexpressionsOf(expr).every((part) => part.kind !== 'ref' || !part.binding || part.binding.topLevel);

/** The condition does more with the name than ask whether it is set, or the name is itself a comparison. */
function isCompared(name: string, input: Written, { expr, fn }: Written): boolean {
  const isName = (part: Expr): boolean => (part.kind === 'ref' || part.kind === 'member') && quote(fn.module, part) === name;
  return subexpressionsOf(expr).some(isName) && (!isName(presenceTest(expr).subject) || input.expr.kind === 'binary');
}

/** The names in a condition that stand for something else now. */
export function changedInputs(from: Written, to: Written, { trees }: CodeComparison): Input[] {
  const old = inputsOf(from, trees.before);
  return [...inputsOf(to, trees.after)].flatMap(([name, input]) => {
    const was = old.get(name);
    if (!was || spelling(was.expr) === spelling(input.expr) || isRespelt(was.expr, input.expr)) return [];
    // How a variable is worked out matters where the condition itself compares it. A constant matters wherever it is.
    if (!isConstant(input) && !isCompared(name, input, to)) return [];
    // To load a thing by another call is mostly to load the same thing. To make more of what is still loaded is not.
    const load = loadIn(was);
    if (load ? load.name === loadIn(input)?.name || !trees.after.hasLike(load) : loadIn(input)) return [];
    if (meaning(was, trees.before) === meaning(input, trees.after)) return [];
    return [{ name, from: shown(name, was).name, to: shown(name, input), isRewritten: restsOnOtherValues(was, input, trees) }];
  });
}

/** Whether a test asks about the result of a call that its function did not make before. */
export function asksNewCall(test: Written, { trees }: CodeComparison): boolean {
  return [test, ...inputsOf(test, trees.after).values()]
    .flatMap((input) => loadIn(input) ?? [])
    .some((load) => !trees.before.hasLike(load));
}
