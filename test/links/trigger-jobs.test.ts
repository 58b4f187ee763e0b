import { test } from 'node:test';
import { assertLinks } from './fixture';

test('the jobs of Trigger.dev 2 are linked by their event, their id or their schedule', () => {
  assertLinks(
    `
    //- jobs.ts
    import { TriggerClient, Job, cronTrigger, eventTrigger, invokeTrigger } from '@trigger.dev/sdk';
    export const client = new TriggerClient({ id: 'shop' });
    client.defineJob({
      id: 'greet',
      trigger: eventTrigger({ name: 'user.made' }),
      run: async (payload, io) => { /*handler:made*/
        await io.sendEvent('tell', { name: 'user.greeted', payload }); /*producer:greeted*/
      },
    });
    new Job(client, { id: 'note', trigger: eventTrigger({ name: ['user.greeted'] }), run: async (payload) => { await fetch(payload); } }); /*handler:greeted*/
    export const bill = client.defineJob({ id: 'bill', trigger: invokeTrigger(), run: async (payload) => { await fetch(payload); } }); /*handler:bill*/
    client.defineJob({ id: 'sweep', trigger: cronTrigger({ cron: '0 * * * *' }), run: async () => { await fetch('x'); } }); /*producer:sweep*/ /*handler:sweep*/
    //- api.ts
    import { bill, client } from './jobs';
    client.sendEvent({ name: 'user.made', payload: {} }); /*producer:made*/
    bill.invoke({}); /*producer:bill*/
  `,
    ['trigger:bill', 'trigger:sweep', 'trigger:user.greeted', 'trigger:user.made'],
  );
});
