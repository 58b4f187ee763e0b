import { invoke, type CallSite } from '../eval/calls';
import { force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { elementsOf } from '../heap/collections';
import { each, known, listOf, unknown, type ApiNode, type Lazy, type Values } from '../values/value';

// Calls that give back what they are given, or the result of the work that they are given: retries, time limits, locks and spans.
// A connection is often opened inside one of them. Each pattern is held against `package path`.

/** These run the function among their arguments, and give its result. */
const RUNS_WORK = new RegExp(
  `^(${[
    '(p-retry|async-retry|promise-retry|exponential-backoff|retry-as-promised|ts-retry-promise|ts-retry|@epic-web/remember) \\w*',
    '(radash|radashi|es-toolkit|@lifeomic/attempt) retry',
    '(global Promise\\.|bluebird (Promise\\.)?)try',
    'async-mutex .*\\.runExclusive',
    'cockatiel .*\\.execute',
    '@opentelemetry/api .*\\.(startActiveSpan|with)',
    '@sentry/\\w+ (startSpan|withScope|withIsolationScope)',
    'inngest .*\\bstep\\.run',
    'async_hooks AsyncLocalStorage\\(\\)\\.run',
  ].join('|')})$`,
);

const GIVES_FIRST = /^((p-timeout|nullthrows|auto-bind) |bluebird (Promise\.)?(resolve|promisifyAll))$/;

/** What a call gives, if it is one of those. */
export function passThroughCall(flow: Flow, callee: ApiNode, args: readonly Lazy[], site?: CallSite): Values | undefined {
  const [first] = args;
  const called = `${callee.package} ${callee.path}`;
  if (!first) return undefined;
  if (RUNS_WORK.test(called)) {
    const work = args.map((arg) => force(flow, arg)).find((values) => values.some(({ kind }) => kind === 'function'));
    return work && each(work, (callback) => invoke(flow, callback, [], site));
  }
  if (GIVES_FIRST.test(called)) return force(flow, first);
  switch (called) {
    case 'global Promise.race':
    case 'global Promise.any':
      return each(force(flow, first), (list) => elementsOf(flow, list, site?.frame));
    case 'await-to-js ':
    case 'await-to-js to':
      return [listOf([known([unknown(site?.frame.at(site.call))]), first], true)];
    default:
      return undefined;
  }
}
