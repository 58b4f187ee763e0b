import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, readdirSync } from 'node:fs';
import { createServer } from 'node:net';
import { delimiter, join } from 'node:path';
import { scratchFolder } from '../editor/host/scratch';

const DEBIAN_POSTGRES = '/usr/lib/postgresql';
const folders = [
  ...(process.env.PATH ?? '').split(delimiter).filter(Boolean),
  ...(existsSync(DEBIAN_POSTGRES) ? readdirSync(DEBIAN_POSTGRES).map((version) => join(DEBIAN_POSTGRES, version, 'bin')) : []),
];
const redisFolder = folders.find((folder) => existsSync(join(folder, 'redis-server')));
const natsFolder = [...folders, '/usr/sbin'].find((folder) => existsSync(join(folder, 'nats-server')));
const postgresFolder = folders.find((folder) => existsSync(join(folder, 'initdb')) && existsSync(join(folder, 'postgres')));

/** The `skip` options of tests that need a broker. */
export const noRedis = !redisFolder && 'needs redis-server on the PATH';
export const noNats = !natsFolder && 'needs nats-server on the PATH';
export const noPostgres = !postgresFolder && `needs PostgreSQL's initdb and postgres, on the PATH or under ${DEBIAN_POSTGRES}`;

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a program and waits until it prints `ready`. It is ended by `stop`, and at the latest when the tests end. */
export async function startProgram(command, args, { ready, signal = 'SIGKILL', ...options }) {
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const end = () => child.kill(signal);
  process.prependOnceListener('exit', end);
  const exited = new Promise((resolve) => child.on('close', resolve));
  let output = '';
  await new Promise((resolve, reject) => {
    for (const stream of [child.stdout, child.stderr]) stream.on('data', (chunk) => ready.test((output += chunk)) && resolve());
    child.on('error', reject);
    void exited.then(() => reject(new Error(`${command} ended before it was ready:\n${output}`)));
  });
  return async () => {
    process.off('exit', end);
    end();
    await exited;
  };
}

/** Another test may take a free port before the server does. */
async function onFreePort(start) {
  for (let tries = 1; ; tries += 1) {
    const port = await freePort();
    try {
      return { port, stop: await start(String(port)) };
    } catch (error) {
      if (tries === 3 || !/already in use/i.test(error.message)) throw error;
    }
  }
}

export async function startRedis() {
  const { port, stop } = await onFreePort((port) =>
    startProgram(join(redisFolder, 'redis-server'), ['--bind', '127.0.0.1', '--port', port, '--dir', scratchFolder(), '--save', ''], {
      ready: /Ready to accept connections/,
    }),
  );
  return { connection: { host: '127.0.0.1', port }, stop };
}

export async function startNats() {
  const { port, stop } = await onFreePort((port) =>
    startProgram(join(natsFolder, 'nats-server'), ['--addr', '127.0.0.1', '--port', port, '--jetstream', '--store_dir', scratchFolder()], {
      ready: /Server is ready/,
    }),
  );
  return { servers: `127.0.0.1:${port}`, stop };
}

export async function startPostgres() {
  const data = scratchFolder();
  // PostgreSQL refuses to run as root.
  const idOf = (flag) => Number(execFileSync('id', [flag, 'postgres'], { encoding: 'utf8' }));
  const user = process.getuid?.() === 0 ? { uid: idOf('-u'), gid: idOf('-g') } : undefined;
  if (user) chownSync(data, user.uid, user.gid);
  const options = { ...user, cwd: data, env: { ...process.env, LC_ALL: 'C' } };
  execFileSync(join(postgresFolder, 'initdb'), ['-D', data, '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync'], options);
  const { port, stop } = await onFreePort((port) =>
    startProgram(join(postgresFolder, 'postgres'), ['-D', data, '-h', '127.0.0.1', '-p', port, '-k', '', '-F'], {
      ...options,
      ready: /ready to accept connections/,
      signal: 'SIGQUIT',
    }),
  );
  return { url: `postgres://postgres@127.0.0.1:${port}/postgres`, stop };
}
