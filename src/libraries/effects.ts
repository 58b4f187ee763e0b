import { changesSomething, grantsPrivilege, namesAnyTable, namesHandle, onlyAsks, onlyReads } from '../heuristics/effect-words';
import type { Guess } from '../model/guess';
import type { EffectKind } from '../model/worker';
import { COMPUTING_PACKAGES, EFFECT_SOURCES, KNOWN_HOSTS, WAITS, type EffectSource } from './effects-catalogue';

/** A call as the catalogue sees it. */
export interface EffectCall {
  package: string;
  /** The access path from the package's import. */
  path: string;
  /** The methods that are chained in this expression, first to last, and an AWS command that is sent. */
  names: readonly string[];
  /** The public names on the way to the callee: a model's is among them. */
  receiver: readonly string[];
  /** Its result is waited for, and it is given no function. */
  isRequest: boolean;
  /** Nothing takes its result, or a variable keeps that only for further calls on it. */
  result?: 'dropped' | 'kept';
  /** The strings that its arguments are known to be or to hold, with `*` for parts known only at run time. */
  strings(): readonly string[];
  /** The keys of the objects among its arguments. */
  keys(): readonly string[];
  /** What an option of this name is known to be. */
  option(name: string): readonly string[];
  /** Whether its options may hold a `method` that cannot be seen. */
  hidesMethod(): boolean;
  /** The string that is given first to one of these methods of the chain, or the public name of what is. */
  subjectOf(methods: readonly string[]): string | undefined;
}

export interface EffectMatch {
  kind: EffectKind;
  writes: boolean;
  /** Nothing says whether it reads or writes. `writes` is then false. */
  mayWrite?: boolean;
  /** It is a request that no caller's `method` can make a write. */
  neverWrites?: boolean;
  /** The package whose client makes the call. */
  package?: string;
  /** It goes out to a person or takes money, so doing it twice is seen. */
  once?: 'message' | 'payment';
  incidental?: boolean;
  /** Doing it again leaves the same state. */
  upsert?: boolean;
  /** It is a POST, but its URL names a question: `/users/get_current`. */
  mayOnlyRead?: boolean;
  /** A second time does no harm: it only deletes, or asks a service to encrypt or decrypt. */
  repeatable?: boolean;
  /** The table or model. */
  target?: string;
  guess?: Guess;
  /** The catalogue lacks the method, and knows only whose client it is called on. */
  isUnlisted?: boolean;
}

const SQL_WRITE =
  /\b(insert\s+into|update\s+\S+\s+(\w+\s+)?set|delete\s+from|truncate\s|(alter|drop|create)\s+(table|index|schema)|merge\s+into|refresh\s+materialized)/i;
const SQL_PRIVILEGE =
  /(^|[\s'"`;])(grant\s+\w[^;]*\sto\s|revoke\s+\w[^;]*\sfrom\s|(alter|create)\s+(role|user)\s|set\s+(local\s+)?role\s)/i;
const SQL_READ = /\b(select|show|explain|describe)\s/i;
const SQL_UPKEEP = /^\s*(begin|commit|rollback|start\s+transaction);?\s*$/i;
/** A statement that only calls a function of the database, which may do anything. */
const SQL_ROUTINE = /^\s*select\s+(\*\s+from\s+[\w.*]+\(|[\w.*]+\((?![^]*\bfrom\b))/i;
const SQL_UPSERT = /on\s+conflict|on\s+duplicate\s+key|insert\s+(or\s+)?ignore/i;
/** The statement sets a column from its old value, `used = meter.used + 1`, or is such a value in a query builder: sql`${meter.used} + 1`. */
const SQL_ADDS =
  /\b(\w+)["`]?\s*=\s*(coalesce\(\s*)?((?!excluded\.)[\w"`]+\.)?["`]?\1["`]?(\s*,\s*0\s*\))?\s*[-+]|^\* (\+ (\d+|\*)|- \d+)$/i;
/** Prisma's and MongoDB's operators that do the same. */
const ADDS = /^(increment|decrement|multiply|divide|\$inc|\$mul|\$push)$/;
/** A command that only asks whether a file or a program is there. */
const PROBE = /^(test -\w|which|command -v) [^;&|>]*$|^\S+ --version$/;

const SQL_TABLE =
  /\b(?:into|update(?!\s+set\b)|from|truncate(?:\s+table)?)\s+(?:only\s+)?(?!(?:table|only)\s|\w+\()((?:["`]?\w+["`]?\.)?["`]?[a-z_][\w*]*)/i;
/** The steps of query builders that name a table. `''` is the call of the builder itself, as in `knex('users')`. */
const NAMES_TABLE = ['insertInto', 'updateTable', 'deleteFrom', 'selectFrom', 'from', 'into', 'table', 'collection', 'getRepository', ''];
/** What a client is asked besides its work. */
const UPKEEP =
  /^(\$?(dis)?connect|initialize|authenticate|close|end|quit|logout|release|destroy|ready|ping|on|once|\$?transaction|\w*Transaction|transactional|checkConnection|commit|rollback|json|text|arrayBuffer|blob|buffer|bytes|flush|shutdown|toArray|toJSON|toObject|next|getSignedUrl\w*|transformTo\w+)$/;

const REMOVES = /^(delete|destroy|remove|unlink|(del|rm|rmSync)$)/i;
const CIPHER_URL = /\/(en|de)crypt\/?$/;

/** The flags with which `fs.open` makes or changes a file. */
const WRITING_FLAGS = /^([wa][xs]?\+?|rs?\+)$/;

const LOCAL_KINDS: readonly EffectKind[] = ['file', 'process'];
const CONTAINERS = /^(@nestjs\/core|tsyringe|typedi|inversify)$/;
/** A method of what a response holds. */
const IN_RESPONSE = /\)\.((headers|searchParams)\.\w+$|(data|body)\.pipe\b)/;
/** Most clients are event emitters too. */
const OF_EMITTER = /\.([gs]etMaxListeners|(add|remove|prepend)\w*Listeners?)$/;
/** MongoDB's bulk builder only collects operations, until its `execute`. */
const BULK = /\.initialize(Uno|O)rderedBulkOp\b/;

export const isWritingMethod = (method: string): boolean => /^(post|put|patch|delete)$/i.test(method);

const byPackage = new Map<string, readonly EffectSource[]>();

function sourcesOf(name: string): readonly EffectSource[] {
  let sources = byPackage.get(name);
  if (!sources) byPackage.set(name, (sources = EFFECT_SOURCES.filter(({ packages }) => packages.test(name))));
  return sources;
}

function tableOf(call: EffectCall, statement: string): string | undefined {
  const written = SQL_WRITE.exec(statement);
  const inSql = SQL_TABLE.exec(statement.slice(written?.index ?? 0))?.[1]?.replace(/["`]/g, '');
  if (statement !== '' || call.names.some((name) => name.startsWith('$'))) return inSql;
  if (/prisma/.test(call.package)) return /([a-zA-Z]\w*)\.\w+$/.exec(call.path)?.[1];
  const named = call.subjectOf(call.package.startsWith('drizzle') ? ['insert', 'update', 'delete', 'from'] : NAMES_TABLE);
  const [option] = [...call.option('table'), ...call.option('TableName')];
  // A model is a class, whose static methods are called. `save` is a record's, and the name before it is only that of a type.
  const owner = call.names.includes('save') ? '' : (call.receiver.at(-call.names.length - 1) ?? '');
  const model =
    /^(sequelize|mongoose|objection)/.test(call.package) && /^[A-Z]/.test(owner) && !/Builder/.test(owner) && !namesAnyTable(owner)
      ? owner
      : undefined;
  return [named, option, model]
    .find((name) => name !== undefined && name !== 'as' && /^[\w.]+( as \w+)?$/.test(name))
    ?.replace(/ as \w+$/, '');
}

function databaseEffect(call: EffectCall, writes: boolean, isSql: boolean): EffectMatch {
  const statement = isSql ? call.strings().join(' ') : '';
  if (SQL_PRIVILEGE.test(statement)) return { kind: 'privilege', writes: true };
  const changes = writes || SQL_WRITE.test(statement);
  const target = tableOf(call, statement);
  const isUpdate = call.names.some((name) => /^update|^set$|^patch/.test(name));
  const grants = writes && grantsPrivilege(target ?? '', isUpdate ? call.keys() : []);
  const isUpsert = SQL_UPSERT.test(statement) || call.names.some((name) => /upsert|onConflict|findOrCreate|orIgnore/i.test(name));
  // One that counts leaves another state each time.
  const upsert = changes && isUpsert && !call.keys().some((key) => ADDS.test(key)) && !call.strings().some((text) => SQL_ADDS.test(text));
  return {
    kind: grants ? 'privilege' : 'database',
    writes: changes,
    upsert: upsert || undefined,
    repeatable: /^\s*delete\s+from\b[^;]*;?\s*$/i.test(statement) || undefined,
    target,
    mayWrite: (isSql && !changes && (!SQL_READ.test(statement) || SQL_ROUTINE.test(statement))) || undefined,
  };
}

function httpEffect(call: EffectCall, writes: boolean): EffectMatch {
  const strings = call.strings();
  const sends = writes || call.option('method').some(isWritingMethod);
  return (
    (sends ? KNOWN_HOSTS.find(({ host }) => strings.some((url) => host.test(url)))?.effect : undefined) ?? {
      kind: 'http',
      writes: sends,
      mayWrite:
        (!sends && call.names.some((name) => name === 'fetch' || !onlyReads(name)) && !call.names.includes('get') && call.hidesMethod()) ||
        undefined,
      mayOnlyRead: (sends && strings.some(onlyAsks)) || undefined,
      repeatable:
        (sends && (strings.some((url) => CIPHER_URL.test(url)) || call.option('method').some((method) => REMOVES.test(method)))) ||
        undefined,
    }
  );
}

const stepsOf = (path: string): string[] => path.split(/[.()]+/);

/** TypeORM's `create` only makes an object, and a query that ends in `as` is a part of another. */
const onlyPrepares = ({ package: name, names }: EffectCall): boolean =>
  /typeorm/.test(name) ? names.at(-1) === 'create' : /^(drizzle|kysely|knex)/.test(name) && names.at(-1) === 'as';

function matchIn(source: EffectSource, call: EffectCall): EffectMatch | undefined {
  const has = (pattern: RegExp | undefined): boolean => pattern !== undefined && call.names.some((name) => pattern.test(name));
  if (source.at && !source.at.test(call.path)) return undefined;
  if (onlyPrepares(call)) return undefined;
  // A builder that is kept in a variable was told what to do in an earlier statement.
  const isKeptWrite = source.builds === true && !call.names.some(onlyReads) && stepsOf(call.path).some((step) => source.writes?.test(step));
  const [writes, isSql] = [has(source.writes) || (isKeptWrite && call.isRequest && has(source.reads)), has(source.sql)];
  if (!writes && !isSql && !has(source.reads)) return undefined;
  const onlyBuilds = call.result === 'dropped' || (call.result === 'kept' && !call.names.some((name) => name.startsWith('select')));
  if (source.builds && !writes && (onlyBuilds || call.names.includes('transaction'))) return undefined;
  if (isSql && call.strings().length > 0 && call.strings().every((text) => SQL_UPKEEP.test(text))) return undefined;
  if (source.kind === 'database') return databaseEffect(call, writes, isSql);
  if (source.neverWrites) return { kind: source.kind, writes: false, neverWrites: true };
  if (source.kind === 'http' && !source.once) return { ...httpEffect(call, writes), incidental: source.incidental };
  if (source.kind === 'process' && call.strings().some((text) => PROBE.test(text))) return { kind: 'process', writes: false };
  if (source.kind === 'file' && has(/^open(Sync)?$/))
    return { kind: 'file', writes: call.strings().some((text) => WRITING_FLAGS.test(text)) };
  return { kind: source.kind, writes, once: writes ? source.once : undefined };
}

/** Whatever else is asked of a store or a service, and waited for, goes to it as well. */
function requestTo(sources: readonly EffectSource[], call: EffectCall): EffectMatch | undefined {
  const source = sources.findLast(({ servesAll }) => servesAll);
  const name = call.names.at(-1) ?? '';
  if (!source || !call.isRequest || UPKEEP.test(name) || call.names.includes('transaction') || onlyPrepares(call)) return undefined;
  const writes = call.names.some(changesSomething) || BULK.test(call.path);
  const match = source.kind === 'database' ? databaseEffect(call, writes, false) : { kind: source.kind, writes };
  return writes || call.names.some(onlyReads) ? match : { ...match, mayWrite: true, isUnlisted: true };
}

/** What a call does outside the process, if the catalogue knows it. */
export function effectOf(written: EffectCall): EffectMatch | undefined {
  const sources = sourcesOf(written.package);
  const isHandle = (name: string): boolean => sources.some(({ handles }) => handles?.test(name));
  if (isHandle(written.names.at(-1) ?? '')) return undefined;
  const call = written.names.some(isHandle) ? { ...written, names: written.names.filter((name) => !isHandle(name)) } : written;
  if (IN_RESPONSE.test(call.path) || OF_EMITTER.test(call.path) || (BULK.test(call.path) && !call.names.includes('execute')))
    return undefined;
  const complete = (match: EffectMatch): EffectMatch => ({
    ...match,
    ...(call.names.some((name) => REMOVES.test(name)) && { repeatable: true }),
    package: call.package,
  });
  for (const source of sources) {
    const match = matchIn(source, call);
    if (match) return complete(match);
  }
  const request = requestTo(sources, call);
  return request && complete(request);
}

const SQL_START =
  /^\s*(select\s[^]*\bfrom\s|with\s[^]*\bas\s*\(|insert\s+into\s|update\s+\S+\s+(\w+\s+)?set\s|delete\s+from\s|truncate\s)/i;

export const isStatement = (text: string): boolean => SQL_START.test(text);

/** What a method of some service's client does, by its name. */
export const serviceRequest = (method: string): EffectMatch | undefined =>
  UPKEEP.test(method) ? undefined : { kind: 'http', writes: false, mayWrite: !onlyReads(method) || undefined };

/** Whether a call that the catalogue has no effect for may have one all the same: it asks a service's client for something else. */
export const mayHaveEffect = (name: string, method: string): boolean =>
  name !== 'global' &&
  !UPKEEP.test(method) &&
  sourcesOf(name).length > 0 &&
  sourcesOf(name).every(
    ({ kind, servesAll, sql, handles }) => !servesAll && !sql?.test(method) && !handles?.test(method) && !LOCAL_KINDS.includes(kind),
  );

/** Whether a method of a client that sends all its calls to a store may be one of those. */
export const mayBeRequest = (name: string, method: string): boolean =>
  !UPKEEP.test(method) && !namesHandle(method) && sourcesOf(name).some(({ servesAll, builds }) => servesAll && !builds);

/** Whether a package's clients talk to a remote service, whatever else the catalogue knows of them. */
export const isServicePackage = (name: string): boolean => name !== 'global' && sourcesOf(name).some(({ kind }) => kind === 'http');

/** Whether a package's client has a method for each HTTP verb. */
export const isHttpClient = (name: string): boolean => /^(axios|got|ky|superagent)$/.test(name);

/** The records of these ORMs carry the application's own methods too, and those may do anything. */
export const mayBeModelMethod = ({ isUnlisted, package: name = '' }: EffectMatch, path: string): boolean =>
  isUnlisted === true &&
  path.includes('()') &&
  /^(@nestjs\/)?(sequelize|mongoose|typeorm|bookshelf|@mikro-orm|@adonisjs\/lucid|@typegoose)/.test(name);

/** Whether a container was asked for the object, and the evaluator could not tell what it gives. */
export const isFromContainer = (name: string, path: string): boolean =>
  CONTAINERS.test(name) && /\b((get|resolve|create)\(\)|instance)\.\w+$|^ModulesContainer\(\).*\)\./.test(path);

/** Whether a package's function is given an HTTP client, and gives back one that is called in the same way. */
export const wrapsClient = (name: string): boolean => /^(axios-[\w-]+|fetch-(retry|cookie)|@(vercel|zeit)\/fetch(-retry)?)$/.test(name);

/** NestJS's main package once held the clients that now have packages of their own, and a Bull queue lends out its Redis client. */
export function packageBehind(name: string, path: string): string {
  if (/^(@nestjs\/)?bull(mq)?$/.test(name) && /\)\.client\.\w+$/.test(path)) return 'ioredis';
  if (name !== '@nestjs/common') return name;
  return path.startsWith('HttpService') ? '@nestjs/axios' : path.startsWith('CACHE_MANAGER') ? '@nestjs/cache-manager' : name;
}

export const hasEffects = (name: string): boolean => sourcesOf(name).length > 0;

export const onlyComputesIn = (name: string): boolean => COMPUTING_PACKAGES.test(name);

/** Whether the catalogue says what the calls of a package do, if only that they compute. */
export const isKnownPackage = (name: string): boolean => hasEffects(name) || onlyComputesIn(name) || FLAG_PACKAGES.test(name);

/** Whether a call has the job sleep, or wait for an event, while the library keeps its place. */
export const isDurableWait = (name: string, path: string): boolean =>
  WAITS.some(({ packages, at }) => packages.test(name) && at.test(path));

/** The options that make a package's client do its work in the process alone. */
export const idleOptionsOf = (name: string): readonly string[] => sourcesOf(name).flatMap(({ idleWith = [] }) => idleWith);

/** Whether most of an application shares this package's client: the database and the cache. */
export const isSharedClient = (name: string): boolean =>
  name !== 'global' && sourcesOf(name).some(({ kind }) => kind === 'database' || kind === 'cache');

const FLAG_PACKAGES = /launchdarkly|unleash|^@growthbook\/|flagsmith|^@openfeature\/|statsig|configcat|^posthog|^@splitsoftware\//;
const FLAG_METHODS =
  /^(\w*[vV]ariation(Detail)?|isEnabled|isOn|isOff|isFeatureEnabled|getFeature(Flag|Value)|get(Boolean|String|Number)?Value(Async)?|checkGate|getTreatment|hasFeature)$/;

/** Whether a call asks a feature-flag service. The flag is its first string argument. */
export const readsFlag = (name: string, method: string): boolean => FLAG_PACKAGES.test(name) && FLAG_METHODS.test(method);

/** Whether a call throws unless its first argument is truthy. */
export const assertsTruth = (name: string, path: string): boolean =>
  /^(assert(\/strict)?|(tiny-|ts-)?invariant)$/.test(name) && /^(strict\.?)?(ok|invariant)?$/.test(path);

/** The hooks that Objection runs on a model's instances for a query with this access path. */
export function hooksOfQuery(path: string, writes: boolean): string[] {
  if (!writes) return ['$afterFind'];
  if (/\.insert/.test(path)) return ['$beforeInsert', '$afterInsert'];
  return /\.(patch|update)/.test(path) ? ['$beforeUpdate', '$afterUpdate'] : [];
}

/** The clients of these packages resolve to `{ data, error }`, and do not reject when the service refuses. */
export const answersWithErrors = (name: string): boolean => /^(resend$|@supabase\/)/.test(name);

/** An HTTP client that gives an answer with an error's status as it gives any other. */
export const answersWithStatus = (name: string): boolean => /^(global|undici|(node|cross|isomorphic)-fetch)$/.test(name);

/** It gives a service of the application with hooks around each of its methods. */
export const addsHooks = (name: string, path: string): boolean => name.startsWith('@feathersjs/') && path.endsWith('.service');
