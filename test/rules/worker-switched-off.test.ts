import { test } from 'node:test';
import { application, assertFindings, compose } from '../worker/scan';

const check = (fixture: string) => assertFindings('worker-switched-off', fixture);
const example = (value: string) => `\n//- .env.example\nMAIL=${value}\n`;
const deployed = (value: string, shown: string) => compose('', `environment: { MAIL: "${value}" }`) + example(shown);

test('the deployment differs from the example', () => {
  check(
    application(
      `
    if (process.env.MAIL === 'off') return; /*warning*/
    await mailer.sendMail({});`,
      { files: deployed('off', 'smtp') },
    ),
  );
});

test('the default is off, and the example agrees', () => {
  check(application(`if (process.env.MAIL === 'smtp') await mailer.sendMail({}); /*info*/`, { files: example('off') }));
});

test('a validated switch makes a guard throw', () => {
  check(
    application(
      `
    assertOn();
    await mailer.sendMail({});`,
      {
        files: `const env = z.object({ MAIL: z.string().default('false').transform((text) => text === 'true') }).parse(process.env);
      function assertOn() { if (!env.MAIL) throw new Error('off'); } /*warning*/${deployed('false', 'true')}`,
      },
    ),
  );
});

test('config picks a driver that only logs', () => {
  check(
    application(`await pick().send();`, {
      files: `const real = { send: () => mailer.sendMail({}) }; const quiet = { send: async () => console.log('mail') };
      function pick() { if (process.env.MAIL === 'smtp') return real; return quiet; } /*warning*/${deployed('log', 'smtp')}`,
    }),
  );
});

test('a worker is taken to run in production', () => {
  check(application(`if (process.env.MAIL === 'off' || process.env.NODE_ENV !== 'production') return;\nawait mailer.sendMail({});`));
});

test('the deployment turns it on', () => {
  check(
    application(
      `
    if (process.env.MAIL !== 'smtp') return;
    await mailer.sendMail({});`,
      { files: deployed('smtp', 'smtp') },
    ),
  );
});

test('the enqueue is behind the same switch', () => {
  check(
    application(
      `
    if (process.env.MAIL === 'off') return;
    await mailer.sendMail({});`,
      { before: `if (process.env.MAIL === 'off') return;`, files: deployed('off', 'smtp') },
    ),
  );
});

test('a switch between two ways to do the work', () => {
  check(
    application(
      `
    if (process.env.MAIL === 'off') await mailer.sendMail({ to: 'test' });
    else await mailer.sendMail({});`,
      { files: deployed('off', 'smtp') },
    ),
  );
});

test('a driver is picked at start-up', () => {
  const drivers = `const quiet = { async send(mail) { console.log(mail); } }; const smtp = { send: (mail) => mailer.sendMail(mail) };`;
  const deployed = `${compose('', '')}//- .env.example\nMAIL=smtp\n`;
  for (const choice of [`process.env.MAIL === 'smtp' ? smtp : quiet`, `{ quiet, smtp }[process.env.MAIL ?? 'quiet']`])
    check(application(`await driver.send(job.data);`, { files: `${drivers}\nconst driver = ${choice}; /*warning*/${deployed}` }));
});

test('a read comes before the switch', () => {
  const body = `
    await pool.query('select 1');
    if (process.env.SEARCH !== 'on') return; /*warning*/
    await fetch('/index', { method: 'PUT' });`;
  check(application(body, { files: `${compose('', '')}//- .env.example\nSEARCH=on\n` }));
});

test('a driver is picked by a function that is given the variable', () => {
  const files = `
class Quiet { async send() {} }
class Smtp { send(mail) { return mailer.sendMail(mail); } }
function pick(kind) { switch (kind) { case 'smtp': return new Smtp(); default: return new Quiet(); } } /*warning*/
const driver = pick(process.env.MAIL);${compose('', '')}//- .env.example\nMAIL=smtp\n`;
  check(application(`await driver.send(job.data);`, { files }));
});

test('the worker runs in development', () => {
  const body = `if (process.env.NODE_ENV !== 'production') return; /*warning*/\nawait mailer.sendMail({});`;
  check(application(body, { files: `${compose('', 'environment: { NODE_ENV: development }')}//- .env.example\nNODE_ENV=production\n` }));
});
