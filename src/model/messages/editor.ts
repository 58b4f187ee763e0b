import type { Catalogue } from './catalogue';

export const editor = {} satisfies Catalogue;
