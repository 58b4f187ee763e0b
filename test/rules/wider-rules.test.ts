import { test } from 'node:test';
import { assertFindings } from '../request/scan';

test('a context that is set without being opened throws', () => {
  const code = (decorator: string, mark: string) => `import { Processor, WorkerHost } from '@nestjs/bullmq';
    import { ClsService, UseCls } from 'nestjs-cls';
    @Processor('ledgers')
    export class Ledgers extends WorkerHost {
      constructor(private readonly cls: ClsService) { super(); }
      ${decorator} async process(job) {
        this.cls.set('shop', job.data.shop); ${mark}
      }
    }`;
  assertFindings('request-context-in-worker', code('', '// !warning'));
  assertFindings('request-context-in-worker', code('@UseCls()', ''));
});

test('a time in a job id is no new id where only the job moves it', () => {
  const code = (saved: string, mark: string) => `import { Queue, Worker } from 'bullmq';
    import { PrismaClient } from '@prisma/client';
    const [db, imports] = [new PrismaClient(), new Queue('imports', { defaultJobOptions: { removeOnComplete: true } })];
    for (const shop of await db.shop.findMany())
      await imports.add('run', { shopId: shop.id }, { jobId: \`\${shop.id}-\${shop.importedAt.toISOString()}\` }); ${mark}
    new Worker('imports', async (job) => db.shop.update({ where: { id: job.data.shopId }, data: { ${saved}: new Date() } }));`;
  assertFindings('job-id-retained', code('importedAt', '// !warning'));
  assertFindings('job-id-retained', code('checkedAt', ''));
});

test('a Lambda is given a near name instead of the one that it reads', () => {
  const code = (given: string, mark: string) =>
    `
    //- src/file.ts
    export async function handler() {
      await fetch(process.env.ARCHIVE_URL, { method: 'POST' }); ${mark}
    }
    //- template.yaml
    Transform: AWS::Serverless-2016-10-31
    Resources:
      Letters: { Type: AWS::SQS::Queue }
      File:
        Type: AWS::Serverless::Function
        Properties:
          Handler: src/file.handler
          Environment: { Variables: { ${given}: x } }
          Events: { Letter: { Type: SQS, Properties: { Queue: !GetAtt Letters.Arn } } }
`.replace(/^ {4}/gm, '');
  assertFindings('worker-env-missing', code('LETTER_ARCHIVE_URL', '// !warning'));
  assertFindings('worker-env-missing', code('LOG_LEVEL', ''));
});

test('work is dropped whichever of several async targets runs', () => {
  assertFindings(
    'unawaited-work',
    `import { Worker } from 'bullmq';
    const post = (path) => fetch('https://shop.example' + path, { method: 'POST' });
    class Open { async run() { await post('/open'); } }
    class Close { async run() { await post('/close'); } }
    const steps = [new Open(), new Close()];
    new Worker('doors', async (job) => {
      steps[Math.floor(Math.random() * 2)].run(job.data); // !warning
    });`,
  );
});

test('a flag that only some producers send is no missing field', () => {
  assertFindings(
    'payload-field-missing',
    `import { Queue, Worker } from 'bullmq';
    const prints = new Queue('prints');
    await prints.add('page', { page: 1, urgent: true });
    await prints.add('page', { page: 2 });
    new Worker('prints', (job) => fetch('https://print.example', { method: 'POST', body: JSON.stringify([job.data.page, job.data.urgent]) }));`,
  );
});

test('a fault in code that nothing calls is only worth a look', () => {
  assertFindings(
    'dedupe-key-constant',
    `import { Queue, Worker } from 'bullmq';
    const index = new Queue('index');
    new Worker('index', async () => {});
    export async function indexPage(id) { await index.add('page', { id }, { jobId: 'page' }); } // !info
    export async function indexBook(id) { await index.add('book', { id }, { jobId: 'book' }); } // !warning
    process.on('message', (id) => indexBook(id));
    //- package.json
    { "scripts": { "start": "tsx app.ts" } }`,
  );
});

test('a command counts where it is sent, not where it is built', () => {
  assertFindings(
    'error-swallowed',
    `import { Queue, Worker } from 'bullmq';
    import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
    const sqs = new SQSClient();
    await new Queue('relay').add('pass', {}, { attempts: 3 });
    new Worker('relay', async () => {
      const command = new SendMessageCommand({ QueueUrl: process.env.ONWARD_URL, MessageBody: '{}' });
      try { await sqs.send(command); } catch (error) { console.error(error); } // !warning
    });`,
  );
});
