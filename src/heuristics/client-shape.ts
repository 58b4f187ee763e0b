import type { Guess } from '../model/guess';
import { message } from '../model/message';
import { hasWord, wordsOf } from './words';

// An object that cannot be followed is taken for a package's client by how it is called: by methods that only that client has, by an SQL
// statement among the arguments, or by the package's name among the public names that lead to it.

/** What is known of a call on such an object. */
export interface CallShape {
  /** The methods that are chained in the expression, first to last. */
  names: readonly string[];
  /** The public names on the way to the callee, its own last. */
  receiver: readonly string[];
  strings(): readonly string[];
  keys(): readonly string[];
  /** The package that the object comes from, where it is one that the catalogue lacks. */
  package?: string;
  /** Whether the application imports a package anywhere. */
  uses(name: string): boolean;
}

const PRISMA_ONLY =
  'findMany findUnique findFirst findUniqueOrThrow findFirstOrThrow createMany $queryRaw $queryRawUnsafe $executeRaw $executeRawUnsafe';
const PRISMA_SHARED = 'create update upsert delete count updateMany deleteMany aggregate groupBy';
const SQL = /^\s*(select\s|insert\s+into\s|update\s+\S+\s+(\w+\s+)?set\s|delete\s+from\s|with\s+\w+\s+as\s|call\s+\w|truncate\s)/i;
const BY_WORD: readonly [word: string, name: string][] = [
  ['prisma', '@prisma/client'],
  ['knex', 'knex'],
  ['supabase', '@supabase/supabase-js'],
  ['clickhouse', '@clickhouse/client'],
  ['stripe', 'stripe'],
  ['redis', 'ioredis'],
  ['ioredis', 'ioredis'],
  ['drizzle', 'drizzle-orm'],
  ['trpc', '@trpc/client'],
];

const MODEL_METHODS: readonly [name: string, methods: RegExp][] = [
  ['mongoose', /^(find(One|ById)?(And\w+)?|create|(insert|update|delete)(One|Many)|aggregate|countDocuments|distinct|exists)$/],
  ['sequelize', /^(find(One|All|ByPk|OrCreate|AndCountAll)|(bulkC|c)reate|update|upsert|destroy|count)$/],
];

/** The ORM that the application uses, for a method of its own on something that is named as a model: `models.Order.findById(id)`. */
function ormOf({ names, receiver, uses }: CallShape): string | undefined {
  const [owner = '', method = ''] = receiver.slice(-names.length - 1);
  if (owner !== '' && /^find(Many|First)$/.test(method) && receiver.at(-names.length - 2) === 'query') return 'drizzle-orm';
  if (!/^[A-Z][a-z]/.test(owner) || hasWord(owner, ['service', 'client', 'api', 'factory'])) return undefined;
  return MODEL_METHODS.find(([name, methods]) => methods.test(method) && uses(name))?.[0];
}

function packageOf(call: CallShape): string | undefined {
  const { names, receiver, strings, keys } = call;
  const has = (methods: string): boolean => names.some((name) => methods.split(' ').includes(name));
  const hasKey = (wanted: string): boolean => keys().some((key) => wanted.split(' ').includes(key));
  if (has('sendMail')) return 'nodemailer';
  const orm = call.package === undefined ? ormOf(call) : undefined;
  if (orm) return orm;
  if (has('insertInto updateTable deleteFrom selectFrom')) return 'kysely';
  if (has(PRISMA_ONLY) || (names.length === 1 && has(PRISMA_SHARED) && receiver.length > 1 && hasKey('where data')))
    return '@prisma/client';
  if (has('insertOne insertMany updateOne deleteOne findOneAndUpdate findByIdAndUpdate bulkWrite countDocuments')) return 'mongodb';
  if (has('query execute any none one oneOrNone many manyOrNone') && strings().some((text) => SQL.test(text))) return 'pg';
  if (has('select insert update delete del first') && has('from into values set where whereIn returning'))
    return call.uses('drizzle-orm') && !call.uses('knex') ? 'drizzle-orm' : 'knex';
  if (
    has('query $query $relatedQuery') &&
    names.length > 1 &&
    has('findById findOne insert patch withGraphFetched patchAndFetchById insertGraph where')
  )
    return 'objection';
  if (has('from') && has('upload download remove') && receiver.includes('storage')) return '@supabase/supabase-js';
  if (has('findOne findAll findByPk destroy') && hasKey('where')) return 'sequelize';
  if (has('query insert') && hasKey('clickhouse_settings query_params')) return '@clickhouse/client';
  return BY_WORD.find(([word]) => [...receiver.slice(0, -1), call.package ?? ''].some((name) => hasWord(name, [word])))?.[1];
}

export function guessClient(call: CallShape): { package: string; guess: Guess } | undefined {
  const name = packageOf(call);
  return name === undefined
    ? undefined
    : { package: name, guess: { id: 'client-shape', reason: message('worker.guess.client', { package: name }) } };
}

const ACCESS =
  /^(api|access|auth|bearer|client|app|secret) (key|token|secret)$|^(base|api|server|rpc) (url|path|host)$|(^| )(endpoint|token)$/;

/** `options` are the public names and the keys among what a client was made with. */
export function guessService(name: string, options: readonly string[]): Guess | undefined {
  const givesAccess = (option: string): boolean => ACCESS.test(wordsOf(option).slice(-2).join(' '));
  return options.some(givesAccess) ? { id: 'client-shape', reason: message('worker.guess.service', { package: name }) } : undefined;
}

export const guessServiceMethod = (name: string): Guess => ({
  id: 'client-shape',
  reason: message('worker.guess.request', { package: name }),
});

/** A package's function is named as the web's `fetch`, or is given a web address first. `texts` is what that argument can be. */
export function guessByAddress(callee: { package: string; path: string }, texts: readonly string[]): Guess | undefined {
  const isRequest = /(^|\.)fetch$/.test(callee.path) || texts.some((text) => /^https?:\/\//.test(text));
  return isRequest ? guessServiceMethod(callee.package) : undefined;
}
