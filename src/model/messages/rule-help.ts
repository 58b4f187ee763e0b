import type { Catalogue } from './catalogue';

/** What each rule means and what to do about it, for readers who see a finding outside the editor. */
export const ruleHelp = {
  'ruleHelp.text': {
    en: '{about}\n\n{remedy}\n\nTo accept one finding, put `// jobtrail-ignore {rule}` and a reason above it.',
    'zh-CN': '{about}\n\n{remedy}\n\n如需接受某个问题，请在其上方写 `// jobtrail-ignore {rule}` 及原因。',
  },

  'ruleAbout.no-consumer': {
    en: 'Jobs are enqueued under a name that no worker in the scanned folders listens on, so they wait for ever.',
    'zh-CN': '任务入队所用的名称没有任何被扫描到的 worker 监听，因此会一直等待。',
  },
  'ruleRemedy.no-consumer': {
    en: 'Use one constant for the name at both ends. If the worker is in another repository, list the queue under `servedElsewhere`.',
    'zh-CN': '让两端使用同一个名称常量。如果 worker 在其他仓库，请把队列列入 `servedElsewhere`。',
  },

  'ruleAbout.no-producer': {
    en: 'A worker listens on a name that nothing in the scanned folders enqueues or schedules.',
    'zh-CN': 'worker 监听的名称没有被任何扫描到的代码入队或调度。',
  },
  'ruleRemedy.no-producer': {
    en: 'Add the producer or remove the worker. If the producer is in another repository, list the queue under `fedElsewhere`.',
    'zh-CN': '请添加生产者或删除该 worker。如果生产者在其他仓库，请把队列列入 `fedElsewhere`。',
  },

  'ruleAbout.unhandled-job-name': {
    en: 'The workers of this queue pick a handler by the name of the job, and none has one for this name.',
    'zh-CN': '此队列的 worker 按任务名称选择处理函数，但没有任何一个处理此名称。',
  },
  'ruleRemedy.unhandled-job-name': { en: 'Correct the name, or add a handler for it.', 'zh-CN': '请更正名称，或为它添加处理函数。' },

  'ruleAbout.prefix-mismatch': {
    en: 'Producer and worker use the same queue name under different prefixes or schemas, so the worker never sees the jobs.',
    'zh-CN': '生产者和 worker 的队列名称相同，但前缀或 schema 不同，worker 永远收不到任务。',
  },
  'ruleRemedy.prefix-mismatch': { en: 'Give both ends the same prefix.', 'zh-CN': '请让两端使用相同的前缀。' },

  'ruleAbout.invalid-job-id': {
    en: 'The job id has a form that the library refuses, so the enqueue throws.',
    'zh-CN': '任务 ID 的形式会被库拒绝，入队时将抛出异常。',
  },
  'ruleRemedy.invalid-job-id': {
    en: 'Use a string that starts with a word and has no colon, such as `order-17`.',
    'zh-CN': '请使用以单词开头且不含冒号的字符串，例如 `order-17`。',
  },

  'ruleAbout.dedupe-key-constant': {
    en: 'Jobs with different payloads have one fixed key, so one of them shuts out or replaces the others.',
    'zh-CN': '载荷不同的任务使用同一个固定的去重键，其中一个会挡住或替换其他任务。',
  },
  'ruleRemedy.dedupe-key-constant': {
    en: 'Build the key from what tells the jobs apart.',
    'zh-CN': '请用能区分各个任务的内容来构造去重键。',
  },

  'ruleAbout.job-id-retained': {
    en: 'A finished job is kept under an id that a later job needs, so the later one is dropped.',
    'zh-CN': '已结束的任务仍占用着后续任务需要的 ID，后续任务会被丢弃。',
  },
  'ruleRemedy.job-id-retained': {
    en: 'Remove completed and failed jobs, or put a version into the id.',
    'zh-CN': '请删除已完成和已失败的任务，或在 ID 中加入版本。',
  },

  'ruleAbout.enqueue-in-transaction': {
    en: 'The job is enqueued before the transaction commits. The worker may not find its rows, and the job outlives a rollback.',
    'zh-CN': '任务在事务提交前入队。worker 可能读不到相关记录，且事务回滚后任务仍然存在。',
  },
  'ruleRemedy.enqueue-in-transaction': {
    en: 'Enqueue after the commit, or store the job in the same transaction.',
    'zh-CN': '请在提交之后入队，或把任务写入同一个事务。',
  },

  'ruleAbout.enqueue-not-awaited': {
    en: 'A request is answered before its job is stored, and a failure to store it is an unhandled rejection.',
    'zh-CN': '请求在任务存入之前就已返回，存入失败会成为未处理的 rejection。',
  },
  'ruleRemedy.enqueue-not-awaited': { en: 'Await the enqueue, or catch its failure.', 'zh-CN': '请 await 入队调用，或捕获其失败。' },

  'ruleAbout.payload-field-missing': {
    en: 'The handler needs a field of the payload that this producer never sends.',
    'zh-CN': '处理函数需要载荷中的某个字段，但此生产者从不发送它。',
  },
  'ruleRemedy.payload-field-missing': {
    en: 'Send the field, or let the handler cope without it.',
    'zh-CN': '请发送该字段，或让处理函数在缺少它时也能工作。',
  },

  'ruleAbout.payload-not-serializable': {
    en: 'A value such as a Date or a Map loses its type in JSON, and the handler uses it as what it was.',
    'zh-CN': 'Date、Map 等值经 JSON 序列化后会丢失类型，而处理函数仍按原类型使用它。',
  },
  'ruleRemedy.payload-not-serializable': {
    en: 'Send plain data, and convert it back in the handler.',
    'zh-CN': '请发送普通数据，并在处理函数中转换回来。',
  },

  'ruleAbout.secret-in-payload': {
    en: 'The payload holds a credential, which the broker stores and its dashboards show.',
    'zh-CN': '载荷中含有凭据，它会被消息代理存储并显示在管理界面中。',
  },
  'ruleRemedy.secret-in-payload': {
    en: 'Send an id, and look the credential up in the handler.',
    'zh-CN': '请只发送 ID，并在处理函数中查询凭据。',
  },

  'ruleAbout.worker-env-missing': {
    en: 'The handler needs an environment variable that a deployment gives to the web process and not to the worker.',
    'zh-CN': '处理函数需要某个环境变量，但部署配置只把它提供给了 web 进程，没有提供给 worker。',
  },
  'ruleRemedy.worker-env-missing': {
    en: 'Give the variable to the worker in that deployment.',
    'zh-CN': '请在该部署配置中为 worker 提供此变量。',
  },

  'ruleAbout.worker-switched-off': {
    en: 'With the value that the worker gets for a switch, the handler throws or does nothing.',
    'zh-CN': '按 worker 得到的开关值，处理函数会抛出异常或什么也不做。',
  },
  'ruleRemedy.worker-switched-off': {
    en: 'Set the switch for the worker, or put the enqueue behind the same switch.',
    'zh-CN': '请为 worker 设置该开关，或让入队也受同一开关控制。',
  },

  'ruleAbout.worker-volume-missing': {
    en: 'The handler uses a path on a volume that the web process mounts and the worker does not.',
    'zh-CN': '处理函数使用的路径位于 web 进程已挂载、而 worker 未挂载的卷上。',
  },
  'ruleRemedy.worker-volume-missing': {
    en: 'Mount the volume in the worker too, or keep the file in shared storage.',
    'zh-CN': '请为 worker 也挂载该卷，或把文件放到共享存储中。',
  },

  'ruleAbout.request-context-in-worker': {
    en: 'The handler reads state that only a request fills, so in the worker it is empty or stale.',
    'zh-CN': '处理函数读取了只有请求才会填充的状态，在 worker 中它为空或已过时。',
  },
  'ruleRemedy.request-context-in-worker': {
    en: 'Send the value in the payload, and fill the context from there.',
    'zh-CN': '请通过载荷发送该值，并用它填充上下文。',
  },

  'ruleAbout.worker-only-in-request': {
    en: 'A name that is marked `@worker-only` is read while a request is served.',
    'zh-CN': '标记为 `@worker-only` 的名称在处理请求时被读取。',
  },
  'ruleRemedy.worker-only-in-request': {
    en: 'Move that work into a job, or remove the mark.',
    'zh-CN': '请把该工作移入任务，或去掉标记。',
  },

  'ruleAbout.retry-without-idempotency': {
    en: 'The job is tried more than once, and a later try can repeat a payment, a message or a write.',
    'zh-CN': '任务会尝试多次，后续尝试可能重复支付、发送消息或写入。',
  },
  'ruleRemedy.retry-without-idempotency': {
    en: 'Pass an idempotency key or record that the effect is done. If repeating it is safe, mark it `@idempotent`.',
    'zh-CN': '请传入幂等键，或记录该副作用已完成。如果重复执行是安全的，请标记 `@idempotent`。',
  },

  'ruleAbout.effect-outside-step': {
    en: 'An effect stands outside the steps of a function that is replayed, so each replay repeats it.',
    'zh-CN': '副作用位于会被重放的函数的步骤之外，每次重放都会重复执行。',
  },
  'ruleRemedy.effect-outside-step': { en: 'Move the effect into `step.run`.', 'zh-CN': '请把该副作用移入 `step.run`。' },

  'ruleAbout.retry-without-backoff': {
    en: 'The tries follow one another with no wait, so a short outage uses them all up.',
    'zh-CN': '各次尝试之间没有等待，一次短暂故障就会耗尽所有尝试。',
  },
  'ruleRemedy.retry-without-backoff': { en: 'Set a backoff beside the number of tries.', 'zh-CN': '请在设置尝试次数的同时设置退避。' },

  'ruleAbout.retry-option-ignored': {
    en: 'A retry option stands where the library does not read it, or lacks another option that it needs.',
    'zh-CN': '重试选项写在了库不会读取的位置，或缺少它所依赖的其他选项。',
  },
  'ruleRemedy.retry-option-ignored': { en: 'Move or rename the option as the finding says.', 'zh-CN': '请按问题说明移动或重命名该选项。' },

  'ruleAbout.error-swallowed': {
    en: 'A catch around the main work ends normally, so a failed job counts as done and is not tried again.',
    'zh-CN': '包住主要工作的 catch 正常结束，失败的任务被当作已完成，不会重试。',
  },
  'ruleRemedy.error-swallowed': { en: 'Throw the error again after logging it.', 'zh-CN': '请在记录错误后重新抛出。' },

  'ruleAbout.unawaited-work': {
    en: 'The handler can return while its work still runs, so the job counts as done whatever becomes of that work.',
    'zh-CN': '处理函数可能在工作仍在进行时返回，无论该工作结果如何，任务都算已完成。',
  },
  'ruleRemedy.unawaited-work': {
    en: 'Await the work. For a list, use a loop or `Promise.all`.',
    'zh-CN': '请 await 该工作。处理列表时请使用循环或 `Promise.all`。',
  },

  'ruleAbout.done-never-called': {
    en: 'The library waits for the callback of the handler, and some path ends without calling it.',
    'zh-CN': '库会等待处理函数调用回调，但某条路径结束时没有调用它。',
  },
  'ruleRemedy.done-never-called': {
    en: 'Call it on every path, or drop the parameter and return a promise.',
    'zh-CN': '请在每条路径上调用它，或去掉该参数并返回 promise。',
  },

  'ruleAbout.ack-before-work': {
    en: 'The message is acknowledged before its work is done, so a crash or an error loses it.',
    'zh-CN': '消息在工作完成前就被确认，崩溃或出错会导致消息丢失。',
  },
  'ruleRemedy.ack-before-work': { en: 'Acknowledge after the work has been awaited.', 'zh-CN': '请在 await 工作完成之后再确认。' },

  'ruleAbout.poison-message-loop': {
    en: 'A failed message is put back with no limit, so one that always fails is delivered for ever.',
    'zh-CN': '失败的消息会被无限次放回，总是失败的消息将被永远重复投递。',
  },
  'ruleRemedy.poison-message-loop': {
    en: 'Count the deliveries, and send the message to a dead-letter queue after the last.',
    'zh-CN': '请统计投递次数，并在最后一次之后把消息送入死信队列。',
  },

  'ruleAbout.no-failure-path': {
    en: 'Nothing logs, listens for or dead-letters the jobs that fail for good.',
    'zh-CN': '最终失败的任务没有被记录、监听或送入死信队列。',
  },
  'ruleRemedy.no-failure-path': { en: 'Add a listener for failures, or a dead-letter queue.', 'zh-CN': '请添加失败监听器或死信队列。' },

  'ruleAbout.unbounded-retention': {
    en: 'Completed jobs are never removed, so the store grows without end.',
    'zh-CN': '已完成的任务从不删除，存储会无限增长。',
  },
  'ruleRemedy.unbounded-retention': {
    en: 'Limit how many completed jobs are kept, as with `removeOnComplete`.',
    'zh-CN': '请限制已完成任务的保留数量，例如使用 `removeOnComplete`。',
  },
  'ruleAbout.competing-consumers': {
    en: 'Different handlers take from one queue or consumer group, so each job reaches only one of them, by chance.',
    'zh-CN': '不同的处理函数从同一个队列或消费者组取任务，每个任务只会随机到达其中一个。',
  },
  'ruleRemedy.competing-consumers': {
    en: 'Give each handler a queue or group of its own, or use one worker that dispatches.',
    'zh-CN': '请为每个处理函数使用独立的队列或组，或由一个 worker 统一分发。',
  },
  'ruleAbout.batch-partly-handled': {
    en: 'The handler gets several jobs at once and reads only the first. The others count as done.',
    'zh-CN': '处理函数一次收到多个任务，却只读取第一个，其余的都被当作已完成。',
  },
  'ruleRemedy.batch-partly-handled': { en: 'Loop over the batch, or set its size to 1.', 'zh-CN': '请遍历整批任务，或把批大小设为 1。' },
  'ruleAbout.queue-cannot-start': {
    en: 'The library refuses this name or this Redis client, so the process cannot start.',
    'zh-CN': '库不接受此名称或此 Redis 客户端，进程无法启动。',
  },
  'ruleRemedy.queue-cannot-start': { en: 'Change the name or the client as the finding says.', 'zh-CN': '请按问题说明修改名称或客户端。' },
  'ruleAbout.never-acknowledged': {
    en: 'Some path of the handler leaves its message with the broker, which holds it or delivers it again.',
    'zh-CN': '处理函数的某条路径没有确认消息，代理会一直保留或再次投递它。',
  },
  'ruleRemedy.never-acknowledged': { en: 'Acknowledge or refuse the message on every path.', 'zh-CN': '请在每条路径上确认或拒绝消息。' },
  'ruleAbout.handler-signature-mismatch': {
    en: 'The handler uses something that this version of the library does not pass.',
    'zh-CN': '处理函数使用了此版本的库不会传入的内容。',
  },
  'ruleRemedy.handler-signature-mismatch': {
    en: 'Take the arguments that the library gives.',
    'zh-CN': '请按库实际传入的参数编写处理函数。',
  },
  'ruleAbout.job-moved-by-handler': {
    en: 'The handler takes its job from the worker, which then fails to finish it.',
    'zh-CN': '处理函数把任务从 worker 手中移走，worker 随后无法结束该任务。',
  },
  'ruleRemedy.job-moved-by-handler': {
    en: 'Return or throw, and leave the job to the worker.',
    'zh-CN': '请通过返回或抛出异常，让 worker 来结束任务。',
  },
  'ruleAbout.queue-not-created': {
    en: 'The library stores no job for a queue that was not created first.',
    'zh-CN': '对于尚未创建的队列，库不会存储任何任务。',
  },
  'ruleRemedy.queue-not-created': { en: 'Call `createQueue` before the first send.', 'zh-CN': '请在首次发送前调用 `createQueue`。' },
  'ruleAbout.queue-per-call': {
    en: 'Each request, tick or job opens a connection that nothing closes.',
    'zh-CN': '每个请求、定时触发或任务都会打开一个无人关闭的连接。',
  },
  'ruleRemedy.queue-per-call': {
    en: 'Make the queue once, or close it after the enqueue.',
    'zh-CN': '请只创建一次队列，或在入队后关闭它。',
  },
  'ruleAbout.no-error-listener': {
    en: 'An `error` event with no listener ends the process.',
    'zh-CN': '没有监听器的 `error` 事件会终止进程。',
  },
  'ruleRemedy.no-error-listener': { en: 'Listen to `error` before you start the instance.', 'zh-CN': '请在启动实例之前监听 `error`。' },
  'ruleAbout.enqueue-result-ignored': {
    en: 'A batch send succeeds even where some entries are refused, and nothing reads which.',
    'zh-CN': '即使部分条目被拒绝，批量发送仍会成功，而没有代码读取哪些被拒绝。',
  },
  'ruleRemedy.enqueue-result-ignored': {
    en: 'Read the failures in the result, and send them again or throw.',
    'zh-CN': '请读取结果中的失败条目，并重新发送或抛出异常。',
  },
  'ruleAbout.step-misused': {
    en: 'A step is opened inside another, or waits that must run one at a time run together.',
    'zh-CN': '在一个 step 内又打开了另一个 step，或必须逐个执行的等待被并行执行。',
  },
  'ruleRemedy.step-misused': { en: 'Move the inner step out, or wait for a batch.', 'zh-CN': '请把内层 step 移出，或改用批量等待。' },
  'ruleAbout.schedule-not-removed': {
    en: 'The removal gives other key fields than the schedule was added with, so it finds nothing.',
    'zh-CN': '删除时给出的键字段与添加定时任务时不同，因此什么也删不掉。',
  },
  'ruleRemedy.schedule-not-removed': {
    en: 'Pass the same repeat options and job id to both.',
    'zh-CN': '请在添加和删除时传入相同的重复选项和任务 ID。',
  },
} satisfies Catalogue;
