import type { Finding } from '../model/finding';
import { SEVERITIES } from '../model/rule-ids';
import { element, joined, type Child } from './dom';
import type { Ui } from './ui';

export function findingsSection(ui: Ui, findings: readonly Finding[]): Child {
  const ranked = findings.toSorted((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity));
  const list = (shown: Finding[]): Child =>
    element(
      'ul',
      { class: 'findings' },
      shown.map((finding) =>
        element(
          'li',
          {},
          ui.severity(finding),
          element(
            'div',
            {},
            ui.text(finding.message),
            element(
              'div',
              { class: 'muted' },
              joined([
                ui.link(finding),
                ...finding.related.map((related) => [ui.text(related.message), ' ', ui.link(related)]),
                finding.rule,
              ]),
            ),
          ),
        ),
      ),
    );
  return findings.length > 0 && ui.section('findings', 'panel.findings', ui.limited('findings', ranked, 5, list));
}
