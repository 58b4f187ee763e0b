// Most of what a function reads is the data that it works on. Evaluating that would take most of a walk's time, and tell nothing.
import { writesTo, type Frame } from '../../flow';
import { isSpelledAsVariable } from '../../heuristics/setting-key';
import { mayGiveSettings, namesOutside, namesSettings } from '../../heuristics/settings-name';
import { hasEffects } from '../../libraries/effects';
import { assignedTo } from '../../syntax/expressions';
import { nameOf, rootOf, thisOwner, uncast } from '../../syntax/names';
import { namesAlong, publicCallName } from '../../syntax/public-names';
import type { Call, Expr, Fn, Member } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { setsUp } from './captured';

/** Methods that only the language's own strings, arrays and numbers have. */
const BUILT_IN = new RegExp(
  `^(${[
    'map|flatMap|forEach|filter|reduce|some|every|findIndex|findLast|findLastIndex|sort|toSorted|reverse|slice|splice|concat|flat|includes|indexOf|lastIndexOf',
    'unshift|shift|pop|split|trim|trimStart|trimEnd|startsWith|endsWith|toLowerCase|toUpperCase|replaceAll|match|matchAll|substring|substr|padStart|padEnd',
    'charAt|charCodeAt|localeCompare|toString|toFixed|toISOString|getTime',
  ].join('|')})$`,
);
const PURE_GLOBAL = /^(Array|Object|Math|Number|String|Boolean|Map|Set|WeakMap|RegExp|JSON|isNaN)$/;
const PASSES_ON = /^(parse|parseAsync|safeParse|safeParseAsync|cast|validateSync|Number|String|parseInt|parseFloat|join|resolve)$/;

const MAX_ALIASES = 14;

/** Another module's object, whose `push` or `add` may be a function of the application. */
const isImported = (expr: Expr): boolean => assignedTo(expr).some((source) => rootOf(source).kind === 'import' && source.kind !== 'call');

/** An object of one of the application's classes, which the top of its file makes. */
const isSingleton = (expr: Expr): boolean =>
  expr.kind === 'ref' &&
  expr.binding?.topLevel === true &&
  assignedTo(expr).some(
    (source) => source.kind === 'call' && source.isNew && source.callee.kind === 'ref' && source.callee.binding !== undefined,
  );

const isService = (expr: Expr): boolean => isImported(expr) || isSingleton(expr) || (expr.kind === 'member' && expr.object.kind === 'this');

/** A call of the language's own, which runs nothing but its callbacks. */
export function isBuiltIn({ callee, name, use, args }: Call): boolean {
  // A collection's `find` is given a filter, and an array's a function.
  if (name === 'find' && callee.kind === 'member' && args[0]?.kind === 'function' && args[0].returns.length > 0 && use !== 'awaited')
    return true;
  const [first, second] = args;
  // An array's `sort` and `filter` are given a function, and a query's a field or an object.
  if (
    /^(sort|filter)$/.test(name) &&
    first &&
    (first.kind === 'object' || first.kind === 'literal' || (first.kind !== 'function' && use === 'awaited'))
  )
    return false;
  if (name === 'match' && first?.kind === 'object') return false;
  // Nobody waits for a string's `match` or `split`, so this is a service's method of the same name.
  if (use === 'awaited' && callee.kind === 'member' && BUILT_IN.test(name) && first?.kind !== 'function' && isService(callee.object))
    return false;
  // A set's `add` is given one value that exists already, and a date's an amount.
  if (name === 'add' && (first?.kind === 'object' || (second && second.kind !== 'literal'))) return false;
  if ((name === 'push' || name === 'add') && callee.kind === 'member' && (isImported(callee.object) || isSingleton(callee.object)))
    return false;
  if (
    callee.kind === 'member' &&
    /^(push|join|has|add)$/.test(name) &&
    use !== 'awaited' &&
    use !== 'returned' &&
    use !== 'chained' &&
    callee.object.kind !== 'this'
  )
    return true;
  const head = callee.kind === 'member' ? callee.object : callee;
  return (
    (head.kind === 'ref' && !head.binding && PURE_GLOBAL.test(head.name)) ||
    (callee.kind === 'member' && head.kind !== 'this' && BUILT_IN.test(name))
  );
}

const spoken = new WeakMap<Fn, boolean>();

/** Whether a function, or with its `main` a file, waits for something, or has a public name for settings or for anything outside. */
export function looksOutward(fn: Fn): boolean {
  return remember(
    spoken,
    fn,
    () =>
      fn.calls.some(({ use, name }) => use === 'awaited' || name === 'then') ||
      (!fn.parent && fn.module.imports.some(({ specifier }) => hasEffects(specifier.replace(/^node:/, '')))) ||
      fn.children.some(looksOutward) ||
      fn.reads.some(({ expr }) => namesAlong(expr).some(namesOutside)),
  );
}

/** A method that declares what it gives back, in a file that imports nothing, waits for nothing and has no word for configuration. */
export function onlyComputes({ owner, returnType, returns, module }: Fn): boolean {
  const givesData = returnType?.kind === 'object' || (returnType?.kind === 'keyword' && returnType.name === 'string');
  if (owner?.kind !== 'class' || !givesData || returns.length === 0) return false;
  return module.imports.length === 0 && !looksOutward(module.main);
}

const isCollection = (expr: Expr): boolean =>
  (expr.kind === 'array' && expr.elements.length === 0) || (expr.kind === 'call' && expr.isNew && /^(Weak)?(Map|Set)$/.test(expr.name));

/** `new Set(hosts)` may hold settings, where an empty one is filled as the work goes. */
const isFilled = (expr: Expr): boolean => expr.kind === 'call' && expr.args.some(({ kind }) => kind === 'call');

function isCollectionField({ name }: Member, frame: Frame): boolean {
  const { owner } = thisOwner(frame.fn);
  const member = owner?.kind === 'class' ? owner.members.find((other) => other.name === name) : undefined;
  const initial = member?.kind === 'field' ? member.fn?.returns[0]?.value : undefined;
  return member?.type?.kind === 'array' || (initial !== undefined && isCollection(initial));
}

/** A field that its object's ordinary methods change is working data. One that a constructor or a starting method sets is not. */
function isSetUp({ name }: Member, { fn }: Frame): boolean {
  const writes = writesTo(fn.module, 'this').filter(({ key }) => key?.kind === 'literal' && key.value === name);
  return (
    writes.length === 0 ||
    writes.some((write) => write.fn.owner?.kind === 'class' && (write.fn.owner.construct === write.fn || looksOutward(write.fn)))
  );
}

const isUndefined = (expr: Expr): boolean => expr.kind === 'literal' && expr.value === undefined;

/** A handler that may get one job or a batch: `Array.isArray(jobs) ? jobs : [jobs]`. */
const asksIfList = (test: Expr): boolean => test.kind === 'call' && test.name === 'isArray';

/** It gives something that is the same for all jobs, or one of several such: `limits()`, or `PLANS.find(…)`. */
function picksShared({ callee, name, args, use, isNew }: Call): boolean {
  const source =
    callee.kind === 'member' && name === 'find' && args[0]?.kind === 'function' ? callee.object : args.length === 0 ? callee : undefined;
  return !isNew && use !== 'awaited' && source?.kind === 'ref' && source.binding?.topLevel === true;
}

/** Whether an expression, or its field `name`, may be configuration, a client or a part of the job, going by how it is written. */
export function isGiven(written: Expr, frame: Frame, name?: string, depth = 0): boolean {
  const expr = uncast(written);
  const inner = (part: Expr, field?: string, at = frame): boolean => isGiven(part, at, field, depth + 1);
  if (depth > MAX_ALIASES) return false;
  switch (expr.kind) {
    case 'this':
    case 'import':
      return true;
    case 'ref': {
      const { binding } = expr;
      if (!binding) return !PURE_GLOBAL.test(expr.name);
      if (binding.topLevel) return !binding.definitions.some(({ value }) => isCollection(value) && !isFilled(value));
      return binding.definitions.length <= 3 && binding.definitions.some(({ value }) => inner(value, name));
    }
    case 'member':
      return expr.object.kind === 'this' ? !isCollectionField(expr, frame) && isSetUp(expr, frame) : inner(expr.object, expr.name);
    case 'element':
    case 'rest':
      return inner(expr.value, name);
    case 'default':
      return inner(expr.value, name) || (nameOf(uncast(expr.fallback)) === 'env' && inner(expr.fallback, name));
    case 'binary':
      return /^([=!]==?|\?\?|\|\||&&|\+)$/.test(expr.operator) && inner(expr.left, name);
    case 'conditional':
      return (isUndefined(expr.whenFalse) || asksIfList(expr.test)) && inner(expr.whenTrue, name);
    case 'unary':
      return inner(expr.operand);
    case 'template':
      return expr.parts.length <= 5 && expr.parts.some((part) => inner(part));
    case 'literal':
      return depth > 0 && typeof expr.value === 'string' && (/^\/\w/.test(expr.value) || isSpelledAsVariable(expr.value));
    case 'object':
      return (
        name !== undefined &&
        expr.properties.some((property) => (property.key ? property.name === name && inner(property.value) : inner(property.value, name)))
      );
    case 'parameter': {
      const own = frame.of(expr.fn);
      const arg = own?.args?.[expr.index];
      if (arg && name !== undefined && expr.fn !== frame.fn && setsUp(expr.fn, frame.fn)) return true;
      if (arg) return 'expr' in arg ? inner(arg.expr, name, arg.frame) : arg.values.some(({ kind }) => kind !== 'unknown');
      const { callee } = expr.fn.passedTo?.call ?? {};
      // The parameters of a constructor or a factory whose product is still running, and of a callback over something given.
      return expr.fn !== frame.fn && !callee
        ? own?.args === undefined && (setsUp(expr.fn, frame.fn) || expr.fn.children.some(({ isReturned }) => isReturned))
        : callee?.kind === 'member' && inner(callee.object);
    }
    case 'call':
      if (/^(toString|json|text|string|valid|clone)$/.test(expr.name) && expr.callee.kind === 'member') return inner(expr.callee.object);
      if (name !== undefined && picksShared(expr)) return inner(expr.callee);
      if (PASSES_ON.test(publicCallName(expr))) return expr.args.some((arg) => inner(arg, name));
      return (
        expr.use !== 'awaited' &&
        mayGiveSettings(publicCallName(expr)) &&
        (expr.args[0]?.kind === 'literal' ||
          expr.args.every((arg, index) => inner(arg) || arg.kind === 'literal' || (index > 0 && arg.kind === 'object'))) &&
        (inner(expr.callee) || (expr.args[0]?.kind === 'literal' && namesAlong(expr.callee).slice(0, -1).some(namesSettings)))
      );
    default:
      return false;
  }
}

/** Whether an expression is a collection that a function fills as it goes, or comes out of one. */
export function isWorkingData(written: Expr, frame: Frame, depth = 0): boolean {
  const expr = uncast(written);
  const inner = (part: Expr): boolean => isWorkingData(part, frame, depth + 1);
  if (depth > MAX_ALIASES || isCollection(expr)) return true;
  switch (expr.kind) {
    case 'ref': {
      const { topLevel = true, type, definitions = [] } = expr.binding ?? {};
      return !topLevel && (type?.kind === 'array' || definitions.slice(0, 2).some(({ value }) => inner(value)));
    }
    case 'object':
      return expr.properties.length === 0;
    case 'member':
      return expr.object.kind === 'this' ? depth === 0 && isCollectionField(expr, frame) : inner(expr.object);
    case 'element':
    case 'key':
    case 'default':
      return inner(expr.value);
    case 'binary':
      return inner(expr.left);
    case 'opaque':
    case 'template':
      return true;
    case 'parameter': {
      const { callee } = expr.fn.passedTo?.call ?? {};
      return callee?.kind === 'member' && inner(callee.object);
    }
    case 'call':
      return isBuiltIn(expr)
        ? expr.name === 'reduce' || (!isGiven(expr.callee, frame) && !expr.args.some((arg) => isGiven(arg, frame)))
        : expr.callee.kind === 'member' && inner(expr.callee.object);
    default:
      return false;
  }
}
