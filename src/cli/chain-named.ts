import type { Chain } from '../model/chain';
import { allWithId } from '../model/former-ids';
import { message } from '../model/message';
import { chainTitle } from '../reports/wording/chain';
import { InputError } from './input-error';

/** A chain by its id, or by its queue or job where that fits only one. */
export function chainNamed(name: string, chains: readonly Chain[]): Chain {
  const exact = allWithId(chains, name).slice(0, 1);
  const names = (chain: Chain): unknown[] => [chainTitle(chain), chainTitle(chain).replace(' / ', '/'), chain.queue, chain.job];
  const [chain, ...others] = exact.length > 0 ? exact : chains.filter((candidate) => names(candidate).includes(name));
  if (!chain) throw new InputError(message('repro.unknownChain', { name }));
  if (others.length > 0) throw new InputError(message('repro.ambiguousChain', { name, ids: [chain, ...others].map(({ id }) => id) }));
  return chain;
}
