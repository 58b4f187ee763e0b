import type { Flow } from '../../flow/flow';
import { Processes } from '../processes/processes';

const built = new WeakMap<Flow, Processes>();

/** The processes of a Flow's workspace. They are slow to find, so an edit inside a source file keeps them. */
export function processesOf(flow: Flow): Processes {
  const processes = built.get(flow) ?? new Processes(flow.workspace);
  built.set(flow, processes);
  return processes;
}
