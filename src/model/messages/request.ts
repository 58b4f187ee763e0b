import type { Catalogue } from './catalogue';

export const request = {
  'request.related.listens': { en: 'this consumer waits for `{name}`', 'zh-CN': '此消费者在等待 `{name}`' },
  'request.related.trigger': { en: '{name} leads here', 'zh-CN': '{name} 会执行到这里' },
  'request.related.transaction': { en: 'the transaction is opened here', 'zh-CN': '事务在此开启' },
  'request.related.removal': { en: 'failed jobs are removed by this option', 'zh-CN': '此选项会删除失败的任务' },
  'request.related.annotation': { en: 'it is marked as worker-only here', 'zh-CN': '此处将它标记为仅限 Worker' },
  'request.related.filled': { en: 'only a request fills it, here', 'zh-CN': '只有请求会在此处填入它' },
  'request.unnamed': { en: 'a job with no name', 'zh-CN': '未命名的任务' },

  'request.noConsumer': {
    en: 'Nothing in this workspace takes jobs from `{name}`. If its worker lives elsewhere, list it under `servedElsewhere`.',
    'zh-CN': '此工作区中没有任何消费者处理 `{name}` 的任务。如果它的 Worker 在别处，请把它列入 `servedElsewhere`。',
  },
  'request.noConsumer.unserved': {
    en: '`{function}` would take `{name}`, but it is not served, so nothing runs. Add it to the `functions` of `serve`.',
    'zh-CN': '`{function}` 本应处理 `{name}`，但它没有被注册，因此不会运行。请把它加入 `serve` 的 `functions`。',
  },
  'request.noConsumer.unprovided': {
    en: '`{provider}` would handle `{name}`, but no module provides it, so these jobs wait for ever. Add it to the `providers` of a module.',
    'zh-CN': '`{provider}` 本应处理 `{name}`，但没有任何模块提供它，这些任务会一直等待。请把它加入某个模块的 `providers`。',
  },
  'request.noConsumer.unloaded': {
    en: 'The worker of `{name}` is in {file}, which nothing imports or starts, so the job never runs. Import it where the workers start.',
    'zh-CN': '`{name}` 的 Worker 位于 {file}，但没有任何代码导入或启动该文件，任务永远不会运行。请在启动 Worker 的位置导入它。',
  },
  'request.noConsumer.near': {
    en: 'Nothing takes jobs from `{name}`, so they never run. Did you mean `{near}`, which has a consumer?',
    'zh-CN': '没有任何消费者处理 `{name}` 的任务，它们永远不会运行。你想写的是不是 `{near}`？它有消费者。',
  },
  'request.noProducer': {
    en: 'Nothing in this workspace enqueues `{name}`, so this handler may never run. If it is fed from elsewhere, list it under `fedElsewhere`.',
    'zh-CN': '此工作区中没有任何代码将 `{name}` 入队，这个处理函数可能永远不会运行。如果任务来自别处，请把它列入 `fedElsewhere`。',
  },
  'request.unhandledJobName': {
    en: 'No worker of `{queue}` takes {job}, so its work is never done. They take {names}. Add a handler, or correct the name.',
    'zh-CN': '`{queue}` 的 Worker 都不处理{job}，它的工作永远不会完成。它们处理的是{names}。请添加处理函数，或更正名称。',
  },
  'request.prefixMismatch': {
    en: 'Jobs of `{queue}` are stored under the prefix `{written}`, and this worker reads under `{read}`, so they wait for ever. Give both the same prefix.',
    'zh-CN': '`{queue}` 的任务存放在前缀 `{written}` 下，而此 Worker 读取的是 `{read}`，任务会一直等待。请让两端使用相同的前缀。',
  },
  'request.retiredKey': {
    en: 'From {from}, {library} throws on `{option}`, so this job is never added. Use `{instead}`.',
    'zh-CN': '从 {from} 起，{library} 遇到 `{option}` 会抛出异常，因此该任务不会被加入。请改用 `{instead}`。',
  },
  'request.invalidJobId': {
    en: 'BullMQ throws on the job id `{id}`, because it {fault, select, number {is a number} digits {spells a whole number} zero {is `0` or starts with `0:`} other {holds a colon}}, so the job is never enqueued. {fault, select, colon {Use another separator.} other {Put a word in front of it.}}',
    'zh-CN':
      '任务 ID `{id}` {fault, select, number {是数字} digits {是整数形式的字符串} zero {是 `0` 或以 `0:` 开头} other {含有冒号}}，BullMQ 会抛出异常，任务无法入队。{fault, select, colon {请换用其他分隔符。} other {请在它前面加一个单词。}}',
  },
  'request.dedupeKeyConstant': {
    en: 'Every job here has the {option} `{key}` although `{field}` differs, so one job shuts out or replaces the others. Make the key from the payload.',
    'zh-CN': '尽管 `{field}` 各不相同，这里每个任务的 {option} 都是 `{key}`，一个任务会挡住或替换其他任务。请根据载荷生成这个键。',
  },
  'request.jobIdRetained': {
    en: 'A {kept, select, failed {failed} other {finished}} job is kept, and keeps the id `{id}`, so a later job for the same record is dropped without a word. Remove completed and failed jobs at once, or add a version to the id.',
    'zh-CN':
      '{kept, select, failed {失败} other {已结束}}的任务会被保留并继续占用 ID `{id}`，同一记录之后的任务会被悄悄丢弃。请立即删除已完成和失败的任务，或在 ID 中加入版本。',
  },
  'request.enqueueInTransaction': {
    en: '`{name}` is enqueued before the database transaction commits, so the worker may not see its rows, and the job outlives a rollback. Enqueue after the commit.',
    'zh-CN': '`{name}` 在数据库事务提交之前入队，Worker 可能看不到相关数据，而且事务回滚后任务依然存在。请在提交之后再入队。',
  },
  'request.enqueueNotAwaited': {
    en: 'The promise from `{call}` is dropped, so {route} answers before `{name}` is enqueued, and a failure is an unhandled rejection. Await it, catch it, or mark it `void`.',
    'zh-CN':
      '`{call}` 的 Promise 被丢弃，{route} 会在 `{name}` 入队之前就返回响应，入队失败则成为未处理的拒绝。请 await 它、捕获它，或标记为 `void`。',
  },
  'request.workerOnlyInRequest': {
    en: '`{name}` is marked as worker-only, but {route} reads it, and the web process may not have it. Move this work into the job, or remove the mark.',
    'zh-CN': '`{name}` 被标记为仅限 Worker，但 {route} 会读取它，而 Web 进程可能没有这个变量。请把这项工作移到任务中，或去掉该标记。',
  },
  'request.contextInWorker': {
    en: '`{name}` reads state that belongs to a request, and nothing fills it when `{job}` runs. Send what is needed in the payload, and fill it from there.',
    'zh-CN': '`{name}` 读取的是属于请求的状态，而 `{job}` 运行时没有任何代码填入它。请把所需的值放进载荷，再从载荷中填入。',
  },
  'request.unboundedRetention': {
    en: 'Nothing removes the completed jobs of `{queue}`, so its store grows without limit. {library, select, beequeue {Set `removeOnSuccess`.} agenda {Remove each job when it is done.} other {Set `removeOnComplete`.}}',
    'zh-CN':
      '`{queue}` 已完成的任务从不删除，存储会无限增长。{library, select, beequeue {请设置 `removeOnSuccess`。} agenda {请在任务完成后删除它。} other {请设置 `removeOnComplete`。}}',
  },
  'request.noFailurePath': {
    en: 'A job of `{queue}` that fails is thrown away, and nothing logs it, listens for it or dead-letters it, so nobody learns of it. Keep failed jobs, or report them.',
    'zh-CN': '`{queue}` 中失败的任务会被直接丢弃，没有日志、监听器或死信队列，没有人会知道。请保留失败的任务，或上报失败。',
  },
  'request.noFailurePath.kept': {
    en: 'Failed jobs of `{queue}` are kept, but nothing here logs or watches them. Listen for failures, or log them in the handler.',
    'zh-CN': '`{queue}` 中失败的任务会被保留，但这里没有任何代码记录或监控它们。请监听失败事件，或在处理函数中记录日志。',
  },

  'request.ignored.misplaced': {
    en: '{library} does not read `{option}` here, so it has no effect on `{queue}`. Move it to `{instead}`.',
    'zh-CN': '{library} 不会读取此处的 `{option}`，它对 `{queue}` 不起作用。请把它移到 `{instead}`。',
  },
  'request.ignored.unknown': {
    en: 'This version of {library} has no option `{option}`, so it has no effect on `{queue}`. Use `{instead}`.',
    'zh-CN': '此版本的 {library} 没有 `{option}` 选项，它对 `{queue}` 不起作用。请改用 `{instead}`。',
  },
  'request.ignored.processing': {
    en: 'This end of `{queue}` only processes jobs, so `{option}` in its `{instead}` has no effect. Set it on the queue that adds the jobs.',
    'zh-CN': '`{queue}` 的这一端只处理任务，它的 `{instead}` 中的 `{option}` 不起作用。请在添加任务的队列上设置。',
  },
  'request.ignored.noRetries': {
    en: 'Jobs of `{queue}` are tried only once, so `{option}` has no effect and the first failure is final. Set `{instead}`.',
    'zh-CN': '`{queue}` 的任务只尝试一次，`{option}` 不起作用，第一次失败即为最终结果。请设置 `{instead}`。',
  },
  'request.ignored.replaced': {
    en: '`{queue}` has `defaultJobOptions` of its own, which replace these whole, so its jobs are tried only once. Repeat `{option}` in `{instead}`.',
    'zh-CN':
      '`{queue}` 有自己的 `defaultJobOptions`，会整体取代这里的设置，因此它的任务只尝试一次。请在 `{instead}` 中再写一遍 `{option}`。',
  },
  'request.ignored.flow': {
    en: 'A flow takes no defaults from here, so `{option}` has no effect on its jobs in `{queue}`. Set it in the job’s `opts`, or in `{instead}`.',
    'zh-CN': '流程（flow）不会采用这里的默认值，`{option}` 对它在 `{queue}` 中的任务不起作用。请在任务的 `opts` 或 `{instead}` 中设置。',
  },
  'request.ignored.repeat': {
    en: 'BullMQ 6 ignores `{option}` on `add`, so the job runs once. Use `{instead}`.',
    'zh-CN': 'BullMQ 6 会忽略 `add` 上的 `{option}`，任务只运行一次。请改用 `{instead}`。',
  },
  'request.ignored.template': {
    en: 'A scheduler’s template has no field `{option}`, so it never reaches the job. Move it into `data` or `opts`.',
    'zh-CN': '调度器的任务模板没有 `{option}` 字段，它不会传给任务。请把它移到 `data` 或 `opts` 中。',
  },
  'request.ignored.inactive': {
    en: 'No instance of `{queue}` activates delayed jobs, so a retry with this `{option}` never runs. Set `{instead}` on the worker’s queue.',
    'zh-CN': '`{queue}` 没有任何实例会激活延迟任务，带有此 `{option}` 的重试永远不会运行。请在 Worker 的队列上设置 `{instead}`。',
  },
  'request.ignored.secondCreate': {
    en: '`{queue}` is also created with other options, and only the first `createQueue` counts, so `{option}` may have no effect. Use `{instead}`.',
    'zh-CN': '`{queue}` 还在别处以其他选项创建，而只有第一次 `createQueue` 生效，`{option}` 可能不起作用。请改用 `{instead}`。',
  },
  'request.ignored.tooLong': {
    en: 'This version of pg-boss throws on an `{option}` this long, so the call fails. Make it less than 24 hours.',
    'zh-CN': '此版本的 pg-boss 遇到这么长的 `{option}` 会抛出异常，调用因此失败。请设为小于 24 小时。',
  },
  'request.ignored.loses': {
    en: 'In pg-boss 9, a `{option}` of 0 loses to other retry options, so this job is retried all the same. Remove those here and from `{instead}`.',
    'zh-CN': '在 pg-boss 9 中，值为 0 的 `{option}` 会被其他重试选项覆盖，此任务仍会重试。请从这里和 `{instead}` 中去掉那些选项。',
  },
  'request.ignored.singleton': {
    en: 'From pg-boss 10, `{option}` alone blocks nothing on a standard queue, so duplicates all run. Add `{instead}`, or give `{queue}` a `policy`.',
    'zh-CN':
      '从 pg-boss 10 起，单独的 `{option}` 在标准队列上不会去重，重复的任务都会运行。请加上 `{instead}`，或为 `{queue}` 设置 `policy`。',
  },
  'request.ignored.noPolicy': {
    en: 'Neither `{queue}` nor the config has `{instead}`, so `{option}` is ignored and the task is tried once. Give the task a `{instead}`.',
    'zh-CN': '`{queue}` 和配置文件都没有 `{instead}`，`{option}` 会被忽略，任务只尝试一次。请为任务设置 `{instead}`。',
  },
  'request.ignored.synchronous': {
    en: '`{option}` counts only for asynchronous invocations, and `{queue}` starts this function synchronously, so a failed message never gets there. Give the queue a `{instead}`.',
    'zh-CN': '`{option}` 只对异步调用生效，而 `{queue}` 以同步方式调用此函数，失败的消息永远不会经过它。请为队列设置 `{instead}`。',
  },
  'request.ignored.noStrategy': {
    en: 'This `{option}` has a type of your own, and no worker of `{queue}` has `{instead}`, so a failed job is not tried again. Give the Worker that setting.',
    'zh-CN': '此 `{option}` 使用自定义类型，但 `{queue}` 的 Worker 都没有 `{instead}`，失败的任务不会重试。请为 Worker 添加该设置。',
  },
  'request.ignored.batch': {
    en: 'The event source of `{queue}` lacks `{instead}`, so `{option}` is ignored and the failed messages are deleted. Add it to the event source.',
    'zh-CN': '`{queue}` 的事件源没有设置 `{instead}`，`{option}` 会被忽略，失败的消息也会被删除。请在事件源中加上它。',
  },

  'request.direct.retries': {
    en: 'In the job it is tried up to {count} times; on the request, once.',
    'zh-CN': '在任务中最多尝试 {count} 次；在请求中只执行一次。',
  },
  'request.direct.caught': {
    en: 'On the request a failure is caught on the way; in the job nobody is waiting for it.',
    'zh-CN': '在请求中，失败会在途中被捕获；在任务中则没有人等待结果。',
  },
  'request.direct.failure': {
    en: 'On the request a failure reaches the caller; in the job nobody is waiting for it.',
    'zh-CN': '在请求中，失败会传给调用方；在任务中则没有人等待结果。',
  },
  'request.direct.arguments': {
    en: 'The request passes `{request}`, and the job `{worker}`.',
    'zh-CN': '请求传入的是 `{request}`，任务传入的是 `{worker}`。',
  },
  'request.direct.transaction': { en: 'On the request it runs inside a transaction.', 'zh-CN': '在请求中，它在事务内运行。' },
  'request.direct.config': {
    en: 'It reads {names}, which each process is given separately.',
    'zh-CN': '它会读取 {names}，这些变量由各个进程分别配置。',
  },
  'request.direct.context': { en: 'It reads {names}, which only a request has.', 'zh-CN': '它会读取 {names}，而只有请求才有这些状态。' },
} satisfies Catalogue;
