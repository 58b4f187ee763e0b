const REFERENCE = /\$(?:\$|(\w+)|\{(\w+)(?:(:?[-+?=])((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*))?\})/g;

/** A variable's value: undefined where it is not set, null where it is set to something that cannot be seen. */
export type Lookup = (name: string) => string | null | undefined;

/** Expands `$A`, `${A}` and `${A:-default}`. Undefined where a variable has neither a known value nor a default that applies. */
export function interpolate(text: string, lookup: Lookup): string | undefined {
  let isKnown = true;
  const result = text.replace(REFERENCE, (whole, bare?: string, braced?: string, operator: string = '', fallback: string = '') => {
    if (whole === '$$') return '$';
    let value = lookup(bare ?? braced ?? '');
    const isUnset = value === undefined || (value === '' && operator.startsWith(':'));
    if (value === null) isKnown = false;
    else if (operator.endsWith('+')) value = isUnset ? '' : interpolate(fallback, lookup);
    else if (isUnset && /[-=]$/.test(operator)) value = interpolate(fallback, lookup);
    isKnown &&= value !== undefined;
    return value ?? '';
  });
  return isKnown ? result : undefined;
}
