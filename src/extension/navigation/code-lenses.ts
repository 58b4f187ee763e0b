import * as vscode from 'vscode';
import { distinct, groupBy } from '../../model/lists';
import type { Place } from '../../model/place';
import { facts } from '../../reports/outline/row';
import { plainLabel } from '../labels';
import { ALL_FILES, headOf } from '../positions';
import type { ScanSession } from '../scan-session';
import { otherEnds, placeKey } from '../site-index';
import { lensText, lensTooltip } from './lens-text';

function lens(place: Place, title: string, command: string, argument: unknown, tooltip?: string): vscode.CodeLens {
  return new vscode.CodeLens(headOf(place), { title: plainLabel(title), tooltip, command, arguments: [argument] });
}

function lensesIn(file: string, { index, voice }: ScanSession): vscode.CodeLens[] {
  const { say, t } = voice;
  const here = index.sitesIn(file).filter(({ place }) => place.file === file);
  const linked = [...groupBy(here, ({ role, place }) => `${role === 'wrapper' ? 'producer' : role} ${placeKey(place)}`).values()].flatMap(
    (sites) => {
      const [{ role, place }] = sites;
      const ends = otherEnds(sites);
      const jump = lens(place, lensText(sites, voice), ends.length > 0 ? 'jobtrail.goTo' : '', ends, lensTooltip(sites, voice));
      const open = lens(place, t('editor.openChain'), 'jobtrail.openOneOf', distinct(sites.map(({ chain }) => chain.id)));
      return role === 'caller' ? [jump] : [jump, open];
    },
  );
  const unresolved = index
    .unresolvedIn(file)
    .map((site) => lens(site, facts(t('tree.unresolved'), say(site.reason)), 'jobtrail.declareLink', site));
  return [...linked, ...unresolved];
}

export function registerCodeLenses(session: ScanSession): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  return vscode.Disposable.from(
    changed,
    session.onDidChange(() => changed.fire()),
    vscode.languages.registerCodeLensProvider(ALL_FILES, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses({ uri }) {
        const file = session.fileOf(uri);
        return file !== undefined && vscode.workspace.getConfiguration('jobtrail', uri).get('codeLens', true)
          ? lensesIn(file, session)
          : [];
      },
    }),
  );
}
