import { groupBy } from '../../model/lists';
import { uncast } from '../../syntax/names';
import type { Call, Fn, Write } from '../../syntax/tree';
import { force } from '../eval/evaluate';
import { memberOf } from '../eval/members';
import type { Flow } from '../flow';
import { elementsOf, slotsOf } from '../heap/collections';
import { writesTo, writtenValues } from '../heap/stores';
import type { Frame } from '../values/frame';
import { ABSENT, each, isNullish, known, listOfValues, type Slot, type Table, type Value, type Values } from '../values/value';

// Objects that are put together from others, as `Object.assign` and the merging functions of packages do.

export const tableOf = (slots: readonly Slot[]): Table => ({ kind: 'table', isMap: false, slots });

const isRecord = ({ kind }: Value): boolean => kind === 'object' || kind === 'table' || kind === 'rest' || kind === 'module';

/** Later objects laid over earlier ones. With `isDeep`, two objects under one key are merged in turn. */
export function mergedObjects(flow: Flow, objects: Values, isDeep: boolean, reader?: Frame): Table {
  const slots = objects.flatMap((object) => slotsOf(flow, object, reader));
  const layered = [...groupBy(slots, (slot) => (slot.key.kind === 'constant' ? slot.key.value : slot)).values()].map((same): Slot => {
    const last = same.at(-1) as Slot;
    if (!isDeep || same.length === 1) return last;
    const value = {
      get values(): Values {
        const layers = same.map((slot) => force(flow, slot.value).filter((found) => !isNullish(found))).filter((found) => found.length > 0);
        return layers.length > 1 && layers.flat().every(isRecord)
          ? [mergedObjects(flow, layers.flat(), true)]
          : (layers.at(-1) ?? [ABSENT]);
      },
    };
    return { ...last, value };
  });
  return tableOf(layered);
}

/** The elements of some lists, each under its key. */
export function groupedBy(flow: Flow, lists: Values, keysOf: (item: Value) => Values): Table {
  const items = each(lists, (list) => elementsOf(flow, list));
  return tableOf(items.flatMap((item) => keysOf(item).map((key) => ({ key, value: known([listOfValues([item])]) }))));
}

/** What lies under a dotted path. */
export const valuesAtPath = (flow: Flow, values: Values, path: string): Values =>
  path.split('.').reduce((found, name) => each(found, (value) => memberOf(flow, value, name)), values);

/** The properties that a file gives to an object or function after making it, under the name that holds it: `send.queue = 'mail'`. */
export function propertiesSetOn(flow: Flow, made: Fn | Call, home: Frame, name: string): Values {
  const { module } = home.fn;
  const holdsIt = ({ target }: Write): boolean => {
    const inner = uncast(target);
    return inner.kind === 'ref' && (inner.binding?.definitions.some(({ value }) => uncast(value) === made) ?? false);
  };
  const writes = writesTo(module, made.home?.name ?? '').filter(
    (write) => write.how === 'property' && write.key?.kind === 'literal' && write.key.value === name && holdsIt(write),
  );
  return writtenValues(flow, writes, { home });
}
