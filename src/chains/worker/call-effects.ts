import {
  each,
  evaluate,
  force,
  invocationsOf,
  memberOf,
  onlyString,
  patternOf,
  type ApiNode,
  type Flow,
  type Frame,
  type Values,
} from '../../flow';
import { guessClient } from '../../heuristics/client-shape';
import { namesAnyTable, namesRequest } from '../../heuristics/effect-words';
import { filesImportingPackage } from '../../index/module-graph';
import { effectOf, hasEffects, idleOptionsOf, type EffectCall, type EffectMatch } from '../../libraries/effects';
import { assignedTo, subexpressionsOf } from '../../syntax/expressions';
import { nameOf, rootOf, uncast } from '../../syntax/names';
import { namesAlong } from '../../syntax/public-names';
import type { Call, Expr, Property } from '../../syntax/tree';
import { contains } from '../../syntax/uses';
import { asked } from './budget';
import { chainEnd, isAwaited, PROMISE_METHOD } from './call-steps';
import { isBuiltIn, isGiven } from './plain-data';
import { givesStatement, spelling } from './statements';

// Puts a call into the form in which the catalogue of effects, or failing that a guess, can judge it.

/** The calls that are chained in one expression up to this one, first to last. */
export function chainTo(call: Call): Call[] {
  const receiver = uncast(call.callee.kind === 'member' ? call.callee.object : call.callee);
  return receiver.kind === 'call' && receiver.use === 'chained' ? [...chainTo(receiver), call] : [call];
}

/** A variable that is set once, to something that is written out. */
const isWrittenOut = (expr: Expr): boolean =>
  assignedTo(expr).length === 1 && assignedTo(expr).every(({ kind }) => kind === 'literal' || kind === 'template' || kind === 'object');

/** Its result gets a name, and its function only ever calls methods on that. */
function isKept({ use, argumentOf, home, fn }: Call): boolean {
  if (use !== 'value' || argumentOf || home?.kind !== 'variable') return false;
  const uses = fn.reads.filter(({ expr }) => nameOf(rootOf(expr)) === home.name);
  return (
    uses.length > 0 &&
    uses.every((read) => read.use === 'called' && read.expr.kind === 'member' && !PROMISE_METHOD.test(read.expr.name ?? ''))
  );
}

/** The parts of a query that pick its records or its result's fields, and say nothing of what it writes. */
function filtersOf(chain: readonly Call[], properties: readonly Property[]): Expr[] {
  const picksFirst = ({ name, args }: Call): boolean =>
    /where/i.test(name) || (args.length > 1 && /^(updateOne|updateMany|findOneAndUpdate)$/.test(name));
  return [
    ...properties.flatMap(({ name = '', value }) => (/^(where|select|include)$/.test(name) ? [value] : [])),
    ...chain.filter(picksFirst).flatMap(({ args }) => args.slice(0, 1)),
  ].flatMap((filter) => [filter, ...assignedTo(filter)]);
}

function shapeOf(flow: Flow, call: Call, frame: Frame, extraNames: readonly string[]): Omit<EffectCall, 'package' | 'path'> {
  const chain = chainTo(call).filter(({ isNew }) => !isNew);
  const args = chain.flatMap((link) => link.args);
  let found: { values: Values; parts: Expr[] } | undefined;
  const given = (): { values: Values; parts: Expr[] } => {
    if (found) return found;
    const values = args
      .slice(0, 2)
      .flatMap((arg) => (isWrittenOut(arg) || isGiven(arg, frame) || givesStatement(uncast(arg), frame) ? asked(flow, arg, frame) : []));
    const objects = values.flatMap((value) => (value.kind === 'object' ? [value.node] : []));
    return (found = { values, parts: subexpressionsOf(...args, ...args.flatMap(assignedTo), ...objects) });
  };
  const properties = (): Property[] => given().parts.flatMap((part) => (part.kind === 'object' ? part.properties : []));
  const termOf = (expr: Expr): string => (expr.kind === 'literal' ? String(expr.value) : (namesAlong(expr).at(-1) ?? '*'));
  const subjectIn = (expr: Expr): string => {
    const values = expr.kind === 'literal' || !isGiven(expr, frame) ? [] : asked(flow, expr, frame);
    return (
      (values.length === 1 ? onlyString(values) : undefined) ??
      (expr.kind !== 'literal' && namesAnyTable(termOf(expr)) ? '*' : termOf(expr))
    );
  };
  return {
    names: [...chain.map(({ name, callee }) => (callee.kind === 'ref' ? '' : name)), ...extraNames],
    receiver: namesAlong(call.callee),
    isRequest:
      (chainEnd(call).use === 'awaited' || (isAwaited(call) && namesRequest(call.name))) && !args.some(({ kind }) => kind === 'function'),
    result: call.use === 'dropped' ? 'dropped' : isKept(call) ? 'kept' : undefined,
    strings: () => [...given().values.map(patternOf), ...given().parts.map(spelling)].filter((text) => text !== '*' && text !== ''),
    keys() {
      const filters = filtersOf(chain, properties());
      return properties().flatMap(({ name, value }) =>
        filters.some((filter) => filter !== value && contains(filter, value)) ? [] : (name ?? []),
      );
    },
    option: (wanted) =>
      properties()
        .filter(({ name }) => name === wanted)
        .flatMap(({ value }) => [value, ...assignedTo(value)].filter(({ kind }) => kind === 'literal' || kind === 'member'))
        .map(wanted === 'method' ? termOf : subjectIn),
    hidesMethod() {
      if (call.callee.kind === 'member' && call.callee.name === undefined) return true;
      const [first, second] = (chain[0]?.args ?? []).filter((arg) => uncast(arg).kind !== 'function');
      const options = second ?? (call.name === 'request' || (first && uncast(first).kind === 'object') ? first : undefined);
      const written = options ? [uncast(options), ...assignedTo(uncast(options))].find((part) => part.kind === 'object') : undefined;
      if (!written)
        return options !== undefined && options.kind !== 'function' && options.kind !== 'literal' && options.kind !== 'template';
      const method = written.properties.findLast(({ name, key }) => name === 'method' || !key);
      return method !== undefined && method.value.kind !== 'literal';
    },
    subjectOf(methods) {
      const isNaming = ({ name, callee, args: [first] }: Call): boolean =>
        methods.includes(name) || (methods.includes('') && callee.kind === 'ref' && first?.kind === 'literal');
      const [first] = chain.find(isNaming)?.args ?? [];
      return first && subjectIn(first);
    },
  };
}

/** What is chained on it only works on its result: a promise's `then`, or the `toString` of `readFileSync(path).toString()`. */
const givesResult = ({ name, then }: Call): boolean =>
  then !== undefined && (PROMISE_METHOD.test(then.name) || (name.endsWith('Sync') && isBuiltIn(then)));

export const endsChain = (call: Call): boolean =>
  (call.use !== 'chained' || givesResult(call)) && !call.isNew && !PROMISE_METHOD.test(call.name);

/** `{ query: Model.query() }` hands a builder on. The calls that go on with it are the effects. */
const handsBuilderOn = ({ name, args, use, argumentOf, home }: Call): boolean =>
  name === 'query' && args.length === 0 && use === 'value' && !argumentOf && home?.kind === 'property';

/** The client was made to send nothing, whatever the environment: a mail transport that only renders. */
export function isIdle(flow: Flow, client: ApiNode): boolean {
  return idleOptionsOf(client.package).some((name) => {
    const values = each(force(flow, client.last?.args?.[0]), (options) => memberOf(flow, options, name));
    return values.length > 0 && values.every((value) => value.kind === 'constant' && value.value === true && !value.env);
  });
}

/** A method of a record that Objection has loaded, or of something that it holds. The ORM's own all start with `$`. */
export function isOfRecord(client: ApiNode): boolean {
  const loaded = client.package === 'objection' ? invocationsOf(client).find(({ call }) => call?.use === 'awaited') : undefined;
  return loaded !== undefined && !/transaction/i.test(loaded.path) && !/\$|query/i.test(client.path.slice(loaded.path.length));
}

/** What a call into a package does. */
export function packageEffect(flow: Flow, call: Call, frame: Frame, client: ApiNode): EffectMatch | undefined {
  const { package: from, path } = client;
  if (!endsChain(call) || !hasEffects(from) || handsBuilderOn(call) || isOfRecord(client) || isIdle(flow, client)) return undefined;
  const [first] = call.args;
  const commands = call.name === 'send' && first && from.startsWith('@aws-sdk/') ? evaluate(flow, first, frame) : [];
  const command = commands.flatMap((value) => (value.kind === 'external' ? (/(\w+Command)\(\)$/.exec(value.path)?.[1] ?? []) : []));
  const imported = call.callee.kind === 'ref' ? [/[\w$]+$/.exec(path)?.[0] ?? from.replace(/.*[/-]/, '')] : [];
  // A chain that starts at an imported function: `post(url).send(body)`.
  const chain = chainTo(call);
  const start = chain.length > 1 && chain[0]?.callee.kind === 'ref' ? invocationsOf(client)[chain.length - 2]?.path : undefined;
  const verb = /^(post|put|patch|delete|get)\(\)$/.exec(start ?? '')?.[1] ?? [];
  return effectOf({ ...shapeOf(flow, call, frame, [...command, ...imported].concat(verb)), package: from, path });
}

/** What a call does if its object, which could not be followed or is of a `strange` package, is the client that it looks like. */
export function guessedEffect(flow: Flow, call: Call, frame: Frame, strange?: ApiNode): EffectMatch | undefined {
  if (!endsChain(call) || call.callee.kind !== 'member') return undefined;
  const shape = shapeOf(flow, call, frame, []);
  const client = guessClient({ ...shape, package: strange?.package, uses: (name) => filesImportingPackage(flow, name).length > 0 });
  const effect = client && effectOf({ ...shape, package: client.package, path: `().${shape.receiver.join('.')}` });
  return effect && { ...effect, guess: client.guess };
}
