import assert from 'node:assert/strict';
import { test } from 'node:test';
import { application, chainIn } from './scan';

const SEND = 'await mailer.sendMail({});';
const chainOf = (body: string, files: string) => chainIn(application(body, { files }));
const kinds = ({ effects }) => effects.map(({ kind }) => kind);

test('a constant turns off branches in the functions that it is passed on to', () => {
  const files = `
async function close(options) { await pool.query('update lots set open = false'); await tell(options); await ring({ loud: options.byMail }); }
async function tell({ byMail }) { if (byMail) ${SEND} }
async function ring(how) { if (how.loud) await fetch('https://bell.example'); }`;
  assert.deepEqual(kinds(chainOf('await close({ byMail: false });', files)), ['database']);
  assert.deepEqual(kinds(chainOf('await close({ byMail: await ask() });', files)), ['database', 'email', 'http']);
});

test('a constant that is changed on the way turns nothing off', () => {
  for (const change of ['options.byMail = await ask();', 'await fill(options);', 'options = await ask();']) {
    const files = `async function close(options) { ${change} await tell(options); } async function tell({ byMail }) { if (byMail) ${SEND} }`;
    assert.deepEqual(kinds(chainOf('await close({ byMail: false });', files)), ['email']);
  }
});

test('a constant turns off a branch in a callback of its function', () => {
  const files = `async function tell(list, byMail) { await Promise.all(list.map(async () => { if (byMail) ${SEND} })); }`;
  assert.deepEqual(kinds(chainOf('await tell([1, 2], false);', files)), []);
});

test('a test that a constant meets is no condition and no exit', () => {
  const { effects, exits } = chainOf('await tell(true);', `async function tell(byMail) { if (!byMail) return; ${SEND} }`);
  assert.deepEqual([effects[0].conditions, exits], [undefined, undefined]);
});

test('the throw for an unknown kind is dead where the kind is known', () => {
  for (const rest of [`default: throw new Error('Unknown'); }`, `} throw new Error('Unknown');`]) {
    const files = `async function pass(kind) { await route(kind); } async function route(kind) { switch (kind) { case 'mail': ${SEND} return; ${rest} }`;
    assert.equal(chainOf(`await pass('mail');`, files).throws, undefined);
    assert.equal(chainOf('await pass(job.data.kind + 1);', files).throws?.length, 1);
  }
});

test('a throw after a switch that returns for this job is dead', () => {
  assert.equal(chainOf(`switch (job.name) { case 'run': return mailer.sendMail({}); } throw new Error('Unknown');`, '').throws, undefined);
});

test('a check of what the caller has just checked throws nothing', () => {
  const files = `async function greet(guest) { if (!guest) throw new Error('No guest'); ${SEND} }`;
  const load = `const guest = await pool.query('select 1 from guests');`;
  assert.equal(chainOf(`${load} if (!guest) return; await greet(guest);`, files).throws, undefined);
  assert.equal(chainOf(`${load} if (guest === null) return; await greet(guest);`, files).throws?.length, 1);
});
