import { switchValue } from '../../deployment/secrets';
import type { Flow } from '../../flow';
import { looksSecret } from '../../model/secrets';
import type { ConfigRead } from '../../model/worker';
import { remember } from '../../workspace/remember';
import { isOnFailure, testOf } from './control';
import { best } from './effects';
import { verdictOn } from './exits';
import type { Gate } from './facts';
import { setUpReads } from './package-set-up';
import { lineTo, regionsOver, reported, stepsOf, type Reach, type TraceStep } from './reach';
import type { ConfigStep } from './step';

/** A real worker reads a hundred variables, so their paths are kept shorter than an effect's. */
const MAX_PATH = 3;
const SWITCH_NAME = /(^|_)(ENABLED?|DISABLED?|DRY_?RUN)(_|$)|(^|_)(IS|USE|SKIP|ALLOW)_|_(MODE|DRIVER|PROVIDER|TRANSPORT|BACKEND|ENV)$/;
const VALUE_NAME = /_(URL|URI|HOST|PORT|ID|BUCKET|PATH|DIR|FOLDER|ENDPOINT|ADDRESS|EMAIL|USER|NAME|REGION|ARN|DOMAIN|PREFIX)S?$/;
const SHARED_NAME = /^(DATABASE|DB|PG|POSTGRES|MYSQL|MONGO(DB)?|CLICKHOUSE|REDIS|LOG|OTEL|SENTRY|DD)_|^(NODE_ENV|DEBUG)$/;

/** The variable is compared with a word where it is read, as an enum is. */
function isCompared({ step: { op } }: TraceStep<ConfigStep>): boolean {
  const { fn } = op;
  return (
    /^\s*[=!]==?\s*(['"`]\w|true|false|[A-Z])/.test(fn.module.text.slice(op.end, op.end + 12)) ||
    fn.regions.some((region) => region.kind === 'case' && region.subject.end === op.end)
  );
}

export function kindOf(name: string, reads: readonly TraceStep<ConfigStep>[]): ConfigRead['kind'] {
  if (reads.some(({ step }) => step.isFlag)) return 'flag';
  if (looksSecret(name, '') && !/_(TTL|SECONDS|MS|EXPIRES_IN|URL|LENGTH|SIZE|LIMIT|TOKENS)$/.test(name)) return 'credential';
  const isChoice = reads.some(
    (read) => isCompared(read) || read.step.picksDriver === true || (typeof read.step.fallback === 'boolean' && !VALUE_NAME.test(name)),
  );
  return isChoice || SWITCH_NAME.test(name) ? 'switch' : 'variable';
}

/** What a walk reads, one entry for each name. All are marked as the worker's. */
export function configOf(flow: Flow, reach: Reach, gates: readonly Gate[] = []): ConfigRead[] {
  const byName = new Map<string, TraceStep<ConfigStep>[]>();
  const found = [...stepsOf(reach, 'config'), ...setUpReads(flow, reach), ...gates.flatMap(({ reads }) => reads ?? [])];
  for (const read of found) remember(byName, read.step.name, () => []).push(read);
  const isSure = (read: TraceStep<ConfigStep>): boolean =>
    !read.possible &&
    !isOnFailure(read) &&
    !regionsOver(read).some(
      ({ region, at }) => testOf(region) && !(region.kind === 'if' && region.afterExit) && verdictOn(flow, region, at.step.frame).env,
    );
  return [...byName].flatMap(([name, all]): ConfigRead[] => {
    const reads = all.slice(0, 40);
    const kind = kindOf(name, reads);
    const bare = reads.filter(({ step }) => step.bare);
    const stops =
      kind !== 'switch' && bare.length > 0 && gates.some(({ env, closes }) => env.join() === name && closes(new Map()) === true);
    const needed =
      (kind === 'switch' && reads.some(isCompared)) || reads.some(({ step }) => step.tested) ? undefined : bare.slice(0, 4).find(isSure);
    const rank = (read: TraceStep): number => lineTo(read).length + (read.possible ? 100 : 0);
    const shown = needed ?? best(reads, 1, rank)[0];
    const fallback =
      kind === 'switch' ? reads.find(({ step }) => step.fallback !== undefined && step.fallback !== null)?.step.fallback : undefined;
    if (!shown) return [];
    // Spreading it into a new object takes many times as long, and a large application has thousands of these.
    return [
      Object.assign(reported(shown, MAX_PATH), {
        name,
        side: 'worker' as const,
        kind,
        required: stops || needed !== undefined,
        readByWeb: false,
        shared: SHARED_NAME.test(name) || reads.every(({ step }) => step.shared) || undefined,
        default: fallback === undefined ? undefined : switchValue(name, String(fallback)),
      }),
    ];
  });
}
