import type { Catalogue } from './catalogue';

export const checklist = {} satisfies Catalogue;
