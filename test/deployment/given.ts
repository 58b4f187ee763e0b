import { grant } from '../../src/chains/processes/drift';
import { Processes } from '../../src/chains/processes/processes';
import { Flow } from '../../src/flow/flow';
import { ModuleCache } from '../../src/scan/modules';
import { diskSource } from '../../src/workspace/disk-source';
import { OpenWorkspace } from '../../src/workspace/open-workspace';
import { scratchFolder } from '../editor/host/scratch';

const onDisk = (files: Record<string, string>) => new OpenWorkspace(diskSource([scratchFolder(files)]));

/** For each deployment that runs `jobs.js`, what it gives that process for each name: a value, else `yes`, `no` or `unknown`. */
export function givenToWorker(files: Record<string, string>, ...names: string[]) {
  const workspace = onDisk({ 'package.json': '{}', 'site.js': '', 'jobs.js': '', ...files });
  const sides = new Processes(new Flow(workspace, new ModuleCache(workspace))).sides(['jobs.js'], ['site.js']);
  return sides
    .flatMap(({ workers }) => workers.filter(({ source }) => source !== 'dockerfile'))
    .map((worker) =>
      names
        .map((name) => grant(worker, name, true))
        .map(({ value, given }) => value ?? given)
        .join(' '),
    );
}
