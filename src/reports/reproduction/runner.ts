import { message } from '../../model/message';
import type { MessageKey } from '../../model/messages';
import type { Translate } from '../../model/translate';

// The fixed part of a reproduction: plain JavaScript that runs as CommonJS, as an ES module and as TypeScript.

/** A template literal of a message, whose values are expressions of the reproduction. */
type Say = (key: MessageKey, expressions?: Record<string, string>) => string;

export function sayer(translate: Translate): Say {
  return (key, expressions = {}) => {
    const holes = Object.fromEntries(Object.entries(expressions).map(([name, code]) => [name, `\${${code}}`]));
    return `\`${translate(message(key, holes)).replaceAll('`', '\\`')}\``;
  };
}

export function sharedCode(say: Say): string {
  return `const TO_SUPPLY = Symbol('to supply');
const realWaits = process.argv.includes('--real-waits');

async function pathOf(file) {
  const [{ realpathSync }, { resolve }] = await Promise.all([import('node:fs'), import('node:path')]);
  return resolve(realpathSync(process.argv[1]), '..', file);
}

async function load(file, name) {
  const loaded = await import((await import('node:url')).pathToFileURL(await pathOf(file)).href);
  // The exports of a CommonJS module arrive under \`default\`.
  const found = name === 'default' ? (loaded.default?.default ?? loaded.default) : (loaded[name] ?? loaded.default?.[name]);
  if (found === undefined) throw new Error(${say('repro.run.noExport', { file: 'file', name: 'name' })});
  return found;
}

async function attemptWith(handler, args, payload, attempt) {
  try {
    const result = await handler(args, payload);
    if (result?.batchItemFailures?.length) throw new Error('batchItemFailures: ' + JSON.stringify(result.batchItemFailures));
    console.log(${say('repro.run.completed', { n: 'attempt', of: 'RETRY.attempts' })});
  } catch (error) {
    console.log(${say('repro.run.failed', { n: 'attempt', of: 'RETRY.attempts', error: 'error?.stack ?? error' })});
    throw error;
  }
}

function reportWait(attempt) {
  const ms = RETRY.waits[attempt - 1] ?? 0;
  if (ms > 0) console.log(realWaits ? ${say('repro.run.waiting', { ms: 'ms' })} : ${say('repro.run.skipping', { ms: 'ms' })});
  return realWaits ? ms : 0;
}

async function main() {
  const supplied = await supplies();
  const lacking = Object.keys(supplied).filter((name) => supplied[name] === TO_SUPPLY);
  if (lacking.length > 0) throw new Error(${say('repro.run.supply', { names: "lacking.join(', ')" })});
  for (const name of VARIABLES) console.log(process.env[name] ? ${say('repro.run.set', { name: 'name' })} : ${say('repro.run.unset', { name: 'name' })});

  const transport = await open(() => loadHandler(supplied));
  let failures = 0;
  try {
    for (const delivery of process.argv.includes('--twice') ? [1, 2] : [1]) {
      if (delivery === 2) console.log(${say('repro.run.again')});
      const completed = await transport.deliver(delivery);
      console.log(completed ? ${say('repro.run.jobCompleted')} : ${say('repro.run.jobFailed')});
      if (!completed) failures += 1;
    }
  } finally {
    await transport.close();
  }
  return failures > 0 ? 1 : 0;
}

main().catch((error) => {
  console.error(${say('repro.run.notRun', { error: 'error?.message ?? error' })});
  return 2;
// The handler's modules may keep connections open.
}).then((status) => process.stdout.write('', () => process.exit(status)));
`;
}

export function redisCode(library: string, setUp: string, say: Say): string {
  return `async function open(getHandler) {
  const connection = { host: '127.0.0.1', port: Number(process.env.REPRO_REDIS_PORT ?? 6379) };
  const { connect } = await import('node:net');
  // The library would go on trying to connect.
  await new Promise((resolve, reject) => {
    const socket = connect(connection, () => resolve(socket.end()));
    socket.on('error', () => reject(new Error(${say('repro.run.noRedis', { port: 'connection.port' })})));
  });
  const library = (await import('node:module')).createRequire(await pathOf(WORKER_FILE))('${library}');
  const handler = await getHandler();

  const name = 'jobtrail-repro-' + (await import('node:crypto')).randomUUID();
  let attempt, enqueued, settle;
  async function run(job) {
    await enqueued;
    await attemptWith(handler, [job], job.data, (attempt += 1));
  }
  ${setUp}
  worker.on('completed', () => settle(true));
  worker.on('failed', async (job) => {
    const seen = attempt;
    const state = await job.getState();
    if (state === 'failed' && seen === attempt) return settle(false);
    // The job may have become due by itself meanwhile.
    if (state === 'delayed' && seen === attempt && reportWait(attempt) === 0) await job.promote().catch(() => {});
  });

  return {
    async deliver() {
      attempt = 0;
      const ended = new Promise((resolve) => (settle = resolve));
      const { waits, ...options } = RETRY;
      enqueued = queue.add(JOB, PAYLOAD, options).then(() => console.log(${say('repro.run.enqueued', { queue: 'name' })}));
      await enqueued;
      return ended;
    },
    async close() {
      await queue.obliterate({ force: true });
      await worker.close();
      await queue.close();
    },
  };
}
`;
}

export function directCode(shape: string, say: Say): string {
  return `${shape.includes('steps.') ? 'const steps = new Map();\n\n' : ''}function argumentsOf(payload, body, id, attempt) {
  return ${shape};
}

async function open(getHandler) {
  const handler = await getHandler();
  return {
    async deliver(delivery) {
      const body = JSON.stringify(PAYLOAD);
      console.log(${say('repro.run.serialised', { bytes: 'Buffer.byteLength(body)' })});
      for (let attempt = 1; ; attempt += 1) {
        const payload = JSON.parse(body);
        try {
          await attemptWith(handler, argumentsOf(payload, body, 'repro-' + delivery, attempt), payload, attempt);
          return true;
        } catch (error) {
          if (attempt >= RETRY.attempts || /^(NonRetriableError|AbortTaskRunError)$/.test(error?.name) || error?.nonRetryable) return false;
          await new Promise((resolve) => setTimeout(resolve, reportWait(attempt)));
        }
      }
    },
    async close() {},
  };
}
`;
}
