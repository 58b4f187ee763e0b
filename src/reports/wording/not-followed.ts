import { message, type Message } from '../../model/message';
import type { MessageKey } from '../../model/messages';
import type { Report, UnknownLibrary } from '../../model/report';

/** Why the jobs of this library are in no chain. */
export function notFollowedReason({ files, known }: UnknownLibrary): Message {
  return message(known ? 'notFollowed.idle' : 'notFollowed.library', { n: files });
}

/** What to say of a report with no chain. `plain` is said only where no unknown library may hold the jobs. */
export function noChainsFound({ notFollowed = [] }: Pick<Report, 'notFollowed'>, plain: MessageKey): Message {
  const packages = notFollowed.map((library) => library.package);
  return packages.length > 0 ? message('notFollowed.noChains', { packages }) : message(plain);
}
