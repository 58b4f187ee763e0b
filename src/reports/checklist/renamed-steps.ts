// A durable step is known by its id, so under another id it runs again in the runs that are under way.
import type { Chain } from '../../model/chain';
import type { NamedPlace } from '../../model/place';
import type { Effect } from '../../model/worker';
import { placeOf } from '../../syntax/place';
import type { CodeComparison, Side } from './edited-code';
import { likeness } from './pair';
import { namedAt } from './phrase';
import { ask, type Question } from './question';

interface OwnStep {
  id: string;
  step: NamedPlace;
  writes: Effect[];
  /** The variable that takes its result. */
  result?: string;
  tokens: Set<string>;
}

const stepsOf = ({ idempotency = [] }: Chain): NamedPlace[] => idempotency.filter(({ kind }) => kind === 'step');

export const stepsOnlyIn = (own: Chain, other: Chain): NamedPlace[] =>
  stepsOf(own).filter(({ name }) => !stepsOf(other).some((step) => step.name === name));

/** The steps whose written id only this version has, each with its writes. */
function ownSteps(side: Side, own: Chain, other: Chain, code: CodeComparison): OwnStep[] {
  return stepsOnlyIn(own, other).flatMap((step) => {
    const call = code.differs(step.file) ? code.trees[side].callAt(step) : undefined;
    const [id] = call?.args ?? [];
    if (!call || id?.kind !== 'literal' || typeof id.value !== 'string' || !code.isOnlyInWorkspace(side, `run ${id.value}`)) return [];
    const { file, line, endLine } = placeOf(call.fn.module, call);
    const isInside = (effect: Effect): boolean =>
      [...effect.path, effect].some((at) => at.file === file && line <= at.line && at.line <= endLine);
    const writes = own.effects.filter((one) => one.writes && one.kind !== 'cache' && !one.possible && !one.onFailure && isInside(one));
    return [{ id: id.value, step, writes, result: call.home?.name, tokens: new Set(code.tokensAt(side, placeOf(call.fn.module, call))) }];
  });
}

/** A step goes, and a new one makes its write. A step that only goes does no harm: its stored result is ignored. */
export function renamedSteps(before: Chain, after: Chain, code: CodeComparison): Question[] {
  const gained = ownSteps('after', after, before, code);
  return ownSteps('before', before, after, code).flatMap((old) => {
    const isRepeat = ({ name, target }: Effect): boolean => old.writes.some((was) => was.name === name && was.target === target);
    const nearness = ({ result, tokens }: OwnStep): number =>
      Number(result !== undefined && result === old.result) + likeness(old.tokens, tokens);
    const [heir] = gained.filter(({ writes }) => writes.some(isRepeat)).sort((a, b) => nearness(b) - nearness(a));
    const write = heir?.writes.find(isRepeat);
    return heir && write ? [ask('deploy', 'review.step.renamed', { from: old.id, to: namedAt(heir.step), call: namedAt(write) })] : [];
  });
}
