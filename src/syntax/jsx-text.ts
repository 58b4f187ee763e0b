type Parser = typeof import('@typescript-eslint/typescript-estree');

/** Text that a page shows, or the string of an attribute. `start` and `end` are offsets. */
export interface JsxText {
  isAttribute: boolean;
  start: number;
  end: number;
}

/** The JSX text that runs over this offset. Undefined in code, and in a file that does not parse. */
export function jsxTextAround(file: string, text: string, offset: number): JsxText | undefined {
  if (/\.[cm]?ts$/i.test(file) || !/<\/|\/>/.test(text)) return undefined;
  // The parser brings the whole compiler, which start-up must not pay for.
  const parser = require('@typescript-eslint/typescript-estree') as Parser;
  let found: JsxText | undefined;
  try {
    parser.simpleTraverse(parser.parse(text, { filePath: file, jsx: true, range: true, loggerFn: false }), {
      enter({ type, range: [start, end] }, parent) {
        const isAttribute = `${parent?.type} ${type}` === 'JSXAttribute Literal';
        if ((isAttribute || `${type}` === 'JSXText') && start < offset && offset <= end) found = { isAttribute, start, end };
      },
    });
  } catch {
    return undefined;
  }
  return found;
}
