import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { checkout } from '../editor/host/scratch';

const read = (file) => readFileSync(join(checkout, file), 'utf8');
const { contributes } = JSON.parse(read('package.json'));

test('every text of the manifest has an English and a Chinese wording, and none is left over', () => {
  const keys = [...new Set([...read('package.json').matchAll(/"%(.+?)%"/g)].map(([, key]) => key))].sort();
  const [english, chinese] = ['package.nls.json', 'package.nls.zh-cn.json'].map((file) => JSON.parse(read(file)));
  assert.deepEqual(Object.keys(english).sort(), keys);
  assert.deepEqual(Object.keys(chinese).sort(), keys);
  assert.deepEqual(
    keys.filter((key) => !/\p{Script=Han}/u.test(chinese[key])),
    [],
  );
  const texts = [
    ...contributes.commands.map(({ title }) => title),
    ...Object.values(contributes.configuration.properties).map(({ description }) => description),
  ];
  assert.deepEqual(
    texts.filter((text) => !/^%.+%$/.test(text)),
    [],
  );
});

test('menus and keys name declared commands', () => {
  const declared = contributes.commands.map(({ command }) => command);
  const used = [...Object.values(contributes.menus).flat(), ...contributes.keybindings].flatMap(({ command }) => command ?? []);
  assert.deepEqual(
    used.filter((command) => !declared.includes(command)),
    [],
  );
});
