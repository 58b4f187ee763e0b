import { candidateCalls, targetsOf, type Flow } from '../../flow';
import { isParticularName } from '../../heuristics/unique-method';
import { filesDeclaring, filesEmitting } from '../../index/side-searches';
import { nameOf } from '../../syntax/names';
import type { Call, Fn } from '../../syntax/tree';
import { pathIn } from './mounts';
import { isCall, memberOfClass } from './routes';

// Calls that evaluation cannot follow, but whose names leave no doubt.

export const EMITS = /^emit(Async)?$/;

/** The `emit` calls that a NestJS `@OnEvent` method listens to. */
export function emitsTo(flow: Flow, fn: Fn): Call[] {
  return (memberOfClass(fn)?.decorators ?? [])
    .filter(isCall)
    .filter(({ name }) => name === 'OnEvent')
    .flatMap(({ args: [given], fn: holder }) => {
      const event = pathIn(flow, given, holder);
      if (!given || event === undefined || event.includes('*')) return [];
      const words = [event.split(/\W+/).at(-1) ?? '', nameOf(given) ?? ''].filter(Boolean);
      const files = [...new Set(words.flatMap((word) => filesEmitting(flow, word)))];
      return files
        .flatMap((file) => flow.module(file)?.calls ?? [])
        .filter((call) => EMITS.test(call.name) && pathIn(flow, call.args[0], call.fn) === event);
    });
}

/** In untyped code, `user.sendInvitationEmail()` calls the only method with so particular a name. */
export function callsByUniqueName(flow: Flow, fn: Fn): Call[] {
  const name = fn.owner?.kind === 'class' ? (fn.home?.name ?? '') : '';
  if (!isParticularName(name) || fn.module.classes.flatMap(({ members }) => members).filter((member) => member.name === name).length > 1)
    return [];
  if (filesDeclaring(flow, name).some((file) => file !== fn.module.file)) return [];
  const isLost = (call: Call): boolean =>
    flow
      .query(() => targetsOf(flow, call, flow.open(call.fn)))
      .every(({ callee }) => callee.kind === 'unknown' || callee.kind === 'external');
  return candidateCalls(flow, fn).filter((call) => call.name === name && call.callee.kind === 'member' && isLost(call));
}
