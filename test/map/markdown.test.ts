import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import MarkdownIt from 'markdown-it';
import { format } from 'prettier';
import { translator } from '../../src/model/translate';
import { mapMarkdown } from '../../src/reports/map/markdown';
import { voiceOf } from '../../src/reports/outline/row';
import { at, chain, producer, report } from '../checklist/chains';
import { jobtrailIn } from '../cli/command';
import { HOSTILE, scratch, write } from '../notes/scratch';
import { TICKET_APP } from './shop';

const mapOf = (chains) => mapMarkdown(report(chains), voiceOf(translator('en'), String), (file) => file);
const tokensOf = (markdown) => new MarkdownIt({ html: true }).parse(markdown, {});
const diagramsIn = (markdown) => tokensOf(markdown).flatMap(({ info, content }) => (info === 'mermaid' ? content : []));

test('the map has a diagram for each connected group, and a row for each job', (t) => {
  const { stdout } = jobtrailIn(scratch(t, TICKET_APP), 'map');
  assert.deepEqual(diagramsIn(stdout), [
    'flowchart LR\n  c1["tickets / issue"]\n  c2["wallet / push"]\n  r1(["POST /bookings"]) --> c1\n  c1 --> c2\n',
  ]);
  assert.ok(
    stdout.includes('| [tickets / issue](worker/issue.ts) | POST /bookings |  | 4 tries over 70 s | sends an email | wallet / push |'),
    stdout,
  );
  assert.match(stdout, /## Jobs in no group\n\n\| Job .*\n.*\n\| \[sweep\]\(worker\/others.ts\) \| every day at 03:00 /);
});

test('--check fails only when the jobs have changed', async (t) => {
  const root = scratch(t, TICKET_APP);
  const map = (...more) => jobtrailIn(root, 'map', '--out', 'docs/jobs.md', ...more).status;
  assert.deepEqual([map('--check'), map(), map('--check')], [1, 0, 0]);
  const written = readFileSync(join(root, 'docs/jobs.md'), 'utf8');
  assert.match(written, /\(\.\.\/worker\/issue\.ts\)/);

  const reformatted = `\ufeff${(await format(written, { parser: 'markdown' })).replaceAll('\n', '\r\n')}`;
  write(root, { 'worker/issue.ts': `\n\n${TICKET_APP['worker/issue.ts']}`, 'docs/jobs.md': reformatted });
  assert.equal(map('--check'), 0);
  write(root, { 'api/server.ts': TICKET_APP['api/server.ts'].replace('attempts: 4', 'attempts: 2') });
  assert.equal(map('--check'), 1);
  assert.equal(readFileSync(join(root, 'docs/jobs.md'), 'utf8'), reformatted);
});

test('a wrong call names its cause, and replaces nothing', (t) => {
  const root = scratch(t, TICKET_APP);
  for (const [args, cause] of [
    [['--check'], /needs --out/],
    [['--out', 'package.json'], /not a Jobtrail map/],
    [['--out', 'api'], /EISDIR/],
  ]) {
    const { status, stderr } = jobtrailIn(root, 'map', ...args);
    assert.equal(status, 2);
    assert.match(stderr, cause);
  }
});

test("Mermaid's own parser takes any name, and shows it as it is", async () => {
  const { parse, render } = await import('mermaid');
  await assert.rejects(parse('flowchart LR\n  c1["a"b"]'));
  for (const name of [
    'a"b',
    'x]) --> y[',
    'a|b',
    '邮件：发送',
    '`**x**`',
    '$$x$$',
    'fa:fa-car',
    'style a:#f;',
    '#35; &amp;',
    '%%{init}%%',
    'end',
    'a\nb',
    '```',
    ...HOSTILE,
  ]) {
    const triggers = [{ ...at('a.ts', 1), kind: 'route', name, path: [] }];
    const edges = [{ ...at('a.ts', 1), kind: 'dead-letter', chain: 'b' }];
    const markdown = mapOf([chain({ id: 'a', queue: name, job: null, producers: [producer({ triggers })], edges }), chain({ id: 'b' })]);
    const [diagram, ...more] = diagramsIn(markdown);
    await parse(diagram);
    const tokens = tokensOf(markdown).flatMap((token) => token.children ?? token);
    assert.deepEqual(
      [more, tokens.filter(({ type }) => type === 'td_open').length, tokens.filter(({ type }) => /^html|image/.test(type)).length],
      [[], 12, 1],
    );
    if (HOSTILE.includes(name) || name.includes('\n')) continue;
    const { svg } = await render('map', diagram);
    const shown = new MarkdownIt().utils.unescapeAll(svg.replace(/<[^>]*>/g, ''));
    assert.ok(shown.includes(name), `${name} in ${diagram}`);
  }
});

test('a job that many others start does not tie them into one group, and the table keeps the link', () => {
  const edges = [{ ...at('a.ts', 1), kind: 'next', chain: 'mail' }];
  const feeders = Array.from({ length: 7 }, (_, index) => chain({ id: `job${index}`, job: `job${index}`, edges }));
  const markdown = mapOf([chain({ id: 'mail', queue: 'mail', job: null }), ...feeders]);
  assert.deepEqual(diagramsIn(markdown), []);
  assert.match(markdown, /## Jobs that many others start[^#]*\| 7 other jobs \|/);
  assert.equal(markdown.match(/\| mail \|$/gm).length, 7);
});

test('a group past what Mermaid draws is split', async () => {
  const { parse } = await import('mermaid');
  const leaves = Array.from({ length: 600 }, (_, index) => chain({ id: `leaf${index}`, job: `job${index}` }));
  const diagrams = diagramsIn(
    mapOf([chain({ edges: leaves.map(({ id }) => ({ ...at('a.ts', 1), kind: 'next', chain: id })) }), ...leaves]),
  );
  assert.equal(diagrams.join().match(/-->/g).length, 600);
  for (const diagram of diagrams) await parse(diagram);
});

test('scan names the next jobs also where it tells chains in brief, and filters by effect, variable and error', (t) => {
  const more = Array.from({ length: 10 }, (_, index) => `new Worker('q${index}', async () => {});`).join('\n');
  const root = scratch(t, { ...TICKET_APP, 'worker/more.ts': `import { Worker } from 'bullmq';\n${more}` });
  assert.match(jobtrailIn(root, 'scan').stdout, /Next +wallet\/push/);
  for (const args of [
    ['--effect', 'email'],
    ['--filter', 'TICKET_MAIL'],
    ['--filter', 'Error: There is no booking with the id -4'],
  ]) {
    assert.match(jobtrailIn(root, 'scan', ...args).stdout, /^tickets \/ issue[^]*\n1 chain/);
  }
  assert.equal(jobtrailIn(root, 'scan', '--effect', 'mail').status, 2);
});
