import MarkdownIt from 'markdown-it';
import { placeOfLink } from '../notes/place-link';
import { element, type Child } from './dom';
import type { Ui } from './ui';

type Token = ReturnType<typeof markdown.parse>[number];

// Only what a filed record is written with. Anything else that someone has put there stays text.
const markdown = new MarkdownIt('zero').enable(['list', 'emphasis', 'backticks', 'link', 'escape']);
const TAGS = ['p', 'ul', 'ol', 'li', 'strong', 'em'] as const;

/** A filed job record. It is built from the parser's tokens and never from HTML, and only links to the workspace's code are links. */
export function recordText(ui: Ui, note: string, text: string): HTMLElement {
  /** Takes tokens up to the one that closes the current element. */
  function children(tokens: Token[]): Child[] {
    const nodes: Child[] = [];
    for (let token = tokens.shift(); token && token.nesting !== -1; token = tokens.shift()) nodes.push(node(token, tokens));
    return nodes;
  }

  function node(token: Token, rest: Token[]): Child {
    if (token.children) return children(token.children);
    if (token.nesting === 0) return token.type === 'code_inline' ? element('code', {}, token.content) : token.content;
    const inside = children(rest);
    const place = placeOfLink(note, String(token.attrGet('href')));
    const tag = TAGS.find((known) => known === token.tag);
    if (place) return ui.link(place, inside);
    return tag && !token.hidden ? element(tag, {}, inside) : inside;
  }

  return element('div', { class: 'record' }, children(markdown.parse(text, {})));
}
