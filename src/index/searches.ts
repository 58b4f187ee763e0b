import { defineQuery } from '../query/define';
import { escapeWord, identifierPattern } from '../workspace/patterns';
import { detached } from './code';
import type { Sources } from './sources';

// Searches of the code's text. Each gives more files than it must, and never fewer: evaluation then tells which are meant.

export const filesMatching = (sources: Sources, word: string, pattern: (escaped: string) => string): readonly string[] =>
  word ? sources.search(word, identifierPattern(pattern(escapeWord(word)))) : [];

/** The files that hold a word, in any letter case. */
export const filesNaming = (sources: Sources, word: string): readonly string[] => (word ? sources.search(word) : []);

/** The files whose code, and not only a comment, holds exactly this word. */
export const filesSpelling = (sources: Sources, word: string): readonly string[] =>
  filesMatching(sources, word, (escaped) => String.raw`\b${escaped}\b`);

/** The files that give a value to this key in an object. */
export const filesWithKey = (sources: Sources, key: string): readonly string[] =>
  filesMatching(sources, key, (word) => String.raw`\b${word}['"]?\s*:`);

/** The files with `owner.member`, such as `Transport.KAFKA`. */
export const filesReading = (sources: Sources, owner: string, member: string): readonly string[] =>
  filesMatching(sources, member, (word) => String.raw`\b${escapeWord(owner)}\s*\.\s*${word}\b`);

/** The files that call something of this name. */
export const filesCalling = (sources: Sources, name: string): readonly string[] =>
  filesMatching(sources, name, (word) => String.raw`${word}\s*(\?\.|!)?\s*[(<]`);

/** The files that call a method of this name, hand it on, or take it out of its object. */
export const filesUsingMethod = (sources: Sources, name: string): readonly string[] =>
  filesMatching(
    sources,
    name,
    (word) =>
      String.raw`${word}((?<=\.\s*${word})\s*(\?\.|!)?\s*([(<),;]|\.(bind|call|apply)\b)|(?<=[{,]\s*${word})\s*[,}:=][^;()]{0,400}?(=\s|\}\s*[:),]))`,
  );

/** The last name before `.method(` at each such call in a file: `mail` in `this.mail.add(` and in `mail().add(`. */
export const receiversOfMethod = defineQuery(
  { onCycle: [], earlyCutoff: true },
  (sources: Sources, file: string, method: string): string[] => {
    const word = escapeWord(method);
    const call = String.raw`\.${word}\s*[(<](?<=([\w$]+)(?:\(\)|\[[^\]\n]{1,40}\]|\.([\w$]+))?[!?]?\s*\.${word}\s*[(<])`;
    return Array.from(sources.code(file).matchAll(identifierPattern(call, 'g')), (match) => match.slice(1).join(' '));
  },
);

/** The files that give a value to a field of this name: by `=`, or as frameworks do, with `decorate` or `set`. */
export const filesAssigning = (sources: Sources, name: string): readonly string[] =>
  filesMatching(
    sources,
    name,
    (word) => String.raw`\.${word}\s*(\?\?|\|\|)?=(?!=)(?<!\bthis\.${word}[\s?|]*=)|\.(decorate\w*|set)\(\s*['"]${word}['"]`,
  );

const GLOBAL_WRITE = /\bglobal(?:This)?(?: as \w+\))?\.([\w$]+)\s*(?:\?\?|\|\|)?=(?!=)/g;

const globalsSetIn = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources, file: string): readonly string[] =>
  detached(Array.from(sources.code(file).matchAll(GLOBAL_WRITE), ([, name = '']) => name)),
);

/** The names that some file makes a global variable of: `global.jobs = …`. */
export const globalsSet = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources): readonly string[] =>
  [
    ...new Set(['global', 'globalThis'].flatMap((word) => filesNaming(sources, word)).flatMap((file) => globalsSetIn(sources, file))),
  ].sort(),
);

/** The files that put something into an object, array or Map of this name. */
export const filesFilling = (sources: Sources, name: string): readonly string[] =>
  filesMatching(
    sources,
    name,
    (word) => String.raw`\b${word}!?\s*(\[.*\]\s*\??\??=[^=]|\.\w+\s*=[^=]|\.(set|push|add)\()|\bassign\(\s*[\w$.]*\b${word}\b`,
  );

/** The files with a class that has a base class or an interface. */
export const filesWithHeirs = defineQuery(
  { onCycle: new Set<string>() },
  (sources: Sources, keyword: 'extends' | 'implements'): ReadonlySet<string> => new Set(sources.search(keyword)),
);

const HERITAGE = /\b(?:extends|implements)\s[^{;=()]*| as (?!const)[\w$]+\s*[,}](?<=([\w$]+) as [\w$]+\s*[,}])/g;

/** The names that a file writes after `extends` or `implements`, or imports under another. */
export const heritageOf = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources, file: string): readonly string[] =>
  detached([...sources.code(file).matchAll(HERITAGE)].flatMap(([clause, renamed]) => renamed ?? clause.split(/[^\w$]+/))),
);

const DECLARATION = /\bexport\s+(?:(?:async|abstract|declare|const(?=\s+enum))\s+)*[a-z]+\*?\s+([\w$]+)/g;

/** The names that a file declares and exports in one statement. */
export const declaredExports = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources, file: string): readonly string[] =>
  detached(Array.from(sources.code(file).matchAll(DECLARATION), ([, name = '']) => name)),
);

/** The names under which objects of a class are kept: `mail = new Sender`, `mail: Sender` as a field, and `type Mail = Sender`. */
export const namesHolding = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources, className: string): readonly string[] => {
  const word = escapeWord(className);
  // The search starts at the class's name, which is rare, and looks back from there.
  const naming = String.raw`${word}\b(?<=([\w$]+)\s*(?::\s*[\w$<>]+\s*)?[=:]\s*new ${word}|\btype\s+([\w$]+)\s*=\s*${word}|(?:^|\n|public|static)\s*(?:readonly\s+)?([\w$]+)[?!]?\s*:\s*${word}(?=\s*[;\n]))`;
  const names = filesMatching(sources, className, () => naming).flatMap((file) =>
    Array.from(sources.code(file).matchAll(identifierPattern(naming, 'g')), (match) => match.slice(1).join('')),
  );
  return detached([...new Set(names)]);
});

/** The files with `new Class<Argument>`. */
export const filesConstructingWith = (sources: Sources, className: string, argument: string): readonly string[] =>
  filesMatching(sources, argument, (word) => String.raw`\bnew\s+${escapeWord(className)}<\s*${word}\b`);

/** The files with a function that is declared to return this type, or an object that is declared to be of it. */
export const filesMaking = (sources: Sources, type: string): readonly string[] =>
  filesMatching(sources, type, (word) => String.raw`\):\s*(Promise<|Effect\.Effect<)?${word}\b[^;\n=]*(\{|=>)|:\s*${word}\s*=\s*\{`);

/** The files with a provider of the token that is spelled like this. */
export const filesProviding = (sources: Sources, token: string): readonly string[] =>
  filesMatching(sources, token, (word) => String.raw`\bprovide\s*:[^,}]*${word}`);

/** The files that may put the token that is spelled like this into a container. */
export const filesRegistering = (sources: Sources, token: string): readonly string[] =>
  filesMatching(sources, token, (word) => String.raw`\.(bind|register\w*|set)(<[^(]*>)?\(\s*['"\w.]*${word}\b`);

/** The files with a comment such as `@enqueues`. */
export const filesAnnotated = (sources: Sources, tag: string): readonly string[] =>
  sources.search(/\w+/.exec(tag)?.[0] ?? tag).filter((file) => hasTag(sources, file, tag));

const hasTag = defineQuery({ onCycle: false, earlyCutoff: true }, (sources: Sources, file: string, tag: string): boolean =>
  sources.text(file).includes(`@${tag}`),
);

/** The files that use a decorator of this name. */
export const filesDecoratedWith = (sources: Sources, name: string): readonly string[] =>
  filesMatching(sources, name, (word) => String.raw`@${word}\s*\(`);

/** The files that may give a handler to a router, or mount one. */
export const filesRouting = (sources: Sources): readonly string[] =>
  [
    ...new Set(
      ['get', 'post', 'put', 'patch', 'delete', 'all', 'route', 'use', 'register', 'mount'].flatMap((name) =>
        filesMatching(
          sources,
          name,
          (word) =>
            String.raw`\.${word}\s*(<[^(]*>)?\(\s*${/get|put|delete|all/.test(name) ? String.raw`(\[\s*)?(['"\x60][/$]|[\w$.]+\s*,)` : ''}`,
        ),
      ),
    ),
  ].sort();

const mayDefine = defineQuery({ onCycle: false, earlyCutoff: true }, (sources: Sources, file: string, name: string): boolean => {
  const word = escapeWord(name);
  const pattern = String.raw`\b${word}\b(['"]?\]?\s*(\?\?|\|\|)?=(?![=>])|(?<!\.${word})['"]?[?!]?\s*([(<]|:[^=;]{0,300}=)|(?<=(private|public|protected|readonly)\s+${word}))`;
  return identifierPattern(pattern).test(sources.code(file));
});

/** Those of some files that may define a member of this name in a class: as a method, a field with a value, a parameter property or by a write. */
export const filesDefining = (sources: Sources, name: string, among: ReadonlySet<string>): readonly string[] =>
  filesNaming(sources, name).filter((file) => among.has(file) && mayDefine(sources, file, name));

/** The names that a file gives to classes. */
export const classNamesIn = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources, file: string): readonly string[] =>
  detached(
    Array.from(
      sources.code(file).matchAll(/\bclass\b(?:(?<=([\w$]+)\s*=\s*class)|\s+(?!extends\b)([\w$]+))/g),
      ([, variable, name]) => variable ?? name ?? '',
    ),
  ),
);
