/** Where an application connects a package at start-up, so that its models and injected clients need no connection of their own. */
export interface Connection {
  /** The packages whose effects go through it. */
  serves: RegExp;
  /** The functions that set it up, by package. */
  setUps: Readonly<Record<string, readonly string[]>>;
}

const NEST_ROOT = ['forRoot', 'forRootAsync'];

/** The methods by which a class gives those NestJS modules their options. */
export const OPTION_METHODS = [
  'createMongooseOptions',
  'createTypeOrmOptions',
  'createSequelizeOptions',
  'createMikroOrmOptions',
  'createMailerOptions',
  'createCacheOptions',
];

export const CONNECTIONS: readonly Connection[] = [
  { serves: /^(mongoose|@nestjs\/mongoose|@typegoose\/typegoose)$/, setUps: { mongoose: ['connect'], '@nestjs/mongoose': NEST_ROOT } },
  { serves: /^(@nestjs\/)?typeorm$/, setUps: { '@nestjs/typeorm': NEST_ROOT, typeorm: ['DataSource', 'createConnection'] } },
  {
    serves: /^(sequelize(-typescript)?|@nestjs\/sequelize)$/,
    setUps: { '@nestjs/sequelize': NEST_ROOT, sequelize: ['Sequelize'], 'sequelize-typescript': ['Sequelize'] },
  },
  { serves: /^objection$/, setUps: { knex: ['knex', 'Knex'] } },
  { serves: /^(nestjs-)?kysely$/, setUps: { 'nestjs-kysely': NEST_ROOT, kysely: ['Kysely'] } },
  { serves: /^@mikro-orm\//, setUps: { '@mikro-orm/nestjs': NEST_ROOT, '@mikro-orm/core': ['init'] } },
  { serves: /^@nestjs-modules\/mailer$/, setUps: { '@nestjs-modules/mailer': NEST_ROOT } },
  { serves: /^(@nestjs\/)?cache-manager$/, setUps: { '@nestjs/cache-manager': ['register', 'registerAsync'] } },
];

/** Whether a package's client takes its address from the `datasource` of a schema file. */
export const connectsBySchema = (name: string): boolean => /^(@prisma\/client|\.prisma|nestjs-prisma)/.test(name);
