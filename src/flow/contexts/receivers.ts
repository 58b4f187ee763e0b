import { guessInjectedFunction } from '../../heuristics/injected-function';
import { guessReceiver } from '../../heuristics/receiver-name';
import { defineQuery } from '../../query/define';
import { nameOf, rootOf, stemOf } from '../../syntax/names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { targetsOf } from '../eval/calls';
import { evaluate } from '../eval/evaluate';
import { memberOf } from '../eval/members';
import type { Flow } from '../flow';
import { anyInstance, className, classValue } from '../heap/classes';
import type { Frame } from '../values/frame';
import { NOTHING, tagAll, union, type Value, type Values } from '../values/value';
import { lift, PASSING_EDGES, type Reading } from './lifting';

// Calls whose callee cannot be followed from the function that they stand in.

/** The name of the class, or of the outermost named factory, whose objects have this method. */
export function makerName({ owner, parent, module }: Fn): string | undefined {
  if (owner?.kind === 'class') return className(owner) || stemOf(module.file);
  let name: string | undefined;
  for (let fn = parent; fn; fn = fn.parent) name = fn.home?.name ?? name;
  return name === 'default' ? stemOf(module.file) : name;
}

/** The parameter that an expression is, or is a part of. */
export function parameterBehind(expr: Expr): (Expr & { kind: 'parameter' }) | undefined {
  const seen = new Set<Expr>();
  for (let root: Expr | undefined = rootOf(expr); root && !seen.has(root);) {
    if (root.kind === 'parameter') return root;
    seen.add(root);
    const source: Expr | undefined = root.kind === 'ref' ? root.binding?.definitions[0]?.value : undefined;
    root = source && rootOf(source);
  }
  return undefined;
}

/** The function as its name suggests that this call runs it, marked as a guess. */
export function calleeByName(flow: Flow, call: Call, fn: Fn): Values {
  if (call.name !== fn.home?.name || !fn.parent || fn.isStatic) return NOTHING;
  const receiver = call.callee.kind === 'member' ? nameOf(call.callee.object) : undefined;
  const maker = makerName(fn);
  const isHandedIn = !fn.owner && !fn.parent.parent && parameterBehind(call.callee) !== undefined;
  const guess = isHandedIn ? guessInjectedFunction(call.name) : receiver && maker ? guessReceiver(receiver, maker) : undefined;
  if (!guess) return NOTHING;
  const values =
    fn.owner?.kind === 'class'
      ? memberOf(flow, anyInstance(classValue(flow, fn.owner)), call.name)
      : evaluate(flow, fn, flow.open(fn.parent));
  return tagAll(values, { guess });
}

/** Nothing is known of it but a type, or that it hangs on what a framework hands to a callback. */
export const isLostCallee = (callee: Value): boolean =>
  callee.kind === 'unknown' || callee.kind === 'typed' || (callee.kind === 'external' && /<[\w:]+>(\.\w+){2,}$/.test(callee.path));

/** The functions that callers pass in for a call's callee, or on the object that it is a method of. */
export const calleesPassedIn = defineQuery({ onCycle: [] }, (flow: Flow, call: Call): Values => {
  const read = (frame: Frame): Reading[] => [{ fields: [targetsOf(flow, call, frame).map(({ callee }) => callee)] }];
  const outcomes = flow.query(() => lift(flow, call, { read, anyWay: true, maxEdges: PASSING_EDGES, isQuick: true }));
  return union(outcomes.flatMap(({ reading }) => reading.fields.flat())).filter(({ kind }) => kind === 'function');
});
