import { parameterAt } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import type { Call, Expr, Module, Write } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import type { CallEdge } from '../contexts/lifting';
import { enter, targetsOf } from '../eval/calls';
import type { Flow } from '../flow';
import type { Frame } from '../values/frame';
import { writesTo } from './stores';

/** A write to a parameter that holds a collection, as in `addRoutes(table)`. `edges` are the calls that hand it there, outermost first. */
export interface Filler {
  write: Write;
  edges: readonly CallEdge[];
  frame: Frame;
}

interface Argument {
  call: Call;
  arg: Expr;
}

const callsByArgument = new WeakMap<Module, Map<string, Argument[]>>();

/** The calls in a file that are given a variable of this name, bar those of globals. */
function callsGiven(module: Module, name: string): readonly Argument[] {
  const index = remember(callsByArgument, module, () => {
    const byName = new Map<string, Argument[]>();
    for (const call of module.calls) {
      const root = rootOf(call.callee);
      if (call.isNew || (root.kind === 'ref' && !root.binding)) continue;
      for (const arg of call.args) {
        const given = uncast(arg);
        if (given.kind === 'ref') remember(byName, given.name, () => []).push({ call, arg });
      }
    }
    return byName;
  });
  return index.get(name) ?? [];
}

/** The writes to a variable's collection by the functions that it is handed to, and by those that they hand it on to. */
export function fillersOf(flow: Flow, home: Frame, name: string, isIt: (expr: Expr) => boolean, above: readonly CallEdge[] = []): Filler[] {
  const calls = callsGiven(home.fn.module, name).filter(({ arg }) => isIt(uncast(arg)));
  if (calls.length === 0 || !flow.maySearch()) return [];
  return calls.flatMap(({ call, arg }) => {
    const frame = home.descend(call.fn);
    return targetsOf(flow, call, frame).flatMap(({ callee, args }): Filler[] => {
      if (callee.kind !== 'function' || above.some(({ target }) => target === callee.fn)) return [];
      const { fn } = callee;
      const run = enter(callee, args, { call, frame });
      const index = run.args?.findIndex((given) => 'expr' in given && given.expr === arg) ?? -1;
      const parameter = fn.parameters[index];
      if (!parameter || parameter.rest) return [];
      if (!flow.allows('passers', above.length + 1, frame.at(call))) return [];
      const isParameter = (expr: Expr): boolean => parameterAt(expr)?.fn === fn && parameterAt(expr)?.index === index;
      const edges = [...above, { call, target: fn }];
      const writes = writesTo(fn.module, parameter.name).filter(({ target }) => isParameter(target));
      return [
        ...writes.map((write) => ({ write, edges, frame: run.descend(write.fn) })),
        ...fillersOf(flow, run, parameter.name, isParameter, edges),
      ];
    });
  });
}
