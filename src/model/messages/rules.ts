import type { Catalogue } from './catalogue';

export const rules = {
  'rules.related.handler': { en: 'the job is handled here', 'zh-CN': '任务在此处理' },
  'rules.related.producer': { en: 'the job is enqueued here', 'zh-CN': '任务在此入队' },
  'rules.related.sameCause': { en: 'the same fault shows here', 'zh-CN': '此处有同样的问题' },
  'rules.related.fieldRead': { en: 'the handler reads `{field}` here', 'zh-CN': '处理函数在此读取 `{field}`' },
  'rules.related.fieldSent': { en: '`{field}` is set here', 'zh-CN': '在此设置 `{field}`' },
  'rules.related.given': { en: '`{process}` is given `{name}` here', 'zh-CN': '在此向 `{process}` 提供 `{name}`' },
  'rules.related.process': { en: '`{process}` is declared here', 'zh-CN': '在此声明 `{process}`' },
  'rules.related.value': { en: '`{name}` is set here', 'zh-CN': '在此设置 `{name}`' },
  'rules.related.example': { en: 'the example sets `{name}` here', 'zh-CN': '示例文件在此设置 `{name}`' },
  'rules.related.tries': { en: 'the number of tries is set here', 'zh-CN': '在此设置尝试次数' },
  'rules.related.loop': { en: 'a later round of this loop can fail the job', 'zh-CN': '此循环的后续轮次可能使任务失败' },
  'rules.related.later': { en: 'this runs afterwards, and can fail the job', 'zh-CN': '此处随后执行，可能使任务失败' },
  'rules.related.entry': { en: 'the handler gets there through this call', 'zh-CN': '处理函数经由此调用到达该处' },
  'rules.related.remote': { en: 'the remote service is called here', 'zh-CN': '在此调用远程服务' },
  'rules.related.pathEnd': { en: 'this path ends without `{done}`', 'zh-CN': '此路径结束时没有调用 `{done}`' },
  'rules.related.work': { en: 'the work is done here', 'zh-CN': '实际工作在此进行' },
  'rules.tries.upTo': { en: 'up to {count} times', 'zh-CN': '最多 {count} 次' },
  'rules.tries.several': { en: 'again after a failure', 'zh-CN': '多次' },
  'rules.tries.unlimited': { en: 'without limit', 'zh-CN': '不限次数' },
  'rules.fieldMissing.throws': {
    en: 'This `{job}` job has no `{field}`, and its handler throws without it. Send it, or give it a default.',
    'zh-CN': '此 `{job}` 任务没有 `{field}`，而处理函数缺少它就会抛出异常。请发送该字段，或为它提供默认值。',
  },
  'rules.fieldMissing.dropped': {
    en: 'This `{job}` job has no `{field}`, so it does not fit its schema, and the handler skips the work with no error. Send it, or give it a default.',
    'zh-CN': '此 `{job}` 任务没有 `{field}`，不符合其 schema，处理函数会跳过工作且不报错。请发送该字段，或为它提供默认值。',
  },
  'rules.fieldMissing.undefined': {
    en: 'This `{job}` job has no `{field}`, so its handler works with `undefined`. Send it, or give it a default.',
    'zh-CN': '此 `{job}` 任务没有 `{field}`，处理函数会拿到 `undefined`。请发送该字段，或为它提供默认值。',
  },
  'rules.notSerializable.used': {
    en: '`{field}` reaches the worker of `{job}` as {type, select, Date {a string} Map {an empty object} Set {an empty object} other {a plain object}}, but the handler uses it as {type, select, instance {an instance} other {a {type}}}. Send plain data, and convert it back in the handler.',
    'zh-CN':
      '`{field}` 到达 `{job}` 的 Worker 时已变成{type, select, Date {字符串} Map {空对象} Set {空对象} other {普通对象}}，但处理函数仍把它当作{type, select, instance {类实例} other { {type} }}使用。请发送普通数据，并在处理函数中转换回来。',
  },
  'rules.notSerializable.instance': {
    en: 'This instance reaches the worker of `{job}` as a plain object, but the handler uses its `{method}`. Send plain data, and rebuild the instance in the handler.',
    'zh-CN': '此类实例到达 `{job}` 的 Worker 时已变成普通对象，但处理函数仍使用它的 `{method}`。请发送普通数据，并在处理函数中重建实例。',
  },
  'rules.notSerializable.bigint': {
    en: '`{field}` is a BigInt, which JSON cannot hold, so enqueuing `{job}` throws. Send it as a string.',
    'zh-CN': '`{field}` 是 BigInt，JSON 无法表示，因此 `{job}` 入队时会抛出异常。请改为发送字符串。',
  },
  'rules.secret': {
    en: '`{field}` holds a credential (from `{source}`), and is stored in clear with every `{job}` job. Send an id, and look the credential up in the worker.',
    'zh-CN': '`{field}` 含有凭据（来自 `{source}`），会以明文随每个 `{job}` 任务一起存储。请改为发送 ID，由 Worker 自行查询凭据。',
  },
  'rules.secret.read': {
    en: 'The handler takes `{field}` from this `{job}` job, so a credential is stored with every one. Send an id, and look the credential up in the worker.',
    'zh-CN': '处理函数从此 `{job}` 任务中读取 `{field}`，因此凭据会随每个任务一起存储。请改为发送 ID，由 Worker 自行查询凭据。',
  },
  'rules.envMisnamed': {
    en: 'The handler needs `{name}`, and `{worker}` is given `{near}` instead. Use one name in both places.',
    'zh-CN': '处理函数需要 `{name}`，但提供给 `{worker}` 的是 `{near}`。请在两处使用同一个名称。',
  },
  'rules.envMissing': {
    en: 'The handler needs `{name}`, and {deployment} gives it to `{web}` but not to `{worker}`. Give it to `{worker}` too.',
    'zh-CN': '处理函数需要 `{name}`，但 {deployment} 只把它提供给 `{web}`，没有提供给 `{worker}`。请同样提供给 `{worker}`。',
  },
  'rules.switchedOff': {
    en: '{state}, {outcome}. Set it for the worker if the job should run.',
    'zh-CN': '{state}，{outcome}。如果任务应当执行，请为 Worker 设置该变量。',
  },
  'rules.switchedOff.differs': {
    en: '{state}, {outcome}. The example env file has "{example}", with which it works. Give the worker that value, or stop enqueuing the job.',
    'zh-CN': '{state}，{outcome}。示例 env 文件中的值为“{example}”，该值下任务可正常执行。请为 Worker 设置该值，或不再让该任务入队。',
  },
  'rules.switchedOff.unset': { en: 'While `{name}` is unset', 'zh-CN': '`{name}` 未设置时' },
  'rules.switchedOff.set': {
    en: 'With `{name}` at "{value}", as {deployment} has it',
    'zh-CN': '{deployment} 将 `{name}` 设为“{value}”',
  },
  'rules.switchedOff.skips': { en: '`{job}` completes without calling `{effect}`', 'zh-CN': '`{job}` 不调用 `{effect}` 就会完成' },
  'rules.switchedOff.idles': { en: '`{job}` gets a `{effect}` that does nothing', 'zh-CN': '`{job}` 调用的 `{effect}` 不做任何事' },
  'rules.switchedOff.throws': { en: '`{job}` throws before it calls `{effect}`', 'zh-CN': '`{job}` 会在调用 `{effect}` 之前抛出异常' },
  'rules.volumeMissing': {
    en: 'The handler uses {path}, which {deployment} mounts in `{web}` but not in `{worker}`, so the two see different files. Mount it in both.',
    'zh-CN': '处理函数使用 {path}，但 {deployment} 只在 `{web}` 中挂载了它，`{worker}` 中没有，两者看到的文件不同。请在两处都挂载。',
  },
  'rules.repeat.payment': {
    en: '`{job}` is tried {tries}, and each try can make this payment again. Pass an idempotency key, or mark it `@idempotent`.',
    'zh-CN': '`{job}` 会尝试{tries}，每次尝试都可能再次发起这笔付款。请传入幂等键，或标记 `@idempotent`。',
  },
  'rules.repeat.loop': {
    en: '`{job}` is tried {tries}, and a failure in this loop sends the earlier messages again. Record each send, or mark it `@idempotent`.',
    'zh-CN': '`{job}` 会尝试{tries}，循环中途失败会重发之前已发出的消息。请记录每次发送，或标记 `@idempotent`。',
  },
  'rules.repeat.later': {
    en: '`{job}` is tried {tries}, and if `{later}` fails, this message goes out again. Send it last, record the send, or mark it `@idempotent`.',
    'zh-CN': '`{job}` 会尝试{tries}，如果 `{later}` 失败，这条消息会再次发出。请把发送放到最后、记录发送结果，或标记 `@idempotent`。',
  },
  'rules.repeat.other': {
    en: '`{job}` is tried {tries}, so `{effect}` may run more than once. If that is safe, mark it `@idempotent`.',
    'zh-CN': '`{job}` 会尝试{tries}，因此 `{effect}` 可能执行多次。如果这是安全的，请标记 `@idempotent`。',
  },
  'rules.outsideStep.before': {
    en: '`{effect}` is outside any step, so it runs again each time Inngest replays the function. Move it into `step.run`.',
    'zh-CN': '`{effect}` 不在任何 step 中，Inngest 每次重放函数时都会再次执行它。请把它移入 `step.run`。',
  },
  'rules.outsideStep.after': {
    en: '`{effect}` is outside any step, so it runs again if the end of the function fails. Move it into `step.run`.',
    'zh-CN': '`{effect}` 不在任何 step 中，函数末尾失败时会再次执行它。请把它移入 `step.run`。',
  },
  'rules.noBackoff.remote': {
    en: '`{job}` is tried {count} times with no wait, so a short outage behind `{effect}` uses up every try. Set a backoff.',
    'zh-CN': '`{job}` 会连续尝试 {count} 次且没有间隔，`{effect}` 所调用的服务短暂故障就会耗尽全部次数。请设置退避。',
  },
  'rules.noBackoff.local': {
    en: '`{job}` is tried {count} times with no wait, so a fault has no time to pass. Set a backoff.',
    'zh-CN': '`{job}` 会连续尝试 {count} 次且没有间隔，故障来不及恢复。请设置退避。',
  },
  'rules.swallowed.retried': {
    en: 'This catch ends normally, so `{job}` counts as done when `{effect}` fails, although it could be tried {tries}. Throw the error again.',
    'zh-CN': '此 catch 正常结束，因此 `{effect}` 失败时 `{job}` 仍算作完成，而它本可尝试{tries}。请重新抛出该错误。',
  },
  'rules.swallowed.once': {
    en: 'This catch ends normally, so `{job}` counts as done when `{effect}` fails. Throw the error again to have it recorded as failed.',
    'zh-CN': '此 catch 正常结束，因此 `{effect}` 失败时 `{job}` 仍算作完成。请重新抛出该错误，让任务被记录为失败。',
  },
  'rules.unawaited': {
    en: 'Nothing waits for `{call}`, so `{job}` can end before it does, and its failure does not fail the job. Await it.',
    'zh-CN': '没有任何代码等待 `{call}`，`{job}` 可能先于它结束，它失败也不会使任务失败。请使用 await。',
  },
  'rules.unawaited.each': {
    en: '`{call}` does not wait for its callback, so `{job}` can end before `{effect}` does. Use `for … of`, or await `Promise.all` over a `map`.',
    'zh-CN': '`{call}` 不会等待其回调，`{job}` 可能先于 `{effect}` 结束。请改用 `for … of`，或对 `map` 的结果 await `Promise.all`。',
  },
  'rules.doneNeverCalled': {
    en: 'This handler ends only by calling `{done}`, and one path never does, so that `{job}` job stays active and holds its slot. Call it on every path, or drop the parameter.',
    'zh-CN':
      '此处理函数只能通过调用 `{done}` 结束，但有一条路径从不调用它，该 `{job}` 任务会一直处于活动状态并占用并发名额。请在每条路径上调用它，或去掉该参数。',
  },
  'rules.earlyAck': {
    en: 'The `{job}` message is given up before `{effect}` has finished, so a failure or a crash loses it. Acknowledge it after the work.',
    'zh-CN': '`{job}` 消息在 `{effect}` 完成之前就已确认，失败或崩溃都会使它丢失。请在工作完成后再确认。',
  },
  'rules.noAck': {
    en: 'With `noAck`, a `{job}` message is gone once it is delivered, so a failure or a crash loses it. Acknowledge it after the work if that matters.',
    'zh-CN': '启用 `noAck` 后，`{job}` 消息一经投递即被删除，失败或崩溃都会使它丢失。如果不能接受，请在工作完成后再确认。',
  },
  'rules.poison.uncounted': {
    en: 'From RabbitMQ 4.3, `{call}` does not count towards the queue’s delivery limit, so a failing message comes back for ever. `reject` counts.',
    'zh-CN': '从 RabbitMQ 4.3 起，`{call}` 不计入队列的投递次数上限，因此失败的消息会无限重投。`reject` 会计入。',
  },
  'rules.poison': {
    en: '`{call}` puts a failed `{job}` message straight back, so one that can never succeed returns without end. Count the deliveries, or refuse it to a dead-letter exchange.',
    'zh-CN': '`{call}` 会把失败的 `{job}` 消息立即放回队列，永远无法成功的消息将无限循环。请统计投递次数，或将其拒绝到死信交换机。',
  },
  'rules.poison.again': {
    en: '`{call}` starts a failed `{job}` job afresh, so one that can never succeed returns without end. Count the rounds, or leave the retries to the library.',
    'zh-CN': '`{call}` 会让失败的 `{job}` 任务重新开始，永远无法成功的任务将无限循环。请统计轮数，或把重试交给库处理。',
  },
} satisfies Catalogue;
