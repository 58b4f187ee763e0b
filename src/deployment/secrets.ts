const SECRET_WORD =
  /SECRET|PASSWORD|PASSWD|PASSPHRASE|CREDENTIAL|APIKEY|TOKEN|(^|_)(PASS|PWD|KEYS?|SALT|DSN|PRIVATE|CERT|AUTH|PIN|SIGNATURE)(_|$)/;
// `PASSWORD_RESET_QUEUE` names a queue, and `AUTH_PROVIDER` a choice.
const HARMLESS_NAME =
  /(^|_)(QUEUE|TOPIC|EXCHANGE|ROUTING_KEY|BINDING_KEY|ENABLED|DISABLED|MODE|DRIVER|PROVIDER|ATTEMPTS|RETRIES|CRON)(_NAME|_URL)?$/;
const SECRET_VALUE =
  /:\/\/[^/\s]*@|[?&;]\w*(key|token|secret|password|sig)\w*=|-----BEGIN|^(sk|pk|rk|whsec|gh[pousr]|xox.)[_-]|^(AKIA|eyJ)/i;

/** Whether a variable may hold a credential, by its name or by the look of its value. */
export function looksSecret(name: string, value: string): boolean {
  if (/^(true|false)$/i.test(value)) return false;
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .replace(/[.-]/g, '_')
    .toUpperCase();
  if (SECRET_WORD.test(words) && !HARMLESS_NAME.test(words)) return true;
  const isRandom = (run: string): boolean => (run.match(/\d+/g)?.length ?? 0) >= 3 || run.length >= 40;
  return SECRET_VALUE.test(value) || (value.match(/[A-Za-z\d+=]{16,}/g) ?? []).some(isRandom);
}

/** The value, where it could be a boolean, an enum's member or a time zone. No other value of a deployment is kept. */
export function switchValue(name: string, value: string | undefined): string | undefined {
  if (value === undefined || looksSecret(name, value)) return undefined;
  return (name === 'TZ' ? /^[\w/+:-]{0,40}$/ : /^[\w-]{0,32}$/).test(value) ? value : undefined;
}
