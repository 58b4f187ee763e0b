import type { Chain, Consumer, Producer } from '../../src/model/chain';
import type { Finding } from '../../src/model/finding';
import { message } from '../../src/model/message';
import { reportSchema, type Report } from '../../src/model/report';
import type { ConfigRead, Effect } from '../../src/model/worker';

// Reports as a scan gives them, for a parcel service that prints and mails labels.

export const at = (file: string, line: number) => ({ file, line });
export const inWorker = (line: number) => ({ ...at('worker/label.ts', line), path: [] });

export function producer(more: Partial<Producer> = {}): Producer {
  return {
    ...at('api/labels.ts', 18),
    kind: 'enqueue',
    name: 'queueLabel',
    anchors: [],
    via: [],
    evidence: [],
    retry: { attempts: { value: 1, origin: 'library' } },
    payload: { fields: [{ ...at('api/labels.ts', 18), name: 'parcelId', type: 'number' }], open: [] },
    ...more,
  };
}

export function consumer(more: Partial<Consumer> = {}): Consumer {
  const handler = { ...at('worker/label.ts', 12), name: 'printLabel' };
  return { ...at('worker/main.ts', 5), handler, body: { ...handler, endLine: 42 }, onFailure: [], evidence: [], ...more };
}

export function effect(kind: Effect['kind'], name: string, line: number, more: Partial<Effect> = {}): Effect {
  return { ...inWorker(line), kind, name, writes: true, order: line, ...more };
}

export function variable(name: string, more: Partial<ConfigRead> = {}): ConfigRead {
  return { ...at('worker/sign.ts', 6), path: [], name, side: 'worker', kind: 'variable', required: true, readByWeb: false, ...more };
}

export function chain(more: Partial<Chain> = {}): Chain {
  return {
    id: 'bullmq:labels/print',
    library: 'bullmq',
    queue: 'labels',
    job: 'print',
    producers: [producer()],
    consumers: [consumer()],
    edges: [],
    config: [],
    effects: [],
    ...more,
  };
}

export function finding(rule: Finding['rule'], place: { file: string; line: number }, text: string, more: Partial<Finding> = {}): Finding {
  return {
    ...place,
    id: rule,
    rule,
    severity: 'warning',
    message: message('checklist.list', { items: text }),
    chain: chain().id,
    related: [],
    ...more,
  };
}

export function report(chains: Chain[], more: Partial<Report> = {}): Report {
  return reportSchema.parse({ schemaVersion: 1, chains, findings: [], unresolved: [], skipped: [], workerOnly: [], ...more });
}

export const FOUR_TRIES: Producer['retry'] = {
  attempts: { value: 4, origin: 'queue', ...at('shared/queues.ts', 9) },
  waits: [10_000, 20_000, 40_000].map((ms) => ({ minMs: ms, maxMs: ms })),
  keepFailed: { value: { keep: 'limited', ageMs: 7 * 86_400_000 }, origin: 'queue', ...at('shared/queues.ts', 11) },
};

const triggers: Producer['triggers'] = [
  {
    ...at('api/parcels.ts', 48),
    kind: 'route',
    name: 'POST /parcels',
    path: [{ ...at('api/parcels.ts', 55), name: 'queueLabel' }],
    savedAt: at('api/parcels.ts', 52),
    notAwaited: at('api/parcels.ts', 55),
  },
  {
    ...at('api/parcels.ts', 70),
    kind: 'route',
    name: 'POST /parcels/:id/reprint',
    path: [{ ...at('api/parcels.ts', 72), name: 'queueLabel' }],
  },
];
const retained = finding('job-id-retained', at('api/labels.ts', 18), 'A reprint is dropped while the failed job with its id is kept.');

export const before = report(
  [
    chain({
      producers: [producer({ triggers })],
      reads: [{ ...inWorker(14), name: 'parcelId', required: true, type: 'number' }],
      throws: [{ ...inWorker(19), name: 'Error: no route', order: 19, condition: '!route' }],
      effects: [
        effect('database', 'db.parcel.find', 14, { writes: false }),
        effect('email', 'mailer.send', 38),
        effect('database', 'db.parcel.update', 41, {
          ...at('worker/store.ts', 8),
          path: [{ ...at('worker/label.ts', 41), name: 'markPrinted' }],
        }),
      ],
    }),
  ],
  { findings: [retained] },
);

const [old] = before.chains;
export const after = report(
  [
    {
      ...old,
      producers: [
        producer({
          triggers,
          retry: FOUR_TRIES,
          payload: { fields: [...producer().payload.fields, { ...at('api/labels.ts', 18), name: 'size', type: 'string' }], open: [] },
        }),
      ],
      reads: [...old.reads, { ...inWorker(22), name: 'size', required: true, type: 'string' }],
      config: [variable('SIGNING_KEY', { missing: true, deployments: [{ deployment: 'compose.yml', process: 'worker', given: 'no' }] })],
    },
  ],
  {
    findings: [
      retained,
      finding('worker-env-missing', at('worker/sign.ts', 6), 'The worker needs `SIGNING_KEY`, which compose.yml:14 gives to `web` only.'),
      finding('retry-without-idempotency', at('worker/label.ts', 38), 'If `markPrinted` throws, the email goes out again, up to 4 in all.'),
    ],
    unresolved: [
      { ...at('api/admin.ts', 40), reason: message('checklist.none'), role: 'producer', library: 'bullmq', queue: '*' },
      { ...at('api/admin.ts', 50), reason: message('checklist.none'), role: 'producer', library: 'bullmq', queue: 'audit-*' },
    ],
  },
);

/** The same text in every name and path that comes from a workspace. */
export function hostileReport(text: string): Report {
  const place = { file: `src/${text}.ts`, line: 1 };
  const reached = { ...place, path: [{ ...place, name: text }], name: text };
  const id = `bullmq:${text}`;
  return report(
    [
      chain({
        id,
        queue: text,
        job: `${text}2`,
        queueEnv: [text],
        producers: [
          producer({
            ...place,
            name: text,
            retry: FOUR_TRIES,
            triggers: [{ ...reached, kind: 'route', savedAt: place, notAwaited: place }],
            payload: { fields: [{ ...place, name: text, type: 'string', constant: text }], open: [] },
          }),
        ],
        consumers: [consumer({ handler: { ...place, name: text }, group: text })],
        config: [variable(text, { ...place, kind: 'switch', default: text })],
        effects: [effect('email', text, 1, reached)],
        throws: [{ ...reached, order: 0, condition: text }],
        exits: [{ ...reached, kind: 'return', condition: text }],
      }),
    ],
    { findings: [finding('worker-env-missing', place, `\`${text}\` and ${text}`, { chain: id })] },
  );
}

/** 15 producers, 40 triggers, 60 effects and 200 variables. */
export function crowdedReport(): Report {
  const [base] = after.chains;
  const topics = [
    'order',
    'invoice',
    'return',
    'pickup',
    'customs',
    'depot',
    'driver',
    'locker',
    'tariff',
    'claim',
    'route',
    'scan',
    'pallet',
    'zone',
    'fleet',
  ];
  const producers = topics.map((topic, index) =>
    producer({
      ...at(`api/${topic}/${topic}-service.ts`, 30 + index),
      name: `relabel_${topic}`.replace(/_(.)/, (_, letter) => letter.toUpperCase()),
      retry: index % 5 === 4 ? producer().retry : FOUR_TRIES,
      payload: index % 4 === 3 ? producer().payload : base.producers[0].payload,
      triggers: ['POST', 'PUT', 'DELETE'].slice(0, index < 10 ? 3 : 2).map((method, line) => ({
        ...at(`api/${topic}/routes.ts`, 10 + line),
        kind: 'route',
        name: `${method} /v2/${topic}s/:id/label`,
        path: [{ ...at(`api/${topic}/routes.ts`, 11 + line), name: `${topic}Service.update` }],
      })),
    }),
  );
  const kinds = ['database', 'cache', 'database', 'storage', 'database', 'http'] as const;
  const effects = Array.from({ length: 57 }, (_, n) =>
    effect(kinds[n % 6], `${topics[n % 15]}Store.${n % 2 ? 'save' : 'load'}`, 100 + n, { writes: n % 2 === 1 }),
  );
  const config = Array.from({ length: 199 }, (_, n) =>
    variable(`${topics[n % 15].toUpperCase()}_SETTING_${n}`, {
      required: n % 3 === 0,
      shared: n > 150,
      side: n % 40 === 39 ? 'both' : 'worker',
      ...(n < 3 ? { kind: 'switch', default: 'off' } : {}),
    }),
  );
  return report(
    [
      {
        ...base,
        version: '5.4.0',
        producers,
        effects: [...base.effects, ...effects],
        config: [...base.config, ...config],
        consumers: [
          consumer({
            concurrency: 8,
            processes: [{ ...at('compose.yml', 20), name: 'worker', source: 'compose', entry: 'worker/main.ts', imports: [] }],
          }),
        ],
        edges: [{ ...at('worker/main.ts', 9), kind: 'dead-letter', chain: 'bullmq:labels-failed' }],
        exits: [
          { ...inWorker(16), kind: 'return', condition: '!parcel' },
          { ...inWorker(30), kind: 'implementation', condition: "MAIL === 'off'", byDefault: true },
        ],
        drift: [
          {
            deployment: 'compose.yml',
            kind: 'variable',
            name: 'SIGNING_KEY',
            webProcess: 'web',
            workerProcess: 'worker',
            web: { given: 'yes', at: at('compose.yml', 14) },
            worker: { given: 'no' },
          },
        ],
      },
    ],
    { findings: after.findings },
  );
}
