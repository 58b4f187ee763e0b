import type { Chain, Consumer, Producer } from '../model/chain';
import { uniqueBy } from '../model/lists';
import { message, type Message } from '../model/message';
import type { MessageKey } from '../model/messages';
import type { Place } from '../model/place';
import type { Report } from '../model/report';
import type { Workspace } from '../workspace/workspace';
import { couldBe } from './gaps';
import { placeText } from './wording/chain';

/** A queue's or a job's name, at the code that spells it for one end of a chain. */
export interface Spelling {
  chain: Chain;
  role: 'queue' | 'job';
  name: string;
  place: Place;
}

/** The text at a place. */
export type ReadPlace = (place: Place) => string | undefined;

const ROLES = { queue: 'links.evidence.queue', job: 'links.evidence.job' } as const;

function spellingsOf(chain: Chain, { evidence }: Producer | Consumer, role: Spelling['role']): Spelling[] {
  return evidence.flatMap((step) => {
    const name = step.text.key === ROLES[role] ? step.text.values?.name : undefined;
    return typeof name === 'string' ? [{ chain, role, name, place: step }] : [];
  });
}

export function spellingsIn({ chains }: Pick<Report, 'chains'>): Spelling[] {
  return chains.flatMap((chain) =>
    [...chain.producers, ...chain.consumers].flatMap((end) => (['queue', 'job'] as const).flatMap((role) => spellingsOf(chain, end, role))),
  );
}

/** False for a worker that takes the job whatever its name. */
function namesItsJob(chain: Chain, consumer: Consumer): boolean {
  return consumer.dispatch !== undefined || spellingsOf(chain, consumer, 'job').length > 0;
}

/** The chains whose worker would take a job from this spelling, if it had their name. */
export function namesFor({ chain, role }: Spelling, { chains }: Report): { name: string; chain: Chain }[] {
  const others = chains.filter((other) => other.library === chain.library && other.consumers.length > 0);
  const named = others.flatMap((other) => {
    const name = role === 'queue' ? other.queue : other.queue === chain.queue ? other.job : null;
    // A worker that takes every job also takes the name that is being typed.
    const isBeingTyped =
      other === chain && role === 'job' && chain.producers.length === 1 && !chain.consumers.some((one) => namesItsJob(chain, one));
    return name === null || name.includes('*') || isBeingTyped ? [] : [{ name, chain: other }];
  });
  return uniqueBy(named, ({ name }) => name);
}

/** Where the name stands between its quotes. Undefined where it is not spelt as one plain string. */
export function lettersOf({ name, place }: Spelling, read: ReadPlace): Place | undefined {
  const code = read(place);
  if (place.column === undefined || code?.slice(1, -1) !== name || !/^(['"`]).*\1$/.test(code)) return undefined;
  return { file: place.file, line: place.line, column: place.column + 1, endLine: place.line, endColumn: place.column + 1 + name.length };
}

const keyOf = ({ file, line, column }: Place): string => `${file}:${line}:${column}`;

/** Every literal that must change for both ends to keep meeting, or why they cannot all be known. */
export function renaming(from: Spelling, report: Report, read: ReadPlace): { literals: Place[] } | { refusal: Message } {
  const { name } = from;
  const refuse = (key: MessageKey, place?: Place): { refusal: Message } => ({
    refusal: message(key, { name, at: place ? placeText(place) : '' }),
  });
  const all = spellingsIn(report);
  const literals = new Map<string, Place>();
  const seen = new Set<string>();
  // One constant may name a queue and its job, or a job on two queues. Those are then renamed together.
  const pending = [from];
  for (const { chain: own, role, name: spelt, place: origin } of pending) {
    const key = JSON.stringify([own.library, own.queue, role === 'job' && own.job]);
    if (seen.has(key)) continue;
    seen.add(key);
    if (spelt !== name || own[role] !== name) return refuse('rename.computed', origin);
    const open = report.unresolved.find((site) => site.library === own.library && couldBe(site.queue, own.queue));
    if (open) return refuse('rename.unresolved', open);

    const onQueue = report.chains.filter(({ library, queue }) => library === own.library && couldBe(queue, own.queue));
    for (const chain of onQueue.filter(({ job }) => role === 'queue' || (job !== null && couldBe(job, name)))) {
      if (chain.elsewhere) return refuse('rename.elsewhere');
      const ends = [...chain.producers, ...chain.consumers.filter((one) => role === 'queue' || namesItsJob(chain, one))];
      for (const end of ends) {
        if (end.guess) return refuse('rename.guessed', end);
        const spellings = spellingsOf(chain, end, role);
        // Such a worker serves every queue, whatever it is called.
        const takesAnyQueue = chain.queue === '*' && role === 'queue' && 'handler' in end;
        if (spellings.length === 0 && !takesAnyQueue) return refuse('rename.computed', end);
        for (const spelling of spellings) {
          const letters = spelling.name === name ? lettersOf(spelling, read) : undefined;
          if (!letters) return refuse('rename.computed', spelling.place);
          if (!literals.has(keyOf(letters))) pending.push(...all.filter(({ place }) => keyOf(place) === keyOf(spelling.place)));
          literals.set(keyOf(letters), letters);
        }
      }
    }
  }
  return { literals: [...literals.values()] };
}

const LINES_ABOVE = 3;

/** Other strings with the same text, close to a word for queues: a module's registration, a dashboard, a test. Their name decides, so they are guesses. */
export function namesakes(name: string, workspace: Workspace, known: readonly Place[]): Place[] {
  const taken = new Set(known.map(keyOf));
  return [...workspace.sourceFiles(), ...workspace.testFiles()].flatMap((file) => {
    const text = workspace.read(file) ?? '';
    const lines = text.includes(name) ? text.split(/\r?\n/) : [];
    return lines.flatMap((line, index) => {
      if (!line.includes(name) || !/queue|job|worker|task|topic/i.test(lines.slice(Math.max(0, index - LINES_ABOVE), index + 1).join()))
        return [];
      return Array.from(line.matchAll(/(['"`])(.*?)\1/g))
        .filter(([, , held]) => held === name)
        .map((match) => ({ file, line: index + 1, column: match.index + 2, endLine: index + 1, endColumn: match.index + 2 + name.length }))
        .filter((place) => !taken.has(keyOf(place)));
    });
  });
}
