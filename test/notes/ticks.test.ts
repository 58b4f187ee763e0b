import assert from 'node:assert/strict';
import { test } from 'node:test';
import { stepsOf } from '../../src/reports/incident-steps';
import { investigate } from './investigation';
import { write } from './scratch';

const FILE = 'src/worker/send-confirmation.ts';
const START = '  const order =';
const ANOTHER = "  await fetch(`${config.mailUrl}/audit`, { method: 'PUT' });\n";

async function withFetchTicked(t, before?: string) {
  const shop = await investigate(t, 'example', 'bullmq:orders/send-confirmation');
  if (before) await shop.rewrite(FILE, START, before + START);
  const fetches = () => stepsOf(shop.chain()).filter(({ label }) => label === 'fetch');
  const tick = (step, ticked = true) => shop.notes.receive({ type: 'tick', note: shop.notes.current, step: step.id, ticked });
  tick(fetches().at(-1));
  return { ...shop, fetches, tick, lines: () => shop.ticked().map(({ place }) => `${place.file}:${place.line}`) };
}

test('a tick stays with its call when a like call is added above, and each can be ticked by itself', async (t) => {
  const { rewrite, lines, fetches, tick } = await withFetchTicked(t);
  await rewrite(FILE, START, ANOTHER + START);
  assert.deepEqual(lines(), [`${FILE}:7`]);
  tick(fetches()[0]);
  assert.deepEqual(lines(), [`${FILE}:5`, `${FILE}:7`]);
  tick(fetches()[1], false);
  assert.deepEqual(lines(), [`${FILE}:5`]);
});

test('it stays when the call is edited, and when the one above is removed', async (t) => {
  const { rewrite, lines } = await withFetchTicked(t, ANOTHER);
  await rewrite(FILE, 'The kettle is on', 'Thank you');
  assert.deepEqual(lines(), [`${FILE}:7`]);
  await rewrite(FILE, 'Thank you', 'The kettle is on');
  await rewrite(FILE, ANOTHER, '');
  assert.deepEqual(lines(), [`${FILE}:6`]);
});

test('it follows its call into another file', async (t) => {
  const { root, read, rewrite, lines } = await withFetchTicked(t);
  const [call] = / {2}const response =[^]*?\}\);\n/.exec(read(FILE));
  write(root, {
    'src/worker/mail.ts': `import { config } from '../config';\nexport async function mail(order) {\n${call}  return response;\n}\n`,
  });
  await rewrite(FILE, call, `${ANOTHER}  const response = await mail(order);\n`);
  await rewrite(FILE, /^/, "import { mail } from './mail';\n");
  assert.deepEqual(lines(), ['src/worker/mail.ts:3']);
});

test('a tick whose call is removed does not pass to a neighbour, however like it, and returns with its call', async (t) => {
  const { read, rewrite, lines, notes, notebook, fetches, tick } = await withFetchTicked(t);
  const [call] = / {2}const response =[^]*?\}\);\n/.exec(read(FILE));
  tick(fetches()[0], false);
  await rewrite(FILE, call, call.replace('response', 'first').replace('/messages', '/drafts') + call);
  tick(fetches()[1]);
  const whole = read(FILE);
  await rewrite(FILE, call, '');
  assert.deepEqual(notes.tickedSteps(notes.current, notebook.read(notes.current)), { ticked: [], lost: [`effect:fetch@${FILE}#2`] });
  await rewrite(FILE, /[^]*/, () => whole);
  assert.deepEqual(lines(), [`${FILE}:11`]);
});

test('a tick whose code is gone is on show until it is cleared', async (t) => {
  const { rewrite, notes, read } = await withFetchTicked(t);
  await rewrite(FILE, 'await fetch(', 'describe(');
  assert.deepEqual(notes.view().lostSteps, [`effect:fetch@${FILE}`]);
  notes.receive({ type: 'clearLostTicks', note: notes.current });
  assert.doesNotMatch(read(notes.current), /^step/m);
});
