import { checklist } from './checklist';
import { cli } from './cli';
import { editor } from './editor';
import { evidence } from './evidence';
import { git } from './git';
import { links } from './links';
import { records } from './records';
import { request } from './request';
import { retry } from './retry';
import { ruleHelp } from './rule-help';
import { review } from './review';
import { map } from './map';
import { mcp } from './mcp';
import { names } from './names';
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
  ...worker,
  ...workspace,
};

export type MessageKey = keyof typeof messages;
