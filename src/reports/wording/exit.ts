import { message, type Message } from '../../model/message';
import type { Place } from '../../model/place';
import type { Exit } from '../../model/worker';

/** How an exit comes about, and which call is left out. Which step a job is there for is only a judgement, so the call is named. */
export function exitWay({ kind, skips, skipped, someErrors, unread, refused }: Exit, at: (place: Place) => string): Message {
  if (unread) return message('worker.errorUnread');
  if (refused) return message('worker.refused');
  if (someErrors) return message('worker.someErrors');
  return skipped
    ? message('worker.skipped', { kind: skips ? 'skip' : kind, name: skipped.name ?? '', at: at(skipped) })
    : message('tree.exitKind', { kind });
}
