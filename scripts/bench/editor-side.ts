// What the extension does with a report, without VS Code.
import { SiteIndex } from '../../src/extension/site-index';
import type { Report } from '../../src/model/report';
import { translator } from '../../src/model/translate';
import { outline } from '../../src/reports/outline/outline';
import { voiceOf } from '../../src/reports/outline/row';
import { shortPlace } from '../../src/reports/wording/chain';

export { ThreadClient } from '../../src/scan/thread-client';

const translate = translator('en');
const voice = voiceOf(translate, shortPlace);

/** Makes the tree's top rows, the texts of the diagnostics, and the index that jumps, hovers and lenses look in. */
export function show(report: Report): unknown {
  return [outline(report, voice), report.findings.map(({ message }) => translate(message)), new SiteIndex(report)];
}
