import { nameOf, withNested } from '../syntax/names';
import type { Binding, Call, Type } from '../syntax/tree';
import { escapeWord } from '../workspace/patterns';
import { evaluateCall, returnsOf } from './calls';
import { className } from './classes';
import { evaluate } from './evaluate';
import type { Flow } from './flow';
import { declarationOf } from './types';
import { type ClassValue, type Values, NOTHING, union } from './value';

// What a type tells of which object is meant, beyond its class.

const MAX_FILES = 4;
/** Each application of a monorepo may have a getter of its own for the one object. */
const MAX_FACTORY_FILES = 8;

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
  const files = flow.search(spelled, new RegExp(String.raw`\bnew ${escapeWord(name)}<\s*${escapeWord(spelled)}\b`));
  const calls = files.length > MAX_FILES ? [] : files.flatMap((file) => flow.module(file)?.calls ?? []);
  return soleInstance(
    flow,
    of,
    calls.filter((call) => call.name === name && spellingOf(call.typeArguments?.[0]) === spelled),
  );
}

/** The object literals that are declared to be of an interface: what a factory returns, or a constant. */
export function objectsImplementing(flow: Flow, declared: Binding): Values {
  return flow.remember(
    'objects implementing',
    declared,
    () => {
      const word = escapeWord(declared.name);
      const files = flow.search(
        declared.name,
        new RegExp(String.raw`\):\s*(Promise<|Effect\.Effect<)?${word}\b[^;\n=]*(\{|=>)|:\s*${word}\s*=\s*\{`),
      );
      if (files.length > MAX_FACTORY_FILES) return NOTHING;
      return union(
        files
          .flatMap((file) => flow.module(file) ?? [])
          .flatMap((module) => {
            const isIt = (type: Type | undefined): boolean =>
              type?.kind === 'name' &&
              (/^(Promise|Effect)$/.test(spellingOf(type) ?? '')
                ? isIt(type.args[0])
                : declarationOf(flow, type.name, module) === declared);
            const factories = withNested(module.main).filter(({ returnType }) => isIt(returnType));
            const constants = module.bindings.filter(({ type }) => isIt(type)).flatMap(({ definitions }) => definitions);
            return [
              ...factories.flatMap((fn) => returnsOf(flow, flow.open(fn))),
              ...constants.flatMap(({ value, fn }) => evaluate(flow, value, flow.open(fn))),
            ];
          }),
      ).filter(({ kind }) => kind === 'object' || kind === 'instance');
    },
    NOTHING,
  );
}
