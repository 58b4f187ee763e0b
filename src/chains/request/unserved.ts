import { evaluate, type Flow } from '../../flow';
import { loadsOf } from '../../index/imports';
import { filesImporting, filesUsing } from '../../index/module-graph';
import { filesSpellingAll } from '../../index/side-searches';
import type { Consumer } from '../../model/chain';
import { defineQuery } from '../../query/define';
import { rootOf, stemOf, withNested } from '../../syntax/names';
import type { Call, Expr } from '../../syntax/tree';
import { isSource } from '../../workspace/file-kinds';
import type { ConsumerEndpoint } from '../join';
import { fieldIn } from './mounts';

/** No code uses what a top-level call makes: neither its own file, nor one that imports it. */
function isUsedNowhere(flow: Flow, { fn: { module } }: Call, name: string): boolean {
  const isIt = (root: Expr): boolean => root.kind === 'ref' && root.name === name && root.binding?.topLevel !== false;
  const isUsedInFile = withNested(module.main).some(({ reads }) => reads.some(({ expr }) => isIt(rootOf(expr))));
  const takesAll = (file: string): boolean =>
    loadsOf(flow.workspace, file).imports.some(
      ({ takes, specifier }) => typeof takes === 'string' && specifier.includes(stemOf(module.file)),
    );
  return !isUsedInFile && filesUsing(flow, module.file, name).length === 0 && !filesImporting(flow, module.file).some(takesAll);
}

/** Some `serve` call lists its functions one by one. */
const listsServed = defineQuery({ onCycle: false }, (flow: Flow): boolean =>
  filesSpellingAll(flow, ['serve', 'functions'])
    .flatMap((file) => flow.module(file)?.calls ?? [])
    .some(({ name, args, fn }) => {
      const functions = name === 'serve' ? fieldIn(args[0], 'functions') : undefined;
      const values = functions ? flow.withoutCallerSearch(() => evaluate(flow, functions, flow.open(fn))) : [];
      return values.length > 0 && values.every(({ kind }) => kind === 'array');
    }),
);

/** The name of a function that no code mentions, so that it cannot be among those that the workspace serves. */
export function unservedName({ behaviour, site: { run }, around: { flow } }: ConsumerEndpoint): string | undefined {
  const call = behaviour.mustBeServed ? run?.call : undefined;
  const name = call?.home?.name;
  if (!call || call.fn.parent || name === undefined || name === 'default' || call.home?.kind === 'property') return undefined;
  return isUsedNowhere(flow, call, name) && listsServed(flow) ? name : undefined;
}

/** A file of such a name may be started by hand, or by something outside the workspace. */
const MAY_BE_STARTED = /(^|\/)(index|main|server|app|start|run)\.\w+$|worker|consumer|process|listen|subscrib|handler|^(src\/)?[^/]+$/i;

/** Whether no process loads a consumer's file, and no other file imports it. */
export function isNeverLoaded({ file, processes }: Consumer, { around: { flow } }: ConsumerEndpoint): boolean {
  return processes?.length === 0 && isSource(file) && !MAY_BE_STARTED.test(file) && filesImporting(flow, file).length === 0;
}
