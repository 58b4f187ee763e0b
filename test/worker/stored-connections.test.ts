import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, scan } from './scan';

const fixtureOf = (body: string, library: string) =>
  application(body, { files: `import { relay } from './live';\n//- live.ts\n${library}` });
const listed = (fixture: string) => scan(fixture).chains[0].notFollowed?.map(({ name }) => name);

test('a write to the responses that a table keeps is listed', () => {
  const fixture = fixtureOf(
    'relay(job.data);',
    `import type { Response } from 'express';
class Viewer { constructor(private res: Response) {} write(news) { this.res.write(news); } }
const viewers: Record<string, Viewer> = {};
export function open(req, res) { viewers[req.ip] = new Viewer(res); }
export function relay(news) { Object.values(viewers).filter(Boolean).forEach((viewer) => viewer.write(news)); }`,
  );
  assert.deepEqual(listed(fixture), ['res.write']);
  assert.ok(!scan(fixture).findings.some(({ rule }) => rule === 'unawaited-work'));
});

test('so is one in a synchronous function whose result is used', () => {
  const library = `const open = new Set(); export const keep = (res) => open.add(res);
function tell(news) { for (const res of open) res.write(news); return open.size; }
export async function relay(news) { const count = tell(news); console.log(count); }`;
  assert.deepEqual(listed(fixtureOf('await relay(1);', library)), ['res.write']);
});

test('a send to each client of a server is listed', () => {
  const library = `import { WebSocketServer } from 'ws'; const server = new WebSocketServer({});
export function relay(news) { server.clients.forEach((client) => client.send(news)); }`;
  assert.equal(scan(fixtureOf('relay(1);', library)).chains[0].notFollowed?.length, 1);
});
