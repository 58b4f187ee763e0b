// Enough of the shell to see which programs a script runs. Nothing is ever run.

const TOKEN = /\\\r?\n|#.*|\d?[<>]+&?[ \t]*[^\s;|&]*|([;&|\n()]+)|((?:"(?:[^"\\]|\\[^])*"|'[^']*'|\$\([^()]*\)|\\.|[^\s;&|()<>"'\\])+)/g;
const KEYWORD = /^(if|then|else|elif|fi|do|done|while|until|!|\{|\})$/;

/** The simple commands of a script, as words without their quotes. Every branch counts. */
export function commandsIn(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const [, separator, word] of script.matchAll(TOKEN)) {
    const command = commands.at(-1) ?? [];
    if (separator) commands.push([]);
    else if (word && (command.length > 0 || !KEYWORD.test(word))) command.push(unquoted(word));
  }
  return commands.filter((command) => command.length > 0);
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
