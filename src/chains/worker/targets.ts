import {
  construct,
  each,
  evaluate,
  force,
  isSubstantial,
  memberOf,
  targetsOf,
  typeValues,
  type ClassValue,
  type Flow,
  type Frame,
  type Target,
  type Values,
} from '../../flow';
import { isFromContainer, isHttpClient, isKnownPackage } from '../../libraries/effects';
import { CONDITION_STEPS, LIMITS } from '../../query/limits';
import { assignedTo, parameterAt } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import { isWaitedFor } from '../../syntax/uses';
import { asked } from './budget';

// The application's own methods behind a call that the evaluator takes for a package's, or cannot resolve.

const ORM = /^(objection|sequelize|typeorm)/;
/** The records of these have methods that ask the database. */
const ACTIVE_RECORDS = /^((@nestjs\/)?mongoose|sequelize)/;
const ASKS_CONTAINER = /\b(make|get|resolve|inject)\(\)$/;
const MAX_GETTERS = 2;

/** The class whose static query a record comes from: `User` for `await User.query().findById(id)`. */
export function modelBehind(flow: Flow, expr: Expr, frame: Frame, depth = 0): ClassValue | undefined {
  const root = rootOf(expr);
  const binding = root.kind === 'ref' ? root.binding : undefined;
  if (binding?.topLevel) return depth > 0 ? evaluate(flow, root, frame).find((value) => value.kind === 'class') : undefined;
  const source = root.kind === 'element' ? root.value : uncast(expr) === root ? binding?.definitions[0]?.value : undefined;
  return source && depth < 3 ? modelBehind(flow, source, frame, depth + 1) : undefined;
}

/** An ORM hands back instances of the application's model, whose own methods the evaluator takes for the package's. */
function modelTargets(flow: Flow, { callee, name }: Call, frame: Frame, found: readonly Target[]): readonly Target[] {
  const [first] = found;
  const isRecord = first?.callee.kind === 'external' && ORM.test(first.callee.package) && callee.kind === 'member';
  const model = isRecord ? modelBehind(flow, callee.object, frame) : undefined;
  const methods = model ? memberOf(flow, construct(model, undefined), name).filter(({ kind }) => kind === 'function') : [];
  return first && methods.length > 0 ? methods.map((method) => ({ callee: method, args: first.args })) : found;
}

/** `client[method](…)`, where the key is known only at run time, may run any method that the object's class shows, or any request. */
function computedTargets(flow: Flow, { callee }: Call, frame: Frame, found: readonly Target[]): readonly Target[] {
  const [first] = found;
  if (!first || callee.kind !== 'member' || callee.name !== undefined || callee.object.kind === 'this') return found;
  if (found.some((target) => isSubstantial(target.callee))) return found;
  const methods = flow.withoutCallerSearch(() =>
    evaluate(flow, callee.object, frame).flatMap((object) =>
      object.kind === 'external' && isHttpClient(object.package) && /^((create|extend)\(\))?$/.test(object.path)
        ? memberOf(flow, object, 'request')
        : (object.kind === 'instance' ? object.of.node.members : [])
            .filter(({ kind, isStatic, isPrivate }) => kind === 'method' && !isStatic && !isPrivate)
            .flatMap(({ name }) => memberOf(flow, object, name)),
    ),
  );
  return methods.length > 0 ? methods.map((method) => ({ callee: method, args: first.args })) : found;
}

/** What an object can be by the type of its variable, or by the return type of the function that gave it. */
function declaredValues(flow: Flow, object: Expr, frame: Frame, depth: number): Values {
  const parameter = parameterAt(object);
  const own = parameter ? parameter.fn.parameters[parameter.index]?.type : object.kind === 'ref' ? object.binding?.type : undefined;
  if (own) return typeValues(flow, own, frame);
  return [object, ...assignedTo(object)]
    .flatMap((source) =>
      source.kind === 'call' && depth < MAX_GETTERS ? refinedTargets(flow, source, frame, targetsOf(flow, source, frame), depth + 1) : [],
    )
    .flatMap(({ callee }) =>
      callee.kind === 'function' && callee.fn.returnType ? typeValues(flow, callee.fn.returnType, callee.closure) : [],
    );
}

/** Where an object comes out of an ORM or a container's own tables, a declared type says which class it is of. */
function declaredTargets(flow: Flow, { callee, name }: Call, frame: Frame, found: readonly Target[], depth: number): readonly Target[] {
  const [first] = found;
  const isLoose = ({ callee: one }: Target): boolean =>
    one.kind === 'external' && (isFromContainer(one.package, one.path) || ORM.test(one.package));
  if (!first || callee.kind !== 'member' || callee.object.kind !== 'ref' || !found.some(isLoose)) return found;
  const methods = flow
    .attempt(LIMITS.summarySteps, () => each(declaredValues(flow, callee.object, frame, depth), (object) => memberOf(flow, object, name)))
    ?.filter(({ kind }) => kind === 'function');
  return methods?.length ? methods.map((method) => ({ callee: method, args: first.args })) : found;
}

/** Whatever container is asked for a class gives an object of it: `(await container.make(Mailer)).send()`. */
function requestedTargets(flow: Flow, { name }: Call, found: readonly Target[]): readonly Target[] {
  const [first, other] = found;
  const callee = first?.callee;
  if (!first || other || callee?.kind !== 'external' || isKnownPackage(callee.package)) return found;
  const { path, args, call } = callee.last ?? {};
  if (callee.path !== `${path}.${name}` || call?.isNew || args?.length !== 1 || !ASKS_CONTAINER.test(path ?? '')) return found;
  const methods = flow
    .attempt(CONDITION_STEPS, () =>
      each(force(flow, args[0]), (wanted) => (wanted.kind === 'class' ? memberOf(flow, construct(wanted, undefined), name) : [])),
    )
    ?.filter(({ kind }) => kind === 'function');
  return methods?.length ? methods.map((method) => ({ callee: method, args: first.args })) : found;
}

/** The list that an expression is an element of: in a `for…of`, by an index, or as the parameter of a callback of `map` and the like. */
function listBehind(object: Expr): Expr | undefined {
  const [source = object, other] = assignedTo(object).map(uncast);
  if (other) return undefined;
  if (source.kind === 'element') return source.value;
  if (source.kind === 'member') return source.name === undefined ? source.object : undefined;
  const { callee, name = '' } = (source.kind === 'parameter' && source.index === 0 && source.fn.passedTo?.call) || {};
  return callee?.kind === 'member' && /^(map|flatMap|forEach)$/.test(name) ? callee.object : undefined;
}

/** Any of the records that a query gives has the methods of the first. */
function recordTargets(flow: Flow, call: Call, frame: Frame, found: readonly Target[]): readonly Target[] {
  const { callee, name } = call;
  const [first] = found;
  const isLost = callee.kind === 'member' && isWaitedFor(call) && !found.some((target) => isSubstantial(target.callee));
  const list = isLost ? listBehind(uncast(callee.object)) : undefined;
  const lists = asked(flow, list, frame).filter(
    (one) => one.kind === 'external' && one.last?.readsRows && ACTIVE_RECORDS.test(one.package),
  );
  const methods = lists.flatMap((rows) => each(memberOf(flow, rows, '0'), (record) => memberOf(flow, record, name)));
  return first && methods.length > 0 ? methods.map((method) => ({ callee: method, args: first.args })) : found;
}

/** `found` is what the evaluator says that the call calls. */
export const refinedTargets = (flow: Flow, call: Call, frame: Frame, found: readonly Target[], depth = 0): readonly Target[] =>
  computedTargets(
    flow,
    call,
    frame,
    declaredTargets(
      flow,
      call,
      frame,
      modelTargets(flow, call, frame, recordTargets(flow, call, frame, requestedTargets(flow, call, found))),
      depth,
    ),
  );
