import type { Keeper } from '../../src/extension/evidence/chain-notes';

/** Holds JSON, as the editor's workspace state does. */
export function memoryKeeper(): Keeper {
  const values = new Map<string, string | undefined>();
  return {
    get: (key) => values.get(key) && JSON.parse(values.get(key)),
    update: (key, value) => values.set(key, JSON.stringify(value)),
  };
}
