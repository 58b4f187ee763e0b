// Enough of the shell to see which programs a script runs. Nothing is ever run.

const TOKEN = /\\\r?\n|#.*|\d?[<>]+&?[ \t]*[^\s;|&]*|([;&|\n()]+)|((?:"(?:[^"\\]|\\[^])*"|'[^']*'|\$\([^()]*\)|\\.|[^\s;&|()<>"'\\])+)/g;
const KEYWORD = /^(if|then|else|elif|fi|esac|do|done|while|until|!|\{|\})$/;

/** The value of a variable, where it is known. */
type Values = (name: string) => string | undefined;

/** What `$ROLE`, `${ROLE}`, `${ROLE:-web}` or `$1` stands for, where the variable is known. */
function valueIn(word: string, valueOf: Values): string | undefined {
  const [, name, fallback] = /^\$\{?(\w+)(?::-([\w-]*))?\}?$/.exec(word) ?? [];
  const value = name === undefined ? undefined : valueOf(name);
  return value === '' ? (fallback ?? value) : value;
}

/** The outcome of `[ "$ROLE" = web ]`. Undefined for any other test, and where the variable is not known. */
function outcomeOf(words: readonly string[], valueOf: Values): boolean | undefined {
  const [, subject = '', operator, word] = /^(?:\[\[?|test) (\S+) (==?|!=) ([\w-]+)(?: \]\]?)?$/.exec(words.join(' ')) ?? [];
  const value = valueIn(subject, valueOf);
  return value === undefined ? undefined : (value === word) === (operator !== '!=');
}

/** Whether a word fits one of a `case` branch's patterns. Undefined where a pattern is more than letters and `*`. */
function fitsAny(patterns: readonly string[], word: string): boolean | undefined {
  if (patterns.some((pattern) => /[^\w*:/-]/.test(pattern))) return undefined;
  return patterns.some((pattern) => new RegExp(`^${pattern.replace(/\*+/g, '.*')}$`).test(word));
}

/** An open `if` or `case`: whether an earlier branch surely ran, whether this one surely does not, and the commands of its test. */
interface Choice {
  isSettled: boolean;
  isOff: boolean;
  test: string[][];
  /** What a `case` chooses by, where that is known. */
  subject?: string;
  /** The patterns of a `case` branch, while they are being read. */
  patterns?: string[];
}

function takeBranch(choice: Choice, outcome: boolean | undefined): void {
  choice.isOff = choice.isSettled || outcome === false;
  choice.isSettled ||= outcome === true;
}

/** The simple commands of a script, as words without their quotes. Every branch counts, but for those that `valueOf` rules out. */
export function* commandsIn(script: string, valueOf: Values = () => undefined): Generator<string[]> {
  const open: Choice[] = [];
  let command: string[] = [];
  for (const [, separator, word] of `${script}\n\n`.matchAll(TOKEN)) {
    const choice = open.at(-1);
    if (choice?.patterns && word !== 'esac') {
      if (word) choice.patterns.push(unquoted(word));
      if (!separator?.includes(')')) continue;
      takeBranch(choice, choice.subject === undefined ? undefined : fitsAny(choice.patterns, choice.subject));
      choice.patterns = undefined;
    }
    if (separator) {
      if (command.length > 0) choice?.test.push(command);
      if (command.length > 0 && !open.some(({ isOff }) => isOff)) yield command;
      command = [];
      if (choice && /;[;&]/.test(separator)) choice.patterns = [];
      // `;&` and `;;&` go on into the next branches.
      if (choice && separator.includes(';&')) Object.assign(choice, { isSettled: false, subject: undefined });
    } else if (!word) continue;
    else if (word === 'in' && command.length === 2 && command[0] === 'case') {
      open.push({ isSettled: false, isOff: false, test: [], subject: valueIn(command[1] ?? '', valueOf), patterns: [] });
      command = [];
    } else if (command.length > 0 || !KEYWORD.test(word)) command.push(unquoted(word));
    else if (word === 'if') open.push({ isSettled: false, isOff: false, test: [] });
    else if (word === 'fi' || word === 'esac') open.pop();
    else if (choice && word === '!') choice.test.push([word]);
    else if (choice && (word === 'elif' || word === 'else')) Object.assign(choice, { isOff: choice.isSettled, test: [] });
    else if (choice && word === 'then') takeBranch(choice, choice.test.length === 1 ? outcomeOf(choice.test.flat(), valueOf) : undefined);
  }
}

function unquoted(word: string): string {
  return word.replace(
    /"((?:[^"\\]|\\[^])*)"|'([^']*)'|\\(.)/g,
    (_, double?: string, single?: string, escaped?: string) => double?.replace(/\\(["\\$`])/g, '$1') ?? single ?? escaped ?? '',
  );
}

/** Words as a script that gives them back. */
export function quoted(words: readonly string[]): string {
  return words.map((word) => `'${word.replaceAll("'", String.raw`'\''`)}'`).join(' ');
}

export interface CommandLine {
  /** The values of each option, by its name with dashes. */
  options: Map<string, string[]>;
  operands: string[];
}

/** `valued` matches the options that take the next word. With `stop`, all from the first operand on is left as it is. */
export function commandLine(words: readonly string[], valued: RegExp, stop = false): CommandLine {
  const line: CommandLine = { options: new Map(), operands: [] };
  for (let index = 0; index < words.length; index++) {
    const word = words[index] as string;
    const [, name, inline] = /^(--?\w[\w-]*)(?:=([^]*))?$/.exec(word) ?? [];
    if (name !== undefined) {
      line.options.set(name, [...(line.options.get(name) ?? []), inline ?? (valued.test(name) ? words[++index] : '') ?? '']);
    } else if (word === '--' || stop) {
      line.operands.push(...words.slice(word === '--' ? index + 1 : index));
      break;
    } else line.operands.push(word);
  }
  return line;
}

export function optionValues({ options }: CommandLine, ...names: string[]): string[] {
  return names.flatMap((name) => options.get(name) ?? []);
}
