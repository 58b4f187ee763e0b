import { looksSecret } from '../model/secrets';

/** The value, where it could be a boolean, an enum's member or a time zone. No other value of a deployment is kept. */
export function switchValue(name: string, value: string | undefined): string | undefined {
  if (value === undefined || looksSecret(name, value)) return undefined;
  return (name === 'TZ' ? /^[\w/+:-]{0,40}$/ : /^[\w-]{0,32}$/).test(value) ? value : undefined;
}
