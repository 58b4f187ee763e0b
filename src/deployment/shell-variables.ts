/** The arguments of a script, and the variables that it sets from those or to a plain word. */
export class ShellVariables {
  private readonly own = new Map<string, string>();
  /** Undefined once they are not known. */
  private args: readonly string[] | undefined;

  constructor(
    private readonly text: string,
    private readonly given: readonly string[] | undefined,
  ) {
    // In a function, `$1` is something else, and a loop may `shift` any number of times.
    this.args = /\bset\s+--|\(\)\s*\{|\bfunction\s|^[ \t]+shift\b/m.test(text) ? undefined : given;
  }

  valueOf(name: string): string | undefined {
    const value = /^[1-9]$/.test(name) ? this.args?.[Number(name) - 1] : this.own.get(name);
    return value?.includes('$') ? undefined : value;
  }

  /** A command with what is known put in. Commands must be given in their order. */
  expanded(command: readonly string[]): string[] {
    const rest = this.args ?? this.given;
    const words = command.flatMap((word) =>
      rest && /^\$(@|\{@\})$/.test(word)
        ? rest
        : word.replace(
            /\$(?:(\w+)|\{(\w+)(?::?-([\w./-]*))?\}|(@))/g,
            (whole, bare?: string, braced?: string, fallback?: string, all?: string) => {
              const name = bare ?? braced ?? '';
              if (all) return rest?.join(' ') ?? whole;
              const isLeftOut = /^[1-9]$/.test(name) && this.args !== undefined && this.args.length < Number(name);
              return this.valueOf(name) ?? (isLeftOut ? fallback : undefined) ?? whole;
            },
          ),
    );
    const [, name, value = ''] = (words.length === 1 ? /^(\w+)=(.*)$/.exec(words.join('')) : undefined) ?? [];
    // One that is set in several places depends on the branch.
    if (name !== undefined && this.text.split(new RegExp(String.raw`\b${name}=`)).length === 2) this.own.set(name, value);
    if (words[0] === 'shift') this.args = this.args?.slice(Number(words[1] ?? 1));
    return words;
  }
}
