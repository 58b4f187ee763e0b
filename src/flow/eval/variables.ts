import { isNullLiteral } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import type { Binding, Definition, Expr, Fn } from '../../syntax/tree';
import { parameterBehind } from '../contexts/receivers';
import type { Flow } from '../flow';
import { writtenValues } from '../heap/stores';
import { orTyped } from '../types/types';
import type { Frame } from '../values/frame';
import { copyOf, isSubstantial, NOTHING, tagAll, tagsOf, union, type Source, type Value, type Values } from '../values/value';
import { chooseAmong } from './conditions';
import { evaluate } from './evaluate';
import { withFallback } from './operators';

const leavesTrail = (value: Value): boolean =>
  value.kind === 'constant' || value.kind === 'text' || (value.kind === 'external' && value.last !== undefined);

/** Records that names and handles passed through a variable or field, for "Why is this linked?". */
export function passedThrough(values: Values, name: string, { module, span }: Source): Values {
  if (!values.some(leavesTrail)) return values;
  return values.map((value) => {
    if (!leavesTrail(value)) return value;
    const passed = copyOf(value);
    passed.trail = { name, module, span, before: value.trail };
    return passed;
  });
}

/** What these read differs from one process to the next. */
const COMMAND_LINE = /^(command-line-args|commander|yargs|minimist|meow|arg|mri)\b/;

/** Names what cannot be followed after the variable or setting that holds it, so that two readers of that are known to get the same. */
export function withOrigin(flow: Flow, values: Values, name: string, fn: Fn): Values {
  const isLost = (value: Value): boolean =>
    !value.origin &&
    !value.dependsOn &&
    (value.kind === 'unknown'
      ? value.why === 'runtime'
      : value.kind === 'external' && value.path.includes('(') && !COMMAND_LINE.test(value.package));
  if (!values.some(isLost)) return values;
  const folder = flow.workspace.packageOf(fn.module.file);
  return values.map((value) => (isLost(value) ? { ...value, origin: folder ? `${folder}:${name}` : name } : value));
}

/** `state = await step(state)` in a loop. Each round would multiply what the variable can be, and the result is data, never a name. */
function isCarried({ value, region }: Definition, binding: Binding): boolean {
  const call = uncast(value);
  const isOwn = (arg: Expr): boolean => arg.kind === 'ref' && arg.binding === binding;
  return call.kind === 'call' && call.use === 'awaited' && call.args.some(isOwn) && regionsOf(region).some(({ kind }) => kind === 'loop');
}

/** For `if (!name) name = 'mail'` on a parameter, or a part of one, which is a default written as a statement: what the variable can be. */
function withDefaultStatement(flow: Flow, binding: Binding, frame: Frame): Values | undefined {
  const [first, second, third] = binding.definitions;
  const region = second?.fn === binding.fn && !third ? second.region : undefined;
  if (!first || region?.kind !== 'if' || !region.holds || region.afterExit || region.parent) return undefined;
  const isIt = (expr: Expr): boolean => expr.kind === 'ref' && expr.binding === binding;
  const { test } = region;
  const asksMissing =
    test.kind === 'unary'
      ? test.operator === '!' && isIt(test.operand)
      : test.kind === 'binary' && /^===?$/.test(test.operator) && isIt(test.left) && isNullLiteral(test.right);
  const isGiven = first.value.kind !== 'call' && parameterBehind(first.value) !== undefined;
  if (!second || !asksMissing || !isGiven) return undefined;
  return withFallback(evaluate(flow, first.value, frame), test.kind === 'unary' ? 'falsy' : 'nullish', () =>
    evaluate(flow, second.value, frame),
  );
}

function definitionValues(flow: Flow, binding: Binding, frame: Frame): Values {
  const { definitions } = binding;
  const only = definitions.length === 1 && definitions[0]?.fn === frame.fn ? definitions[0] : undefined;
  const own = (): Definition[] =>
    definitions
      .filter(({ fn }) => fn === frame.fn)
      .map((one) => (isCarried(one, binding) ? { ...one, value: { kind: 'opaque', start: one.start, end: one.end } } : one));
  const values = only
    ? evaluate(flow, only.value, frame)
    : (withDefaultStatement(flow, binding, frame) ?? chooseAmong(flow, own(), frame, false));
  const options = frame.split && values.length > 1 ? values.filter(isSubstantial) : NOTHING;
  if (options.length > 1) frame.split?.choices.push({ key: binding, options });
  return passedThrough(
    only && binding.topLevel ? withOrigin(flow, values, binding.name, binding.fn) : values,
    binding.name,
    frame.at(binding),
  );
}

function definedIn(flow: Flow, binding: Binding, frame: Frame): Values {
  return flow.db.memo(frame.memos, binding, () => definitionValues(flow, binding, frame), NOTHING);
}

/** `config = { ...config, ...changes }` leaves the value what it was, bar overrides. Following it would go round in circles. */
function overlays(value: Expr, binding: Binding): boolean {
  const [first] = value.kind === 'object' && value.properties.every(({ key }) => !key) ? value.properties : [];
  return (
    first?.value.kind === 'ref' &&
    first.value.binding === binding &&
    binding.definitions.some(
      (other) => other.value !== value && other.value.kind === 'object' && other.value.properties.some(({ key }) => key),
    )
  );
}

/** A variable is the union of its writes. One made by the reader's own run is evaluated with the reader's arguments. */
export function variableValues(flow: Flow, binding: Binding, reader: Frame): Values {
  const owner = (binding.topLevel ? undefined : reader.of(binding.fn)) ?? flow.open(binding.fn);
  const pinned = (binding.topLevel ? reader.nearestSplit : owner.split)?.assumptions.get(binding);
  if (pinned) return [pinned];
  const told = owner.told?.get(binding);
  if (told) return told;
  let values = definedIn(flow, binding, owner);
  if (binding.definitions.length > 1) {
    const elsewhere: Definition[] = binding.definitions.filter(({ fn, value }) => fn !== binding.fn && !overlays(value, binding));
    const written = writtenValues(flow, elsewhere, { home: owner, reader });
    values = union([...values, ...passedThrough(written, binding.name, owner.at(binding))]);
  }
  const typed = orTyped(flow, values, binding.type, owner);
  const implied =
    typed.length > 0 && !typed.some(isSubstantial) && typed.some(({ kind }) => kind === 'unknown') ? flow.implied(binding.name) : NOTHING;
  return implied.length > 0 ? tagAll(implied, tagsOf(typed)) : typed;
}
