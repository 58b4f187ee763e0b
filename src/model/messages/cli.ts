import type { Catalogue } from './catalogue';

export const cli = {
  'cli.description': {
    en: 'Follows background jobs from the enqueue call to the worker, its retries and its side effects.',
    'zh-CN': '追踪后台任务：从入队调用到 worker、重试及其副作用。',
  },
  'cli.help': { en: 'show this help', 'zh-CN': '显示帮助' },
  'cli.version': { en: 'show the version', 'zh-CN': '显示版本' },
  'cli.scan': { en: 'list the chains, findings and unresolved sites', 'zh-CN': '列出链路、问题和未解析的位置' },
  'cli.check': { en: 'list the findings, and exit with 1 if any is serious enough', 'zh-CN': '列出问题；达到阈值时以状态码 1 退出' },
  'cli.folders': { en: 'folders to scan; jobs are linked across them', 'zh-CN': '要扫描的文件夹；任务可跨文件夹关联' },
  'cli.format': { en: 'output format', 'zh-CN': '输出格式' },
  'cli.language': { en: 'language of the output: en or zh-CN', 'zh-CN': '输出语言：en 或 zh-CN' },
  'cli.noCache': { en: 'neither read nor write the cache', 'zh-CN': '不读写缓存' },
  'cli.effect': { en: 'only the chains whose worker has this kind of effect', 'zh-CN': '只显示 worker 会产生此类副作用的链路' },
  'cli.filter': {
    en: 'in text, only chains that match: a queue, job, handler, route or caller',
    'zh-CN': '文本输出中只列出匹配的链路：队列、任务、处理函数、路由或调用方',
  },
  'cli.verbose': { en: 'in text, unfold every row', 'zh-CN': '文本输出中展开所有行' },
  'cli.failOn': { en: 'the least severity that fails the check', 'zh-CN': '导致检查失败的最低严重级别' },
  'cli.strict': {
    en: 'also fail if the check is incomplete: a faulty config, a file that was not analysed, or no source',
    'zh-CN': '检查不完整时同样失败：配置有误、有文件未被分析，或没有找到源码',
  },
  'cli.baseline': { en: 'leave out the findings that this file lists', 'zh-CN': '忽略此文件中列出的问题' },
  'cli.writeBaseline': { en: 'accept the present findings by writing them to this file', 'zh-CN': '将现有问题写入此文件，作为基线' },

  'cli.notAFolder': { en: '{path} is not a folder that can be read.', 'zh-CN': '{path} 不是可读取的文件夹。' },
  'cli.unknownLanguage': { en: 'The languages are {languages}.', 'zh-CN': '可用的语言为 {languages}。' },
  'cli.baselineUnreadable': {
    en: 'The baseline {path} cannot be read ({cause}). Make one with --write-baseline.',
    'zh-CN': '无法读取基线文件 {path}（{cause}）。请用 --write-baseline 生成。',
  },
  'cli.baselineInvalid': {
    en: '{path} is not a baseline of version 1. Write it again with --write-baseline.',
    'zh-CN': '{path} 不是版本 1 的基线文件。请用 --write-baseline 重新生成。',
  },
  'cli.baselineUnwritable': { en: 'The baseline {path} cannot be written ({cause}).', 'zh-CN': '无法写入基线文件 {path}（{cause}）。' },
  'cli.baselineWritten': {
    en: 'Wrote {n, plural, one {# finding} other {# findings}} to {path}.',
    'zh-CN': '已将 {n} 个问题写入 {path}。',
  },

  'cli.baselineStale': {
    en: '{n, plural, one {# entry} other {# entries}} of the baseline no longer {n, plural, one {matches} other {match}} a finding, and would hide its return. Write the baseline again with --write-baseline.',
    'zh-CN': '基线中有 {n} 项已不再对应任何问题，且会掩盖问题的再次出现。请用 --write-baseline 重新生成基线。',
  },
  'cli.outputTooLarge': {
    en: 'The output is too large to be made as text. Use --format json, or scan fewer folders.',
    'zh-CN': '输出过大，无法生成文本。请使用 --format json，或减少扫描的文件夹。',
  },

  'cli.incomplete': {
    en: 'The check is incomplete, so findings may be missing: {causes}.{strict, select, yes {} other { With --strict this fails the check.}}',
    'zh-CN': '检查不完整，可能遗漏问题：{causes}。{strict, select, yes {} other {加 --strict 可使检查因此失败。}}',
  },
  'cli.incomplete.config': { en: '{file} has a fault', 'zh-CN': '{file} 有误' },
  'cli.incomplete.files': {
    en: '{file} {others, plural, =0 {was} one {and # other file were} other {and # other files were}} not analysed',
    'zh-CN': '{file} {others, plural, =0 {} other {及另外 # 个文件}}未被分析',
  },
  'cli.incomplete.noSource': { en: 'no JavaScript or TypeScript source was found', 'zh-CN': '没有找到 JavaScript 或 TypeScript 源码' },
  'cli.incomplete.checklist': { en: 'Not analysed', 'zh-CN': '未分析的内容' },
  'cli.incomplete.item': {
    en: 'Whatever rests on {at} may be missing here: {reason}',
    'zh-CN': '本清单可能缺少依赖于 {at} 的内容：{reason}',
  },
  'cli.incomplete.change': {
    en: 'not known, because {files} could not be analysed in one of the two versions',
    'zh-CN': '无法确定，因为 {files} 在其中一个版本中无法分析',
  },
  'cli.incomplete.compare': {
    en: 'Deploy: compare the two versions by hand, or mend {files} and generate this checklist again.',
    'zh-CN': '部署：请手动比较两个版本，或修复 {files} 后重新生成本清单。',
  },

  'cli.noChains': {
    en: 'No background jobs were found. An in-house queue can be declared in .jobtrail/config.json.',
    'zh-CN': '没有找到后台任务。自研队列可在 .jobtrail/config.json 中声明。',
  },
  'cli.severity': {
    en: '{severity, select, error {error} warning {warning} other {info}}',
    'zh-CN': '{severity, select, error {错误} warning {警告} other {提示}}',
  },
  'cli.counts': {
    en: '{errors, plural, one {# error} other {# errors}}, {warnings, plural, one {# warning} other {# warnings}}, {infos} info',
    'zh-CN': '{errors} 个错误，{warnings} 个警告，{infos} 条提示',
  },
  'cli.showInfo': { en: '--verbose lists the info', 'zh-CN': '加 --verbose 可列出提示' },
  'cli.showChain': {
    en: '--filter TEXT shows the payload, steps, retries and config of the chains that match.',
    'zh-CN': '加 --filter 文本 可查看匹配链路的载荷、步骤、重试和配置。',
  },
  'cli.listInfo': { en: 'in text, list findings of severity info too', 'zh-CN': '文本输出中同时列出提示级别的问题' },
  'cli.inBaseline': { en: '{n} in the baseline', 'zh-CN': '{n} 个已列入基线' },
  'cli.unresolvedCount': { en: '{n} unresolved', 'zh-CN': '{n} 处未解析' },

  'ruleTitle.no-consumer': { en: 'No worker takes this queue', 'zh-CN': '没有 worker 消费此队列' },
  'ruleTitle.no-producer': { en: 'Nothing feeds this worker', 'zh-CN': '没有生产者向此 worker 投递' },
  'ruleTitle.unhandled-job-name': { en: 'No branch handles this job', 'zh-CN': '没有分支处理此任务' },
  'ruleTitle.prefix-mismatch': { en: 'The two ends use different prefixes', 'zh-CN': '两端的前缀不一致' },
  'ruleTitle.invalid-job-id': { en: 'The library rejects this job id', 'zh-CN': '库会拒绝此任务 ID' },
  'ruleTitle.dedupe-key-constant': { en: 'Different jobs share one key', 'zh-CN': '不同任务共用同一个去重键' },
  'ruleTitle.job-id-retained': { en: 'A kept job blocks its id', 'zh-CN': '保留的任务占用了 ID' },
  'ruleTitle.enqueue-in-transaction': { en: 'Enqueued inside a transaction', 'zh-CN': '在事务中入队' },
  'ruleTitle.enqueue-not-awaited': { en: 'The enqueue is not awaited', 'zh-CN': '入队未被 await' },
  'ruleTitle.payload-field-missing': { en: 'A needed field is not sent', 'zh-CN': '所需字段未发送' },
  'ruleTitle.payload-not-serializable': { en: 'A value does not survive JSON', 'zh-CN': '值经 JSON 序列化后会失真' },
  'ruleTitle.secret-in-payload': { en: 'A secret is stored in the job', 'zh-CN': '任务中存有机密' },
  'ruleTitle.worker-env-missing': { en: 'The worker lacks a variable', 'zh-CN': 'worker 缺少环境变量' },
  'ruleTitle.worker-switched-off': { en: 'A switch turns the work off', 'zh-CN': '开关关闭了该工作' },
  'ruleTitle.worker-volume-missing': { en: 'The worker lacks a volume', 'zh-CN': 'worker 缺少挂载卷' },
  'ruleTitle.request-context-in-worker': { en: 'The worker reads request state', 'zh-CN': 'worker 读取了请求上下文' },
  'ruleTitle.worker-only-in-request': { en: 'A request reads worker-only config', 'zh-CN': '请求读取了仅供 worker 的配置' },
  'ruleTitle.retry-without-idempotency': { en: 'A retry can repeat an effect', 'zh-CN': '重试可能重复副作用' },
  'ruleTitle.effect-outside-step': { en: 'An effect is outside the steps', 'zh-CN': '副作用位于步骤之外' },
  'ruleTitle.retry-without-backoff': { en: 'Retries do not wait', 'zh-CN': '重试之间没有间隔' },
  'ruleTitle.retry-option-ignored': { en: 'A retry option has no effect', 'zh-CN': '重试选项不起作用' },
  'ruleTitle.error-swallowed': { en: 'A failure counts as success', 'zh-CN': '失败被当作成功' },
  'ruleTitle.unawaited-work': { en: 'The handler ends before its work', 'zh-CN': '处理函数在工作完成前结束' },
  'ruleTitle.done-never-called': { en: 'The callback is never called', 'zh-CN': '回调从未被调用' },
  'ruleTitle.ack-before-work': { en: 'Acknowledged before the work', 'zh-CN': '在处理之前就已确认' },
  'ruleTitle.poison-message-loop': { en: 'A failure requeues without limit', 'zh-CN': '失败后无限重新入队' },
  'ruleTitle.no-failure-path': { en: 'Nothing watches failed jobs', 'zh-CN': '失败的任务无人关注' },
  'ruleTitle.unbounded-retention': { en: 'Finished jobs are never removed', 'zh-CN': '已结束的任务从不清理' },
} satisfies Catalogue;
