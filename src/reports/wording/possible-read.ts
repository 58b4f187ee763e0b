import type { Chain } from '../../model/chain';
import type { NamedPlace } from '../../model/place';

/** Where a field that is not known to be read may be in use: by its own name, or with the whole payload. */
export function possibleReadOf({ possibleReads = [] }: Chain, field: string): NamedPlace | undefined {
  const [top] = field.split('.');
  return possibleReads.find(({ name }) => name === top) ?? possibleReads.find(({ name }) => name === '');
}
