import {
  argumentsOf,
  callsOfPackage,
  construct,
  enter,
  evaluate,
  memberOf,
  targetsOf,
  type Flow,
  type Frame,
  type Value,
} from '../../flow';
import { namesAddress } from '../../heuristics/variable-name';
import { prismaAddresses } from '../../index/side-searches';
import { isSharedClient } from '../../libraries/effects';
import { CONNECTIONS, connectsBySchema, OPTION_METHODS, type Connection } from '../../libraries/effects-connections';
import { uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { uncast } from '../../syntax/names';
import type { Call } from '../../syntax/tree';
import { variablesGiven } from './config-steps';
import { alone, placeOfStep, reachOf, stepsOf, type Reach, type TraceStep } from './reach';
import { sharedFrame } from './runs';
import type { ConfigStep } from './step';

// A model, or an injected repository, shows no trace of the connection that it uses. That is made once, where the process starts.

/** With more set-ups than this, they belong to scripts, and nothing says which is the worker's. */
const MAX_SET_UPS = 6;
const FACTORY_DEPTH = 2;

type Setting = Pick<ConfigStep, 'name' | 'bare' | 'demanded' | 'fallback' | 'place'>;

interface SetUp {
  file: string;
  settings: readonly Setting[];
}

/** The runs that give a NestJS module its options: `useFactory`, or the `create…Options` method of `useClass`. */
function factoriesOf(flow: Flow, { args: [first], fn }: Call): Frame[] {
  const options = first && uncast(first);
  const given = options?.kind === 'object' ? options.properties.filter(({ name = '' }) => /^use(Factory|Class|Existing)$/.test(name)) : [];
  const functionsIn = (value: Value): readonly Value[] =>
    value.kind === 'class'
      ? value.node.members
          .filter(({ name }) => OPTION_METHODS.includes(name))
          .flatMap(({ name }) => memberOf(flow, construct(value, undefined), name))
      : [value];
  return given
    .flatMap(({ value }) => evaluate(flow, value, flow.open(fn)).flatMap(functionsIn))
    .flatMap((value) => (value.kind === 'function' ? [sharedFrame(flow, value)] : []));
}

/** The run of the function that holds a set-up. One that is given its address is read as its own file first calls it. */
function frameAround(flow: Flow, { fn }: Call): Frame {
  const caller = fn.parameters.length > 0 && fn.home ? fn.module.calls.find(({ name }) => name === fn.home?.name) : undefined;
  const site = caller && { call: caller, frame: flow.open(caller.fn) };
  const [target] = site ? targetsOf(flow, site.call, site.frame) : [];
  return target?.callee.kind === 'function' && target.callee.fn === fn ? enter(target.callee, target.args, site) : flow.open(fn);
}

const setUpAt = defineQuery({ onCycle: undefined }, (flow: Flow, call: Call): SetUp | undefined =>
  flow.withoutCallerSearch(() => {
    const frame = frameAround(flow, call);
    const factories = factoriesOf(flow, call);
    const steps: readonly TraceStep<ConfigStep>[] =
      factories.length > 0
        ? factories.flatMap((factory) => stepsOf(reachOf(flow, factory, { maxDepth: FACTORY_DEPTH }), 'config'))
        : variablesGiven(flow, argumentsOf(flow, call.args, frame)).map((variable) =>
            alone({ kind: 'config', op: call, frame, tested: false, ...variable }),
          );
    // A driver has defaults of its own for most options, but none for the address.
    const settings = uniqueBy(steps, ({ step }) => step.name).map((read): Setting => {
      const { name, bare, tested, demanded, fallback } = read.step;
      return { name, bare: bare && !tested && namesAddress(name), demanded, fallback, place: placeOfStep(read) };
    });
    return settings.length > 0 ? { file: call.fn.module.file, settings } : undefined;
  }),
);

const callsOf = defineQuery({ onCycle: [] }, (flow: Flow, { setUps }: Connection): readonly Call[] =>
  flow.query(() => Object.entries(setUps).flatMap(([name, functions]) => callsOfPackage(flow, name, functions))),
);

const schemaSetUps = defineQuery({ onCycle: [] }, (flow: Flow): readonly SetUp[] =>
  prismaAddresses(flow).map(({ name, place }) => ({ file: place.file, settings: [{ name, bare: true, demanded: true, place }] })),
);

/** Those in the first of these packages that has any, or else all. */
function nearest<T>(flow: Flow, items: readonly T[], fileOf: (item: T) => string, homes: readonly string[]): readonly T[] {
  const inHomes = homes.map((home) => items.filter((item) => flow.workspace.packageOf(fileOf(item)) === home));
  const found = inHomes.find(({ length }) => length > 0) ?? items;
  return found.length > MAX_SET_UPS ? [] : found;
}

function setUpsOf(flow: Flow, name: string, homes: readonly string[]): readonly SetUp[] {
  if (connectsBySchema(name)) return nearest(flow, schemaSetUps(flow), ({ file }) => file, homes);
  const connection = CONNECTIONS.find(({ serves }) => serves.test(name));
  const calls = connection ? nearest(flow, callsOf(flow, connection), ({ fn }) => fn.module.file, homes) : [];
  return calls.flatMap((call) => setUpAt(flow, call) ?? []);
}

/** The variables of the start-up connections that a walk's effects go through. Where several may be meant, what they do not share is `possible`. */
export function connectionReads(flow: Flow, reach: Reach): TraceStep<ConfigStep>[] {
  const configured = new Set(stepsOf(reach, 'config').flatMap(({ step }) => (step.shared ? [step.op] : [])));
  const effects = stepsOf(reach, 'call').filter(({ step }) => step.effect?.package !== undefined);
  const connected = new Set(effects.flatMap(({ step }) => (configured.has(step.op) ? [step.effect?.package] : [])));
  const firsts = uniqueBy([...effects.filter(({ possible }) => !possible), ...effects], ({ step }) => step.effect?.package);
  return firsts.flatMap((first) => {
    const { op, frame, effect } = first.step;
    if (!effect?.package || connected.has(effect.package)) return [];
    const homes = [reach.steps[0] ?? first, first].map(({ step }) => flow.workspace.packageOf(step.op.fn.module.file));
    const setUps = setUpsOf(flow, effect.package, homes);
    const shared = isSharedClient(effect.package);
    const isInAll = (name: string): boolean => setUps.every(({ settings }) => settings.some((setting) => setting.name === name));
    return setUps.flatMap(({ settings }) =>
      settings.map((setting) => ({
        ...alone<ConfigStep>({ kind: 'config', op, frame, tested: false, shared, ...setting }),
        possible: first.possible || !isInAll(setting.name),
      })),
    );
  });
}
