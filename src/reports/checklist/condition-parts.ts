// A long test that gains or loses a part is told by that part, so that nobody has to compare two quotes word by word.

const LEAST_PARTS = 3;
const TOKEN = /(["'`])(?:\\.|(?!\1)[^\\])*\1|[()[\]{}]|&&|\|\||\?\??\.?/g;

/** The parts that one operator joins at the outermost level. Undefined where there is another operator too. */
function partsOf(code: string): { operator?: string; parts: string[] } | undefined {
  const parts: string[] = [];
  let operator: string | undefined;
  let [depth, start] = [0, 0];
  for (const { 0: token, index } of code.matchAll(TOKEN)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    else if (depth === 0 && ['&&', '||', '?', '??'].includes(token)) {
      if (token.startsWith('?') || token !== (operator ??= token)) return undefined;
      parts.push(code.slice(start, index).trim());
      start = index + token.length;
    }
  }
  return { operator, parts: [...parts, code.slice(start).trim()] };
}

/** Each part with its operator before it: `|| order.isGift`. Undefined for a short test, and for one that was mostly rewritten. */
export function changedParts(old: string, now: string): { gained: string[]; lost: string[] } | undefined {
  const [from, to] = [partsOf(old), partsOf(now)];
  const operator = from?.operator;
  if (!from || !to || !operator || operator !== to.operator || Math.max(from.parts.length, to.parts.length) < LEAST_PARTS) return undefined;
  const only = (these: string[], those: string[]): string[] =>
    these.filter((part) => !those.includes(part)).map((part) => `${operator} ${part}`);
  const [gained, lost] = [only(to.parts, from.parts), only(from.parts, to.parts)];
  return gained.length + lost.length > 0 && from.parts.length - lost.length > 1 ? { gained, lost } : undefined;
}
