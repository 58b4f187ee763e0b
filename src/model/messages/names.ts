import type { Catalogue } from './catalogue';

export const names = {
  'rename.unresolved': {
    en: '"{name}" cannot be renamed safely: the name at {at} is unresolved, and may be this one.',
    'zh-CN': '无法安全地重命名“{name}”：{at} 处的名称未解析，可能就是它。',
  },
  'rename.guessed': {
    en: '"{name}" cannot be renamed safely: the link of {at} is a guess.',
    'zh-CN': '无法安全地重命名“{name}”：{at} 的关联是推测的。',
  },
  'rename.computed': {
    en: '"{name}" cannot be renamed safely: at {at} the name is not a plain string. Rename it by hand.',
    'zh-CN': '无法安全地重命名“{name}”：{at} 处的名称不是普通字符串。请手动修改。',
  },
  'rename.elsewhere': {
    en: '"{name}" cannot be renamed here: one of its ends is outside this workspace.',
    'zh-CN': '无法在此重命名“{name}”：它有一端位于工作区之外。',
  },
  'rename.badName': { en: 'The new name may hold no quote, backslash or placeholder.', 'zh-CN': '新名称不能包含引号、反斜杠或占位符。' },
  'rename.ends': { en: 'Producers and workers: tick them all', 'zh-CN': '生产者和 worker：请全部勾选' },
  'rename.namesakes': { en: 'Guessed: other strings with the same text', 'zh-CN': '推测：文本相同的其他字符串' },
  'rename.queuedJobs': {
    en: 'Jobs and schedules already queued keep the name "{from}", and do not become "{to}". Drain them before you deploy, or handle both names for one release.',
    'zh-CN': '已入队的任务和定时计划仍使用名称“{from}”，不会变成“{to}”。请在部署前清空，或在一个版本内同时处理两个名称。',
  },
} satisfies Catalogue;
