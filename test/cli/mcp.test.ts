import assert from 'node:assert/strict';
import { rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { repository } from '../checklist/repository';
import { TICKET_APP } from '../map/shop';
import { scratch, write } from '../notes/scratch';
import { CLI } from './command';

async function connect(t, folder) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, 'mcp', folder] }));
  t.after(() => client.close());
  const call = async (name, given, isError) => {
    const result = await client.callTool({ name, arguments: given });
    assert.equal(result.isError, isError, result.content[0].text);
    return result.content[0].text;
  };
  return { client, ask: (name, given = {}) => call(name, given, undefined), refused: (name, given) => call(name, given, true) };
}

test("the SDK's client drives every tool", async (t) => {
  const { root, git } = repository(t, {
    ...TICKET_APP,
    'api/admin.ts': "import { Queue } from 'bullmq';\nexport const replay = () => new Queue(globalThis.picked()).add('x', {});\n",
  });
  const { client, ask, refused } = await connect(t, root);

  await t.test('the tools are read-only, and say what they take', async () => {
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map(({ name }) => name),
      ['find_chains', 'get_chain', 'chains_at', 'check', 'review_diff', 'explain_job'],
    );
    assert.ok(tools.every(({ annotations, description }) => annotations.readOnlyHint && description));
    assert.match(tools[0].inputSchema.properties.query.description, /queue, job/);
  });

  await t.test('find_chains', async () => {
    const found = await ask('find_chains', { query: 'email' });
    assert.match(found, /^1 of 3 chains\.\nUnresolved: api\/admin.ts:2/);
    assert.match(
      found,
      /bullmq:tickets\/issue.*\n {2}Enqueued by .*api\/server.ts:5\n {2}Handled by .*worker\/issue.ts:\d+\n {2}4 tries · sends an email/,
    );
    assert.match(await ask('find_chains'), /^3 of 3/);
    assert.match(await ask('find_chains', { effect: 'payment' }), /^0 of 3/);
  });

  await t.test('get_chain', async () => {
    const text = await ask('get_chain', { chain: 'issue' });
    for (const fact of [/POST \/bookings/, /4 tries/, /sendMail.*worker\/issue.ts:8/, /TICKET_MAIL/, /wallet\/push/])
      assert.match(text, fact);
    assert.match(await refused('get_chain', { chain: 'nothing' }), /no chain nothing/);
  });

  await t.test('chains_at', async () => {
    assert.match(
      await ask('chains_at', { file: 'worker/issue.ts', line: 7 }),
      /tickets\/issue[^]*worker[^]*wallet\/push[^]*This line enqueues it/,
    );
    assert.match(await ask('chains_at', { file: join(root, 'worker/others.ts') }), /^2 of 3/);
    assert.match(await ask('chains_at', { file: 'worker/issue.ts', line: 1 }), /^0 of 3/);
  });

  await t.test('explain_job', async () => {
    const record = 'Error: There is no booking with the id -4\n    at issueTicket (/srv/worker/issue.ts:5:30)';
    assert.match(await ask('explain_job', { record }), /^tickets \/ issue[^]*thrown at worker\/issue.ts:5 if job.data.id < 0/);
    assert.match(await refused('explain_job', { record: 'hello' }), /not JSON/);
  });

  await t.test('check and review_diff follow an edit, a new file and a deleted one', async () => {
    assert.equal(await ask('review_diff'), 'As far as the scan follows the code, the changes since HEAD touch no chain under review.');
    write(root, { 'worker/issue.ts': TICKET_APP['worker/issue.ts'].replace('{ to: job.data.id }', '{ to: job.data.buyer.email }') });
    assert.match(await ask('check', { since: 'main' }), /^1 error[^]*payload-field-missing/);
    assert.match(await ask('review_diff', { since: 'main' }), /- \[ \] ✖ New: .* has no `buyer`.*`api\/server.ts:5`/);
    write(root, { 'worker/new.ts': "import { Worker } from 'bullmq';\nnew Worker('seats', async () => {});" });
    assert.match(await ask('find_chains', { query: 'seats' }), /^1 of 4/);
    rmSync(join(root, 'worker/new.ts'));
    assert.match(await ask('find_chains', { query: 'seats' }), /^0 of 3/);
    assert.match(await refused('review_diff', { since: 'nowhere' }), /knows no commit/);
    assert.equal(git('status', '--short'), 'M worker/issue.ts');
  });
});

test('a long answer comes in pages that hold every chain once', async (t) => {
  const workers = Array.from({ length: 300 }, (_, index) => `new Worker('queue${index}', async function run${index}() {});`);
  const { ask, refused } = await connect(
    t,
    scratch(t, { 'package.json': TICKET_APP['package.json'], 'a.ts': `import { Worker } from 'bullmq';\n${workers.join('\n')}` }),
  );
  const pages = [await ask('find_chains')];
  while (/Ask again with page: \d+\.$/.test(pages.at(-1))) pages.push(await ask('find_chains', { page: pages.length + 1 }));
  assert.ok(pages.length > 1 && pages.every(({ length }) => length < 12_100));
  assert.equal(new Set(pages.join('\n').match(/^bullmq:\S+/gm)).size, 300);
  assert.match(await refused('find_chains', { page: 99 }), /no page 99/);
});

test('it reads nothing outside its folder', async (t) => {
  const worker = (name) => `import { Worker } from 'bullmq';\nnew Worker('${name}', async () => {});`;
  const root = scratch(t, {
    'app/package.json': TICKET_APP['package.json'],
    'app/a.ts': worker('inside'),
    'other/b.ts': worker('outside'),
  });
  symlinkSync(join(root, 'other'), join(root, 'app/linked'), 'junction');
  const { ask, refused } = await connect(t, join(root, 'app'));
  assert.match(await ask('find_chains'), /^1 of 1 chain\.\nbullmq:inside/);
  for (const file of ['../other/b.ts', join(root, 'other/b.ts'), 'linked/b.ts'])
    assert.match(await refused('chains_at', { file }), /not among the scanned files/);
});
