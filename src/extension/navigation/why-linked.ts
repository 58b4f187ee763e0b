import * as vscode from 'vscode';
import type { Chain, Consumer, EvidenceStep, Producer } from '../../model/chain';
import { distinct } from '../../model/lists';
import { message } from '../../model/message';
import type { Place } from '../../model/place';
import { titled, type Voice } from '../../reports/outline/row';
import { chainTitle, handlerName, placeText } from '../../reports/wording/chain';
import { guessReason } from '../../reports/wording/guess';
import { plainLabel } from '../labels';
import { activeCursor } from '../positions';
import type { ScanSession } from '../scan-session';
import { placeKey } from '../site-index';
import { pickChain } from './go-to-chain';

interface StepItem extends vscode.QuickPickItem {
  place?: Place;
}

function guessSteps(end: Producer | Consumer): EvidenceStep[] {
  return end.guess ? [{ ...end, text: guessReason(end.guess) }] : [];
}

function producerSteps(producer: Producer): EvidenceStep[] {
  const told = new Set(producer.evidence.map(placeText));
  return [
    ...(told.has(placeText(producer)) ? [] : [{ ...producer, text: message('editor.enqueuesHere') }]),
    ...producer.evidence,
    ...guessSteps(producer),
    ...producer.via.filter((call) => !told.has(placeText(call))).map((call) => ({ ...call, text: message('editor.libraryCall') })),
  ];
}

function consumerSteps(consumer: Consumer, chain: Chain): EvidenceStep[] {
  return [
    ...consumer.evidence,
    ...guessSteps(consumer),
    { ...consumer.handler, text: message('editor.handlesHere', { name: handlerName(consumer, chain) }) },
  ];
}

function section(title: string, steps: readonly EvidenceStep[], { say, at }: Voice): StepItem[] {
  return [
    { label: plainLabel(title), kind: vscode.QuickPickItemKind.Separator },
    ...steps.map((step, index) => ({
      label: plainLabel(`${index + 1}. ${say(step.text)}`),
      description: plainLabel(at(step)),
      place: step,
    })),
  ];
}

/** With `from`, the other sites on that side of the chain are left out. */
function showSteps(session: ScanSession, chain: Chain, from: Place | undefined): void {
  const { voice } = session;
  function narrowed<T extends Place>(ends: T[]): T[] {
    const asked = ends.filter((end) => from && placeKey(end) === placeKey(from));
    return asked.length > 0 ? asked : ends;
  }
  const picker = vscode.window.createQuickPick<StepItem>();
  picker.title = plainLabel(voice.t('editor.whyLinkedTitle', { chain: chainTitle(chain) }));
  picker.placeholder = voice.t('editor.pickStep');
  picker.items = [
    ...narrowed(chain.producers).flatMap((producer) =>
      section(titled(voice.t('tree.producer'), producer.name), producerSteps(producer), voice),
    ),
    ...narrowed(chain.consumers).flatMap((consumer) =>
      section(titled(voice.t('tree.worker'), handlerName(consumer, chain)), consumerSteps(consumer, chain), voice),
    ),
  ];
  // The list stays open, so that the steps can be walked one after another.
  picker.onDidAccept(() => {
    const place = picker.selectedItems[0]?.place;
    if (place) void session.open(place, undefined, true);
  });
  picker.onDidHide(() => picker.dispose());
  picker.show();
}

export function registerWhyLinked(session: ScanSession): vscode.Disposable {
  return vscode.commands.registerCommand('jobtrail.whyLinked', async (target?: { chainId?: string; from?: Place }) => {
    const sites = target?.chainId ? [] : session.index.sitesAround(activeCursor(session));
    const ids = target?.chainId ? [target.chainId] : distinct(sites.map(({ chain }) => chain.id));
    const chain = await pickChain(session, ids.length > 0 ? { ids } : {});
    const site = sites.find((candidate) => candidate.chain.id === chain?.id);
    if (chain) showSteps(session, chain, target?.from ?? (site?.role === 'consumer' ? site.consumer : site?.producer));
  });
}
