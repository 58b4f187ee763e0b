import { libraryTitle } from '../libraries/titles';
import { atOnce, type Chain, type Consumer, type Producer, type Trigger } from '../model/chain';
import type { Guess } from '../model/guess';
import { distinct, uniqueBy } from '../model/lists';
import { message, type Message } from '../model/message';
import type { Place } from '../model/place';
import type { RetryPolicy } from '../model/retry';
import type { ConfigRead } from '../model/worker';
import { sentFields } from './checklist/subject';
import { variablesOf } from './digest/config';
import { ownRetryKey, ownRetryOf } from './digest/policies';
import { chainTitle, handlerName, ownName, mainProcesses, shortPlace, titleOfId } from './wording/chain';
import { effectStep } from './wording/effect';
import { exitWay } from './wording/exit';
import { origin, triesOver } from './wording/retry';
import { scheduleInWords } from './wording/schedule';

export type Stage = 'trigger' | 'enqueue' | 'payload' | 'queue' | 'worker' | 'config' | 'retry' | 'exit' | 'effect';

/** A node of the panel's picture, and a line of the exported report. A string is a name from the code. */
export interface Step {
  /** Holds no line number, since notes store it. */
  id: string;
  stage: Stage;
  label: string | Message;
  details: (string | Message)[];
  place?: Place;
  /** It is one piece of code, which its id names only by what it is called and by its order. A note anchors such a step. */
  isCode?: boolean;
  /** A name or a fallback put it in the chain, and not a fact. */
  isGuessed?: boolean;
  /** Further places at which a finding is about this step. */
  covers?: Place[];
  /** The chain that it leads to. */
  chain?: string;
}

/** Every step of a chain, in the order they happen. */
export function stepsOf(chain: Chain): Step[] {
  const triggers = uniqueBy(chain.producers.flatMap((producer) => producer.triggers ?? []).toSorted(byKind), triggerId);
  const sent = sentFields(chain);
  // Where a payload is passed on whole, the worker's reads are all that is known of it.
  const fields: (Place & { name: string })[] = sent.length > 0 ? sent : uniqueBy(chain.reads ?? [], ({ name }) => name);
  const leaves = fields.filter(({ name }) => !fields.some((inner) => inner.name.startsWith(`${name}.`)));
  const effects = uniqueBy(
    chain.effects.toSorted((a, b) => a.order - b.order),
    ({ file, line, name }) => `${file}:${line}:${name}`,
  );
  return numbered([
    ...triggers.map(triggerStep),
    ...chain.producers.map((producer) => withGuess(producer, producerStep(producer))),
    ...leaves.map((field): Step => ({ id: `payload:${field.name}`, stage: 'payload', label: field.name, details: [], place: field })),
    queueStep(chain),
    ...chain.consumers.map((consumer) => withGuess(consumer, consumerStep(consumer, chain))),
    ...variablesOf(chain).map(configStep),
    ...uniqueBy(
      chain.producers.map((producer) => withOwnRetry(chain, producer)),
      ({ id }) => id,
    ),
    ...edgeSteps(chain, 'dead-letter'),
    ...(chain.exits ?? []).map((exit): Step => ({
      id: `exit:${exit.condition}`,
      stage: 'exit',
      label: exit.condition,
      details: [
        ...(exit.kind === 'failure'
          ? [(exit.unread ?? exit.refused ?? exit.someErrors) ? exitWay(exit, shortPlace) : message('worker.failureCaught')]
          : exit.byDefault
            ? [message('step.byDefault')]
            : []),
        ...(exit.skipped ? [exitWay(exit, shortPlace)] : []),
        ...(exit.failing ? [message('worker.onlyCallAt', { at: shortPlace(exit.failing) })] : []),
        ...(exit.inLoop ? [message('worker.perItem')] : []),
      ],
      place: exit,
      isCode: true,
    })),
    ...effects.map((effect) =>
      withGuess(effect, {
        id: `effect:${effect.name}@${effect.file}`,
        stage: 'effect',
        label: effect.name,
        details: [
          effectStep(effect),
          ...(effect.inLoop ? [message('step.inLoop')] : []),
          ...(effect.possible ? [message('step.possible')] : []),
        ],
        place: effect,
        isCode: true,
      }),
    ),
    ...edgeSteps(chain, 'next'),
  ]);
}

function withGuess({ guess }: { guess?: Guess }, step: Step): Step {
  return guess ? { ...step, isGuessed: true, details: [...step.details, message('guess.mark')] } : step;
}

export function triggerId({ kind, name, file }: Trigger): string {
  return kind === 'call' ? `trigger:${name}@${file}` : `trigger:${name}`;
}

export function triggerLabel({ kind, name, schedule }: Trigger): string | Message {
  if (schedule) return scheduleInWords(schedule);
  return kind === 'job' ? titleOfId(name) : name;
}

export function producerLabel({ name, file }: Producer): string {
  return name ?? file.slice(file.lastIndexOf('/') + 1);
}

/** "worker only", "required", and what each deployment gives. */
function configDetails(read: ConfigRead): Message[] {
  const { deployments = [] } = read;
  const lacking = read.missing ? distinct(deployments.filter(({ given }) => given === 'no').map(({ deployment }) => deployment)) : [];
  const grants = [
    ...(lacking.length > 0 ? [message('tree.notGivenIn', { deployments: lacking })] : []),
    ...deployments.flatMap(({ deployment, value }) => (value === undefined ? [] : message('step.config.value', { deployment, value }))),
  ];
  return [
    ...(read.side === 'worker' && !read.readByWeb ? [message('step.config.workerOnly')] : []),
    ...(read.required ? [message(read.enforced ? 'step.config.required' : 'worker.noDefault')] : []),
    ...(read.kind === 'variable' ? [] : [message('step.config.kind', { kind: read.kind })]),
    ...(read.default === undefined ? [] : [message('step.config.default', { value: read.default })]),
    ...grants,
    ...(read.example?.value === undefined ? [] : [message('step.config.example', { value: read.example.value })]),
    ...(read.workerOnly?.reason ? [message('step.config.reason', { reason: read.workerOnly.reason })] : []),
    ...(read.possible ? [message('step.possible')] : []),
  ];
}

export function byKind(a: Trigger, b: Trigger): number {
  const order = ['route', 'schedule', 'job', 'call'];
  return order.indexOf(a.kind) - order.indexOf(b.kind);
}

function triggerStep(trigger: Trigger): Step {
  const { notAwaited, transaction } = trigger;
  const details = [
    ...(trigger.kind === 'job' ? [message('step.otherJob')] : []),
    ...(notAwaited ? [message('step.notAwaited')] : []),
    ...(transaction ? [message('step.inTransaction')] : []),
  ];
  return {
    id: triggerId(trigger),
    stage: 'trigger',
    label: triggerLabel(trigger),
    details,
    place: trigger,
    isCode: trigger.kind === 'call',
    covers: notAwaited && [notAwaited],
  };
}

function producerStep(producer: Producer): Step {
  const details = producer.schedule ? [scheduleInWords(producer.schedule)] : [];
  return {
    id: `enqueue:${producer.name ?? ''}@${producer.file}`,
    stage: 'enqueue',
    label: producerLabel(producer),
    details,
    place: producer,
    isCode: true,
  };
}

function queueStep(chain: Chain): Step {
  const end = chain.producers[0] ?? chain.consumers[0];
  const details = [message('step.library', { name: [libraryTitle(chain.library), chain.version].filter(Boolean).join(' ') })];
  return { id: 'queue', stage: 'queue', label: chainTitle(chain), details, place: end && { ...(end.evidence.at(-1) ?? end) } };
}

/** What stands for an unnamed handler in the step ids that notes store. */
const storedFileName = (file: string): string =>
  file
    .split('/')
    .slice(/(^|\/)index\.\w+$/.test(file) ? -2 : -1)
    .join('/');

function consumerStep(consumer: Consumer, chain: Chain): Step {
  const processes = mainProcesses(consumer).map(({ name }) => name);
  const slots = atOnce(consumer);
  const details = [
    ...(processes.length > 0 ? [message('step.process', { names: processes })] : []),
    ...(slots ? [message('step.concurrency', { n: slots })] : []),
  ];
  const label = handlerName(consumer, chain);
  return {
    id: `worker:${ownName(consumer) ?? storedFileName(consumer.handler.file)}@${consumer.handler.file}`,
    stage: 'worker',
    label,
    details,
    place: consumer.handler,
    isCode: true,
    covers: [consumer],
  };
}

function configStep(read: ConfigRead): Step {
  return { id: `config:${read.name}`, stage: 'config', label: read.name, details: configDetails(read), place: read };
}

export function retryStep(producer: Producer): Step {
  const { attempts, backoff }: RetryPolicy = producer.retry;
  const { file, line } = attempts;
  const id = ['retry', attempts.origin, attempts.value, backoff?.value?.type, backoff?.value?.delayMs]
    .filter((part) => part != null)
    .join(':');
  const place = file !== undefined && line !== undefined ? { file, line } : { file: producer.file, line: producer.line };
  return { id, stage: 'retry', label: triesOver(producer.retry), details: [origin(attempts)], place };
}

/** Where the worker's code decides on another try, the library's default is not shown. The id stays, since notes store it. */
function withOwnRetry(chain: Chain, producer: Producer): Step {
  const step = retryStep(producer);
  const own = ownRetryOf(chain, producer.retry);
  return own ? { ...step, label: message('worker.ownRetry'), details: [message(ownRetryKey(own))], place: own } : step;
}

function edgeSteps({ edges }: Chain, kind: 'dead-letter' | 'next'): Step[] {
  return uniqueBy(
    edges.filter((edge) => edge.kind === kind),
    (edge) => edge.chain,
  ).map((edge) => ({
    id: `${kind}:${edge.chain}`,
    stage: kind === 'next' ? 'effect' : 'retry',
    label: titleOfId(edge.chain),
    details: [
      message(kind === 'next' ? 'step.nextJob' : edge.byListener ? 'tree.listenerEnqueues' : 'step.deadLetter'),
      ...(edge.onFailure ? [message('worker.onFailure')] : []),
      ...(edge.possible ? [message('step.possible')] : []),
    ],
    place: edge,
    chain: edge.chain,
  }));
}

/** Two like calls in one file are told apart by their order. */
function numbered(steps: Step[]): Step[] {
  const counts = new Map<string, number>();
  return steps.map((step) => {
    const count = (counts.get(step.id) ?? 0) + 1;
    counts.set(step.id, count);
    return count === 1 ? step : { ...step, id: `${step.id}#${count}` };
  });
}
