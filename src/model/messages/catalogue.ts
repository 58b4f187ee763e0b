/** Each key has its text in every language, in ICU MessageFormat, so a missing translation does not compile. */
export type Catalogue = Record<string, { en: string; 'zh-CN': string }>;
