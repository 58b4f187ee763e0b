import { committedValue } from '../../deployment/dotenv';
import { isNullish, isSubstantial, patternOf, unknown, type Flow, type Value, type Values } from '../../flow';
import type { Name } from '../../libraries/library';

export const UNKNOWN_NAME: Name = { text: '*' };

/** Two ends meet where their keys are equal. Both reading the same variable is as good as both spelling the same name. */
export const keyOf = ({ text, variable }: Name): string => (variable === undefined ? text : `$${variable}`);
export const isKnown = (name: Name): boolean => name.variable !== undefined || name.text === '/' || /[^*\W_]|[^\0-\x7f]/.test(name.text);

function nameOf(flow: Flow, value: Value, file: string): Name {
  const committed = (variable: string): string | undefined => committedValue(flow.workspace, file, variable)?.value;
  const variable = value.kind === 'env' ? value.name : value.kind === 'constant' && !value.value ? value.env?.[0] : undefined;
  const { env } = value;
  if (variable !== undefined) {
    const text = committed(variable);
    return text === undefined ? { text: '*', variable, env } : { text, env };
  }
  if (value.origin !== undefined && !value.dependsOn) return { text: '*', variable: value.origin };
  if (value.kind === 'regexp') return { text: value.source };
  if (value.kind !== 'text') return { text: patternOf(value), env: value.kind === 'constant' ? env : undefined };
  return {
    text: patternOf({
      ...value,
      parts: value.parts.map((part) => (typeof part !== 'string' && part.kind === 'env' ? (committed(part.name) ?? part) : part)),
    }),
    env,
  };
}

const isShardOf = (text: string, base: string): boolean =>
  base !== '' && text.startsWith(base) && /^[-_:.]?\*$/.test(text.slice(base.length));

/** A sharded queue goes by its first shard, `mail` beside `mail-*`, so no caller need be asked which shard it wants. */
export function withoutShards(values: Values): Values {
  const first = values.filter((base) => base.kind === 'constant' && values.some((other) => isShardOf(patternOf(other), patternOf(base))));
  return first.length > 0 ? first.map((value) => ({ ...value, dependsOn: undefined, ambiguous: undefined })) : values;
}

/** A job's name with a record's id in it, such as `export-${user}-${time}`, is no better for a caller that fills some of its holes. */
export function withoutIds(value: Value): Value {
  return value.kind === 'text' && /[a-z]/i.test(patternOf(value)) ? { ...value, parts: ['job-', unknown()] } : value;
}

/** The names that some values stand for, as seen from a file. What is not known is left out if anything is. */
export function namesOf(flow: Flow, values: Values, file: string): Name[] {
  const present = withoutShards(values).filter((value) => !isNullish(value) || (value.env && !values.some(isSubstantial)));
  const names = [...new Map(present.map((value) => nameOf(flow, value, file)).map((name) => [keyOf(name), name])).values()];
  return (
    [names.filter(({ text, env }) => text !== '*' || env), names.filter(({ variable }) => variable !== undefined)].find(
      (known) => known.length > 0,
    ) ?? names
  );
}
