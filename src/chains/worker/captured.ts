import { constructionOf, constructionsOf, evaluate, union, type Flow, type Frame, type Values } from '../../flow';
import { CONDITION_STEPS } from '../../query/limits';
import { thisOwner } from '../../syntax/names';
import type { Call, Expr, Fn } from '../../syntax/tree';

// A handler that is written in a constructor keeps that constructor's parameters, and each `new` of the class says what they are.

const isConstructor = (fn: Fn): boolean => fn.owner?.kind === 'class' && fn.owner.construct === fn;

/** The variables behind a read whose values depend on the parameters of a constructor around it. */
export function capturedSettings(flow: Flow, subject: Expr, frame: Frame, values: Values): Values {
  const maker = thisOwner(frame.fn);
  const { owner } = maker;
  const isCaptured = values.some(({ dependsOn }) => dependsOn?.some(({ fn, self }) => fn === maker && !self));
  if (maker === frame.fn || owner?.kind !== 'class' || !isConstructor(maker) || !isCaptured) return [];
  const given = flow
    .query(() => constructionsOf(flow, owner))
    .flatMap((instance) => {
      const ask = (): Values => {
        const run = constructionOf(flow, instance).frames.get(owner);
        return run ? evaluate(flow, subject, run.descend(frame.fn)) : [];
      };
      return flow.attempt(CONDITION_STEPS, ask, 'wiring') ?? [];
    });
  return union(given).filter(({ env }) => env);
}

const REGISTERS = /^(Worker|process|work|define|consume|subscribe|run|on)$/;

/** The call, or one that it is an argument of, keeps a function to run later. */
const registers = ({ name, argumentOf }: Call): boolean => REGISTERS.test(name) || (argumentOf !== undefined && registers(argumentOf));

/** `outer` makes or registers the code of `inner`, which runs later and for many jobs. */
export function setsUp(outer: Fn, inner: Fn): boolean {
  if (isConstructor(outer)) return true;
  for (let fn: Fn | undefined = inner; fn && fn !== outer; fn = fn.parent) {
    const { call } = fn.passedTo ?? {};
    if (call ? registers(call) : fn.isReturned === true || fn.owner !== undefined) return true;
  }
  return false;
}
