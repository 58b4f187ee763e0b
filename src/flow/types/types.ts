import { guessImplementer } from '../../heuristics/implementer';
import { defineQuery } from '../../query/define';
import { LIMITS } from '../../query/limits';
import { rootOf } from '../../syntax/names';
import type { Binding, Expr, Fn, Module, Type } from '../../syntax/tree';
import { extend } from '../builtins/externals';
import { enter, returnsOf } from '../eval/calls';
import { evaluate } from '../eval/evaluate';
import { memberOf } from '../eval/members';
import { findExport } from '../eval/modules';
import type { Flow } from '../flow';
import { anyInstance, className, classValue, construct } from '../heap/classes';
import { isEffectType } from '../packages/effect';
import type { Frame } from '../values/frame';
import {
  constant,
  each,
  isSubstantial,
  known,
  listOf,
  NOTHING,
  tag,
  tagAll,
  tagsOf,
  union,
  unknown,
  type Slot,
  type Typed,
  type Value,
  type Values,
} from '../values/value';
import { concreteClasses, filesBelow, implementationsOf } from './hierarchy';
import { madeBeside, madeWithArgument, objectsImplementing } from './implementers';

const TRANSPARENT = new Set(['Promise', 'PromiseLike', 'Awaited', 'Readonly', 'Partial', 'Required', 'NonNullable', 'Pick', 'Omit']);
const LISTS = new Set(['Array', 'ReadonlyArray', 'Set', 'ReadonlySet', 'Iterable']);
const TABLES = new Set(['Record', 'Map', 'ReadonlyMap', 'WeakMap']);

/** The interface or alias that a type's name stands for, through imports. */
export function declarationOf(flow: Flow, name: Expr, module: Module, seen = new Set<Expr>()): Binding | undefined {
  if (seen.size === seen.add(name).size) return undefined;
  if (name.kind === 'ref') {
    const value = name.binding?.definitions[0]?.value;
    return name.binding?.alias ? name.binding : value?.kind === 'member' ? declarationOf(flow, value, module, seen) : undefined;
  }
  if (name.kind !== 'member' || name.name === undefined) return undefined;
  const source = name.object.kind === 'ref' ? name.object.binding?.definitions[0]?.value : name.object;
  const resolved = source?.kind === 'import' ? flow.workspace.resolve(module.file, source.specifier) : undefined;
  const found = resolved && 'file' in resolved ? findExport(flow, resolved.file, name.name) : undefined;
  return found && declarationOf(flow, found.expr, found.module, seen);
}

/** A collection of a base class or an interface holds each of the classes behind it. */
function expand(flow: Flow, values: Values): Values {
  return each(values, (value) => {
    // An object that may be of any subclass stands for them all, and has only those parsed that define what is asked of it.
    if (value.kind === 'instance' && filesBelow(flow, value.of.node).size > LIMITS.entries) return [value];
    const classes =
      value.kind === 'instance'
        ? concreteClasses(flow, value.of.node)
        : value.kind === 'typed' && value.name
          ? implementationsOf(flow, value.name)
          : [];
    return classes.length > 0 ? classes.map((node) => construct(classValue(flow, node), undefined)) : [value];
  });
}

function builtInValues(flow: Flow, name: string, args: readonly Type[], frame: Frame): Values | undefined {
  const argument = (index: number): Values => (args[index] ? typeValues(flow, args[index], frame) : NOTHING);
  if (TRANSPARENT.has(name)) return argument(0);
  if (LISTS.has(name)) return args[0] ? typeValues(flow, { kind: 'array', element: args[0] }, frame) : NOTHING;
  if (TABLES.has(name)) {
    const values = expand(flow, argument(1));
    return values.length > 0 ? [{ kind: 'table', isMap: name !== 'Record', slots: [{ key: unknown(), value: known(values) }] }] : NOTHING;
  }
  if (name === 'InstanceType')
    return each(argument(0), (value) =>
      value.kind === 'class' ? [anyInstance(value)] : value.kind === 'external' ? [extend(value)] : NOTHING,
    );
  if (name !== 'ReturnType') return undefined;
  return each(argument(0), (value) =>
    value.kind === 'function'
      ? returnsOf(
          flow,
          enter(
            value,
            value.fn.parameters.map(() => known([unknown()])),
          ),
        )
      : NOTHING,
  ).filter(({ kind }) => kind === 'external' || kind === 'instance' || kind === 'object');
}

function namedValues(flow: Flow, type: Type & { kind: 'name' }, frame: Frame): Values {
  const { name, args } = type;
  if (name.kind === 'ref' && !name.binding) return builtInValues(flow, name.name, args, frame) ?? NOTHING;
  const declared = declarationOf(flow, name, frame.fn.module);
  if (declared?.alias && !declared.definitions.some(({ value }) => value.kind === 'class')) {
    const values = typeValues(flow, declared.alias, flow.open(declared.fn));
    const isGeneric = declared.alias.kind === 'name' && declared.alias.args.length > 0;
    return each(values, (value) => {
      const made = isGeneric && value.kind === 'instance' && !value.args ? madeBeside(flow, declared, value.of) : NOTHING;
      return made.length > 0 ? made : [value.kind === 'typed' && value.type === declared.alias ? { ...value, name: declared } : value];
    });
  }
  return each(evaluate(flow, name, frame), (value): Values => {
    const made = value.kind === 'class' ? madeWithArgument(flow, value, args[0]) : NOTHING;
    if (value.kind === 'class') return made.length > 0 ? made : [anyInstance(value)];
    if (value.kind !== 'external' || value.last || /^zod\b/.test(value.package)) return NOTHING;
    if (isEffectType(value)) return args[0] ? typeValues(flow, args[0], frame) : NOTHING;
    const instance = extend(value);
    return [{ ...instance, last: instance.last && { ...instance.last, frame, typeArguments: args }, at: frame.at(name) }];
  });
}

function valuesOfType(flow: Flow, type: Type, frame: Frame): Values {
  switch (type.kind) {
    case 'name':
      return namedValues(flow, type, frame);
    case 'union':
      return union(type.types.flatMap((part) => typeValues(flow, part, frame)));
    case 'object':
    case 'function':
      return [{ kind: 'typed', type, frame }];
    case 'index':
      return each(typeValues(flow, type.object, frame), (value) => memberOf(flow, value, type.key)).filter(isSubstantial);
    case 'typeof':
      return evaluate(flow, type.value, frame)
        .filter(isSubstantial)
        .map((value) => (value.kind === 'class' ? { ...value, inexact: true } : value));
    case 'array': {
      const elements = expand(flow, typeValues(flow, type.element, frame));
      return elements.length > 0
        ? [
            listOf(
              elements.map((element) => known([element])),
              false,
            ),
          ]
        : NOTHING;
    }
    default:
      return NOTHING;
  }
}

/** What a value of this type can be. Empty where the type says nothing of use, as with `string`. */
export function typeValues(flow: Flow, type: Type, frame: Frame): Values {
  return type.kind === 'keyword' ? NOTHING : valuesOfTypeIn(flow, frame.fn.module, type);
}

const valuesOfTypeIn = defineQuery({ onCycle: [] }, (flow: Flow, module: Module, type: Type): Values =>
  valuesOfType(flow, type, flow.open(module.main)),
);

/** The first part of the specifier that a type's name is imported from. */
function packageOfType(type: Type | undefined): string | undefined {
  if (type?.kind === 'union') return packageOfType(type.types[0]);
  const root = type?.kind === 'name' ? rootOf(type.name) : undefined;
  if (type?.kind !== 'name' || root?.kind !== 'ref') return undefined;
  const value = root.binding?.definitions[0]?.value;
  const source = value && rootOf(value);
  return source?.kind === 'import'
    ? /^@?\w[^/]*/.exec(source.specifier)?.[0]
    : TRANSPARENT.has(root.name)
      ? packageOfType(type.args[0])
      : undefined;
}

/** A list that a function is given holds some of the classes that its type allows, and only the caller knows which. */
export function amongClasses(values: Values, fn: Fn): Values {
  // A container gives a constructor all of them.
  if (fn.owner?.kind === 'class' && fn.owner.construct === fn) return values;
  return values.map((value) =>
    value.kind === 'list' && value.items.length > 1 ? tag(value, { ambiguous: true, dependsOn: [{ fn, self: false }] }) : value,
  );
}

/** A package's context or registry hands back what the application has put there: `locals.get(key)`, `storage.getStore()`. */
const isTakenOut = (value: Value): boolean =>
  value.kind === 'external' && value.last?.args !== undefined && /\.get(OrThrow|Store)?\(\)$/.test(value.path) && !value.origin;

const isObject = ({ kind }: Value): boolean => kind === 'external' || kind === 'instance';

/** Falls back on the declared type where following the code told nothing. */
export function orTyped(flow: Flow, values: Values, type: Type | undefined, frame: Frame): Values {
  if (!type || type.kind === 'keyword') return values;
  if (values.some(isSubstantial)) {
    const kept = values.every((value) => !isSubstantial(value) || isTakenOut(value)) ? typeValues(flow, type, frame).filter(isObject) : [];
    if (kept.length > 0) return union([...values, ...tagAll(kept, tagsOf(values))]);
    // What one package returns may be another's handle, as with a retry wrapper around `createChannel`.
    const declared = packageOfType(type);
    const isOthers =
      declared !== undefined &&
      values.every(
        (value) =>
          !isSubstantial(value) || (value.kind === 'external' && !value.last?.call?.isNew && value.package.split('/')[0] !== declared),
      );
    return isOthers ? union([...values, ...typeValues(flow, type, frame).filter(({ kind }) => kind === 'external')]) : values;
  }
  if (values.length > 0 && !values.some(({ kind }) => kind === 'unknown') && values.some(({ at }) => at?.module !== frame.fn.module))
    return values;
  const typed = typeValues(flow, type, frame);
  const at = values.find(({ kind }) => kind === 'unknown')?.at;
  return typed.length > 0
    ? tagAll(
        typed.map((value) => (value.kind === 'external' && at ? { ...value, at } : value)),
        tagsOf(values),
      )
    : values;
}

const isFunctionType = (flow: Flow, type: Type, { fn }: Frame): boolean =>
  (type.kind === 'name' ? declarationOf(flow, type.name, fn.module)?.alias : type)?.kind === 'function';

/** What holds the code that a member's type declares: a function, or an object that only groups some, as `jobs: { push(): void }` does. */
function kindOfCode(flow: Flow, type: Type, frame: Frame): 'function' | 'object' | undefined {
  if (isFunctionType(flow, type, frame)) return 'function';
  const members = type.kind === 'object' ? [...type.members.values()] : [];
  return members.length > 0 && members.every((member) => isFunctionType(flow, member.type, frame)) ? 'object' : undefined;
}

/** A member of a value that is known by an interface: that of its implementations, or else what the member's own type says. */
export function typedMember(flow: Flow, base: Typed, name: string): Values {
  if (base.type.kind !== 'object') return [unknown()];
  const member = base.type.members.get(name) ?? base.type.members.get('*');
  const classes = base.name && name !== '*' ? implementationsOf(flow, base.name) : [];
  const ofClasses = (): Values =>
    union(classes.flatMap((node) => memberOf(flow, construct({ ...classValue(flow, node), dependsOn: base.dependsOn }, undefined), name)));
  // A class may fill its field from another object of the same interface: `this.id = data.id`.
  const implemented = (member && classes.length > 0 ? flow.once(member, ofClasses, NOTHING) : ofClasses()).filter(isSubstantial);
  const differ = implemented.length > 1 && implemented.every(({ kind }) => kind === 'constant');
  if (implemented.length > 0)
    return tagAll(implemented, {
      ambiguous: classes.length > 1 || undefined,
      guess: differ && base.name ? guessImplementer(base.name.name, name) : undefined,
    });
  const ofObjects = (code: Value['kind'] | undefined): Values => {
    const objects = base.name && code ? objectsImplementing(flow, base.name) : NOTHING;
    const found = each(objects, (object) => memberOf(flow, object, name)).filter(({ kind }) => kind === code);
    return tagAll(found, { ambiguous: found.length > 1 || undefined });
  };
  const methods = ofObjects(member && kindOfCode(flow, member.type, base.frame));
  if (methods.length > 0) return methods;
  const values = member
    ? typeValues(flow, member.type, base.frame)
    : union(
        base.type.extends
          .flatMap((type) => typeValues(flow, type, base.frame))
          .flatMap((value) => (flow.enter() ? inherited(flow, value, name) : NOTHING)),
      );
  // An object that is declared to be of this very interface has its own code for the methods of those that it extends.
  const isInheritedMethod =
    !member && values.some((one) => one.kind === 'function' || (one.kind === 'typed' && one.type.kind === 'function'));
  const own = isInheritedMethod ? ofObjects('function') : NOTHING;
  return own.length > 0 ? own : values.length > 0 ? values : [unknown()];
}

function inherited(flow: Flow, base: Value, name: string): Values {
  const values = memberOf(flow, base, name).filter(isSubstantial);
  flow.leave();
  return values;
}

export const isClassRegistry = (type: Type | undefined): type is Type & { kind: 'name' } =>
  type?.kind === 'name' && type.name.kind === 'ref' && type.name.name === 'Record' && type.args[1]?.kind === 'typeof';

/** For a `Record<string, typeof Base>`, Base's concrete subclasses by name. */
export function subclassSlots(flow: Flow, type: Type | undefined, frame: Frame): Slot[] {
  const element = isClassRegistry(type) ? type.args[1] : undefined;
  if (!element) return [];
  return typeValues(flow, element, frame)
    .flatMap((base) => (base.kind === 'class' ? concreteClasses(flow, base.node) : []))
    .map((node) => {
      const at = { module: node.module, span: node.head };
      return { key: constant(className(node), at), value: known([classValue(flow, node)]), at };
    });
}
