import type { Catalogue } from './catalogue';

export const worker = {
  'worker.unknownPackage': { en: 'leads into {package}, which Jobtrail does not know', 'zh-CN': '进入了 Jobtrail 不认识的 {package}' },
  'worker.unknownMethod': {
    en: 'Jobtrail does not know what this method of {package} does',
    'zh-CN': 'Jobtrail 不知道 {package} 的这个方法做什么',
  },
  'worker.onFailure': { en: 'only after a failure', 'zh-CN': '仅在出错之后' },
  'worker.pool': {
    en: '{n, select, unknown {its concurrency is} other {{n} at a time,}} shared by {processors} processors',
    'zh-CN': '{n, select, unknown {并发数} other {并发 {n}，}}由 {processors} 个处理函数共用',
  },
  'worker.rateLimit': { en: 'at most {max} in {time}', 'zh-CN': '每 {time}至多 {max} 个' },
  'worker.rateLimited': { en: 'rate limited', 'zh-CN': '有速率限制' },
  'worker.listeners': { en: 'no listener of this event was found', 'zh-CN': '未找到该事件的监听器' },
  'worker.unknownCallee': { en: 'what it calls could not be found', 'zh-CN': '未能找到它调用的函数' },
  'worker.missingModule': { en: 'its module is not in the workspace', 'zh-CN': '它所在的模块不在工作区中' },
  'worker.tooCostly': { en: 'finding what it calls takes more than {limit} steps', 'zh-CN': '查找它调用的函数需要超过 {limit} 步' },
  'worker.manyTargets': {
    en: 'may run any of {n} functions, and at most {limit} are followed',
    'zh-CN': '可能运行 {n} 个函数中的任意一个，而最多只追踪 {limit} 个',
  },
  'worker.guess.client': {
    en: 'the object could not be followed, and is taken for a client of {package} by how it is called',
    'zh-CN': '无法追踪该对象，按调用方式认定它是 {package} 的客户端',
  },
  'worker.guess.service': {
    en: 'this client of {package} is made with a key or an address, and is taken to call a service',
    'zh-CN': '{package} 的这个客户端是用密钥或地址创建的，因此认定它会调用外部服务',
  },
  'worker.guess.setting': {
    en: 'the setting {key} could not be followed, and is taken to come from this variable by its key',
    'zh-CN': '无法追踪设置项 {key}，按其键名认定它来自这个变量',
  },
  'worker.guess.method': {
    en: 'an object on the way could not be followed, and its {name} is taken for the only method of that name',
    'zh-CN': '途中有一个对象无法追踪，因此把它的 {name} 认定为唯一同名的那个方法',
  },
  'worker.otherDrivers': {
    en: '{name} picks what it runs, and only the default is followed',
    'zh-CN': '由 {name} 决定它运行什么，而只追踪了默认的那一个',
  },
  'worker.noDefault': { en: 'no default', 'zh-CN': '没有默认值' },
  'worker.mayWrite': {
    en: '{kind, select, database {uses the database} cache {uses the cache} storage {uses stored files} other {calls a service}}',
    'zh-CN': '{kind, select, database {访问数据库} cache {访问缓存} storage {访问对象存储} other {调用外部服务}}',
  },
  'worker.mayWrite.step': {
    en: '{kind, select, database {use database} cache {use cache} storage {use storage} other {call service}}',
    'zh-CN': '{kind, select, database {访问数据库} cache {访问缓存} storage {访问存储} other {调用服务}}',
  },
  'worker.mayWrite.hint': { en: 'may read or write', 'zh-CN': '可能读，也可能写' },
  'worker.notFollowed': { en: 'Calls not followed', 'zh-CN': '未追踪的调用' },
  'worker.notFollowed.hint': { en: 'These may have further effects.', 'zh-CN': '这些调用可能还有其他副作用。' },
  'worker.notFollowed.list': { en: 'Not followed, so it may do more: {names}', 'zh-CN': '以下调用未追踪，可能还有其他副作用：{names}' },
  'worker.startsUnless': { en: 'starts unless `{name}` is set', 'zh-CN': '除非设置了 `{name}`，否则启动' },
  'worker.failureCaught': { en: 'it fails, and the error is caught', 'zh-CN': '调用失败，而错误被捕获' },
  'worker.startsIf': {
    en: 'starts only if {condition}{byDefault, select, true { (true by default)} false { (false by default)} other {}}',
    'zh-CN': '仅在 {condition} 时启动{byDefault, select, true {（默认成立）} false {（默认不成立）} other {}}',
  },
  'worker.skips': { en: 'the effect is skipped', 'zh-CN': '跳过该副作用' },
  'worker.someErrors': { en: 'some errors are caught, the others are passed on', 'zh-CN': '部分错误被捕获，其余继续抛出' },
  'worker.resends': { en: 'the catch enqueues a message', 'zh-CN': 'catch 中会将消息入队' },
  'worker.contained': { en: 'its error is caught or not waited for', 'zh-CN': '其错误被捕获或未被等待' },
  'worker.onlyIf': { en: 'only if {condition}', 'zh-CN': '仅当 {condition}' },
  'worker.guardedWrites': {
    en: 'over {n} of {all, plural, one {# write} other {# writes}}',
    'zh-CN': '覆盖 {all} 次写入中的 {n} 次',
  },
  'worker.anyStep': { en: 'so is that of any other step', 'zh-CN': '其他步骤的错误同样如此' },
  'worker.perItem': { en: 'for one item of a loop', 'zh-CN': '仅涉及循环中的一项' },
  'worker.alsoAt': { en: 'also reached from {places}', 'zh-CN': '也会经由 {places} 执行' },
  'worker.mayBeDelayed': { en: 'delayed in some cases', 'zh-CN': '部分情况下会延迟' },
  'worker.otherLibraries': { en: 'the same call may go through {libraries} instead', 'zh-CN': '同一调用也可能改由 {libraries} 发送' },
  'worker.ownRetry': { en: 'tries decided by the worker’s code', 'zh-CN': '尝试次数由 worker 的代码决定' },
  'worker.notRetried': {
    en: 'not for errors caught at {at}',
    'zh-CN': '不适用于在 {at} 捕获的错误',
  },
  'worker.guessedCheck': { en: 'guessed from what it tests', 'zh-CN': '根据其检查的内容推测' },
  'worker.ofChain': { en: 'for {chain}, which has the same fault', 'zh-CN': '属于有同一问题的 {chain}' },
  'worker.schedule.fallback': { en: '{when}, unless another is given at run time', 'zh-CN': '{when}（除非运行时另行指定）' },
  'worker.schedule.default': { en: '{when}, unless {env} is set', 'zh-CN': '{when}（可由 {env} 覆盖）' },
  'worker.omitted': { en: '{n} more, not listed', 'zh-CN': '另有 {n} 项未列出' },
  'worker.failureOf': { en: '{name} fails', 'zh-CN': '{name} 失败' },
  'worker.unknownEffects': {
    en: 'A run may have REAL EFFECTS: the real handler runs, and what these calls do is not known.',
    'zh-CN': '运行可能产生真实的副作用：运行的是真实的处理函数，而下列调用的行为未知。',
  },
} satisfies Catalogue;
