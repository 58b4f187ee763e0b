import { libraryNamed } from '../../libraries';
import type { Chain, Consumer } from '../../model/chain';
import type { Workspace } from '../../workspace/workspace';
import { literal, member } from './literal';
import type { Argument } from './target';

/** Where the payload sits in a job, as the paths of a handler's parameters spell it. */
const PAYLOAD_PATH =
  /^((\*\.|0\.)?(data|Body)|attrs\.data|content|event\.data|message\.value|batch\.messages\.\*\.value|Records\.[*0]\.body)(\.|$)/;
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
export function argumentCode(argument: Argument, shape: string | undefined): string {
  if ('index' in argument) return `args[${literal(argument.index)}]`;
  const inPayload = shape?.startsWith('[payload') ? null : PAYLOAD_PATH.exec(argument.from);
  const keys = argument.from.slice(inPayload?.[0].length).split('.').filter(Boolean);
  return (inPayload ? 'payload' : 'args[0]') + keys.map((key) => (key === '*' ? '[0]' : member(key))).join('');
}
