import type { Message } from '../../model/message';
import { titleOfId } from '../wording/chain';
import { facts, titled, type Row, type Voice } from './row';

/** As much of an evidence note as the outline shows. */
export interface NoteSummary {
  file: string;
  chain: string | undefined;
  title: string;
  status: string;
  problem?: Message;
}

export function noteRow({ file, chain, title, status, problem }: NoteSummary, { say, t }: Voice): Row {
  return {
    label: titled(t('tree.note'), title),
    key: file,
    description: problem ? say(problem) : t('note.status', { status }),
    icon: 'note',
    tone: problem && 'warning',
    kind: 'note',
    place: { file, line: 1 },
    chainId: chain,
    noteFile: file,
  };
}

/** Notes whose chain was renamed or removed stay in sight until they are attached again. */
export function orphanRows(orphans: readonly NoteSummary[], voice: Voice): Row[] {
  if (orphans.length === 0) return [];
  const { say, t } = voice;
  return [
    {
      label: t('tree.orphanedNotes'),
      description: String(orphans.length),
      icon: 'note',
      tone: 'warning',
      children: () =>
        orphans.map((note) => ({
          ...noteRow(note, voice),
          label: note.title || note.file,
          description: note.problem
            ? say(note.problem)
            : facts(t('note.status', { status: note.status }), note.chain && t('tree.chainGone', { chain: titleOfId(note.chain) })),
          kind: 'orphan',
          chainId: undefined,
        })),
    },
  ];
}
