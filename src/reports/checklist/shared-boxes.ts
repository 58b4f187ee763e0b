// One decision may raise the same question in many chains. It then gets one box, which names them all.
import { distinct, groupBy, uniqueBy } from '../../model/lists';
import { keyOf, phrase, type Fact, type Phrase } from './phrase';
import type { Question } from './question';
import { titleOf, type Subject } from './subject';

interface Asking {
  subject: Subject;
  questions: Question[];
}

/** `matter` is equal for the boxes that become one, and undefined for a box of another kind. */
interface Sharing {
  matter(text: Phrase): Fact | undefined;
  join(texts: [Phrase, ...Phrase[]], chains: string[]): Phrase;
}

const ofKind =
  (says: Phrase['says'], matter: (facts: Phrase['facts']) => Fact | undefined = () => ''): Sharing['matter'] =>
  (text) =>
    (text.standsFor ?? text).says === says ? matter(text.facts) : undefined;

/** One fact of each box, as a list that is not cut short. */
const each = (texts: readonly Phrase[], fact: string): Fact => ({
  each: texts.map(({ facts }) => phrase('review.name', { name: facts[fact] ?? '' })),
});

const likewise: Sharing['join'] = ([item, ...others]) => phrase('review.alsoAt', { item, others: each(others, 'at') });

/** For boxes that one edit of a wrapper or a default may raise in any number of chains. */
const forAll: Sharing['join'] = ([item], chains) => phrase('review.forChains', { item, chains });

/** New findings of one kind in one file are one habit, whichever jobs they are in. */
function habitOf({ message, at }: Phrase['facts']): Fact | undefined {
  const isFinding = typeof message === 'object' && 'key' in message && typeof at === 'object' && 'all' in at;
  return isFinding ? [message.key, ...at.all.slice(0, 1)] : undefined;
}

const OPTION_BOXES: Phrase['says'][] = [
  'review.policy.dedupe',
  'review.policy.once',
  'review.policy.kept',
  'review.policy.delay',
  'review.policy.timeout',
];

const SHARINGS: Sharing[] = [
  { matter: ofKind('checklist.finding.new', habitOf), join: likewise },
  // One drain serves all the names that lose their worker.
  { matter: ofKind('checklist.deploy.unhandled'), join: (texts) => phrase('review.unhandled', { names: each(texts, 'name') }) },
  { matter: ofKind('review.otherLibrary', ({ from = '', to = '' }) => [from, to]), join: forAll },
  {
    matter: ofKind('review.effect.inPlace'),
    join(texts, chains) {
      const updates = uniqueBy(texts, ({ facts }) => keyOf(facts.call ?? ''));
      return updates.length > 1 ? phrase('review.effect.allInPlace', { chains, calls: each(updates, 'call') }) : texts[0];
    },
  },
  ...OPTION_BOXES.map((says) => ({ matter: ofKind(says, ({ from = '', to = '' }) => [from, to]), join: forAll })),
  { matter: ofKind('checklist.deploy.field', ({ names }) => names), join: likewise },
  // The reads of one variable differ only in their files.
  { matter: ofKind('checklist.deploy.variable', ({ reads }) => [reads ?? []].flat().map(nameIn)), join: ([first]) => first },
  { matter: ofKind('review.schedule.changed', ({ stored }) => (stored === true ? '' : undefined)), join: likewise },
  {
    matter: ofKind('review.schedule.lost', ({ stored }) => stored),
    join: ([{ facts }], chains) => phrase('review.schedule.allLost', { chains, stored: facts.stored ?? false }),
  },
  {
    matter: ofKind('review.unfed', ({ was }) => was),
    join: (texts) => phrase('review.unfed', { ...texts[0].facts, name: each(texts, 'name') }),
  },
];

function nameIn(fact: Fact): Fact {
  return typeof fact === 'object' && 'says' in fact ? (fact.facts.name ?? fact) : fact;
}

function shared<T extends Asking>(all: T[], sharing: Sharing): T[] {
  const asked = all.flatMap(({ subject, questions }) =>
    questions.flatMap((question) => {
      const matter = sharing.matter(question.text);
      return matter === undefined ? [] : { question, matter: keyOf(matter), chain: titleOf(subject) };
    }),
  );
  const joined = new Map<Question, Question>();
  for (const [first, ...others] of groupBy(asked, ({ matter }) => matter).values()) {
    if (others.length === 0) continue;
    const text = sharing.join(
      [first.question.text, ...others.map(({ question }) => question.text)],
      distinct([first, ...others].map(({ chain }) => chain)),
    );
    for (const { question } of [first, ...others]) joined.set(question, { ...question, text, cause: text });
  }
  return all.map((one) => ({ ...one, questions: one.questions.map((question) => joined.get(question) ?? question) }));
}

/** The deploy and the rollback of a chain's new payload are one matter too. */
function withRollback<T extends Asking>(one: T): T {
  const [deploy, rollback] = ['checklist.deploy.field', 'checklist.rollback.needs'].map((says) =>
    one.questions.find(({ text }) => text.standsFor?.says === says),
  );
  if (!deploy || !rollback) return one;
  const text = { ...phrase('review.both', { first: deploy.text, second: rollback.text }), standsFor: deploy.text };
  return {
    ...one,
    questions: one.questions.flatMap((question) => (question === rollback ? [] : question === deploy ? { ...deploy, text } : question)),
  };
}

export const withSharedBoxes = <T extends Asking>(all: T[]): T[] => SHARINGS.reduce(shared, all).map(withRollback);
