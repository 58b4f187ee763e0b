import type { Flow } from '../../flow';
import { annotationsIn } from '../../index/annotations';
import { filesAnnotated } from '../../index/searches';
import type { Place } from '../../model/place';
import type { WorkerOnly } from '../../model/report';
import { isEnvFile } from '../../workspace/file-kinds';
import { positionsIn } from '../../workspace/lines';
import { escapeWord } from '../../workspace/patterns';
import { perText } from '../../workspace/per-text';
import { comparePlaces } from '../order';

const MAX_READS = 50;
const marksIn = perText((text, file) =>
  annotationsIn(text, file).filter(({ kind, argument }) => kind === 'worker-only' && argument !== ''),
);

/** Where source files name a variable outside comments. */
function readsOf(flow: Flow, name: string): Place[] {
  const named = new RegExp(String.raw`(?<![\w$])${escapeWord(name)}(?![\w$])`, 'g');
  return flow
    .search(name)
    .flatMap((file) => {
      const text = flow.text(file);
      const positionOf = positionsIn(text);
      const isCode = (index: number): boolean => !/(^|\s)(\/\/|\/?\*)/.test(text.slice(text.lastIndexOf('\n', index) + 1, index));
      return [...text.matchAll(named)]
        .filter(({ index }) => isCode(index))
        .map(({ index }) => {
          const { line, column } = positionOf(index);
          return { file, line, column, endLine: line, endColumn: column + name.length };
        });
    })
    .slice(0, MAX_READS);
}

/** The `@worker-only` comments of source, env and YAML files. */
export function workerOnlyNames(flow: Flow): WorkerOnly[] {
  const { workspace } = flow;
  const files = [
    ...filesAnnotated(flow, 'worker-only'),
    ...workspace.files().filter((file) => (/\.ya?ml$/.test(file) ? !/lock\.ya?ml$/.test(file) : file.includes('env') && isEnvFile(file))),
  ];
  return files
    .flatMap((file) =>
      marksIn(workspace, file).map(({ argument: name, reason, line, column }) => ({
        file,
        line,
        column,
        name,
        reason,
        reads: readsOf(flow, name),
      })),
    )
    .sort(comparePlaces);
}
