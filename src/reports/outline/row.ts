import type { Message } from '../../model/message';
import type { MessageKey } from '../../model/messages';
import type { NamedPlace, Place } from '../../model/place';
import type { DeclaredField } from '../../model/report';
import type { Severity } from '../../model/rule-ids';
import type { Translate } from '../../model/translate';

/** One line of the outline that the editor shows as a tree and the CLI as text. All text is plain and translated. */
export interface Row {
  label: string;
  description?: string;
  /** Further lines, for a tooltip. */
  details?: string[];
  /** A codicon's name. */
  icon: string;
  tone?: Severity;
  /** Rows that menus or readers treat in their own way. */
  kind?: 'queue' | 'chain' | 'end' | 'call' | 'edge' | 'edges' | 'payload' | 'findings' | 'note' | 'orphan' | 'sites' | 'guess';
  /** Tells it from its siblings across scans, where the label does not. */
  key?: string;
  place?: Place;
  chainId?: string;
  noteFile?: string;
  /** Shown unfolded at first. */
  open?: boolean;
  /** Built when asked for, since a real worker has thousands of rows. A payload row can use the declared fields. */
  children?: (declared?: readonly DeclaredField[]) => Row[];
}

/** How rows put things into words. */
export interface Voice {
  say: Translate;
  t(key: MessageKey, values?: Message['values']): string;
  at(place: Place): string;
}

export function voiceOf(say: Translate, at: Voice['at']): Voice {
  return { say, at, t: (key, values) => say({ key, values }) };
}

/** The facts that are there, with dots between them. */
export function facts(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join(' · ');
}

/** "Worker  issueTicket". */
export function titled(role: string, name: string | undefined): string {
  return name ? `${role}  ${name}` : role;
}

/** The first few items, and then "3 more". */
export function firstFew(items: readonly string[], most: number, { t }: Voice): string[] {
  return items.length <= most + 1 ? [...items] : [...items.slice(0, most), t('tree.more', { n: items.length - most })];
}

/** Children for a row, or none where there would be nothing to unfold. */
export function childrenIfAny(rows: Row[]): Row['children'] {
  return rows.length > 0 ? () => rows : undefined;
}

export function placeRow(label: string, icon: string, place: Place, { at }: Voice): Row {
  return { label, icon, place, description: at(place) };
}

/** The calls that lead to something, outermost first. */
export function pathRows(path: readonly NamedPlace[], voice: Voice): Row[] {
  const { t } = voice;
  return path.map((call) => ({
    ...placeRow(call.name ? t('tree.calls', { name: call.name }) : t('tree.call'), 'arrow-small-right', call, voice),
    kind: 'call',
  }));
}

/** The last row of a list that was cut. */
export function omittedRows(count: number | undefined, { t }: Voice): Row[] {
  return count ? [{ label: t('worker.omitted', { n: count }), icon: 'ellipsis' }] : [];
}
