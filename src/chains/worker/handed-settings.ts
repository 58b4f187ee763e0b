import {
  constructionOf,
  each,
  enter,
  evaluate,
  invocationsOf,
  memberOf,
  targetsOf,
  writesTo,
  type Flow,
  type Frame,
  type Lazy,
  type Values,
} from '../../flow';
import { namesSettings } from '../../heuristics/settings-name';
import { uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { CONDITION_STEPS } from '../../query/limits';
import { isLogical } from '../../syntax/expressions';
import { thisOwner, uncast } from '../../syntax/names';
import { namesAlong, publicCallName } from '../../syntax/public-names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { asked } from './budget';
import { setsUp } from './captured';
import { variablesGiven, variablesOf, type Variable } from './config-steps';
import { MAX_HOPS, MAX_KEYS, startUpCallers, stepBack, type Keys } from './start-up-trace';

// Start-up often reads the environment once and hands it down: `start(settings)`, `makeHandler({ settings })`, `new Mailer(host)`.

/** As the last key, it asks for what a package's client was made with. */
const MADE_WITH = '()';

/** The variables that every way gives. One that a single caller hands in may be for another job. */
function commonTo(ways: readonly (readonly Variable[])[]): readonly Variable[] {
  const [first = [], ...others] = ways;
  return first.filter(({ name }) => others.every((other) => other.some((one) => one.name === name)));
}

const inArgument = (flow: Flow, arg: Lazy | undefined, keys: Keys, hops: number): readonly Variable[] =>
  !arg ? [] : 'expr' in arg ? traced(flow, arg.expr, arg.frame, keys, hops) : variablesUnder(flow, () => arg.values, keys);

function variablesUnder(flow: Flow, ask: () => Values, keys: Keys): readonly Variable[] {
  const asksMaking = keys.at(-1) === MADE_WITH;
  const under = (): Values =>
    (asksMaking ? keys.slice(0, -1) : keys).reduce((values, key) => each(values, (value) => memberOf(flow, value, key)), ask());
  const values = flow.attempt(CONDITION_STEPS, under) ?? [];
  if (asksMaking)
    return values.flatMap((value) => (value.kind === 'external' ? variablesGiven(flow, invocationsOf(value).at(-1)?.args ?? []) : []));
  // A client or an object of settings carries the variables that chose it, and those are not this setting's.
  return variablesOf(values.filter(({ kind }) => kind === 'env' || kind === 'constant' || kind === 'text' || kind === 'unknown'));
}

/** What the callers of a function give under some keys of one parameter. */
const fromCallers = defineQuery({ onCycle: [] }, (flow: Flow, fn: Fn, index: number, path: string): readonly Variable[] => {
  const keys = JSON.parse(path) as Keys;
  const given = ({ args, fn: caller }: Call): readonly Variable[] => {
    const arg = args[index];
    return arg ? traced(flow, arg, flow.open(caller), keys, 0) : [];
  };
  return commonTo(startUpCallers(flow, fn).map(given));
});

/** A field that only its class's constructor sets. */
function inField(flow: Flow, self: Expr, frame: Frame, [name, ...keys]: Keys, hops: number): readonly Variable[] {
  const { owner } = thisOwner(frame.fn);
  if (owner?.kind !== 'class' || !owner.construct) return [];
  const [write, other] = writesTo(owner.module, 'this').filter(
    ({ key, fn }) => key?.kind === 'literal' && key.value === name && thisOwner(fn).owner === owner,
  );
  if (write?.fn !== owner.construct || other) return [];
  const made = asked(flow, self, frame).filter((value) => value.kind === 'instance' && value.args);
  const [only] = made.length === 1 ? made : [];
  const run = only?.kind === 'instance' ? flow.query(() => constructionOf(flow, only)).frames.get(owner) : undefined;
  // A container makes a decorated class, so no call shows what it is given.
  return run || owner.decorators.length === 0 ? traced(flow, write.value, run ?? flow.open(write.fn), keys, hops) : [];
}

/** What the one function that a call runs gives back. */
function inResult(flow: Flow, call: Call, frame: Frame, keys: Keys, hops: number): readonly Variable[] {
  const [target, other] = flow.attempt(CONDITION_STEPS, () => targetsOf(flow, call, frame)) ?? [];
  if (!target || other) return [];
  const { callee, args } = target;
  if (callee.kind === 'external' && /^(Number|String|parseInt|parseFloat|Object\.freeze)$/.test(callee.path))
    return inArgument(flow, args[0], keys, hops);
  if (callee.kind !== 'function' || keys.length === 0) return [];
  const run = enter(callee, args, { call, frame });
  return callee.fn.returns.slice(0, 2).flatMap(({ value }) => traced(flow, value, run, keys, hops));
}

/** The variables that give `written`, or what lies under `keys` in it. */
function traced(flow: Flow, written: Expr, frame: Frame, keys: Keys, hops: number): readonly Variable[] {
  if (hops > MAX_HOPS || keys.length > MAX_KEYS) return [];
  const expr = uncast(written);
  const further = (part: Expr, under = keys, at = frame): readonly Variable[] => traced(flow, part, at, under, hops + 1);
  const evaluated = (): readonly Variable[] => variablesUnder(flow, () => evaluate(flow, expr, frame), keys);
  const optional = (found: readonly Variable[]): Variable[] => found.map(({ name, demanded }) => ({ name, demanded, bare: false }));
  const earlier = stepBack(flow, { expr, frame, keys });
  if (earlier) return further(earlier.expr, earlier.keys, earlier.frame);
  switch (expr.kind) {
    case 'ref':
      return expr.binding?.topLevel === false ? [] : evaluated();
    case 'parameter': {
      const args = frame.of(expr.fn)?.args;
      return args ? inArgument(flow, args[expr.index], keys, hops + 1) : fromCallers(flow, expr.fn, expr.index, JSON.stringify(keys));
    }
    case 'this':
      return inField(flow, expr, frame, keys, hops + 1);
    case 'object':
      return keys.length === 0 ? [] : expr.properties.flatMap((property) => (property.key ? [] : further(property.value)));
    case 'default':
      return keys.length > 0 ? further(expr.value) : optional(further(expr.value));
    case 'binary':
      return isLogical(expr) ? optional([...further(expr.left), ...further(expr.right)]) : optional(evaluated());
    case 'conditional':
      return optional([...further(expr.whenTrue), ...further(expr.whenFalse)]);
    case 'template':
      return keys.length > 0 ? [] : optional(expr.parts.flatMap((part) => further(part)));
    case 'call': {
      // What is waited for is the job's data far more often than it is settings.
      const isData = expr.isNew || (expr.use === 'awaited' && !namesSettings(publicCallName(expr)));
      if (isData && keys.at(-1) !== MADE_WITH) return [];
      const found = evaluated();
      return found.length > 0 ? found : inResult(flow, expr, frame, keys, hops + 1);
    }
    case 'import':
      return evaluated();
    default:
      return [];
  }
}

/** Any caller on the way may test a setting before it hands it on, so none counts as read without a guard. */
export const variablesTracedFrom = (flow: Flow, expr: Expr, frame: Frame): readonly Variable[] =>
  uniqueBy(traced(flow, expr, frame, [], 0), ({ name }) => name).map((variable) => ({ ...variable, bare: false }));

/** The variables that a client was made with, where start-up hands it down and the call shows only its type. */
export const variablesOfHandedClient = (flow: Flow, { callee }: Call, frame: Frame): readonly Variable[] =>
  callee.kind === 'member' ? uniqueBy(traced(flow, callee.object, frame, [MADE_WITH], 0), ({ name }) => name) : [];

/** The variables behind a value that start-up handed down. */
export function handedVariables(flow: Flow, expr: Expr, frame: Frame, values: Values): readonly Variable[] {
  const isOpen = values.length > 0 && values.every(({ kind }) => /^(unknown|typed|constant|external|text)$/.test(kind));
  const owing = isOpen ? values.flatMap(({ dependsOn = [] }) => dependsOn) : [];
  const isFromStartUp = (): boolean =>
    namesAlong(expr).some(namesSettings) || owing.some(({ fn, self }) => self || !frame.of(fn) || setsUp(fn, frame.fn));
  return owing.length > 0 && isFromStartUp() ? variablesTracedFrom(flow, expr, frame) : [];
}
