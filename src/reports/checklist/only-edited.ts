// The closing lines of a review: the chains whose code was edited in a way that raises no question.
import type { Chain } from '../../model/chain';
import { distinct, groupBy, uniqueBy } from '../../model/lists';
import type { NamedPlace, Place } from '../../model/place';
import { keyOf, namedAt, phrase, type Phrase } from './phrase';
import { unsplitFrom } from './shared-worker';
import { titleOf, type Subject } from './subject';

/** The edited function holds the branch or the schedule of the new job, which says nothing of the old jobs beside it. */
function makesRoomFor({ consumers, producers }: Chain, edit: NamedPlace, { reach = {} }: Chain): boolean {
  const ranges = reach[edit.file]?.filter(([first]) => first === edit.line) ?? [];
  // An edit with no name stands at its first new token, which is the branch's test.
  const isAt = ({ line, endLine = line }: Place): boolean =>
    (line - 1 <= edit.line && edit.line <= endLine) || ranges.some(([first, last]) => first <= line && line <= last);
  return (
    consumers.some(({ dispatch, body }) => dispatch && body.file === edit.file && isAt(body)) ||
    producers.some(({ schedule, file, name }) => schedule && file === edit.file && name === edit.name)
  );
}

const keyOfEdit = (edit: NamedPlace): string => keyOf(namedAt(edit));

function wordingFor({ chain, report, change }: Subject): Phrase['says'] {
  if (change?.editsOnlyProducer) return 'review.onlyEdited.producer';
  return unsplitFrom(chain, report).length > 0 ? 'review.onlyEdited.worker' : 'review.onlyEdited';
}

/** An edit is left out where a box of the `asked` chains is about it, or where it brings in a new one of `all` the chains. */
export function onlyEdited(quiet: readonly Subject[], asked: readonly Subject[], all: readonly Subject[]): Phrase[] {
  const editsOf = ({ change }: Subject): NamedPlace[] => change?.edited ?? [];
  const covered = new Set(asked.flatMap(editsOf).map(keyOfEdit));
  const added = all.flatMap(({ change }) => (change?.before ? [] : (change?.after ?? [])));
  // One job's worker is often on the way to another's enqueue, and is told of as the worker.
  const inWorkers = new Set(all.flatMap((one) => (one.change?.editsOnlyProducer ? [] : editsOf(one).map(keyOfEdit))));
  const isTold = (edit: NamedPlace, { chain, change }: Subject): boolean =>
    covered.has(keyOfEdit(edit)) ||
    (change?.editsOnlyProducer === true && inWorkers.has(keyOfEdit(edit))) ||
    added.some((job) => makesRoomFor(job, edit, chain));
  const open = (subject: Subject): NamedPlace[] => editsOf(subject).filter((edit) => !isTold(edit, subject));
  const lines = groupBy(
    quiet.filter((subject) => editsOf(subject).length === 0 || open(subject).length > 0),
    wordingFor,
  );
  return [...lines].map(([says, subjects]) => {
    // A decorated method is also found as a part of its class.
    const edited = uniqueBy(subjects.flatMap(open), ({ file, line }) => `${file}:${line}`).map(namedAt);
    const chains = distinct(subjects.map((subject) => (says === 'review.onlyEdited.worker' ? subject.chain.queue : titleOf(subject))));
    return phrase(says, { n: chains.length, chains, known: edited.length > 0, edited: uniqueBy(edited, keyOf) });
  });
}
