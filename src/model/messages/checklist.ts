import type { Catalogue } from './catalogue';

/** The review checklist. Its values arrive as Markdown, so its texts hold no backticks of their own. */
export const checklist = {
  'checklist.list': { en: '{items}', 'zh-CN': '{items}' },
  'checklist.more': { en: '{n} more', 'zh-CN': '另外 {n} 项' },
  'checklist.namedAt': { en: '{name} ({at})', 'zh-CN': '{name}（{at}）' },
  'checklist.none': { en: 'none', 'zh-CN': '无' },
  'checklist.default': { en: 'the default', 'zh-CN': '默认值' },
  'checklist.given': { en: 'given', 'zh-CN': '已提供' },
  'checklist.notGiven': { en: 'not given', 'zh-CN': '未提供' },
  'checklist.titleSince': { en: '{title}, since {ref}', 'zh-CN': '{title}（自 {ref} 以来）' },
  'checklist.section.findings': { en: 'Findings', 'zh-CN': '发现的问题' },
  'checklist.section.check': { en: 'Check', 'zh-CN': '检查' },
  'checklist.section.verify': { en: 'Verify', 'zh-CN': '验证' },
  'checklist.section.leftOpen': { en: 'Left open', 'zh-CN': '遗留风险' },
  'checklist.repeats': {
    en: '{n, plural, one {One item listed above applies} other {# items listed above apply}} to this chain too.',
    'zh-CN': '上文有 {n} 项同样适用于此链路。',
  },
  'checklist.kept': { en: 'Answered earlier', 'zh-CN': '此前的回答' },
  'checklist.keptWhy': {
    en: 'This checklist does not ask these. Each returns with its tick when its scope asks it again. Delete any that you no longer need.',
    'zh-CN': '当前清单不包含以下各项。当其所属范围再次提出某一项时，它会连同勾选一起恢复。不再需要的可以删除。',
  },
  'checklist.scope.unknown': { en: 'An earlier checklist', 'zh-CN': '更早的清单' },
  'checklist.members': { en: 'Chains: ', 'zh-CN': '涉及的链路：' },
  'checklist.manyChains': { en: '{n} chains', 'zh-CN': '{n} 条链路' },
  'checklist.inChain': { en: '{chain} · {item}', 'zh-CN': '{chain} · {item}' },
  'checklist.nothingToCheck': { en: 'Nothing in its code calls for a check.', 'zh-CN': '其代码中没有需要检查的地方。' },
  'checklist.nothingNew': { en: 'The change raises no new question for them.', 'zh-CN': '此改动没有给这些链路带来新的问题。' },
  'checklist.noWarnings': { en: 'No chain has an error or a warning.', 'zh-CN': '没有任何链路存在错误或警告。' },
  'checklist.untouched': {
    en: 'As far as the scan follows the code, the changes since {ref} touch no chain under review.',
    'zh-CN': '在扫描所能追踪的代码中，自 {ref} 以来的改动未涉及任何待审查的链路。',
  },

  'checklist.changed': { en: 'Changed: ', 'zh-CN': '变更：' },
  'checklist.changed.added': { en: 'the chain is new', 'zh-CN': '新增链路' },
  'checklist.changed.removed': { en: 'the chain is removed', 'zh-CN': '链路已删除' },
  'checklist.changed.code': { en: 'code in {places}', 'zh-CN': '{places} 的代码' },
  'checklist.changed.surroundings': { en: 'code or config around the chain', 'zh-CN': '链路周边的代码或配置' },
  'checklist.changed.forSome': { en: '{change} for {producers}', 'zh-CN': '{change}（仅限 {producers}）' },
  'checklist.changed.name': { en: 'name {from} → {to}', 'zh-CN': '名称 {from} → {to}' },
  'checklist.changed.prefix': { en: 'prefix {from} → {to}', 'zh-CN': '前缀 {from} → {to}' },
  'checklist.changed.tries': { en: 'tries {from} → {to}', 'zh-CN': '尝试次数 {from} → {to}' },
  'checklist.changed.triesOpen': {
    en: '{unlimited, select, yes {no known limit} other {not known}}',
    'zh-CN': '{unlimited, select, yes {无已知上限} other {未知}}',
  },
  'checklist.changed.backoff': { en: '{from} → {to}', 'zh-CN': '{from} → {to}' },
  'checklist.changed.delay': { en: 'delay {from} → {to}', 'zh-CN': '延迟 {from} → {to}' },
  'checklist.changed.timeout': { en: 'timeout {from} → {to}', 'zh-CN': '超时 {from} → {to}' },
  'checklist.changed.dedupeKey': { en: 'dedupe key {from} → {to}', 'zh-CN': '去重键 {from} → {to}' },
  'checklist.changed.keepCompleted': { en: 'completed jobs: {from} → {to}', 'zh-CN': '已完成的任务：{from} → {to}' },
  'checklist.changed.keepFailed': { en: 'failed jobs: {from} → {to}', 'zh-CN': '失败的任务：{from} → {to}' },
  'checklist.changed.schedule': { en: 'schedule {from} → {to}', 'zh-CN': '计划 {from} → {to}' },
  'checklist.changed.concurrency': { en: 'concurrency {from} → {to}', 'zh-CN': '并发数 {from} → {to}' },
  'checklist.changed.handler': { en: 'handler {from} → {to}', 'zh-CN': '处理函数 {from} → {to}' },
  'checklist.changed.workers': { en: 'workers {from} → {to}', 'zh-CN': 'worker 数量 {from} → {to}' },
  'checklist.changed.type': { en: '{name} {from} → {to}', 'zh-CN': '{name} {from} → {to}' },
  'checklist.changed.field': { en: 'payload field {from} → {to}', 'zh-CN': '载荷字段 {from} → {to}' },
  'checklist.changed.grant': { en: '{name} in {deployment}: {from} → {to}', 'zh-CN': '{deployment} 中的 {name}：{from} → {to}' },
  'checklist.changed.default': { en: 'default of {name} {from} → {to}', 'zh-CN': '{name} 的默认值 {from} → {to}' },
  'checklist.changed.sends': { en: 'payload gains {names}', 'zh-CN': '载荷新增 {names}' },
  'checklist.changed.sendsNoMore': { en: 'payload loses {names}', 'zh-CN': '载荷移除 {names}' },
  'checklist.changed.option': { en: 'option {name} {from} → {to}', 'zh-CN': '选项 {name} {from} → {to}' },
  'checklist.changed.optionAdded': { en: 'option {option} added', 'zh-CN': '新增选项 {option}' },
  'checklist.changed.optionRemoved': { en: 'option {option} removed', 'zh-CN': '移除选项 {option}' },
  'checklist.changed.needs': { en: 'the worker now needs {names}', 'zh-CN': 'worker 现在需要 {names}' },
  'checklist.changed.needsNoMore': { en: 'the worker no longer needs {names}', 'zh-CN': 'worker 不再需要 {names}' },
  'checklist.changed.reads': { en: 'the worker now reads {names}', 'zh-CN': 'worker 现在读取 {names}' },
  'checklist.changed.readsNoMore': { en: 'the worker no longer reads {names}', 'zh-CN': 'worker 不再读取 {names}' },
  'checklist.changed.effect': { en: 'the worker now {names}', 'zh-CN': 'worker 现在会{names}' },
  'checklist.changed.effectNoMore': { en: 'the worker no longer {names}', 'zh-CN': 'worker 不再{names}' },
  'checklist.changed.producer': { en: 'now enqueued by {names}', 'zh-CN': '新增生产者 {names}' },
  'checklist.changed.producerNoMore': { en: 'no longer enqueued by {names}', 'zh-CN': '移除生产者 {names}' },
  'checklist.changed.trigger': { en: 'now triggered by {names}', 'zh-CN': '新增触发来源 {names}' },
  'checklist.changed.triggerNoMore': { en: 'no longer triggered by {names}', 'zh-CN': '移除触发来源 {names}' },

  'checklist.finding': {
    en: '{error, select, yes {✖} other {⚠}} {message} ({at})',
    'zh-CN': '{error, select, yes {✖} other {⚠}} {message}（{at}）',
  },
  'checklist.finding.new': {
    en: '{error, select, yes {✖} other {⚠}} New: {message} ({at})',
    'zh-CN': '{error, select, yes {✖} other {⚠}} 新增：{message}（{at}）',
  },
  'checklist.finding.old': { en: 'Already on {ref}: {message} ({at})', 'zh-CN': '{ref} 上已存在：{message}（{at}）' },

  'checklist.deploy.field': {
    en:
      'Deploy: jobs already queued have no {names}, and {at} reads {n, plural, one {it} other {them}} unguarded. ' +
      'Add a default, or drain first.',
    'zh-CN': '部署：已入队的任务没有 {names}，而 {at} 未加判断就直接读取。请提供默认值，或先清空队列。',
  },
  'checklist.deploy.type': {
    en: 'Deploy: jobs already queued hold {name} as {from}, and new ones as {to}. Does {at} take both?',
    'zh-CN': '部署：已入队任务中的 {name} 是 {from}，新任务中是 {to}。{at} 能同时处理两种类型吗？',
  },
  'checklist.deploy.unhandled': {
    en:
      'Deploy: no worker handles {name} any more, so jobs already queued under that name never run. ' +
      'Drain first, or keep the old handler for one release.',
    'zh-CN': '部署：不再有 worker 处理 {name}，以该名称入队的任务永远不会执行。请先清空队列，或将旧的处理函数再保留一个版本。',
  },
  'checklist.deploy.oldSchedule': {
    en: 'Deploy: no worker handles {name} any more, and its schedule stays stored until it is removed. Does the deploy remove it?',
    'zh-CN': '部署：不再有 worker 处理 {name}，而它已持久化的定时计划在删除之前会一直保留。部署时会删除它吗？',
  },
  'checklist.deploy.prefix': {
    en: 'Deploy: jobs already queued under the prefix {prefix} are out of reach of the new worker ({at}). Drain first.',
    'zh-CN': '部署：新 worker（{at}）取不到以前缀 {prefix} 入队的任务。请先清空队列。',
  },
  'checklist.deploy.workerFirst': {
    en: 'Deploy: an old worker takes {name} from the shared queue and has no branch for it. Does {handler} go out before {producer}?',
    'zh-CN': '部署：旧 worker 会从共用队列取走 {name}，却没有对应的分支。{handler} 会先于 {producer} 上线吗？',
  },
  'checklist.deploy.variable': {
    en: 'Deploy: the worker now needs {reads}, with no default. {n, plural, one {Is it} other {Are they}} set wherever the worker runs?',
    'zh-CN': '部署：worker 现在需要 {reads}，且没有默认值。运行 worker 的每个环境都已设置吗？',
  },
  'checklist.deploy.ungiven': {
    en: 'Deploy: the worker now needs {reads}, with no default, and gets no value in {lacking}. Where will it get one?',
    'zh-CN': '部署：worker 现在需要 {reads}，既没有默认值，{lacking} 也未提供。它从哪里取值？',
  },
  'checklist.rollback.needs': {
    en:
      'Rollback: the old worker needs {names}, which new jobs lack. It cannot run them during the deploy, and after a rollback. ' +
      'Can the producer send both forms for one release?',
    'zh-CN':
      '回滚：旧 worker 需要 {names}，新任务却不再携带，部署期间和回滚之后它无法执行这些任务。生产者能否在一个版本内同时发送新旧两种格式？',
  },
  'checklist.rollback.ignores': {
    en: 'Rollback: the old worker ignores {names}. Is a job done without {n, plural, one {it} other {them}} acceptable?',
    'zh-CN': '回滚：旧 worker 会忽略 {names}。在缺少这些字段的情况下完成任务，可以接受吗？',
  },
  'checklist.rollback.newQueue': {
    en: 'Rollback: only the new {handler} takes {name}. What becomes of the jobs that {producer} has queued by then?',
    'zh-CN': '回滚：只有新的 {handler} 会处理 {name}。届时 {producer} 已入队的任务怎么办？',
  },

  'checklist.lost.notAwaited': {
    en: 'Lost job: {trigger} saves its work ({saved}), then {call} is not awaited ({at}). Who notices if it fails?',
    'zh-CN': '任务丢失：{trigger} 先保存数据（{saved}），随后没有等待 {call}（{at}）。入队失败时谁会发现？',
  },
  'checklist.lost.apart': {
    en: 'Lost job: {trigger} saves its work ({saved}), then enqueues ({at}). If the enqueue fails, what finds the saved record?',
    'zh-CN': '任务丢失：{trigger} 先保存数据（{saved}），再入队（{at}）。如果入队失败，靠什么找回已保存的记录？',
  },
  'checklist.idempotency.none': {
    en: 'Idempotency: with {tries}, {repeated} can run again, with no key or done-check near it. Is a second run harmless?',
    'zh-CN': '幂等性：{tries}，{repeated} 可能重复执行，且附近没有幂等键或完成检查。再执行一次没有影响吗？',
  },
  'checklist.idempotency.signs': {
    en: 'Idempotency: with {tries}, {repeated} can run again. Does {signs} prevent that?',
    'zh-CN': '幂等性：{tries}，{repeated} 可能重复执行。{signs} 能防止这种情况吗？',
  },
  'checklist.retries.unlimited': {
    en: 'Retries: {handler} is tried without limit ({origin}). What ends a job that can never succeed?',
    'zh-CN': '重试：{handler} 会被无限次重试（{origin}）。永远无法成功的任务由什么来终止？',
  },
  'checklist.retries.once': {
    en: 'Retries: there is one try ({origin}), and the worker {effect} in {call}. May a short outage lose the job?',
    'zh-CN': '重试：只尝试 1 次（{origin}），而 worker 会在 {call} {effect}。可以接受短暂故障导致任务丢失吗？',
  },
  'checklist.retries.uneven': {
    en: 'Retries: {producer} gives the job one try, where another producer gives it {tries}. Is that meant?',
    'zh-CN': '重试：{producer} 入队的任务只尝试 1 次，而另一个生产者的任务会{tries}。这是有意为之吗？',
  },
  'checklist.retries.more': {
    en: 'Retries: a job now gets {to}, where it got {from}. Is its work still wanted that late?',
    'zh-CN': '重试：任务现在{to}，原先是{from}。那么晚才完成的工作还有意义吗？',
  },
  'checklist.retries.fewer': {
    en: 'Retries: a job now gets {to}, where it got {from}. Does that outlast a restart of what it calls?',
    'zh-CN': '重试：任务现在{to}，原先是{from}。这足以撑过所依赖服务的一次重启吗？',
  },
  'checklist.retries.earlyThrow': {
    en: 'Retries: {thrown} is thrown before any effect and uses up a try. Can a retry mend it?',
    'zh-CN': '重试：{thrown} 在任何副作用之前抛出，并消耗一次尝试。重试能解决它吗？',
  },
  'checklist.lastTry.deadLetter': {
    en: 'Last try: the job goes to {queue} ({at}), which {takers} takes. Does that repair the work, or only record it?',
    'zh-CN': '最后一次尝试：任务转入 {queue}（{at}），由 {takers} 处理。它会补救这项工作，还是仅作记录？',
  },
  'checklist.lastTry.deadLetterUnread': {
    en: 'Last try: the job goes to {queue} ({at}), which no worker here takes. Who watches that queue?',
    'zh-CN': '最后一次尝试：任务转入 {queue}（{at}），这里没有 worker 处理该队列。由谁来关注它？',
  },
  'checklist.lastTry.listener': {
    en:
      'Last try: {step} may not have run when {listeners} {n, plural, one {hears} other {hear}} of the failure. ' +
      'Does that alert someone, or repair the work?',
    'zh-CN': '最后一次尝试：{listeners} 收到失败通知时，{step} 可能尚未执行。它会通知到人，或补救这项工作吗？',
  },
  'checklist.lastTry.silent': {
    en: 'Last try: {fate}, and {step} may not have run. Who finds the unfinished work?',
    'zh-CN': '最后一次尝试：{fate}，且 {step} 可能尚未执行。由谁来发现未完成的工作？',
  },
  'checklist.load.loop': {
    en:
      'Load: {call} runs in a loop{limited, select, yes {, and the job times out after {timeout}} other {}}. ' +
      'How many rounds can one job take, and does the service allow that rate?',
    'zh-CN':
      '负载：{call} 在循环中执行{limited, select, yes {，且任务在 {timeout}后超时} other {}}。单个任务最多循环多少次？对方服务允许这样的频率吗？',
  },
  'checklist.load.race': {
    en: 'Concurrency: {n} jobs run at once ({at}), and each reads ({read}), then writes ({write}). Can two be about the same record?',
    'zh-CN': '并发：同时运行 {n} 个任务（{at}），每个任务都先读（{read}）后写（{write}）。两个任务可能操作同一条记录吗？',
  },
  'checklist.load.overlap': {
    en: 'Concurrency: it is enqueued {when} ({at}), and {n} jobs run at once. May a slow run overlap the next?',
    'zh-CN': '并发：任务{when}入队（{at}），且同时运行 {n} 个。较慢的一次与下一次重叠可以接受吗？',
  },
  'checklist.visibility.exits': {
    en: 'Visibility: the job counts as done without its effect on {conditions}. Would a log line or a metric show that?',
    'zh-CN': '可观测性：当 {conditions} 时，任务未产生副作用也算完成。日志或指标能反映出来吗？',
  },
  'checklist.assumes.served': {
    en:
      'Assumption: {name} ({at}) is served outside this workspace. ' +
      'Does that worker {known, select, yes {expect {fields}} other {agree on the payload}}?',
    'zh-CN':
      '假设：{name}（{at}）由工作区之外的 worker 处理。该 worker {known, select, yes {期望的字段是 {fields} } other {与此处的载荷一致}}吗？',
  },
  'checklist.assumes.fed': {
    en: 'Assumption: the jobs come from outside this workspace, and the worker needs {needed}. Does every sender comply?',
    'zh-CN': '假设：任务来自工作区之外，而 worker 需要 {needed}。所有发送方都会提供吗？',
  },
  'checklist.assumes.state': {
    en: 'Assumption: the worker reads {state}, which the request writes ({written}). Do the two share it in production?',
    'zh-CN': '假设：worker 读取 {state}，而它由请求写入（{written}）。生产环境中两者共享这份状态吗？',
  },
  'checklist.assumes.flag': {
    en: 'Assumption: the worker starts only if {flag} is set, and by default it is not. Which deployment sets it?',
    'zh-CN': '假设：只有设置了 {flag}，worker 才会启动，而默认并未设置。哪个部署设置了它？',
  },
  'checklist.assumes.unloaded': {
    en: 'Assumption: no entry point that Jobtrail found loads the worker at {at}. What starts it?',
    'zh-CN': '假设：Jobtrail 找到的入口都没有加载 {at} 处的 worker。它由什么启动？',
  },
  'checklist.assumes.queueEnv': {
    en: 'Assumption: the name of the queue depends on {names}. Do producer and worker get the same value?',
    'zh-CN': '假设：队列名称取决于 {names}。生产者和 worker 得到的值相同吗？',
  },
  'checklist.security.power': {
    en:
      'Security: the worker {effect} in {call}, on behalf of {routes}. ' +
      '{n, plural, one {Does that route} other {Does each route}} check the caller and the input?',
    'zh-CN': '安全：worker 代表 {routes} 在 {call} {effect}。这些路由都校验了调用者和输入吗？',
  },
  'checklist.security.ids': {
    en:
      'Security: the worker takes {ids} from the job and goes to the database ({at}). ' +
      '{n, plural, one {Does} other {Do}} {routes} check that the caller may use that record?',
    'zh-CN': '安全：worker 从任务中取出 {ids} 并访问数据库（{at}）。{routes} 是否校验了调用者有权使用该记录？',
  },
  'checklist.owner.file': { en: '{file} ({owners})', 'zh-CN': '{file}（{owners}）' },
  'checklist.owner.several': {
    en: 'Owner: the chain spans {owned}. Have {n, plural, =2 {both} other {all}} seen it?',
    'zh-CN': '负责人：此链路涉及 {owned}。各方都看过了吗？',
  },
  'checklist.owner.none': {
    en: 'Owner: CODEOWNERS names nobody for {handler}. Who is called when it fails?',
    'zh-CN': '负责人：CODEOWNERS 没有为 {handler} 指定负责人。它出故障时找谁？',
  },

  'checklist.verify.tested': { en: '{step} The handler is already under test in {tests}.', 'zh-CN': '{step}{tests} 已在测试该处理函数。' },
  'checklist.verify.untested': { en: '{step} No test imports {handler} yet.', 'zh-CN': '{step}目前没有测试导入 {handler}。' },
  'checklist.verify.throwOnce': {
    en: 'Make {step} throw once, and expect {call} to take effect once.',
    'zh-CN': '让 {step} 抛出一次异常，确认 {call} 只生效一次。',
  },
  'checklist.verify.twice': {
    en: 'Deliver the same job twice, and count how often {call} takes effect.',
    'zh-CN': '将同一任务投递两次，统计 {call} 生效的次数。',
  },
  'checklist.verify.oldPayload': {
    en: 'Run {payload}, the old payload, through the new worker.',
    'zh-CN': '用新 worker 处理旧载荷 {payload}。',
  },
  'checklist.verify.payloadOf': {
    en: 'Run {payload}, as {at} sends it, through the worker.',
    'zh-CN': '用 worker 处理 {at} 发送的载荷 {payload}。',
  },
  'checklist.verify.fails': { en: 'Make {call} throw, and expect the job to fail.', 'zh-CN': '让 {call} 抛出异常，确认任务被标记为失败。' },
  'checklist.verify.variable': {
    en: 'Start {process} from {deployment}, and run a job that reads {name}.',
    'zh-CN': '按 {deployment} 启动 {process}，并运行一个会读取 {name} 的任务。',
  },
  'checklist.verify.switch': {
    en: 'Run a job with {name} as it is deployed, and see whether {call} happens.',
    'zh-CN': '在 {name} 取部署值的情况下运行任务，观察 {call} 是否执行。',
  },
  'checklist.verify.again': {
    en: 'Let a job finish, enqueue the same {key} again, and expect it to run.',
    'zh-CN': '等一个任务结束后，用相同的 {key} 再次入队，确认它会执行。',
  },
  'checklist.verify.againFailed': {
    en: 'Make a job fail on every try, enqueue the same {key} again, and expect it to run.',
    'zh-CN': '让一个任务的每次尝试都失败，再用相同的 {key} 入队，确认它会执行。',
  },
  'checklist.verify.edited': {
    en: 'Run {job} through the worker, so that it reaches {edited}.',
    'zh-CN': '用 worker 处理 {job}，使其执行到 {edited}。',
  },

  'checklist.open.producer': { en: '{places} may also feed this queue.', 'zh-CN': '{places} 也可能向此队列添加任务。' },
  'checklist.open.consumer': { en: '{places} may also take jobs from this queue.', 'zh-CN': '{places} 也可能处理此队列的任务。' },
  'checklist.open.noWorker': {
    en: 'No worker was found for the job that {at} enqueues, so its side is not checked.',
    'zh-CN': '未找到处理 {at} 所入队任务的 worker，因此没有检查 worker 一侧。',
  },
  'checklist.open.payload': {
    en: 'The payload of {places} could not be followed in full, so it is not held against what the worker reads.',
    'zh-CN': '无法完整追踪 {places} 的载荷，因此没有与 worker 读取的字段比对。',
  },
  'checklist.open.note': { en: 'Open note: "{title}" ({at}).', 'zh-CN': '未解决的笔记：“{title}”（{at}）。' },

  'checklist.cli.about': { en: 'write the review checklist as Markdown', 'zh-CN': '生成 Markdown 格式的审查清单' },
  'checklist.cli.since': {
    en: 'only the chains that changed since this branch, tag or commit, uncommitted changes included',
    'zh-CN': '只包含自该分支、标签或提交以来有改动的链路（含未提交的改动）',
  },
  'checklist.cli.chain': {
    en: 'only this chain, by id, queue or job; may be repeated',
    'zh-CN': '只包含该链路（ID、队列名或任务名）；可重复指定',
  },
  'checklist.cli.out': { en: 'write to this file, and keep its ticks', 'zh-CN': '写入该文件，并保留其中已勾选的项' },
  'checklist.cli.linkBase': {
    en: 'start links with this address, such as https://HOST/OWNER/REPO/blob/BRANCH',
    'zh-CN': '链接以该地址开头，例如 https://HOST/OWNER/REPO/blob/BRANCH',
  },
  'checklist.badLinkBase': {
    en: '`{url}` is no web address. Give one that starts with https://.',
    'zh-CN': '`{url}` 不是网址。请提供以 https:// 开头的地址。',
  },
  'checklist.notOurs': {
    en: '`{file}` is not a Jobtrail checklist, so it is left as it is. Choose another file, or delete this one.',
    'zh-CN': '`{file}` 不是 Jobtrail 审查清单，因此未作改动。请选择其他文件，或先删除它。',
  },
  'checklist.unwritable': {
    en: 'The checklist could not be written to `{file}`: {cause}',
    'zh-CN': '无法将审查清单写入 `{file}`：{cause}',
  },

  'git.unavailable': {
    en: 'git could not be started ({cause}). Install it to compare with a commit.',
    'zh-CN': '无法启动 git（{cause}）。与提交比较需要先安装 git。',
  },
  'git.noRepository': {
    en: '`{folder}` is not in a git repository, so there is no commit to compare with.',
    'zh-CN': '`{folder}` 不在 git 仓库中，没有可比较的提交。',
  },
  'git.badRef': {
    en: '`{ref}` cannot be the name of a commit. Give a branch, a tag or a hash.',
    'zh-CN': '`{ref}` 不是有效的提交名称。请提供分支、标签或哈希。',
  },
  'git.unknownRef': {
    en: 'git knows no commit `{ref}`. Check the name; in a shallow clone, fetch it first.',
    'zh-CN': 'git 找不到提交 `{ref}`。请检查名称；如果是浅克隆，请先获取该提交。',
  },
  'git.failed': { en: 'git failed: {cause}', 'zh-CN': 'git 执行失败：{cause}' },
} satisfies Catalogue;
