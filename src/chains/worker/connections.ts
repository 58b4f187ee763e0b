import {
  argumentsOf,
  callsOfPackage,
  construct,
  evaluate,
  force,
  lift,
  memberOf,
  slotsOf,
  type ApiNode,
  type Flow,
  type Frame,
  type Lazy,
  type Reading,
  type Value,
  type Values,
} from '../../flow';
import { namesAddress } from '../../heuristics/variable-name';
import { filesImporting, filesImportingPackage } from '../../index/module-graph';
import { prismaAddresses } from '../../index/side-searches';
import { isSharedClient } from '../../libraries/effects';
import {
  connectionFor,
  connectsBySchema,
  isNestModule,
  NEST_SET_UPS,
  OPTION_METHODS,
  type Connection,
} from '../../libraries/effects-connections';
import { distinct, uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { LIMITS } from '../../query/limits';
import { assignedTo } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr } from '../../syntax/tree';
import { loadedBy } from '../processes/import-graph';
import { makingOf } from './callees';
import { variablesGiven } from './config-steps';
import { guessedSettings } from './guessed-connections';
import { variablesOfHandedClient } from './handed-settings';
import { alone, placeOfStep, reachOf, stepsOf, type Reach, type TraceStep } from './reach';
import { sharedFrame } from './runs';
import type { CallStep, ConfigStep } from './step';

// A model, or an injected repository, shows no trace of the connection that it uses. That is made once, where the process starts.

/** With more set-ups than this, they belong to scripts, and nothing says which is the worker's. */
const MAX_SET_UPS = 6;
const FACTORY_DEPTH = 2;
const CALLER_DEPTH = 3;
const MAX_FILES = 30;
const MAX_SCRIPT_FILES = 5;
const MAX_PARTS = 12;

type Setting = Pick<ConfigStep, 'name' | 'bare' | 'demanded' | 'fallback' | 'fallbackAt' | 'place' | 'guess'>;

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

/** The values among a set-up's arguments and their fields, which show whether it waits for a caller to give them. */
const partsOf = (flow: Flow, given: readonly Lazy[], depth = 0): Values[] =>
  given.slice(0, MAX_PARTS).flatMap((arg) => {
    const values = force(flow, arg);
    const slots = depth < 2 ? values.flatMap((value) => (value.kind === 'object' ? slotsOf(flow, value) : [])) : [];
    return [
      values,
      ...partsOf(
        flow,
        slots.map((slot) => slot.value),
        depth + 1,
      ),
    ];
  });

/** The runs of the function that holds a set-up. One that is given its address is read for its callers. */
function framesAround(flow: Flow, call: Call): Frame[] {
  const read = (frame: Frame): Reading[] => [{ fields: partsOf(flow, argumentsOf(flow, call.args, frame)) }];
  const runs = call.fn.parent
    ? flow.attempt(LIMITS.summarySteps, () => lift(flow, call, { read, maxEdges: CALLER_DEPTH, anyWay: true, isQuick: true }), 'wiring')
    : [];
  return runs?.length ? runs.slice(0, MAX_SET_UPS).map(({ frame }) => frame) : [flow.open(call.fn)];
}

const setUpAt = defineQuery({ onCycle: undefined }, (flow: Flow, call: Call): SetUp | undefined =>
  flow.withoutCallerSearch(() => {
    const factories = factoriesOf(flow, call);
    const steps: readonly TraceStep<ConfigStep>[] =
      factories.length > 0
        ? factories.flatMap((factory) => stepsOf(reachOf(flow, factory, { maxDepth: FACTORY_DEPTH }), 'config'))
        : framesAround(flow, call).flatMap((frame) =>
            variablesGiven(flow, argumentsOf(flow, call.args, frame)).map((variable) =>
              alone({ kind: 'config', op: call, frame, tested: false, ...variable }),
            ),
          );
    // A driver has defaults of its own for most options, but none for the address.
    const settings = uniqueBy(steps, ({ step }) => step.name).map((read): Setting => {
      const { name, bare, tested, demanded, fallback, fallbackAt, guess } = read.step;
      return { name, bare: bare && !tested && namesAddress(name), demanded, fallback, fallbackAt, guess, place: placeOfStep(read) };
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

/** The places at which the application makes an object of a package's class. `path` is the class's access path. */
const makingsOf = defineQuery({ onCycle: [] }, (flow: Flow, name: string, path: string): readonly Call[] => {
  const files = filesImportingPackage(flow, name);
  const makesIt = ({ isNew, callee, fn }: Call): boolean =>
    isNew &&
    rootOf(assignedTo(rootOf(callee))[0] ?? callee).kind === 'import' &&
    flow
      .withoutCallerSearch(() => evaluate(flow, callee, flow.open(fn)))
      .some((made) => made.kind === 'external' && made.package === name && made.path === path);
  return files.length > MAX_FILES ? [] : files.flatMap((file) => flow.module(file)?.calls.filter(makesIt) ?? []);
});

const nestSetUpsOf = defineQuery({ onCycle: [] }, (flow: Flow, name: string): readonly Call[] =>
  flow.query(() => callsOfPackage(flow, name, NEST_SET_UPS)),
);

/** The calls that may have set up the client of an effect. */
function callsBehind(flow: Flow, name: string, client: ApiNode | undefined): readonly Call[] {
  const making = client && makingOf(client);
  if (client && isNestModule(client.package) && client.package !== name) return nestSetUpsOf(flow, client.package);
  const connection = connectionFor(name);
  if (connection) {
    // A default import has whatever name its file gives it.
    const all = distinct([...callsOf(flow, connection), ...(connection.makesClient ? makingsOf(flow, name, '') : [])]);
    return connection.makesClient && making && all.includes(making) ? [making] : all;
  }
  if (isNestModule(name)) return nestSetUpsOf(flow, name);
  // A client that is known only by its type, or that is made with what its function is given.
  const made = client?.package === name && name !== 'global' ? /^([\w.]*)\(\)\./.exec(client.path)?.[1] : undefined;
  return made === undefined ? [] : making ? (making.isNew ? [making] : []) : makingsOf(flow, name, made);
}

const loads = (flow: Flow, file: string, other: string): boolean => loadedBy(flow, { file, beside: [] }).has(other);

/** The client is put in a variable at the top of its file, and no export is that variable. */
function isKeptPrivate({ fn, home }: Call): boolean {
  const { exports, assigned } = fn.module;
  return !fn.parent && home?.kind === 'variable' && assigned.length === 0 && !exports.has(home.name);
}

/** Whether something that loads `file` may load `other` too. A file that many others lead to is no script's, and may go anywhere. */
function isLoadedWith(flow: Flow, file: string, other: string): boolean {
  const above = new Set([file]);
  for (const one of above) {
    if (above.size > MAX_SCRIPT_FILES) return true;
    for (const importer of filesImporting(flow, one)) above.add(importer);
  }
  return [...above].some((one) => loads(flow, one, other));
}

function setUpsOf(flow: Flow, name: string, homes: readonly string[], { external: client, op }: CallStep, start: string): readonly SetUp[] {
  if (connectsBySchema(name)) return nearest(flow, schemaSetUps(flow), ({ file }) => file, homes);
  const connection = connectionFor(name);
  const isOwnClient = connection ? connection.makesClient : !isNestModule(client?.package ?? name);
  // A client that a script makes for itself cannot get to a handler which that script does not load.
  const mayServe = (call: Call): boolean => {
    const { file } = call.fn.module;
    if (filesImporting(flow, file).length === 0) return loads(flow, file, op.fn.module.file);
    return !isOwnClient || !isKeptPrivate(call) || isLoadedWith(flow, file, start);
  };
  const all = callsBehind(flow, name, client);
  const serving = all.filter(mayServe);
  // A program may load its handlers in a way that is not seen, and the one connection of its process then serves them all the same.
  const calls = serving.length > 0 || isOwnClient ? serving : all;
  return nearest(flow, calls, ({ fn }) => fn.module.file, homes).flatMap((call) => setUpAt(flow, call) ?? []);
}

const packageAt = ({ effect, external }: CallStep): string | undefined =>
  effect?.package ?? (external?.package === '@nestjs/jwt' ? external.package : undefined);

/** The job makes the client itself, or its making is written out in full, so no variable is hidden behind it. */
function hidesNothing({ external }: CallStep, reach: Reach): boolean {
  const making = external && makingOf(external);
  const isWrittenOut = (expr: Expr): boolean =>
    expr.kind === 'literal' || (expr.kind === 'object' && expr.properties.every(({ value }) => isWrittenOut(value)));
  return making !== undefined && (reach.functions.has(making.fn) || making.args.every(isWrittenOut));
}

/** Where no set-up is found by its package: that of the client which the callers hand down, or else a guess. */
function unseenSettings(flow: Flow, { op, frame, external }: CallStep, name: string, homes: readonly string[]): readonly Setting[] {
  const isHandedDown = name !== 'global' && !(external && makingOf(external));
  const handed = (isHandedDown ? flow.query(() => variablesOfHandedClient(flow, op, frame)) : []).map(
    ({ name: variable, demanded, guess, at }): Setting => ({
      name: variable,
      bare: false,
      demanded,
      guess,
      place: at && placeOf(at.module, at.span),
    }),
  );
  return handed.length > 0 ? handed : guessedSettings(flow, name, homes);
}

/** The variables of the start-up connections that a walk's effects go through. Where several may be meant, what they do not share is `possible`. */
export function connectionReads(flow: Flow, reach: Reach): TraceStep<ConfigStep>[] {
  const configured = new Set(stepsOf(reach, 'config').flatMap(({ step }) => (step.ofClient ? [step.op] : [])));
  const effects = stepsOf(reach, 'call').filter(({ step }) => packageAt(step) !== undefined);
  const connected = new Set(effects.flatMap(({ step }) => (configured.has(step.op) ? [packageAt(step)] : [])));
  const firsts = uniqueBy([...effects.filter(({ possible }) => !possible), ...effects], ({ step }) => packageAt(step));
  return firsts.flatMap((first) => {
    const { op, frame } = first.step;
    const name = packageAt(first.step);
    if (name === undefined || connected.has(name)) return [];
    const homes = [reach.steps[0] ?? first, first].map(({ step }) => flow.workspace.packageOf(step.op.fn.module.file));
    const found = setUpsOf(flow, name, homes, first.step, (reach.steps[0] ?? first).step.op.fn.module.file);
    const setUps =
      found.length > 0 || hidesNothing(first.step, reach) ? found : [{ settings: unseenSettings(flow, first.step, name, homes) }];
    const shared = isSharedClient(name);
    const isInAll = (one: Setting): boolean => setUps.every(({ settings }) => settings.some((other) => other.name === one.name));
    return setUps.flatMap(({ settings }) =>
      settings.map((setting: Setting) => ({
        ...alone<ConfigStep>({ kind: 'config', op, frame, tested: false, shared, ...setting }),
        possible: first.possible || !isInAll(setting),
      })),
    );
  });
}
