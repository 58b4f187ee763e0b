import type { Chain } from '../../model/chain';
import type { Unresolved } from '../../model/report';
import { unresolvedFor } from '../gaps';
import { facts, type Row, type Voice } from './row';

/** The sites under one heading. A single one shows its place and reason there too. */
export function unresolvedRows(label: string, sites: readonly Unresolved[], { say, at }: Voice): Row[] {
  if (sites.length === 0) return [];
  const [only] = sites.length === 1 ? sites : [];
  return [
    {
      label,
      description: facts(String(sites.length), only && at(only), only && say(only.reason)),
      icon: 'question',
      kind: 'sites',
      children: () =>
        sites.map((site) => ({
          label: at(site),
          description: say(site.reason),
          icon: site.role === 'producer' ? 'call-outgoing' : 'call-incoming',
          place: site,
        })),
    },
  ];
}

/** The unresolved sites that may be one end of this chain. */
export function possibleEndRows(chain: Chain, role: Unresolved['role'], unresolved: readonly Unresolved[], voice: Voice): Row[] {
  const rows = unresolvedRows(voice.t('tree.mayBeEnd', { role }), unresolvedFor(chain, unresolved, role), voice);
  // Text output unfolds a list of sites, and gives these whole after the chains.
  return rows.map((row) => ({ ...row, kind: undefined }));
}
