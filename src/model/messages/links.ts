import type { Catalogue } from './catalogue';

const ROLE = '{role, select, queue {the queue name} job {the job name} other {the handler}}';
const ROLE_ZH = '{role, select, queue {队列名} job {任务名} other {处理函数}}';

export const links = {
  'links.unresolved.request': { en: `${ROLE} comes from the request ({code})`, 'zh-CN': `${ROLE_ZH}来自请求（{code}）` },
  'links.unresolved.runtime': { en: `${ROLE} is known only at run time ({code})`, 'zh-CN': `${ROLE_ZH}只有在运行时才能确定（{code}）` },
  'links.unresolved.callers': {
    en: `${ROLE} depends on {code}, and no caller of {name} was found that says what it is`,
    'zh-CN': `${ROLE_ZH}取决于 {code}，但没有找到能确定它的 {name} 调用方`,
  },
  'links.unresolved.import': {
    en: `${ROLE} comes from an import that is not in the workspace ({code})`,
    'zh-CN': `${ROLE_ZH}来自工作区之外的导入（{code}）`,
  },
  'links.unresolved.limit': {
    en: `following ${ROLE} took more steps than the limit allows`,
    'zh-CN': `追踪${ROLE_ZH}所需的步数超过了上限`,
  },
  'links.unresolved.choice': {
    en: 'a key known only at run time picks one of {count} queues',
    'zh-CN': '运行时才能确定的键会从 {count} 个队列中选择一个',
  },
  'links.evidence.wrapper': { en: '{code} is called here', 'zh-CN': '此处调用 {code}' },
  'links.evidence.library': { en: '{code} is the call into {library}', 'zh-CN': '{code} 是对 {library} 的调用' },
  'links.evidence.through': { en: `${ROLE} comes through {name}`, 'zh-CN': `${ROLE_ZH}经由 {name} 传入` },
  'links.evidence.queue': { en: 'the queue is "{name}"', 'zh-CN': '队列为“{name}”' },
  'links.evidence.job': { en: 'the job is "{name}"', 'zh-CN': '任务为“{name}”' },
  'links.evidence.variable': { en: 'the name is the environment variable {name}', 'zh-CN': '名称来自环境变量 {name}' },
  'links.evidence.annotation': { en: 'a comment says that this is {name}', 'zh-CN': '注释声明此处为 {name}' },
  'links.skipped.syntax': { en: 'syntax error on line {line}: {text}', 'zh-CN': '第 {line} 行有语法错误：{text}' },
  'links.skipped.nesting': { en: 'nested too deeply to be parsed', 'zh-CN': '嵌套过深，无法解析' },
  'links.skipped.steps': {
    en: 'following {code} took more steps than the limit allows, so what lies behind it may be missing',
    'zh-CN': '追踪 {code} 所需的步数超过了上限，其后的内容可能缺失',
  },
  'links.skipped.ways': {
    en: 'more ways lead to {code} than the limit allows, so some of its callers were not followed',
    'zh-CN': '通向 {code} 的路径数超过了上限，部分调用方未被追踪',
  },
  'links.skipped.walk': {
    en: 'more runs under a handler than the limit allows, so {code} was not followed',
    'zh-CN': '处理函数之下运行的代码超过了上限，{code} 未被追踪',
  },
} satisfies Catalogue;
