import type { Place } from '../model/place';
import { defineQuery } from '../query/define';
import { positionsIn } from '../workspace/lines';
import { escapeWord, identifierPattern } from '../workspace/patterns';
import { annotationsIn, type Annotation } from './annotations';
import { filesMatching } from './searches';
import type { Sources } from './sources';

// The searches of the worker side and the request side. Like those of searches.ts, each gives at least the files that are meant.

/** Whether any code, and not only a comment, holds this word or phrase. */
export const isSpelled = (sources: Sources, phrase: string): boolean => filesMatching(sources, phrase, (escaped) => escaped).length > 0;

/** The files whose code holds each of these words or phrases. */
export function filesSpellingAll(sources: Sources, phrases: readonly string[]): readonly string[] {
  const [first = [], ...others] = phrases.map((phrase) => filesMatching(sources, phrase, (escaped) => escaped));
  return first.filter((file) => others.every((files) => files.includes(file)));
}

/** The files that call one of these methods on something of this name. */
export const filesCallingOn = (sources: Sources, receiver: string, methods: readonly string[]): readonly string[] =>
  filesMatching(sources, receiver, (word) => String.raw`\b${word}\s*[!?]?\.\s*(${methods.join('|')})\s*[(<]`);

/** The files that name a store of request state, and that run something in a store or set something in one. */
export const filesFillingContext = (sources: Sources, store: string, hasSetter: boolean): readonly string[] =>
  sources.search(store, hasSetter ? /\.(run\w*|enter\w*|set)\s*[(<]/ : /\.(run|enterWith)\s*[(<]/);

/** The files that have a getter and this word. */
export const filesWithGetter = (sources: Sources, word: string): readonly string[] => sources.search(word, /\bget\s+[\w$]+\s*\(\s*\)/);

/** The files that listen for failed jobs, on whatever emitter. */
export const filesListeningForFailure = (sources: Sources): readonly string[] =>
  sources.search('failed', /\.(on|once)\(\s*['"`](global:|job )?fail(ed)?['"`]/);

/** The files that emit an event whose first argument holds this word. */
export const filesEmitting = (sources: Sources, event: string): readonly string[] =>
  filesMatching(sources, event, (word) => String.raw`\.emit(Async)?\(\s*[^,]*\b${word}\b`);

/** The files that listen for an event whose first argument holds this word. */
export const filesListening = (sources: Sources, event: string): readonly string[] =>
  filesMatching(sources, event, (word) => String.raw`\.(on|once|addListener|prependListener)\(\s*[^,]*\b${word}\b`);

/** The files that write something under this key, and read the environment soon after. */
export const filesDefiningSetting = (sources: Sources, key: string): readonly string[] =>
  filesMatching(sources, key, (word) => String.raw`\b${word}['"]?\s*:[^;]{0,160}?\benv[.[(]`);

/** Whether a file takes something out of the environment, or out of what is called `env` or `config`. */
export const readsSettings = defineQuery({ onCycle: false, earlyCutoff: true }, (sources: Sources, file: string): boolean =>
  /\b(env|config)(\.\w|\[)/.test(sources.code(file)),
);

/** The files that declare a class or a constant of this name. */
export const filesDefining = (sources: Sources, name: string): readonly string[] =>
  filesMatching(sources, name, (word) => String.raw`\b(class|export const)\s+${word}\b`);

/** The files that declare or call something of this name that is no member of another. */
export const filesDeclaring = (sources: Sources, name: string): readonly string[] =>
  filesMatching(sources, name, (word) => String.raw`(?<![.\w$])${word}\s*[(:=<]`);

/** The files that give a function of this name to a web framework, as an option or as an export. */
export const filesRouting = (sources: Sources, name: string): readonly string[] =>
  filesMatching(
    sources,
    name,
    (word) =>
      String.raw`${word}\b((?!\()(?<=(\b(handler|GET|POST|PUT|PATCH|DELETE)\s*[:=]|export\s+default)\s*([\w$]+\.)*${word})|(?<=\b${word})\s+as\s+(default|[A-Z]{3,7})\b)`,
  );

/** Whether a file may mount a router under a path. */
export const mayMount = (sources: Sources, file: string): boolean =>
  /\.(use|route|mount)\(\s*(['"`]\/\w|[\w$.]+\s*,)|\bprefix\s*:/.test(sources.code(file));

/** Whether a file starts with the directive of server actions. */
export const hasServerDirective = (sources: Sources, file: string): boolean => /^\s*['"]use server['"]/.test(sources.code(file));

/** Whether the function body that opens after this offset starts with that directive. */
export const opensWithServerDirective = (sources: Sources, file: string, offset: number): boolean =>
  sources.text(file).includes('use server') && /^[^{]*\{\s*['"]use server['"]/.test(sources.code(file).slice(offset));

/** The files that use a variable. A line that only declares it, or copies it into a config object, is no use. */
export const filesUsingVariable = (sources: Sources, name: string): readonly string[] =>
  filesMatching(
    sources,
    name,
    (word) => String.raw`${word}\b(?<=(^|\n)(?![ \t]*(public |readonly )*['"]?${word}['"]?\s*[:=?]).*\b${word})`,
  );

/** The files that take a member of this name. */
export const filesTaking = (sources: Sources, member: string): readonly string[] =>
  filesMatching(sources, member, (word) => String.raw`\.${word}\b`);

/** The files that declare a variable as optional: in a zod or Joi schema, or under class-validator's decorators. */
export const filesDeclaringOptional = (sources: Sources, name: string): readonly string[] =>
  filesMatching(
    sources,
    name,
    (word) =>
      String.raw`\b${word}:\s*(z|Joi)\b(?:(?!\b[A-Z][A-Z\d_]+:)[^;]){0,300}?\.(optional|nullish)\(|@(IsOptional|ValidateIf)\([^;]{0,300}\b${word}\b`,
  );

/** Whether a file declares a field of this name as optional, in a type or a zod schema. */
export const declaresOptionalField = defineQuery(
  { onCycle: false, earlyCutoff: true },
  (sources: Sources, file: string, name: string): boolean =>
    identifierPattern(String.raw`\b${escapeWord(name)}(\?:|: z\..*(optional|nullish|default)\()`).test(sources.code(file)),
);

/** The names under which a variable may be kept: `signingKey` for `signingKey: process.env.SIGNING_KEY`, or that of a client made with it. */
export function namesKeeping(sources: Sources, variable: string): string[] {
  const word = escapeWord(variable);
  const naming = identifierPattern(
    String.raw`([\w$]+)\s*(?::\s*\w+\s*)?[:=][^:=;{]{0,80}\b${word}\b|\b${word}\s*:\s*([\w$]+)\s*[,}=]`,
    'g',
  );
  const client = identifierPattern(String.raw`\bconst ([\w$]+) = [^;=]{0,60}\([^;=]{0,300}\b${word}\b`, 'g');
  const matches = sources
    .search(variable)
    .flatMap((file) => [naming, client].flatMap((pattern) => [...sources.code(file).matchAll(pattern)]));
  return [...new Set(matches.flatMap((match) => match[1] ?? match[2] ?? []))];
}

/** Each place at which code holds this word. */
export function placesSpelling(sources: Sources, word: string): Place[] {
  const named = identifierPattern(String.raw`(?<![\w$])${escapeWord(word)}(?![\w$])`, 'g');
  return sources.search(word).flatMap((file) => {
    const code = sources.code(file);
    const positionOf = positionsIn(code);
    return Array.from(code.matchAll(named), ({ index }) => {
      const { line, column } = positionOf(index);
      return { file, line, column, endLine: line, endColumn: column + word.length };
    });
  });
}

/** Each place at which code asks the environment, or a getter, for a variable whose name fits a pattern. */
export function variableReads(sources: Sources, pattern: string): { name: string; place: Place }[] {
  const read = String.raw`(?:\benv\.|(?:\benv\[|\b(?:env|get\w*)(?:<\w+>)?\()\s*['"])(${pattern})\b`;
  const files = new Set(['env', 'config'].flatMap((word) => sources.search(word, new RegExp(read))));
  return [...files].flatMap((file) => {
    const code = sources.code(file);
    const positionOf = positionsIn(code);
    return Array.from(code.matchAll(new RegExp(read, 'g')), ({ 0: whole, 1: name = '', index }) => {
      const { line, column } = positionOf(index + whole.length - name.length);
      return { name, place: { file, line, column } };
    });
  });
}

/** A query of its own, so that what rests on it outlasts a new source file. */
const prismaSchemas = defineQuery({ onCycle: [], earlyCutoff: true }, (sources: Sources): readonly string[] =>
  sources.workspace.files().filter((file) => file.endsWith('.prisma')),
);

/** The variable that each Prisma schema's `datasource` takes its address from. */
export function prismaAddresses(sources: Sources): { name: string; place: Place }[] {
  return prismaSchemas(sources).flatMap((file) => {
    const text = sources.text(file);
    const found = /^[ \t]*datasource\s+\w+\s*\{[^}]*?^[ \t]*url\s*=\s*env\(\s*"(\w+)(?=")/m.exec(text);
    const name = found?.[1];
    if (!found || name === undefined) return [];
    const { line, column } = positionsIn(text)(found.index + found[0].length - name.length);
    return [{ name, place: { file, line, column } }];
  });
}

/** Whether a Prisma schema has this field of this model as an `Int`. */
export function isPrismaInteger(sources: Sources, model: string, field: string): boolean {
  const column = identifierPattern(String.raw`\bmodel ${escapeWord(model)} \{[^}]*?^\s*${escapeWord(field)}\s+Int\s`, 'im');
  return prismaSchemas(sources).some((file) => column.test(sources.text(file)));
}

export const annotationsOf = defineQuery({ onCycle: [] }, (sources: Sources, file: string): readonly Annotation[] =>
  annotationsIn(sources.text(file), file),
);

/** Whether some file gives BigInt a `toJSON`, after which `JSON.stringify` takes one. */
export const givesBigIntJson = (sources: Sources): boolean =>
  sources.search('BigInt', /\bBigInt\s*\.prototype\b[^;=]{0,80}\btoJSON\b/).length > 0;
