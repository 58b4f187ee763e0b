import { filesConstructingWith, filesMaking } from '../../index/searches';
import { defineQuery } from '../../query/define';
import { nameOf, withNested } from '../../syntax/names';
import type { Binding, Call, Module, Type } from '../../syntax/tree';
import { evaluateCall, returnsOf } from '../eval/calls';
import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import { className } from '../heap/classes';
import { NOTHING, union, type ClassValue, type Values } from '../values/value';
import { declarationOf } from './types';

// What a type tells of which object is meant, beyond its class.

const spellingOf = (type: Type | undefined): string | undefined => (type?.kind === 'name' ? nameOf(type.name) : undefined);

function soleInstance(flow: Flow, of: ClassValue, calls: readonly Call[]): Values {
  const made = calls
    .filter(({ isNew }) => isNew)
    .flatMap((call) => evaluateCall(flow, call, flow.open(call.fn)))
    .filter((value) => value.kind === 'instance' && value.of.node === of.node);
  return made.length === 1 ? made : NOTHING;
}

/** For `type MailQueue = Task<Mail>`, the one `Task` that the alias's file makes. */
export function madeBeside(flow: Flow, alias: Binding, of: ClassValue): Values {
  const name = spellingOf(alias.alias);
  return soleInstance(
    flow,
    of,
    alias.fn.module.calls.filter((call) => call.name === name),
  );
}

/** For `Task<Mail>`, the one `new Task<Mail>(…)`. */
export function madeWithArgument(flow: Flow, of: ClassValue, argument: Type | undefined): Values {
  const [name, spelled] = [className(of.node), spellingOf(argument)];
  if (!name || !spelled || spelled.length === 1) return NOTHING;
  const calls = filesConstructingWith(flow, name, spelled).flatMap((file) => flow.module(file)?.calls ?? []);
  return soleInstance(
    flow,
    of,
    calls.filter((call) => call.name === name && spellingOf(call.typeArguments?.[0]) === spelled),
  );
}

/** The object literals that are declared to be of an interface: what a factory returns, or a constant. */
export const objectsImplementing = defineQuery({ onCycle: [] }, (flow: Flow, declared: Binding): Values => {
  const files = filesMaking(flow, declared.name);
  if (!flow.allows('namesakes', files.length, { module: declared.fn.module, span: declared })) return NOTHING;
  const madeIn = (module: Module): Values => {
    const isIt = (type: Type | undefined): boolean =>
      type?.kind === 'name' &&
      (/^(Promise|Effect)$/.test(spellingOf(type) ?? '') ? isIt(type.args[0]) : declarationOf(flow, type.name, module) === declared);
    const factories = withNested(module.main).filter(({ returnType }) => isIt(returnType));
    const constants = module.bindings.filter(({ type }) => isIt(type)).flatMap(({ definitions }) => definitions);
    return [
      ...factories.flatMap((fn) => returnsOf(flow, flow.open(fn))),
      ...constants.flatMap(({ value, fn }) => evaluate(flow, value, flow.open(fn))),
    ];
  };
  return union(files.flatMap((file) => flow.module(file) ?? []).flatMap(madeIn)).filter(
    ({ kind }) => kind === 'object' || kind === 'instance',
  );
});
