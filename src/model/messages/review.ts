import type { Catalogue } from './catalogue';

/** The review of a diff. As in the checklist, its values arrive as Markdown. */
export const review = {
  'review.was': { en: 'was {at}', 'zh-CN': '原位于 {at}' },
  'review.callWithGist': { en: '{name} (“{gist}”, {at})', 'zh-CN': '{name}（“{gist}”，{at}）' },
  'review.guessed': { en: '{call}, by a guess', 'zh-CN': '{call}（推测）' },
  'review.afterFailure': { en: '{call} (only after an error)', 'zh-CN': '{call}（仅在出错之后）' },
  'review.deletes': {
    en: '{kind, select, database {deletes rows} storage {deletes stored files} other {deletes data}}',
    'zh-CN': '{kind, select, database {删除数据行} storage {删除已存储的文件} other {删除数据}}',
  },
  'review.doesIn': { en: '{does} in {calls}', 'zh-CN': '在 {calls} {does}' },
  'review.enqueues': { en: 'enqueues {jobs}', 'zh-CN': '将 {jobs} 入队' },
  'review.changed.calls': { en: '{n, plural, one {a new call} other {# new calls}} of {names}', 'zh-CN': '新增 {n} 处对 {names} 的调用' },
  'review.changed.starting': { en: '{calls}, with an enqueue of {jobs}', 'zh-CN': '{calls}，会将 {jobs} 入队' },
  'review.changed.runs': { en: 'it gains a run {to}', 'zh-CN': '新增{to}运行' },
  'review.changed.newName': {
    en: 'a new job name, enqueued by {names} for the worker that the queue already has',
    'zh-CN': '新的任务名，由 {names} 入队，交给该队列已有的 worker',
  },
  'review.changed.condition': { en: 'for {call}, {lost}', 'zh-CN': '{call} {lost}' },
  'review.changed.callsNoMore': {
    en: '{n, plural, one {one call} other {# calls}} of {names} removed',
    'zh-CN': '移除 {n} 处对 {names} 的调用',
  },
  'review.changed.caught': { en: 'errors of {calls} are now caught', 'zh-CN': '{calls} 的错误现在会被捕获' },
  'review.changed.uncaught': { en: 'errors of {calls} now fail the job', 'zh-CN': '{calls} 的错误现在会导致任务失败' },
  'review.changed.readsField': {
    en: 'the worker now reads the {n, plural, one {field} other {fields}} {names}',
    'zh-CN': 'worker 现在读取字段 {names}',
  },
  'review.changed.waits': { en: 'other waits', 'zh-CN': '等待有变化' },
  'review.waits': {
    en: 'Timing: the worker {gains, select, yes {now waits in {to}{loses, select, yes {, and no longer in {from}} other {}}} other {no longer waits in {from}}}. Do the later steps still come at the right time, also for runs that are under way?',
    'zh-CN':
      '时间：worker {gains, select, yes {现在会在 {to} 等待{loses, select, yes {，不再在 {from} 等待} other {}}} other {不再在 {from} 等待}}。后续步骤的时间仍然正确吗？进行中的任务呢？',
  },
  'review.open.calls': { en: 'Not followed, so their effects are not known: {calls}.', 'zh-CN': '以下调用未被追踪，副作用未知：{calls}。' },
  'review.start.schedule': { en: '{when} ({at})', 'zh-CN': '{when}（{at}）' },
  'review.ifCalled': {
    en: '{when}, but only if {name} is called, and no call of it was found',
    'zh-CN': '在 {name} 被调用后（未找到对它的调用）才会{when}',
  },
  'review.start.from': { en: 'from {from}', 'zh-CN': '由 {from} 触发' },
  'review.handlerAt': {
    en: 'the handler at {at}',
    'zh-CN': '位于 {at} 的处理函数',
  },
  'review.job': {
    en: '{handler} runs {starts}{delayed, select, yes {, after a delay of {delay}} other {}}, with {tries}{known, select, yes {. It {does}} other {}}',
    'zh-CN': '{handler} {starts}运行，{delayed, select, yes {延迟 {delay}，} other {}}{tries}{known, select, yes {。它会{does}} other {}}',
  },
  'review.changed.job': { en: 'a new job, {job}', 'zh-CN': '新任务，{job}' },
  'review.changed.removedJob': {
    en: 'the job is removed, and any that are still queued will not run. It is the one that {did}',
    'zh-CN': '原先会{did}的任务已删除，仍在队列中的任务不会再运行',
  },
  'review.changed.nameUnused': {
    en: 'no enqueue under this name is found any more, and its worker stays',
    'zh-CN': '不再能找到使用此名称的入队调用，其 worker 仍然保留',
  },
  'review.changed.unfollowed': {
    en: 'the chain is found no longer, and may have moved to a library that is not followed',
    'zh-CN': '不再能识别到此链路，它可能已改用未被追踪的库',
  },
  'review.changed.unfed': {
    en: 'a new handler, for which no enqueue or schedule was found',
    'zh-CN': '新的处理函数，未找到它的入队调用或计划',
  },
  'review.changed.seen': {
    en: 'the chain is found {now, select, yes {only now} other {no longer}}, though its handler is in both versions',
    'zh-CN': '{now, select, yes {现在才识别到} other {不再能识别到}}此链路，但两个版本中都有它的处理函数',
  },
  'review.newJob': { en: 'New job: {job}. {question}', 'zh-CN': '新任务：{job}。{question}' },
  'review.newJob.deletes': {
    en: '{scheduled, select, yes {What will its first run delete} other {What does that match}} in production, and can that be restored?',
    'zh-CN': '{scheduled, select, yes {它在生产环境首次运行会删除什么} other {在生产环境中会匹配到哪些数据}}？能恢复吗？',
  },
  'review.newJob.removes': {
    en: '{followed, select, yes {If {later} fails, the rows are gone already. What finishes the work then?} other {What else refers to those rows, and can they be restored if it is sent for the wrong ones?}}',
    'zh-CN':
      '{followed, select, yes {如果 {later} 失败，这些数据行已被删除。届时靠什么完成剩余的工作？} other {还有什么引用这些数据行？如果删错了，能恢复吗？}}',
  },
  'review.newJob.overwrites': {
    en: 'Its first run changes every row that matches by then, in one statement. How many are there in production, and are the old values needed?',
    'zh-CN': '首次运行会用一条语句修改届时匹配的所有数据行。生产环境中有多少行？旧值还需要吗？',
  },
  'review.newJob.erases': {
    en: 'It empties columns of the rows that it finds, and its first run finds all that match by then. Are the old values needed?',
    'zh-CN': '它会清空所找到数据行的字段，首次运行会处理届时匹配的所有数据行。旧值还需要吗？',
  },
  'review.newJob.backlog': {
    en: 'How many existing records will its first run find, and may {call} go out for all of them at once, in every environment?',
    'zh-CN': '首次运行会找到多少条现有记录？在每个环境中，都可以一次性对它们全部执行 {call} 吗？',
  },
  'review.newJob.repeats': {
    en: 'If {looped, select, yes {it fails partway through its loop} other {{later} fails}}, the retry runs {call} again for what is already done. Is a duplicate harmless?',
    'zh-CN': '如果{looped, select, yes {循环中途失败} other { {later} 失败}}，重试会对已完成的部分再次执行 {call}。重复没有影响吗？',
  },
  'review.newJob.enqueuesTwice': {
    en: 'If {later} fails, the retry enqueues {job} again ({at}), with no id to tell that it is the same. May that job run twice?',
    'zh-CN': '如果 {later} 失败，重试会再次将 {job} 入队（{at}），且没有可用于去重的 id。该任务可以运行两次吗？',
  },
  'review.newJob.once': {
    en: 'If {call} fails the job, the queue does not try it again. May it be lost?',
    'zh-CN': '{call} 一旦导致任务失败，队列不会再重试。可以接受丢失吗？',
  },
  'review.where': {
    en: '{call}, {own, select, yes {matching} other {among those found by}} {rows}',
    'zh-CN': '{call}（{own, select, yes {针对} other {选自}}满足 {rows} 的数据行）',
  },
  'review.retainedId': {
    en: 'Duplicates: {fixed, select, yes {the job always has the same id} other {the job has the id {id}}} ({at}), and a failed job is {kept}. Once one has failed for good, each later job with its id is dropped without an error for as long as it is kept. What removes it?',
    'zh-CN':
      '去重：{fixed, select, yes {任务的 id 固定不变} other {任务的 id 为 {id}}}（{at}），而失败的任务{kept}。一旦某个任务最终失败，在它被保留期间，之后同 id 的任务都会被丢弃且不报错。由什么来删除它？',
  },
  'review.name': {
    en: '{name}',
    'zh-CN': '{name}',
  },
  'review.changed.library': { en: 'library {from} → {to}', 'zh-CN': '任务库 {from} → {to}' },
  'review.otherLibrary': {
    en: 'Deploy: jobs move from {from} to {to}. Does anything still run those that {from} has stored by then? If not, drain first.',
    'zh-CN': '部署：任务从 {from} 迁移到 {to}。届时 {from} 已存储的任务还会被执行吗？如果不会，请先排空队列。',
  },
  'review.unhandled': {
    en: 'Deploy: no worker handles {names} any more, so jobs already queued under those names never run. Drain first, or keep the old handlers for one release.',
    'zh-CN': '部署：不再有 worker 处理 {names}，已用这些名称入队的任务永远不会运行。请先排空队列，或将旧的处理函数再保留一个版本。',
  },
  'review.effect.deletes': {
    en: 'Effects: the worker now {does}. What does that match in production, and can it be restored?',
    'zh-CN': '副作用：worker 现在会{does}。在生产环境中会匹配到哪些数据？能恢复吗？',
  },
  'review.effect.deletesOne': {
    en: 'Effects: the worker now {does}. Does a retry, another job or a page still expect those rows?',
    'zh-CN': '副作用：worker 现在会{does}。重试、其他任务或页面是否仍需要这些数据行？',
  },
  'review.effect.lost': {
    en: 'Effects: the worker no longer {did}. Is that meant to stop?',
    'zh-CN': '副作用：worker 不再{did}。这是有意停止的吗？',
  },
  'review.effect.inPlace': {
    en: 'Effects: the worker no longer {did}, and now updates that table in {call}. The old rows now stay, with whatever the update does not overwrite. Do all their readers expect that?',
    'zh-CN': '副作用：worker 不再{did}，改为在 {call} 更新该表。旧数据行及未被覆盖的字段现在会保留。所有读取方都考虑到这一点了吗？',
  },
  'review.effect.allInPlace': {
    en: 'Effects: in {chains}, a deletion gives way to an update of its table: {calls}. The old rows now stay, with whatever the updates do not overwrite. Do all their readers expect that?',
    'zh-CN': '副作用：{chains} 中的删除改为更新同一张表：{calls}。旧数据行及未被覆盖的字段现在会保留。所有读取方都考虑到这一点了吗？',
  },
  'review.skippedOnRetry': {
    en: 'Retries: {call}, which {does}, now runs after {write} has set {field}. The job has {tries}, but if that step fails, {test} keeps the retry from reaching it. What makes up for it then?',
    'zh-CN':
      '重试：{call}（{does}）现在在 {write} 设置 {field} 之后运行。任务{tries}，但该步骤失败后，{test} 会使重试无法再到达它。届时靠什么来弥补？',
  },
  'review.rolledBackKey': {
    en: 'Duplicates: the job id holds {id}, from a table that {insert} adds to in the same transaction. A rollback takes the new rows back and leaves their jobs queued. Does the retry get the same ids, or enqueue them all again?',
    'zh-CN':
      '去重：任务 id 包含 {id}，而该表的数据行由 {insert} 在同一事务中插入。回滚会撤销新数据行，但其任务仍留在队列中。重试会得到相同的 id，还是会把它们再次入队？',
  },
  'review.policy.retried': {
    en: 'Idempotency: with {tries}, {calls} can run again{outlastsRollback, select, yes {, and a rollback of the transaction does not take that back} other {}}. {guarded, select, yes {Does {guard} prevent that when a try fails partway?} other {Is a second run harmless?}}',
    'zh-CN':
      '幂等：{tries}，{calls} 可能重复执行{outlastsRollback, select, yes {，且事务回滚无法撤销} other {}}。{guarded, select, yes {某次尝试中途失败时，{guard} 能防止这种情况吗？} other {再执行一次没有影响吗？}}',
  },
  'review.condition.picked': {
    en: 'it has moved, and its rows now come from those found by {now}, where they came from {old}',
    'zh-CN': '调用已移动，其数据行现在选自满足 {now} 的结果，原先选自 {old}',
  },
  'review.effect.unsure': {
    en: 'Effects: the code that {did} is gone, and the worker now calls {calls}, whose effects are not known. Is that work still done?',
    'zh-CN': '副作用：原先会{did}的代码已删除，worker 现在会调用副作用未知的 {calls}。这项工作仍会完成吗？',
  },
  'review.effect.privilege': {
    en: 'Effects: the worker now {does}. Whose access does that change, and how is it undone?',
    'zh-CN': '副作用：worker 现在会{does}。这会改变哪些人的权限？如何撤销？',
  },
  'review.effect.gained': {
    en: 'Effects: the worker now {does}. {retried, select, yes {With {tries}, may that happen twice?} other {{once, select, yes {The job has {tries}, so the queue does not try it again. May it be lost?} other {May that be lost, or happen twice?}}}}',
    'zh-CN':
      '副作用：worker 现在会{does}。{retried, select, yes {{tries}，重复发生可以接受吗？} other {{once, select, yes {任务{tries}，队列不会重试。可以接受丢失吗？} other {丢失或重复发生可以接受吗？}}}}',
  },
  'review.next.lost': {
    en: 'Effects: the worker no longer passes work on to {job}. Is that meant to stop?',
    'zh-CN': '副作用：worker 不再把工作交给 {job}。这是有意停止的吗？',
  },
  'review.next.self': {
    en: 'Effects: the job now enqueues itself, in {call}. What ends the repetition, and can two such series run for one record?',
    'zh-CN': '副作用：该任务现在会在 {call} 将自身再次入队。靠什么结束这种重复？同一条记录可能同时有两串这样的任务吗？',
  },
  'review.next.afterDeletion': {
    en: 'Effects: the worker now enqueues {jobs} ({at}) for what {read} found, after {deletion} has deleted rows. If the enqueue fails, does another run still find them?',
    'zh-CN':
      '副作用：worker 现在会在 {deletion} 删除数据行之后，针对 {read} 查到的结果将 {jobs} 入队（{at}）。如果入队失败，再次运行还能查到它们吗？',
  },
  'review.next.moved': {
    en: 'Effects: {job} is now enqueued by this worker ({at}), and no longer by {was}. It now waits for this job, and is left out where this job ends early or fails. Is it still enqueued in every case that needs it?',
    'zh-CN':
      '副作用：{job} 现在由此 worker 入队（{at}），不再由 {was} 入队。它现在要等待此任务，此任务提前结束或失败时则不会入队。所有需要它的情况下仍会入队吗？',
  },
  'review.newWayIn': {
    en: 'Effects: this job gains a start from {from}{scheduled, select, yes {, on a schedule} other {}}, and has a step that {does}. {scheduled, select, yes {May that happen on every run, for every record that it finds?} other {Who gets that now, and did not before?}}',
    'zh-CN':
      '副作用：此任务现在会由 {from} {scheduled, select, yes {按计划} other {}}触发，其中有一步会{does}。{scheduled, select, yes {每次运行都可以对找到的每条记录这样做吗？} other {哪些人原先不会收到，现在会收到？}}',
  },
  'review.resend': {
    en: 'Idempotency: {call} is new, can fail the job, and runs after {send}, which {does}. {retried, select, yes {The job has {tries}, and a retry} other {If the job is tried again, that}} starts from the top. May it happen twice?',
    'zh-CN':
      '幂等：新增的 {call} 在 {send}（{does}）之后运行，且可能导致任务失败。{retried, select, yes {任务{tries}，重试} other {如果任务被重试，}}会从头开始。重复发生可以接受吗？',
  },
  'review.field.unsent': {
    en: 'Payload: the worker now reads {names} ({at}), which no enqueue sends ({producers}). Should {n, plural, one {it} other {they}} be added there?',
    'zh-CN': '载荷：worker 现在读取 {names}（{at}），但没有任何入队调用发送（{producers}）。需要在那里补上这 {n} 个字段吗？',
  },
  'review.step.renamed': {
    en: 'Deploy: the step {from} gives way to {to}. A finished step is known by its id, so a run that is past {from} at the deploy may repeat {call}. Keep the id, or let those runs end first.',
    'zh-CN':
      '部署：步骤 {from} 被 {to} 取代。已完成的步骤按 id 识别，因此部署时已执行完 {from} 的运行可能再次执行 {call}。请保留原 id，或先等这些运行结束。',
  },
  'review.schedule.rekeyed': {
    en: 'Deploy: the schedule is now stored {has, select, yes {under the id {to}} other {with no id}} ({at}), where it had {had, select, yes {{from}} other {none}}. The one that is already stored stays, and may fire as well. What removes it?',
    'zh-CN':
      '部署：计划现在{has, select, yes {以 id {to} } other {不带 id }}存储（{at}），原先{had, select, yes {的 id 是 {from}} other {没有 id}}。已存储的计划仍会保留，并可能同时触发。由什么来删除它？',
  },
  'review.unfed': {
    en: 'Effects: {was} no longer enqueues {name}, and no other producer was found. Is that work meant to stop?',
    'zh-CN': '副作用：{was} 不再将 {name} 入队，也未找到其他生产者。这项工作是有意停止的吗？',
  },
  'review.schedule.gained': {
    en: 'Schedule: it now runs {to} ({at}). May it run that often, in every environment?',
    'zh-CN': '计划：任务现在{to}运行（{at}）。每个环境都可以按此频率运行吗？',
  },
  'review.schedule.changed': {
    en: 'Schedule: it now runs {to} ({at}), where it ran {from}. {stored, select, yes {Does the deploy replace the stored schedule, or add a second?} other {Does the work assume the old interval?}}',
    'zh-CN':
      '计划：任务现在{to}运行（{at}），原先是{from}。{stored, select, yes {部署会替换已持久化的计划，还是再添加一个？} other {任务的逻辑依赖原来的间隔吗？}}',
  },
  'review.schedule.lost': {
    en: 'Schedule: the code no longer runs it {from}. {stored, select, yes {A stored schedule keeps adding jobs until it is removed. What removes it?} other {Is that meant to stop?}}',
    'zh-CN':
      '计划：代码不再{from}运行该任务。{stored, select, yes {已持久化的计划在删除之前会继续添加任务。由什么来删除它？} other {这是有意停止的吗？}}',
  },
  'review.schedule.allLost': {
    en: 'Schedule: {chains} each lose a schedule. {stored, select, yes {A stored schedule keeps adding jobs until it is removed. What removes these?} other {Are those runs meant to stop?}}',
    'zh-CN':
      '计划：{chains} 各失去一项计划。{stored, select, yes {已存储的计划在被移除之前会继续添加任务。靠什么移除它们？} other {这些运行确实应当停止吗？}}',
  },
  'review.policy.delay': {
    en: 'Timing: the delay goes from {from} to {to} ({at}). Is what the job was given still current by then?',
    'zh-CN': '时间：延迟由{from}改为{to}（{at}）。届时任务携带的数据还未过时吗？',
  },
  'review.policy.timeout': {
    en: 'Timing: the timeout goes from {from} to {to} ({at}). How long does the slowest real job take?',
    'zh-CN': '时间：超时由{from}改为{to}（{at}）。实际最慢的任务需要多久？',
  },
  'review.policy.once': {
    en: 'Retries: a failed job is no longer tried again ({at}), where it got {from}. What makes up for a passing fault now?',
    'zh-CN': '重试：失败的任务不再重试（{at}），原先{from}。现在靠什么应对暂时性的故障？',
  },
  'review.policy.omitted': {
    en: 'Options: the new enqueue ({at}) goes without what this job gets elsewhere ({others}): {options}. Should it set the same?',
    'zh-CN': '选项：新增的入队调用（{at}）缺少此任务在别处（{others}）所带的设置：{options}。是否应保持一致？',
  },
  'review.policy.kept': {
    en: 'Retention: completed jobs are now kept forever ({at}), where they were removed. What keeps the store from filling up?',
    'zh-CN': '保留：已完成的任务现在会永久保留（{at}），原先会被删除。靠什么避免存储被占满？',
  },
  'review.policy.key': { en: '{option} {value}', 'zh-CN': '{option} {value}' },
  'review.policy.dedupe': {
    en: 'Duplicates: the key goes from {from} to {to} ({at}). {keyed, select, yes {Can two jobs that should both run share the new key?} other {What keeps the same job from being queued twice?}}',
    'zh-CN':
      '去重：去重键由 {from} 改为 {to}（{at}）。{keyed, select, yes {两个都应执行的任务可能使用同一个新键吗？} other {靠什么避免同一任务重复入队？}}',
  },
  'review.policy.freed': {
    en: 'Duplicates: the key goes from {from} to {to} ({at}), so a finished job no longer blocks the next. One that is added while its twin is under way may still be dropped. Can it carry a change that the twin has missed?',
    'zh-CN':
      '去重：去重键由 {from} 改为 {to}（{at}），已结束的任务不再阻止下一个任务。但同键任务进行期间添加的任务仍可能被丢弃。它可能带有进行中的任务未看到的变更吗？',
  },
  'review.policy.concurrency': {
    en: 'Load: {to} jobs run at once ({at}), where one did. Can two be about the same record, and does their order matter?',
    'zh-CN': '负载：同时运行 {to} 个任务（{at}），原先只有一个。两个任务可能操作同一条记录吗？先后顺序重要吗？',
  },
  'review.caught': {
    en: 'Failures: an error in {calls} no longer fails the job{retried, select, yes {, so it is not tried again} other {}}. What becomes of the work that it left undone?',
    'zh-CN': '失败处理：{calls} 出错不再导致任务失败{retried, select, yes {，因此不会重试} other {}}。未完成的工作会怎样？',
  },
  'review.caughtAtLast': {
    en: 'Failures: an error in {call} is now thrown again only while {condition}. After that, any error there is dropped, and does not fail the job. Who learns that the work was not done?',
    'zh-CN':
      '失败处理：{call} 的错误现在只在 {condition} 时才重新抛出。此后那里的任何错误都会被丢弃，不会导致任务失败。谁会知道工作没有完成？',
  },
  'review.beforeRethrow': {
    en: 'Failures: after an error the worker now calls {call}, which {does}{guarded, select, yes {, if {condition}} other {}}. It then still throws, and the job has {tries}. What does a retry do after that call?',
    'zh-CN':
      '失败处理：出错后，{guarded, select, yes {当 {condition} 时，} other {}}worker 现在会调用 {call}（{does}），随后仍会抛出错误，而任务{tries}。该调用之后的重试会做什么？',
  },
  'review.uncaught': {
    en: 'Failures: an error in {calls} now fails the job, which has {tries}. A retry starts from the top: may {repeated} run again?',
    'zh-CN': '失败处理：{calls} 出错现在会导致任务失败（{tries}）。重试会从头开始：{repeated} 可以重复执行吗？',
  },
  'review.changed.throws': { en: 'the worker now throws {thrown}', 'zh-CN': 'worker 现在会抛出 {thrown}' },
  'review.changed.throwsNoMore': { en: 'the worker no longer throws {thrown}', 'zh-CN': 'worker 不再抛出 {thrown}' },
  'review.thrownIf': { en: '{thrown} if {condition}', 'zh-CN': '{thrown}（当 {condition} 时）' },
  'review.throw.late': {
    en: 'Failures: {thrown} {retried, select, yes {is new, and comes after {send}. The job has {tries}: can a retry send that again?} other {now ends the job with no retry, after {send}. Who finds the unfinished work?}}',
    'zh-CN':
      '失败处理：新增的 {thrown} 位于 {send} 之后{retried, select, yes {。任务{tries}，重试会再次发送吗？} other {，会终止任务且不再重试。由谁来发现未完成的工作？}}',
  },
  'review.throw.final': {
    en: 'Failures: {thrown} now {n, plural, one {ends} other {end}} the job with no retry. Who finds the unfinished work?',
    'zh-CN': '失败处理：{thrown} 现在会终止任务且不再重试。由谁来发现未完成的工作？',
  },
  'review.throw.wasReturn': {
    en: 'Failures: where the code returned, it now throws {thrown}, which fails the job. {retried, select, yes {It has {tries}. Can a retry mend that?} other {How often does that happen, and who sees the failed jobs?}}',
    'zh-CN':
      '失败处理：原先直接返回的地方现在会抛出 {thrown}，导致任务失败。{retried, select, yes {任务{tries}。重试能解决吗？} other {这种情况有多常见？由谁来发现失败的任务？}}',
  },
  'review.throw.lost': {
    en: 'Failures: the worker no longer throws {thrown}. What becomes of such a job now?',
    'zh-CN': '失败处理：worker 不再抛出 {thrown}。这样的任务现在会怎样？',
  },
  'review.condition': {
    en: 'Condition of {call}, which {does}{others, plural, =0 {} one {, and of one more call} other {, and of # more calls}}: {changes}. {question}',
    'zh-CN': '{call}（{does}）{others, plural, =0 {} other {及另外 # 处调用}}的条件：{changes}。{question}',
  },
  'review.condition.question': {
    en: '{topic, select, deletes {What is now deleted that was kept, or kept that was deleted?} worker {Does some process still take these jobs in every environment?} email {Who starts or stops getting it?} other {Which cases does that let through, or hold back?}}',
    'zh-CN':
      '{topic, select, deletes {哪些原本保留的数据会被删除？哪些原本删除的会被保留？} worker {每个环境中仍有进程处理这些任务吗？} email {谁会开始收到，谁会不再收到？} other {哪些情况会因此被放行或拦下？}}',
  },
  'review.condition.enqueues': { en: 'enqueues this job', 'zh-CN': '将此任务入队' },
  'review.condition.starts': { en: 'starts the worker', 'zh-CN': '启动 worker' },
  'review.condition.changed': {
    en: '{to, select, only {it now runs only if} skip {it is now skipped if} keep {its list now keeps an item only if} drop {its list now drops an item if} rows {the query now has} other {it now depends on}} {now}, where {from, select, only {it ran only if} skip {it was skipped if} keep {it kept one only if} drop {it dropped one if} rows {it had} other {it depended on}} {old}',
    'zh-CN':
      '{to, select, only {现在的执行条件是} skip {现在的跳过条件是} keep {其列表现在的保留条件是} drop {其列表现在的排除条件是} rows {查询条件现在是} other {现在取决于}} {now}，{from, select, only {原先的执行条件是} skip {原先的跳过条件是} keep {原先的保留条件是} drop {原先的排除条件是} rows {原先是} other {原先取决于}} {old}',
  },
  'review.condition.gained': {
    en: '{to, select, only {it now runs only if} skip {it is now skipped if} keep {its list now keeps an item only if} drop {its list now drops an item if} other {the query gains}} {now}',
    'zh-CN':
      '{to, select, only {新增执行条件} skip {新增跳过条件} keep {其列表新增保留条件} drop {其列表新增排除条件} other {查询新增条件}} {now}',
  },
  'review.condition.lost': {
    en: '{from, select, only {it no longer needs} skip {it is no longer skipped if} keep {an item of its list no longer needs} drop {its list no longer drops an item if} other {the query loses}} {old}',
    'zh-CN':
      '{from, select, only {移除了执行条件} skip {移除了跳过条件} keep {其列表移除了保留条件} drop {其列表移除了排除条件} other {查询移除了条件}} {old}',
  },
  'review.condition.value': {
    en: '{name}, on which {test} rests, goes from {old} to {now}',
    'zh-CN': '{test} 所依赖的 {name} 由 {old} 改为 {now}',
  },
  'review.condition.named': { en: '{change} ({name} is {value})', 'zh-CN': '{change}（{name} 为 {value}）' },
  'review.condition.both': { en: '{first}; {rest}', 'zh-CN': '{first}；{rest}' },
  'review.changed.rewritten': {
    en: 'a new or rewritten condition, {tests}',
    'zh-CN': '新增或改写的条件 {tests}',
  },
  'review.changed.skips': {
    en: '{call} is now skipped {holds, select, yes {unless} other {if}} {test}',
    'zh-CN': '当 {test} {holds, select, yes {不成立} other {成立}}时，现在会跳过 {call}',
  },
  'review.config.changed': {
    en: 'Config: {changes}. Does production rest on the old value?',
    'zh-CN': '配置：{changes}。生产环境依赖原来的值吗？',
  },
  'review.config.gained': {
    en: 'Config: the worker now reads {reads}. {n, plural, one {Is it} other {Are they}} set as intended wherever the worker runs?',
    'zh-CN': '配置：worker 现在会读取 {reads}。运行 worker 的每个环境都按预期设置了吗？',
  },
  'review.next.selfNoMore': {
    en: 'Effects: the job no longer enqueues itself. What takes up the work that its next run did?',
    'zh-CN': '副作用：该任务不再将自身再次入队。原先由下一次运行完成的工作，现在由什么来做？',
  },
  'review.transaction.opened': {
    en: 'Transaction: inside the new transaction ({at}) the worker {does}. A rollback undoes only what is in the database, and the transaction stays open meanwhile. What is left if a later step fails?',
    'zh-CN':
      '事务：在新增的事务（{at}）中，worker 会{does}。回滚只能撤销数据库中的改动，且事务在此期间一直保持打开。后续步骤失败时会留下什么？',
  },
  'review.transaction.removed': {
    en: 'Transaction: the one around {calls} is gone ({at}). What is left if the job stops partway?',
    'zh-CN': '事务：包含 {calls} 的事务已移除（{at}）。任务中途停止时会留下什么？',
  },
  'review.order': {
    en: 'Order: {first}, which {firstDoes}, now runs before {second}, which {secondDoes}. If the second fails, the first is now done already. What mends that?',
    'zh-CN': '顺序：{first}（{firstDoes}）现在先于 {second}（{secondDoes}）运行。后者失败时，前者已经完成。靠什么来弥补？',
  },
  'review.parallel': {
    en: 'Load: {call}, which {does}, now runs for all items of its list at once, where it ran for one after the other. Can the other side take that many, and does their order matter?',
    'zh-CN': '负载：{call}（{does}）现在会对列表中的所有项同时运行，原先是逐项运行。对方能承受这么多并发吗？先后顺序重要吗？',
  },
  'review.setUp.lost': {
    en: 'Config: {call} no longer gets {names}. Does production rest on {n, plural, one {it} other {them}}?',
    'zh-CN': '配置：{call} 不再获得 {names}。生产环境依赖这 {n} 项设置吗？',
  },
  'review.setUp.lock': {
    en: 'Timing: {name} of {call} goes from {from} to {to}. A job whose lock is not renewed in that time counts as stalled, and may run twice. Can one block the process that long?',
    'zh-CN': '时间：{call} 的 {name} 由{from}改为{to}。未能在此时间内续锁的任务会被视为停滞，并可能重复运行。任务会阻塞进程这么久吗？',
  },
  'review.field.dropped': {
    en: 'Payload: the enqueue ({producers}) no longer sends {name}, and the worker still reads it ({at}). What does the job do without it?',
    'zh-CN': '载荷：入队调用（{producers}）不再发送 {name}，但 worker 仍会读取它（{at}）。缺少该字段时任务会怎样？',
  },
  'review.field.undefined': {
    en: 'Deploy: jobs already queued have no {names}, and {at} reads {n, plural, one {it} other {them}} unguarded, so it would get `undefined`. Add a default, or drain first.',
    'zh-CN': '部署：已入队的任务没有 {names}，而 {at} 未加判断就直接读取，会得到 `undefined`。请提供默认值，或先清空队列。',
  },
  'review.field.undefinedBefore': {
    en: 'Rollback: new jobs lack {names}, and the old worker reads {n, plural, one {it} other {them}} unguarded, so it would get `undefined` during the deploy, and after a rollback. Can the producer send both forms for one release?',
    'zh-CN':
      '回滚：旧 worker 未加判断就读取 {names}，新任务却不再携带，部署期间和回滚之后它会得到 `undefined`。生产者能否在一个版本内同时发送新旧两种格式？',
  },
  'review.field.required': {
    en: 'Deploy: the schema ({at}) now requires {names}, which {n, plural, one {was} other {were}} optional. Does a queued job or a stored schedule lack {n, plural, one {it} other {them}}? Such a job is now rejected.',
    'zh-CN': '部署：schema（{at}）现在要求原先可选的 {names}。已入队的任务或已存储的计划会缺少这 {n} 个字段吗？这样的任务现在会被拒绝。',
  },
  'review.field.traded': {
    en: 'Deploy: jobs already queued have {from}, which the worker no longer reads, and no {to}. What becomes of them? Read both forms for one release, or drain first.',
    'zh-CN': '部署：已入队的任务带有 worker 不再读取的 {from}，却没有 {to}。这些任务会怎样？请在一个版本内同时读取两种形式，或先排空队列。',
  },
  'review.field.readInstead': {
    en: 'Deploy: the worker now reads {to} ({at}), and no longer {from}. Do the jobs that are already queued have {to}? If not, read both forms for one release, or drain first.',
    'zh-CN':
      '部署：worker 现在读取 {to}（{at}），不再读取 {from}。已入队的任务带有 {to} 吗？如果没有，请在一个版本内同时读取两种形式，或先排空队列。',
  },
  'review.field.ignored': {
    en: 'Payload: the worker no longer takes {name} from the job ({at}), and the enqueue still sends it ({producers}). Is it meant to be ignored?',
    'zh-CN': '载荷：worker 不再从任务中读取 {name}（{at}），但入队调用仍会发送它（{producers}）。这是有意忽略的吗？',
  },
  'review.condition.parts': {
    en: '{test} {gains, select, yes {gains {gained}{loses, select, yes { and loses {lost}} other {}}} other {loses {lost}}}',
    'zh-CN': '{test}{gains, select, yes {新增 {gained}{loses, select, yes {，移除 {lost}} other {}}} other {移除 {lost}}}',
  },
  'review.condition.test': {
    en: '{form, select, only {the test that lets it run} skip {the test that skips it} keep {the test that keeps an item of its list} drop {the test that drops an item of its list} other {a test that it depends on}} ({at})',
    'zh-CN':
      '{form, select, only {执行条件} skip {跳过条件} keep {其列表的保留条件} drop {其列表的排除条件} other {它所依赖的条件}}（{at}）',
  },
  'review.deferred': {
    en: 'Timing: {from} waited for {call}, which writes to the database, and now leaves that to this job. Does anything after it expect the rows to be there, or the error to reach it?',
    'zh-CN': '时间：{from} 原先会等待写数据库的 {call}，现在改为交给此任务。其后的代码是否依赖这些数据已经写入，或依赖收到它的错误？',
  },
  'review.transaction.waits': {
    en: 'waits for {calls}',
    'zh-CN': '等待 {calls}',
  },
  'review.effect.refills': {
    en: 'Effects: the worker now {does}. {question}',
    'zh-CN': '副作用：worker 现在会{does}。{question}',
  },
  'review.refill': {
    en: '{call} fills the table again, and no transaction was found around the two. What do readers see in between, or after the job has stopped there?',
    'zh-CN': '{call} 随后会重新写入该表，但未发现包含这两步的事务。在两步之间，或任务恰在此处中断后，读取方会看到什么？',
  },
  'review.schedule.further': {
    en: 'Schedule: it now also runs {to} ({at}). Does each run do only the work that is meant for it, and can two overlap?',
    'zh-CN': '计划：任务现在还会{to}运行（{at}）。每次运行只做属于它的工作吗？两次运行可能重叠吗？',
  },
  'review.both': {
    en: '{first} {second}',
    'zh-CN': '{first}{second}',
  },
  'review.alsoAt': {
    en: '{item} Likewise at {others}.',
    'zh-CN': '{item} {others} 也有同类问题。',
  },
  'review.verify': { en: 'Verify: {step}', 'zh-CN': '验证：{step}' },
  'review.leftOpen': { en: 'Left open: ', 'zh-CN': '遗留风险：' },
  'review.forChains': { en: '{item} This holds for {chains}.', 'zh-CN': '{item}适用于 {chains}。' },
  'review.oldWarnings': {
    en: '{n, plural, one {# warning is} other {# warnings are}} already on {ref}.',
    'zh-CN': '{ref} 上已有 {n} 条警告。',
  },
  'review.onlyEdited': {
    en: 'The change {known, select, yes {edits {edited}, in} other {touches the code of}} {n, plural, one {one chain} other {# chains}} ({chains}). No box covers that, so read it in the diff.',
    'zh-CN':
      '此改动{known, select, yes {修改了 {edited}，} other {}}涉及 {n} 条链路（{chains}）的代码。没有对应的检查项，请直接阅读 diff。',
  },
  'review.onlyEdited.producer': {
    en: 'The change edits {edited}, on the way to an enqueue of {chains}. No box covers that, so read it in the diff.',
    'zh-CN': '此改动修改了 {edited}，位于将 {chains} 入队的路径上。没有对应的检查项，请直接阅读 diff。',
  },
  'review.onlyEdited.worker': {
    en: 'The change {known, select, yes {edits {edited}, under} other {touches the code of}} the {n, plural, one {worker} other {workers}} of {chains}, which several jobs share. No box covers that, so read it in the diff.',
    'zh-CN':
      '此改动{known, select, yes {修改了 {edited}，} other {}}涉及 {chains} 的 {n} 个 worker（由多个任务共用）。没有对应的检查项，请直接阅读 diff。',
  },
  'review.open.finding': {
    en: 'Also found, though the diff does not seem to cause it: {rule} ({at}).',
    'zh-CN': '另有一处发现，但似乎并非此改动所致：{rule}（{at}）。',
  },
  'review.open.guess': { en: 'The link of {places} to this chain is a guess.', 'zh-CN': '{places} 与此链路的关联是推测的。' },
  'review.open.libraries': {
    en: 'The jobs of {libraries} are not followed, so a change to them does not show here.',
    'zh-CN': '未追踪 {libraries} 的任务，因此对它们的改动不会显示在这里。',
  },
  'review.cli.full': {
    en: 'with --since, also ask about the touched chains as they already were',
    'zh-CN': '配合 --since，同时列出所涉链路原本就有的问题',
  },
  'review.cli.since': {
    en: 'only the findings that are new since this branch, tag or commit',
    'zh-CN': '只报告自该分支、标签或提交以来新增的问题',
  },
  'review.cli.already': { en: '{n} already on {ref}', 'zh-CN': '{n} 项在 {ref} 上已存在' },
} satisfies Catalogue;
