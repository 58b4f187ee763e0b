import { type CallSite, enter } from '../../flow/calls';
import { waitsForIo } from '../../flow/conditions';
import { evaluate, force } from '../../flow/evaluate';
import type { Flow } from '../../flow/flow';
import type { Frame } from '../../flow/frame';
import type { FunctionValue, JobPart, Lazy, Value } from '../../flow/value';
import { uncast } from '../../syntax/names';
import type { Expr, Fn } from '../../syntax/tree';
import { isWorkingData } from './plain-data';

/** Past this many calls with known arguments, a function's shared summary stands in. */
const MAX_BOUND_DEPTH = 10;

/** The part of the job that a value is, also after a schema has parsed it. */
export function jobPartOf(flow: Flow, value: Value): JobPart | undefined {
  if (value.kind === 'job') return value;
  const isParsed = value.kind === 'external' && /\.(parse|parseAsync|cast|validateSync)\(\)$|\.safeParse(Async)?\(\)\.data$/.test(value.path);
  return isParsed ? force(flow, value.last?.args?.[0]).find((input) => input.kind === 'job') : undefined;
}

/** Whether some arguments around a frame are known, so that conditions can be decided and the job can be seen. */
export const isBound = (frame: Frame | undefined): boolean => frame !== undefined && (frame.args !== undefined || isBound(frame.parent));

/** A variable's name or an absolute path. */
const isKey = (text: unknown): boolean => typeof text === 'string' && /^[A-Z][A-Z\d]*_\w+$|^[A-Z]{3,}$|^\/\w/.test(text);

function valueMatters(flow: Flow, value: Value, isTyped: boolean): boolean {
  if (value.kind === 'environment' || jobPartOf(flow, value)) return true;
  if (value.kind === 'constant' || value.kind === 'text') return isKey(value.kind === 'text' ? value.parts[0] : value.value);
  if (value.kind === 'instance') return !isTyped || (value.args !== undefined && value.of.node.extends !== undefined);
  return !isTyped && (value.kind === 'class' || value.kind === 'object' || value.kind === 'module' || (value.kind === 'external' && value.package !== 'global'));
}

/** Whether a callee does something else for knowing this argument. A declared type already tells which client it gets. */
function matters(flow: Flow, written: Expr, frame: Frame, isTyped: boolean): boolean {
  const expr = uncast(written);
  if (expr.kind === 'object') return expr.properties.some(({ value }) => matters(flow, value, frame, isTyped));
  if (expr.kind === 'function' || expr.kind === 'array' || expr.kind === 'unary' || isWorkingData(expr) || (isTyped && waitsForIo(expr))) return false;
  return evaluate(flow, expr, frame).some((value) => valueMatters(flow, value, isTyped));
}

const sharedFrames = new WeakMap<object, WeakMap<Fn, Map<unknown, Frame>>>();

/** The one frame for all calls of a function on the same object, or on any object of the same class. */
export function sharedFrame(flow: Flow, callee: FunctionValue): Frame {
  const { fn, closure } = callee;
  const [self] = callee.self ?? [];
  const isPlain = self?.kind !== 'instance' && self?.kind !== 'class';
  if (isPlain && fn.parent && closure === flow.open(fn.parent)) return flow.open(fn);
  const isMade = self?.kind === 'instance' && (self.args?.length ?? 0) > 0;
  const owner = isPlain ? closure : self.kind === 'class' ? self.node : isMade ? self.answers : self.of.node;
  const byFunction = sharedFrames.get(owner) ?? new WeakMap<Fn, Map<unknown, Frame>>();
  const frames = byFunction.get(fn) ?? new Map<unknown, Frame>();
  sharedFrames.set(owner, byFunction.set(fn, frames));
  const key = isPlain ? '' : `${self.kind} ${self.inexact === true} ${self.kind === 'instance' && !self.args}`;
  let frame = frames.get(key);
  // Parsed files outlive a Flow, and its frames do not.
  if (frame?.parent !== closure) frames.set(key, (frame = enter({ ...callee, self: self && [{ ...self, guess: undefined, needs: undefined }] }, undefined)));
  return frame;
}

/** The run of a callee. It is a run of its own only where an argument decides what it does. */
export function runOf(flow: Flow, callee: FunctionValue, args: readonly Lazy[], site: CallSite): Frame {
  const { parameters } = callee.fn;
  const isSpecial = site.frame.depth < MAX_BOUND_DEPTH && args.slice(0, parameters.at(-1)?.rest ? 4 : parameters.length).some((arg, index) => {
    const isTyped = parameters[index]?.type !== undefined;
    return 'expr' in arg ? matters(flow, arg.expr, arg.frame, isTyped) : arg.values.some((value) => valueMatters(flow, value, isTyped));
  });
  return isSpecial ? enter(callee, args, site) : sharedFrame(flow, callee);
}
