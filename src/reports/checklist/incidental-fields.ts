// Fields that a worker reads unguarded, and does its work without: they only go into a log, a job's id or an option of a request.
import { looksLikeLogging } from '../../heuristics/log-method';
import type { Chain } from '../../model/chain';
import { distinct } from '../../model/lists';
import type { Place } from '../../model/place';
import type { Report } from '../../model/report';
import { assignedTo, userOf } from '../../syntax/expressions';
import { uncast, withNested } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Expr, Fn, Read } from '../../syntax/tree';
import type { CodeTree } from './code-tree';
import { unreadableFields } from './deploy';

/** The settings of the HTTP clients for which `undefined` means the default. */
const REQUEST_OPTIONS = ['headers', 'timeout', 'signal', 'proxy', 'agent', 'maxRedirects', 'redirect', 'retry', 'responseType'];
const MOST_STEPS = 8;

interface Version {
  chain: Chain;
  report: Report;
  tree: CodeTree;
}

/** Of the fields that `chain`'s worker reads and the jobs of `other` lack. */
export function incidentalFields(chain: Chain, other: Chain, report: Report, tree: CodeTree): string[] {
  return unreadableFields(other, chain).flatMap(({ name, enforced }) => {
    const uses = enforced ? [] : readsNamed(name.split('.').at(-1) ?? name, chain, tree);
    return uses.length > 0 && uses.every(({ expr, fn }) => isIncidental(expr, fn, { chain, report, tree })) ? name : [];
  });
}

/** The worker's reads of any variable or member of that name. */
function readsNamed(word: string, { consumers, reach = {} }: Chain, tree: CodeTree): Read[] {
  const bodies = consumers.map(({ body }) => body);
  return distinct([...bodies.map(({ file }) => file), ...Object.keys(reach)]).flatMap((file) => {
    const module = tree.moduleOf(file);
    if (!module) return [];
    const own = bodies.filter((body) => body.file === file).map(({ line, endLine = line }) => [line, endLine] as const);
    const isReached = ({ line }: Place): boolean => [...own, ...(reach[file] ?? [])].some(([first, last]) => first <= line && line <= last);
    const names = (expr: Expr): boolean =>
      expr.kind === 'member' ? expr.name === word || names(expr.object) : expr.kind === 'ref' && expr.name === word;
    return withNested(module.main)
      .flatMap(({ reads }) => reads)
      .filter((read) => names(read.expr) && isReached(placeOf(module, read)));
  });
}

/** Whether each use of the variable that the value is given to passes the test. False where there is none. */
function everyUseOfVariable(value: Expr, fn: Fn, test: (read: Read) => boolean): boolean {
  const holdsValue = (expr: Expr): boolean =>
    expr.kind === 'member' ? holdsValue(expr.object) : assignedTo(expr).some((one) => uncast(one) === value);
  const uses = withNested(fn.module.main).flatMap(({ reads }) => reads.filter(({ expr }) => expr !== value && holdsValue(expr)));
  return uses.length > 0 && uses.every(test);
}

function isIncidental(expr: Expr, fn: Fn, version: Version, steps = MOST_STEPS): boolean {
  if (steps === 0) return false;
  if (isJobId(expr, fn, version)) return true;
  const user = userOf(expr, fn);
  if (!user) return everyUseOfVariable(expr, fn, (read) => isIncidental(read.expr, read.fn, version, steps - 1));
  if (user.kind === 'call') return user.callee !== expr && looksLikeLogging(user);
  const property = user.kind === 'object' ? user.properties.find(({ value }) => uncast(value) === expr) : undefined;
  if (property?.name && setsJobId(user, property.name, fn, version)) return true;
  if (REQUEST_OPTIONS.includes(property?.name ?? '') && isRequestOptions(user, fn, version)) return true;
  const holdsIt = ['template', 'object', 'array'].includes(user.kind) || (user.kind === 'binary' && user.operator === '+');
  return holdsIt && isIncidental(user, fn, version, steps - 1);
}

function isJobId(expr: Expr, fn: Fn, { report }: Version): boolean {
  const { file, line, column } = placeOf(fn.module, expr);
  return report.chains.some(({ producers }) =>
    producers.some(({ retry: { dedupeKey: key } }) => key?.file === file && key.line === line && key.column === column),
  );
}

/** The object is the options of an enqueue, and `option` gives the job its id. */
function setsJobId(object: Expr, option: string, fn: Fn, { report, tree }: Version): boolean {
  const call = userOf(object, fn);
  if (call?.kind !== 'call' || call.args.at(-1) !== object) return false;
  return report.chains.some(({ producers }) =>
    producers.some((one) => one.retry.dedupeKey?.option === option && one.file === fn.module.file && tree.callAt(one) === call),
  );
}

/** The object is only ever the last argument of a request. */
function isRequestOptions(object: Expr, fn: Fn, { chain, tree }: Version): boolean {
  const isPassed = (expr: Expr, holder: Fn): boolean => {
    const call = userOf(expr, holder);
    const last = call?.kind === 'call' ? call.args.at(-1) : undefined;
    return last !== undefined && uncast(last) === expr && chain.effects.some((one) => one.kind === 'http' && tree.callAt(one) === call);
  };
  return isPassed(object, fn) || everyUseOfVariable(object, fn, (read) => isPassed(read.expr, read.fn));
}
