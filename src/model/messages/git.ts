import type { Catalogue } from './catalogue';

/** Clones that lack what a comparison needs. Each message ends in the command that mends it. */
export const git = {
  'git.shallow': {
    en: 'This clone is shallow, and does not reach back to where HEAD left `{ref}`. Fetch its history first: {command}',
    'zh-CN': '这是浅克隆，其历史未包含 HEAD 与 `{ref}` 的分叉点。请先获取完整历史：{command}',
  },
  'git.shallowUnknownRef': {
    en: 'git knows no commit `{ref}`, and this clone is shallow. Check the name (a branch may be `{remote}/…`), or fetch the history: {command}',
    'zh-CN': 'git 找不到提交 `{ref}`，且这是浅克隆。请检查名称（分支可能名为 `{remote}/…`），或获取完整历史：{command}',
  },
  'git.partial': {
    en: 'This is a partial clone that lacks files of the commit to compare with, and Jobtrail never fetches. Fetch them first: {command}',
    'zh-CN': '这是部分克隆，缺少待比较提交中的文件，而 Jobtrail 不会自行获取。请先获取：{command}',
  },
  'git.missingObject': {
    en: "its content at the commit, object {id}, is missing from git's store",
    'zh-CN': 'git 的对象库中缺少该文件在此提交中的内容（对象 {id}）',
  },
  'git.submoduleCommit': {
    en: 'The submodule `{folder}` lacks the commit to compare with. Run this in it first: {command}',
    'zh-CN': '子模块 `{folder}` 缺少待比较的提交。请先在其中运行：{command}',
  },
} satisfies Catalogue;
