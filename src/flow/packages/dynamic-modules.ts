import { defineQuery } from '../../query/define';
import type { Class, Fn } from '../../syntax/tree';
import { callersOf } from '../contexts/callers';
import { enter, returnsOf, targetsOf } from '../eval/calls';
import type { Flow } from '../flow';
import { classValue, construct } from '../heap/classes';
import type { Frame } from '../values/frame';
import type { Instance, Value, Values } from '../values/value';
import { modulesMaking, providersVisibleIn, tokenKey } from './nest-modules';

// A dynamic module of NestJS makes its providers anew for each `register(options)`.

const runsOfModule = defineQuery({ onCycle: [] }, (flow: Flow, fn: Fn): readonly Frame[] =>
  callersOf(flow, fn).flatMap((call) => {
    const site = { call, frame: flow.open(call.fn) };
    return targetsOf(flow, call, site.frame).flatMap(({ callee, args }) =>
      callee.kind === 'function' && callee.fn === fn ? [enter(callee, args, site)] : [],
    );
  }),
);

/** A `forRoot(options)` provides what its one caller gives it. */
export const soleRunOf = (flow: Flow, fn: Fn): readonly Frame[] => (callersOf(flow, fn).length === 1 ? runsOfModule(flow, fn) : []);

/** Only a class that asks for a token can differ from one module to the next. The difference is searched for only where links need it. */
function mayDiffer(flow: Flow, { construct: made }: Class): boolean {
  const asks = made?.parameters.some(({ decorators }) => decorators.some((expr) => expr.kind === 'call' && expr.name === 'Inject'));
  return asks === true && flow.maySearch('far');
}

export const injectedInto = (flow: Flow, instance: Instance, user: Class): Instance =>
  mayDiffer(flow, instance.of.node) ? { ...instance, user, memos: new Map() } : instance;

/** One object of a class for each call of the dynamic module that lists it, where there are several. */
export function madeByModules(flow: Flow, node: Class): Instance[] {
  const made = (mayDiffer(flow, node) ? modulesMaking(flow, node) : []).flatMap((listing) =>
    listing.kind === 'object' && listing.frame.fn.parameters.length > 0
      ? runsOfModule(flow, listing.frame.fn).flatMap((run) =>
          returnsOf(flow, run)
            .filter((module) => module.kind === 'object' && module.node === listing.node)
            .map((module) => ({ ...construct(classValue(flow, node), undefined, run.call && run.caller?.at(run.call)), module })),
        )
      : [],
  );
  return made.length > 1 ? made : [];
}

/** The modules that make an object: its own, the dynamic ones that its user imports, or else all that list its class. */
export function modulesOf(flow: Flow, made: Class, self: Value | undefined): Values {
  const { module: own, user } = self?.kind === 'instance' ? self : {};
  if (own) return [own];
  const dynamic = (user ? modulesMaking(flow, user) : [])
    .flatMap((module) => providersVisibleIn(flow, module, tokenKey(classValue(flow, made))))
    .flatMap(({ module }) => (module?.kind === 'object' && module.frame.args?.length ? [module] : []));
  return dynamic.length > 0 ? dynamic : modulesMaking(flow, made);
}
