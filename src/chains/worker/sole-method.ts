// What a call runs where its object could not be followed. Names decide, so each run is a guess.
import { classValue, construct, evaluate, findExport, memberOf, type Flow, type FunctionValue, type Values } from '../../flow';
import { guessOwner, guessSoleMethod, isParticularName, ownerNames } from '../../heuristics/unique-method';
import { filesDeclaring, filesDefining } from '../../index/side-searches';
import type { Guess } from '../../model/guess';
import { defineQuery } from '../../query/define';
import { CONDITION_STEPS } from '../../query/limits';
import { withNested } from '../../syntax/names';
import { namesAlong, publicCallName, publicFunctionName } from '../../syntax/public-names';
import type { Call, Class, Module } from '../../syntax/tree';
import { sharedFrame } from './runs';
import type { Run } from './step';

/** An interface, and the callers of a function of the same name, may spell it too. */
const MAX_FILES = 4;

const modulesOf = (flow: Flow, files: readonly string[]): Module[] =>
  files.length > MAX_FILES ? [] : files.flatMap((file) => flow.module(file) ?? []);

const firstFunction = (flow: Flow, ask: () => Values): FunctionValue | undefined =>
  flow.withoutCallerSearch(() => flow.attempt(CONDITION_STEPS, ask))?.find((value) => value.kind === 'function');

const methodOf = (flow: Flow, owner: Class, name: string): FunctionValue | undefined =>
  firstFunction(flow, () => memberOf(flow, construct(classValue(flow, owner), undefined), name));

/** The one class's method of this name. Where no class has one, the one export or method of an object. */
const soleMethodNamed = defineQuery({ onCycle: undefined }, (flow: Flow, name: string): FunctionValue | undefined => {
  const modules = modulesOf(flow, filesDeclaring(flow, name));
  const [owner, other] = modules
    .flatMap(({ classes }) => classes)
    .filter(({ members }) => members.some((member) => member.name === name && member.fn && !member.isStatic && !member.isPrivate));
  if (owner) return other ? undefined : methodOf(flow, owner, name);
  const [only, second] = modules.flatMap(({ main }) => withNested(main)).filter((fn) => publicFunctionName(fn) === name);
  const { parent } = only ?? {};
  return only && parent && !second && only.owner?.kind !== 'class'
    ? firstFunction(flow, () => evaluate(flow, only, flow.open(parent)))
    : undefined;
});

/** The method of the one class, or exported object, that is called `owner`. */
const methodOfNamed = defineQuery({ onCycle: undefined }, (flow: Flow, owner: string, name: string): FunctionValue | undefined => {
  const [module, other] = modulesOf(flow, filesDefining(flow, owner));
  if (!module || other) return undefined;
  const node = module.classes.find((one) => one.name === owner);
  if (node) return methodOf(flow, node, name);
  const found = findExport(flow, module.file, owner);
  return (
    found &&
    firstFunction(flow, () => evaluate(flow, found.expr, flow.open(found.module.main)).flatMap((object) => memberOf(flow, object, name)))
  );
});

/** The only method of the application that has the call's name, or else that of the class which its object is named after. */
export function soleMethodRuns(flow: Flow, call: Call): Run[] {
  const { callee, fn } = call;
  const name = publicCallName(call);
  const runOf = (method: FunctionValue | undefined, guess: Guess): Run[] =>
    method && method.fn !== fn ? [{ frame: sharedFrame(flow, method), possible: true, isCallback: false, guess }] : [];
  const sole = isParticularName(name) ? runOf(soleMethodNamed(flow, name), guessSoleMethod(name)) : [];
  if (sole.length > 0 || callee.kind !== 'member' || callee.object.kind === 'call') return sole;
  return ownerNames(namesAlong(callee.object))
    .flatMap((owner) => runOf(methodOfNamed(flow, owner, name), guessOwner(owner)))
    .slice(0, 1);
}
