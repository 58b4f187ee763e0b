import { escapeWord } from '../workspace/patterns';
import { evaluate } from './evaluate';
import type { Flow } from './flow';
import { type Values, NOTHING, isSubstantial, union } from './value';

/**
 * What is stored under a name on objects that are not followed: `app.locals.mailQueue = …`,
 * `fastify.decorate('mailQueue', …)`, `app.set('mailQueue', …)`.
 */
export function valuesNamed(flow: Flow, name: string): Values {
  return flow.remember(
    'named',
    name,
    () => {
      const word = escapeWord(name);
      const files = flow.search(name, new RegExp(String.raw`(?<!\bthis)\.${word}\s*=[^=]|\.(decorate\w*|set)\(\s*['"]${word}['"]`));
      const modules = files.length > 8 ? [] : files.flatMap((file) => flow.module(file) ?? []);
      const written = modules.flatMap(({ writes }) =>
        writes.filter(({ key, target }) => key?.kind === 'literal' && key.value === name && target.kind !== 'this'),
      );
      const decorated = modules
        .flatMap(({ calls }) => calls)
        .flatMap(({ name: method, args: [key, value], fn }) =>
          method.startsWith('decorate') && key?.kind === 'literal' && key.value === name && value ? [{ value, fn }] : [],
        );
      return union([...written, ...decorated].flatMap(({ value, fn }) => evaluate(flow, value, flow.open(fn)))).filter(isSubstantial);
    },
    NOTHING,
  );
}
