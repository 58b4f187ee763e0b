import { filesImportingPackage } from '../../index/module-graph';
import { defineQuery } from '../../query/define';
import type { Fn } from '../../syntax/tree';
import { invocationsOf } from '../builtins/externals';
import { invoke } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import { fieldOf } from '../eval/members';
import type { Flow } from '../flow';
import { each, isSubstantial, known, NOTHING, onlyString, type ApiNode, type Lazy, type Value, type Values } from '../values/value';

// awilix hands out what was registered under a name: through `resolve`, its `cradle`, or the one parameter of a class or factory.

const CRADLE: ApiNode = { kind: 'external', package: 'awilix', path: 'createContainer().cradle' };

function madeBy(flow: Flow, resolver: Value): Values {
  const made = resolver.kind === 'external' ? invocationsOf(resolver).at(-1) : undefined;
  const given = force(flow, made?.args?.[0]);
  return made?.path === 'asValue()' ? given : made ? each(given, (maker) => invoke(flow, maker, [known([CRADLE])])) : NOTHING;
}

const registeredAs = defineQuery({ onCycle: [] }, (flow: Flow, name: string): Values => {
  const calls = filesImportingPackage(flow, 'awilix').flatMap(
    (file) => flow.module(file)?.calls.filter((call) => call.name === 'register') ?? [],
  );
  const resolvers = calls.flatMap(({ args, fn }) => {
    const [first = NOTHING, second] = args.map((arg) => evaluate(flow, arg, flow.open(fn)));
    return second ? (onlyString(first) === name ? second : []) : fieldOf(flow, first, name);
  });
  return each(resolvers, (resolver) => madeBy(flow, resolver)).filter(isSubstantial);
});

/** The factories and constructors that are given to `asFunction` or `asClass`. */
const makers = defineQuery({ onCycle: undefined, earlyCutoff: true }, (flow: Flow): readonly Fn[] | undefined => {
  const modules = filesImportingPackage(flow, 'awilix').flatMap((file) => flow.module(file) ?? []);
  return modules
    .flatMap(({ calls }) => calls.filter(({ name }) => name === 'asFunction' || name === 'asClass'))
    .flatMap(({ args: [maker], fn }) => (maker ? flow.withoutCallerSearch(() => evaluate(flow, maker, flow.open(fn))) : []))
    .flatMap((maker) => (maker.kind === 'function' ? [maker.fn] : maker.kind === 'class' ? (maker.node.construct ?? []) : []));
});

/** What a registered factory or class is given: what is registered under the parameter's name, or else the cradle. */
export function awilixParameter(flow: Flow, fn: Fn, index: number): Values {
  if (!makers(flow)?.includes(fn)) return NOTHING;
  const name = fn.parameters[index]?.name;
  const byName = name ? registeredAs(flow, name) : NOTHING;
  return byName.length > 0 || fn.parameters.length > 1 ? byName : [CRADLE];
}

const orUndefined = (values: Values): Values | undefined => (values.length > 0 ? values : undefined);

export const awilixMember = (flow: Flow, { package: from, path }: ApiNode, name: string): Values | undefined =>
  from === 'awilix' && path.endsWith('.cradle') ? orUndefined(registeredAs(flow, name)) : undefined;

export function awilixCall(flow: Flow, { package: from, path }: ApiNode, args: readonly Lazy[]): Values | undefined {
  const name = from === 'awilix' && path.endsWith('.resolve') ? onlyString(force(flow, args[0])) : undefined;
  return name === undefined ? undefined : orUndefined(registeredAs(flow, name));
}
