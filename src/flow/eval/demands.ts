import { regionsOf, uncast } from '../../syntax/names';
import type { Definition, Expr, Region } from '../../syntax/tree';
import type { Flow } from '../flow';
import type { Frame } from '../values/frame';
import { tag, type Values } from '../values/value';
import { decide, decideRegion } from './conditions';

// Code demands a variable where it throws for that variable's absence alone: `if (!value) throw new Error(…)`.

/** The tests of which any one is enough to give `test` this outcome. */
function reasonsFor(written: Expr, outcome: boolean): Expr[] {
  const test = uncast(written);
  return test.kind === 'binary' && test.operator === (outcome ? '||' : '&&')
    ? [...reasonsFor(test.left, outcome), ...reasonsFor(test.right, outcome)]
    : [test];
}

function demandedBy(flow: Flow, { region }: Definition, frame: Frame): readonly string[] {
  // An earlier check that throws too is no way out.
  const followsThrow = (around: Region): boolean =>
    around.kind === 'if' &&
    around.afterExit === true &&
    frame.fn.throws.some((other) => other.region?.kind === 'if' && !other.region.afterExit && other.region.test === around.test);
  const regions = regionsOf(region).filter((around) => !followsThrow(around));
  const reasons: string[][] = [];
  for (const around of regions) {
    if (around.kind !== 'if') return [];
    const { holds, env } = decideRegion(flow, around, frame);
    if (holds !== true) return [];
    if (!env) continue;
    const verdicts = reasonsFor(around.test, around.holds).map((test) => decide(flow, test, frame));
    const names = verdicts.flatMap((verdict) => (verdict.holds === around.holds && verdict.env?.length === 1 ? verdict.env : []));
    if (names.length === 0) return [];
    reasons.push(names);
  }
  const [first = [], ...others] = reasons;
  return first.filter((name) => others.every((names) => names.includes(name)));
}

/** The variables without which a run throws. */
export function demandsOf(flow: Flow, frame: Frame): readonly string[] {
  const { throws } = frame.fn;
  if (throws.length === 0) return [];
  return flow.db.memo<unknown, readonly string[]>(frame.memos, 'demands', () => throws.flatMap((op) => demandedBy(flow, op, frame)), []);
}

/** Marks what a run has checked in the values that it gives. */
export function withDemands(flow: Flow, values: Values, frame: Frame): Values {
  if (frame.fn.throws.length === 0 || !values.some(({ env }) => env)) return values;
  const names = demandsOf(flow, frame);
  // A reader that can throw, and is told not to for this variable: `setting('PROXY', { required: false })`.
  const isExcused = (frame.args?.length ?? 0) > 1;
  return values.map((value) => {
    if (value.kind !== 'env') {
      const demands = value.env?.filter((name) => names.includes(name)) ?? [];
      return demands.length > 0 ? tag(value, { env: value.env, demands }) : value;
    }
    return names.includes(value.name)
      ? tag(value, { env: value.env, demands: [value.name] })
      : isExcused
        ? { ...value, optional: true }
        : value;
  });
}
