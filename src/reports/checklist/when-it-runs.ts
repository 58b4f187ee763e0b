import type { Producer } from '../../model/chain';
import type { Schedule } from '../../model/retry';
import { scheduleInWords } from '../wording/schedule';
import { phrase, type Fact } from './phrase';

/** When a schedule fires. One that is set by a function that nothing calls may never do so. */
export function whenItRuns(schedule: Schedule, { uncalled, name, file }: Producer): Fact {
  const when = scheduleInWords(schedule);
  return uncalled ? phrase('review.ifCalled', { when, name: name ?? file }) : when;
}
