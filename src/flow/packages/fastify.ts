import { filesImportingPackage } from '../../index/module-graph';
import { filesCalling, filesAssigning } from '../../index/searches';
import { defineQuery } from '../../query/define';
import { decorationOf } from '../../syntax/uses';
import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import { isSubstantial, union, type ApiNode, type Values } from '../values/value';

const DECORATORS = ['decorate', 'decorateRequest', 'decorateReply'];

/** `@fastify/env` decorates the instance with what env-schema makes of the environment. */
const VALIDATED_ENVIRONMENT: ApiNode = { kind: 'external', package: 'env-schema', path: '()' };

const decoratedWith = defineQuery({ onCycle: [] }, (flow: Flow, name: string): Values => {
  const decorating = new Set(DECORATORS.flatMap((method) => filesCalling(flow, method)));
  const calls = (decorating.size > 0 ? filesAssigning(flow, name) : [])
    .filter((file) => decorating.has(file))
    .flatMap((file) => flow.module(file)?.calls ?? []);
  return union(
    calls.flatMap((call) => {
      const decoration = decorationOf(call);
      return decoration?.name === name ? evaluate(flow, decoration.value, flow.open(call.fn)) : [];
    }),
  ).filter(isSubstantial);
});

/** What `decorate(name, value)` has put on Fastify's instance, requests or replies. */
export function fastifyMember(flow: Flow, base: ApiNode, name: string): Values | undefined {
  if (!base.last || !/^fastify(-plugin)?$/.test(base.package)) return undefined;
  const values = decoratedWith(flow, name);
  if (values.length > 0) return values;
  return name === 'config' && filesImportingPackage(flow, '@fastify/env').length > 0 ? [VALIDATED_ENVIRONMENT] : undefined;
}
