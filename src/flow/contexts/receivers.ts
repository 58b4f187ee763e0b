import { guessInjectedFunction } from '../../heuristics/injected-function';
import { guessHandleByField } from '../../heuristics/library-handle';
import { guessReceiver } from '../../heuristics/receiver-name';
import { filesImporting } from '../../index/module-graph';
import { filesNaming } from '../../index/searches';
import { defineQuery } from '../../query/define';
import { nameOf, rootOf, stemOf } from '../../syntax/names';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { decorationOf } from '../../syntax/uses';
import { targetsOf } from '../eval/calls';
import { evaluate } from '../eval/evaluate';
import { fieldOf, memberOf } from '../eval/members';
import type { Flow } from '../flow';
import { anyInstance, className, classValue } from '../heap/classes';
import { fieldsBehind, keptUnder } from '../heap/named-values';
import type { Frame } from '../values/frame';
import { NOTHING, tagAll, union, type Value, type Values } from '../values/value';
import { lift, type Reading } from './lifting';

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
  if (call.callee.kind === 'member' && fn.parent.calls.some((other) => decorationOf(other)?.value === fn))
    return tagAll(evaluate(flow, fn, flow.open(fn.parent)), { guess: guessHandleByField(call.name) });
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

/** The objects that are kept under a name and whose method `fn` is. */
const methodsKeptAs = defineQuery({ onCycle: [] }, (flow: Flow, fn: Fn, field: string): Values => {
  const { file } = fn.module;
  const near = new Set([file, ...filesImporting(flow, file), ...filesNaming(flow, makerName(fn) ?? '')]);
  return flow
    .query(() => fieldOf(flow, keptUnder(flow, field, near), fn.home?.name ?? ''))
    .filter((value) => value.kind === 'function' && value.fn === fn);
});

/** For `context.jobs.push()`, the function as the `push` of something that is kept under `jobs` anywhere, marked as a guess. */
export function calleesByField(flow: Flow, { callee, name }: Call, fn: Fn): Values {
  const field = callee.kind === 'member' && name === fn.home?.name ? fieldsBehind(callee.object).at(-1) : undefined;
  if (field === undefined || !/^[a-z_$][\w$]*$/i.test(field)) return NOTHING;
  const methods = methodsKeptAs(flow, fn, field);
  return tagAll(methods, { guess: guessHandleByField(field), ambiguous: methods.length > 1 || undefined });
}

/** Nothing is known of it but a type, or that it hangs on what a framework hands to a callback or keeps for a request. */
export const isLostCallee = (callee: Value): boolean =>
  callee.kind === 'unknown' ||
  callee.kind === 'typed' ||
  (callee.kind === 'external' && /<[\w:]+>((\.\w+){2,}|(\.\w+)*\.get\(\)\.\w+)$|\.getStore\(\)(\.\w+){2,}$/.test(callee.path));

/** The functions that callers pass in for a call's callee, or on the object that it is a method of. */
export const calleesPassedIn = defineQuery({ onCycle: [] }, (flow: Flow, call: Call): Values => {
  const read = (frame: Frame): Reading[] => [{ fields: [targetsOf(flow, call, frame).map(({ callee }) => callee)] }];
  const outcomes = flow.query(() => lift(flow, call, { read, anyWay: true, limit: 'passers', isQuick: true }));
  return union(outcomes.flatMap(({ reading }) => reading.fields.flat())).filter(({ kind }) => kind === 'function');
});
