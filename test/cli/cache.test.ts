import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, rmSync, truncateSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { scratch, write } from '../notes/scratch';
import { CLI } from './command';

const APP = { 'index.ts': 'export {};' };
const scan = (cwd, env) => execFileSync(process.execPath, [CLI, 'scan'], { cwd, env: { ...process.env, ...env } });
const entry = (digit) => `${digit.repeat(40)}.json`;

function backdate(folder, name, days) {
  const then = new Date(Date.now() - days * 86_400_000);
  utimesSync(join(folder, name), then, then);
}

test('an empty or relative variable never puts the cache into the scanned folder', (t) => {
  const root = scratch(t, APP);
  for (const unusable of ['', 'relative']) {
    const home = scratch(t);
    scan(root, { JOBTRAIL_CACHE: '', XDG_CACHE_HOME: unusable, LOCALAPPDATA: unusable, HOME: home, USERPROFILE: home });
    assert.equal(readdirSync(home, { recursive: true }).filter((file) => file.endsWith('.json')).length, 1);
  }
  scan(root, { JOBTRAIL_CACHE: '', XDG_CACHE_HOME: '', HOME: '' });
  assert.deepEqual(readdirSync(root), ['index.ts']);
});

test('a write that fails leaves no draft', (t) => {
  const [root, cache] = [scratch(t, APP), scratch(t)];
  scan(root, { JOBTRAIL_CACHE: cache });
  const [name] = readdirSync(cache);
  rmSync(join(cache, name));
  mkdirSync(join(cache, name));
  scan(root, { JOBTRAIL_CACHE: cache });
  assert.deepEqual(readdirSync(cache), [name]);
});

test('old entries, abandoned drafts and the oldest entries past the size limit are removed, and nothing else', (t) => {
  const kept = { [entry('a')]: 1, [`${entry('b')}.7`]: 0, 'mine.json': 90 };
  const removed = { [entry('c')]: 31, [`${entry('d')}.7`]: 1, [entry('e')]: 2 };
  const cache = scratch(t);
  for (const [name, days] of Object.entries({ ...kept, ...removed })) {
    write(cache, { [name]: '' });
    if ([entry('a'), entry('e')].includes(name)) truncateSync(join(cache, name), 150 * 2 ** 20);
    backdate(cache, name, days);
  }
  scan(scratch(t, APP), { JOBTRAIL_CACHE: cache });
  const left = readdirSync(cache).filter((name) => name in kept || name in removed);
  assert.deepEqual(left.sort(), Object.keys(kept).sort());
});

test('an entry that is still in use is not removed, however long ago it was written', (t) => {
  const [root, cache] = [scratch(t, APP), scratch(t)];
  scan(root, { JOBTRAIL_CACHE: cache });
  backdate(cache, readdirSync(cache)[0], 60);
  scan(root, { JOBTRAIL_CACHE: cache });
  scan(scratch(t, APP), { JOBTRAIL_CACHE: cache });
  assert.equal(readdirSync(cache).length, 2);
});
