import type { Finding } from '../model/finding';
import { message, type Language, type Message } from '../model/message';
import type { MessageKey } from '../model/messages';
import type { Place } from '../model/place';
import { translator, type Translate } from '../model/translate';
import type { Step } from '../reports/incident-steps';
import { placeText, shortPlace } from '../reports/wording/chain';
import { element, icon, type Child } from './dom';
import type { FromPanel, PanelState } from './protocol';

const LONGEST_UNBROKEN = 16;

export interface Host {
  send(request: FromPanel): void;
  state: PanelState;
  /** Stores the state and draws the chain again. */
  update(change: Partial<PanelState>): void;
  tick(step: string, ticked: boolean): void;
  isTicked(step: string): boolean;
}

/** A long name wraps at its dots and slashes, and only where that is not enough, between the words of one part. */
function wrappable(name: string): Child {
  const words = (part: string): Child =>
    part.split(/(?<=_)|(?<=[a-z]{3})(?=[A-Z])/).map((word, index) => [index > 0 && element('wbr'), word]);
  return name.split(/(?<=[./])/).map((part, index) => [index > 0 && element('wbr'), part.length > LONGEST_UNBROKEN ? words(part) : part]);
}

/** The controls that every part of the panel is made of, in one language. */
export class Ui {
  readonly translate: Translate;

  constructor(
    readonly host: Host,
    readonly language: Language,
  ) {
    this.translate = translator(language);
  }

  say(key: MessageKey, values?: Message['values']): string {
    return this.translate(message(key, values));
  }

  plain(text: string | Message): string {
    return typeof text === 'string' ? text : this.translate(text).replaceAll('`', '');
  }

  /** A string is a name from the code. In a message, so is what stands in backticks. */
  text(text: string | Message): Child {
    if (typeof text === 'string') return element('code', {}, wrappable(text));
    return this.translate(text)
      .split(/`([^`]+)`/)
      .map((part, index) => (index % 2 === 1 ? element('code', {}, part) : part));
  }

  /** A link that opens the place. It reads as the file's name and line, unless it is given a content. */
  link(place: Place, content?: Child): HTMLElement {
    const { file, line, column, endLine, endColumn } = place;
    const click = (): void => this.host.send({ type: 'open', place: { file, line, column, endLine, endColumn } });
    return this.action(content ?? shortPlace(place), click, {
      role: 'link',
      class: content ? 'link' : 'link place',
      title: placeText(place),
    });
  }

  /** An anchor without an address, since the editor would try to follow one, and a button cannot wrap inside a sentence. */
  action(content: Child, run: () => void, attributes: Record<string, string | undefined> = {}): HTMLElement {
    const keydown = (event: Event): void => {
      if (!(event instanceof KeyboardEvent) || (event.key !== 'Enter' && event.key !== ' ')) return;
      event.preventDefault();
      run();
    };
    return element('a', { role: 'button', tabindex: '0', class: 'link', ...attributes, click: run, keydown }, content);
  }

  button(label: MessageKey, request: FromPanel, symbol?: string): HTMLElement {
    return element('button', { type: 'button', click: () => this.host.send(request) }, symbol && icon(symbol), this.say(label));
  }

  section(id: string, title: MessageKey, ...children: Child[]): HTMLElement {
    return element(
      'section',
      { id, 'aria-labelledby': `${id}-title` },
      element('h2', { id: `${id}-title`, tabindex: '-1' }, this.say(title)),
      children,
    );
  }

  /** A heading with its list, or nothing where the list is empty. */
  group(title: MessageKey, rows: readonly Child[], limit = 6): Child {
    const items = rows.map((row) => element('li', {}, row));
    const list = (shown: HTMLElement[]): Child => element('ul', { class: 'rows' }, shown);
    return rows.length > 0 && [element('h3', {}, this.say(title)), this.limited(title, items, limit, list)];
  }

  /** The first few of many, with a control for the rest. `isKept` marks those that show in any case. */
  limited<T>(key: string, items: readonly T[], limit: number, draw: (shown: T[]) => Child, isKept?: (item: T) => boolean): Child {
    const kept = items.filter((item) => isKept?.(item));
    const few = new Set([...kept, ...items.filter((item) => !kept.includes(item)).slice(0, Math.max(0, limit - kept.length))]);
    if (items.length - few.size < 2) return draw([...items]);
    const isOpen = this.host.state.expanded.includes(key);
    const label = isOpen ? this.say('panel.showFewer') : this.say('panel.showMore', { n: items.length - few.size });
    const attributes = { class: 'link more', 'aria-expanded': String(isOpen), 'data-key': `more ${key}` };
    const control = this.action(label, () => this.toggle(key), attributes);
    return [draw(items.filter((item) => isOpen || few.has(item))), control];
  }

  /** Its content is made only once it is open. */
  fold(key: string, summary: Child, content: () => Child): HTMLElement {
    const isOpen = this.host.state.expanded.includes(key);
    const click = (event: Event): void => {
      event.preventDefault();
      this.toggle(key);
    };
    const head = element(
      'summary',
      { click, 'data-key': `fold ${key}` },
      icon(isOpen ? 'chevron-down' : 'chevron-right'),
      element('span', {}, summary),
    );
    return element('details', { open: isOpen }, head, isOpen && content());
  }

  tickBox(step: Step): HTMLElement {
    const label = this.say('panel.tick', { step: this.plain(step.label) });
    const box = element('input', {
      type: 'checkbox',
      checked: this.host.isTicked(step.id),
      'aria-label': label,
      title: label,
      'data-key': step.id,
    });
    box.addEventListener('change', () => this.host.tick(step.id, box.checked));
    return box;
  }

  severity({ severity }: Finding): HTMLElement {
    return icon(severity, this.say('panel.severity', { severity }));
  }

  private toggle(key: string): void {
    const { expanded } = this.host.state;
    this.host.update({ expanded: expanded.includes(key) ? expanded.filter((other) => other !== key) : [...expanded, key] });
  }
}
