import { filesImporting, filesImportingPackage } from '../../index/module-graph';
import { filesCalling, filesWithKey } from '../../index/searches';
import { defineQuery } from '../../query/define';
import type { Fn, Module } from '../../syntax/tree';
import { wrappedFunctions } from '../builtins/externals';
import { lift, type Reading } from '../contexts/lifting';
import { evaluate, force } from '../eval/evaluate';
import { fieldOf } from '../eval/members';
import type { Flow } from '../flow';
import { slotsOf } from '../heap/collections';
import type { Frame } from '../values/frame';
import { constant, isSubstantial, NOTHING, union, type Value, type Values } from '../values/value';
import { objectsWithKey } from './nest-modules';

// hapi and Fastify call a plugin with the server, and with the options that it was registered with.

const isRun = (flow: Flow, fn: Fn, values: Values): boolean =>
  values.some((value) =>
    value.kind === 'external' ? isRun(flow, fn, wrappedFunctions(flow, value)) : value.kind === 'function' && value.fn === fn,
  );

/** Lifting looks for names. Here, whatever a caller gives is as good as one. */
const asKnown = (value: Value): Value => (isSubstantial(value) && !value.dependsOn ? constant('known') : value);

/** `{ plugin, options }`, where the plugin or its own `plugin` has the function as `register`. */
function hapiOptions(flow: Flow, fn: Fn, module: Module): Values {
  const isOfIt = (entry: Value): boolean => {
    const plugins = fieldOf(flow, [entry], 'plugin');
    return isRun(flow, fn, fieldOf(flow, [...plugins, ...fieldOf(flow, plugins, 'plugin')], 'register'));
  };
  // The list of plugins is often made by a function that is given the settings.
  const entries = objectsWithKey(flow, module, ['options'])
    .filter(isOfIt)
    .flatMap((entry) => {
      const read = (frame: Frame): Reading[] => [
        {
          fields: fieldOf(flow, [{ ...entry, frame }], 'options').flatMap((options) =>
            slotsOf(flow, options).map(({ value }) => force(flow, value).map(asKnown)),
          ),
        },
      ];
      const site = { start: entry.node.start, end: entry.node.end, fn: entry.frame.fn, region: undefined };
      return lift(flow, site, { read, limit: 'passers', anyWay: true, isQuick: true }).map(({ frame }) => ({ ...entry, frame }));
    });
  return fieldOf(flow, entries, 'options');
}

/** `app.register(plugin, options)` */
const fastifyOptions = (flow: Flow, fn: Fn, { calls }: Module): Values =>
  calls.flatMap(({ name, args: [plugin, options], fn: caller }) =>
    name === 'register' && plugin && options && isRun(flow, fn, evaluate(flow, plugin, flow.open(caller)))
      ? evaluate(flow, options, flow.open(caller))
      : [],
  );

const optionsOf = defineQuery({ onCycle: NOTHING }, (flow: Flow, fn: Fn): Values => {
  const { file } = fn.module;
  const isHapi = fn.home?.name === 'register' && filesImportingPackage(flow, '@hapi/hapi').length > 0;
  const isFastify = !fn.owner && ['fastify', 'fastify-plugin'].some((name) => filesImportingPackage(flow, name).includes(file));
  if (!isHapi && !isFastify) return NOTHING;
  const registering = new Set(isHapi ? filesWithKey(flow, 'options') : filesCalling(flow, 'register'));
  const modules = [file, ...filesImporting(flow, file)].flatMap((one) => (registering.has(one) ? (flow.module(one) ?? []) : []));
  return union(modules.flatMap((module) => (isHapi ? hapiOptions : fastifyOptions)(flow, fn, module))).filter(isSubstantial);
});

export const pluginParameter = (flow: Flow, fn: Fn, index: number): Values =>
  index === 1 && !fn.parent?.parent ? optionsOf(flow, fn) : NOTHING;
