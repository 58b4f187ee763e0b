import assert from 'node:assert/strict';
import { chmodSync, mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import { Scanner } from '../../src/scan/scanner';
import { diskSource } from '../../src/workspace/disk-source';
import { memorySource } from '../../src/workspace/memory-source';
import { english, linksOf, scan } from '../links/fixture';

const API = "import { Queue } from 'bullmq';\nimport { LANE } from './names';\nnew Queue(LANE).add('x', {});\n";
const NAMES = "export const LANE = '邮件';\n";
const WORKER = "import { Worker } from 'bullmq';\n\nnew Worker('邮件', async () => {});\n";

function folder(context, files) {
  const top = mkdtempSync(join(tmpdir(), 'jobtrail é '));
  context.after(() => rmSync(top, { recursive: true }));
  for (const [file, content] of Object.entries(files)) {
    mkdirSync(dirname(join(top, file)), { recursive: true });
    writeFileSync(join(top, file), content);
  }
  return top;
}

const scanFolder = (top, options = {}) => new Scanner(diskSource([top]), options).scan();

test('CRLF, CR, a byte-order mark and UTF-16 give the same report', (context) => {
  const encodings = [
    (text) => text,
    (text) => text.replaceAll('\n', '\r\n'),
    (text) => text.replaceAll('\n', '\r'),
    (text) => `\uFEFF${text}`,
    (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
  ];
  const [plain, ...others] = encodings.map((encode) =>
    scanFolder(folder(context, { 'my api/api.ts': encode(API), 'my api/names.ts': encode(NAMES), '后台/worker.ts': encode(WORKER) })),
  );
  assert.deepEqual(linksOf(plain), ['my api/api.ts:3 -> 后台/worker.ts:3']);
  for (const report of others) assert.deepEqual(report, plain);
});

test('every kind of source file is read, with JSX in .js and decorators on either side of export', () => {
  for (const ending of ['mts', 'cts', 'tsx', 'js', 'jsx', 'mjs', 'cjs']) {
    const markup = /^[cm]ts$/.test(ending) ? '' : 'const view = <b title="x">{LANE}</b>;';
    const report = scan({
      [`api.${ending}`]: `${API}${markup}\n@old export class A {}\nexport @standard class B { @logged accessor x = 1; }`,
      'names.ts': NAMES,
      'worker.ts': WORKER,
    });
    assert.deepEqual([linksOf(report), report.skipped], [[`api.${ending}:3 -> worker.ts:3`], []]);
  }
});

test('a symlinked package, a symlink loop and a huge bundle', (context) => {
  const top = folder(context, {
    'tsconfig.json': '{ // comment\n "extends": "./missing.json", }',
    'app/api.ts': API,
    'shared/index.ts': NAMES,
    'worker.ts': WORKER,
    'public/bundle.js': Buffer.alloc(50 * 2 ** 20, "require('bullmq');"),
  });
  symlinkSync(join(top, 'shared'), join(top, 'app/names'), 'junction');
  symlinkSync(top, join(top, 'app/loop'), 'junction');
  const report = scanFolder(top);
  assert.deepEqual([linksOf(report), report.skipped.map(({ file }) => file)], [['app/api.ts:3 -> worker.ts:3'], ['public/bundle.js']]);
});

/** Root may read anything, so it gives up its rights meanwhile. */
function asOrdinaryUser(action) {
  if (process.geteuid() !== 0) return action();
  process.seteuid(65534);
  try {
    return action();
  } finally {
    process.seteuid(0);
  }
}

const WITH_MODES = { skip: process.platform === 'win32' && 'Windows has no file modes' };

test('an unreadable file or folder is listed with the cause, and no worker is called missing', WITH_MODES, (context) => {
  const top = folder(context, { 'api.ts': API, 'names.ts': NAMES, 'volume/data': '' });
  const rules = ({ findings }) => findings.map(({ rule }) => rule);
  assert.ok(rules(scanFolder(top)).includes('no-consumer'));
  writeFileSync(join(top, 'worker.ts'), WORKER, { mode: 0 });
  chmodSync(top, 0o755);
  chmodSync(join(top, 'volume'), 0);
  const report = asOrdinaryUser(() => scanFolder(top));
  chmodSync(join(top, 'volume'), 0o755);
  assert.deepEqual(
    report.skipped.map(({ file, reason }) => `${file} ${english(reason)}`),
    ['volume could not be read (EACCES)', 'worker.ts could not be read (EACCES)'],
  );
  assert.deepEqual([report.chains.map(({ id }) => id), rules(report).includes('no-consumer')], [['bullmq:邮件/x'], false]);
});

test('past the limits of nesting and steps, that file or question is given up and the rest is reported', () => {
  const doubling = Array.from({ length: 40 }, (_, n) => `const f${n + 1} = (x) => f${n}(x + 'a') + f${n}(x + 'b');`).join('\n');
  const report = scan({
    'api.ts': API,
    'names.ts': NAMES,
    'worker.ts': WORKER,
    'deep.ts': `import 'bullmq';\nconst x = ${'[\n'.repeat(20_000)}${']\n'.repeat(20_000)};`,
    'slow.ts': `import { Queue } from 'bullmq';\nconst f0 = (x) => x;\n${doubling}\nnew Queue(f40('')).add('x', {});`,
  });
  assert.deepEqual(linksOf(report), ['api.ts:3 -> worker.ts:3']);
  assert.deepEqual(
    report.skipped.map(({ file, line, reason }) => [file, line, english(reason)]),
    [
      ['deep.ts', undefined, 'nested too deeply to be parsed'],
      ['slow.ts', 18, 'the result of f16 is needed more than 24 calls deep, so it was not followed'],
      ['slow.ts', 43, "following f40('') took more steps than the limit allows, so what lies behind it may be missing"],
    ],
  );
  assert.match(english(report.unresolved[0].reason), /more steps than the limit/);
});

test('the cache answers for an unchanged folder, and a stale or damaged one is rebuilt', (context) => {
  const cache = folder(context, {});
  process.env.JOBTRAIL_CACHE = cache;
  const top = folder(context, { 'api.ts': API, 'names.ts': NAMES, 'worker.ts': WORKER });
  const run = () => {
    let didWork = false;
    const report = new Scanner(diskSource([top]), { cache: true }).scan({ onProgress: () => (didWork = true) });
    return [didWork, linksOf(report).length];
  };
  assert.deepEqual(
    [run(), run()],
    [
      [true, 1],
      [false, 1],
    ],
  );
  writeFileSync(join(cache, readdirSync(cache)[0]), '{"report": 1');
  assert.deepEqual(
    [run(), run()],
    [
      [true, 1],
      [false, 1],
    ],
  );
  writeFileSync(join(top, 'names.ts'), "export const LANE = 'other';");
  assert.deepEqual(run(), [true, 0]);
  writeFileSync(join(top, 'more.ts'), WORKER.replace('邮件', 'other'));
  assert.deepEqual(run(), [true, 1]);
  assert.deepEqual(readdirSync(top).sort(), ['api.ts', 'more.ts', 'names.ts', 'worker.ts']);
});

test("a chain's declared payload comes from the type checker, with no package installed", () => {
  const scanner = new Scanner(
    memorySource({
      'types.ts': 'interface Base { id: number }\nexport interface Letter extends Base { to: string; at?: Date; owner: { name: string } }',
      'worker.ts':
        "import { Job, Worker } from 'bullmq';\nimport type { Letter } from './types';\nconst send = async (job: Job<Letter>) => {};\nnew Worker('mail', send);",
    }),
  );
  assert.deepEqual(
    scanner.declaredPayload('bullmq:mail').map(({ name, type, optional }) => [name, type, optional]),
    [
      ['to', 'string', false],
      ['at', 'Date', true],
      ['owner', 'object', false],
      ['owner.name', 'string', false],
      ['id', 'number', false],
    ],
  );
});

test('what webpack writes is left out, also where it is not minified', () => {
  const { chains, skipped } = scan({ 'action/index.js': `/******/ (() => { // webpackBootstrap\n${WORKER}})();` });
  assert.deepEqual([chains, skipped.map(({ file }) => file)], [[], ['action/index.js']]);
});
