import { filesOffering, nitroConfigOf } from '../../index/auto-imports';
import { force } from '../eval/evaluate';
import { fieldOf } from '../eval/members';
import { exportValues, findExport } from '../eval/modules';
import type { Flow } from '../flow';
import { each, type ApiNode, type Values } from '../values/value';

/** What Nitro imports by itself for a name that a file does not declare. */
export function autoImported(flow: Flow, user: string, name: string): Values | undefined {
  const home = filesOffering(flow, user, name).find((file) => findExport(flow, file, name));
  return home === undefined ? undefined : exportValues(flow, home, name);
}

/** `useRuntimeConfig()` gives the `runtimeConfig` of the package's Nitro or Nuxt config. */
export function runtimeConfigCall(flow: Flow, callee: ApiNode, from: string | undefined): Values | undefined {
  const config = callee.path === 'useRuntimeConfig' && from !== undefined ? nitroConfigOf(flow, flow.workspace.packageOf(from)) : undefined;
  if (config === undefined) return undefined;
  const options = each(exportValues(flow, config, 'default'), (value) =>
    value.kind === 'external' ? force(flow, value.last?.args?.[0]) : [value],
  );
  const settings = fieldOf(flow, options, 'runtimeConfig');
  return settings.length > 0 ? settings : undefined;
}
