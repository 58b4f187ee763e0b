import type { Catalogue } from './catalogue';

export const misuse = {
  'fix.respell': { en: 'Change the name to {near}', 'zh-CN': '将名称改为 {near}' },
  'fix.await': { en: 'Add the missing await', 'zh-CN': '补上缺少的 await' },
  'fix.throw': { en: 'Throw {error} again, so that the job fails', 'zh-CN': '重新抛出 {error}，使任务失败' },
  'fix.nest': { en: 'Move into {key}', 'zh-CN': '移入 {key}' },
  'misuse.cannotStart': {
    en: '{why, select, colon {BullMQ throws on a colon in the name `{queue}`, so neither end starts. Use another separator.} retries {The worker of `{queue}` is given an ioredis client that gives up after some retries, and BullMQ throws on that. Make the client with `maxRetriesPerRequest: null`.} other {`{queue}` is given an ioredis client with `keyPrefix`, and BullMQ throws on that. Use the `prefix` option of the queue.}}',
    'zh-CN':
      '{why, select, colon {队列名 `{queue}` 含有冒号，BullMQ 会抛出异常，两端都无法启动。请改用其他分隔符。} retries {`{queue}` 的 Worker 得到的 ioredis 客户端会在重试若干次后放弃，BullMQ 会因此抛出异常。请用 `maxRetriesPerRequest: null` 创建客户端。} other {`{queue}` 得到的 ioredis 客户端带有 `keyPrefix`，BullMQ 会因此抛出异常。请改用队列的 `prefix` 选项。}}',
  },
  'misuse.signature': {
    en: '{passed, select, list {The handler of `{job}` gets a list of jobs, and uses it as one job, so this is not there. Take `[job]`, or loop over the list.} other {The handler of `{job}` gets one job, and uses it as a list. Take the job itself.}}',
    'zh-CN':
      '{passed, select, list {`{job}` 的处理函数收到的是任务列表，却把它当作单个任务，此处没有这个值。请写成 `[job]`，或遍历列表。} other {`{job}` 的处理函数收到的是单个任务，却把它当作列表。请直接使用该任务。}}',
  },
  'misuse.signature.callback': {
    en: 'The library passes no `{name}` to the handler of `{job}`, so this call throws. Return to complete the job, and throw to fail it.',
    'zh-CN': '库不会向 `{job}` 的处理函数传入 `{name}`，此调用会抛出异常。请通过返回来完成任务，通过抛出异常来使其失败。',
  },
  'misuse.batch': {
    en: 'The handler gets {size, plural, =0 {many} other {up to #}} `{job}` jobs at once and reads only the first, so the others count as done. Loop over them all, or take one at a time.',
    'zh-CN':
      '处理函数一次会收到{size, plural, =0 {多} other {最多 # }}个 `{job}` 任务，却只读取第一个，其余的都被当作已完成。请遍历全部任务，或每次只取一个。',
  },
  'misuse.related.batch': { en: 'the size of a batch is decided here', 'zh-CN': '批大小在此决定' },
  'misuse.unacknowledged': {
    en: 'One path of this handler neither acknowledges nor refuses its `{job}` message, which then holds a slot until the consumer goes. Do one of them on every path.',
    'zh-CN': '此处理函数有一条路径既不确认也不拒绝 `{job}` 消息，该消息会一直占用名额，直到消费者断开。请在每条路径上确认或拒绝。',
  },
  'misuse.unreturned': {
    en: 'This handler never returns its `{job}` message, so the message is not deleted, and comes again. Return it, or set `alwaysAcknowledge`.',
    'zh-CN': '此处理函数从不返回 `{job}` 消息，消息不会被删除并将再次投递。请返回该消息，或设置 `alwaysAcknowledge`。',
  },
  'misuse.related.pathEnd': { en: 'this path ends without it', 'zh-CN': '此路径结束时没有这样做' },
  'misuse.moved': {
    en: 'The worker holds the lock of this `{job}` job, so `{call}` fails, or makes the worker fail to finish it. Return or throw instead.',
    'zh-CN': 'Worker 持有此 `{job}` 任务的锁，`{call}` 会失败，或使 Worker 无法结束该任务。请改为返回或抛出异常。',
  },
  'misuse.moved.unthrown': {
    en: 'After `{call}` the worker still tries to finish this `{job}` job, and fails. Throw a `{error}` after the call.',
    'zh-CN': '调用 `{call}` 之后，Worker 仍会尝试结束此 `{job}` 任务并失败。请在调用之后抛出 `{error}`。',
  },
  'misuse.uncreated': {
    en: 'Nothing creates the queue `{queue}`, so this job is not stored. Call `createQueue` before the first send.',
    'zh-CN': '没有任何代码创建队列 `{queue}`，此任务不会被存储。请在首次发送前调用 `createQueue`。',
  },
  'misuse.perCall': {
    en: '`{queue}` is made anew for each {kind, select, route {request} schedule {tick} other {job}} and never closed, so connections pile up until Redis refuses more. Make it once, outside the function.',
    'zh-CN':
      '每{kind, select, route {个请求} schedule {次定时触发} other {个任务}}都会重新创建 `{queue}` 且从不关闭，连接会不断累积，直到 Redis 拒绝连接。请在函数之外只创建一次。',
  },
  'misuse.noErrorListener': {
    en: 'Nothing listens to the `error` event of this instance, so one lost database connection ends the process. Add a listener before `start`.',
    'zh-CN': '没有代码监听此实例的 `error` 事件，一次数据库连接中断就会终止进程。请在 `start` 之前添加监听器。',
  },
  'misuse.resultIgnored': {
    en: 'This send succeeds even where some `{job}` entries are refused, and nothing reads `{field}`, so those are lost. Check it, and send them again or throw.',
    'zh-CN': '即使部分 `{job}` 条目被拒绝，此次发送仍会成功，而没有代码读取 `{field}`，这些条目会丢失。请检查它，并重新发送或抛出异常。',
  },
  'misuse.nestedStep': {
    en: 'This step of `{job}` is opened inside another, which Inngest does not support: the run may hang or repeat work. Move it out of the outer step.',
    'zh-CN': '`{job}` 的这个 step 在另一个 step 内部打开，Inngest 不支持这样做，运行可能挂起或重复执行。请把它移到外层 step 之外。',
  },
  'misuse.related.outerStep': { en: 'the outer step is opened here', 'zh-CN': '外层 step 在此打开' },
  'misuse.parallelWaits': {
    en: '`{job}` runs `{call}` beside other waits, and a run can be in only one at a time, so it fails. Wait for one after another, or for a batch.',
    'zh-CN': '`{job}` 让 `{call}` 与其他等待并行，而一次运行同时只能处于一个等待中，因此会失败。请逐个等待，或改用批量等待。',
  },
  'misuse.scheduleKept': {
    en: 'The schedule of `{job}` is added with another `{field}` than this call gives, so the call removes nothing and the job goes on. Pass the same options to both.',
    'zh-CN': '添加 `{job}` 的定时任务时所用的 `{field}` 与此调用给出的不同，此调用什么也删不掉，任务会继续运行。请在两处传入相同的选项。',
  },
  'misuse.competing': {
    en: 'Another handler takes from `{name}` too, and each job goes to only one of them, so this one misses jobs and gets some that are not its own. Give each a queue or group of its own.',
    'zh-CN':
      '另一个处理函数也从 `{name}` 取任务，而每个任务只会交给其中一个，因此此处理函数会漏掉任务，也会收到不属于它的任务。请让它们各用独立的队列或组。',
  },
  'misuse.related.rival': { en: 'the other handler is registered here', 'zh-CN': '另一个处理函数在此注册' },
} satisfies Catalogue;
