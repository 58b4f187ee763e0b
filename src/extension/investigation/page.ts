import { randomUUID } from 'node:crypto';
import { message, type Language, type Message } from '../../model/message';
import type { Place } from '../../model/place';
import type { Report } from '../../model/report';
import type { Translate } from '../../model/translate';
import type { Explanation, Group } from '../../records/explain';
import type { Fact } from '../../reports/checklist/phrase';
import { accountOf, type Block } from '../../reports/explanation';
import { styled, unreadableLines, type Style } from '../../reports/explanation-formats';
import { placeText } from '../../reports/wording/chain';
import { escapeTerminal } from '../../reports/wording/escape';

const MOST_GROUPS = 100;

export type Action =
  { kind: 'open'; place: Place } | { kind: 'file' | 'reproduce'; chain: string; group: Group } | { kind: 'choose'; chain: string };

const STYLES = `
body { max-width: 60em; padding: 4px 20px 24px; line-height: 1.5; }
summary { margin-top: 14px; cursor: pointer; }
h1 { display: inline; font-size: 1.35em; font-weight: 600; overflow-wrap: anywhere; }
h2 { margin: 0; font-size: 1em; font-weight: 600; }
p { margin: 2px 0; overflow-wrap: anywhere; }
.summary { margin-bottom: 10px; color: var(--vscode-descriptionForeground); }
.block { padding: 8px 0; border-top: 1px solid var(--vscode-panel-border); }
.conclusion { margin-bottom: 12px; padding: 10px 14px; border-top: 0; border-left: 3px solid var(--vscode-focusBorder); background: var(--vscode-textBlockQuote-background); }
code { padding: 0 3px; font: 0.95em var(--vscode-editor-font-family); color: inherit; }
/* A theme may give a secondary button, and its border, the colour of the block that it stands in. */
button { margin: 8px 8px 2px 0; padding: 4px 12px; border: 1px solid var(--vscode-contrastBorder, color-mix(in srgb, currentColor 30%, transparent)); border-radius: 2px; font: inherit; cursor: pointer;
  color: var(--vscode-button-secondaryForeground); background: var(--vscode-button-secondaryBackground); }
button.main { border-color: var(--vscode-contrastBorder, transparent); color: var(--vscode-button-foreground); background: var(--vscode-button-background); }
button:disabled { opacity: 0.5; cursor: default; }`;

// The page can only name one of the actions that it was made with, by its number.
const SCRIPT = `
const host = acquireVsCodeApi();
addEventListener('click', (event) => {
  const target = event.target.closest('[data-action]');
  if (!target) return;
  event.preventDefault();
  host.postMessage(Number(target.dataset.action));
});
addEventListener('message', ({ data }) => {
  const button = document.querySelector('button[data-action="' + Number(data.done) + '"]');
  if (button) Object.assign(button, { disabled: true, textContent: data.label });
});`;

const escapeHtml = (text: string): string => escapeTerminal(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

export function recordPage(
  explanation: Explanation,
  source: Message,
  report: Report,
  translate: Translate,
  language: Language,
): { html: string; actions: Action[] } {
  const actions: Action[] = [];
  const acting = (action: Action): string => `data-action="${actions.push(action) - 1}"`;
  const style: Style = {
    translate,
    text: escapeHtml,
    code: (text) => `<code>${escapeHtml(text)}</code>`,
    place: (place) => `<a href="#" ${acting({ kind: 'open', place })}>${escapeHtml(placeText(place))}</a>`,
  };
  const say = (fact: Fact): string => styled(fact, style);
  const body = ({ title, lines }: Block): string => `<h2>${say(title)}</h2>${lines.map((line) => `<p>${say(line)}</p>`).join('')}`;

  function buttons(group: Group): string {
    const chain = report.chains.find(({ id }) => id === group.chains[0]);
    if (!chain || !group.comparison)
      return group.chains.map((id) => `<button ${acting({ kind: 'choose', chain: id })}>${escapeHtml(id)}</button>`).join('');
    const file = `<button class="main" ${acting({ kind: 'file', chain: chain.id, group })}>${say(message('explain.file'))}</button>`;
    if (chain.consumers.length === 0) return file;
    return `${file}<button ${acting({ kind: 'reproduce', chain: chain.id, group })}>${say(message('explain.reproduce'))}</button>`;
  }

  const groups = explanation.groups.slice(0, MOST_GROUPS).map((group, index) => {
    const { title, summary, blocks } = accountOf(group, report);
    const conclusion = blocks.slice(-1).map((block) => `<div class="block conclusion">${body(block)}${buttons(group)}</div>`);
    const rest = blocks.slice(0, -1).map((block) => `<div class="block">${body(block)}</div>`);
    const count = group.count > 1 ? ` × ${group.count}` : '';
    return `<details${index === 0 ? ' open' : ''}><summary><h1>${escapeHtml(title)}${count}</h1></summary>
      <p class="summary">${say(summary)}</p>${[...conclusion, ...rest].join('')}</details>`;
  });
  const hidden = explanation.groups.length - groups.length;
  const skipped = { title: message('explain.unreadable', { n: explanation.unreadable.length }), lines: unreadableLines(explanation) };
  const nonce = randomUUID();
  const html = `<!DOCTYPE html>
<html lang="${language}">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'">
<style nonce="${nonce}">${STYLES}</style>
</head>
<body>
<p class="summary">${escapeHtml(translate(source))}</p>
${groups.join('\n')}
${hidden > 0 ? `<p>${say(message('explain.moreGroups', { n: hidden }))}</p>` : ''}
${skipped.lines.length > 0 ? `<div class="block">${body(skipped)}</div>` : ''}
<script nonce="${nonce}">${SCRIPT}</script>
</body>
</html>`;
  return { html, actions };
}
