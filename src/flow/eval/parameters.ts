import { LIMITS } from '../../query/limits';
import { rootOf, withNested } from '../../syntax/names';
import type { Fn } from '../../syntax/tree';
import { externalCallbackParameter } from '../builtins/externals';
import { methodCallbackParameter } from '../builtins/methods';
import type { Flow } from '../flow';
import { assignedThrough } from '../heap/accessors';
import { awilixParameter } from '../packages/awilix';
import { injectedValues } from '../packages/injection';
import { pluginParameter } from '../packages/plugin-options';
import { hookParameter } from '../packages/sails';
import { constructionsOf } from '../types/hierarchy';
import { amongClasses, orTyped, typeValues } from '../types/types';
import type { Frame } from '../values/frame';
import {
  constant,
  cutsIn,
  each,
  isAbsent,
  isSubstantial,
  known,
  listOf,
  NOTHING,
  tagAll,
  tagsOf,
  union,
  unknown,
  type Tags,
  type Value,
  type Values,
} from '../values/value';
import { enter, targetsOf } from './calls';
import { evaluate, force } from './evaluate';
import { receiversOf } from './members';

/** What an application function passes to the callback that it is given. */
function passedBy(flow: Flow, frame: Frame, callback: Fn, index: number): Values {
  return union(
    withNested(frame.fn)
      .flatMap(({ calls }) => calls)
      .flatMap((call) => {
        const root = rootOf(call.callee);
        if (root.kind !== 'ref' || root.binding?.fn !== frame.fn) return [];
        return targetsOf(flow, call, frame.descend(call.fn))
          .filter(({ callee }) => callee.kind === 'function' && callee.fn === callback)
          .flatMap(({ args }) => force(flow, args[index]));
      }),
  );
}

/** The argument that a callback gets from the call that it is written in. */
function callbackParameter(flow: Flow, frame: Frame, index: number): Values {
  const { passedTo } = frame.fn;
  const outer = passedTo && frame.parent?.of(passedTo.call.fn);
  if (!passedTo || !outer) return NOTHING;
  const { call, path } = passedTo;
  const site = { call, frame: outer };
  if (call.callee.kind === 'member' && call.callee.object.kind !== 'super' && path.length === 0) {
    const fromMethod = receiversOf(flow, call.callee.object, outer).map((receiver) => methodCallbackParameter(flow, receiver, site, index));
    if (fromMethod.some(Boolean)) return union(fromMethod.flatMap((values) => values ?? []));
  }
  return union(
    targetsOf(flow, call, outer).flatMap(({ callee, args }) => {
      if (callee.kind === 'external') return externalCallbackParameter(flow, callee, args, site, path, index);
      return callee.kind === 'function' && outer.depth < LIMITS.callDepth ? passedBy(flow, enter(callee, args, site), frame.fn, index) : [];
    }),
  );
}

/** `const task: Task = (payload, helpers) => …` takes its parameters from the package that declares `Task`. */
function parameterOfDeclaredType(flow: Flow, frame: Frame, index: number): Values {
  const types = frame.fn.type ? typeValues(flow, frame.fn.type, frame) : NOTHING;
  return types.flatMap((type) =>
    type.kind === 'external' && type.package !== 'global' ? [{ ...type, path: `${type.path}<${index}>` }] : [],
  );
}

function openParameter(flow: Flow, frame: Frame, index: number): Values {
  const { fn } = frame;
  const parameter = fn.parameters[index];
  if (!parameter) return NOTHING;
  const injected = [
    ...injectedValues(flow, frame, index),
    ...awilixParameter(flow, fn, index),
    ...hookParameter(fn, index),
    ...pluginParameter(flow, fn, index),
    ...assignedThrough(flow, frame),
  ];
  if (injected.some(isSubstantial)) return injected;

  const owed: Tags = frame.fromTypeOnly ? { dependsOn: tagsOf(frame.self ?? []).dependsOn } : { dependsOn: [{ fn, self: false }] };
  const passed = callbackParameter(flow, frame, index);
  const open: Value = { ...unknown(frame.at(parameter), 'parameter'), ...owed, cutBy: cutsIn(passed)[0]?.cutBy };
  if (passed.some(isSubstantial) && !passed.every(({ kind }) => kind === 'external')) return passed;
  const typed = parameter.type ? typeValues(flow, parameter.type, frame) : parameterOfDeclaredType(flow, frame, index);
  if (passed.some(isSubstantial)) return typed.some(({ kind }) => kind === 'instance') ? typed : union([...passed, ...typed]);

  if (frame.fromTypeOnly && !owed.dependsOn && fn.owner?.kind === 'class' && fn.owner.decorators.length === 0 && flow.maySearch()) {
    const given = union(constructionsOf(flow, fn.owner).flatMap(({ args }) => force(flow, args?.[index])));
    if (given.some(isSubstantial)) return given.length > 1 ? tagAll(given, { ambiguous: true }) : given;
  }
  const tags = tagsOf([...passed, open]);
  return tagAll(typed.length > 0 ? amongClasses(typed, fn) : [open], tags);
}

export function parameterValues(flow: Flow, frame: Frame, index: number): Values {
  const parameter = frame.fn.parameters[index];
  if (!frame.args) return parameter ? flow.db.memo(frame.memos, parameter, () => openParameter(flow, frame, index), NOTHING) : NOTHING;
  if (parameter?.rest) return [listOf(frame.args.slice(index), true)];
  const passed = force(flow, frame.args[index]);
  const given = passed.some(isAbsent) ? each(passed, (value) => [isAbsent(value) ? constant(undefined) : value]) : passed;
  // What a constructor gets from a package's object, such as `app.locals.producer`, is told by its type too.
  const isMaking = frame.fn.owner?.kind === 'class' && frame.fn.owner.construct === frame.fn;
  if (!given.some(({ kind }) => kind === 'unknown' || (isMaking && kind === 'external'))) return given;
  const values = orTyped(flow, given, parameter?.type, frame);
  return given.some(isSubstantial) ? values : amongClasses(values, frame.fn);
}

/** Binds the arguments of a function that is passed by name to `forEach` or the like. */
export function elementArguments(flow: Flow, frame: Frame, call: Fn['calls'][number]): ReturnType<typeof known>[] | undefined {
  if (call.callee.kind !== 'member') return undefined;
  const receivers = evaluate(flow, call.callee.object, frame);
  const args = [0, 1].map((index) =>
    receivers.flatMap((receiver) => methodCallbackParameter(flow, receiver, { call, frame }, index) ?? []),
  );
  return args[0]?.length ? args.map((values) => known(union(values))) : undefined;
}
