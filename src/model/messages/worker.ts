import type { Catalogue } from './catalogue';

export const worker = {} satisfies Catalogue;
