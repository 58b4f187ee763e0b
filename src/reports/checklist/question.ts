import type { Chain } from '../../model/chain';
import type { Report } from '../../model/report';
import { phrase, type Fact, type Phrase } from './phrase';
import type { StepChanges } from './step-changes';
import type { Subject } from './subject';

/** How much is at stake, the most first. */
export const STAKES = ['finding', 'deploy', 'data', 'effect', 'timing', 'failure', 'config', 'verify'] as const;

export interface Question {
  text: Phrase;
  stake: (typeof STAKES)[number];
  /** Where one edit raises the question in several chains, each in its own words: that edit. It is asked once. */
  cause?: Fact;
}

/** A chain that both versions have. */
export interface Edit {
  subject: Subject;
  before: Chain;
  after: Chain;
  steps: StepChanges;
  base: Report;
}

export const ask = (stake: Question['stake'], says: Phrase['says'], facts: Phrase['facts']): Question => ({
  stake,
  text: phrase(says, facts),
});
export const staked = (stake: Question['stake'], texts: readonly (Phrase | undefined)[]): Question[] =>
  texts.flatMap((text) => (text ? [{ stake, text }] : []));
