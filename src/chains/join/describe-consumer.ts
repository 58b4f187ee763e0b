import { parameterValues, targetsOf, type Flow, type Frame, type Source } from '../../flow';
import type { Library } from '../../libraries/library';
import type { Consumer } from '../../model/chain';
import type { NamedPlace } from '../../model/place';
import { encloses, functionName, thisOwner } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Fn, Module } from '../../syntax/tree';
import { callsWithin, isWaitedFor } from '../../syntax/uses';
import { workTest } from '../handlers/does-work';
import type { JobHandler } from '../sites/consumers';
import { placeAt } from '../sites/placing';

/** The one call of a branch that does its work. */
function mainCall({ module, span }: Source, isWork: (call: Call) => boolean): Call | undefined {
  const [main, ...others] = callsWithin(module, span).filter((call) => isWaitedFor(call) && call.name !== 'all' && isWork(call));
  return others.length === 0 ? main : undefined;
}

const headOf = (fn: Fn): NamedPlace => ({ ...placeOf(fn.module, fn.head), name: functionName(fn) });

/** It has a name, or is what a constant of the top level is made of, such as a task's `run`. */
const hasOwnName = (fn: Fn): boolean =>
  fn.home !== undefined ||
  (fn.isReturned === true && fn.parent?.home !== undefined) ||
  (!fn.parent?.parent && fn.passedTo?.call.home !== undefined && !fn.passedTo.call.isNew);

/** The name of the one function of the application that a handler hands its work to. */
function soleCallee(flow: Flow, frame: Frame, library: Library): string | undefined {
  const { fn } = frame;
  const doesWork = workTest(flow, library.packages);
  const frameOf = (call: Call): Frame => frame.descend(call.fn);
  const call = mainCall({ module: fn.module, span: fn }, (inner) => doesWork(inner, frameOf(inner)));
  const [target, other] = call ? flow.withoutCallerSearch(() => targetsOf(flow, call, frameOf(call))) : [];
  return target?.callee.kind === 'function' && !other && target.callee.fn.home ? functionName(target.callee.fn) : undefined;
}

/** Where the jump lands, and the whole function or branch. A branch goes by the function that does its work. */
export function landingOf(
  flow: Flow,
  { handler, branch, picked }: JobHandler,
  library: Library,
): Pick<Consumer, 'handler' | 'main' | 'body'> {
  const { fn } = (picked ?? handler).callee;
  if (!branch && hasOwnName(fn)) return { handler: headOf(fn), body: placeOf(fn.module, fn) };
  if (!branch)
    return { handler: { ...headOf(fn), name: soleCallee(flow, (picked ?? handler).frame, library) }, body: placeOf(fn.module, fn) };
  const body = placeAt(branch);
  const { file, line, column } = body;
  const frameOf = (inner: Call): Frame => (encloses(fn, inner.fn) ? handler.frame.descend(inner.fn) : flow.open(inner.fn));
  const doesWork = workTest(flow, library.packages);
  const call = mainCall(branch, (inner) => doesWork(inner, frameOf(inner)));
  const frame = call && frameOf(call);
  const [target, ...others] = call && frame ? flow.withoutCallerSearch(() => targetsOf(flow, call, frame)) : [];
  const main = target?.callee.kind === 'function' && others.length === 0 ? headOf(target.callee.fn) : undefined;
  return { handler: { file, line, column, name: call?.name ?? (hasOwnName(fn) ? functionName(fn) : undefined) }, main, body };
}

function exportName(module: Module, target: Expr): string | undefined {
  const isTarget = (expr: Expr): boolean =>
    expr === target || (expr.kind === 'ref' && (expr.binding?.definitions.some(({ value }) => value === target) ?? false));
  const assigned = module.assigned.flatMap((expr) =>
    isTarget(expr)
      ? ['default']
      : expr.kind === 'object'
        ? expr.properties.flatMap(({ name, value }) => (name && isTarget(value) ? [name] : []))
        : [],
  );
  return [...module.exports].find(([, expr]) => isTarget(expr))?.[0] ?? assigned[0];
}

/** How a reproduction gets at a handler. */
export function accessOf(flow: Flow, { handler, picked }: JobHandler): Consumer['access'] {
  const {
    callee: { fn },
    frame,
  } = picked ?? handler;
  const { owner } = thisOwner(fn);
  const member = owner && fn.home?.kind === 'property' ? fn.home.name : undefined;
  const isStatic = owner?.kind === 'object' || thisOwner(fn).isStatic;
  const outer = owner?.kind === 'class' ? (isStatic ? undefined : owner.construct) : fn.parent;
  return {
    export: exportName(fn.module, member && owner ? owner : fn),
    method: member,
    static: (member && isStatic) || undefined,
    needs: outer?.parameters.map(({ name }, index) => name || `#${index + 1}`) ?? [],
    parameters: fn.parameters.map(({ name }, index) => {
      const from = parameterValues(flow, frame, index).find((value) => value.kind === 'job')?.path;
      return { name, from: from || undefined };
    }),
  };
}
