import type { Place } from '../model/place';

/** By code unit, so that the order does not depend on the machine's locale. */
export const compareText = (a: string, b: string): number => Number(a > b) - Number(a < b);
export const comparePlaces = (a: Place, b: Place): number =>
  compareText(a.file, b.file) || a.line - b.line || (a.column ?? 0) - (b.column ?? 0);
export const placeKey = ({ file, line, column }: Place): string => `${file}:${line}:${column ?? 0}`;
