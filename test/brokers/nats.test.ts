import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { jetstream, jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { retryOf, scan } from '../links/fixture';
import { noNats, startNats } from './servers';

const HEAD = `import { connect } from '@nats-io/transport-node';
import { jetstream, jetstreamManager } from '@nats-io/jetstream';
const nc = await connect();`;

describe('what the report says of NATS is what a server does', { skip: noNats }, () => {
  let server, nc;
  before(async () => (nc = await connect({ servers: (server = await startNats()).servers })));
  after(async () => {
    await nc.close();
    await server.stop();
  });

  test('which subscriptions get which subjects', async () => {
    const patterns = ['a', 'a.b', 'a.*', 'a.>', '*.b', '*.*.c', '>', 'a.*.>', 'a.b*'];
    const subjects = ['a', 'b', 'a.b', 'a.bc', 'x.b', 'a.b.c', 'a.b.c.d'];
    const real = [];
    const subscriptions = patterns.map((pattern) =>
      nc.subscribe(pattern, { callback: (_, { subject }) => void real.push(`${subject} ${pattern}`) }),
    );
    for (const subject of subjects) nc.publish(subject);
    await Promise.all(subscriptions.map((subscription) => subscription.drain()));

    const { chains } = scan({
      'listen.ts': [...patterns.map((pattern) => `nc.subscribe('${pattern}', { callback() {} });`), HEAD].join('\n'),
      'send.ts': [HEAD, ...subjects.map((subject) => `nc.publish('${subject}');`)].join('\n'),
    });
    const fed = chains.filter(({ producers }) => producers.length > 0);
    assert.deepEqual(
      fed.flatMap(({ queue, consumers }) => consumers.map(({ line }) => `${queue} ${patterns[line - 1]}`)).sort(),
      real.sort(),
    );
  });

  test("a stream's consumer: its subjects, its tries and its default wait", async () => {
    const stream = { name: 'FILES', subjects: ['files.>'] };
    const configs = [
      { durable_name: 'limited', ack_policy: 'explicit', filter_subject: 'files.added', max_deliver: 3 },
      { durable_name: 'plain', ack_policy: 'explicit', filter_subject: 'files.moved' },
    ];
    const report = scan({
      'app.ts': `${HEAD}
      const [manager, js] = [await jetstreamManager(nc), jetstream(nc)];
      await manager.streams.add(${JSON.stringify(stream)});
      ${configs
        .map(
          (config) => `await manager.consumers.add('FILES', ${JSON.stringify(config)});
      (await js.consumers.get('FILES', '${config.durable_name}')).consume({ callback(message) { message.nak(); } });
      await js.publish('${config.filter_subject}');`,
        )
        .join('\n')}`,
    });

    const [manager, js] = [await jetstreamManager(nc), jetstream(nc)];
    await manager.streams.add(stream);
    const [, { config: plain }] = await Promise.all(configs.map((config) => manager.consumers.add('FILES', config)));
    for (const config of configs) await js.publish(config.filter_subject);
    const limited = await js.consumers.get('FILES', 'limited');
    const delivered = [];
    for (let message; (message = await limited.next({ expires: 1000 })); message.nak()) delivered.push(message.subject);

    assert.deepEqual(delivered, Array(retryOf(report, 'nats:files.added').attempts.value).fill('files.added'));
    const { attempts, backoff } = retryOf(report, 'nats:files.moved');
    assert.deepEqual([attempts.unlimited, backoff.value.delayMs], [plain.max_deliver === -1, plain.ack_wait / 1e6]);
  });
});
