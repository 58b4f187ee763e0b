import { filesAssigning } from '../../index/searches';
import { distinct } from '../../model/lists';
import type { Write } from '../../syntax/tree';
import { lift } from '../contexts/lifting';
import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import type { Frame } from '../values/frame';
import { NOTHING, tagAll, tagsOf, union, type Value, type Values } from '../values/value';
import { areMadeApart } from './allocation-sites';
import { descendsFrom, selfOf } from './classes';

// A `set` accessor has no callers. Its parameter is whatever is assigned to its property.

/** What the parameter of a `set` accessor can be, on the object that it runs on. Empty for any other function. */
export function assignedThrough(flow: Flow, frame: Frame): Values {
  const { sets, owner, module, head } = frame.fn;
  if (sets === undefined || !owner || !flow.maySearch()) return NOTHING;
  const files = distinct([module.file, ...filesAssigning(flow, sets)]);
  if (!flow.allows('namesakes', files.length, frame.at(head))) return NOTHING;
  const selves = selfOf(flow, frame);
  const isOwn = (target: Value): boolean => {
    if (owner.kind === 'object') return target.kind === 'object' && target.node === owner;
    if (target.kind !== 'instance') return target.kind === 'class' && descendsFrom(flow, target, owner);
    return descendsFrom(flow, target.of, owner) && selves.some((self) => self.kind === 'instance' && !areMadeApart(self, target));
  };
  const isOnIt = ({ target }: Write, run: Frame): boolean => evaluate(flow, target, run).some(isOwn);
  const assignedBy = (write: Write): Values =>
    lift(flow, write, {
      limit: 'passers',
      read: (run) => (isOnIt(write, run) ? [{ fields: [evaluate(flow, write.value, run)] }] : []),
    }).flatMap(({ reading }) => reading.fields.flat());
  const writes = files
    .flatMap((file) => flow.module(file)?.writes ?? [])
    .filter(({ how, key }) => how === 'property' && key?.kind === 'literal' && key.value === sets);
  const values = union(writes.flatMap((write) => flow.once(write, () => assignedBy(write), NOTHING)));
  // It takes knowing the object to tell which of several it was given.
  const { dependsOn } = tagsOf(selves);
  return values.length > 1 && dependsOn ? tagAll(values, { dependsOn, ambiguous: true }) : values;
}
