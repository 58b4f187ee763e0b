import type { Catalogue } from './catalogue';

export const links = {} satisfies Catalogue;
