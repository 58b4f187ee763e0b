import { filesImporting } from '../../index/module-graph';
import { defineQuery } from '../../query/define';
import type { Call, Class } from '../../syntax/tree';
import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import type { Value, Values } from '../values/value';

// NestJS's `ConfigurableModuleBuilder` makes a base class and a token. The token gives what a subclass's `register` or `forRoot` is called with.

/** For the token of a module's options: the builder's call of `build()`. */
export const buildOfToken = (token: Value): Call | undefined =>
  token.kind === 'external' && token.path.endsWith('.build().MODULE_OPTIONS_TOKEN') ? token.last?.call : undefined;

const around = (flow: Flow, file: string): string[] => [file, ...filesImporting(flow, file)];

function configuringCalls(flow: Flow, node: Class): Call[] {
  const isOnIt = ({ callee, name, args, fn }: Call): boolean =>
    callee.kind === 'member' &&
    args.length === 1 &&
    /^(register|forRoot|forFeature)(Async)?$/.test(name) &&
    evaluate(flow, callee.object, flow.open(fn)).some((value) => value.kind === 'class' && value.node === node);
  return around(flow, node.module.file).flatMap((file) => flow.module(file)?.calls.filter(isOnIt) ?? []);
}

/** What the modules of one builder are configured with. With `isAsync`, that is a provider of the options. */
export const optionsGiven = defineQuery({ onCycle: [] }, (flow: Flow, build: Call): readonly { given: Values; isAsync: boolean }[] => {
  const extendsIt = ({ extends: base, parent }: Class): boolean =>
    base !== undefined && evaluate(flow, base, flow.open(parent)).some((value) => value.kind === 'external' && value.last?.call === build);
  return around(flow, build.fn.module.file)
    .flatMap((file) => flow.module(file)?.classes.filter(extendsIt) ?? [])
    .flatMap((node) => configuringCalls(flow, node))
    .map(({ name, args, fn }) => ({ given: args.flatMap((arg) => evaluate(flow, arg, flow.open(fn))), isAsync: name.endsWith('Async') }));
});
