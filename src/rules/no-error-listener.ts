import { modelContextOf } from '../chains/join/endpoints';
import type { Flow } from '../flow';
import { isSpelled } from '../index/side-searches';
import type { Library } from '../libraries/library';
import { message } from '../model/message';
import type { Place } from '../model/place';
import { defineQuery } from '../query/define';
import type { Rule } from './rule';

const unheardIn = defineQuery({ onCycle: [] }, (flow: Flow, library: Library): Place[] =>
  flow.query(() => library.unheardErrors?.(modelContextOf(flow, library, '', '')) ?? []),
);

export const noErrorListener: Rule = {
  id: 'no-error-listener',
  check({ linked }) {
    const [end] = [...linked.producers, ...linked.consumers];
    if (!end?.site.library.unheardErrors) return [];
    const { flow } = end.around;
    return unheardIn(flow, end.site.library).map((at) => ({
      at,
      severity: isSpelled(flow, 'uncaughtException') ? 'info' : 'warning',
      subject: 'error',
      message: message('misuse.noErrorListener'),
    }));
  },
};
