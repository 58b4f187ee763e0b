import type { EffectKind } from '../model/worker';

/** The calls of some packages that act outside the process. `writes`, `reads` and `sql` match a method's name. */
export interface EffectSource {
  kind: EffectKind;
  packages: RegExp;
  /** Narrows the access path, where a package does several things. */
  at?: RegExp;
  /** Any other call of these packages that is waited for is of this kind too. */
  servesAll?: boolean;
  writes?: RegExp;
  reads?: RegExp;
  /** The statement tells whether it writes. */
  sql?: RegExp;
  /** These only give a further object to call, and send nothing. */
  handles?: RegExp;
  once?: 'message' | 'payment';
  /** It only records that something happened, which is never what a job is for. */
  incidental?: boolean;
  /** Its requests have no method, so no option makes one a write. */
  neverWrites?: boolean;
  /** A query is built step by step, and runs when it is waited for. */
  builds?: boolean;
  /** A client that is made with one of these options sends nothing. */
  idleWith?: readonly string[];
}

const oneOf = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})$`);
const from = (names: string): RegExp => new RegExp(`^(?:${names.trim().split(/\s+/).join('|')})(?:/|$)`);

const REST_WRITES = /^(create|update|del|delete|remove|send|post|put|patch|add|set|cancel|invite|upload|merge)/i;
const REST_READS = /^(get|list|retrieve|search|find|fetch|paginate)/i;
const REDIS_WRITES =
  /^([hm]?set\w*|p?setex|h?del|unlink|h?(incr|decr)\w*|p?expire\w*|[lr]p(ush|op)|ltrim|lrem|[sz]pop\w*|getdel|rename|[szx](add|rem)\w*|publish|eval\w*|flush\w+|delete|clear)$/i;
const REDIS_READS =
  /^([hm]?get|hgetall|hmget|exists|keys|scan|smembers|sismember|[lz]range\w*|[lhx]len|[sz]card|z(score|(lex)?count|(rev)?rank|revrange\w*)|[hsz]scan|srandmember|s(inter|union|diff)|x(rev)?range|lindex|h(keys|vals|exists)|p?ttl)$/i;
const FILES = from('fs fs-extra graceful-fs');

const DATABASES: readonly EffectSource[] = [
  {
    kind: 'database',
    packages: from('@prisma/client \\.prisma @prisma/extension-\\w+ nestjs-prisma'),

    writes: /^(create|update|upsert|delete|\$executeRaw)/,
    reads: /^(find(Many|First|Unique)|count$|aggregate$|groupBy$)/,
    sql: /^\$(query|execute)Raw/,
  },
  {
    kind: 'database',
    packages: from(
      'pg pg-pool pg-promise mysql2? mariadb mssql better-sqlite3 sqlite3? slonik @neondatabase/serverless @vercel/postgres @planetscale/database @libsql/client oracledb @electric-sql/pglite @databases/\\w+',
    ),

    sql: oneOf('query execute exec prepare sql any none one oneOrNone many manyOrNone'),
  },
  { kind: 'database', packages: from('postgres'), at: /\)(\.unsafe)?$|>$/, sql: /^/ },
  { kind: 'database', packages: from('bun'), at: /^(sql|SQL\(\))(\.unsafe|\.(begin|transaction)<\d>)?$/, sql: /^/ },
  {
    kind: 'database',
    packages: from('payload'),
    at: /^(getPayload\(\)\.|(Base)?Payload\(\)\.)?\w+$/,
    writes: oneOf('create update(Global)? delete'),
    reads: oneOf('find(ByID|Global)? count'),
  },
  { kind: 'database', packages: from('kysely'), at: /^sql\b.*\.execute$/, sql: /^execute$/ },
  // The client's own `execute` is given a statement. A builder's only runs what was built.
  {
    kind: 'database',
    packages: from('drizzle-orm'),
    at: /^(?!.*\.(select|insert|update|delete|query|prepare)).*\.(execute|run)$/,
    sql: /^(execute|run)$/,
  },
  // These are only noted at first, and written when the unit of work is flushed or its transaction ends.
  { kind: 'database', packages: from('@mikro-orm/\\w+'), writes: oneOf('persist remove(AndFlush)?') },
  { kind: 'database', packages: from('graphile-worker'), at: /\.query$/, sql: /^query$/ },
  {
    kind: 'database',
    packages: from(
      'knex nestjs-knex nest-knexjs rethink-knex-adapter objection kysely nestjs-kysely drizzle-orm @supabase/(supabase-js|ssr) @mikro-orm/\\w+',
    ),
    at: /^(?!.*\.(storage|auth)\.)(?!(sql|eq|and|or|count|countDistinct)\b)/,
    servesAll: true,
    builds: true,
    writes:
      /^(insert|batchInsert|update|upsert|delete|(hard|soft)Delete|patch|del$|truncate|increment$|decrement|flush|persistAndFlush|native(Update|Delete))/,
    reads: oneOf(
      'select selectFrom withGraph\\w+ first pluck count where\\w* query \\$query \\$relatedQuery find(One|Many|First|ById|All)\\w* execute\\w*',
    ),
  },
  { kind: 'database', packages: from('knex'), sql: /^raw$/ },
  {
    kind: 'database',
    servesAll: true,
    packages: from(
      'sequelize sequelize-typescript typeorm @nestjs/(typeorm|sequelize|mongoose) mongoose mongodb(-legacy)? monk mongojs @?(\\w+/)?nedb(-promises)?',
    ),
    writes: oneOf(
      'create(WithCtx)? bulk(Create|Write) insert\\w* save\\w* update\\w* upsert destroy\\w* delete\\w* remove soft(Delete|Remove) restore increment decrement replaceOne findOrCreate find(One|ById)And\\w+',
    ),
    reads: oneOf('find find(One|All|By|AndCount)\\w* count\\w* exists aggregate distinct reload get(One|Many|Raw)\\w*'),
    sql: /^query$/,
  },
  {
    kind: 'database',
    packages: from('@clickhouse/client(-web)? cassandra-driver neo4j-driver @google-cloud/bigquery snowflake-sdk duckdb @duckdb/node-api'),
    writes: oneOf('insert command exec'),
    sql: oneOf('query execute run'),
  },
  {
    kind: 'database',
    packages: from(
      '@aws-sdk/(client|lib)-dynamodb @google-cloud/firestore @elastic/elasticsearch @nestjs/elasticsearch elasticsearch @opensearch-project/opensearch typesense',
    ),
    writes: /^(put|update|delete|batchWrite|transactWrite|index$|bulk$|set$|add|create$|upsert|import)/i,
    reads: /^(get(Item)?(Command)?$|query|scan|batchGet|search|count$)/i,
    servesAll: true,
  },
  {
    kind: 'database',
    packages: from('meilisearch'),
    handles: oneOf('index'),
    writes: /^(add|update|delete|create|reset|swap|cancel)/,
    reads: /^(get|fetch|search|multiSearch|waitForTask|health$|isHealthy$)/,
  },
  {
    kind: 'database',
    packages: from('aws-sdk'),
    at: /DynamoDB/,
    writes: /^(put|update|delete|batchWrite|transactWrite)/,
    reads: /^(get|query|scan|batchGet)/,
  },
  {
    kind: 'database',
    packages: from('aws-sdk/clients/dynamodb'),
    writes: /^(put|update|delete|batchWrite|transactWrite)/,
    reads: /^(get|query|scan|batchGet)/,
  },
  {
    kind: 'database',
    packages: from('firebase-admin firebase'),
    at: /[fF]irestore|[dD]atabase\(\)/,
    writes: oneOf('set add create update delete commit'),
    reads: /^get$/,
  },
  {
    kind: 'database',
    packages: from(
      `@adonisjs/lucid @typegoose/typegoose dynamoose electrodb dynamodb-toolbox bookshelf mongoist @pinecone-database/pinecone @qdrant/js-client-rest
      nano pouchdb(-node)? arangojs rethinkdb(dash|-ts)? couchbase faunadb surrealdb edgedb gel influx @influxdata/influxdb-client clickhouse massive
      @azure/(cosmos|data-tables) @google-cloud/(datastore|spanner) weaviate(-ts)?-client chromadb @lancedb/lancedb @zilliz/milvus2-sdk-node pocketbase
      @upstash/vector @turbopuffer/turbopuffer @datastax/astra-db-ts @instantdb/admin convex/browser node-appwrite parse/node realm couchdb-nano`,
    ),
    servesAll: true,
  },
  { kind: 'database', packages: from('convex/nextjs'), writes: oneOf('fetchMutation fetchAction'), reads: oneOf('fetchQuery') },
];

const MAIL: readonly EffectSource[] = [
  {
    kind: 'email',
    once: 'message',
    packages: from('nodemailer @nestjs-modules/mailer'),
    writes: /^sendMail$/,
    idleWith: ['streamTransport', 'jsonTransport'],
  },
  {
    kind: 'email',
    once: 'message',
    at: /^(?!.*\.(contacts|domains|audiences)\.)/,
    writes: /^send/i,
    packages: from(
      '@sendgrid/mail resend postmark mailgun-js email-templates @mailchimp/mailchimp_transactional node-mailjet sparkpost mailersend @getbrevo/brevo loops notifications-node-client usesend-js unsend emailjs sendgrid @sendinblue/client sib-api-v3-sdk mandrill-api mailtrap zeptomail @plunk/node customerio-node @mailchimp/transactional mailgun @sparkpost/client emailjs-com @emailjs/nodejs',
    ),
  },
  { kind: 'email', once: 'message', packages: from('googleapis @googleapis/gmail'), at: /users\.messages\.send$/, writes: /^send$/ },
  { kind: 'email', once: 'message', packages: from('node-mailjet'), at: /post\(\)\.request$/, writes: /^request$/ },
  { kind: 'http', packages: from('node-mailjet'), at: /\.request$/, writes: oneOf('post put delete'), reads: /^request$/ },
  { kind: 'email', once: 'message', packages: from('payload'), writes: /^sendEmail$/ },
  { kind: 'email', once: 'message', packages: from('mailgun\\.js'), at: /messages\.create$/, writes: /^create$/ },
  { kind: 'email', once: 'message', packages: from('@aws-sdk/client-ses(v2)? aws-sdk'), writes: /^send(Raw|Bulk|Templated)*Email/i },
  { kind: 'http', once: 'message', packages: from('twilio'), at: /(messages|calls)\.create$/, writes: /^create$/ },
  {
    kind: 'http',
    once: 'message',
    packages: from(
      '@slack/(web-api|webhook|bolt) web-push expo-server-sdk @vonage/server-sdk discord\\.js (nestjs-)?telegraf grammy node-telegram-bot-api (@whiskeysockets/|@adiwajshing/)?baileys whatsapp-web\\.js africastalking fcm-node node-gcm node-pushnotifications matrix-(js|bot)-sdk',
    ),
    writes: /^(send|postMessage|postEphemeral)/,
  },
  { kind: 'http', once: 'message', packages: from('@novu/(node|api) @knocklabs/node'), writes: /^(trigger|broadcast)/ },
  { kind: 'http', once: 'message', packages: from('plivo messagebird telnyx'), at: /messages\.\w+$/, writes: /^(create|send)$/ },
  { kind: 'http', once: 'message', packages: from('(@parse/node-)?apn twitter-api-v2'), writes: oneOf('send tweet reply') },
  { kind: 'http', once: 'message', packages: from('@line/bot-sdk'), writes: oneOf('(push|reply)Message multicast broadcast') },
  { kind: 'http', once: 'message', packages: from('@onesignal/node-onesignal onesignal-node'), writes: /^createNotification$/ },
  { kind: 'http', once: 'message', packages: from('firebase-admin'), at: /[mM]essaging/, writes: /^send/ },
];

const PAYMENTS: readonly EffectSource[] = [
  {
    kind: 'payment',
    once: 'payment',
    packages: from('stripe'),

    writes: /./,
    at: /\.((charges|paymentIntents|refunds|transfers|payouts|invoiceItems|invoices|subscriptions|creditNotes|topups|meterEvents)\.create|invoices\.pay|createUsageRecord|createBalanceTransaction)$/,
  },
  {
    kind: 'payment',
    once: 'payment',
    packages: from('braintree square razorpay @paypal/[\\w-]+ @adyen/api-library @mollie/api-client'),
    writes: /^(sale|refund\w*|create(Payment|Refund|Payout|Order)?|capture\w*|payments)$/,
  },
  { kind: 'payment', once: 'payment', packages: from('@portone/server-sdk'), writes: oneOf('payWithBillingKey payInstantly') },
  {
    kind: 'payment',
    packages: from(
      'stripe @portone/server-sdk recurly @polar-sh/sdk gocardless-nodejs @paddle/paddle-node-sdk chargebee mercadopago paystack(-api|-sdk)? flutterwave-node-v3 xendit-node midtrans-client dodopayments @lemonsqueezy/lemonsqueezy\\.js',
    ),
    writes: /^(create|update|del$|cancel|confirm|capture|finalize|void|attach|detach|resume)/,
    reads: /^(retrieve|list|search|get)/,
    servesAll: true,
  },
];

export const EFFECT_SOURCES: readonly EffectSource[] = [
  { kind: 'privilege', packages: FILES, writes: /^[lf]?ch(mod|own)(Sync)?$/ },
  { kind: 'privilege', packages: from('global process'), at: /^(process\.)?set/, writes: /^set(e?[ug]id|groups)$/ },
  {
    kind: 'privilege',
    packages: from('@aws-sdk/client-(iam|sts|cognito-identity-provider) firebase-admin casbin'),
    writes:
      /^(assumeRole|(attach|detach|put|add|remove|delete)\w*Policy|admin(Add|Remove)User|setCustomUserClaims|(add|delete)RoleForUser)/i,
  },
  ...DATABASES,
  ...MAIL,
  ...PAYMENTS,
  {
    kind: 'file',
    packages: FILES,
    writes: /^(write|append|output|mkdir|mkdtemp|ensure|rm|unlink|remove|rename|move|copy|cp|emptyDir|truncate|createWriteStream)/,
    reads: /^(read|createReadStream|stat|lstat|access|exists|pathExists|open)/,
  },
  { kind: 'file', packages: from('sharp xlsx exceljs rimraf'), writes: oneOf('toFile writeFile rimraf(Sync)?'), reads: /^readFile$/ },
  {
    kind: 'file',
    packages: from('adm-zip extract-zip decompress tmp(-promise)? csv-writer'),
    writes: oneOf('extractAllTo writeZip zip decompress (file|dir)(Sync)? writeRecords'),
  },
  { kind: 'file', packages: from('global'), at: /^(Bun|Deno)\.(write|read|remove|mkdir)/, writes: /^(write|remove|mkdir)/, reads: /^read/ },
  {
    kind: 'file',
    packages: from('global bun'),
    at: /^(Bun\.)?(file\(\)\.\w+|write)$/,
    writes: oneOf('write writer delete unlink'),
    reads: oneOf('text json bytes arrayBuffer stream exists'),
  },
  { kind: 'process', packages: from('global bun'), at: /^(Bun\.)?(spawn(Sync)?$|\$($|\())|^Deno\.Command\(\)\./, writes: /^/ },
  { kind: 'cache', packages: from('bun'), at: /^(redis|RedisClient\(\))\.\w+$/, writes: REDIS_WRITES, reads: REDIS_READS },
  {
    kind: 'storage',
    packages: from('global bun'),
    at: /^(Bun\.)?(s3|S3Client(\(\))?)\./,
    writes: oneOf('write writer delete unlink'),
    reads: oneOf('text json bytes arrayBuffer stream exists stat list'),
  },
  {
    kind: 'file',
    packages: from('mkdirp make-dir del write-file-atomic jsonfile'),
    writes: /^(mkdirp|dir|del|atomic|write)/,
    reads: /^read/,
  },
  { kind: 'file', packages: from('glob fast-glob globby'), reads: oneOf('glob(by)?(Sync)? sync') },
  {
    kind: 'cache',
    packages: from(
      'ioredis iovalkey redis @redis/client @upstash/redis @vercel/kv redlock memcached keyv cache-manager @nestjs/cache-manager @nestjs-modules/ioredis (@\\w+/)?nestjs-redis rate-limiter-flexible cacheable memjs (async|handy)-redis redis-semaphore @upstash/ratelimit @adonisjs/redis @valkey/valkey-glide',
    ),
    servesAll: true,
    writes: REDIS_WRITES,
    reads: REDIS_READS,
  },
  {
    kind: 'storage',
    packages: from(
      '@aws-sdk/(client-s3|lib-storage) @google-cloud/storage @azure/storage-blob minio @vercel/blob cloudinary nestjs-(s3|minio) (@slynova/)?flydrive @adonisjs/drive ali-oss cos-nodejs-sdk-v5 backblaze-b2 uploadthing/server imagekit s3mini @bradenmacdonald/s3-lite-client ssh2-sftp-client basic-ftp aws-sdk/clients/s3',
    ),
    writes: /^(f?put|upload|delete|del$|destroy$|rename$|remove|copy|save$|done$|move$|createWriteStream|\w+MultipartUpload)/i,
    reads: /^(f?getObject|head|list|paginate|download|createReadStream|exists$|getFiles)/i,
    servesAll: true,
  },
  { kind: 'storage', packages: from('aws-sdk'), at: /\bS3\b/, writes: /^(put|upload|delete|copy)/, reads: /^(getObject|head|list)/ },
  {
    kind: 'storage',
    packages: from('firebase-admin'),
    at: /[sS]torage\(\)/,
    writes: oneOf('upload save delete copy move createWriteStream'),
    reads: oneOf('download exists getFiles createReadStream'),
  },
  {
    kind: 'storage',
    packages: from('@supabase/(supabase-js|ssr)'),
    at: /\.storage\./,
    writes: oneOf('upload remove move copy'),
    reads: oneOf('download list createSignedUrls?'),
  },
  {
    kind: 'http',
    packages: from('@supabase/(supabase-js|ssr)'),
    at: /\.(auth|functions)\./,
    writes: /^(create|update|delete|invite|invoke|sign)/,
    reads: /^(get|list)/,
  },
  { kind: 'process', packages: from('child_process execa cross-spawn shelljs zx'), writes: /^(exec|spawn|fork|\$$)/ },
  { kind: 'process', packages: from('node-ssh ssh2 python-shell'), writes: oneOf('exec execCommand run runString') },
  { kind: 'process', packages: from('simple-git'), writes: oneOf('clone pull fetch push commit checkout raw init') },
  {
    kind: 'process',
    packages: from('puppeteer(-core|-extra)? playwright(-core|-extra)? fluent-ffmpeg'),
    writes: oneOf('launch(PersistentContext)? run save(ToFile)? mergeToFile screenshots ffprobe'),
  },
  { kind: 'process', packages: from('fluent-ffmpeg'), writes: oneOf('pipe stream writeToStream') },
  { kind: 'http', packages: from('global'), at: /^(globalThis\.)?\$?fetch$/, reads: /./ },
  {
    kind: 'http',
    packages: from(
      'axios @nestjs/axios xior requestretry gaxios node-fetch-native isomorphic-(un)?fetch make-fetch-happen wretch got ky node-fetch cross-fetch undici superagent ofetch needle urllib request(-promise(-native)?)? https?',
    ),
    at: /^(\w*[fF]etch|request|axios|got|ofetch|(\w+\.)?((create|extend)\(\)\.?)+)?$|(^|\.)(get|head|post|put|patch|delete|request|stream)($|\(\)\.(send|set|json|text|query|pipe|toPromise|timeout|use|auth|type|accept|retry))/,
    writes: oneOf('post put patch delete'),
    reads: /^/,
  },
  {
    kind: 'http',
    packages: from(
      'openai @anthropic-ai/sdk @google/(genai|generative-ai) @mistralai/mistralai cohere-ai groq-sdk replicate @gitbeaker/\\w+ @microsoft/microsoft-graph-client jsforce intercom-client airtable plaid @workos-inc/node @clerk/(backend|express|nextjs/server) auth0 svix @googleapis/\\w+ @octokit/\\w+ octokit googleapis @slack/web-api @hubspot/api-client @linear/sdk @notionhq/client twilio resend getstream stream-chat @ory/[\\w-]*client @kubernetes/client-node dockerode @atproto/api jira\\.js ollama voyageai @huggingface/inference @deepgram/sdk elevenlabs @mux/mux-node @shopify/shopify-api shopify-api-node @mendable/firecrawl-js @sendgrid/client @discordjs/rest',
    ),
    at: /\)\./,
    handles: oneOf('getGenerativeModel(FromCachedContent)? startChat'),
    writes: REST_WRITES,
    reads: REST_READS,
    servesAll: true,
  },
  {
    kind: 'http',
    packages: from('@trpc/client @apollo/client graphql-request urql @urql/core'),
    writes: /^mutat(e|ion)$/,
    reads: oneOf('query request rawRequest'),
  },
  { kind: 'http', packages: from('hono/client openapi-fetch'), writes: /^\$?(post|put|patch|delete)$/i, reads: /^\$?get$/i },
  {
    kind: 'http',
    packages: from('posthog-node @segment/analytics-node analytics-node mixpanel'),
    writes: oneOf('capture track identify'),
    incidental: true,
  },
  {
    kind: 'http',
    packages: from(
      `acme-client @azure/(msal-node|openai|keyvault-\\w+|search-documents|ai-[\\w-]+) cloudflare @vercel/sdk contentful(-management)? @sanity/client
      @google-cloud/(secret-manager|vision|translate|speech|text-to-speech|vertexai|aiplatform|documentai|kms) @googlemaps/google-maps-services-js
      @elevenlabs/elevenlabs-js @fal-ai/client together-ai assemblyai exa-js @tavily/core apify-client deepl-node xero-node docusign-esign node-zendesk
      asana dropbox box-node-sdk spotify-web-api-node yahoo-finance2 ccxt livekit-server-sdk ably ldapts imapflow openid-client @nangohq/node`,
    ),
    at: /\)\./,
    writes: /^(create|update|delete|remove|send|post|put|patch|publish|upload|finalize|complete)/,
    reads: REST_READS,
  },
  {
    kind: 'http',
    packages: from('ethers viem web3 @solana/web3\\.js'),
    writes: oneOf('send(Raw|Signed|AndConfirm)?Transaction writeContract broadcastTransaction'),
    reads: oneOf('get(Block(Number)?|Balance|Logs|Transaction(Receipt|Count)?|AccountInfo|PastEvents) queryFilter readContract multicall'),
  },
  { kind: 'http', packages: from('firebase-admin'), at: /[aA]uth\(\)/, writes: /^(create|update|delete)Users?$/, reads: /^(get|list)User/ },
  { kind: 'http', packages: from('got ky'), at: /^(got|((create|extend)\(\)\.?)*)\(\)\.(json|text|buffer)$/, reads: /^/ },
  { kind: 'http', packages: from('rss-parser'), reads: /^parseURL$/ },
  {
    kind: 'http',
    packages: from('@mailchimp/mailchimp_marketing @zodios/core @ts-rest/core @connectrpc/connect @keycloak/keycloak-admin-client'),
    servesAll: true,
  },
  // A SOAP or gRPC client has a method for each operation of its service.
  { kind: 'http', packages: from('soap strong-soap nice-grpc'), servesAll: true },
  {
    kind: 'http',
    packages: from('@polkadot/api @cosmjs/(stargate|cosmwasm-stargate|tendermint-rpc) @taquito/taquito @mastra/core/agent'),
    at: /\)\./,
    reads: /^(get|query)/,
  },
  {
    kind: 'http',
    packages: from('aws-sdk'),
    at: /\b(SNS|Lambda|EventBridge|StepFunctions|Kinesis)\(\)/,
    writes: /^(publish|invoke|put|start)/,
  },
  { kind: 'http', packages: from('dns'), neverWrites: true, reads: /^(resolve|lookup|reverse)/ },
  {
    kind: 'email',
    once: 'message',
    packages: from('@adonisjs/mail @azure/communication-email'),
    writes: oneOf('send sendLater beginSend'),
  },
  { kind: 'http', packages: from('algoliasearch'), writes: /^(save|partialUpdate|delete|replaceAll)Object/, reads: /^(search|getObject)/ },
  { kind: 'http', packages: from('@google-cloud/pubsub pusher'), writes: /^(publish|trigger)/ },
  {
    kind: 'http',
    packages: from('@langchain/(openai|anthropic|google-\\w+|groq|mistralai|ollama|cohere|aws|community/(chat_models|embeddings|llms))'),
    writes: oneOf('invoke stream batch call predict generate embed(Query|Documents)'),
  },
  { kind: 'http', packages: from('@langchain/core/runnables'), at: /^RunnableSequence/, writes: oneOf('invoke stream batch') },
  { kind: 'http', packages: from('@langchain/core/prompts'), at: /\.pipe\(\)\.\w+$/, writes: oneOf('invoke stream batch') },
  {
    kind: 'http',
    packages: from('ai'),
    writes: /^(experimental_)?((generate|stream)(Text|Object|Image|Speech)?|transcribe|rerank)$|^embed/,
  },
  {
    kind: 'http',
    packages: from('@aws-sdk/client-(sns|lambda|eventbridge)'),
    writes: /^(Publish|Invoke|PutEvents)\w*Command$|^(publish|invoke|putEvents)$/,
  },
  { kind: 'http', packages: from('@aws-sdk/client-(?!sqs|s3|dynamodb)[\\w-]+'), servesAll: true },
];

export const WAITS: readonly { packages: RegExp; at: RegExp }[] = [
  { packages: from('@trigger\\.dev/sdk'), at: /^wait\.(for|until|forToken)$/ },
  { packages: from('@temporalio/workflow'), at: /^(sleep|condition)$/ },
];

/** Packages whose calls act on nothing outside the process, or only through the functions that they are given. */
export const COMPUTING_PACKAGES = from(`
  assert async_hooks buffer console crypto events module os path perf_hooks process punycode querystring readline stream string_decoder timers url util v8 vm zlib
  lodash([.-]\\w+)? underscore ramda remeda radash es-toolkit effect neverthrow fp-ts rxjs immer immutable ts-pattern async bluebird p-[\\w-]+ async-[\\w-]+
  promise-retry exponential-backoff delay deepmerge fast-deep-equal (tiny-)?invariant reflect-metadata tslib (quick-)?lru(-cache)? node-cache memoizee dataloader
  date-fns(-tz)? @date-fns/\\w+ dayjs moment(-timezone)? luxon ms pretty-(ms|bytes) bytes cron-parser rrule
  zod joi @hapi/\\w+ yup ajv(-\\w+)? valibot superstruct @sinclair/typebox class-(validator|transformer) validator http-errors http-status(-codes)? libphonenumber-js
  uuid nanoid ulid cuid @paralleldrive/cuid2 bson bcrypt(js)? argon2 jsonwebtoken jose crypto-js md5 object-hash
  big\\.js bignumber\\.js decimal\\.js mathjs semver slugify @sindresorhus/\\w+ change-case pluralize qs query-string mime(-types)? file-type chalk colors picocolors kleur ansi-colors common-tags hasha node-gzip get-stream into-stream pumpify he iconv-lite
  (js-)?yaml json5 superjson papaparse csv(-\\w+)? fast-csv @fast-csv/\\w+ @?json2csv(/\\w+)? xml2js fast-xml-parser jszip pako
  cheerio jsdom (isomorphic-)?dompurify sanitize-html html-to-text turndown marked markdown-it(-\\w+)? prosemirror-\\w+ @tiptap/[\\w-]+ yjs y-\\w+
  handlebars mustache ejs pug liquidjs mjml juice react(-dom)? @react-email/\\w+ i18next @lingui/\\w+
  sqlstring uniqid pascal-case camel-case camelcase(-keys)? humps transliteration striptags parse5 form-data content-disposition ipaddr\\.js emoji-regex libmime
mailparser punycode\\.js google-libphonenumber qrcode type-fest react-email bottleneck @aws-sdk/(s3-request-presigner|s3-presigned-post|cloudfront-signer|util-[\\w-]+)
dedent entities normalize-url deep-object-diff franc(-min)? html-entities escape-html strip-ansi next/server hashids gpt-tokenizer (js-)?tiktoken
@nestjs/jwt nconf getenv znv envsafe env-schema arktype js-sha256 js-base64 urlcat human-id html5parser sax strip-json-comments
@noble/\\w+ @scure/\\w+ crypto-random-string sqids long tldts psl minimatch robots-parser jsonpath(-plus)? geo-tz d3-\\w+ lib0 (fast-)?diff fastest-levenshtein
fflate split2 nunjucks inline-css @fluent/\\w+ pdf-(lib|parse) mammoth @js-temporal/polyfill (fast-)?json-stable-stringify zod-to-json-schema
ollama-ai-provider @openrouter/ai-sdk-provider @langchain/(textsplitters|core/(messages|documents))
base-x zod-error @emotion/[\\w-]+ @ai-sdk/[\\w-]+ @temporalio/(activity|common)
is-empty ua-parser-js bowser isbot micromatch picomatch node-html-parser linkedom @mozilla/readability ical\\.js ics drizzle-zod typebox @bufbuild/protobuf protobufjs
sql-template-strings @nearform/sql pg-format ip-range-check image-(type|size) lru\\.min fuse\\.js jsonrepair
filenamify sanitize-filename json-templates currency\\.js numeral date-holidays html-minifier(-terser)? natural @faker-js/faker @supercharge/promise-pool
dotenv config convict envalid env-var @t3-oss/[\\w-]+ @nestjs/(common|core|config) nestjs-cls tsyringe typedi inversify
`);

/** Services that are often called with a bare HTTP client. */
export const KNOWN_HOSTS: readonly { host: RegExp; effect: { kind: EffectKind; writes: true; once: 'message' | 'payment' } }[] = [
  {
    host: /api\.(sendgrid\.com\/v3\/mail|resend\.com\/emails|postmarkapp\.com|(eu\.)?mailgun\.net|brevo\.com|mailjet\.com\/v[\d.]+\/send|(zeptomail\.\w+|mailersend\.com)\/v[\d.]+\/email)|\/(me|users\/[^/]+)\/sendMail$/,
    effect: { kind: 'email', writes: true, once: 'message' },
  },
  {
    host: /hooks\.slack\.com|chat\.postMessage|api\.twilio\.com|api\.telegram\.org|discord\.com\/api\/webhooks/,
    effect: { kind: 'http', writes: true, once: 'message' },
  },
  { host: /\/(charges|payment_intents|refunds|payouts)$/, effect: { kind: 'payment', writes: true, once: 'payment' } },
];
