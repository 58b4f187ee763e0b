import { checklist } from './checklist';
import { cli } from './cli';
import { editor } from './editor';
import { evidence } from './evidence';
import { git } from './git';
import { links } from './links';
import { map } from './map';
import { misuse } from './misuse';
import { records } from './records';
import { request } from './request';
import { retry } from './retry';
import { review } from './review';
import { mcp } from './mcp';
import { names } from './names';
import { ruleHelp } from './rule-help';
import { rules } from './rules';
import { worker } from './worker';
import { workspace } from './workspace';

export const messages = {
  ...checklist,
  ...cli,
  ...editor,
  ...evidence,
  ...git,
  ...links,
  ...records,
  ...request,
  ...retry,
  ...ruleHelp,
  ...review,
  ...map,
  ...mcp,
  ...names,
  ...rules,
  ...misuse,
  ...worker,
  ...workspace,
};

export type MessageKey = keyof typeof messages;
