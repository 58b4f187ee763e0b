import type { Skipped } from '../model/report';
import { COMPOSE_OVERRIDE, isLockFile } from '../workspace/file-kinds';
import { nameOf } from '../workspace/paths';
import { perText } from '../workspace/per-text';
import type { Workspace } from '../workspace/workspace';
import { yamlOf } from './yaml';

export type ManifestKind = 'compose' | 'kubernetes' | 'kustomize' | 'cloudformation' | 'serverless';

export const WORKLOAD =
  /kind:(?<=^ *(- )?kind:) *['"]?(Deployment|StatefulSet|DaemonSet|Job|CronJob|Pod|Rollout|ScaledJob|ConfigMap|Secret)\b/m;

// Told from the text, so that other YAML, of which there can be megabytes, is never parsed.
const kindOf = perText((text, file): ManifestKind | undefined => {
  if (/^serverless([.-][\w.-]+)?\.(ya?ml|json)$/.test(nameOf(file)) && /\bprovider"?\s*:/.test(text)) return 'serverless';
  if (
    /AWS::(Serverless::Function|Lambda::Function|SQS::Queue|SNS::Subscription|Events::Rule)\b/.test(text) &&
    /^(Resources:|\s*"Resources")/m.test(text)
  )
    return 'cloudformation';
  if (file.endsWith('.json')) return undefined;
  if (/^kustomization\.ya?ml$/.test(nameOf(file))) return 'kustomize';
  const kind =
    /compose|stack|docker/i.test(file) && /^(services|include):/m.test(text) ? 'compose' : WORKLOAD.test(text) ? 'kubernetes' : undefined;
  return kind && !isTemplate(text, file) ? kind : undefined;
});

/** Helm and Jinja files are not YAML until they are rendered. */
function isTemplate(text: string, file: string): boolean {
  return /^\s*\{[{%]/m.test(text) || (/(^|\/)templates\//.test(file) && text.includes('{{'));
}

function isChartTemplate(workspace: Workspace, file: string): boolean {
  const chart = /^(|.*\/)templates\//.exec(file)?.[1];
  return chart !== undefined && workspace.has(`${chart}Chart.yaml`);
}

const candidates = new WeakMap<readonly string[], string[]>();

export function manifestsOf(workspace: Workspace, kind: ManifestKind): string[] {
  const files = workspace.files();
  const mayBeManifest = (file: string): boolean =>
    /\.ya?ml$|\.template$|(template|serverless|cloudformation)[^/]*\.json$/.test(file) &&
    !isLockFile(file) &&
    !isChartTemplate(workspace, file) &&
    !(COMPOSE_OVERRIDE.test(nameOf(file)) && workspace.isPrivate(file)) &&
    !/(^|\/)\.(github|devcontainer)\//.test(file);
  if (!candidates.has(files)) candidates.set(files, files.filter(mayBeManifest));
  return candidates.get(files)?.filter((file) => kindOf(workspace, file) === kind) ?? [];
}

/** The deployment files that could not be read as YAML, with the reason. */
export function skippedManifests(workspace: Workspace): Skipped[] {
  const kinds: ManifestKind[] = ['compose', 'kubernetes', 'kustomize', 'cloudformation', 'serverless'];
  return kinds
    .flatMap((kind) => manifestsOf(workspace, kind))
    .sort()
    .flatMap((file) => {
      const reason = yamlOf(workspace, file).fault;
      return reason && !workspace.read(file)?.includes('{{ ') ? [{ file, reason }] : [];
    });
}
