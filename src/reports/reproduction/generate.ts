import { dirname, relative, resolve, sep } from 'node:path';
import { libraryNamed } from '../../libraries';
import { libraryTitle } from '../../libraries/titles';
import type { Chain, Consumer } from '../../model/chain';
import { distinct, uniqueBy } from '../../model/lists';
import { message } from '../../model/message';
import type { DeclaredField } from '../../model/report';
import type { RetryPolicy } from '../../model/retry';
import type { Translate } from '../../model/translate';
import type { ConfigRead } from '../../model/worker';
import type { Group } from '../../records/explain';
import { payloadDispatch } from '../../records/match';
import type { Layout } from '../../workspace/layout';
import type { Workspace } from '../../workspace/workspace';
import { namedAt, phrase, type Fact } from '../checklist/phrase';
import { widestPolicy } from '../checklist/subject';
import { isPressing, variablesOf } from '../digest/config';
import { plainStyle, styled } from '../explanation-formats';
import { chainTitle } from '../wording/chain';
import { effectPhrase } from '../wording/effect';
import { triesAndWaits } from '../wording/retry';
import { REPRODUCTION_MARK } from '../../workspace/file-kinds';
import { realPath, ReproductionError } from './file';
import { argumentCode, jobShapeOf } from './job-shape';
import { comment, literal, member } from './literal';
import { minimalPayload } from './payload';
import { directCode, redisCode, sayer, sharedCode } from './runner';
import { targetOf, type Target } from './target';

const TRIES_IF_UNKNOWN = 3;
/** Beyond this many, effects that only read and variables that have a default are no longer listed one by one. */
const MOST_LISTED = 10;
const NAMES_IN_A_LINE = 4;

export interface Request {
  chain: Chain;
  declared: readonly DeclaredField[];
  /** Records of this chain. The first gives the payload. */
  group?: Group;
  workspace: Workspace;
  layout: Layout;
  /** Where the file will be. */
  out: string;
  translate: Translate;
}

interface Plan extends Request {
  consumer: Consumer;
  target: Target;
  /** Absent where the job goes through Redis. */
  shape?: string;
  note(fact: Fact, indent?: string): string;
  /** A workspace file as seen from the reproduction, as code. */
  pathTo(file: string): string;
}

function header({ chain, consumer, target, shape, note, out, layout }: Plan): string[] {
  const all = uniqueBy(
    chain.effects.filter(({ kind }) => kind !== 'wait').toSorted((a, b) => a.order - b.order),
    ({ file, line }) => `${file}:${line}`,
  );
  const effects = all.length > MOST_LISTED ? all.filter(({ writes }) => writes) : all;
  const reads = distinct(all.filter((effect) => !effects.includes(effect)).map(({ kind }) => kind)).map((kind) =>
    effectPhrase({ kind, writes: false }),
  );
  const { notFollowed = [], omitted } = chain;
  const others = chain.consumers.filter((other) => other !== consumer).map(({ handler }) => namedAt(handler));
  const path = relative(layout.base, resolve(out));
  const shown = path.startsWith('..') ? resolve(out) : path;
  return [
    REPRODUCTION_MARK,
    '// @ts-nocheck',
    note(phrase('repro.title', { chain: chainTitle(chain), library: libraryTitle(chain.library), handler: namedAt(consumer.handler) })),
    ...(others.length > 0 ? [note(phrase('repro.otherHandlers', { others }))] : []),
    '//',
    comment(`  npx tsx ${/^[\w./\\:-]+$/.test(shown) ? shown : `'${shown.replaceAll("'", "'\\''")}'`} [--twice] [--real-waits]`),
    '//',
    note(phrase('repro.flags')),
    note(phrase('repro.status')),
    note(phrase(shape === undefined ? 'repro.throughRedis' : 'repro.direct')),
    '//',
    note(phrase(all.length > 0 ? 'repro.effects' : notFollowed.length > 0 ? 'worker.unknownEffects' : 'repro.noEffects')),
    ...effects.map((effect) =>
      note(phrase(effect.possible ? 'repro.possibleEffect' : 'repro.effect', { call: namedAt(effect), does: effectPhrase(effect) })),
    ),
    ...(reads.length > 0 ? [note(phrase('repro.alsoReads', { reads }))] : []),
    ...(omitted?.effects ? [note(phrase('worker.omitted', { n: omitted.effects }))] : []),
    ...(notFollowed.length > 0 ? [note(phrase('worker.notFollowed.list', { names: notFollowed.slice(0, MOST_LISTED).map(namedAt) }))] : []),
    ...(notFollowed.length > MOST_LISTED
      ? [note(phrase('worker.omitted', { n: notFollowed.length - MOST_LISTED + (omitted?.notFollowed ?? 0) }))]
      : []),
    ...(target.export !== undefined && target.file === consumer.file ? [note(phrase('repro.startsWorker', { path: target.file }))] : []),
  ];
}

function payloadCode({ chain, declared, group, note }: Plan): string[] {
  const record = group?.record.payload === undefined ? undefined : group.record;
  return [
    note(phrase(record ? 'repro.payloadFromRecord' : 'repro.payloadFromReads')),
    ...(record?.masked ?? []).map((field) => note(phrase('repro.masked', { field }))),
    `const PAYLOAD = ${literal(record ? record.payload : minimalPayload(chain, declared), 2)};`,
  ];
}

function retryCode({ chain, group, shape, note }: Plan): string[] {
  const policy: RetryPolicy | undefined = group?.comparison?.producers[0]?.retry ?? widestPolicy(chain);
  const attempts = policy?.attempts.value ?? group?.record.triesAllowed ?? TRIES_IF_UNKNOWN;
  const { type, delayMs: delay } = policy?.backoff?.value ?? {};
  const backoff = (type === 'fixed' || type === 'exponential') && typeof delay === 'number' ? { type, delay } : undefined;
  const timeout = libraryNamed(chain.library).reproduction?.passesTimeout ? (policy?.timeoutMs?.value ?? undefined) : undefined;
  const waits = (policy?.waits ?? []).slice(0, attempts - 1).map(({ maxMs }) => maxMs);
  return [
    ...(policy ? [note(phrase('repro.retry', { policy: triesAndWaits(policy) }))] : []),
    ...(policy?.attempts.value == null ? [note(phrase('repro.retryAssumed', { n: attempts }))] : []),
    `const RETRY = ${literal(shape === undefined ? { attempts, backoff, timeout, waits } : { attempts, waits })};`,
  ];
}

function remarkOn(read: ConfigRead): Fact {
  const lacking = (read.deployments ?? []).filter(({ given }) => given === 'no').map(({ deployment }) => deployment);
  if (read.missing && lacking.length > 0) return phrase('repro.variable.missing', { at: read, deployments: [...new Set(lacking)] });
  if (read.workerOnly) return phrase('repro.variable.workerOnly', { at: read, reason: read.workerOnly.reason });
  return phrase(read.required ? 'repro.variable.required' : 'repro.variable.optional', { at: read });
}

function variablesCode({ chain, note }: Plan): string[] {
  const isWanted = (read: ConfigRead): boolean =>
    read.side !== 'request' && read.kind !== 'flag' && Boolean(!read.shared || read.required || read.workerOnly || read.missing);
  const wanted = variablesOf(chain).filter(isWanted);
  if (wanted.length === 0) return ['const VARIABLES = [];'];
  const listed = wanted.length > MOST_LISTED ? wanted.filter((read) => read.required || isPressing(read, chain)) : wanted;
  const optional = wanted.filter((read) => !listed.includes(read)).map(({ name }) => name);
  const lines = Array.from({ length: Math.ceil(optional.length / NAMES_IN_A_LINE) }, (_, line) =>
    comment(`  ${optional.slice(line * NAMES_IN_A_LINE, (line + 1) * NAMES_IN_A_LINE).join(' ')}`),
  );
  return [
    note(phrase('repro.variables')),
    'const VARIABLES = [',
    ...listed.map((read) => `  ${literal(read.name)}, ${note(remarkOn(read))}`),
    '];',
    ...(lines.length > 0 ? [note(phrase('repro.optionalVariables')), ...lines] : []),
  ];
}

function suppliesCode({ consumer, target, note }: Plan): string[] {
  const entry = (name: string): string => `    [${literal(name)}]: TO_SUPPLY,`;
  const handler = namedAt(consumer.handler);
  const lines =
    target.export === undefined
      ? [
          note(phrase('repro.supplyHandler', { handler }), '    '),
          ...(target.needs.length > 0 ? [note(phrase('repro.closesOver', { names: target.needs }), '    ')] : []),
          '    handler: TO_SUPPLY,',
        ]
      : target.needs.length > 0
        ? [note(phrase('repro.supplyArguments', { name: target.export }), '    '), ...target.needs.map(entry)]
        : [];
  return ['async function supplies() {', ...(lines.length > 0 ? ['  return {', ...lines, '  };'] : ['  return {};']), '}'];
}

function handlerCode({ chain, target, shape, pathTo }: Plan): string[] {
  const loaded = target.export === undefined ? 'supplied.handler' : `await load(${pathTo(target.file)}, ${literal(target.export)})`;
  const method = target.export === undefined ? undefined : target.method;
  const made =
    method === undefined || target.static ? loaded : `new (${loaded})(${target.needs.map((name) => `supplied${member(name)}`).join(', ')})`;
  const callee = `target${method === undefined ? '' : member(method)}`;
  const passed =
    target.arguments?.map((argument) => argumentCode(argument, shape, libraryNamed(chain.library).shape.payload)).join(', ') ?? '...args';
  const check = libraryNamed(chain.library).reproduction?.check;
  const call =
    target.hasSecondParameter && libraryNamed(chain.library).done
      ? `new Promise((resolve, reject) => ${callee}(args[0], (error) => (error ? reject(error) : resolve()))?.catch?.(reject))`
      : `${callee}(${passed})`;
  return [
    'async function loadHandler(supplied) {',
    `  const target = ${made};`,
    `  return (args, payload) => ${check ? `Promise.resolve(${call}).then(${check})` : call};`,
    '}',
  ];
}

function namesCode({ chain, consumer, group, shape, pathTo }: Plan): string[] {
  const named = chain.job === '*' || (shape === undefined && payloadDispatch(chain)) ? null : chain.job;
  const job = group?.record.job ?? named;
  if (shape !== undefined) return [`const QUEUE = ${literal(group?.record.queue ?? chain.queue)};`, `const JOB = ${literal(job)};`];
  return [
    `const JOB = ${literal(job ?? libraryNamed(chain.library).unnamedJob ?? chain.queue)};`,
    `const WORKER_FILE = ${pathTo(consumer.file)};`,
  ];
}

/** The text of a file that runs the chain's real handler. Nothing is run to make it. */
export function generateReproduction(request: Request): string {
  const { chain, workspace, layout, out, translate } = request;
  const candidates = chain.consumers.map((consumer) => ({ consumer, target: targetOf(consumer, workspace) }));
  const frames = request.group?.comparison?.attempts.flatMap((attempt) => attempt.frames) ?? [];
  const traced = candidates.find(({ target }) => frames.some(({ file }) => file === target.file));
  const chosen = traced ?? candidates.find(({ target }) => target.export !== undefined) ?? candidates[0];
  if (!chosen) throw new ReproductionError(message('repro.noConsumer', { chain: chainTitle(chain) }));
  const queued = libraryNamed(chain.library).reproduction?.throughRedis;
  const shape = jobShapeOf(chain, chosen.consumer, workspace);
  const plan: Plan = {
    ...request,
    ...chosen,
    shape: queued ? undefined : shape,
    note: (fact, indent) => comment(styled(fact, plainStyle(translate)), indent),
    pathTo: (file) =>
      literal(
        relative(realPath(dirname(resolve(out))), realPath(layout.toAbsolute(file)))
          .split(sep)
          .join('/'),
      ),
  };
  const say = sayer(translate);
  const parts = [header, payloadCode, retryCode, variablesCode, namesCode, suppliesCode, handlerCode].map(
    (part) => `${part(plan).join('\n')}\n`,
  );
  return [
    ...parts,
    `${plan.note(phrase('repro.runner'))}\n`,
    queued ? redisCode(chain.library, queued, say) : directCode(shape, say),
    sharedCode(say),
  ].join('\n');
}
