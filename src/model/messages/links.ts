import type { Catalogue } from './catalogue';

const ROLE = '{role, select, queue {the queue name} job {the job name} other {the handler}}';
const ROLE_ZH = '{role, select, queue {队列名} job {任务名} other {处理函数}}';

export const links = {
  'links.unresolved.request': { en: `${ROLE} comes from the request ({code})`, 'zh-CN': `${ROLE_ZH}来自请求（{code}）` },
  'links.unresolved.runtime': { en: `${ROLE} is known only at run time ({code})`, 'zh-CN': `${ROLE_ZH}只有在运行时才能确定（{code}）` },
  'links.unresolved.callers': {
    en: `${ROLE} depends on {code}, and no caller of {name} was found that says what it is`,
    'zh-CN': `${ROLE_ZH}取决于 {code}，但没有找到能确定它的 {name} 调用方`,
  },
  'links.unresolved.import': {
    en: `${ROLE} comes from an import that is not in the workspace ({code})`,
    'zh-CN': `${ROLE_ZH}来自工作区之外的导入（{code}）`,
  },
  'links.unresolved.missing': { en: `${ROLE} is {code}, which does not exist`, 'zh-CN': `${ROLE_ZH}是 {code}，但它并不存在` },
  'links.unresolved.limit': {
    en: `following ${ROLE} took more steps than the limit allows`,
    'zh-CN': `追踪${ROLE_ZH}所需的步数超过了上限`,
  },
  'links.unresolved.choice': {
    en: 'a key known only at run time picks one of {count} queues',
    'zh-CN': '运行时才能确定的键会从 {count} 个队列中选择一个',
  },
  'links.unresolved.anyJob': {
    en: 'it can be any of {count} jobs, and no caller was found that says which',
    'zh-CN': '它可能是 {count} 个任务中的任何一个，且未找到能确定是哪一个的调用方',
  },
  'links.evidence.wrapper': { en: '{code} is called here', 'zh-CN': '此处调用 {code}' },
  'links.evidence.library': { en: '{code} is the call into {library}', 'zh-CN': '{code} 是对 {library} 的调用' },
  'links.evidence.through': { en: `${ROLE} comes through {name}`, 'zh-CN': `${ROLE_ZH}经由 {name} 传入` },
  'links.evidence.queue': { en: 'the queue is "{name}"', 'zh-CN': '队列为“{name}”' },
  'links.evidence.job': { en: 'the job is "{name}"', 'zh-CN': '任务为“{name}”' },
  'links.evidence.variable': { en: 'the name is the environment variable {name}', 'zh-CN': '名称来自环境变量 {name}' },
  'links.evidence.annotation': { en: 'a comment says that this is {name}', 'zh-CN': '注释声明此处为 {name}' },
  'links.evidence.relay': { en: 'the worker passes the job on here', 'zh-CN': 'worker 在此处转发该任务' },
  'links.guess.receiver': {
    en: '{receiver} could not be followed, and is taken for a {maker} by its name',
    'zh-CN': '无法追踪 {receiver}，仅凭名称认定它是 {maker}',
  },
  'links.guess.injected': {
    en: 'nothing is seen to supply {name}, which is taken for the function of that name',
    'zh-CN': '未发现 {name} 由何处传入，仅凭名称认定它是同名函数',
  },
  'links.guess.handle': {
    en: '{name} is taken to belong to {library} by its name',
    'zh-CN': '仅凭名称认定 {name} 属于 {library}',
  },
  'links.guess.method': {
    en: 'what {method} is called on could not be followed, and is taken to belong to {library}, which has such a method',
    'zh-CN': '无法追踪 {method} 的调用对象；因 {library} 有同名方法，认定它属于该库',
  },
  'links.guess.routingKey': {
    en: 'the exchange could not be followed, so the two ends are linked by the routing key {key} alone',
    'zh-CN': '无法追踪交换机，两端仅凭路由键 {key} 关联',
  },
  'links.guess.service': {
    en: 'workers in {count} packages have a {job} of their own, and nothing tells which of them this call reaches',
    'zh-CN': '{count} 个包中的 worker 各有自己的 {job}，无法判断此调用到达哪一个',
  },
  'links.guess.field': {
    en: 'the object that holds {name} could not be followed, and is taken for the one that is given a field of that name',
    'zh-CN': '无法追踪持有 {name} 的对象，认定它就是被赋予同名字段的那个对象',
  },
  'links.guess.pattern': {
    en: 'a part of {pattern} is known only at run time, and it is taken for {name}',
    'zh-CN': '{pattern} 的一部分只有在运行时才能确定，认定它就是 {name}',
  },
  'links.guess.subscription': {
    en: '{subscription} is taken for a subscription to {topic}, since one object names both',
    'zh-CN': '同一个对象同时写有两者，因此认定 {subscription} 是 {topic} 的订阅',
  },
  'links.guess.swapped': {
    en: 'the code is seen to use another implementation, and configuration is taken to put {name} in its place',
    'zh-CN': '代码中看到的是另一个实现，认定配置会用 {name} 替换它',
  },
  'links.guess.implementer': {
    en: 'which {type} is meant could not be followed, so the {field} of each is taken',
    'zh-CN': '无法确定指的是哪一个 {type}，因此采用了每一个的 {field}',
  },
  'links.guess.handler': {
    en: 'the worker hands the job to {names}, and {name} is taken for the handler by its name',
    'zh-CN': 'worker 将任务交给 {names}，仅凭名称认定 {name} 是处理函数',
  },
  'links.guess.argument': {
    en: '{name} could not be followed, and is taken by its name for {role, select, payload {the payload} count {the concurrency} other {the name of a job}}',
    'zh-CN': '无法追踪 {name}，仅凭名称认定它是{role, select, payload {载荷} count {并发数} other {任务名}}',
  },
  'links.guess.route': {
    en: 'the start of the URL is not known, and {route} is the one route that ends in {path}',
    'zh-CN': 'URL 的开头未知，而 {route} 是唯一以 {path} 结尾的路由',
  },
  'links.guess.variable': {
    en: 'nothing gives {variable} its value, and {name} is the one queue or topic that it is named after',
    'zh-CN': '没有任何地方为 {variable} 赋值，而 {name} 是唯一与其名称相符的队列或主题',
  },
  'links.guess.eventUrl': {
    en: 'the URL has the path of the event API, and only a name or its port says that its host is Inngest',
    'zh-CN': '该 URL 的路径与事件 API 相符，但仅凭名称或端口认定其主机是 Inngest',
  },
  'links.guess.module': {
    en: 'how {name} is built cannot be read from Terraform, and its inputs name {file} and its export {handler}',
    'zh-CN': '无法从 Terraform 得知 {name} 的构建方式，其输入指向 {file} 及其导出 {handler}',
  },
  'links.skipped.wrangler': {
    en: 'it has a syntax error, so its queues, Workflows and cron triggers are not followed',
    'zh-CN': '存在语法错误，因此未追踪其中的队列、Workflow 和 cron 触发器',
  },
  'links.skipped.declaration': {
    en: '`{key}` matches nothing: {cause, select, module {{module} is no source file, and no file imports it as a package} export {{module} has no function {call}} other {nothing calls {call} of {module}}}',
    'zh-CN':
      '`{key}` 没有匹配到任何代码：{cause, select, module {{module} 不是源文件，也没有文件将其作为包导入} export {{module} 中没有函数 {call}} other {没有代码调用 {module} 的 {call}}}',
  },
  'links.skipped.import': {
    en: '{specifier} is neither a file nor a declared package, and may be an alias for {file}, so jobs that are sent through it are missing. Add it to paths in tsconfig.json or jsconfig.json',
    'zh-CN':
      '{specifier} 既不是文件也不是已声明的包，可能是 {file} 的别名，因此经由它发送的任务未被列出。请将其加入 tsconfig.json 或 jsconfig.json 的 paths',
  },
  'links.skipped.syntax': { en: 'syntax error on line {line}: {text}', 'zh-CN': '第 {line} 行有语法错误：{text}' },
  'links.skipped.nesting': { en: 'nested too deeply to be parsed', 'zh-CN': '嵌套过深，无法解析' },
  'links.limit.steps': {
    en: 'following {code} took more steps than the limit allows, so what lies behind it may be missing',
    'zh-CN': '追踪 {code} 所需的步数超过了上限，其后的内容可能缺失',
  },
  'links.limit.nesting': {
    en: 'the value of {code} is nested deeper than the limit allows, so what lies behind it may be missing',
    'zh-CN': '{code} 的值嵌套层数超过了上限，其后的内容可能缺失',
  },
  'links.limit.callDepth': {
    en: 'the result of {code} is needed more than {limit} calls deep, so it was not followed',
    'zh-CN': '{code} 的结果位于超过 {limit} 层调用之下，未被追踪',
  },
  'links.limit.values': {
    en: '{code} has more than {limit, number} elements, so the later ones were left out',
    'zh-CN': '{code} 的元素超过 {limit, number} 个，其余元素已被略去',
  },
  'links.limit.contexts': {
    en: 'more ways lead to {code} than the limit allows, so some of its callers were not followed',
    'zh-CN': '通向 {code} 的路径数超过了上限，部分调用方未被追踪',
  },
  'links.limit.contextSteps': {
    en: 'the ways to {code} took more steps than the limit allows, so some of its callers were not followed',
    'zh-CN': '追踪通向 {code} 的路径所需的步数超过了上限，部分调用方未被追踪',
  },
  'links.limit.wrappers': {
    en: 'more than {limit} wrappers lie between {code} and its names, so the callers above them were not followed',
    'zh-CN': '{code} 与其名称之间的封装超过 {limit} 层，更上层的调用方未被追踪',
  },
  'links.limit.passers': {
    en: 'what {code} uses is passed down through more than {limit} functions, so the callers above them were not followed',
    'zh-CN': '{code} 所用的值经由超过 {limit} 层函数传入，更上层的调用方未被追踪',
  },
  'links.limit.writers': {
    en: 'what {code} stores is passed down through more than {limit} functions, so the callers above them were not followed',
    'zh-CN': '{code} 所存的值经由超过 {limit} 层函数传入，更上层的调用方未被追踪',
  },
  'links.limit.caseSplits': {
    en: 'the names at {code} depend on more than {limit} loops and branches, so they may be paired wrongly',
    'zh-CN': '{code} 处的名称取决于超过 {limit} 个循环和分支，配对可能有误',
  },
  'links.limit.namesakes': {
    en: 'more than {limit} files use something called {code}, so only those that name its owner were read',
    'zh-CN': '超过 {limit} 个文件使用了名为 {code} 的成员，仅读取了提及其所有者的文件',
  },
  'links.limit.handOffs': {
    en: 'the job is handed on through more than {limit} calls, so {code} was not followed',
    'zh-CN': '任务经过的调用超过 {limit} 层，{code} 未被追踪',
  },
  'links.limit.bindings': {
    en: 'more than {limit} bindings lie between {code} and its consumer, so they were not linked',
    'zh-CN': '{code} 与其消费者之间的绑定超过 {limit} 个，因此未关联',
  },
  'links.limit.combinations': {
    en: 'a name at {code} can be put together in more than {limit} ways, so they were not spelled out',
    'zh-CN': '{code} 处的名称有超过 {limit} 种组合方式，未逐一列出',
  },
  'links.limit.textLength': {
    en: 'a name at {code} comes from a text of more than {limit, number} characters, whose end was left out',
    'zh-CN': '{code} 处的名称来自超过 {limit, number} 个字符的文本，其末尾已被略去',
  },
  'links.limit.textHoles': {
    en: 'a name at {code} has more than {limit} run-time parts, so its end was left out',
    'zh-CN': '{code} 处的名称含有超过 {limit} 个运行时部分，其末尾已被略去',
  },
  'links.limit.nameLength': {
    en: 'a name at {code} is worked out from a text of more than {limit} characters, which was not followed',
    'zh-CN': '{code} 处的名称由超过 {limit} 个字符的文本得出，未被追踪',
  },
  'links.limit.folded': {
    en: 'a name at {code} is made by reduce from more than {limit} elements, which was not followed',
    'zh-CN': '{code} 处的名称由 reduce 从 {limit} 个以上的元素得出，未被追踪',
  },
  'links.limit.spelled': {
    en: 'a name at {code} has an index of a list of more than {limit} elements, so they were not spelled out',
    'zh-CN': '{code} 处的名称含有超过 {limit} 个元素的列表的索引，未逐一列出',
  },
  'links.limit.makings': {
    en: '{code} rests on a variable that is set in more than {limit} places, so what is awaited for it was not followed',
    'zh-CN': '{code} 依赖的变量在超过 {limit} 处被赋值，其等待的结果未被追踪',
  },
  'links.limit.choices': {
    en: '{code} picks among more than {limit} queues or jobs at run time, so it was linked to none',
    'zh-CN': '{code} 在运行时从 {limit} 个以上的队列或任务中选取，因此未关联任何一个',
  },
  'links.limit.fittingQueues': {
    en: 'the queue of {code} fits more than {limit} others, so it was linked to none',
    'zh-CN': '{code} 的队列与超过 {limit} 个队列匹配，因此未关联任何一个',
  },
  'links.limit.flowLevels': {
    en: 'the flow of {code} has more than {limit} levels of children, so the deeper ones were left out',
    'zh-CN': '{code} 的 flow 子任务超过 {limit} 层，更深的层级已被略去',
  },
  'links.limit.targets': {
    en: '{code} may run more than {limit} functions, so none of them was followed',
    'zh-CN': '{code} 可能运行的函数超过 {limit} 个，均未被追踪',
  },
  'links.limit.entries': {
    en: '{code} picks from more than {limit} imported entries by a key that is known only at run time, so none of them was followed',
    'zh-CN': '{code} 按运行时才知道的键从 {limit} 个以上的导入项中选取，这些项均未被追踪',
  },
  'links.limit.summarySteps': {
    en: 'working out {code} takes more than {limit} steps, so the variables behind it may not all be listed',
    'zh-CN': '求出 {code} 需要超过 {limit} 步，它背后的环境变量可能没有全部列出',
  },
  'links.limit.walk': {
    en: 'more runs under a handler than the limit allows, so {code} was not followed',
    'zh-CN': '处理函数之下运行的代码超过了上限，{code} 未被追踪',
  },
} satisfies Catalogue;
