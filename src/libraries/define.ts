import type { ApiCall, ApiValue } from '../flow';
import type { RetryData } from '../workspace/declaration-schema';
import { declaredPolicy } from './declared-policy';
import type { QueueBinding, ConsumerSpec, Library, ModelContext, ProducerSpec, SetupSpec, SiteRule } from './library';
import { cronSchedule } from './policy';
import { select, type Selector } from './selectors';

// A declaration is a table of access paths and selectors. This turns it into the model that the analysis reads.

interface CallData extends Omit<SiteRule<unknown>, 'read'> {
  /** A list, of which each element is a site of its own. */
  each?: Selector;
}

interface EndData extends CallData {
  queue?: Selector;
  job?: Selector;
  options?: Selector;
}

export interface ProducerData extends EndData {
  payload?: Selector;
  /** Nothing is sent until this method is called on the result. */
  commit?: string;
  /** Or this one on the receiver. */
  commitAll?: string;
  /** The method that is handed the result and sends it. The site is that call. */
  sentBy?: string;
  cron?: Selector;
  retry?: RetryData;
}

export interface ConsumerData extends EndData, Pick<ConsumerSpec, 'fetches' | 'shape'> {
  /** A method's decorator and a poller need none. */
  handler?: Selector;
  concurrency?: Selector;
  group?: Selector;
}

export interface BindingData extends CallData {
  source: Selector;
  target: Selector;
  job?: Selector;
}

export interface Declaration extends Omit<Library, 'producers' | 'consumers'> {
  /** For every rule that gives none. */
  queue?: Selector;
  prefix?: Selector;
  route?: ProducerSpec['route'];
  retry?: RetryData | ((call: ApiCall, element: ApiValue | undefined) => ProducerSpec['retry']);
  producers: readonly (ProducerData | SiteRule<ProducerSpec>)[];
  consumers: readonly (ConsumerData | SiteRule<ConsumerSpec>)[];
  /** Calls that have one of its queues get what is sent to another. */
  binds?: readonly BindingData[];
}

const selectIf = (call: ApiCall, selector: Selector | undefined, element?: ApiValue): ApiValue | undefined =>
  selector === undefined ? undefined : select(call, selector, element);

function ruleOf<Spec>({ at, from, byName, each }: CallData, read: (call: ApiCall, element?: ApiValue) => Spec | undefined): SiteRule<Spec> {
  return {
    at,
    from,
    byName,
    read: (call) =>
      each === undefined
        ? read(call)
        : select(call, each)
            .items()
            .flatMap((element) => read(call, element) ?? []),
  };
}

function endOf(
  library: Declaration,
  data: EndData,
  call: ApiCall,
  element: ApiValue | undefined,
): Pick<ProducerSpec, 'queue' | 'job' | 'options' | 'prefix' | 'route'> {
  return {
    queue: selectIf(call, data.queue ?? library.queue, element) ?? call.unknown,
    job: selectIf(call, data.job, element),
    options: selectIf(call, data.options, element),
    prefix: selectIf(call, library.prefix),
    route: library.route,
  };
}

const producerRule = (library: Declaration, data: ProducerData): SiteRule<ProducerSpec> =>
  ruleOf(data, (call, element) => {
    const { commit, commitAll, sentBy } = data;
    if (commit && call.later(commit).length === 0 && !call.escapes && !(commitAll && call.siblings(commitAll).length > 0)) return undefined;
    const retry = typeof library.retry === 'function' ? library.retry : { ...library.retry, ...data.retry };
    const cron = selectIf(call, data.cron, element);
    return {
      ...endOf(library, data, call, element),
      payload: selectIf(call, data.payload, element)?.decoded(),
      at: sentBy === undefined ? undefined : call.passedTo(sentBy),
      schedule: cron && cronSchedule(cron),
      attempts: typeof retry === 'function' ? undefined : selectIf(call, retry.attempts?.from, element),
      retry:
        typeof retry === 'function'
          ? retry(call, element)
          : (around, _queue, consumers) => declaredPolicy(retry, call, element, consumers, around),
    };
  });

const consumerRule = (library: Declaration, data: ConsumerData): SiteRule<ConsumerSpec> =>
  ruleOf(data, (call, element) => {
    const { fetches, shape } = data;
    const isOnMethod = call.node.decorates?.member !== undefined || (data.handler === undefined && fetches === undefined);
    return {
      ...endOf(library, data, call, element),
      handler: isOnMethod ? call.decorated.method : (selectIf(call, data.handler, element) ?? call.enclosing),
      fetches,
      shape,
      concurrency: selectIf(call, data.concurrency, element)?.number,
      group: selectIf(call, data.group, element)?.string,
    };
  });

const bindingRule = (data: BindingData): SiteRule<SetupSpec> =>
  ruleOf(data, (call, element) => ({
    kind: 'binds',
    name: select(call, data.target, element),
    names: [data.source, data.job].map((selector) => select(call, selector, element)),
  }));

function declaredBindings(around: ModelContext, library: string): QueueBinding[] {
  return around
    .setups('binds')
    .flatMap(({ name, names: [source, job] = [], place }) =>
      (source ? around.namesOf(source) : []).flatMap((from) =>
        around.namesOf(name).map((to) => ({ from: { library, queue: from, job: job?.string ?? null }, to: { library, queue: to }, place })),
      ),
    );
}

export function defineLibrary(declaration: Declaration): Library {
  const { queue: _queue, prefix: _prefix, route: _route, retry: _retry, binds = [], ...rest } = declaration;
  return {
    ...rest,
    producers: declaration.producers.map((rule) => ('read' in rule ? rule : producerRule(declaration, rule))),
    consumers: declaration.consumers.map((rule) => ('read' in rule ? rule : consumerRule(declaration, rule))),
    setups: [...(declaration.setups ?? []), ...binds.map(bindingRule)],
    bindings: (around) => [
      ...(declaration.bindings?.(around) ?? []),
      ...(binds.length > 0 ? declaredBindings(around, declaration.name) : []),
    ],
  };
}
