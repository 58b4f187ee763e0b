/** Where an application connects a package at start-up, so that its models and injected clients need no connection of their own. */
export interface Connection {
  /** The packages whose effects go through it. */
  serves: RegExp;
  /** The functions that set it up, by package. */
  setUps: Readonly<Record<string, readonly string[]>>;
  /** Each set-up makes a client of its own, so it counts only for a client whose making was not seen. */
  makesClient?: boolean;
}

const NEST_ROOT = ['forRoot', 'forRootAsync'];
const NEST_REGISTER = ['register', 'registerAsync'];

const client = (serves: RegExp, setUps: Connection['setUps']): Connection => ({ serves, setUps, makesClient: true });

/** The methods by which a class gives those NestJS modules their options. */
export const OPTION_METHODS = [
  'createMongooseOptions',
  'createTypeOrmOptions',
  'createSequelizeOptions',
  'createMikroOrmOptions',
  'createMailerOptions',
  'createCacheOptions',
  'createRedisOptions',
  'createRedisModuleOptions',
  'createElasticsearchOptions',
  'createJwtOptions',
];

/** The functions by which any other NestJS module is given its options. */
export const NEST_SET_UPS = [...NEST_ROOT, ...NEST_REGISTER];

/** A package that wraps a client for NestJS. Each module has an HTTP client of its own. */
export const isNestModule = (name: string): boolean => /\bnest(js)?\b/.test(name) && !/^@nestjs\/(axios|core|common)$/.test(name);

const CONNECTIONS: readonly Connection[] = [
  { serves: /^(mongoose|@nestjs\/mongoose|@typegoose\/typegoose)$/, setUps: { mongoose: ['connect'], '@nestjs/mongoose': NEST_ROOT } },
  { serves: /^(@nestjs\/)?typeorm$/, setUps: { '@nestjs/typeorm': NEST_ROOT, typeorm: ['DataSource', 'createConnection'] } },
  {
    serves: /^(sequelize(-typescript)?|@nestjs\/sequelize)$/,
    setUps: { '@nestjs/sequelize': NEST_ROOT, sequelize: ['Sequelize'], 'sequelize-typescript': ['Sequelize'] },
  },
  { serves: /^objection$/, setUps: { knex: ['knex', 'Knex'] } },
  { serves: /^(nestjs-)?kysely$/, setUps: { 'nestjs-kysely': NEST_ROOT, kysely: ['Kysely'] } },
  { serves: /^@mikro-orm\//, setUps: { '@mikro-orm/nestjs': NEST_ROOT, '@mikro-orm/core': ['init'] } },
  { serves: /^(@nestjs\/)?cache-manager$/, setUps: { '@nestjs/cache-manager': NEST_REGISTER } },
  { serves: /^@sendgrid\/mail$/, setUps: { '@sendgrid/mail': ['setApiKey'] } },
  { serves: /^cloudinary$/, setUps: { cloudinary: ['config'] } },
  { serves: /^web-push$/, setUps: { 'web-push': ['setVapidDetails'] } },
  { serves: /^firebase-admin\b/, setUps: { 'firebase-admin': ['initializeApp'] } },
  { serves: /^aws-sdk\b/, setUps: { 'aws-sdk': ['update'] } },
  client(/^(redis|@redis\/client)$/, { redis: ['createClient', 'createCluster'] }),
  client(/^pg$/, { pg: ['Pool', 'Client'] }),
  client(/^mysql2?\b/, { mysql2: ['createPool', 'createConnection'], mysql: ['createPool', 'createConnection'] }),
  client(/^slonik$/, { slonik: ['createPool'] }),
  client(/^knex$/, { knex: ['knex', 'Knex'] }),
  client(/^drizzle-orm\b/, {
    'drizzle-orm': ['drizzle'],
    '@knaadh/nestjs-drizzle-postgres': NEST_REGISTER,
    '@knaadh/nestjs-drizzle-pg': NEST_REGISTER,
  }),
  client(/^mongodb$/, { mongodb: ['MongoClient', 'connect'] }),
  client(/^@clickhouse\/client/, { '@clickhouse/client': ['createClient'] }),
  client(/^@supabase\/supabase-js$/, { '@supabase/supabase-js': ['createClient'] }),
  client(/^nodemailer\b/, { nodemailer: ['createTransport'] }),
  client(/^ioredis$/, { ioredis: ['Redis', 'Cluster'] }),
  client(/^stripe$/, { stripe: ['Stripe'] }),
];

export const connectionFor = (name: string): Connection | undefined => CONNECTIONS.find(({ serves }) => serves.test(name));

/** The words by which the variables for a store's address and account are called, for the packages that talk to it. */
const STORES: readonly [packages: RegExp, words: string][] = [
  [/^(@nestjs\/|@typegoose\/)?(mongoose|mongodb|typegoose|monk)\b/, 'MONGO|MONGODB|DB|DATABASE'],
  [/^(ioredis|iovalkey|redis|@redis\/client)$/, 'REDIS|VALKEY'],
  [/^@clickhouse\//, 'CLICKHOUSE'],
  [/^(nodemailer|@nestjs-modules\/mailer)$/, 'SMTP|MAIL|MAILER|EMAIL'],
  [/^@aws-sdk\/(client-s3|lib-storage)$/, 'S3'],
  [
    /^(@nestjs\/|nestjs-)?(pg|postgres|mysql2?|mariadb|slonik|knex|objection|kysely|drizzle-orm|sequelize|typeorm|@mikro-orm|@prisma|prisma)\b/,
    'DB|DATABASE|PG|POSTGRES|POSTGRESQL|MYSQL',
  ],
];

export const storeWordsOf = (name: string): string | undefined => STORES.find(([packages]) => packages.test(name))?.[1];

/** Whether a package's client takes its address from the `datasource` of a schema file. */
export const connectsBySchema = (name: string): boolean => /^(@prisma\/client|\.prisma|nestjs-prisma)/.test(name);
