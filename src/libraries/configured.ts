import type { Config } from '../workspace/config';
import type { LibraryData } from '../workspace/declaration-schema';
import { defineLibrary } from './define';
import { inHouseLibrary } from './index';
import type { Library } from './library';

/** One call that the config declares. `key` is where it stands there. */
export interface ConfiguredCall {
  key: string;
  module: string;
  call: string;
  role: 'producers' | 'consumers' | 'setups';
  library: Library;
  /** Its position among the library's rules of that role. */
  index: number;
}

function libraryOf({ module: _, bindings, producers, consumers, ...data }: LibraryData, packages: readonly string[]): Library {
  const { shape, joinsTransaction } = inHouseLibrary(data.name);
  const rule = <Rule extends { call: string; module?: string }>({
    call,
    module,
    ...rest
  }: Rule): Omit<Rule, 'call' | 'module'> & { at: string } => ({ ...rest, at: call });
  return defineLibrary({
    joinsTransaction,
    ...data,
    packages,
    shape: data.shape ?? shape,
    producers: producers.map(rule),
    consumers: consumers.map(rule),
    binds: bindings.map(rule).map(({ from, to, ...rest }) => ({ ...rest, source: from, target: to })),
  });
}

function callsOf(data: LibraryData, keyOf: (list: string, index: number) => string): ConfiguredCall[] {
  const lists = [
    ['producers', 'producers'],
    ['consumers', 'consumers'],
    ['bindings', 'setups'],
  ] as const;
  const library = libraryOf(data, [
    ...new Set([data.module, ...lists.flatMap(([list]) => data[list].flatMap(({ module }) => module ?? []))]),
  ]);
  return lists.flatMap(([list, role]) =>
    data[list].map(({ module = data.module, call }, index) => ({ key: keyOf(list, index), module, call, role, library, index })),
  );
}

/** The calls that a config declares, each with its library in the form that the built-in ones have. */
export function configuredCalls({ libraries, producers, consumers }: Config): ConfiguredCall[] {
  const none = { producers: [], consumers: [], bindings: [] };
  // An entry of `producers` or `consumers` is a library of one call.
  const short = [
    ...producers.flatMap(({ library: name, attempts, ...rule }, index) =>
      callsOf(
        { ...none, name, module: rule.module, producers: [rule], retry: { attempts: { from: attempts } } },
        () => `producers[${index}]`,
      ),
    ),
    ...consumers.flatMap(({ library: name, ...rule }, index) =>
      callsOf({ ...none, name, module: rule.module, consumers: [rule] }, () => `consumers[${index}]`),
    ),
  ];
  return [...short, ...libraries.flatMap((data, at) => callsOf(data, (list, index) => `libraries[${at}].${list}[${index}]`))];
}
