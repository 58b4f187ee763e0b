import type { Catalogue } from './catalogue';

/** The words of `reports/wording/`: retry policies, schedules and effects, as every face of the report puts them. */
export const retry = {
  'retry.ms': { en: '{n} ms', 'zh-CN': '{n} 毫秒' },
  'retry.seconds': { en: '{n} s', 'zh-CN': '{n} 秒' },
  'retry.minutes': { en: '{n} min', 'zh-CN': '{n} 分钟' },
  'retry.hours': { en: '{n} h', 'zh-CN': '{n} 小时' },
  'retry.days': { en: '{n, select, 1 {1 day} other {{n} days}}', 'zh-CN': '{n} 天' },
  'retry.range': { en: '{from} to {to}', 'zh-CN': '{from}至 {to}' },
  'retry.open': {
    en: 'unless options that were not followed say otherwise',
    'zh-CN': '除非未能追踪的选项另有设置',
  },
  'retry.atRunTime': { en: 'set at run time', 'zh-CN': '运行时确定' },

  'retry.tries': { en: '{n, plural, one {# try} other {# tries}}', 'zh-CN': '尝试 {n} 次' },
  'retry.triesUnlimited': { en: 'unlimited tries', 'zh-CN': '不限尝试次数' },
  'retry.triesNoLimitSeen': { en: 'unlimited tries by default (no limit seen)', 'zh-CN': '默认不限尝试次数（未发现上限）' },
  'retry.triesUnknown': { en: 'tries set at run time', 'zh-CN': '尝试次数在运行时确定' },
  'retry.triesElsewhere': { en: 'tries not set in the code', 'zh-CN': '代码中未设置尝试次数' },
  'retry.triesOver': { en: '{tries} over {total}', 'zh-CN': '{total}内{tries}' },
  'retry.timeline': { en: '{tries}, the last about {total} after the first', 'zh-CN': '{tries}，最后一次约在首次之后 {total}' },
  'retry.triesAndWaits': { en: '{tries}, {waits}', 'zh-CN': '{tries}，{waits}' },
  'retry.waits': { en: 'waiting {waits}', 'zh-CN': '间隔 {waits}' },
  'retry.waitsEach': { en: 'waiting {wait} each time', 'zh-CN': '每次间隔 {wait}' },
  'retry.waitsGrowing': { en: 'waiting {first}, {second}, and so on up to {last}', 'zh-CN': '间隔从 {first}、{second}增至 {last}' },
  'retry.waitsGrowingOn': { en: 'waiting {first}, {second}, {third} and so on', 'zh-CN': '间隔依次为 {first}、{second}、{third}等' },
  'retry.noWait': { en: 'with no wait between them', 'zh-CN': '之间没有间隔' },
  'retry.backoff': {
    en: '{type, select, none {no backoff} fixed {fixed backoff} linear {linear backoff} exponential {exponential backoff} other {custom backoff}}',
    'zh-CN': '{type, select, none {无退避} fixed {固定退避} linear {线性退避} exponential {指数退避} other {自定义退避}}',
  },
  'retry.backoffFrom': { en: '{backoff} from {delay}', 'zh-CN': '{backoff}，起始 {delay}' },
  'retry.backoffOf': { en: '{backoff} of {delay}', 'zh-CN': '{backoff} {delay}' },
  'retry.backoffUnknown': { en: 'backoff set at run time', 'zh-CN': '退避在运行时确定' },

  'retry.origin': {
    en: '{origin, select, call {set on the call} queue {queue default} root {root default} consumer {set on the worker} other {library default}}',
    'zh-CN': '{origin, select, call {在调用处设置} queue {队列默认值} root {根配置默认值} consumer {在 worker 上设置} other {库默认值}}',
  },
  'retry.originInSomeCases': { en: '{origin}, only in some cases', 'zh-CN': '{origin}，仅在部分情况下' },
  'retry.originWithEnv': { en: '{origin}, unless {env} is set', 'zh-CN': '{origin}，可由 {env} 覆盖' },

  'retry.keptForever': { en: 'kept forever', 'zh-CN': '永久保留' },
  'retry.keptUntilRemoved': { en: 'kept until its handler or a listener removes it', 'zh-CN': '保留至处理函数或监听器将其删除' },
  'retry.keptUnlessRemoved': { en: 'kept unless code removes it', 'zh-CN': '一直保留，除非代码将其删除' },
  'retry.keptNever': { en: 'removed at once', 'zh-CN': '立即删除' },
  'retry.keptFor': { en: 'kept for {age}', 'zh-CN': '保留 {age}' },
  'retry.keptCount': { en: 'kept among the last {count, number}', 'zh-CN': '只保留最近 {count, number} 个' },
  'retry.keptForAndCount': { en: 'kept for {age}, among the last {count, number}', 'zh-CN': '保留 {age}，至多 {count, number} 个' },
  'retry.keptAWhile': { en: 'kept for a limited time', 'zh-CN': '保留一段时间' },
  'retry.keptUnknown': { en: 'kept or removed, as set at run time', 'zh-CN': '是否保留在运行时确定' },
  'retry.failedJobIs': { en: 'the failed job is {kept}', 'zh-CN': '失败的任务{kept}' },
  'retry.deadLettered': { en: 'the job goes to {chains}', 'zh-CN': '任务转入 {chains}' },
  'retry.listeners': {
    en: '{n, plural, =0 {nothing listens} one {a listener is told} other {# listeners are told}}',
    'zh-CN': '{n, plural, =0 {没有失败监听器} other {会通知 # 个失败监听器}}',
  },
  'retry.jobFails': { en: 'the job fails', 'zh-CN': '任务失败' },
  'retry.fateAndListeners': { en: '{fate}; {listeners}', 'zh-CN': '{fate}；{listeners}' },

  'schedule.cron': { en: '{english}', 'zh-CN': '{chinese}' },
  'schedule.rawCron': { en: 'on the schedule {cron}', 'zh-CN': '按计划 {cron}' },
  'schedule.every': { en: 'every {interval}', 'zh-CN': '每 {interval}' },
  'schedule.everyUnit': { en: 'every {unit}', 'zh-CN': '{unit, select, minute {每分钟} hour {每小时} other {每天}}' },
  'schedule.inZone': { en: '{when} {zone}', 'zh-CN': '{when}（{zone}）' },
  'schedule.unknown': { en: 'on a schedule set at run time', 'zh-CN': '按运行时确定的计划' },

  'effect.writes': {
    en:
      '{kind, select, database {writes to the database} file {writes a file} cache {writes to the cache} email {sends an email} ' +
      'http {calls an HTTP service} payment {makes a payment call} storage {changes stored files} process {starts a process} ' +
      'privilege {changes privileges} other {enqueues a job}}',
    'zh-CN':
      '{kind, select, database {写数据库} file {写文件} cache {写缓存} email {发送邮件} http {调用 HTTP 服务} payment {发起支付调用} ' +
      'storage {修改对象存储} process {启动进程} privilege {变更权限} other {将任务入队}}',
  },
  'effect.reads': {
    en:
      '{kind, select, database {reads the database} file {reads a file} cache {reads the cache} storage {reads stored files} ' +
      'payment {reads payment data} wait {waits} process {runs a process} other {reads from a service}}',
    'zh-CN':
      '{kind, select, database {读数据库} file {读文件} cache {读缓存} storage {读对象存储} payment {读支付数据} wait {等待} process {运行进程} other {读取外部服务}}',
  },
  'effect.step': {
    en:
      '{kind, select, database {write database} file {write file} cache {write cache} email {send email} http {call HTTP} ' +
      'payment {take payment} storage {write storage} process {run process} privilege {change privileges} other {enqueue}}',
    'zh-CN':
      '{kind, select, database {写数据库} file {写文件} cache {写缓存} email {发邮件} http {调用 HTTP} payment {支付} ' +
      'storage {写存储} process {运行进程} privilege {变更权限} other {入队}}',
  },
  'effect.readStep': {
    en:
      '{kind, select, database {read database} file {read file} cache {read cache} storage {read storage} wait {wait} ' +
      'process {run process} other {fetch}}',
    'zh-CN':
      '{kind, select, database {读数据库} file {读文件} cache {读缓存} storage {读存储} wait {等待} process {运行进程} other {读取服务}}',
  },
} satisfies Catalogue;
