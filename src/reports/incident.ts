import type { Chain } from '../model/chain';
import type { Finding } from '../model/finding';
import { message } from '../model/message';
import { isVerdict, SECTIONS, type Note, type Pin } from '../notes/note';
import type { PinState } from '../notes/notebook';
import { markdownOf, phrase, type Fact, type Wording } from './checklist/phrase';
import { codeBlock, proseMarkdown } from './incident-prose';
import { plainestPath, stepsOf, type Step } from './incident-steps';
import { findingsAt, findingsFor } from './incident-verdict';
import { chainTitle, titleOfId } from './wording/chain';

interface Incident {
  /** Absent where the note's chain is gone. */
  chain?: Chain;
  findings: readonly Finding[];
  note?: Note;
  stateOf(pin: Pin): PinState;
}

/** The smallest chain with its verdict and evidence, as Markdown for an incident ticket. */
export function incidentReport({ chain, findings, note, stateOf }: Incident, wording: Wording): string {
  const say = (fact: Fact): string => markdownOf(fact, wording);
  const name = chain ? chainTitle(chain) : titleOfId(note?.chain ?? '');
  const { title = '', status = 'open', verdict = '' } = note?.parts ?? {};
  const all = chain ? stepsOf(chain) : [];
  const ticked = all.filter((step) => note?.steps.includes(step.id));
  const steps = ticked.length > 0 || !chain ? ticked : plainestPath(chain);
  const lost = note?.steps.filter((id) => !all.some((step) => step.id === id)) ?? [];
  const forVerdict = isVerdict(verdict) ? findingsFor(verdict, findings) : [];
  const relevant = new Set([...forVerdict, ...steps.flatMap((step) => findingsAt(step, findings))]);
  const others = note?.others ?? [];

  const stepLine = ({ stage, label, details, place }: Step, index: number): string => {
    const head = say(phrase('incident.step', { stage: message('step.stage', { stage }), label }));
    return `${index + 1}. ${[head, ...[...details, ...(place ? [place] : [])].map(say)].join(' · ')}`;
  };
  const pinLines = (pin: Pin): string[] => {
    const now = stateOf(pin);
    const at = 'place' in now ? now.place : (pin.anchor?.file ?? '');
    const caption = say(phrase(`incident.pin.${now.state}`, { id: { text: pin.id }, label: pin.label, at }));
    return pin.quote ? [caption, codeBlock(pin.quote)] : [caption];
  };
  const section = (heading: Fact, paragraphs: string[]): string[] =>
    paragraphs.some(Boolean) ? [`## ${say(heading)}`, ...paragraphs] : [];

  return `${[
    `# ${say({ text: title || name })}`,
    [
      phrase('incident.chain', { name }),
      phrase('incident.status', { status: message('note.status', { status }) }),
      phrase('incident.verdict', { verdict: message('note.verdict', { verdict: verdict.replace('-', '_') || 'none' }) }),
    ]
      .map((fact) => `- ${say(fact)}`)
      .join('\n'),
    ...others.filter(({ heading }) => heading === '').map(({ text }) => proseMarkdown(text)),
    ...section(message('incident.smallestChain'), [
      steps.map(stepLine).join('\n'),
      lost.length > 0 ? say(phrase('incident.lostSteps', { lost })) : '',
    ]),
    ...section(message('panel.findings'), [[...relevant].map((finding) => `- ${say(findingPhrase(finding))}`).join('\n')]),
    ...SECTIONS.flatMap((part) => {
      const prose = note?.parts[part] ?? '';
      const pins = note?.pins.filter((pin) => pin.section === part) ?? [];
      // A quote that stands in the text already is not given twice.
      const quoted = pins.flatMap((pin) => (prose.includes(`[${pin.id}: `) ? pinLines(pin).slice(0, 1) : pinLines(pin)));
      return section(message(`note.part.${part}`), [proseMarkdown(prose), ...quoted]);
    }),
    ...others.filter(({ heading }) => heading !== '').flatMap(({ heading, text }) => section({ text: heading }, [proseMarkdown(text)])),
  ]
    .filter(Boolean)
    .join('\n\n')}\n`;
}

function findingPhrase(finding: Finding): Fact {
  return phrase('incident.finding', { message: finding.message, at: finding, rule: finding.rule });
}
