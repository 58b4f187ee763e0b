import type { Chain } from '../model/chain';
import type { Finding } from '../model/finding';
import { uniqueBy } from '../model/lists';
import { message } from '../model/message';
import type { Place } from '../model/place';
import type { Translate } from '../model/translate';
import { isVerdict, SECTIONS, type Note, type Pin } from '../notes/note';
import type { PinState } from '../notes/notebook';
import { placeOfLink } from '../notes/place-link';
import { markdownOf, phrase, type Fact } from './checklist/phrase';
import type { Published } from './incident-links';
import { codeBlock, proseMarkdown } from './incident-prose';
import { likeliestRoute, type Route } from './incident-route';
import { stepsOf, type Step } from './incident-steps';
import { findingsAt, findingsFor } from './incident-verdict';
import { chainTitle, placeText, titleOfId } from './wording/chain';

/** A note, held against the code as it is now. */
interface CurrentNote extends Note {
  file: string;
  /** The ids of the ticked steps, and of those that are no longer in the code. */
  ticked: readonly string[];
  lost: readonly string[];
  stateOf(pin: Pin): PinState;
}

interface Incident {
  /** Absent where the note's chain is gone. */
  chain?: Chain;
  findings: readonly Finding[];
  note?: CurrentNote;
  /** The id of the trigger that the panel is narrowed to. */
  trigger?: string;
}

/** The smallest chain with its verdict and evidence, as Markdown for an incident ticket. Only `published` files are linked. */
export function incidentReport(
  { chain, findings, note, trigger }: Incident,
  translate: Translate,
  published: (file: string) => Published | undefined,
): string {
  const mentioned = new Map<string, Published>();
  const at = (place: Place): Fact => {
    const found = published(place.file);
    if (found) mentioned.set(place.file, found);
    return found?.url ? place : { text: placeText(place) };
  };
  const say = (fact: Fact): string => markdownOf(fact, { translate, linkTo: (file) => published(file)?.url ?? '' });
  const prose = (text: string): string =>
    proseMarkdown(text, (target) => {
      const place = placeOfLink(note?.file ?? '', target);
      return place && say(at(place));
    });

  const name = chain ? chainTitle(chain) : titleOfId(note?.chain ?? '');
  const { title = '', status = 'open', verdict = '' } = note?.parts ?? {};
  const ticked = chain ? stepsOf(chain).filter((step) => note?.ticked.includes(step.id)) : [];
  const route = chain && ticked.length === 0 ? likeliestRoute(chain, { findings, note, trigger }) : undefined;
  const steps = route?.steps ?? ticked;
  const lost = note?.lost ?? [];
  const forVerdict = isVerdict(verdict) ? findingsFor(verdict, findings) : [];
  const relevant = new Set([...forVerdict, ...steps.flatMap((step) => findingsAt(step, findings))]);
  const others = note?.others ?? [];

  const stepLine = ({ stage, label, details, place }: Step, index: number): string => {
    const head = say(phrase('incident.step', { stage: message('step.stage', { stage }), label }));
    return `${index + 1}. ${[head, ...[...details, ...(place ? [at(place)] : [])].map(say)].join(' · ')}`;
  };
  const pinLines = (pin: Pin): string[] => {
    const id = { text: pin.id };
    if (!note || pin.kind === 'record') return [say(phrase('incident.pin.record', { id })), prose(pin.quote)];
    const now = note.stateOf(pin);
    const caption = say(
      phrase(`incident.pin.${now.state}`, { id, label: pin.label, at: 'place' in now ? at(now.place) : (pin.anchor?.file ?? '') }),
    );
    return pin.quote ? [caption, codeBlock(pin.quote)] : [caption];
  };
  const findingLine = (finding: Finding): string =>
    `- ${say(phrase('incident.finding', { message: finding.message, at: at(finding), rule: finding.rule }))}`;
  const section = (heading: Fact, paragraphs: string[]): string[] =>
    paragraphs.some(Boolean) ? [`## ${say(heading)}`, ...paragraphs] : [];

  const body = [
    ...others.filter(({ heading }) => heading === '').map(({ text }) => prose(text)),
    ...section(message(route && route.fitting > 1 ? 'incident.defaultChain' : 'incident.smallestChain'), [
      route ? whyRoute(route).map(say).join(' ') : '',
      steps.map(stepLine).join('\n'),
      lost.length > 0 ? say(phrase('incident.lostSteps', { lost })) : '',
    ]),
    ...section(message('panel.findings'), [[...relevant].map(findingLine).join('\n')]),
    ...SECTIONS.flatMap((part) => {
      const text = note?.parts[part] ?? '';
      const pins = note?.pins.filter((pin) => pin.section === part) ?? [];
      // A quote that stands in the text already is not given twice.
      const quoted = pins.flatMap((pin) => (text.includes(`[${pin.id}: `) ? pinLines(pin).slice(0, 1) : pinLines(pin)));
      return section(message(`note.part.${part}`), [prose(text), ...quoted]);
    }),
    ...others.filter(({ heading }) => heading !== '').flatMap(({ heading, text }) => section({ text: heading }, [prose(text)])),
  ];
  // The head comes last, since it tells of the files that the body names.
  const unlinked = [...mentioned].filter(([, { url }]) => !url).map(([file]) => file);
  const head = [
    phrase('incident.chain', { name }),
    phrase('incident.status', { status: message('note.status', { status }) }),
    phrase('incident.verdict', { verdict: message('note.verdict', { verdict: verdict.replace('-', '_') || 'none' }) }),
    ...uniqueBy([...mentioned.values()], ({ commit }) => commit).map(({ commit, isPushed }) =>
      phrase('incident.commit', { commit: commit.slice(0, 12), pushed: isPushed }),
    ),
    ...(unlinked.length > 0 ? [phrase('incident.uncommitted', { files: unlinked })] : []),
  ];
  return `${[`# ${say({ text: title || name })}`, head.map((fact) => `- ${say(fact)}`).join('\n'), ...body].filter(Boolean).join('\n\n')}\n`;
}

function whyRoute({ reasons, fitting }: Route): Fact[] {
  const picked = message('incident.route.picked', { reasons: reasons.map((reason) => message(`incident.route.${reason}`)) });
  if (fitting <= 1) return [reasons.length > 0 ? picked : message('incident.route.only')];
  return [...(reasons.length > 0 ? [picked] : []), message('incident.route.default', { n: fitting })];
}
