import type { Catalogue } from './catalogue';

export const rules = {} satisfies Catalogue;
