import type { Flow } from '../../flow/flow';
import type { Library } from '../../libraries/library';
import type { Sites } from './collect';

export function inHouseSites(_flow: Flow, sites: Sites, _collect: (library: Library, into: Sites) => void): Sites {
  return sites;
}
