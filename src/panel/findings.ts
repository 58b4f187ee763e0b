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
            element('div', { class: 'muted' }, joined([ui.link(finding), finding.rule])),
            finding.related.map((related) =>
              element('div', { class: 'muted related' }, ui.link(related), element('span', {}, ui.text(related.message))),
            ),
          ),
        ),
      ),
    );
  return findings.length > 0 && ui.section('findings', 'panel.findings', ui.limited('findings', ranked, 5, list));
}
