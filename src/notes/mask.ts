const MASK = '***';
const SECRET_NAME = /secret|passw(or)?d|pass$|token|credential|dsn$|(api|access|private|signing|encryption)[_-]?key|_key$/i;
const ASSIGNMENT = /(?<![\w.-])([\w.-]+)(["']?[ \t]*[:=][ \t]*)("[^"\n]*"|'[^'\n]*'|[^\s,;&}]+)/g;

/** Hides what looks like a credential in a config file or a log, since notes are committed. Line numbers stay as they are. */
export function maskSecrets(text: string): string {
  return text
    .replace(
      /(-----BEGIN [A-Z ]*PRIVATE KEY-----)([\s\S]*?)(?=-----END|$)/g,
      (_, head: string, key: string) => head + key.replace(/.+/g, MASK),
    )
    .replace(/(:\/\/[^\s:/@]*:)[^\s@/]+@/g, `$1${MASK}@`)
    .replace(/\b(Bearer|Basic) [\w.~+/=-]{8,}/g, `$1 ${MASK}`)
    .replace(ASSIGNMENT, maskAssignment);
}

function maskAssignment(whole: string, name: string, sign: string, value: string): string {
  // A URL, or a quoted line of a log, may hold assignments of its own.
  if (!SECRET_NAME.test(name)) return name + sign + (value.length < 2000 ? value.replace(ASSIGNMENT, maskAssignment) : value);
  // An empty value, a switch or a reference to another variable is often the very evidence.
  return /^["']?(\$.*|true|false|null|undefined|)["']?$/.test(value) ? whole : name + sign + MASK;
}
