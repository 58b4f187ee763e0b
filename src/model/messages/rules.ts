import type { Catalogue } from './catalogue';

export const rules = {
  'rules.related.handler': { en: 'the job is handled here', 'zh-CN': '任务在此处理' },
  'rules.related.producer': { en: 'the job is enqueued here', 'zh-CN': '任务在此入队' },
} satisfies Catalogue;
