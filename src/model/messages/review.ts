import type { Catalogue } from './catalogue';

/** The review of a diff. As in the checklist, its values arrive as Markdown. */
export const review = {
  'review.was': { en: 'was {at}', 'zh-CN': '原位于 {at}' },
  'review.callWithGist': { en: '{name} (“{gist}”, {at})', 'zh-CN': '{name}（“{gist}”，{at}）' },
  'review.guessed': { en: '{call}, by a guess', 'zh-CN': '{call}（推测）' },
  'review.deletes': {
    en: '{kind, select, database {deletes rows} storage {deletes stored files} other {deletes data}}',
    'zh-CN': '{kind, select, database {删除数据行} storage {删除已存储的文件} other {删除数据}}',
  },
  'review.doesIn': { en: '{does} in {calls}', 'zh-CN': '在 {calls} {does}' },
  'review.enqueues': { en: 'enqueues {jobs}', 'zh-CN': '将 {jobs} 入队' },
  'review.changed.calls': { en: '{n, plural, one {a new call} other {# new calls}} of {names}', 'zh-CN': '新增 {n} 处对 {names} 的调用' },
  'review.changed.callsNoMore': {
    en: '{n, plural, one {one call} other {# calls}} of {names} removed',
    'zh-CN': '移除 {n} 处对 {names} 的调用',
  },
  'review.changed.waits': { en: 'other waits', 'zh-CN': '等待有变化' },
  'review.waits': {
    en: 'Timing: the worker {gains, select, yes {now waits in {to}{loses, select, yes {, and no longer in {from}} other {}}} other {no longer waits in {from}}}. Do the later steps still come at the right time, also for runs that are under way?',
    'zh-CN':
      '时间：worker {gains, select, yes {现在会在 {to} 等待{loses, select, yes {，不再在 {from} 等待} other {}}} other {不再在 {from} 等待}}。后续步骤的时间仍然正确吗？进行中的任务呢？',
  },
  'review.open.calls': { en: 'Not followed, so their effects are not known: {calls}.', 'zh-CN': '以下调用未被追踪，副作用未知：{calls}。' },
  'review.start.schedule': { en: '{when} ({at})', 'zh-CN': '{when}（{at}）' },
  'review.start.from': { en: 'from {from}', 'zh-CN': '由 {from} 触发' },
  'review.newJob': {
    en: 'New job: {handler} runs {starts}{delayed, select, yes {, after a delay of {delay}} other {}}, with {tries}.{known, select, yes { It {does}.} other {}} {question}',
    'zh-CN':
      '新任务：{handler} {starts}运行，{delayed, select, yes {延迟 {delay}，} other {}}{tries}。{known, select, yes {它会{does}。} other {}}{question}',
  },
  'review.newJob.question': {
    en:
      '{topic, select, deletes {What will its first run delete in production, and can that be restored?} ' +
      'scheduled {Is its first run, on all the data that exists by then, safe in every environment?} repeats {Is a second run of a half-done job harmless?} ' +
      'outward {Does it run only for those whom it is meant for?} other {If it fails for good, what makes up for it?}}',
    'zh-CN':
      '{topic, select, deletes {它在生产环境首次运行会删除什么？能恢复吗？} scheduled {首次运行将面对全部现有数据，在每个环境都安全吗？} ' +
      'repeats {做到一半的任务再执行一次没有影响吗？} outward {它只会针对预期的对象运行吗？} other {最终失败后靠什么补救？}}',
  },
  'review.removedJob': {
    en: 'Effects: the job that {did} is gone. Does something else do that now, or is it meant to stop?',
    'zh-CN': '副作用：原先会{did}的任务已删除。现在由别处来做，还是有意停止？',
  },
  'review.effect.deletes': {
    en: 'Effects: the worker now {does}. What does that match in production, and can it be restored?',
    'zh-CN': '副作用：worker 现在会{does}。在生产环境中会匹配到哪些数据？能恢复吗？',
  },
  'review.effect.lost': {
    en: 'Effects: the worker no longer {did}. Is that meant to stop?',
    'zh-CN': '副作用：worker 不再{did}。这是有意停止的吗？',
  },
  'review.effect.gained': {
    en: 'Effects: the worker now {does}, also for jobs already queued. {retried, select, yes {With {tries}, may that happen twice?} other {Is that wanted for them?}}',
    'zh-CN':
      '副作用：worker 现在会{does}，已入队的任务也不例外。{retried, select, yes {{tries}，重复发生可以接受吗？} other {这符合预期吗？}}',
  },
  'review.effect.replaced': {
    en: 'Effects: the worker now {does}, and no longer {did}. Does the new code cover all that the old did?',
    'zh-CN': '副作用：worker 现在会{does}，不再{did}。新代码涵盖了旧代码的全部工作吗？',
  },
  'review.next.lost': {
    en: 'Effects: the worker no longer passes work on to {job}. Is that meant to stop?',
    'zh-CN': '副作用：worker 不再把工作交给 {job}。这是有意停止的吗？',
  },
  'review.next.gained': {
    en: 'Effects: the worker now enqueues {job} ({at}). Can that job take the added load, and a duplicate?',
    'zh-CN': '副作用：worker 现在会将 {job} 入队（{at}）。该任务能承受新增的负载和重复入队吗？',
  },
  'review.unfed': {
    en: 'Effects: {was} no longer enqueues {name}, and no other producer was found. Is its work meant to stop?',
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
  'review.policy.delay': {
    en: 'Timing: the delay goes from {from} to {to} ({at}). Is what the job reads ready, and still current, by then?',
    'zh-CN': '时间：延迟由{from}改为{to}（{at}）。届时任务读取的数据已就绪且未过时吗？',
  },
  'review.policy.timeout': {
    en: 'Timing: the timeout goes from {from} to {to} ({at}). How long does the slowest real job take?',
    'zh-CN': '时间：超时由{from}改为{to}（{at}）。实际最慢的任务需要多久？',
  },
  'review.policy.key': { en: '{option} {value}', 'zh-CN': '{option} {value}' },
  'review.policy.dedupe': {
    en: 'Duplicates: the key goes from {from} to {to} ({at}). {keyed, select, yes {Can two jobs that should both run share the new key?} other {What keeps the same job from being queued twice?}}',
    'zh-CN':
      '去重：去重键由 {from} 改为 {to}（{at}）。{keyed, select, yes {两个都应执行的任务可能使用同一个新键吗？} other {靠什么避免同一任务重复入队？}}',
  },
  'review.policy.concurrency': {
    en: 'Load: {to} jobs run at once ({at}), where {from} did. {more, select, yes {Can two be about the same record, and do the services allow that rate?} other {Does the worker still keep up?}}',
    'zh-CN':
      '负载：同时运行 {to} 个任务（{at}），原先是 {from} 个。{more, select, yes {两个任务可能操作同一条记录吗？所依赖的服务允许这样的频率吗？} other {worker 还处理得过来吗？}}',
  },
  'review.caught': {
    en: 'Failures: an error in {calls} no longer fails the job, so it is not tried again. Who notices, and what makes up for it?',
    'zh-CN': '失败处理：{calls} 出错不再导致任务失败，因此不会重试。谁会发现？靠什么补救？',
  },
  'review.uncaught': {
    en: 'Failures: an error in {calls} now fails the job, which has {tries}. {retried, select, yes {May the steps before it run again?} other {May the steps after it be left undone?}}',
    'zh-CN':
      '失败处理：{calls} 出错现在会导致任务失败（{tries}）。{retried, select, yes {它之前的步骤可以重复执行吗？} other {它之后的步骤可以不执行吗？}}',
  },
  'review.thrownIf': { en: '{thrown} if {condition}', 'zh-CN': '{thrown}（当 {condition} 时）' },
  'review.throw.retried': {
    en: 'Failures: the worker now throws {thrown}, and the job has {tries}. Can a retry mend that?',
    'zh-CN': '失败处理：worker 现在会抛出 {thrown}，任务{tries}。重试能解决吗？',
  },
  'review.throw.final': {
    en: 'Failures: {thrown} now ends the job with no retry. Who finds the unfinished work?',
    'zh-CN': '失败处理：{thrown} 现在会终止任务且不再重试。由谁来发现未完成的工作？',
  },
  'review.throw.lost': {
    en: 'Failures: the worker no longer throws {thrown}. What becomes of such a job now?',
    'zh-CN': '失败处理：worker 不再抛出 {thrown}。这样的任务现在会怎样？',
  },
  'review.exit.gained': {
    en: 'Skips: work is now left out, with no error, if {conditions}. Should it be done later, and would anyone see that it was not?',
    'zh-CN': '跳过：当 {conditions} 时，现在会跳过工作且不报错。之后需要补做吗？有人能发现吗？',
  },
  'review.exit.lost': {
    en: 'Skips: the worker no longer stops if {conditions}. Is its work right in that case too?',
    'zh-CN': '跳过：当 {conditions} 时，worker 不再停止。这种情况下继续执行也正确吗？',
  },
  'review.exit.changed': {
    en: 'Skips: work is now left out if {to}, where the test was {from}. Which jobs does that let through, or hold back?',
    'zh-CN': '跳过：现在当 {to} 时跳过工作，原条件是 {from}。哪些任务会因此被放行或拦下？',
  },
  'review.config.changed': {
    en: 'Config: {changes}. Does production rest on the old value?',
    'zh-CN': '配置：{changes}。生产环境依赖原来的值吗？',
  },
  'review.config.gained': {
    en: 'Config: the worker now reads {reads}. {n, plural, one {Is it} other {Are they}} set as intended wherever the worker runs?',
    'zh-CN': '配置：worker 现在会读取 {reads}。运行 worker 的每个环境都按预期设置了吗？',
  },
  'review.verify': { en: 'Verify: {step}', 'zh-CN': '验证：{step}' },
  'review.leftOpen': { en: 'Left open: ', 'zh-CN': '遗留风险：' },
  'review.oldWarnings': {
    en: '{n, plural, one {# warning is} other {# warnings are}} already on {ref}.',
    'zh-CN': '{ref} 上已有 {n} 条警告。',
  },
  'review.onlyEdited': {
    en: 'The change {known, select, yes {edits {edited}, in} other {touches the code of}} {n, plural, one {one chain} other {# chains}} ({chains}), with no change in {n, plural, one {its} other {their}} facts.',
    'zh-CN': '此改动{known, select, yes {修改了 {edited}，} other {}}涉及 {n} 条链路（{chains}）的代码，但未改变链路的任何事实。',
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
