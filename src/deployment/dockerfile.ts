import type * as DockerfileAst from 'dockerfile-ast';
import type { Place } from '../model/place';
import { nameOf } from '../workspace/paths';
import { perText } from '../workspace/per-text';
import { interpolate } from './interpolate';
import { give, type Service } from './service';
import { commandsIn } from './shell';

/** One stage, with what it inherits from the stage that it is built on. */
export interface Stage extends Pick<Service, 'variables' | 'user' | 'workingDir'> {
  name?: string;
  /** Its `CMD` or `ENTRYPOINT`, else its `FROM`. */
  at: Place;
  entrypoint?: string[];
  command?: string[];
  /** The paths and patterns of the build context that it holds. */
  copied: string[];
  /** The paths that it takes from other stages. */
  taken?: string[];
}

export function isDockerfile(file: string): boolean {
  return (
    /^(Dockerfile|Containerfile)([.-][\w.-]+)?$|\.dockerfile$/i.test(nameOf(file)) &&
    !/\.(dockerignore|md|[jt]s)$|(^|\/)\.devcontainer\//.test(file)
  );
}

export const stagesOf = perText((text, file): Stage[] => {
  const { DockerfileParser } = require('dockerfile-ast') as typeof DockerfileAst;
  const stages: Stage[] = [];
  const known = new Map<string, string | undefined>();
  const expand = (value: string): string | undefined => interpolate(value, (name) => known.get(name));
  let hasOwnCommand = false;

  for (const instruction of DockerfileParser.parse(text).getInstructions()) {
    const keyword = instruction.getKeyword();
    const content = (instruction.getArgumentsContent() ?? '').replace(/\\[ \t]*\r?\n(\s*#.*\n)*/g, ' ').trim();
    const at = { file, line: instruction.getRange().start.line + 1, column: 1 };
    const stage = stages.at(-1);
    if (keyword === 'FROM') {
      const [base, , name] = content
        .toLowerCase()
        .split(/\s+/)
        .filter((word) => !word.startsWith('--'));
      const parent = stages.find((earlier) => earlier.name === base);
      stages.push({ at, ...parent, name, variables: new Map(parent?.variables), copied: [...(parent?.copied ?? [])] });
      hasOwnCommand = false;
    } else if (keyword === 'ARG' || keyword === 'ENV') {
      for (const [name, written] of assignmentsIn(content)) {
        if (written !== undefined) known.set(name, expand(written)?.slice(0, 2000));
        if (keyword === 'ENV' && stage) give(stage.variables, name, known.get(name), at);
      }
    } else if (!stage) continue;
    else if (keyword === 'USER') stage.user = { name: expand(content) ?? content, at };
    else if (keyword === 'COPY' || keyword === 'ADD') {
      const from = /--from=(\S+)/.exec(instruction.getTextContent())?.[1]?.toLowerCase();
      const sources = (content.startsWith('[') ? wordsOf(content) : content.split(/\s+/)).slice(0, -1);
      const earlier = stages.find(({ name }, index) => from === name || from === String(index));
      const takesEnv = (source: string): boolean =>
        nameOf(source).startsWith('.env') || source.replace(/\/\.?$/, '') === earlier?.workingDir;
      if (from !== undefined) stage.taken = [...(stage.taken ?? []), ...sources];
      stage.copied = [
        ...new Set([...stage.copied, ...(from === undefined ? sources : sources.some(takesEnv) ? (earlier?.copied ?? []) : [])]),
      ];
    } else if (keyword === 'WORKDIR') {
      const folder = expand(content.replaceAll('"', '')) ?? '/';
      stage.workingDir = folder.startsWith('/') ? folder : `${stage.workingDir ?? ''}/${folder}`;
    } else if (keyword === 'CMD') {
      Object.assign(stage, { at, command: wordsOf(content) });
      hasOwnCommand = true;
    } else if (keyword === 'ENTRYPOINT') {
      // An entry point drops the command that the stage inherited.
      Object.assign(stage, hasOwnCommand ? {} : { at, command: undefined }, { entrypoint: wordsOf(content) });
    }
  }
  return stages;
});

function assignmentsIn(content: string): [string, string | undefined][] {
  const words = [...commandsIn(content)].flat();
  const [first = '', ...rest] = words;
  if (!first.includes('=')) return [[first, rest.length > 0 ? rest.join(' ') : undefined]];
  return words.filter((word) => word.includes('=')).map((word) => [word.slice(0, word.indexOf('=')), word.slice(word.indexOf('=') + 1)]);
}

/** The exec form is a JSON list; anything else runs in a shell. */
function wordsOf(content: string): string[] {
  try {
    return (JSON.parse(content) as unknown[]).map(String);
  } catch {
    return ['sh', '-c', content];
  }
}
