// What counts as a secret, for every layer: deployments, job records, notes and quoted code.

export const MASK = '***';

// Names are matched in the form WORD_WORD, however they were written.
const SECRET_ANYWHERE = /SECRET|PASSW(OR)?D|PASSPHRASE|CREDENTIAL|TOKEN|(API|ACCESS|PRIVATE|SIGNING|ENCRYPTION)_?KEY/;
const SECRET_LAST =
  /((^|_)(KEYS?|SALT|CERT|AUTH|AUTHORIZATION|BEARER|COOKIES?|SESSION(_?ID)?|PIN|OTP|JWT|CV[CV]|SIG|SIGNATURE)|^(CONNECT_)?SID|SESSIONID|SESSID|(?<!BY|COM)PASS|PWD|DSN)(_(HEADER|CODE|VALUE|STRING|PEM|JAR))?$/;
/** `SMTP_PASS_EU` is a password, while a field `passCount` is not. So these count anywhere only in a variable's name. */
const SECRET_IN_VARIABLE = /(^|_)(PASS|PWD|KEYS?|SALT|DSN|PRIVATE|CERT|AUTH|PIN|SIGNATURE)(_|$)/;
/** `PASSWORD_RESET_QUEUE` names a queue, and `AUTH_PROVIDER` a choice. */
const HARMLESS_NAME =
  /(^|_)(QUEUE|TOPIC|EXCHANGE|ROUTING_KEY|BINDING_KEY|ENABLED|DISABLED|MODE|DRIVER|PROVIDER|TYPE|KIND|ATTEMPTS|RETRIES|CRON|ERROR|EXCEPTION)(_NAME|_URL)?$/;
/** A field such as `fileKey` says where something is kept, which is often the very evidence. */
const LOOKUP_KEY =
  /(^|(^|_)(FILE|OBJECT|S3|BUCKET|STORAGE|IMAGE|CACHE|PARTITION|SORT|PRIMARY|FOREIGN|JOB|PARENT|GROUP|SINGLETON|IDEMPOTENCY|DEDUPE|TEMPLATE|PUBLIC)_)KEYS?$/;

const PRIVATE_KEY = /(-----BEGIN [A-Z ]*PRIVATE KEY-----)([\s\S]*?)(?=-----END|$)/g;
/** A password may hold `/` and `@`, so it runs to the last `@`. In a web address, digits before a `/` are a port. */
const URL_PASSWORD = /(:\/\/[^\s:/@"']{0,200}:)(?!(?<=(?:http|ws)s?:\/\/[^/]*)\d{1,5}[/?#])(?:(?!:\/\/)[^\s"'<>]){1,300}@/g;
const URL_TOKEN = /(:\/\/)[\w-]{16,200}@/g;
const URL_KEY = /([?&](?:key|code)=)[\w.~%+/=-]{8,}/gi;
const BEARER = /\b(Bearer|Basic) [\w.~+/=-]{8,}/g;
const COMMAND_FLAG = /(?<![\w-])(--[\w-]{1,60} +)(?![-$])[^\s"']+/g;
/** JSON web tokens, and the keys and webhook addresses of well-known services. */
const KNOWN_FORM =
  /(?<![A-Za-z\d_-])(eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*|([sr]k_(live|test)_|sk-|whsec_|gh[opsur]_|github_pat_|glpat-|xox[abprs]-|SG\.|AIza)[\w.-]{10,}|A[KS]IA[A-Z\d]{16})|(?<=hooks\.slack\.com\/services\/|discord\.com\/api\/webhooks\/)[\w/-]+/g;
/** How those forms start. A value on its own needs no more to be in doubt. */
const SUSPECT_VALUE =
  /:\/\/[^/\s]*@|[?&;]\w*(key|token|secret|password|sig)\w*=|-----BEGIN|^(sk|pk|rk|whsec|gh[pousr]|xox.)[_-]|^(AKIA|eyJ)/i;

/** `name=`, `"name": `, or the two lines `name: NAME` and `value: ` of a header list or a Kubernetes variable. */
const LABEL =
  /(?<![\w.-])(?:(?:name|key)\\?["']?: *\\?["']?([\w.-]+)\\?["']?,?\s*\\?["']?value|([\w.-]+))\\?["']?[ \t]*(?:=>|[:=])[ \t]*/gi;
const QUOTED = /"(?:\\.|[^"\\\n])*"|\\"[^\n]*?\\"|'[^'\n]*'|\[[^[\]\n]*\]|\{[^{}\n]*\}/y;
const WORD = /[^\s,;&}]+/y;
/** In `.env` and YAML files a value needs no quotes to hold spaces. */
const REST_OF_LINE = /\S+(?: +(?!#)[^\s=]+(?!\S))*/y;
/** A header's scheme, such as `token`, stays. Its credential is one word, or a list of pairs as a cookie is. */
const HEADER = /((?:[A-Za-z][A-Za-z\d-]{2,16}) (?=\S))?[^\s,;]+(?:[,;] ?[\w.-]+=[^\s,;]*)*/y;
const SCHEME = /^(bearer|basic|token|digest|api-?key|key|bot|oauth|jwt|negotiate|aws4-\S+) $/i;
/** An empty value, a switch or a reference to another variable is often the very evidence. */
const NO_VALUE = /^\\?["']?(\$.*|true|false|null|undefined|\[\]|\{\}|)\\?["']?$/;

/** A string in code, with the name that it is compared with or assigned to. */
const CODE_STRING = /((?:(?<![\w$])([\w$]+|'[\w-]+'|"[\w-]+")\]?\s*(?:[=!]==?|[:=])\s*)?(['"`]))((?:\\.|(?!\3)[^\\])*)(\3?)/g;
const NO_CODE_VALUE = /^(|string|undefined|object|true|false|on|off|none|(\w+ )?\$\{[^}]*\})$/;

/** Whether a variable, field, header or parameter of this name holds a credential. */
export function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z\d])([A-Z][a-z])|([a-z])([A-Z])/g, '$1$3_$2$4')
    .replace(/[^A-Za-z\d]+/g, '_')
    .toUpperCase();
  if (HARMLESS_NAME.test(words)) return false;
  if (SECRET_ANYWHERE.test(words)) return true;
  const isVariable = !/[a-z]/.test(name);
  return isVariable ? SECRET_IN_VARIABLE.test(words) || SECRET_LAST.test(words) : SECRET_LAST.test(words) && !LOOKUP_KEY.test(words);
}

/**
 * Whether a value is better left out of a result, by its name or its look. Anything random counts here.
 * `maskSecrets` spares such values, since in a log or a record they are mostly ids.
 */
export function looksSecret(name: string, value: string): boolean {
  if (/^(true|false)$/i.test(value)) return false;
  if (isSecretName(name) || SUSPECT_VALUE.test(value)) return true;
  const isRandom = (run: string): boolean => (run.match(/\d+/g)?.length ?? 0) >= 3 || run.length >= 40;
  return (value.match(/[A-Za-z\d+=]{16,}/g) ?? []).some(isRandom) || maskSecrets(value) !== value;
}

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** Where the value lies that follows a secret's label. */
function valueAfter(text: string, label: RegExpExecArray, name: string): { start: number; end: number } {
  const start = label.index + label[0].length;
  const quoted = matchAt(QUOTED, text, start);
  if (quoted) return { start, end: start + quoted[0].length };
  const header = /(authorization|cookie)$/i.test(name) ? matchAt(HEADER, text, start) : null;
  if (header) {
    const scheme = SCHEME.test(header[1] ?? '') ? (header[1] ?? '') : '';
    return { start: start + scheme.length, end: start + header[0].length };
  }
  const startsLine = /\n[ \t]*(- |export )?$/.test(`\n${text.slice(Math.max(0, label.index - 80), label.index)}`);
  return { start, end: start + (matchAt(startsLine ? REST_OF_LINE : WORD, text, start)?.[0].length ?? 0) };
}

/** Only labels are matched, and not their values, since a harmless value may hold a label of its own: `url=/in?token=…`. */
function maskLabelled(text: string): string {
  let shown = '';
  let done = 0;
  for (const label of text.matchAll(LABEL)) {
    const name = label[1] ?? label[2] ?? '';
    if (label.index < done || !isSecretName(name)) continue;
    const { start, end } = valueAfter(text, label, name);
    if (NO_VALUE.test(text.slice(start, end))) continue;
    shown += text.slice(done, start) + MASK;
    done = end;
  }
  return shown + text.slice(done);
}

/** Hides the credentials in a config file, a log, an error or an address. Line numbers stay as they are. */
export function maskSecrets(text: string): string {
  const withoutForms = text
    .replace(PRIVATE_KEY, (_, head: string, key: string) => head + key.replace(/.+/g, MASK))
    .replace(URL_PASSWORD, `$1${MASK}@`)
    .replace(URL_TOKEN, `$1${MASK}@`)
    .replace(URL_KEY, `$1${MASK}`)
    .replace(BEARER, `$1 ${MASK}`)
    .replace(COMMAND_FLAG, (whole, flag: string) => (isSecretName(flag.trim().slice(2)) ? flag + MASK : whole))
    .replace(KNOWN_FORM, MASK);
  return maskLabelled(withoutForms);
}

/** Hides the credentials that are written out in JavaScript. Only strings can hold one: `password: input.password` stays. */
export function maskCode(code: string): string {
  return code.replace(CODE_STRING, (whole, head: string, name: string | undefined, _quote: string, value: string, tail: string) => {
    const isNamedSo = name !== undefined && isSecretName(name.replace(/['"]/g, '')) && !NO_CODE_VALUE.test(value);
    return isNamedSo || looksSecret('', value) ? head + MASK + tail : whole;
  });
}
