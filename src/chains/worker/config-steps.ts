import { slotsOf } from '../../flow/collections';
import { waitsForIo } from '../../flow/conditions';
import { evaluate, force } from '../../flow/evaluate';
import type { Flow } from '../../flow/flow';
import type { Frame } from '../../flow/frame';
import { findExport } from '../../flow/modules';
import { invocationsOf } from '../../flow/packages/externals';
import { type Constant, type Invocation, type Lazy, type Source, type Value, type Values, isNullish, onlyString } from '../../flow/value';
import { isSharedClient, readsFlag } from '../../libraries/effects';
import { uncast } from '../../syntax/names';
import type { Expr, Module, Operation, Span } from '../../syntax/tree';
import { uniqueBy } from '../order';
import { isGiven, isWorkingData } from './plain-data';
import type { CallStep, ConfigStep } from './step';

type Variable = Pick<ConfigStep, 'name' | 'bare' | 'fallback' | 'at'>;

const MAX_NESTING = 4;
const SETTINGS_PACKAGE = /^(@nestjs\/config|env-var)$/;
const SCHEMA_PACKAGE = /^(zod|joi|yup|envalid|@t3-oss|@hapi\/joi|dotenv|@nestjs\/config)/;

function variablesOf(values: Values): Variable[] {
  const isBare = (value: Value, name: string): boolean =>
    (value.kind === 'env' && value.name === name && value.env?.length === 1) || (value.kind === 'text' && value.parts.some((part) => typeof part !== 'string' && isBare(part, name)));
  return [...new Set(values.flatMap(({ env }) => env ?? []))].map((name) => {
    const [first, ...others] = values.filter((value): value is Constant => value.kind === 'constant' && !isNullish(value) && value.env?.join() === name);
    return { name, fallback: others.length === 0 ? first?.value : undefined, bare: !first && values.some((value) => isBare(value, name)) };
  });
}

/** The variables that a value which is read comes from. An object's fields count only when they are read. */
export function configSteps(values: Values, op: Operation, frame: Frame, tested: boolean): ConfigStep[] {
  return values.some(({ env }) => env) ? variablesOf(values).map((variable) => ({ kind: 'config', op, frame, tested, ...variable })) : [];
}

/** Where a constant of the top level, or a field of an object there, is written. */
function definitionOf(flow: Flow, expr: Expr, frame: Frame, depth = 0): { module: Module; value: Expr } | undefined {
  const { module } = frame.fn;
  if (expr.kind === 'ref') {
    const [only, ...others] = expr.binding?.topLevel ? expr.binding.definitions : [];
    const value = only && others.length === 0 ? uncast(only.value) : undefined;
    return value?.kind === 'member' && depth < 4 ? definitionOf(flow, value, flow.open(module.main), depth + 1) : value && { module, value };
  }
  if (expr.kind !== 'member' || expr.name === undefined) return undefined;
  const holder = evaluate(flow, expr.object, frame).find(({ kind }) => kind === 'module' || kind === 'object');
  const found = holder?.kind === 'module' ? findExport(flow, holder.file, expr.name) : undefined;
  if (found) return found.expr.kind === 'ref' ? definitionOf(flow, found.expr, flow.open(found.module.main), depth + 1) : { module: found.module, value: found.expr };
  const property = holder?.kind === 'object' && !holder.frame.fn.parent ? holder.node.properties.findLast(({ name }) => name === expr.name) : undefined;
  return holder?.kind === 'object' && property ? { module: holder.frame.fn.module, value: property.value } : undefined;
}

/** The variables that went into a constant by a way that the evaluator does not follow: `parseLimit(process.env.LIMIT)`. */
export function derivedConfigSteps(flow: Flow, expr: Expr, op: Operation, frame: Frame): ConfigStep[] {
  const { module, value } = definitionOf(flow, expr, frame) ?? {};
  if (!module || !value || (value.kind !== 'call' && value.kind !== 'conditional' && value.kind !== 'binary')) return [];
  const isInside = ({ start, end }: Span): boolean => start >= value.start && end <= value.end;
  const variables = flow.remember<Variable[]>('derived', value, () => module.main.reads.filter(isInside).slice(0, 12).flatMap((read) => {
    const subject = read.use === 'called' && read.expr.kind === 'member' ? read.expr.object : read.expr;
    return read.use === 'called' && subject === read.expr ? [] : variablesOf(evaluate(flow, subject, flow.open(module.main)));
  }), []);
  return variables.map(({ name }) => ({ kind: 'config', op, frame, name, bare: false, tested: false }));
}

/** The variables anywhere in what is handed to a package, which reads all of it. */
function variablesIn(flow: Flow, arg: Lazy, depth: number): Variable[] {
  if ('expr' in arg && (arg.expr.kind === 'literal' || arg.expr.kind === 'function' || isWorkingData(arg.expr, arg.frame) && arg.expr.kind !== 'template' || waitsForIo(arg.expr))) return [];
  const values = force(flow, arg);
  const at: Source | undefined = 'expr' in arg ? arg.frame.at(arg.expr) : undefined;
  const nested = depth >= MAX_NESTING ? [] : values.flatMap((value): readonly Lazy[] => {
    if (value.kind === 'object' || value.kind === 'array' || value.kind === 'rest') return slotsOf(flow, value).slice(0, 40).map((slot) => slot.value);
    return value.kind === 'external' && !SCHEMA_PACKAGE.test(value.package) ? (value.last?.args ?? []) : [];
  });
  return [...variablesOf(values).map((variable) => ({ ...variable, at })), ...nested.flatMap((part) => variablesIn(flow, part, depth + 1))];
}

function setUpBy(flow: Flow, invocation: Invocation): readonly Variable[] {
  return flow.remember('set-up', invocation, () => uniqueBy((invocation.args ?? []).flatMap((arg) => variablesIn(flow, arg, 0)), ({ name }) => name), []);
}

/** The arguments, and parts of them, that are objects built somewhere else. */
function wholeObjects(written: Expr): Expr[] {
  const expr = uncast(written);
  if (expr.kind === 'object') return expr.properties.flatMap(({ value }) => wholeObjects(value));
  return expr.kind === 'ref' || expr.kind === 'member' || expr.kind === 'call' ? [expr] : [];
}

const makesClient = ({ call }: Invocation): boolean => call !== undefined && (call.isNew || !call.fn.parent || /^(create|init|connect|make|drizzle|knex|postgres)/i.test(call.name));

/** The configuration behind a call into a package: a setting or flag that it asks for, and what its client was made with. */
export function packageConfigSteps(flow: Flow, { op, frame, external, effect }: CallStep): ConfigStep[] {
  if (!external) return [];
  if (SETTINGS_PACKAGE.test(external.package) || external.path === 'Deno.env.get') {
    const isTested = /^\s*(\?\?|\|\||&&|[=!]==?|\?)/.test(op.fn.module.text.slice(op.end, op.end + 40));
    return configSteps(evaluate(flow, op, frame), op, frame, isTested);
  }
  if (readsFlag(external.package, op.name)) {
    const [name] = op.args.flatMap((arg) => onlyString(evaluate(flow, arg, frame)) ?? []);
    return name === undefined ? [] : [{ kind: 'config', op, frame, name, bare: false, tested: true, isFlag: true }];
  }
  if (SCHEMA_PACKAGE.test(external.package) || (external.package === 'global' && !effect)) return [];
  const isSetUp = makesClient({ path: '', call: op });
  const given = isSetUp || (effect && effect.kind !== 'database') ? op.args.flatMap(wholeObjects) : [];
  const own = given.filter((expr) => (expr.kind === 'call' || isGiven(expr, frame)) && !waitsForIo(expr) && evaluate(flow, expr, frame).some(({ kind }) => kind === 'object')).flatMap((expr) => variablesIn(flow, { expr, frame }, 0));
  const variables = [...invocationsOf(external).filter(makesClient).flatMap((invocation) => setUpBy(flow, invocation)), ...own];
  const shared = variables.length > 0 && isSharedClient(external.package);
  return variables.map((variable) => ({ kind: 'config', op, frame, tested: false, shared, ...variable }));
}
