import type { Catalogue } from './catalogue';

export const workspace = {
  'workspace.tooLarge': { en: 'larger than {megabytes} MB', 'zh-CN': '文件超过 {megabytes} MB' },
  'workspace.minified': { en: 'a minified bundle', 'zh-CN': '压缩过的打包文件' },
  'workspace.unreadable': { en: 'could not be read ({code})', 'zh-CN': '无法读取（{code}）' },
  'workspace.yamlSyntax': {
    en: 'line {line} is not valid YAML, so what the file deploys is not known',
    'zh-CN': '第 {line} 行不是有效的 YAML，因此无法得知该文件部署的内容',
  },
  'workspace.yamlTooLarge': {
    en: 'nested more than {depth} deep, or its aliases expand to more than {values, number} values',
    'zh-CN': '嵌套超过 {depth} 层，或别名展开后超过 {values, number} 个值',
  },
  'workspace.configSyntax': {
    en: 'line {line} is not valid JSON ({cause}), so some settings may be lost. Mend that line.',
    'zh-CN': '第 {line} 行不是有效的 JSON（{cause}），部分设置可能不会生效。请修正该行。',
  },
  'workspace.configNotObject': {
    en: 'the file must hold one JSON object, so it is ignored. Put the settings between braces.',
    'zh-CN': '文件内容必须是一个 JSON 对象，因此已被忽略。请把设置写在花括号内。',
  },
  'workspace.configUnknownKey': {
    en: '`{key}` is not a known key, so that entry is ignored. Check its spelling.',
    'zh-CN': '`{key}` 不是已知的键，该项已被忽略。请检查拼写。',
  },
  'workspace.configMissingKey': {
    en: '`{key}` is missing or empty, so that entry is ignored. Give it a value.',
    'zh-CN': '`{key}` 缺失或为空，该项已被忽略。请为它填写一个值。',
  },
  'workspace.configWrongValue': {
    en: '`{key}` has a value that it cannot take, so that entry is ignored. Expected: {expected}.',
    'zh-CN': '`{key}` 的值无效，该项已被忽略。应为：{expected}。',
  },
} satisfies Catalogue;
