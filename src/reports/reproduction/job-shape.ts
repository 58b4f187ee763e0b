import { libraryNamed } from '../../libraries';
import type { Chain, Consumer } from '../../model/chain';
import type { Workspace } from '../../workspace/workspace';
import { literal, member } from './literal';
import type { Argument } from './target';

const PAYLOAD_ONLY = '[payload]';

/** Code for the arguments that the library gives this consumer's handler. */
export function jobShapeOf({ library, version }: Chain, consumer: Consumer, workspace: Workspace): string {
  const { file, line, endLine = line } = consumer;
  const code = (workspace.read(file) ?? '')
    .split('\n')
    .slice(line - 1, endLine)
    .join('\n');
  const shape = libraryNamed(library).reproduction?.arguments;
  return (typeof shape === 'function' ? shape({ code, consumer, version }) : shape) ?? PAYLOAD_ONLY;
}

/** Code for one argument, from the library's `args` and the decoded `payload`. */
export function argumentCode(argument: Argument, shape: string | undefined, payloadPaths: readonly string[]): string {
  if ('index' in argument) return `args[${literal(argument.index)}]`;
  const from = `${argument.from}.`.replace(/(^|\.)0\./g, '$1*.');
  const prefixes = shape?.startsWith('[payload') ? [] : payloadPaths.filter(Boolean).flatMap((path) => [`${path}.`, `*.${path}.`]);
  const inPayload = prefixes.find((prefix) => from.startsWith(prefix));
  const keys = argument.from.slice(inPayload?.length).split('.').filter(Boolean);
  return (inPayload ? 'payload' : 'args[0]') + keys.map((key) => (key === '*' ? '[0]' : member(key))).join('');
}
