import assert from 'node:assert/strict';
import { test } from 'node:test';
import { scan } from '../request/scan';

const WORKER = `import { Queue, Worker } from 'bullmq';
  new Worker('mail', async () => {});`;

function assertLinked(code: string) {
  const { chains, unresolved } = scan(`${WORKER}\n${code}`);
  assert.deepEqual(
    chains.filter(({ producers }) => producers.length > 0).map(({ queue, consumers }) => [queue, consumers.length]),
    [['mail', 1]],
  );
  assert.deepEqual(unresolved, []);
}

/** Each leaves 'mail' in `name`. */
const NAMES = {
  'the arguments object': `function f() { return arguments[0]; } const name = f('mail');`,
  'objects folded into one': `const c = [{ a: { n: 'x' } }, { a: { n: 'mail' } }].reduce((x, y) => ({ ...x, ...y }), {}); const name = c.a.n;`,
  "lodash's get": `import _ from 'lodash'; const name = _.get({ a: { n: 'mail' } }, 'a.n');`,
  "the default of lodash's get": `import get from 'lodash/get'; const name = get({ a: {} }, 'a.n', 'mail');`,
  "lodash's defaults": `import _ from 'lodash'; const name = _.defaults({}, { n: 'mail' }).n;`,
  "lodash's merge": `import { merge } from 'lodash'; const name = merge({}, { a: { n: 'mail' } }, { a: { m: 1 } }).a.n;`,
  deepmerge: `import deepmerge from 'deepmerge'; const name = deepmerge({ a: { n: 'mail' } }, { b: 1 }).a.n;`,
  "lodash's pick": `import { pick } from 'lodash'; const name = pick({ n: 'mail' }, ['n']).n;`,
  "lodash's omit": `import { omit } from 'lodash'; const name = omit({ n: 'mail', z: 1 }, ['z']).n;`,
  "lodash's keyBy": `import { keyBy } from 'lodash'; const name = keyBy( [ { k: 'a', n: 'mail' }, { k: 'b', n: 'x' }, ], 'k', ).a.n;`,
  'a dotted path walked by reduce': `const get = (o, p) => p.split('.').reduce((x, k) => x?.[k], o); const name = get({ a: { n: 'mail' } }, 'a.n');`,
  'a replaced pattern': `const name = 'MailJob'.replace(/Job$/, '').toLowerCase();`,
  "a member of zod's enum": `import { z } from 'zod'; const name = z.enum(['mail', 'x']).enum.mail;`,
  "zod's literal": `import { z } from 'zod'; const name = z.object({ t: z.literal('mail') }).shape.t.value;`,
  'parts without the empty ones': `const name = ['', 'mail'].filter(Boolean).join(':');`,
  'a copy through JSON': `const name = JSON.parse(JSON.stringify({ n: 'mail' })).n;`,
  'the last of a list': `const name = ['x', 'mail'].at(-1);`,
  'the last of a split': `const name = 'a/mail'.split('/').pop();`,
  'a parsed path': `import path from 'path'; const name = path.parse('/a/mail.ts').name;`,
  'a field set from outside': `class C { n; } const c = new C(); c.n = 'mail'; const name = c.n;`,
  'options assigned to this': `class C { constructor(o) { Object.assign(this, o); } } const name = new C({ n: 'mail' }).n;`,
  'a property of a function': `function f() {} f.queue = 'mail'; const name = f.queue;`,
  'a property assigned to a function': `const f = Object.assign(() => {}, { queue: 'mail' }); const name = f.queue;`,
  'a property of a prototype': `const name = Object.create({ n: 'mail' }).n;`,
  'Reflect.construct': `class C { n = 'mail'; } const name = Reflect.construct(C, []).n;`,
  "convict's merged schemas": `import convict from 'convict'; const c = convict([{ a: { q: { default: 'mail' } } }].reduce((x, y) => ({ ...x, ...y }), {})); const name = c.get('a.q');`,
};

for (const [idiom, code] of Object.entries(NAMES))
  test(`a name is followed through ${idiom}`, () => {
    assertLinked(`${code}\nnew Queue(name).add('send', {});`);
  });

/** Each adds a job to 'mail'. */
const QUEUES = {
  'a method bound to another queue': `const a = new Queue('x'), b = new Queue('mail'); const put = a.add.bind(b); put('x', {});`,
  'a promisified method': `import { promisify } from 'util'; const b = new Queue('mail'); promisify(b.add.bind(b))('x', {});`,
  'a class that awilix gives its queue': `import { createContainer, asValue, asClass } from 'awilix'; class S { constructor({ lane }) { this.l = lane; } go() { this.l.add('x', {}); } } const c = createContainer(); c.register({ lane: asValue(new Queue('mail')), s: asClass(S) }); c.cradle.s.go();`,
  'a queue kept by remember': `import { remember } from '@epic-web/remember'; const q = remember('a', () => new Queue('mail')); q.add('x', {});`,
};

for (const [idiom, code] of Object.entries(QUEUES))
  test(`an enqueue is found through ${idiom}`, () => {
    assertLinked(code);
  });
