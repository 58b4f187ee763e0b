// A variable that is encoded or decoded on its way leaves no trace in the value: `'Basic ' + btoa(process.env.LOGIN)`.
import type { Flow, Frame, Value, Values } from '../../flow';
import { uniqueBy } from '../../model/lists';
import { rootOf, uncast } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { asked } from './budget';
import { variablesOf, type Variable } from './config-steps';
import { definitionOf, subjectOf } from './constants';
import { isGiven } from './plain-data';

const CODECS = /^(encodeURI(Component)?|decodeURI(Component)?|btoa|atob|Buffer|JSON)$/;
const MAX_INPUTS = 12;

const isComputed = (value: Value): boolean =>
  value.kind === 'text' || value.kind === 'unknown' || (value.kind === 'external' && value.package === 'global');

function isCodec({ callee }: Call): boolean {
  const root = rootOf(callee);
  return root.kind === 'ref' && !root.binding && CODECS.test(root.name);
}

/** The variables that the language's own codecs are given, in an expression or in the constant that it names. */
export function encodedVariables(flow: Flow, setting: Expr, reader: Frame, values: Values): Variable[] {
  if (!values.some(isComputed)) return [];
  const { expr, frame } = definitionOf(flow, setting, reader) ?? { expr: uncast(setting), frame: reader };
  if (expr.kind !== 'template' && expr.kind !== 'binary' && (expr.kind !== 'call' || !isCodec(expr))) return [];
  const codecs = frame.fn.calls.filter((call) => contains(expr, call) && isCodec(call));
  const inputs = (codecs.length > 0 ? frame.fn.reads : [])
    .filter((read) => codecs.some(({ args }) => args.some((arg) => contains(arg, read))))
    .flatMap((read) => subjectOf(read) ?? [])
    .filter((input) => isGiven(input, frame))
    .slice(0, MAX_INPUTS);
  const variables = inputs.flatMap((input) => variablesOf(asked(flow, input, frame))).map(({ name }) => ({ name, bare: false }));
  return uniqueBy(variables, ({ name }) => name);
}
