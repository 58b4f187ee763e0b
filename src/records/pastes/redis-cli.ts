import { decoded, type Fields } from '../../libraries/stored/fields';

// What `redis-cli HGETALL` prints for a job of BullMQ or Bull, read back into the hash.

const HASH_FIELD =
  /^(name|data|opts|delay|priority|progress|timestamp|processedOn|finishedOn|failedReason|stacktrace|returnvalue|attemptsMade|stalledCounter|parent|parentKey|atm|ats|stc|rjk|nrjid|deid|defa|pb)$/;
/** The command, where it was copied along. Its key is `prefix:queue:id`. */
const COMMAND = /^.*\bhgetall +["']?[^\s:]+:([^\s:]+):([^\s"']+).*\n/i;
/** `1) "name"` on a terminal, `1# "name" => "a"` with `-3`, and `"name","a"` with `--csv`. */
const QUOTED_START = /^(\d+[)#] )?"/;
const ESCAPES: Readonly<Record<string, string>> = { n: '\n', r: '\r', t: '\t', a: '\u0007', b: '\b' };

/** Bytes outside ASCII are written as `\xe4`, one by one. */
function unquoted(text: string): string {
  return text.replace(/(?:\\x[\da-f]{2})+|\\(.)/g, (bytes, char: string | undefined) =>
    char === undefined ? Buffer.from(bytes.replaceAll('\\x', ''), 'hex').toString('utf8') : (ESCAPES[char] ?? char),
  );
}

/** In a pipe, names and values take turns on bare lines. Only an error's text can run over several, up to the next name. */
function bareItems(text: string): string[] {
  const items: string[] = [];
  for (const line of text.split('\n')) {
    if (items.length % 2 === 0 && items.at(-2) === 'failedReason' && !HASH_FIELD.test(line)) items.push(`${items.pop()}\n${line}`);
    else items.push(line);
  }
  return items;
}

function itemsOf(text: string): unknown[] {
  const json = decoded(text);
  if (Array.isArray(json)) return json;
  if (!QUOTED_START.test(text)) return bareItems(text);
  return [...text.matchAll(/"([^"\\]*(?:\\.[^"\\]*)*)"/g)].map(([, item = '']) => unquoted(item));
}

/** The hash, if the items are its names and values by turns. */
export function hashOf(items: readonly unknown[]): Fields | undefined {
  const names = items.filter((_, index) => index % 2 === 0);
  if (typeof names[0] !== 'string' || !HASH_FIELD.test(names[0]) || !names.includes('opts')) return undefined;
  return Object.fromEntries(names.map((name, index) => [String(name), items[index * 2 + 1]]));
}

/** Undefined where the text is no hash of a job. */
export function redisHash(text: string): Fields | undefined {
  const [command = '', queue, id] = COMMAND.exec(text.trimStart()) ?? [];
  const hash = hashOf(itemsOf(text.trimStart().slice(command.length).trimStart()));
  return hash && { queue, id, ...hash };
}
