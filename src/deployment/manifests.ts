import type { Skipped } from '../model/report';
import { isLockFile } from '../workspace/file-kinds';
import { nameOf } from '../workspace/paths';
import { perText } from '../workspace/per-text';
import type { Workspace } from '../workspace/workspace';
import { yamlOf } from './yaml';

export type ManifestKind = 'compose' | 'kubernetes' | 'cloudformation' | 'serverless';

const WORKLOAD = /kind:(?<=^ *(- )?kind:) *['"]?(Deployment|StatefulSet|DaemonSet|Job|CronJob|Pod|Rollout|ConfigMap|Secret)\b/m;

// Told from the text, so that other YAML, of which there can be megabytes, is never parsed.
const kindOf = perText((text, file): ManifestKind | undefined => {
  if (/^serverless([.-][\w.-]+)?\.(ya?ml|json)$/.test(nameOf(file)) && /\bprovider"?\s*:/.test(text)) return 'serverless';
  if (/AWS::(Serverless::Function|Lambda::Function|SQS::Queue)\b/.test(text) && /^(Resources:|\s*"Resources")/m.test(text))
    return 'cloudformation';
  if (file.endsWith('.json')) return undefined;
  const kind = /compose|stack|docker/i.test(file) && /^services:/m.test(text) ? 'compose' : WORKLOAD.test(text) ? 'kubernetes' : undefined;
  return kind && !isTemplate(text, file) ? kind : undefined;
});

/** Helm and Jinja files are not YAML until they are rendered. */
function isTemplate(text: string, file: string): boolean {
  return /^\s*\{[{%]/m.test(text) || (/(^|\/)templates\//.test(file) && text.includes('{{'));
}

export function manifestsOf(workspace: Workspace, kind: ManifestKind): string[] {
  return workspace
    .files()
    .filter(
      (file) =>
        /\.ya?ml$|\.template$|(template|serverless|cloudformation)[^/]*\.json$/.test(file) &&
        !isLockFile(file) &&
        !/(^|\/)\.(github|devcontainer)\//.test(file) &&
        kindOf(workspace, file) === kind,
    );
}

/** The deployment files that could not be read as YAML, with the reason. */
export function skippedManifests(workspace: Workspace): Skipped[] {
  const kinds: ManifestKind[] = ['compose', 'kubernetes', 'cloudformation', 'serverless'];
  return kinds
    .flatMap((kind) => manifestsOf(workspace, kind))
    .sort()
    .flatMap((file) => {
      const reason = yamlOf(workspace, file).fault;
      return reason && !workspace.read(file)?.includes('{{ ') ? [{ file, reason }] : [];
    });
}
