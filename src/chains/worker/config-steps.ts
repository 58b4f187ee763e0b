import {
  argumentsOf,
  evaluate,
  force,
  invocationsOf,
  isAbsent,
  isNullish,
  onlyString,
  slotsOf,
  waitsForIo,
  type Constant,
  type Flow,
  type Frame,
  type Invocation,
  type Lazy,
  type Source,
  type Value,
  type Values,
} from '../../flow';
import { isSharedClient, readsFlag } from '../../libraries/effects';
import { uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { isEquality, isLogical, parameterAt, presenceTest, userOf } from '../../syntax/expressions';
import { regionsOf, uncast } from '../../syntax/names';
import { publicCallName } from '../../syntax/public-names';
import type { Call, Expr, Operation, Read } from '../../syntax/tree';
import { withinBudget } from './budget';
import { isGiven, isWorkingData } from './plain-data';
import { isMadeWithArguments } from './runs';
import type { CallStep, ConfigStep } from './step';

export type Variable = Pick<ConfigStep, 'name' | 'bare' | 'demanded' | 'fallback' | 'fallbackAt' | 'at'>;

const MAX_NESTING = 4;
/** An object with more fields is the application's whole configuration, and not one client's options. */
const MAX_OPTIONS = 25;
const SETTINGS_PACKAGE = /^(@nestjs\/config|env-var)$/;
const SCHEMA_PACKAGE = /^(zod|joi|yup|envalid|@t3-oss|@hapi\/joi|dotenv|@nestjs\/config)/;
/** These only compute. What they are made with is data, often far to follow, and no client's configuration. */
const COMPUTING_PACKAGE = /^(prosemirror-|@tiptap\/|markdown-it|(yjs|big\.js|bignumber\.js|decimal\.js)$)/;

export function variablesOf(values: Values): Variable[] {
  const isBare = (value: Value, name: string): boolean =>
    (value.kind === 'env' && value.name === name && !value.optional && value.env?.length === 1) ||
    (value.kind === 'text' && value.parts.some((part) => typeof part !== 'string' && isBare(part, name)));
  return [...new Set(values.flatMap(({ env }) => env ?? []))].map((name) => {
    const [first, ...others] = values.filter(
      (value): value is Constant => value.kind === 'constant' && !isNullish(value) && value.env?.join() === name,
    );
    return {
      name,
      fallback: others.length === 0 ? first?.value : undefined,
      fallbackAt: first?.at,
      bare: !first && !values.some(isAbsent) && values.some((value) => isBare(value, name)),
      demanded: values.some(({ demands }) => demands?.includes(name)),
    };
  });
}

/** The variables that a value which is read comes from. An object's fields count only when they are read. */
function configSteps(values: Values, op: Operation, frame: Frame, tested: boolean): ConfigStep[] {
  return values.some(({ env }) => env) ? variablesOf(values).map((variable) => ({ kind: 'config', op, frame, tested, ...variable })) : [];
}

/** It runs only where the same variable, or field, has just been found to be there: `if (proxy) options.proxy = proxy`. */
export function isUnderOwnTest({ expr, region }: Read): boolean {
  const isSame = (a: Expr, b: Expr): boolean =>
    a.kind === 'ref'
      ? b.kind === 'ref' && a.name === b.name
      : a.kind === 'member' && b.kind === 'member' && a.name === b.name && isSame(a.object, b.object);
  return regionsOf(region).some((one) => {
    const test = one.kind === 'if' && !one.afterExit && presenceTest(one.test);
    return test && one.holds === test.ifPresent && isSame(test.subject, expr);
  });
}

/** The variables anywhere in what is handed to a package, which reads all of it. */
function variablesIn(flow: Flow, arg: Lazy, depth: number): Variable[] {
  if (
    'expr' in arg &&
    (arg.expr.kind === 'literal' ||
      arg.expr.kind === 'function' ||
      (isWorkingData(arg.expr, arg.frame) && arg.expr.kind !== 'template') ||
      waitsForIo(arg.expr))
  )
    return [];
  const values = 'expr' in arg ? withinBudget(flow, arg.frame.at(arg.expr), () => force(flow, arg), [], 'wiring') : arg.values;
  const at: Source | undefined = 'expr' in arg ? arg.frame.at(arg.expr) : undefined;
  const nested =
    depth >= MAX_NESTING
      ? []
      : values.flatMap((value): readonly Lazy[] => {
          const slots = value.kind === 'object' || value.kind === 'array' || value.kind === 'rest' ? slotsOf(flow, value) : undefined;
          if (slots) return slots.length > MAX_OPTIONS ? [] : slots.map((slot) => slot.value);
          return value.kind === 'external' && !SCHEMA_PACKAGE.test(value.package) ? (value.last?.args ?? []) : [];
        });
  const isGuarded = (): boolean => 'expr' in arg && arg.frame.fn.reads.some((read) => read.expr === arg.expr && isUnderOwnTest(read));
  return [
    ...variablesOf(values).map((variable) => ({ ...variable, at, bare: variable.bare && !isGuarded() })),
    ...nested.flatMap((part) => variablesIn(flow, part, depth + 1)),
  ];
}

/** Whether a run was given anything by its caller: arguments, or an object that was made with some. */
function canDiffer({ args, self, parent }: Frame): boolean {
  return (args?.length ?? 0) > 0 || (self ?? []).some(isMadeWithArguments) || (parent !== undefined && canDiffer(parent));
}

export const variablesGiven = (flow: Flow, args: readonly Lazy[]): Variable[] =>
  flow.query(() =>
    uniqueBy(
      args.flatMap((arg) => variablesIn(flow, arg, 0)),
      ({ name }) => name,
    ),
  );

const setUpByRun = defineQuery({ onCycle: [] }, (flow: Flow, { args = [] }: Invocation): readonly Variable[] => variablesGiven(flow, args));

const setUpByCall = defineQuery({ onCycle: [] }, (flow: Flow, call: Call): readonly Variable[] =>
  variablesGiven(
    flow,
    flow.query(() => argumentsOf(flow, call.args, flow.open(call.fn))),
  ),
);

function setUpBy(flow: Flow, invocation: Invocation): readonly Variable[] {
  const { call, frame } = invocation;
  if (!call || !frame) return [];
  // A client that a function makes is evaluated anew for each of its uses. Unless those can differ, the call that makes it stands for all.
  return canDiffer(frame) ? setUpByRun(flow, invocation) : setUpByCall(flow, call);
}

/** The arguments, and parts of them, that are objects built somewhere else. */
function wholeObjects(written: Expr): Expr[] {
  const expr = uncast(written);
  if (expr.kind === 'object') return expr.properties.flatMap(({ value }) => wholeObjects(value));
  return expr.kind === 'ref' || expr.kind === 'member' || expr.kind === 'call' ? [expr] : [];
}

const makesClient = ({ call }: Invocation): boolean =>
  call !== undefined && (call.isNew || !call.fn.parent || /^(create|init|connect|make|drizzle|knex|postgres)/i.test(publicCallName(call)));

/** The configuration behind a call into a package: a setting or flag that it asks for, and what its client was made with. */
export function packageConfigSteps(flow: Flow, { op, frame, external, effect }: CallStep): ConfigStep[] {
  if (!external) return [];
  if (SETTINGS_PACKAGE.test(external.package) || external.path === 'Deno.env.get') {
    const user = userOf(op, op.fn);
    const isTested =
      isEquality(user) || (isLogical(user) && uncast(user.left) === op) || user?.kind === 'conditional' || user?.kind === 'unary';
    return configSteps(evaluate(flow, op, frame), op, frame, isTested);
  }
  if (readsFlag(external.package, op.name)) {
    const [name] = op.args.flatMap((arg) => onlyString(evaluate(flow, arg, frame)) ?? []);
    return name === undefined ? [] : [{ kind: 'config', op, frame, name, bare: false, tested: true, isFlag: true }];
  }
  if (SCHEMA_PACKAGE.test(external.package) || COMPUTING_PACKAGE.test(external.package) || (external.package === 'global' && !effect))
    return [];
  const isSetUp = makesClient({ path: '', call: op });
  const given = isSetUp || (effect && effect.kind !== 'database') ? op.args.flatMap(wholeObjects) : [];
  const own = given
    .filter(
      (expr) =>
        (expr.kind === 'call' || isGiven(expr, frame) || (expr.kind === 'member' && parameterAt(expr.object) !== undefined)) &&
        !waitsForIo(expr) &&
        withinBudget(flow, frame.at(expr), () => evaluate(flow, expr, frame), []).some(({ kind }) => kind === 'object'),
    )
    .flatMap((expr) => variablesIn(flow, { expr, frame }, 0));
  const variables = [
    ...invocationsOf(external)
      .filter(makesClient)
      .flatMap((invocation) => setUpBy(flow, invocation)),
    ...own,
  ];
  const shared = variables.length > 0 && isSharedClient(external.package);
  return variables.map((variable) => ({ kind: 'config', op, frame, tested: false, shared, ...variable }));
}
