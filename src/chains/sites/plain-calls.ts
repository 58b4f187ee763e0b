import { ApiCall, targetsOf, type Flow } from '../../flow';
import type { Library, PlainCall, ProducerSpec } from '../../libraries/library';
import { defineQuery } from '../../query/define';
import { isReproduction } from '../../workspace/file-kinds';
import { producersAt, type PayloadKeys, type ProducerSite } from './producers';
import type { SpecReader } from './sites';
import { runsOnlyUnderTest } from './under-test';

const producersOfCall = defineQuery(
  { onCycle: [] },
  (flow: Flow, { call, guess }: PlainCall, library: Library, keys: PayloadKeys): ProducerSite[] => {
    if (isReproduction(call.fn.module.text) || flow.query(() => runsOnlyUnderTest(flow, call))) return [];
    const read: SpecReader<ProducerSpec> = (frame, { edges }) => ({
      specs: targetsOf(flow, call, frame).flatMap(
        ({ callee, args }) => library.withoutPackage?.read(new ApiCall(flow, call, frame, callee, args, edges[0]?.call)) ?? [],
      ),
      receivers: 1,
    });
    return producersAt(flow, library, call, read, keys).map((site) => (guess ? { ...site, guess } : site));
  },
);

/** The producers that reach a library's service without its package. */
export const producersWithoutPackage = (flow: Flow, library: Library, keys: PayloadKeys): ProducerSite[] =>
  (library.withoutPackage?.calls(flow) ?? []).flatMap((site) => producersOfCall(flow, site, library, keys));
