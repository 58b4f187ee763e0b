import assert from 'node:assert/strict';
import { test } from 'node:test';
import { assertLinks, chainOf, retryOf } from './fixture';

const FUNCTIONS = `
    //- functions.ts
    import { Inngest } from 'inngest';
    const client = new Inngest({ id: 'shop' });
    client.createFunction({ id: 'ship', retries: 1 }, { event: 'order/paid' }, async ({ event }) => {}); /*handler:paid*/
    client.createFunction({ id: 'undo' }, { event: 'order/lost' }, async ({ event }) => {}); /*handler:lost*/
    //- send.ts
    const paid = { name: 'order/paid', data: { id: 1 } };
    const init = { method: 'POST', body: JSON.stringify(paid) };`;

test("a post to the event API is a producer where its host or a variable is Inngest's", () => {
  const report = assertLinks(`${FUNCTIONS}
    import { eventsUrl } from './settings';
    fetch('https://inn.gs/e/' + process.env.KEY, init); /*producer:paid*/
    fetch(\`\${process.env.INNGEST_BASE_URL}/e/\${process.env.KEY}\`, init); /*producer:paid*/
    fetch(\`\${process.env.BASE ?? 'http://events'}/e/\${process.env.INNGEST_EVENT_KEY ?? 'local'}\`, init); /*producer:paid*/
    fetch(new URL(\`/e/\${process.env.KEY}\`, 'https://inn.gs'), init); /*producer:paid*/
    fetch(eventsUrl(), init); /*producer:paid*/
    fetch(process.env.EVENTS, init); /*producer:paid*/
    fetch(eventsUrl(), { method: 'POST', body: JSON.stringify([paid, { name: 'order/lost' }]) }); /*producer:paid,lost*/
    export const relay = (request) => fetch(eventsUrl(), { method: 'POST', body: request.body }); /*unresolved*/
    //- other.ts
    import { eventsUrl } from './settings';
    fetch(eventsUrl(), { method: 'POST', body: JSON.stringify({ name: 'order/lost' }) }); /*producer:lost*/
    //- settings.ts
    export const eventsUrl = () => \`https://inn.gs/e/\${process.env.KEY}\`;
    //- .env.example
    EVENTS=https://inn.gs/e/key`);
  assert.ok(chainOf(report, 'inngest:order/paid').producers.every(({ guess }) => !guess));
  assert.equal(retryOf(report, 'inngest:order/paid').attempts.value, 2);
});

test('other clients post events too', () => {
  assertLinks(`${FUNCTIONS}
    import axios from 'axios';
    import got from 'got';
    import ky from 'ky';
    import nodeFetch from 'node-fetch';
    import { ofetch } from 'ofetch';
    const url = \`https://inn.gs/e/\${process.env.KEY}\`;
    axios.post(url, paid); /*producer:paid*/
    axios({ method: 'post', url, data: paid }); /*producer:paid*/
    axios.create({ baseURL: 'https://inn.gs' }).post(\`/e/\${process.env.KEY}\`, paid); /*producer:paid*/
    ky.post(url, { json: paid }); /*producer:paid*/
    got.post(url, { json: paid }); /*producer:paid*/
    nodeFetch(url, init); /*producer:paid*/
    ofetch(url, { method: 'POST', body: paid }); /*producer:paid*/`);
});

test('the producer is the call that names the event, through wrappers on either side of the URL', () => {
  assertLinks(`${FUNCTIONS}
    import { postJson } from './http';
    const emit = (name, data) => fetch(\`https://inn.gs/e/\${process.env.KEY}\`, { method: 'POST', body: JSON.stringify({ name, data }) });
    emit('order/paid', {}); /*producer:paid*/
    emit('order/lost', {}); /*producer:lost*/
    postJson(\`https://inn.gs/e/\${process.env.KEY}\`, paid); /*producer:paid*/
    postJson('https://crm.test/people', { name: 'order/lost' });
    class Events {
      constructor(private base: string, private key: string) {}
      push(event) { return fetch(\`\${this.base}/e/\${this.key}\`, { method: 'POST', body: JSON.stringify(event) }); }
    }
    const events = new Events('https://inn.gs', process.env.KEY);
    events.push({ name: 'order/lost' }); /*producer:lost*/
    new Events('https://stats.test', process.env.KEY).push({ name: 'order/paid' });
    //- http.ts
    export const postJson = (url, body) => fetch(url, { method: 'POST', body: JSON.stringify(body) });`);
});

test("a URL that only looks like Inngest's is a guess, and another service's is nothing", () => {
  const report = assertLinks(`${FUNCTIONS}
    fetch(\`\${process.env.MY_INNGEST_HOST}/e/\${process.env.KEY}\`, init); /*producer:paid*/
    fetch('http://localhost:8288/e/dev', init); /*producer:paid*/
    fetch(\`\${process.env.STATS}/e/\${process.env.KEY}\`, init);
    fetch('https://stats.test/e/key', init);
    fetch(\`\${process.env.INNGEST_BASE_URL}/v1/events\`, init);
    fetch('https://inn.gs/e/key');
    console.log('https://inn.gs/e/key', paid);`);
  assert.deepEqual(
    chainOf(report, 'inngest:order/paid').producers.map(({ guess }) => guess.id),
    ['event-url', 'event-url'],
  );
});
