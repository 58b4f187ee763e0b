export type Child = Node | string | false | undefined | readonly Child[];
type Attributes = Record<string, string | boolean | undefined | ((event: Event) => void)>;

/** Strings become text nodes and attribute values, so nothing here ever parses markup. A function is a listener. */
export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  attributes: Attributes = {},
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === 'function') node.addEventListener(name, value);
    else if (value !== undefined && value !== false) node.setAttribute(name, value === true ? '' : value);
  }
  node.append(...flatten(children));
  return node;
}

export function icon(name: string, label?: string): HTMLElement {
  const meaning = label ? { role: 'img', 'aria-label': label, title: label } : { 'aria-hidden': 'true' };
  return element('span', { class: `codicon codicon-${name}`, ...meaning });
}

export function joined(children: readonly Child[], separator = ' · '): Child[] {
  return children.filter(Boolean).map((child, index) => (index > 0 ? [separator, child] : child));
}

/** Replaces the content, and gives the focus back to the control that stands for the one that had it. */
export function refill(container: HTMLElement, ...children: Child[]): void {
  const identity = (node: Element): string =>
    node.getAttribute('data-key') ?? `${node.tagName} ${node.getAttribute('aria-label') ?? node.textContent}`;
  const alike = (wanted: string): HTMLElement[] =>
    [...container.querySelectorAll<HTMLElement>('a, button, input, select, summary, [tabindex]')].filter(
      (node) => identity(node) === wanted,
    );
  const focused =
    document.activeElement instanceof HTMLElement && container.contains(document.activeElement) ? document.activeElement : undefined;
  const position = focused && alike(identity(focused)).indexOf(focused);
  container.replaceChildren(...flatten(children));
  // Taking the focus from an editor in which someone is typing would be worse than losing it.
  if (focused && document.hasFocus()) alike(identity(focused))[position ?? 0]?.focus({ preventScroll: true });
}

function flatten(children: readonly Child[]): (Node | string)[] {
  return children.flatMap((child) => (Array.isArray(child) ? flatten(child) : child ? [child as Node | string] : []));
}
