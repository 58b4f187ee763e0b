// The evaluator's whole API. Code outside this folder imports from here alone.

export { ApiCall } from './api/api-call';
export { ApiValue } from './api/api-value';
export { invocationsOf, wrappedFunctions } from './builtins/externals';
export { absolutePath, fileAt, workspacePath } from './builtins/paths';
export { callersOf, callsOfResult, candidateCalls, importerCount, runsOf } from './contexts/callers';
export { carriersIn, holdersOf, taintOf, type Handles } from './contexts/holders';
export { directCall } from './contexts/indirect-calls';
export { lift, type CallContext, type CallEdge, type Lifting, type Outcome, type Reading } from './contexts/lifting';
export { calleesPassedIn, parameterBehind } from './contexts/receivers';
export { isOfPackage, type Taint } from './contexts/taint';
export { argumentsOf, enter, returnsOf, targetsOf, type CallSite, type Target } from './eval/calls';
export { decide, decideRegion, isRuledOut, runs, waitsForIo, type Verdict } from './eval/conditions';
export { demandsOf } from './eval/demands';
export { evaluate, force } from './eval/evaluate';
export { jobMember, memberOf } from './eval/members';
export { exportValues, findExport } from './eval/modules';
export { elementArguments, parameterValues } from './eval/parameters';
export { Flow, type Modules } from './flow';
export { allocationSiteOf, isSameObject, leavesOf } from './heap/allocation-sites';
export { className, classValue, construct, constructionOf, lineageOf, selfOf } from './heap/classes';
export { constructionsOf } from './types/hierarchy';
export { elementsOf, slotsOf } from './heap/collections';
export { filesByHole } from './builtins/listings';
export { fieldsBehind, keptUnder } from './heap/named-values';
export { calledParameters, writesTo } from './heap/stores';
export { getsVariable } from './packages/env-readers';
export { validatorsOf } from './packages/environment';
export { objectsWithKey } from './packages/nest-modules';
export { callsAt, callsOfPackage } from './packages/usages';
export { validatedJobPart } from './packages/validators';
export { typeValues } from './types/types';
export { Frame } from './values/frame';
export {
  constant,
  cutsIn,
  each,
  isAbsent,
  isNullish,
  isSubstantial,
  known,
  listOf,
  onlyString,
  patternOf,
  spelledOut,
  stringOf,
  tag,
  tagAll,
  tagsOf,
  union,
  unknown,
  type ApiNode,
  type ClassValue,
  type Constant,
  type FunctionValue,
  type Instance,
  type Invocation,
  type JobPart,
  type Lazy,
  type ParameterDependency,
  type Slot,
  type Source,
  type Trail,
  type Value,
  type Values,
} from './values/value';
export { Watched, type Members } from './watched';
