import type { Catalogue } from './catalogue';

export const records = {
  'record.empty': { en: 'There is no job record: the input is empty.', 'zh-CN': '没有任务记录：输入为空。' },
  'record.notJson': {
    en:
      'This is not JSON, a table of psql or a hash of redis-cli. Give JSON.stringify(job), or the output of ' +
      '`psql -c "select * from pgboss.job"` or `redis-cli HGETALL bull:QUEUE:ID`.',
    'zh-CN':
      '这不是 JSON、psql 的表格或 redis-cli 的哈希。请提供 JSON.stringify(job)，或 `psql -c "select * from pgboss.job"`、`redis-cli HGETALL bull:QUEUE:ID` 的输出。',
  },
  'record.badJson': {
    en: 'The JSON has a fault at line {line}, column {column}. Copy the record again, unchanged.',
    'zh-CN': 'JSON 在第 {line} 行第 {column} 列有错误。请原样重新复制记录。',
  },
  'record.cutOff': { en: 'The JSON ends too early. Copy the whole record.', 'zh-CN': 'JSON 不完整。请复制整条记录。' },
  'record.inspected': {
    en: 'The keys have no quotes, as in the output of console.log. Print the job with JSON.stringify.',
    'zh-CN': '键名没有引号，像是 console.log 的输出。请用 JSON.stringify 打印任务。',
  },
  'record.notAnObject': { en: 'This is a single value, and a job record is an object.', 'zh-CN': '这是单个值，而任务记录应是对象。' },
  'record.unknownShape': {
    en:
      '{n, plural, =0 {An empty object} other {An object with {fields}}} is no record of BullMQ, Bull, pg-boss, Graphile ' +
      'Worker, SQS, AMQP or Kafka. Give the whole job, not only its payload.',
    'zh-CN':
      '{n, plural, =0 {空对象} other {含有 {fields} 的对象}}不是 BullMQ、Bull、pg-boss、Graphile Worker、SQS、AMQP 或 Kafka 的记录。请提供完整的任务，而不只是载荷。',
  },
  'record.tooLarge': {
    en: 'The records are larger than {megabytes} MB. Export fewer of them.',
    'zh-CN': '记录超过 {megabytes} MB。请减少导出的数量。',
  },
  'record.fileUnreadable': { en: '{path} cannot be read ({cause}).', 'zh-CN': '无法读取 {path}（{cause}）。' },

  'explain.cli.about': { en: 'hold job records against the code, and suggest a verdict', 'zh-CN': '将任务记录与代码对照，并给出建议结论' },
  'explain.cli.file': {
    en: 'one record, an array, JSON Lines, or a stack trace or log line; - is standard input',
    'zh-CN': '单条记录、数组、JSON Lines，或堆栈、日志行；- 表示标准输入',
  },
  'explain.cli.chain': { en: 'the chain to take where a record fits several', 'zh-CN': '记录符合多条链路时，选用此链路' },
  'explain.tab': { en: 'Job Record', 'zh-CN': '任务记录' },
  'explain.working': { en: 'Explaining the job record', 'zh-CN': '正在解读任务记录' },
  'explain.nothingAtHand': {
    en: 'There is no job record in the selection, the open file or the clipboard. Copy a job as JSON, or its stack trace, and run the command again.',
    'zh-CN': '选区、当前文件和剪贴板中都没有任务记录。请复制任务的 JSON 或其堆栈后重新运行此命令。',
  },
  'explain.source': {
    en: '{source, select, selection {From the selection in {name}} file {From {name}} other {From the clipboard}}',
    'zh-CN': '{source, select, selection {来自 {name} 中的选区} file {来自 {name}} other {来自剪贴板}}',
  },
  'explain.refused': {
    en: '{source, select, selection {The selection in {name}} file {{name}} other {The clipboard}}: {reason}',
    'zh-CN': '{source, select, selection {{name} 中的选区} file {{name}} other {剪贴板}}：{reason}',
  },
  'explain.file': { en: 'File in notes', 'zh-CN': '记入笔记' },
  'explain.filed': { en: 'Filed', 'zh-CN': '已记入' },
  'explain.reproduce': { en: 'Generate reproduction', 'zh-CN': '生成复现脚本' },
  'explain.moreGroups': {
    en: '{n, plural, one {# smaller group is} other {# smaller groups are}} not shown. `jobtrail explain` lists them all.',
    'zh-CN': '另有 {n} 个较小的分组未显示。`jobtrail explain` 会全部列出。',
  },
  'explain.unreadable': { en: '{n, plural, one {# entry} other {# entries}} could not be read', 'zh-CN': '{n} 条内容无法读取' },
  'explain.unreadableAt': { en: 'Entry {at}: {reason}', 'zh-CN': '第 {at} 条：{reason}' },
  'explain.one': { en: 'A {library} job, {state}.', 'zh-CN': '{library} 任务，{state}。' },
  'explain.oneWithId': { en: '{library} job {ids}, {state}.', 'zh-CN': '{library} 任务 {ids}，{state}。' },
  'explain.many': {
    en: '{n} {library} jobs that are alike. The first is shown, {state}.',
    'zh-CN': '{n} 个相似的 {library} 任务。以下是第一个，{state}。',
  },
  'explain.manyWithIds': {
    en: '{n} {library} jobs that are alike: {ids}. The first is shown, {state}.',
    'zh-CN': '{n} 个相似的 {library} 任务：{ids}。以下是第一个，{state}。',
  },
  'explain.state.failed': {
    en: 'failed{n, plural, =0 {} one { after # try} other { after # tries}}',
    'zh-CN': '{n, plural, =0 {已} other {尝试 # 次后}}失败',
  },
  'explain.state.retrying': {
    en: 'due for a retry{n, plural, =0 {} one { after # try} other { after # tries}}',
    'zh-CN': '{n, plural, =0 {} other {已尝试 # 次，}}等待重试',
  },
  'explain.state.completed': { en: 'completed', 'zh-CN': '已完成' },
  'explain.state.waiting': { en: 'not started yet', 'zh-CN': '尚未开始' },
  'explain.state.unknown': {
    en: '{n, plural, =0 {} one {tried once, } other {tried # times, }}outcome not recorded',
    'zh-CN': '{n, plural, =0 {} other {已尝试 # 次，}}未记录结果',
  },
  'explain.several': { en: 'It fits {n} chains', 'zh-CN': '符合 {n} 条链路' },
  'explain.severalHint': {
    en: 'The record does not tell them apart. Choose one to compare it with.',
    'zh-CN': '记录无法区分它们。请选择一条进行对照。',
  },
  'explain.noChain': { en: 'No chain fits', 'zh-CN': '没有符合的链路' },
  'explain.noChainHint': {
    en: 'No scanned code has this library, queue and job. Scan the folders of both producer and worker, and look at the unresolved sites.',
    'zh-CN': '已扫描的代码中没有这个库、队列和任务。请同时扫描生产者和 worker 所在的文件夹，并查看未解析的位置。',
  },
  'explain.payload': { en: 'Payload', 'zh-CN': '载荷' },
  'explain.noPayload': { en: 'The record holds no payload, so its fields cannot be compared.', 'zh-CN': '记录中没有载荷，无法对照字段。' },
  'explain.masked': { en: 'Masked: {fields}.', 'zh-CN': '已遮盖：{fields}。' },
  'explain.gap.missing': {
    en: '{field} is missing, and the handler reads it at {at}.',
    'zh-CN': '缺少 {field}，而处理函数在 {at} 读取它。',
  },
  'explain.gap.type': {
    en: '{field} is of type {found}, and the handler takes it as {expected} at {at}.',
    'zh-CN': '{field} 的类型是 {found}，而处理函数在 {at} 将它当作 {expected} 使用。',
  },
  'explain.noGap': { en: 'It has every field that the handler is known to need.', 'zh-CN': '已知处理函数需要的字段都在。' },
  'explain.noReads': { en: 'No read of a field was found in the handler.', 'zh-CN': '未在处理函数中找到对字段的读取。' },
  'explain.producers': { en: 'Producers', 'zh-CN': '生产者' },
  'explain.noProducer': { en: 'No producer of this job is in the scanned code.', 'zh-CN': '已扫描的代码中没有此任务的生产者。' },
  'explain.producer.likely': { en: '{producer} could have sent it.', 'zh-CN': '{producer} 可能发送了它。' },
  'explain.producer.otherRetry': {
    en: '{producer} sends such a payload, but with other retry options.',
    'zh-CN': '{producer} 会发送这样的载荷，但重试选项不同。',
  },
  'explain.producer.unsent': {
    en: '{producer} could have sent it only with {fields} undefined.',
    'zh-CN': '只有 {fields} 为 undefined 时，{producer} 才可能发送它。',
  },
  'explain.producer.sends': { en: 'Not {producer}: it always sends {field}.', 'zh-CN': '不是 {producer}：它总会发送 {field}。' },
  'explain.producer.omits': { en: 'Not {producer}: it never sends {field}.', 'zh-CN': '不是 {producer}：它从不发送 {field}。' },
  'explain.producer.differs': {
    en: 'Not {producer}: its {field} has another value or type.',
    'zh-CN': '不是 {producer}：它的 {field} 取值或类型不同。',
  },
  'explain.retries': { en: 'Retries', 'zh-CN': '重试' },
  'explain.retry.stored': { en: 'Stored: {options}.', 'zh-CN': '记录中：{options}。' },
  'explain.retry.code': { en: 'In the code: {options} ({where}).', 'zh-CN': '代码中：{options}（{where}）。' },
  'explain.retry.setAt': { en: '{origin}, {at}', 'zh-CN': '{origin}，{at}' },
  'explain.retry.differs': {
    en: 'They differ: another version of the code enqueued the job, or a variable overrides the options.',
    'zh-CN': '两者不一致：任务由其他版本的代码入队，或选项被环境变量覆盖。',
  },
  'explain.times': { en: 'Times', 'zh-CN': '时间' },
  'explain.time.enqueued': { en: 'Enqueued at {at}.', 'zh-CN': '入队于 {at}。' },
  'explain.time.started': {
    en: '{n, plural, =0 {A try} one {The try} other {The latest try}} started after {after}.',
    'zh-CN': '入队 {after} 后，{n, plural, =0 {} =1 {} other {最近一次}}尝试开始。',
  },
  'explain.time.failed': { en: 'Failed for good after {after}.', 'zh-CN': '入队 {after} 后最终失败。' },
  'explain.time.completed': { en: 'Completed after {after}.', 'zh-CN': '入队 {after} 后完成。' },
  'explain.time.ended': { en: 'Ended after {after}.', 'zh-CN': '入队 {after} 后结束。' },
  'explain.time.next': { en: 'The next try is due after {after}.', 'zh-CN': '下一次尝试在入队 {after} 后。' },
  'explain.errors': { en: 'Errors', 'zh-CN': '错误' },
  'explain.try': { en: 'Try {first}: {error}', 'zh-CN': '第 {first} 次尝试：{error}' },
  'explain.tries': { en: 'Tries {first} to {last}: {error}', 'zh-CN': '第 {first} 至 {last} 次尝试：{error}' },
  'explain.causedBy': { en: '↳ caused by {error}', 'zh-CN': '↳ 起因：{error}' },
  'explain.thrownIn': { en: '↳ in {frame}', 'zh-CN': '↳ 位于 {frame}' },
  'explain.calledBy': { en: '↳ called by {frame}', 'zh-CN': '↳ 调用方 {frame}' },
  'explain.compiled': { en: '{name} (built from {path}; the line is unknown)', 'zh-CN': '{name}（由 {path} 构建而来，行号未知）' },
  'explain.thrownIf': {
    en: '↳ thrown at {at}{known, select, yes { if {condition}} other {}}',
    'zh-CN': '↳ {known, select, yes {当 {condition} 时} other {}}在 {at} 抛出',
  },
  'explain.exits': {
    en: 'It can complete without its effect in {n, plural, one {one way} other {# ways, the likeliest first}}',
    'zh-CN': '它有 {n} 种不产生副作用就完成的情形（按可能性排序）',
  },
  'explain.exit': {
    en: '{n}. {kind, select, failure {{condition} fails, and the error goes no further} other {{condition}}} ({at}){noted, select, yes {: {notes}} other {}}',
    'zh-CN':
      '{n}. {kind, select, failure {{condition} 失败，且错误没有继续抛出} other {{condition}}}（{at}）{noted, select, yes {：{notes}} other {}}',
  },
  'explain.notFollowed': { en: 'Not followed', 'zh-CN': '未追踪的调用' },
  'explain.exit.byDefault': { en: 'it holds while {names} is unset', 'zh-CN': '未设置 {names} 时即成立' },
  'explain.exit.deployed': { en: '{name} is {value} in {deployment}', 'zh-CN': '{deployment} 中 {name} 为 {value}' },
  'explain.undecidedExits': {
    en: 'The record does not say which way it went. If the effect is missing, check them in that order.',
    'zh-CN': '记录没有说明属于哪种情形。如果副作用没有发生，请按上述顺序排查。',
  },
  'explain.logged': {
    en: '{n, plural, one {An error} other {# errors that are alike,}} from a log, matched by frames, text and names.',
    'zh-CN': '日志中的 {n} 条错误，依据堆栈帧、文本和名称匹配。',
  },
  'explain.noChainForLog': {
    en: 'No worker runs its frames or throws its text, and it names no queue or job. Give the whole stack trace, or the stored job.',
    'zh-CN': '没有 worker 执行这些堆栈帧或抛出该文本，其中也没有队列名或任务名。请提供完整的堆栈，或任务记录。',
  },
  'explain.effects': { en: 'Effects before the error', 'zh-CN': '出错之前的副作用' },
  'explain.repeated': {
    en: '{call} {does} before the error, so it ran again on a retry.',
    'zh-CN': '{call} 在出错之前{does}，因此重试时再次执行。',
  },
  'explain.ranBefore': { en: '{call} {does} before the error.', 'zh-CN': '{call} 在出错之前{does}。' },
  'explain.verdict': { en: 'Suggested verdict: {verdict}', 'zh-CN': '建议结论：{verdict}' },
  'explain.noVerdict': { en: 'No verdict to suggest', 'zh-CN': '没有可建议的结论' },
  'explain.undecided': {
    en: 'The error points at neither payload, config, retries nor another service. A reproduction may show more.',
    'zh-CN': '错误未指向载荷、配置、重试或其他服务。复现或许能提供更多线索。',
  },
  'explain.undecidedNoError': {
    en: 'The record holds no error, and nothing in it is at odds with the code.',
    'zh-CN': '记录中没有错误，也没有与代码矛盾之处。',
  },
  'explain.lookAt': { en: 'Start at {at}.', 'zh-CN': '请从 {at} 查起。' },
  'explain.finding': { en: '{rule} at {at}: {text}', 'zh-CN': '{rule}，位于 {at}：{text}' },
  'explain.cause.field': {
    en: 'The payload does not have {names} as the handler needs it. No retry can mend that: change the producer, or let the handler accept it.',
    'zh-CN': '载荷中的 {names} 不符合处理函数的要求，重试无济于事。请修改生产者，或让处理函数兼容。',
  },
  'explain.cause.rejected': {
    en: 'The payload was rejected before any work began. Compare it with what the handler parses.',
    'zh-CN': '载荷在开始处理之前就被拒绝。请将它与处理函数的解析规则对照。',
  },
  'explain.cause.variable-missing': {
    en: "The handler needs {names}, which a deployment does not give the worker. Set it for the worker's process.",
    'zh-CN': '处理函数需要 {names}，但有部署未将它提供给 worker。请为 worker 进程设置。',
  },
  'explain.cause.variable-named': {
    en: "The error names {names}, which the handler reads. Check its value in the worker's process.",
    'zh-CN': '错误提到了处理函数读取的 {names}。请检查它在 worker 进程中的值。',
  },
  'explain.cause.variable-unset': {
    en: "An address was made from an unset value. Check {names} in the worker's process.",
    'zh-CN': '地址由未设置的值拼成。请检查 worker 进程中的 {names}。',
  },
  'explain.cause.credential': {
    en: "A service refused the worker's login. Check {n, plural, =0 {its credentials} other {{names}}} in the worker's process.",
    'zh-CN': '有服务拒绝了 worker 的登录。请检查 worker 进程中的{n, plural, =0 {凭据} other { {names}}}。',
  },
  'explain.cause.unshared-file': {
    en: 'The worker does not find a file, and the request writes {names} to its own disk. Share the volume, or use a common store.',
    'zh-CN': 'worker 找不到文件，而请求将 {names} 写在自己的磁盘上。请共享挂载卷，或改用公共存储。',
  },
  'explain.cause.file-in-payload': {
    en: "The worker does not find the file that the payload's {names} names. It may be on the producer's disk only, or be removed already. Share the volume, or use a common store.",
    'zh-CN': 'worker 找不到载荷中 {names} 所指的文件。它可能只在生产者的磁盘上，或已被删除。请共享挂载卷，或改用公共存储。',
  },
  'explain.cause.file-missing': {
    en: 'The worker does not find a file, and a request starts this job. If the request wrote that file, check that both processes see the same disk.',
    'zh-CN': 'worker 找不到文件，而此任务由请求触发。如果该文件是请求写入的，请确认两个进程使用同一块磁盘。',
  },
  'explain.cause.switched-off': {
    en: "The work is skipped unless {names} is set. Check it in the worker's process.",
    'zh-CN': '未设置 {names} 时，该工作会被跳过。请在 worker 进程中检查。',
  },
  'explain.cause.own-effect': {
    en: 'A retry failed on what an earlier try left behind through {names}, so the retries could never succeed. Make that step safe to repeat.',
    'zh-CN': '重试因之前的尝试通过 {names} 留下的结果而失败，因此永远无法成功。请让这一步可以安全地重复执行。',
  },
  'explain.cause.duplicate': {
    en: 'A retry failed because something exists already, perhaps from an earlier try. Make that step safe to repeat.',
    'zh-CN': '重试因某项内容已存在而失败，它可能来自之前的尝试。请让这一步可以安全地重复执行。',
  },
  'explain.cause.repeated': {
    en: 'The job completed, but its retries ran {names} more than once. Record the effect, or give it an idempotency key.',
    'zh-CN': '任务已完成，但重试使 {names} 执行了多次。请记录该副作用，或为它加上幂等键。',
  },
  'explain.cause.stalled': {
    en: "The worker lost the job's lock: it died, or blocked its event loop. Look for restarts and long synchronous work.",
    'zh-CN': 'worker 丢失了任务锁：进程退出或事件循环被阻塞。请排查重启和耗时的同步操作。',
  },
  'explain.cause.time-limit': {
    en: "A wrapper's time limit failed the job. The timer does not stop the handler, so it may have gone on and had its effects, even beside a retry. Check what it did before you run the job again.",
    'zh-CN':
      '外层代码的时间限制使任务失败。该定时器不会终止处理函数，因此它可能仍继续运行并产生了副作用，甚至与重试同时进行。再次运行该任务前，请先确认它已经做了什么。',
  },
  'explain.cause.no-second-chance': {
    en: 'The error looks temporary, and the job had no later try to outlast it. Give it several attempts and a backoff.',
    'zh-CN': '错误看起来是暂时的，但任务没有稍后重试的机会。请设置多次尝试和退避。',
  },
  'explain.cause.no-consumer': {
    en: 'No handler takes this job. Register one, or check the name on both ends.',
    'zh-CN': '没有处理函数接收此任务。请注册一个，或检查两端的名称。',
  },
  'explain.cause.remote': {
    en:
      '{n, plural, =0 {Another service} other {The service behind {names}}} refused the call or could not be reached. Compare ' +
      'what is sent with what it takes.',
    'zh-CN': '{n, plural, =0 {其他服务} other {{names} 调用的服务}}拒绝了请求或无法访问。请对照发送的内容与它接受的内容。',
  },

  'repro.cli.about': {
    en: "write a file that runs one chain's handler; Jobtrail does not run it",
    'zh-CN': '生成运行某条链路处理函数的文件；Jobtrail 不会运行它',
  },
  'repro.cli.chain': { en: "a chain's id, or its queue or job name", 'zh-CN': '链路 ID，或其队列名、任务名' },
  'repro.cli.out': { en: 'the JavaScript or TypeScript file to write', 'zh-CN': '要写入的 JavaScript 或 TypeScript 文件' },
  'repro.cli.record': { en: 'take the payload from this job record', 'zh-CN': '从此任务记录中取载荷' },
  'repro.pickChain': { en: 'Which chain should be reproduced?', 'zh-CN': '要复现哪条链路？' },
  'repro.unknownChain': {
    en: 'There is no chain {name}. `jobtrail scan` lists the chains.',
    'zh-CN': '没有名为 {name} 的链路。`jobtrail scan` 可列出所有链路。',
  },
  'repro.ambiguousChain': { en: '{name} fits {ids}. Give one of these ids.', 'zh-CN': '{name} 对应 {ids}。请指定其中一个 ID。' },
  'repro.otherRecord': {
    en: 'No record in {path} fits {id}. `jobtrail explain` names their chains.',
    'zh-CN': '{path} 中没有符合 {id} 的记录。`jobtrail explain` 可给出它们所属的链路。',
  },
  'repro.noConsumer': {
    en: "{chain} has no handler in the scanned code, so there is nothing to run. Scan the worker's folder too.",
    'zh-CN': '已扫描的代码中没有 {chain} 的处理函数，因此无可运行。请同时扫描 worker 所在的文件夹。',
  },
  'repro.badExtension': {
    en: '{path} could not be run. Let its name end in .ts, .mts, .cts, .js, .mjs or .cjs.',
    'zh-CN': '{path} 将无法运行。文件名请以 .ts、.mts、.cts、.js、.mjs 或 .cjs 结尾。',
  },
  'repro.notReplaceable': {
    en: '{path} exists and is not an unedited reproduction, so it was left alone. Choose another name, or remove it.',
    'zh-CN': '{path} 已存在且不是未经修改的复现脚本，因此未作改动。请换个名字或先删除它。',
  },
  'repro.unwritable': { en: '{path} cannot be written ({cause}).', 'zh-CN': '无法写入 {path}（{cause}）。' },
  'repro.written': {
    en: 'Wrote {path}. It causes real effects: read its first lines before you run it.',
    'zh-CN': '已写入 {path}。它会产生真实的副作用：运行前请先阅读文件开头。',
  },
  'repro.title': {
    en: '{chain} ({library}), run through its real handler: {handler}.',
    'zh-CN': '{chain}（{library}），通过真实的处理函数运行：{handler}。',
  },
  'repro.otherHandlers': { en: 'Not run: {others}.', 'zh-CN': '不会运行：{others}。' },
  'repro.flags': {
    en: '--twice delivers the job again, to test idempotency. Waits between tries are skipped unless you give --real-waits.',
    'zh-CN': '--twice 会再投递一次任务，用于测试幂等性。除非加上 --real-waits，否则跳过重试之间的等待。',
  },
  'repro.status': {
    en: 'The exit status is 0 if the job completes, 1 if it fails, and 2 if it could not be run.',
    'zh-CN': '任务完成时退出码为 0，失败时为 1，无法运行时为 2。',
  },
  'repro.throughRedis': {
    en: 'The job goes through a throw-away queue on the Redis at 127.0.0.1, on the port REPRO_REDIS_PORT or else 6379.',
    'zh-CN': '任务经由 127.0.0.1 上 Redis 的一次性队列，端口取 REPRO_REDIS_PORT，默认为 6379。',
  },
  'repro.direct': {
    en: "No broker is used: the handler is called with the library's job shape, after a JSON round trip.",
    'zh-CN': '不使用消息代理：载荷经 JSON 往返后，按该库的任务结构直接调用处理函数。',
  },
  'repro.effects': {
    en: 'A run has REAL EFFECTS, on every try and wherever your variables point. Watch for these, in this order:',
    'zh-CN': '运行会产生真实的副作用，每次尝试都会发生，作用于环境变量所指向的位置。请依次留意：',
  },
  'repro.alsoReads': { en: '- It also {reads}.', 'zh-CN': '- 此外还会{reads}。' },
  'repro.noEffects': {
    en: 'No side effect was found, but the real handler runs: whatever it does really happens.',
    'zh-CN': '未发现副作用，但运行的是真实的处理函数：它做的一切都会真实发生。',
  },
  'repro.effect': { en: '- {call} {does}', 'zh-CN': '- {call} {does}' },
  'repro.possibleEffect': { en: '- {call} {does}, if that call is the one taken', 'zh-CN': '- {call} {does}（若实际走到该调用）' },
  'repro.startsWorker': {
    en: '{path} also registers the worker. Importing it may start that worker on your real queues.',
    'zh-CN': '{path} 同时注册了 worker。导入它可能会在真实队列上启动该 worker。',
  },
  'repro.payloadFromRecord': { en: 'The payload of the job record.', 'zh-CN': '任务记录中的载荷。' },
  'repro.payloadFromReads': {
    en: 'The fields that the handler reads, with stand-ins. Put in values that exist in your data.',
    'zh-CN': '处理函数读取的字段，值为占位符。请填入你的数据中真实存在的值。',
  },
  'repro.masked': {
    en: '{field} was masked. Put in a test value if the handler needs one.',
    'zh-CN': '{field} 已被遮盖。如果处理函数需要，请填入测试值。',
  },
  'repro.retry': { en: 'In the code: {policy}.', 'zh-CN': '代码中：{policy}。' },
  'repro.retryAssumed': {
    en: 'The code gives no fixed number of tries, so this run makes at most {n}.',
    'zh-CN': '代码没有固定的尝试次数，因此本次最多尝试 {n} 次。',
  },
  'repro.variables': { en: "Set these as the worker's process has them.", 'zh-CN': '请按 worker 进程中的取值设置这些变量。' },
  'repro.optionalVariables': { en: 'These are read too, with a default or a guard:', 'zh-CN': '以下变量也会被读取，但有默认值或判断：' },
  'repro.variable.missing': {
    en: 'read at {at}; not given to the worker in {deployments}, so leave it unset to run as deployed',
    'zh-CN': '在 {at} 读取；{deployments} 未将它提供给 worker，不设置即与部署环境一致',
  },
  'repro.variable.workerOnly': { en: 'read at {at}; worker only: {reason}', 'zh-CN': '在 {at} 读取；仅供 worker：{reason}' },
  'repro.variable.required': { en: 'read at {at}; it has no default', 'zh-CN': '在 {at} 读取；没有默认值' },
  'repro.variable.optional': { en: 'read at {at}; optional', 'zh-CN': '在 {at} 读取；可选' },
  'repro.supplyHandler': {
    en: '{handler} is not exported, so it cannot be imported. Export it by name and generate this file again, or paste the function here.',
    'zh-CN': '{handler} 未导出，无法导入。请将它具名导出后重新生成本文件，或将该函数粘贴到此处。',
  },
  'repro.closesOver': { en: 'It also needs {names} from the code around it.', 'zh-CN': '它还需要外层代码中的 {names}。' },
  'repro.supplyArguments': {
    en: 'The constructor of {name} takes these. Replace each TO_SUPPLY with the real object or a fake.',
    'zh-CN': '{name} 的构造函数需要以下参数。请将每个 TO_SUPPLY 换成真实对象或替身。',
  },
  'repro.runner': { en: 'Nothing below needs editing.', 'zh-CN': '以下内容无需修改。' },
  'repro.run.noExport': { en: '{file} does not export {name}', 'zh-CN': '{file} 没有导出 {name}' },
  'repro.run.supply': {
    en: 'first supply {names} in the function supplies() of this file',
    'zh-CN': '请先在本文件的 supplies() 函数中提供 {names}',
  },
  'repro.run.noRedis': {
    en: 'no Redis answers at 127.0.0.1:{port}. Start one, or set REPRO_REDIS_PORT',
    'zh-CN': '127.0.0.1:{port} 上没有 Redis 响应。请启动 Redis，或设置 REPRO_REDIS_PORT',
  },
  'repro.run.notRun': { en: 'The job was not run: {error}', 'zh-CN': '任务未运行：{error}' },
  'repro.run.set': { en: 'variable {name}: set', 'zh-CN': '变量 {name}：已设置' },
  'repro.run.unset': { en: 'variable {name}: NOT SET', 'zh-CN': '变量 {name}：未设置' },
  'repro.run.enqueued': { en: 'enqueue: succeeded, in {queue}', 'zh-CN': '入队：成功，队列 {queue}' },
  'repro.run.serialised': { en: 'enqueue: succeeded, as {bytes} bytes of JSON', 'zh-CN': '入队：成功，JSON 共 {bytes} 字节' },
  'repro.run.completed': { en: 'try {n} of {of}: completed', 'zh-CN': '第 {n}/{of} 次尝试：完成' },
  'repro.run.failed': { en: 'try {n} of {of}: failed: {error}', 'zh-CN': '第 {n}/{of} 次尝试：失败：{error}' },
  'repro.run.waiting': { en: 'waiting {ms} ms', 'zh-CN': '等待 {ms} 毫秒' },
  'repro.run.skipping': { en: 'skipping a wait of {ms} ms', 'zh-CN': '跳过 {ms} 毫秒的等待' },
  'repro.run.again': { en: 'delivering the same job again', 'zh-CN': '再次投递同一任务' },
  'repro.run.jobCompleted': { en: 'job: completed', 'zh-CN': '任务：完成' },
  'repro.run.jobFailed': { en: 'job: failed', 'zh-CN': '任务：失败' },
} satisfies Catalogue;
