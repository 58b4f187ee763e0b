import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { scan } from './fixture';

// Each program says the same thing in another way. The chains, and which handler serves which, must not notice.

const LIBRARIES = {
  bullmq: {
    imports: ['Queue', 'Worker'],
    put: (api, name) => `new ${api.Queue}(${name}).add('job', {})`,
    take: (api, name, fn) => `new ${api.Worker}(${name}, ${fn})`,
  },
  'pg-boss': {
    imports: ['PgBoss'],
    put: (api, name) => `new ${api.PgBoss}().send(${name}, {})`,
    take: (api, name, fn) => `new ${api.PgBoss}().work(${name}, ${fn})`,
  },
  agenda: {
    imports: ['Agenda'],
    put: (api, name) => `new ${api.Agenda}().now(${name})`,
    take: (api, name, fn) => `new ${api.Agenda}().define(${name}, ${fn})`,
  },
  inngest: {
    imports: ['Inngest'],
    put: (api, name) => `new ${api.Inngest}().send({ name: ${name} })`,
    take: (api, name, fn) => `new ${api.Inngest}().createFunction({ id: 'f' }, { event: ${name} }, ${fn})`,
  },
};

/** Ways to give an expression a name. Each returns the expression that now stands for it. */
const EXTRACTIONS = {
  constant: (expr, id, file) => (file.push(`const c${id} = ${expr};`), `c${id}`),
  field: (expr, id, file) => (file.push(`const o${id} = { other: 'x', name: ${expr} } as const;`), `o${id}.name`),
  getter: (expr, id, file) => (file.push(`function f${id}() { return ${expr}; }`), `f${id}()`),
  member: (expr, id, file) => (file.push(`class K${id} { static readonly NAME = ${expr}; }`), `K${id}.NAME`),
  destructured: (expr, id, file) => (file.push(`const { name: d${id} } = { name: ${expr} };`), `d${id}`),
  template: (expr) => `\`\${${expr}}\``,
};

const MOVES = {
  named: (id) => [`export const m${id} =`, `import { m${id} } from './names${id}';`, `m${id}`],
  renamed: (id) => [`export const m${id} =`, `import { m${id} as r${id} } from './barrel${id}';`, `r${id}`],
  namespace: (id) => [`export const m${id} =`, `import * as n${id} from './names${id}';`, `n${id}.m${id}`],
  default: (id) => ['export default', `import m${id} from './names${id}';`, `m${id}`],
  commonJs: (id) => [`exports.m${id} =`, `const { m${id} } = require('./names${id}');`, `m${id}`],
};

const WRAPPERS = {
  function: (body, id, file) => (file.push(`function w${id}(name, fn) { return ${body}; }`), (name, fn) => `w${id}(${name}, ${fn})`),
  options: (body, id, file) => (
    file.push(`const w${id} = ({ name, fn }) => ${body};`),
    (name, fn) => `w${id}({ name: ${name}, fn: ${fn} })`
  ),
  method: (body, id, file) => (
    file.push(`class W${id} { go(name, fn) { return ${body}; } }`),
    (name, fn) => `new W${id}().go(${name}, ${fn})`
  ),
  object: (body, id, file) => (
    file.push(`const w${id} = { go(name, fn) { return ${body}; } };`),
    (name, fn) => `w${id}.go(${name}, ${fn})`
  ),
};

const keysOf = (object) => fc.constantFrom(...Object.keys(object));
const spelling = fc.record({ extractions: fc.array(keysOf(EXTRACTIONS), { maxLength: 3 }), move: fc.option(keysOf(MOVES)) });
const end = fc.record({ names: fc.tuple(spelling, spelling), wrappers: fc.array(keysOf(WRAPPERS), { maxLength: 3 }), alias: fc.boolean() });

function write(files, path, library, role, { names, wrappers, alias }) {
  const { imports, [role]: call } = LIBRARIES[library];
  const api = Object.fromEntries(imports.map((name) => [name, alias ? `My${name}` : name]));
  const file = [`import { ${imports.map((name) => (alias ? `${name} as ${api[name]}` : name)).join(', ')} } from '${library}';`];
  let count = 0;
  const next = () => `${role}${(count += 1)}`;
  const use = wrappers.reduce(
    (inner, kind) => WRAPPERS[kind](inner('name', 'fn'), next(), file),
    (name, fn) => call(api, name, fn),
  );
  ['mail', 'sms'].forEach((queue, index) => {
    const { extractions, move } = names[index];
    const home = move ? [] : file;
    let expr = extractions.reduce((inner, kind) => EXTRACTIONS[kind](inner, next(), home), `'${queue}'`);
    if (move) {
      const id = next();
      const [declaration, importing, name] = MOVES[move](id);
      files[`names${id}.ts`] = [...home, `${declaration} ${expr};`].join('\n');
      files[`barrel${id}.ts`] = `export * from './names${id}';`;
      file.push(importing);
      expr = name;
    }
    file.push(`async function ${queue}Handler() {}`, `${use(expr, `${queue}Handler`)};`);
  });
  files[path] = file.join('\n');
}

test('extracting a constant, moving it, wrapping a call or renaming an import never changes the links', () => {
  fc.assert(
    fc.property(keysOf(LIBRARIES), end, end, (library, producing, consuming) => {
      const files = {};
      write(files, 'api.ts', library, 'put', producing);
      write(files, 'worker.ts', library, 'take', consuming);
      const { chains, unresolved } = scan(files);
      const links = chains.map(({ queue, producers, consumers }) => [
        queue,
        producers.length,
        consumers.map(({ handler }) => handler.name),
      ]);
      assert.deepEqual(
        [links, unresolved],
        [
          [
            ['mail', 1, ['mailHandler']],
            ['sms', 1, ['smsHandler']],
          ],
          [],
        ],
      );
    }),
    { seed: 20_261_225, numRuns: 150 },
  );
});
