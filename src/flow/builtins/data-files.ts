import { posix } from 'node:path';
import { yamlOf, type YamlNode } from '../../deployment/yaml';
import { force } from '../eval/evaluate';
import { memberOf } from '../eval/members';
import { requireFile } from '../eval/modules';
import type { Flow } from '../flow';
import { constant, each, known, listOf, stringOf, unknown, type ApiNode, type Lazy, type Value, type Values } from '../values/value';
import { invocationsOf } from './externals';
import { tableOf } from './objects';
import { workspacePath } from './paths';

// Settings that are kept in a JSON or YAML file of the workspace: `JSON.parse(readFileSync(path))`.

const PARSERS = /^(global JSON\.parse|js-yaml (safeL|l)oad|(yaml|json5) parse)$/;
const READERS = /^(fs|fs\/promises|fs-extra) (promises\.)?readFile(Sync)?\(\)(\.toString\(\))?$/;

function yamlValue({ fields, items, text, isQuoted }: YamlNode): Value {
  if (fields) return tableOf([...fields].map(([key, node]) => ({ key: constant(key), value: known([yamlValue(node)]) })));
  if (items)
    return listOf(
      items.map((item) => known([yamlValue(item)])),
      true,
    );
  if (text === undefined) return unknown();
  return constant(isQuoted ? text : /^(true|false)$/.test(text) ? text === 'true' : /^\d+$/.test(text) ? Number(text) : text);
}

/** What a YAML or JSON file holds, or what a script exports. */
export function contentOf(flow: Flow, file: string): Values {
  if (!/\.ya?ml$/.test(file))
    return each(requireFile(flow, file), (value) => (value.kind === 'module' ? memberOf(flow, value, 'default') : [value]));
  flow.track(file);
  return yamlOf(flow.workspace, file).documents.slice(0, 1).map(yamlValue);
}

/** What a parser makes of a file that the code reads. A relative path starts at the package, where its process is started. */
export function parsedFile(flow: Flow, parser: ApiNode, [text]: readonly Lazy[]): Values | undefined {
  if (!PARSERS.test(`${parser.package} ${parser.path}`)) return undefined;
  const [read, ...others] = force(flow, text);
  if (read?.kind !== 'external' || others.length > 0 || !READERS.test(`${read.package} ${read.path}`)) return undefined;
  const { args = [], call } = invocationsOf(read).at(-1) ?? {};
  const home = flow.workspace.packageOf(call?.fn.module.file ?? '');
  const files = force(flow, args[0]).map((path) => workspacePath(home, stringOf(path) ?? ''));
  const isData = (file: string): boolean =>
    ['.json', '.yml', '.yaml'].includes(posix.extname(file)) && flow.workspace.has(file) && !flow.workspace.isPrivate(file);
  return files.length > 0 && files.every(isData) ? files.flatMap((file) => contentOf(flow, file)) : undefined;
}
