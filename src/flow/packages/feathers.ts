import { filesCalling, filesNaming } from '../../index/searches';
import { defineQuery } from '../../query/define';
import type { Call } from '../../syntax/tree';
import { evaluate, force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { onlyString, union, type ApiNode, type Lazy, type Value, type Values } from '../values/value';

// Feathers keeps each service under a path: `app.use('/orders', new Orders())`, and later `app.service('orders')`.

const isOfFeathers = (value: Value): boolean => value.kind === 'external' && /^@feathersjs\/(feathers|express|koa)$/.test(value.package);

/** Feathers ignores the slashes at both ends. */
const pathOf = (values: Values): string | undefined => onlyString(values)?.replace(/^\/+|\/+$/g, '');

/** A service's file mostly exports a function that is handed the application. */
const mayBeOfApp = (method: Value): boolean => isOfFeathers(method) || (method.kind === 'unknown' && method.why === 'parameter');

const servedAt = defineQuery({ onCycle: [] }, (flow: Flow, path: string): Values => {
  const naming = new Set(filesNaming(flow, path.match(/\w+/g)?.at(-1) ?? ''));
  const registers = ({ name, callee, args: [key, service], fn }: Call): boolean =>
    name === 'use' &&
    key !== undefined &&
    service !== undefined &&
    pathOf(evaluate(flow, key, flow.open(fn))) === path &&
    flow.withoutCallerSearch(() => evaluate(flow, callee, flow.open(fn))).some(mayBeOfApp);
  const calls = filesCalling(flow, 'use').flatMap((file) => (naming.has(file) ? (flow.module(file)?.calls.filter(registers) ?? []) : []));
  // Middleware may stand on either side of the service, and options after it.
  const serviceOf = ({ args, fn }: Call): Values =>
    args
      .slice(1)
      .map((arg) => evaluate(flow, arg, flow.open(fn)))
      .find((values) => values.some(({ kind }) => kind !== 'function'))
      ?.filter(({ kind }) => kind === 'instance' || kind === 'object') ?? [];
  return union(calls.flatMap(serviceOf));
});

/** The application's own service that `app.service(path)` gives. */
export function feathersCall(flow: Flow, callee: ApiNode, args: readonly Lazy[]): Values | undefined {
  const path = args.length === 1 && callee.path.endsWith('.service') && isOfFeathers(callee) ? pathOf(force(flow, args[0])) : undefined;
  const services = path === undefined ? [] : servedAt(flow, path);
  return services.length > 0 ? services : undefined;
}
