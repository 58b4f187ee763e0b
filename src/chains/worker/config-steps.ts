import {
  argumentsOf,
  evaluate,
  force,
  getsVariable,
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
import { namesSettings } from '../../heuristics/settings-name';
import { isSharedClient, readsFlag } from '../../libraries/effects';
import { uniqueBy } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { assignedTo, childrenOf, ingredientsOf, isEquality, isLogical, parameterAt, presenceTest, userOf } from '../../syntax/expressions';
import { nameOf, regionsOf, rootOf, uncast } from '../../syntax/names';
import { namesAlong, publicCallName } from '../../syntax/public-names';
import type { Call, Expr, Read } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { variablesAddingTo } from './added-options';
import { asked, withinBudget } from './budget';
import { mayBeDerived, variablesBehind } from './constants';
import { encodedVariables } from './encoded-settings';
import { handedVariables } from './handed-settings';
import { withLoadChecks } from './load-checks';
import { lostGetterVariables, lostVariables } from './lost-settings';
import { variablesOfOtherBranches } from './other-branches';
import { isGiven, isWorkingData } from './plain-data';
import { isMadeWithArguments } from './runs';
import type { CallStep, ConfigStep } from './step';

export type Variable = Pick<ConfigStep, 'name' | 'bare' | 'demanded' | 'checkedAtLoad' | 'fallback' | 'fallbackAt' | 'at' | 'guess'>;

const MAX_NESTING = 6;
/** An object with more fields is the application's whole configuration, and not one client's options. */
const MAX_OPTIONS = 25;
/** One value that more variables seem to give came through a copy of the whole environment, and says nothing of any. */
const MAX_VARIABLES = 40;
const SETTINGS_PACKAGE = /^(@nestjs\/config|env-var|config|convict)$/;
const SCHEMA_PACKAGE = /^(zod|joi|yup|envalid|@t3-oss|@hapi\/joi|dotenv|@nestjs\/config)/;
/** These only compute. What they are made with is data, often far to follow, and no client's configuration. */
const COMPUTING_PACKAGE = /^(prosemirror-|@tiptap\/|markdown-it|(yjs|big\.js|bignumber\.js|decimal\.js)$)/;

export function variablesOf(values: Values): Variable[] {
  const isBare = (value: Value, name: string): boolean =>
    (value.kind === 'env' && value.name === name && !value.optional && value.env?.length === 1) ||
    (value.kind === 'text' && value.parts.some((part) => typeof part !== 'string' && isBare(part, name)));
  const names = [...new Set(values.flatMap(({ env }) => env ?? []))];
  // Of a value that is one variable or another, each may be checked only where it is the one.
  const isAlternative = (name: string): boolean =>
    values.some((value) => value.kind === 'env' && value.demands !== undefined && !value.env?.includes(name));
  return (names.length > MAX_VARIABLES ? [] : names).map((name) => {
    const [first, ...others] = values.filter(
      (value): value is Constant => value.kind === 'constant' && !isNullish(value) && value.env?.join() === name,
    );
    return {
      name,
      fallback: others.length === 0 ? first?.value : undefined,
      fallbackAt: first?.at,
      bare: !first && !values.some(isAbsent) && values.some((value) => isBare(value, name)),
      demanded: values.some(({ demands }) => demands?.includes(name)) && !isAlternative(name),
    };
  });
}

/** A loop that copies variables into an object seems to give any of them to each key. Those that the expression names are the ones. */
export function withoutSiblings(values: Values, subject: Expr): Values {
  const copied = values.filter((value) => value.kind === 'env' && value.at);
  if (copied.length < 2) return values;
  const names = new Set(ingredientsOf(subject).map(nameOf));
  const isNamed = (value: Value): boolean => value.kind === 'env' && names.has(value.name);
  const isStray = (value: Value): boolean => {
    const siblings = copied.filter(({ at }) => at?.span === value.at?.span);
    return siblings.includes(value) && !isNamed(value) && (siblings.length > MAX_OPTIONS || siblings.some(isNamed));
  };
  return values.filter((value) => !isStray(value));
}

/** It runs only where the same variable, or field, has just been found to be there: `if (proxy) options.proxy = proxy`. */
export function isUnderOwnTest({ expr, region }: Read): boolean {
  const isSame = (a: Expr, b: Expr): boolean =>
    a.kind === 'ref'
      ? b.kind === 'ref' && a.name === b.name
      : a.kind === 'member' && b.kind === 'member' && a.name === b.name && isSame(a.object, b.object);
  const finds = (written: Expr, holds: boolean): boolean => {
    const test = uncast(written);
    if (isLogical(test) && test.operator === (holds ? '&&' : '||')) return finds(test.left, holds) || finds(test.right, holds);
    const { subject, ifPresent } = presenceTest(test);
    return holds === ifPresent && isSame(subject, expr);
  };
  return regionsOf(region).some((one) => one.kind === 'if' && !one.afterExit && finds(one.test, one.holds));
}

/** The variables behind an expression whose values show none: those in its definition, or else those that its key suggests. */
export function variablesWithout(flow: Flow, expr: Expr, frame: Frame, values: Values): readonly Variable[] {
  if (expr.kind === 'call') {
    const wanted = settingAskedBy(expr);
    return wanted ? lostVariables(flow, wanted.settings, frame, values, wanted.key) : handedVariables(flow, expr, frame, values);
  }
  if (expr.kind !== 'ref' && expr.kind !== 'member') return [];
  const behind = values.some(mayBeDerived) && !isLocal(expr) ? variablesBehind(flow, expr, frame) : [];
  const found = behind.length > 0 ? behind : handedVariables(flow, expr, frame, values);
  return found.length > 0 ? found : lostVariables(flow, expr, frame, values);
}

function isLocal(expr: Expr): boolean {
  const root = rootOf(expr);
  return root.kind === 'ref' ? root.binding?.topLevel === false : root.kind !== 'import' && root.kind !== 'this';
}

/** The settings and the key in `config.get('mail.host')` and `get(config, 'mail.host')`. */
function settingAskedBy({ name, callee, args, use }: Call): { settings: Expr; key: string } | undefined {
  if (!/^get(OrThrow|String|Number|Boolean)?$/.test(name) || use === 'awaited') return undefined;
  const [settings, key] = args[0]?.kind === 'literal' ? [callee.kind === 'member' ? callee.object : undefined, args[0]] : args;
  const isSetting = settings && key?.kind === 'literal' && typeof key.value === 'string' && namesAlong(settings).some(namesSettings);
  return isSetting ? { settings, key: String(key.value) } : undefined;
}

/** The variables behind a setting that is asked for by its key, of a settings package or of the application's own wrapper. */
export function settingSteps(flow: Flow, step: CallStep): ConfigStep[] {
  const { op, frame, external } = step;
  const isOfPackage = external !== undefined && (SETTINGS_PACKAGE.test(external.package) || getsVariable(external));
  if (!isOfPackage && !settingAskedBy(op))
    return lostGetterVariables(step).map((variable) => ({ kind: 'config', op, frame, tested: false, ...variable }));
  const user = userOf(op, op.fn);
  const tested =
    isEquality(user) || (isLogical(user) && uncast(user.left) === op) || user?.kind === 'conditional' || user?.kind === 'unary';
  const values = isOfPackage ? evaluate(flow, op, frame) : withinBudget(flow, frame.at(op), () => evaluate(flow, op, frame), []);
  // An object's fields count only when they are read.
  const variables = values.some(({ env }) => env) ? variablesOf(values) : variablesWithout(flow, op, frame, values);
  return variables.map((variable) => ({ kind: 'config', op, frame, tested, ...variable }));
}

/** The calls that a text is joined from, where they are given options: `formatUrl({ host }) + '?ssl=true'`. The text keeps no trace of those. */
function callsInText(flow: Flow, arg: Lazy): Lazy[] {
  if (!('expr' in arg)) return [];
  const holder = arg.expr.kind === 'ref' ? arg.expr.binding?.fn : undefined;
  const frame = holder ? (arg.frame.of(holder) ?? flow.open(holder)) : arg.frame;
  return [arg.expr, ...assignedTo(arg.expr)]
    .flatMap((text) => (text.kind === 'template' || (text.kind === 'binary' && text.operator === '+') ? childrenOf(text) : []))
    .flatMap((expr) => (expr.kind === 'call' && expr.args[0]?.kind === 'object' ? [{ expr, frame }] : []));
}

/** The variables that pick an entry of a package's table: `Regions[process.env.REGION]`. The entry keeps no trace of them. */
function pickingVariables(flow: Flow, expr: Expr, frame: Frame, values: Values): Variable[] {
  if (values.some(({ env }) => env)) return [];
  const isOfPackage = (table: Expr): boolean => asked(flow, table, frame).some(({ kind }) => kind === 'external');
  return [expr, ...assignedTo(expr).filter((source) => contains(frame.fn, source))]
    .map(uncast)
    .flatMap((entry) => (entry.kind === 'member' && entry.name === undefined && isOfPackage(entry.object) ? [entry.key] : []))
    .flatMap((key) => variablesOf(asked(flow, key, frame)))
    .map(({ name }) => ({ name, bare: false }));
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
          const slots =
            /^(object|array|rest)$/.test(value.kind) || (value.kind === 'table' && !value.isMap) ? slotsOf(flow, value) : undefined;
          if (slots) return slots.length > MAX_OPTIONS ? [] : slots.map((slot) => slot.value);
          if (value.kind !== 'external' || SCHEMA_PACKAGE.test(value.package)) return [];
          // `url.toString()` still holds what the address was made of.
          return (value.path.startsWith('URL()') ? invocationsOf(value).at(-1) : value.last)?.args ?? [];
        });
  const hidden =
    'expr' in arg
      ? [variablesOfOtherBranches, encodedVariables, pickingVariables].flatMap((find) => find(flow, uncast(arg.expr), arg.frame, values))
      : [];
  const isGuarded = (): boolean => 'expr' in arg && arg.frame.fn.reads.some((read) => read.expr === arg.expr && isUnderOwnTest(read));
  const found = [
    ...variablesOf('expr' in arg ? withoutSiblings(values, arg.expr) : values).map((variable) => ({
      ...variable,
      at,
      bare: variable.bare && !isGuarded(),
    })),
    ...('expr' in arg && !values.some(({ env }) => env) ? variablesWithout(flow, uncast(arg.expr), arg.frame, values) : []).map(
      (variable) => ({ ...variable, at }),
    ),
    ...hidden.map((variable) => ({ ...variable, at })),
    ...[...nested, ...(depth < MAX_NESTING ? callsInText(flow, arg) : [])].flatMap((part) => variablesIn(flow, part, depth + 1)),
    ...values.flatMap((value) => variablesAddingTo(flow, value)).map((variable) => ({ ...variable, at })),
  ];
  return 'expr' in arg ? [...withLoadChecks(flow, found, arg.frame.fn.module, values)] : found;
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

export const setUpByCall = defineQuery({ onCycle: [] }, (flow: Flow, call: Call): readonly Variable[] =>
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

const isMerge = (expr: Expr): boolean => expr.kind === 'call' && /^(assign|defaults(Deep)?|merge|extend)$/.test(publicCallName(expr));

/** The arguments, and parts of them, that are objects built somewhere else. */
function wholeObjects(written: Expr, depth = 0): Expr[] {
  const expr = uncast(written);
  const inside = (parts: readonly Expr[]): Expr[] => (depth < MAX_NESTING ? parts.flatMap((part) => wholeObjects(part, depth + 1)) : []);
  if (expr.kind === 'object') return inside(expr.properties.map(({ value }) => value));
  if (expr.kind === 'call' && isMerge(expr)) return inside(expr.args);
  const [built, other] = expr.kind === 'ref' && expr.binding?.topLevel === false ? assignedTo(expr).map(uncast) : [];
  if (built && !other && (built.kind === 'object' || isMerge(built))) return inside([built]);
  return expr.kind === 'ref' || expr.kind === 'member' || expr.kind === 'call' ? [expr] : [];
}

const makesClient = ({ call }: Invocation): boolean =>
  call !== undefined && (call.isNew || !call.fn.parent || /^(create|init|connect|make|drizzle|knex|postgres)/i.test(publicCallName(call)));

/** On the way to an effect, so does what a constructor calls, and the first call into a service's package: `twilio(id).messages.create()`. */
function leadsToClient({ call, previous }: Invocation, { op, effect }: CallStep): boolean {
  if (!call || call === op || !effect) return false;
  const { owner } = call.fn;
  const isInConstructor = owner?.kind === 'class' && owner.construct === call.fn;
  return isInConstructor || call.name === 'client' || (!previous && (effect.kind !== 'database' || call.name === 'from'));
}

/** The configuration behind a call into a package: a flag that it asks for, and what its client was made with. */
export function packageConfigSteps(flow: Flow, step: CallStep): ConfigStep[] {
  const { op, frame, external, others = [], effect } = step;
  if (!external || SETTINGS_PACKAGE.test(external.package) || getsVariable(external)) return [];
  if (readsFlag(external.package, op.name)) {
    const [name] = op.args.flatMap((arg) => onlyString(evaluate(flow, arg, frame)) ?? []);
    return name === undefined ? [] : [{ kind: 'config', op, frame, name, bare: false, tested: true, isFlag: true }];
  }
  if (SCHEMA_PACKAGE.test(external.package) || COMPUTING_PACKAGE.test(external.package) || (external.package === 'global' && !effect))
    return [];
  const isSetUp = makesClient({ path: '', call: op }) || external.package.endsWith('-presigner');
  const given = isSetUp || (effect && effect.kind !== 'database') ? op.args.flatMap((arg) => wholeObjects(arg)) : [];
  const own = given
    .filter(
      (expr) =>
        (expr.kind === 'call' || isGiven(expr, frame) || (expr.kind === 'member' && parameterAt(expr.object) !== undefined)) &&
        !waitsForIo(expr) &&
        withinBudget(flow, frame.at(expr), () => evaluate(flow, expr, frame), []).some(
          (value) =>
            value.kind === 'object' ||
            (value.kind === 'table' && !value.isMap) ||
            (value.kind === 'external' && value.last?.call?.isNew === true),
        ),
    )
    .flatMap((expr) => variablesIn(flow, { expr, frame }, 0));
  const madeWith = [external, ...others]
    .flatMap(invocationsOf)
    .filter((invocation) => makesClient(invocation) || leadsToClient(invocation, step))
    .flatMap((invocation) => setUpBy(flow, invocation));
  // Of several clients, none is sure to be the one.
  const variables = [...madeWith.map((variable) => ({ ...variable, ofClient: true, bare: variable.bare && others.length === 0 })), ...own];
  const shared = variables.length > 0 && isSharedClient(external.package);
  return variables.map((variable) => ({ kind: 'config', op, frame, tested: false, shared, ...variable }));
}
