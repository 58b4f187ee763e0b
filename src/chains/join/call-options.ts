import type { ApiValue } from '../../flow';
import type { CallOption } from '../../model/chain';
import { distinct } from '../../model/lists';
import { looksSecret, MASK } from '../../model/secrets';

const LONGEST_VALUE = 80;

function shown(name: string, { literal, env }: ApiValue): string | null {
  if (literal === undefined || env) return null;
  if (typeof literal !== 'string') return String(literal);
  return looksSecret(name, literal) ? MASK : literal.length > LONGEST_VALUE ? null : JSON.stringify(literal);
}

/** The options that an enqueue or a schedule is given, whatever they mean to its library. */
export function callOptions(options: ApiValue | undefined): CallOption[] | undefined {
  if (!options) return undefined;
  const given = distinct(options.entries().flatMap(({ key }) => key.string ?? [])).flatMap((name) => {
    const term = options.get(name);
    const { place } = term;
    return place && term.isGiven ? [{ file: place.file, line: place.line, column: place.column, name, value: shown(name, term) }] : [];
  });
  return given.length > 0 ? given : undefined;
}
