import type { ScheduleKey } from '../libraries/pitfalls';
import { message } from '../model/message';
import { jobName, relatedProducers, sceneOf, type Fault, type Rule } from './rule';

/** The first field in which two keys surely differ. */
function differenceOf(a: ScheduleKey, b: ScheduleKey): string | undefined {
  const differs = (name: string): boolean =>
    a.has(name) !== b.has(name) || (a.get(name) !== undefined && b.get(name) !== undefined && a.get(name) !== b.get(name));
  return [...a.keys(), ...b.keys()].find(differs);
}

export const scheduleNotRemoved: Rule = {
  id: 'schedule-not-removed',
  side: 'producer',
  check(facts) {
    const { chain, linked } = facts;
    const { scheduleKeys } = linked.behaviour;
    const scene = sceneOf(facts);
    const adding = linked.producers.filter(({ site }) => site.spec.schedule);
    if (!scheduleKeys || !scene || adding.length === 0) return [];
    return scene.around.flow.query(() => {
      const keys = adding.map(({ site }) => site.spec.options && scheduleKeys.of(site.spec.options));
      const removals = scheduleKeys.removals(scene).filter(({ job }) => adding.every(({ site }) => site.spec.job?.string === job));
      return removals.flatMap(({ at, key }): Fault[] => {
        const [field, ...others] = keys.map((added) => added && differenceOf(added, key));
        if (field === undefined || others.includes(undefined)) return [];
        return [
          {
            at,
            severity: 'warning',
            message: message('misuse.scheduleKept', { job: jobName(chain), field }),
            related: relatedProducers(chain),
          },
        ];
      });
    });
  },
};
