import { isMessage, type Translate } from '../model/translate';

/** Deep enough to reach a chain's producers and a SARIF run's results, which are what a report can hold without number. */
const DEEPEST_SPLIT = 4;

/** Indented JSON in which every message is its text. It comes in pieces, because one string can hold only 512 MB. */
export function* jsonPieces(data: unknown, translate: Translate): Generator<string> {
  const worded = (_key: string, value: unknown): unknown => (isMessage(value) ? translate(value) : value);

  function* piecesOf(value: unknown, depth: number): Generator<string> {
    const margin = `\n${'  '.repeat(depth)}`;
    const members = depth < DEEPEST_SPLIT ? membersOf(value) : [];
    if (members.length === 0) return yield JSON.stringify(value ?? null, worded, 2).replaceAll('\n', margin);
    const [open, close] = Array.isArray(value) ? '[]' : '{}';
    for (const [index, [label, member]] of members.entries()) {
      yield `${index === 0 ? open : ','}${margin}  ${label}`;
      yield* piecesOf(member, depth + 1);
    }
    yield margin + close;
  }

  yield* piecesOf(data, 0);
  yield '\n';
}

function membersOf(value: unknown): [label: string, member: unknown][] {
  if (typeof value !== 'object' || value === null || isMessage(value)) return [];
  if (Array.isArray(value)) return value.map((item) => ['', item]);
  return Object.entries(value).flatMap(([key, member]): [string, unknown][] =>
    member === undefined ? [] : [[`${JSON.stringify(key)}: `, member]],
  );
}
