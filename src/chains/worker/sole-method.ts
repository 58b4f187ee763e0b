import { classValue, construct, memberOf, type Flow, type FunctionValue } from '../../flow';
import { guessSoleMethod, isParticularName } from '../../heuristics/unique-method';
import { filesDeclaring } from '../../index/side-searches';
import { defineQuery } from '../../query/define';
import type { Call } from '../../syntax/tree';
import { sharedFrame } from './runs';
import type { Run } from './step';

/** An interface, and the callers of a function of the same name, may spell it too. */
const MAX_FILES = 4;

const soleMethodNamed = defineQuery({ onCycle: undefined }, (flow: Flow, name: string): FunctionValue | undefined => {
  const files = filesDeclaring(flow, name);
  const [owner, other] = (files.length > MAX_FILES ? [] : files)
    .flatMap((file) => flow.module(file)?.classes ?? [])
    .filter(({ members }) => members.some((member) => member.name === name && member.fn && !member.isStatic && !member.isPrivate));
  const methods =
    owner && !other ? flow.withoutCallerSearch(() => memberOf(flow, construct(classValue(flow, owner), undefined), name)) : [];
  return methods.find((method) => method.kind === 'function');
});

/** For a call on an object that could not be followed: the one method of the application that has its name. */
export function soleMethodRuns(flow: Flow, { callee, name, fn }: Call): Run[] {
  const method = callee.kind === 'member' && isParticularName(name) ? soleMethodNamed(flow, name) : undefined;
  return method && method.fn !== fn
    ? [{ frame: sharedFrame(flow, method), possible: true, isCallback: false, guess: guessSoleMethod(name) }]
    : [];
}
