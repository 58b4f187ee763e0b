import { hclLanguage } from 'codemirror-lang-hcl';

// A module of its own, so that only a workspace with Terraform loads the grammar.

export const { parser } = hclLanguage;
