import { tagsOf, type ApiNode, type Flow, type Frame } from '../../flow';
import type { Exit } from '../../model/worker';
import { assignedTo } from '../../syntax/expressions';
import { rootOf, uncast } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Expr, Fn } from '../../syntax/tree';
import { quoteOf } from '../quote';
import { asked } from './budget';
import { chainTo } from './call-effects';
import { chainEnd } from './call-steps';
import type { Exits } from './exits';
import type { Gate } from './facts';
import { calleeName, lineTo, reported } from './reach';
import type { ReachedCall } from './work';

// ts-pattern's `match(value).with(pattern, callback).otherwise(callback)` is a `switch` whose cases are functions.

/** The evaluator does not go to the end of a very long chain, so there the import that the chain starts at tells. */
export function isMatchBranch({ name, callee }: Call, external: ApiNode | undefined): boolean {
  if (!/^(with|when|otherwise)$/.test(name)) return false;
  const sources = assignedTo(rootOf(callee)).map(rootOf);
  return external?.package === 'ts-pattern' || sources.some((source) => source.kind === 'import' && source.specifier === 'ts-pattern');
}

function callbackOf({ args }: Call): Fn | undefined {
  const last = args.at(-1);
  return last?.kind === 'function' ? last : undefined;
}

const doesNothing = (fn: Fn | undefined): boolean =>
  fn?.throws.length === 0 &&
  fn.calls.every(({ use, name }) => use === 'dropped' || name === 'resolve' || /^(log|debug|info|warn)$/.test(name));

/** The branch that runs, where the subject and the patterns before it are plain values. Undefined where that cannot be told. */
function branchTaken(flow: Flow, subject: Expr, branches: readonly Call[], frame: Frame): Call | undefined {
  const [value, other] = asked(flow, subject, frame);
  if (other || (value?.kind !== 'constant' && value?.kind !== 'env')) return undefined;
  for (const branch of branches) {
    const patterns = branch.args.slice(0, -1).map(uncast);
    if (branch.name === 'when' || patterns.some(({ kind }) => kind !== 'literal')) return undefined;
    const isEqual = (pattern: Expr): boolean =>
      pattern.kind === 'literal' && pattern.value === (value.kind === 'constant' ? value.value : undefined);
    if (branch.name === 'otherwise' || patterns.some(isEqual)) return branch;
  }
  return undefined;
}

/** The branches that do nothing, beside the one that has the effect, in a match that variables decide. */
export function idleBranches(flow: Flow, effect: ReachedCall, principal: readonly ReachedCall[]): Exits[] {
  return lineTo(effect).flatMap(({ via }): Exits[] => {
    if (!via || !isMatchBranch(via.step.op, via.step.external)) return [];
    const { op, frame } = via.step;
    const chain = chainTo(chainEnd(op));
    const subject = chain[0]?.args[0];
    const branches = chain.filter((call) => isMatchBranch(call, via.step.external));
    const env = subject && tagsOf(asked(flow, subject, frame)).env;
    const isUnder = (call: ReachedCall, among: readonly Call[]): boolean =>
      lineTo(call).some(({ step }) => among.some((one) => one === step.op));
    if (!subject || !env || !principal.every((call) => isUnder(call, branches))) return [];
    const idle = branches.filter((branch) => doesNothing(callbackOf(branch)) && !principal.some((call) => isUnder(call, [branch])));
    const { module } = op.fn;
    const compared = (branch: Call, operator: string): string =>
      `${quoteOf(module, subject, 100)} ${operator} ${quoteOf(module, branch.args[0] ?? branch, 100)}`;
    const conditionOf = (branch: Call): string =>
      branch.name === 'otherwise'
        ? branches
            .filter((one) => one !== branch)
            .slice(0, 3)
            .map((one) => compared(one, '!=='))
            .join(' && ')
        : compared(branch, '===');
    const closes: Gate['closes'] = (values) => {
      const other = values.size > 0 ? flow.assuming(values) : flow;
      const taken = branchTaken(other, subject, branches, other === flow ? frame : other.open(op.fn));
      return taken && idle.includes(taken);
    };
    const byDefault = branchTaken(flow, subject, branches, frame);
    const exits = idle.map((branch): Exit => ({
      ...reported(via),
      ...placeOf(module, callbackOf(branch) ?? branch),
      kind: 'return',
      condition: conditionOf(branch),
      env: [...env],
      byDefault: branch === byDefault || undefined,
    }));
    const gate = { place: placeOf(module, subject), env, throws: false, effect: calleeName(effect.step.op), closes };
    return [{ exits, gates: via.possible ? [] : idle.slice(0, 1).map((branch) => ({ ...gate, condition: conditionOf(branch) })) }];
  });
}
