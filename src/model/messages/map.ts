import type { Catalogue } from './catalogue';

export const map = {
  'map.title': { en: 'Background jobs', 'zh-CN': '后台任务' },
  'map.tab': { en: 'Job Map', 'zh-CN': '任务地图' },
  'map.group': { en: '{hub} and {n, plural, one {one more job} other {# more jobs}}', 'zh-CN': '{hub} 及另外 {n} 个任务' },
  'map.alone': { en: 'Jobs in no group', 'zh-CN': '未成组的任务' },
  'map.shared': { en: 'Jobs that many others start', 'zh-CN': '由许多任务触发的任务' },
  'map.feeders': { en: '{n} other jobs', 'zh-CN': '{n} 个其他任务' },
  'map.guessed': { en: 'guessed', 'zh-CN': '推测' },
  'map.writes': { en: 'writes {tables}', 'zh-CN': '写入 {tables}' },
  'map.unknownWork': { en: 'calls code that is not followed', 'zh-CN': '调用了未追踪的代码' },
  'map.deadLetter': { en: 'dead letter', 'zh-CN': '死信' },
  'map.toDeadLetter': { en: '{job} (dead letter)', 'zh-CN': '{job}（死信）' },
  'map.column': {
    en: '{column, select, job {Job} startedBy {Started by} runsIn {Runs in} tries {Tries} does {Does} other {Then}}',
    'zh-CN': '{column, select, job {任务} startedBy {触发来源} runsIn {运行于} tries {尝试次数} does {副作用} other {后续任务}}',
  },
  'map.notFollowed': {
    en: 'Not on this map: the jobs of {packages}, which Jobtrail does not follow.',
    'zh-CN': '未收录：{packages} 的任务，Jobtrail 不追踪这些库。',
  },
  'map.unresolved': {
    en: 'Not on this map: calls in {files} whose queue or job could not be told.',
    'zh-CN': '未收录：{files} 中无法确定队列或任务名的调用。',
  },
  'map.filter': { en: 'Filter by job, route, effect, table or variable', 'zh-CN': '按任务、路由、副作用、数据表或变量筛选' },
  'map.count': { en: '{n, plural, one {# job} other {# jobs}}', 'zh-CN': '{n} 个任务' },
  'map.matches': { en: '{matches} of {n} jobs, with their neighbours', 'zh-CN': '{n} 个任务中的 {matches} 个，以及与其相邻的任务' },
  'map.zoomIn': { en: 'Zoom in (+)', 'zh-CN': '放大 (+)' },
  'map.zoomOut': { en: 'Zoom out (-)', 'zh-CN': '缩小 (-)' },
  'map.fit': { en: 'Show all (0)', 'zh-CN': '显示全部 (0)' },
  'map.keys': { en: 'Arrow keys move between jobs. Enter opens one.', 'zh-CN': '方向键在任务之间移动，Enter 打开任务。' },
  'map.then': { en: 'then {jobs}', 'zh-CN': '后续：{jobs}' },
  'map.cli.about': { en: 'write a map of the jobs as Markdown, with Mermaid diagrams', 'zh-CN': '生成带 Mermaid 图的 Markdown 任务地图' },
  'map.cli.out': { en: 'write to this file', 'zh-CN': '写入该文件' },
  'map.cli.check': {
    en: 'write nothing, and exit with 1 if the file of --out is out of date',
    'zh-CN': '不写入；若 --out 指定的文件已过时，则以状态 1 退出',
  },
  'map.cli.checkWhat': { en: '--check needs --out, to name the file to compare with.', 'zh-CN': '--check 需要用 --out 指定要比较的文件。' },
  'map.cli.stale': {
    en: '`{file}` does not show the jobs as they are now. Run this again without --check.',
    'zh-CN': '`{file}` 与当前的任务不一致。请去掉 --check 再运行一次。',
  },
  'map.cli.notOurs': {
    en: '`{file}` is not a Jobtrail map, so it is left as it is. Choose another file, or delete this one.',
    'zh-CN': '`{file}` 不是 Jobtrail 任务地图，因此未作改动。请选择其他文件，或先删除它。',
  },
  'map.cli.unusable': { en: '`{file}` cannot be used for the map: {cause}', 'zh-CN': '无法将 `{file}` 用于任务地图：{cause}' },
} satisfies Catalogue;
