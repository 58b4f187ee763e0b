import type { EffectKind } from '../model/worker';
import { EFFECT_SOURCES, KNOWN_HOSTS, type EffectSource } from './effects-catalogue';

/** A call as the catalogue sees it. */
export interface EffectCall {
  /** Absent where the receiver could not be followed. */
  package?: string;
  /** The access path from the package's import, or else the callee as it is written. */
  path: string;
  /** The methods that are chained in this expression, first to last, and an AWS command that is sent. */
  names: readonly string[];
  /** The code of the arguments, and what the first is known to be. */
  text(): string;
}

export interface EffectMatch {
  kind: EffectKind;
  writes: boolean;
  /** It goes out to a person or takes money, so doing it twice is seen. */
  once?: 'message' | 'payment';
  /** Doing it again leaves the same state. */
  upsert?: boolean;
  /** It is a POST, but its URL names a question: `/users/get_current`. */
  mayOnlyRead?: boolean;
}

const SQL_WRITE =
  /\b(insert\s+into|update\s+\S+\s+(\w+\s+)?set|delete\s+from|truncate\s|(alter|drop|create)\s+(table|index|schema)|merge\s+into|refresh\s+materialized)/i;
const SQL_PRIVILEGE =
  /(^|[\s'"`;])(grant\s+\w[^;]*\sto\s|revoke\s+\w[^;]*\sfrom\s|(alter|create)\s+(role|user)\s|set\s+(local\s+)?role\s)/i;
const SQL_UPSERT = /on\s+conflict|on\s+duplicate\s+key|insert\s+(or\s+)?ignore/i;
const ROLE_TABLE = /\b(user_?)?(roles?|permissions?|role_?assignments?|acls?)\b/i;
export const HTTP_WRITE = /\bmethod['"]?\s*:\s*['"`]?(\w+\.)?(post|put|patch|delete)\b/i;

const ASKING_URL = /\/(get|list|search)(_\w+)?['"`]/;

const byPackage = new Map<string, readonly EffectSource[]>();

function sourcesOf(name: string): readonly EffectSource[] {
  let sources = byPackage.get(name);
  if (!sources) byPackage.set(name, (sources = EFFECT_SOURCES.filter(({ packages }) => packages.test(name))));
  return sources;
}

function databaseEffect(call: EffectCall, writes: boolean, isSql: boolean): EffectMatch {
  const text = isSql || writes ? call.text() : '';
  if (isSql && SQL_PRIVILEGE.test(text)) return { kind: 'privilege', writes: true };
  const changes = writes || (isSql && SQL_WRITE.test(text));
  const grants =
    writes &&
    (ROLE_TABLE.test(call.path) ||
      (call.names.some((name) => /^update|^set$|^patch/.test(name)) && /\b(role|isAdmin|permissions)\s*:/.test(text)));
  const upsert = changes && (SQL_UPSERT.test(text) || call.names.some((name) => /upsert|onConflict|findOrCreate|orIgnore/i.test(name)));
  return { kind: grants ? 'privilege' : 'database', writes: changes, upsert: upsert || undefined };
}

function httpEffect(call: EffectCall, writes: boolean): EffectMatch {
  const text = call.text();
  const sends = writes || HTTP_WRITE.test(text);
  return (
    (sends ? KNOWN_HOSTS.find(({ host }) => host.test(text))?.effect : undefined) ?? {
      kind: 'http',
      writes: sends,
      mayOnlyRead: (sends && ASKING_URL.test(text)) || undefined,
    }
  );
}

function matchIn(source: EffectSource, call: EffectCall): EffectMatch | undefined {
  const has = (pattern: RegExp | undefined): boolean => pattern !== undefined && call.names.some((name) => pattern.test(name));
  if (source.at && !source.at.test(call.path)) return undefined;
  const [writes, isSql] = [has(source.writes), has(source.sql)];
  if (!writes && !isSql && !has(source.reads)) return undefined;
  if (source.kind === 'database') return databaseEffect(call, writes, isSql);
  if (source.kind === 'http' && !source.once) return httpEffect(call, writes);
  return { kind: source.kind, writes, once: writes ? source.once : undefined };
}

/** What a call does outside the process, if the catalogue knows it. */
export function effectOf(call: EffectCall): EffectMatch | undefined {
  const sources = call.package === undefined ? EFFECT_SOURCES.filter(({ spelled }) => spelled?.test(call.path)) : sourcesOf(call.package);
  for (const source of sources) {
    const match = matchIn(source, call);
    if (match) return match;
  }
  return undefined;
}

/** Whether most of an application shares this package's client: the database and the cache. */
export const isSharedClient = (name: string): boolean =>
  name !== 'global' && sourcesOf(name).some(({ kind }) => kind === 'database' || kind === 'cache');

const FLAG_PACKAGES = /launchdarkly|unleash|^@growthbook\/|flagsmith|^@openfeature\/|statsig|configcat|^posthog|^@splitsoftware\//;
const FLAG_METHODS =
  /^(\w*[vV]ariation(Detail)?|isEnabled|isOn|isOff|isFeatureEnabled|getFeature(Flag|Value)|get(Boolean|String|Number)?Value(Async)?|checkGate|getTreatment|hasFeature)$/;

/** Whether a call asks a feature-flag service. The flag is its first string argument. */
export const readsFlag = (name: string, method: string): boolean => FLAG_PACKAGES.test(name) && FLAG_METHODS.test(method);
