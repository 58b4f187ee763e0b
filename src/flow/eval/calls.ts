import type { Call, Expr } from '../../syntax/tree';
import { construct, superConstructors } from '../heap/classes';
import { itemsOf } from '../heap/collections';
import { afterSetter, isChainedSetter } from '../heap/setters';
import { chooseAmong } from './conditions';
import { withDemands } from './demands';
import { evaluate, force } from './evaluate';
import type { Flow } from '../flow';
import { Frame } from '../values/frame';
import { memberOf, receiversOf } from './members';
import { callExternal } from '../builtins/externals';
import { callMethod } from '../builtins/methods';
import { orInstantiated } from '../packages/keyed-injection';
import { helperTarget } from '../packages/sails';
import { orTyped, typeValues } from '../types/types';
import {
  type FunctionValue,
  type Lazy,
  type Value,
  type Values,
  NOTHING,
  constant,
  each,
  known,
  tag,
  tagAll,
  unknown,
} from '../values/value';

export interface CallSite {
  call: Call;
  frame: Frame;
}

export function argumentsOf(flow: Flow, exprs: readonly Expr[], frame: Frame): Lazy[] {
  if (exprs.every(({ kind }) => kind !== 'spread')) return exprs.map((expr) => ({ expr, frame }));
  return exprs.flatMap((expr) => (expr.kind === 'spread' ? spreadArguments(flow, evaluate(flow, expr.value, frame)) : [{ expr, frame }]));
}

function spreadArguments(flow: Flow, lists: Values): readonly Lazy[] {
  const [list] = lists;
  const spread = list && itemsOf(flow, list);
  if (spread?.exact && lists.length === 1) return spread.items;
  const anything = known(spread?.items.flatMap((item) => force(flow, item)) ?? [unknown()]);
  return [anything, anything, anything, anything];
}

export function enter(callee: FunctionValue, args: readonly Lazy[] | undefined, site?: CallSite): Frame {
  const frame = new Frame(callee.fn, callee.closure);
  frame.args = args && callee.bound ? [...callee.bound, ...args] : args;
  frame.self = callee.self;
  frame.guess = callee.guess;
  frame.call = site?.call;
  frame.caller = site?.frame;
  frame.depth = (site?.frame ?? callee.closure).depth + 1;
  return frame;
}

/** A callback has no caller of its own, and runs inside the function that it is written in. */
function isRecursing(frame: Frame): boolean {
  let runs = 0;
  for (let caller = frame.caller; caller; caller = caller.caller ?? caller.parent) if (caller.fn === frame.fn) runs += 1;
  return runs >= 2;
}

export function returnsOf(flow: Flow, frame: Frame): Values {
  const { fn } = frame;
  if (!flow.allows('callDepth', frame.depth, frame.at(fn.head))) return [unknown(frame.at(fn.head), 'limit')];
  if (isRecursing(frame)) return NOTHING;
  // An async generator pages through records, and one with a `return` of its own is a coroutine. Neither yields names.
  if (fn.yielded && !fn.isAsync && fn.returns.length === 1) return [{ kind: 'array', node: fn.yielded, frame }];
  if (fn.returns.length === 0) return fn.throws.some(({ region }) => !region) ? NOTHING : [constant(undefined)];
  return orTyped(flow, withDemands(flow, chooseAmong(flow, fn.returns, frame, true), frame), fn.returnType, frame);
}

/** A call with no arguments and no object of its own gives the same everywhere: getters of singletons and of config. */
function callFunction(flow: Flow, callee: FunctionValue, args: readonly Lazy[], site?: CallSite): Values {
  const { fn, closure, self = [], bound } = callee;
  if (self.length > 0 && isChainedSetter(fn)) {
    const run = enter(callee, args, site);
    return self.map((value) => afterSetter(value, run));
  }
  const isOwnClass = self.every((value) => value.kind === 'class' && value.node === fn.owner && !value.inexact);
  if (args.length > 0 || bound || !isOwnClass) return returnsOf(flow, enter(callee, args, site));
  return flow.db.memo(closure.memos, fn, () => returnsOf(flow, enter(callee, args)), NOTHING);
}

/** What calling a value gives. */
export function invoke(flow: Flow, callee: Value, args: readonly Lazy[], site?: CallSite): Values {
  const at = site?.frame.at(site.call);
  switch (callee.kind) {
    case 'function':
      return tagAll(callFunction(flow, callee, args, site), callee);
    case 'class':
      return [construct(callee, args, at)];
    case 'external':
      return tagAll(callExternal(flow, callee, args, site), callee);
    case 'typed':
      return callee.type.kind === 'function'
        ? tagAll(typeValues(flow, callee.type.returns, callee.frame), callee)
        : [tag(unknown(at), callee)];
    case 'constant':
      // An Effect stands for its result, which has no `pipe`.
      return [(callee.value === undefined || callee.value === null) && site?.call.name !== 'pipe' ? constant(undefined) : unknown(at)];
    case 'unknown':
      return [callee.why === 'import' || callee.why === 'limit' ? { ...callee, origin: undefined } : tag(unknown(at), callee)];
    default:
      return [tag(unknown(at), callee)];
  }
}

export interface Target {
  callee: Value;
  args: readonly Lazy[];
}

/** What a call calls, and with what. It sees through `call`, `apply` and `super`. */
export function targetsOf(flow: Flow, call: Call, frame: Frame): Target[] {
  const { callee, name } = call;
  const args = argumentsOf(flow, call.args, frame);
  if (callee.kind === 'super') return superConstructors(flow, frame).map((value) => ({ callee: value, args }));
  if (callee.kind !== 'member' || (name !== 'call' && name !== 'apply') || callee.object.kind === 'super') {
    return evaluate(flow, callee, frame).map((value) => helperTarget(flow, value, args, frame) ?? { callee: value, args });
  }
  return receiversOf(flow, callee.object, frame).flatMap((receiver): Target[] => {
    // A package's method, as opposed to its own `call`, which would be given no receiver first.
    const isBorrowed =
      receiver.kind === 'external' &&
      receiver.last !== undefined &&
      !receiver.path.endsWith(')') &&
      force(flow, args[0]).some((self) => self.kind === 'external' && receiver.path.startsWith(`${self.path}.`));
    if (receiver.kind !== 'function' && receiver.kind !== 'unknown' && !isBorrowed)
      return memberOf(flow, receiver, name, frame).map((value) => ({ callee: value, args }));
    const self =
      receiver.kind === 'function' && !receiver.fn.isArrow
        ? force(flow, args[0]).filter(({ kind }) => kind === 'instance' || kind === 'class')
        : [];
    return [
      {
        callee: self.length > 0 ? ({ ...receiver, self } as Value) : receiver,
        args: name === 'call' ? args.slice(1) : spreadArguments(flow, force(flow, args[1])),
      },
    ];
  });
}

export function evaluateCall(flow: Flow, call: Call, frame: Frame): Values {
  return flow.db.memo(
    frame.memos,
    call,
    () => {
      const { callee, name } = call;
      const site = { call, frame };
      if (callee.kind !== 'member' || callee.name === undefined || callee.object.kind === 'super' || name === 'call' || name === 'apply') {
        return each(
          targetsOf(flow, call, frame).flatMap((target) => invoke(flow, target.callee, target.args, site)),
          (value) => [value],
        );
      }
      const args = argumentsOf(flow, call.args, frame);
      const method = callee.name;
      const result = each(
        receiversOf(flow, callee.object, frame),
        (receiver) =>
          callMethod(flow, receiver, method, args, site) ??
          each(memberOf(flow, receiver, method, frame), (value) => invoke(flow, value, args, site)),
      );
      return orInstantiated(flow, method, args, result);
    },
    NOTHING,
  );
}
