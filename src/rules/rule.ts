import type { Analysis, ChainFacts } from '../chains/analyse';
import { placeOfCall } from '../chains/sites/placing';
import type { Flow } from '../flow';
import type { QueueScene } from '../libraries/pitfalls';
import { queueLabel, type Chain } from '../model/chain';
import type { Finding } from '../model/finding';
import { message, type Message } from '../model/message';
import type { Place } from '../model/place';
import type { RuleId, Severity } from '../model/rule-ids';

/** What a rule has found in one chain. */
export interface Fault {
  at: Place;
  severity: Severity;
  message: Message;
  /** What the fault is about, in words that survive moved code: a variable, a field, a callee. It goes into the finding's id. */
  subject?: string;
  /** Faults of one rule with the same cause have one mend, and make one finding. */
  cause?: string;
  /** A name that is near the right one. It counts before anything calls the code, since that is when it is typed. */
  isSlip?: boolean;
  related?: Finding['related'];
  /** An edit that surely mends it. */
  fix?: Finding['fix'];
}

export interface RuleContext {
  analysis: Analysis;
  flow: Flow;
  /** Whether an unresolved site or a skipped file could be this chain's other end. A rule that claims an absence then stays silent. */
  mayBeHidden(chain: Chain, role: 'producer' | 'consumer'): boolean;
}

export interface Rule {
  id: RuleId;
  /** Its info findings appear once for each chain (the default), or once for each queue. */
  infoPer?: 'chain' | 'queue';
  /** The one end that it looks at. A rule without this rests on the link between both. */
  side?: 'producer' | 'consumer';
  check(facts: ChainFacts, context: RuleContext): Fault[];
}

/** A place without whatever else its object holds. */
export const placeOnly = ({ file, line, column, endLine, endColumn }: Place): Place => ({ file, line, column, endLine, endColumn });

export const relatedAt = (place: Place | undefined, text: Message): Finding['related'] =>
  place ? [{ ...placeOnly(place), message: text }] : [];

export const relatedHandlers = ({ consumers }: Chain): Finding['related'] =>
  consumers.slice(0, 3).flatMap(({ handler }) => relatedAt(handler, message('rules.related.handler')));

export const relatedProducers = ({ producers }: Chain): Finding['related'] =>
  producers.slice(0, 3).flatMap((producer) => relatedAt(producer, message('rules.related.producer')));

/** A chain as a message names it. */
export function jobName(chain: Chain): string {
  const [queue, job] = [queueLabel(chain), chain.job];
  return job === null || job === '*' || job === queue ? queue : `${queue}/${job}`;
}

/** A chain's queue as its library's declaration sees it. */
export function sceneOf({ linked }: ChainFacts): QueueScene | undefined {
  const [end] = [...linked.producers, ...linked.consumers];
  const consumers = linked.consumers.map(({ site: { spec, run }, place }) => ({
    spec,
    place: run && !run.call.decorates ? placeOfCall(run.call) : place,
  }));
  return end && { queue: end.queue, around: end.around, consumers };
}
