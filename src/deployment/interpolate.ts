const REFERENCE = /\$(?:\$|(\w+)|\{(\w+)(?:(:?[-+?=])((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*))?\})/g;

/** Expands `$A`, `${A}` and `${A:-default}`. Undefined where a variable has neither a known value nor a default. */
export function interpolate(text: string, lookup: (name: string) => string | undefined): string | undefined {
  let isKnown = true;
  const result = text.replace(REFERENCE, (whole, bare?: string, braced?: string, operator: string = '', fallback: string = '') => {
    if (whole === '$$') return '$';
    let value = lookup(bare ?? braced ?? '');
    const isUnset = value === undefined || (value === '' && operator.startsWith(':'));
    if (operator.endsWith('+')) value = isUnset ? '' : interpolate(fallback, lookup);
    else if (isUnset && /[-=]$/.test(operator)) value = interpolate(fallback, lookup);
    isKnown &&= value !== undefined;
    return value ?? '';
  });
  return isKnown ? result : undefined;
}
