import { switchValue } from '../../deployment/secrets';
import type { Flow } from '../../flow';
import { namesCredential, namesSharedSetUp, namesSwitch, namesToggle, namesValue } from '../../heuristics/variable-name';
import type { ConfigRead } from '../../model/worker';
import { isEquality, userOf } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Read } from '../../syntax/tree';
import { bindingAtRoot } from '../../syntax/uses';
import { remember } from '../../workspace/remember';
import { placeKey } from '../order';
import { connectionReads } from './connections';
import { isContained, testOf, within } from './control';
import { best } from './effects';
import { verdictOn } from './exits';
import type { Gate } from './facts';
import { failsEveryJob } from './needed';
import { isOwnDefault } from './own-default';
import { ownClientReads, setUpReads } from './package-set-up';
import { guessOver, isOnFailure, lineTo, regionsOver, reported, stepsOf, type Reach, type TraceStep } from './reach';
import type { ConfigStep } from './step';

/** A real worker reads a hundred variables, so their paths are kept shorter than an effect's. */
const MAX_PATH = 3;

/** The variable is compared with a word where it is read, as an enum is. */
function isCompared({ step: { op } }: TraceStep<ConfigStep>): boolean {
  const { fn } = op;
  const user = userOf('expr' in op ? (op as Read).expr : (op as Call), fn);
  const other = isEquality(user) ? uncast(within(op, user.left) ? user.right : user.left) : undefined;
  const isWord =
    other?.kind === 'literal'
      ? typeof other.value === 'boolean' || (typeof other.value === 'string' && other.value !== '')
      : other?.kind === 'member';
  return isWord || fn.regions.some((region) => region.kind === 'case' && region.subject.end === op.end);
}

export function kindOf(name: string, reads: readonly TraceStep<ConfigStep>[]): ConfigRead['kind'] {
  if (reads.some(({ step }) => step.isFlag)) return 'flag';
  if (namesCredential(name)) return 'credential';
  const isChoice = reads.some(
    (read) =>
      (isCompared(read) && !read.step.ofClient) ||
      read.step.picksDriver === true ||
      (typeof read.step.fallback === 'boolean' && !namesValue(name)),
  );
  return isChoice || namesSwitch(name) ? 'switch' : 'variable';
}

const isClosedWithout = ({ env, closes }: Gate, name: string): boolean => env.join() === name && closes(new Map()) === true;

/** The value was worked out when its file was loaded, and not in the job. */
function isFromStartUp({ step: { op, at, place, tested } }: TraceStep<ConfigStep>): boolean {
  if (at) return !at.module.main.children.some((fn) => within(at.span, fn));
  const isOwnCheck = tested && op.fn.throws.length > 0;
  return place !== undefined || ('expr' in op && bindingAtRoot((op as Read).expr)?.topLevel === true && !isOwnCheck);
}

/** What a walk reads, one entry for each name. All are marked as the worker's. */
export function configOf(flow: Flow, reach: Reach, gates: readonly Gate[] = []): ConfigRead[] {
  const byName = new Map<string, TraceStep<ConfigStep>[]>();
  const found = [
    ...stepsOf(reach, 'config'),
    ...setUpReads(flow, reach),
    ...ownClientReads(flow, reach),
    ...connectionReads(flow, reach),
    ...gates.flatMap(({ reads }) => reads ?? []),
  ];
  for (const read of found) remember(byName, read.step.name, () => []).push(read);
  const isSure = (read: TraceStep): boolean =>
    !read.possible &&
    !isOnFailure(read) &&
    !regionsOver(read).some(
      ({ region, at }) => testOf(region) && !(region.kind === 'if' && region.afterExit) && verdictOn(flow, region, at.step.frame).env,
    );
  // A check at the top of a file stops the process, wherever the job then reads the value.
  const isCheckedAtStart = (read: TraceStep<ConfigStep>): boolean => read.step.checkedAtLoad === true || isFromStartUp(read);
  const isEnforced = (read: TraceStep<ConfigStep>): boolean => isCheckedAtStart(read) || failsEveryJob(flow, read, reach);
  const throwsAt = ({ place }: Gate): boolean =>
    stepsOf(reach, 'throw').some((thrown) => {
      const { fn, region } = thrown.step.op;
      const test = region && fn.module.file === place.file ? testOf(region) : undefined;
      return test !== undefined && placeKey(placeOf(fn.module, test)) === placeKey(place) && failsEveryJob(flow, thrown, reach, region);
    });
  const isNeeded = (read: TraceStep<ConfigStep>): boolean =>
    isCheckedAtStart(read)
      ? !read.possible
      : (read.step.tested ? !read.via || isSure(read.via) : isSure(read)) && !read.possible && !isContained(read);
  return [...byName].flatMap(([name, all]): ConfigRead[] => {
    const reads = all.slice(0, 40);
    const kind = kindOf(name, reads);
    const bare = reads.filter(({ step }) => step.bare);
    const stops = kind !== 'switch' && bare.length > 0 && gates.some((gate) => isClosedWithout(gate, name));
    const demanding = reads.filter(({ step }) => step.demanded);
    // However many reads come first, one whose check runs at start-up settles it.
    const candidates = [...demanding.filter(isCheckedAtStart).filter(isNeeded), ...demanding.slice(0, 4)].slice(0, 4).filter(isNeeded);
    const enforcing = candidates.find(isEnforced);
    const demanded = enforcing ?? candidates[0];
    const isOptional = (kind === 'switch' && (reads.some(isCompared) || namesToggle(name))) || reads.some(({ step }) => step.tested);
    const needed = demanded ?? (isOptional ? undefined : bare.slice(0, 4).find(isSure));
    const required = stops || needed !== undefined;
    const rank = (read: TraceStep<ConfigStep>): number => lineTo(read).length + (read.possible ? 100 : 0) + (read.step.guess ? 200 : 0);
    const shown = needed ?? best(reads, 1, rank)[0];
    const fallback =
      kind === 'switch'
        ? reads.find(({ step }) => step.fallback !== undefined && step.fallback !== null && isOwnDefault(step.fallbackAt))?.step.fallback
        : undefined;
    if (!shown) return [];
    const guess = shown.step.guess ?? guessOver(shown);
    // Spreading it into a new object takes many times as long, and a large application has thousands of these.
    return [
      Object.assign(reported(shown, MAX_PATH), {
        ...(guess && { guess, possible: true }),
        name,
        side: 'worker' as const,
        kind,
        required,
        enforced:
          enforcing !== undefined ||
          (required && gates.some((gate) => gate.throws && isClosedWithout(gate, name) && throwsAt(gate))) ||
          undefined,
        readByWeb: false,
        shared: namesSharedSetUp(name) || reads.every(({ step }) => step.shared) || undefined,
        default: fallback === undefined ? undefined : switchValue(name, String(fallback)),
      }),
    ];
  });
}
