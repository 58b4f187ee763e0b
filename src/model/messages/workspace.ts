import type { Catalogue } from './catalogue';

export const workspace = {} satisfies Catalogue;
