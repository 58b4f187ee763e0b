import type { Chain } from '../../model/chain';
import type { DeclaredField } from '../../model/report';
import type { SentField } from '../../model/worker';
import { readFields, sentFields } from '../checklist/subject';
import { samplePayload } from '../checklist/verify';

/** The fields that the handler reads, with the producers' constants and a stand-in of the right type for the rest. */
export function minimalPayload(chain: Chain, declared: readonly DeclaredField[]): unknown {
  const sent = sentFields(chain);
  const read = readFields(chain).map((field): SentField => {
    const given = sent.find(({ name }) => name === field.name);
    const types = [field.type, declared.find(({ name }) => name === field.name)?.type, given?.type];
    const [list = '', ...items] = field.name.split('.*');
    if (items.length > 0) return { ...field, name: list, type: 'array' };
    return { ...field, type: types.find((type) => type && type !== 'unknown') ?? 'unknown', constant: given?.constant };
  });
  // The field that picks the job's branch is read before the handler.
  const picking = sent.filter(
    ({ name, constant }) => constant === chain.job && chain.consumers.some(({ dispatch }) => dispatch?.endsWith(name)),
  );
  return JSON.parse(samplePayload(read.length > 0 ? [...picking, ...read] : sent));
}
