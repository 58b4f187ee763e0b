import {
  construct,
  elementArguments,
  enter,
  evaluate,
  isSubstantial,
  memberOf,
  patternOf,
  targetsOf,
  waitsForIo,
  type ApiNode,
  type ClassValue,
  type Flow,
  type Frame,
  type Target,
} from '../../flow';
import { effectOf, type EffectMatch } from '../../libraries/effects';
import { nameOf, rootOf, uncast } from '../../syntax/names';
import { codeOf } from '../../syntax/place';
import type { Call, Expr } from '../../syntax/tree';
import { functionsAmong } from './callees';
import { isBuiltIn, isGiven, isWorkingData } from './plain-data';
import { runOf, sharedFrame } from './runs';
import type { CallStep, Run } from './step';

/** Among more targets than this, following them all would say nothing of any. */
const MAX_TARGETS = 16;
const LEVEL = /^(log|info|warn|warning|error|debug|trace|verbose|fatal|silly|child)$/;
const MEASURE =
  /^(log|debug|capture(Exception|Message)|traceException|record(Increment|Gauge|Histogram|Distribution)|log(Error|Info|Warn|Warning|Debug))$/;
const INSTRUMENT = /^_?(console|\w*logger|log|logSchema|metrics?|statsd|span)$/i;
export const PROMISE_METHOD = /^(then|catch|finally)$/;

export function isLogging({ callee, name }: Call): boolean {
  const receiver = callee.kind === 'member' ? (nameOf(callee.object) ?? '') : '';
  // An audit trail is written to the database, under a logger's words.
  if (/audit(?!\w*logger)/i.test(receiver)) return false;
  return MEASURE.test(name) || INSTRUMENT.test(receiver) || (LEVEL.test(name) && /log/i.test(receiver));
}

/** The calls that are chained in one expression up to this one, first to last. */
function chainTo(call: Call): Call[] {
  const receiver = uncast(call.callee.kind === 'member' ? call.callee.object : call.callee);
  return receiver.kind === 'call' && receiver.use === 'chained' ? [...chainTo(receiver), call] : [call];
}

/** The last call of the chain that a call is in. Its `use` is what becomes of the promise. */
export const chainEnd = (call: Call): Call => (call.use === 'chained' && call.then ? chainEnd(call.then) : call);

function effectAt(flow: Flow, call: Call, frame: Frame, external: ApiNode | undefined): EffectMatch | undefined {
  const isLast = call.use !== 'chained' || PROMISE_METHOD.test(call.then?.name ?? '');
  if (!isLast || call.isNew || PROMISE_METHOD.test(call.name) || (!external && call.callee.kind !== 'member')) return undefined;
  const { module } = call.fn;
  const chain = chainTo(call).filter(({ isNew }) => !isNew);
  const [first] = call.args;
  const commands = call.name === 'send' && first && external?.package.startsWith('@aws-sdk/') ? evaluate(flow, first, frame) : [];
  const command = commands.flatMap((value) => (value.kind === 'external' ? (/(\w+Command)\(\)$/.exec(value.path)?.[1] ?? []) : []));
  const imported = external && call.callee.kind === 'ref' ? (/[\w$]+$/.exec(external.path)?.[0] ?? []) : [];
  const text = (): string =>
    chain
      .flatMap(({ args }) => args)
      .map((arg, index) => {
        const isNamed =
          index < 2 &&
          (isGiven(arg, frame) ||
            (arg.kind === 'ref' &&
              arg.binding?.definitions.length === 1 &&
              /^(literal|template|object)$/.test(arg.binding.definitions[0]?.value.kind ?? '')));
        const values = isNamed ? evaluate(flow, arg, frame) : [];
        const known = values.map((value) => (value.kind === 'object' ? codeOf(value.frame.fn.module, value.node, 400) : patternOf(value)));
        return `${codeOf(module, arg, 1200)} ${known.join(' ')} `;
      })
      .join('');
  const path = external?.path ?? codeOf(module, call.callee, 200).replace(/[\s?!]/g, '');
  return effectOf({ package: external?.package, path, names: [...chain.map(({ name }) => name), ...command].concat(imported), text });
}

/** The class whose static query a record comes from: `User` for `await User.query().findById(id)`. */
function modelBehind(flow: Flow, expr: Expr, frame: Frame, depth = 0): ClassValue | undefined {
  const root = rootOf(expr);
  const binding = root.kind === 'ref' ? root.binding : undefined;
  if (binding?.topLevel)
    return depth > 0 && /^[A-Z]/.test(binding.name) ? evaluate(flow, root, frame).find((value) => value.kind === 'class') : undefined;
  const source = root.kind === 'element' ? root.value : uncast(expr) === root ? binding?.definitions[0]?.value : undefined;
  return source && depth < 3 ? modelBehind(flow, source, frame, depth + 1) : undefined;
}

/** An ORM hands back instances of the application's model, whose own methods the evaluator takes for the package's. */
function modelTargets(flow: Flow, { callee, name }: Call, frame: Frame, found: readonly Target[]): readonly Target[] {
  const [first] = found;
  const isRecord =
    first?.callee.kind === 'external' && /^(objection|sequelize|typeorm)/.test(first.callee.package) && callee.kind === 'member';
  const model = isRecord ? modelBehind(flow, callee.object, frame) : undefined;
  const methods = model ? memberOf(flow, construct(model, undefined), name).filter(({ kind }) => kind === 'function') : [];
  return first && methods.length > 0 ? methods.map((method) => ({ callee: method, args: first.args })) : found;
}

/** A function that builds the configuration is not followed: only the fields that are then read count. */
function buildsConfig(flow: Flow, call: Call, frame: Frame): boolean {
  return (
    /(config|configuration|settings|env|environment)$/i.test(call.name) &&
    call.use !== 'awaited' &&
    !call.argumentOf &&
    call.args.every(({ kind }) => kind !== 'literal') &&
    evaluate(flow, call, frame).some(({ kind }) => kind === 'object' || kind === 'instance')
  );
}

function callbacksIn(flow: Flow, written: Expr, call: Call, frame: Frame, depth = 0): Frame[] {
  const expr = uncast(written);
  if (expr.kind === 'function') return [frame.descend(expr)];
  if (expr.kind === 'object')
    return depth < 2
      ? expr.properties.flatMap(({ value }) => (value.kind === 'function' ? callbacksIn(flow, value, call, frame, depth + 1) : []))
      : [];
  const isLocal = expr.kind === 'ref' && expr.binding?.definitions[0]?.value.kind === 'function';
  const isNamed =
    isLocal || (expr.kind === 'call' ? expr.name === 'bind' : (expr.kind === 'ref' || expr.kind === 'member') && isGiven(expr, frame));
  const callees = isNamed ? evaluate(flow, expr, frame).filter((value) => value.kind === 'function') : [];
  return callees.slice(0, 1).map((callee) => {
    const args = /^(map|forEach|flatMap)$/.test(call.name) ? elementArguments(flow, frame, call) : undefined;
    return args ? enter(callee, args, { call, frame }) : sharedFrame(flow, callee);
  });
}

function callbackRuns(flow: Flow, call: Call, frame: Frame): Run[] {
  const runs: Run[] = [];
  if (call.name === 'bind' || call.name === 'setInterval') return runs;
  for (const arg of call.args)
    for (const callback of callbacksIn(flow, arg, call, frame)) runs.push({ frame: callback, possible: false, isCallback: true });
  return runs;
}

/** What a call runs, and what it does outside the process. */
export function callStep(flow: Flow, call: Call, frame: Frame): CallStep {
  if (isLogging(call)) return { kind: 'call', op: call, frame, runs: [], logs: true };
  const isPlain =
    isBuiltIn(call) || PROMISE_METHOD.test(call.name) || (call.callee.kind === 'member' && isWorkingData(call.callee.object, frame));
  if (isPlain) return { kind: 'call', op: call, frame, runs: callbackRuns(flow, call, frame), external: undefined, effect: undefined };
  const targets = modelTargets(
    flow,
    call,
    frame,
    flow.query(() => targetsOf(flow, call, frame), waitsForIo(call.callee) ? 'near' : 'wiring'),
  );
  const functions = functionsAmong(flow, targets, frame);
  const externals = targets.flatMap(({ callee }) => (callee.kind === 'external' ? [callee] : []));
  const matches = externals.slice(0, 4).map((external) => ({ external, effect: effectAt(flow, call, frame, external) }));
  const isLost = targets.every(({ callee }) => !isSubstantial(callee) || callee.kind === 'typed');
  const { external, effect } = matches.find((match) => match.effect) ??
    matches[0] ?? { effect: isLost ? effectAt(flow, call, frame, undefined) : undefined };
  const followed = functions.length > MAX_TARGETS || (functions.length > 0 && buildsConfig(flow, call, frame)) ? [] : functions;
  const callbacks = callbackRuns(flow, call, frame);
  const runs: Run[] = [
    ...followed.map(({ callee, args }) => ({
      frame: runOf(flow, callee, args, { call, frame }),
      possible: followed.length > 1,
      isCallback: false,
    })),
    ...callbacks,
  ];
  return { kind: 'call', op: call, frame, runs, external, effect };
}
