import { element, icon, type Child } from './dom';
import type { PinView } from './protocol';
import { recordText } from './record-text';
import type { Ui } from './ui';

export function pinCard(ui: Ui, note: string, { id, label, quote, state, place, kind }: PinView): HTMLElement {
  const control = (type: 'repin' | 'unpin', symbol: string): Child => {
    const title = ui.say(`panel.${type}`, { id });
    const click = (): void => ui.host.send({ type, note, pin: id });
    return element('button', { type: 'button', class: 'quiet', title, 'aria-label': title, click }, icon(symbol));
  };
  const isStale = state === 'changed' || state === 'gone';
  return element(
    'figure',
    { class: `pin ${isStale ? 'has-warning' : ''}` },
    element(
      'figcaption',
      {},
      icon(state === 'excerpt' ? 'output' : 'pinned'),
      element(
        'span',
        {},
        `${id} `,
        kind === 'record' ? label : ui.text(label),
        ' ',
        place && ui.link(place),
        isStale && [' ', icon('warning'), ' ', ui.say(`panel.pin.${state}`)],
      ),
      isStale && control('repin', 'link'),
      control('unpin', 'close'),
    ),
    kind === 'record' ? recordText(ui, note, quote) : quote !== '' && element('pre', { tabindex: '0' }, quote),
  );
}
