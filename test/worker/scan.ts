import assert from 'node:assert/strict';
import { translator } from '../../src/model/translate';
import { outline } from '../../src/reports/outline/outline';
import { voiceOf, type Row } from '../../src/reports/outline/row';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { assertSteady } from '../disguise';

/** Files in one string: each starts with a line `//- path`. */
export function filesOf(fixture: string) {
  const [, ...parts] = fixture.split(/^ *\/\/- (\S+)\n/m);
  const files: Record<string, string> = { 'package.json': '{}' };
  for (let at = 0; at < parts.length; at += 2) {
    const text = parts[at + 1] ?? '';
    const indent = /^ */.exec(text)?.[0] ?? '';
    files[parts[at] ?? ''] = text.replaceAll(new RegExp(`^${indent}`, 'gm'), '');
  }
  return files;
}

export const scanFiles = (files: Record<string, string>) => new Scanner(memorySource(files)).scan();

export const scan = (fixture: string) => scanFiles(filesOf(fixture));

/** What a report says of each chain's two sides, without the names and columns that a disguise changes. */
export function sideFacts({ chains }) {
  const at = ({ file, line }) => `${file}:${line}`;
  return chains.map(
    ({ id, effects, config, exits = [], throws = [], reads = [], notFollowed = [], idempotency = [], state = [], producers }) => ({
      id,
      effects: effects.map((effect) => `${at(effect)} ${effect.kind} ${effect.writes} ${effect.inLoop}`),
      config: config.map(({ name, kind, side, required }) => `${name} ${kind} ${side} ${required}`),
      reads: reads.map(({ name, required }) => `${name} ${required}`),
      places: [exits, throws, notFollowed, idempotency, state].map((list) => list.map(at)),
      triggers: producers.map(({ triggers = [] }) => triggers.map((trigger) => `${at(trigger)} ${trigger.kind}`)),
    }),
  );
}

export const findingsOf = (rule: string) => (report) =>
  report.findings
    .filter((finding) => finding.rule === rule)
    .map(({ file, line, severity }) => `${file}:${line} ${severity}`)
    .sort();

export function chainIn(fixture: string, id = 'bullmq:work/run') {
  const report = scan(fixture);
  const chain = report.chains.find((other) => other.id === id);
  assert.ok(chain, `no chain ${id}`);
  assertSteady(filesOf(fixture), report, scanFiles, sideFacts);
  return chain;
}

/** The whole tree, a line for each row. */
export function textOf(fixture: string): string {
  const lines = (row: Row): string[] => [`${row.label} | ${row.description ?? ''}`, ...(row.children?.() ?? []).flatMap(lines)];
  const voice = voiceOf(translator('en'), ({ file, line }) => `${file}:${line}`);
  return outline(scan(fixture), voice).rows.flatMap(lines).join('\n');
}

const CLIENTS =
  `import nodemailer from 'nodemailer'; import pg from 'pg'; import Stripe from 'stripe'; import fs from 'node:fs/promises'; import { z } from 'zod';
const mailer = nodemailer.createTransport({}); const pool = new pg.Pool(); const stripe = new Stripe('');`.replace('\n', ' ');

/** A BullMQ application whose handler has this body. It has `mailer`, `pool`, `stripe`, `fs` and `z` at hand. */
export function application(body: string, { payload = '{}', options = '{}', before = '', mark = '', files = '' } = {}) {
  return `
//- web.ts
import { Queue } from 'bullmq';
const queue = new Queue('work');
export async function enqueue(input) { ${before}
  await queue.add('run', ${payload}, ${options}); ${mark}
}
//- worker.ts
import { Worker } from 'bullmq'; ${CLIENTS}
new Worker('work', async (job) => {
${body}
});
${files}`;
}

/** A plain AMQP consumer with this body. */
export const amqpApplication = (body: string, queueOptions = '{}') => `
//- app.ts
import amqp from 'amqplib'; ${CLIENTS}
const channel = await (await amqp.connect('')).createChannel();
await channel.assertQueue('work', ${queueOptions});
channel.sendToQueue('work', Buffer.from(JSON.stringify({ id: 1 })));
channel.consume('work', async (message) => {
${body}
});`;

export const compose = (web: string, worker: string) => `
//- compose.yml
services:
  web: { image: app, command: node web.js, ${web} }
  worker: { image: app, command: node worker.js, ${worker} }
`;

/** Checks that a rule fires on just the lines marked `/*error*` + `/`, and likewise `warning` and `info`, with a text in both languages. */
export function assertFindings(rule: string, fixture: string) {
  const expected = Object.entries(filesOf(fixture)).flatMap(([file, text]) =>
    text
      .split('\n')
      .flatMap((line, index) =>
        [...line.matchAll(/\/\*(error|warning|info)\*\//g)].map(([, severity]) => `${file}:${index + 1} ${severity}`),
      ),
  );
  const report = scan(fixture);
  assert.ok(
    report.chains.some(({ consumers }) => consumers.length > 0),
    'the fixture has no consumer',
  );
  const found = report.findings.filter((finding) => finding.rule === rule);
  assert.deepEqual(findingsOf(rule)(report), expected.sort());
  assertSteady(filesOf(fixture), report, scanFiles, findingsOf(rule));
  for (const { message } of found.flatMap((finding) => [finding, ...finding.related]))
    assert.notEqual(translator('en')(message), translator('zh-CN')(message));
}
