import type { Flow } from '../../flow';
import { annotationsIn } from '../../index/annotations';
import { filesAnnotated } from '../../index/searches';
import { placesSpelling } from '../../index/side-searches';
import type { WorkerOnly } from '../../model/report';
import { isEnvFile } from '../../workspace/file-kinds';
import { perText } from '../../workspace/per-text';
import { comparePlaces } from '../order';

const marksIn = perText((text, file) =>
  annotationsIn(text, file).filter(({ kind, argument }) => kind === 'worker-only' && argument !== ''),
);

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
        reads: placesSpelling(flow, name),
      })),
    )
    .sort(comparePlaces);
}
