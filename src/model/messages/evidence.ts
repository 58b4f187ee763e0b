import type { Catalogue } from './catalogue';

export const evidence = {} satisfies Catalogue;
