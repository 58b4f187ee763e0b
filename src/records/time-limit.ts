import type { Chain } from '../model/chain';
import type { TimeLimit } from '../model/worker';
import { escapeWord } from '../workspace/patterns';

/** A shorter text, such as `Timeout`, is part of many errors, so it counts only as an error's whole text. */
const SHORTEST_TELLING = 12;
/** What may stand before an error's text: its class, with a log's prefix before that. */
const TEXT_START = String.raw`(?:^|(?:Error|Exception|ERROR|[Ff]ailed):? )`;

function holdsInOrder(line: string, parts: readonly string[]): boolean {
  let from = 0;
  return parts.every((part) => {
    const at = line.indexOf(part, from);
    from = at + part.length;
    return at >= 0;
  });
}

/** `name` is a class with the fixed parts of its text, as in `Error: No answer in … ms`, a class alone, or a quoted string. */
function isTextOf(name: string, line: string): boolean {
  const text = (/^[\w$.]+: (.+)/.exec(name) ?? /^["'](.+)["']$/.exec(name))?.[1];
  if (text === undefined) return /^\w+(Error|Exception)$/.test(name) && line.split(/\s+/).includes(`${name}:`);
  const parts = text.split('…');
  if (parts.join('').trim().length >= SHORTEST_TELLING) return holdsInOrder(line, parts);
  const start = `(?:${TEXT_START}|${escapeWord(name.slice(0, name.indexOf(text)))})`;
  return new RegExp(`${start}${parts.map(escapeWord).join(String.raw`\S{1,40}`)}$`).test(line);
}

/** The wrapper's time limit that fails a job with this error. */
export function timeLimitWith({ timeLimits = [] }: Chain, error: string): TimeLimit | undefined {
  const lines = error.split('\n').map((line) => line.replace(/\s+/g, ' ').trim());
  return timeLimits.find(({ error: name }) => name !== undefined && lines.some((line) => isTextOf(name, line)));
}
