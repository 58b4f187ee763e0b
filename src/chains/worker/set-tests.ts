// The evaluator takes any Set to be open to more. One that its file makes once, and only ever asks, decides a test:
//   const timed = new Set(timers.map(({ name }) => name));
//   if (timed.has(job.name)) …
import { force, type Flow, type Frame, type Value } from '../../flow';
import { assignedTo } from '../../syntax/expressions';
import { rootOf, uncast, withNested } from '../../syntax/names';
import type { Binding, Expr, Primitive, Region } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import { asked } from './budget';
import { entersAll, type Truth } from './truth';

const onlyAsked = new WeakMap<Binding, boolean>();

function isOnlyAsked(binding: Binding): boolean {
  const { main, exports } = binding.fn.module;
  const isIt = (expr: Expr): boolean => expr.kind === 'ref' && expr.binding === binding;
  const asks = (expr: Expr): boolean => expr.kind === 'member' && (expr.name === 'has' || expr.name === 'size');
  return remember(
    onlyAsked,
    binding,
    () =>
      ![...exports.values()].some(isIt) &&
      withNested(main).every(({ reads }) => reads.every(({ expr }) => !isIt(rootOf(expr)) || asks(expr))),
  );
}

/** The list that such a Set is made of. */
function listBehind(set: Expr): Expr | undefined {
  const [source, other] = assignedTo(set).map(uncast);
  const isSet = source?.kind === 'call' && source.isNew && source.callee.kind === 'ref' && source.name === 'Set' && !source.callee.binding;
  return isSet && !other && set.kind === 'ref' && set.binding?.topLevel && isOnlyAsked(set.binding) ? source.args[0] : undefined;
}

const constantAmong = ([value, other]: readonly Value[]): { value: Primitive } | undefined =>
  value?.kind === 'constant' && !other && !value.env ? value : undefined;

function isMember(flow: Flow, test: Expr, frame: Frame): Truth {
  const list = test.kind === 'call' && test.name === 'has' && test.callee.kind === 'member' ? listBehind(test.callee.object) : undefined;
  const key = list && test.kind === 'call' ? constantAmong(asked(flow, test.args[0], frame)) : undefined;
  if (!list || !key) return undefined;
  const top = flow.open(frame.fn.module.main);
  const [made, other] = asked(flow, list, top);
  const written = made?.kind === 'array' && made.node === uncast(list) ? made.node.elements : undefined;
  const items =
    made?.kind === 'list' && made.exact
      ? made.items.map((item) => force(flow, item))
      : written?.map((one) => (one.kind === 'spread' ? [] : asked(flow, one, top)));
  const members = items?.map(constantAmong);
  return !members || other || made?.env || members.includes(undefined) ? undefined : members.some((member) => member?.value === key.value);
}

/** Whether a region's own test holds, where such Sets decide it. */
export const verdictOfSets = (flow: Flow, region: Region, frame: Frame): Truth =>
  region.kind === 'if' ? entersAll([region], (part) => isMember(flow, part, frame)) : undefined;
