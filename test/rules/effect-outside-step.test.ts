import { test } from 'node:test';
import { assertFindings } from '../worker/scan';

const check = (fixture: string) => assertFindings('effect-outside-step', fixture);
const inngest = (body: string) => `
  //- app.ts
  import { Inngest } from 'inngest';
  const client = new Inngest({ id: 'app' });
  const post = () => fetch('/b', { method: 'POST' });
  export const run = client.createFunction({ id: 'run' }, { event: 'a' }, async ({ step }) => { ${body}
  });`;

test('an effect before a step', () => {
  check(inngest(`await fetch('/a', { method: 'POST' }); /*warning*/ await step.sleep('wait', '1d');`));
});

test('an event that is sent without a step', () => {
  check(inngest(`await client.send({ name: 'b' }); /*warning*/ await step.run('a', () => 1);`));
});

test('an effect after the last step', () => {
  check(inngest(`await step.run('a', () => 1); await fetch('/a', { method: 'POST' }); /*info*/`));
});

test('effects in steps, and a read outside', () => {
  check(inngest(`await fetch('/a'); await step.run('a', post); await step.sendEvent('b', { name: 'b' }); await step.sleep('c', '1d');`));
});

test('a function with no steps', () => {
  check(inngest('await post();'));
});

test('the step tools have another name', () => {
  check(`
    //- app.ts
    import { Inngest } from 'inngest';
    new Inngest({ id: 'shop' }).createFunction({ id: 'trial' }, { event: 'joined' }, async ({ step: tools }) => {
      await fetch('/greet', { method: 'POST' }); /*warning*/
      await tools.sleep('wait', '1d');
    });`);
});

test('a POST that only asks', () => {
  check(
    inngest(`
    await fetch('/users/get_current', { method: 'POST' }); /*info*/
    await step.sleep('wait', '1d');`),
  );
});

test('a callback that an injected runner may put into a step', () => {
  check(
    inngest(`
    const runnerOf = (hooks) => (hooks.inStep ? (id, work) => hooks.inStep?.(id, work) ?? work() : (id, work) => work());
    const bake = async (hooks) => { const stage = runnerOf(hooks); await stage('mix', async () => { await post(); }); };
    await bake({ inStep: (id, work) => step.run(id, work) });
    await step.sleep('rest', '1h');`),
  );
});

test('a callback that is given to a function that is not followed', () => {
  check(inngest(`await (await import('oven-tools')).staged('mix', () => post()); await step.sleep('rest', '1h');`));
});

test('a callback that is seen to run in place', () => {
  check(
    inngest(`
    const timed = async (work) => { await work(); };
    await timed(() => fetch('/a', { method: 'POST' })); /*warning*/
    await step.sleep('rest', '1h');`),
  );
});
