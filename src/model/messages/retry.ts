import type { Catalogue } from './catalogue';

export const retry = {} satisfies Catalogue;
