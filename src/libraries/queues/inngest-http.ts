import { committedValue, envFilesOf } from '../../deployment/dotenv';
import { ApiCall, patternOf, targetsOf, type ApiValue, type Flow, type Value } from '../../flow';
import { guessEventUrl } from '../../heuristics/event-url';
import { filesImporting, filesImportingPackage } from '../../index/module-graph';
import { filesNaming } from '../../index/searches';
import type { Guess } from '../../model/guess';
import { distinct } from '../../model/lists';
import { defineQuery } from '../../query/define';
import { codeOf } from '../../syntax/place';
import type { Call, Module } from '../../syntax/tree';
import { readCall } from '../calls';
import { postsOf } from '../http/posts';
import type { PlainCall } from '../library';

// Events that are posted to Inngest's event API, `https://inn.gs/e/<key>`, without its SDK.

const HOST = /^https?:\/\/inn\.gs\//;
const PATH = /\/e\/[^/]+\/?$/;
/** Those that Inngest documents for the API's address and key. */
const VARIABLES = ['INNGEST_BASE_URL', 'INNGEST_EVENT_API_BASE_URL', 'INNGEST_DEV', 'INNGEST_EVENT_KEY'];

/** `new URL(path, base)` as the text that it stands for. */
function addressIn(url: ApiValue): ApiValue {
  if (!url.is(/^URL\(\)/)) return url;
  const [path, base] = [url.argumentOf(/^URL\(\)$/, 0), url.argumentOf(/^URL\(\)$/, 1)];
  return base.isGiven ? url.joined([base, path], '/') : path;
}

const partsOf = (value: Value): readonly (string | Value)[] => (value.kind === 'text' ? value.parts : [value]);

/** With what committed env files give its variables. */
function textOf({ workspace }: Flow, file: string, value: Value): string {
  const spelled = (part: string | Value): string =>
    typeof part === 'string'
      ? part
      : ((part.kind === 'env' ? committedValue(workspace, file, part.name)?.value : undefined) ?? patternOf(part));
  // A key may be left empty in a default, or the base may end in a slash.
  return partsOf(value)
    .map(spelled)
    .join('')
    .replace(/(?<!:)\/\/+/g, '/')
    .replace(/\/e\/$/, '/e/*');
}

const namesIn = (value: Value): string[] =>
  partsOf(value).flatMap((part) =>
    typeof part === 'string' ? [] : [...(part.env ?? []), part.trail?.name ?? '', part.at ? codeOf(part.at.module, part.at.span) : ''],
  );

const eventUrls = (url: ApiValue, file: string): Value[] =>
  addressIn(url).values.filter((value) => PATH.test(textOf(url.flow, file, value)));

/** Undefined where nothing says that a URL is the event API's. */
function verdictOn(url: ApiValue, file: string): { guess?: Guess } | undefined {
  const urls = eventUrls(url, file).map((value) => ({ value, text: textOf(url.flow, file, value) }));
  if (urls.some(({ value, text }) => HOST.test(text) || value.env?.some((name) => VARIABLES.includes(name)))) return {};
  const guess = urls.map(({ value, text }) => guessEventUrl(text, [...namesIn(value), ...(value.env ?? [])])).find(Boolean);
  return guess && { guess };
}

/** The events that a call posts, unless its caller has made the URL another service's. */
export const postedEvents = (call: ApiCall): ApiValue[] =>
  postsOf(call).flatMap(({ url, body }) =>
    verdictOn(url, call.file) || eventUrls(url, call.file).some(({ dependsOn }) => dependsOn) ? [body] : [],
  );

/** Only the call that is given the URL is the site, and not those that lead to it. */
function isGivenUrl(call: ApiCall): boolean {
  const first = call.arg(0);
  return !call.callee.isFunction || eventUrls(first.isObject ? first.get('url') : first, call.file).length > 0;
}

function posting(flow: Flow, node: Call): PlainCall[] {
  const { file } = node.fn.module;
  const frame = flow.open(node.fn);
  const urls = flow.withoutCallerSearch(() =>
    targetsOf(flow, node, frame)
      .map(({ callee, args }) => new ApiCall(flow, node, frame, callee, args))
      .filter(isGivenUrl)
      .flatMap((call) => postsOf(call))
      .map(({ url }) => url)
      .filter((url) => eventUrls(url, file).length > 0),
  );
  if (urls.length === 0) return [];
  // The base and the key may be the callers' to give.
  const readings = readCall(flow, node, (call) => postsOf(call).map(({ url }) => ({ names: [addressIn(url)] })));
  const verdicts = [...urls, ...readings.flatMap(({ found }) => found.names)].flatMap((url) => verdictOn(url, file) ?? []);
  const best = verdicts.find(({ guess }) => !guess) ?? verdicts[0];
  return best ? [{ call: node, guess: best.guess }] : [];
}

const postingIn = defineQuery({ onCycle: [] }, (flow: Flow, module: Module): PlainCall[] =>
  module.calls.filter(({ args, isNew }) => args.length > 0 && !isNew).flatMap((call) => flow.query(() => posting(flow, call))),
);

/** The variables that a committed env file gives a whole URL of the API. */
const urlVariables = ({ workspace }: Flow): string[] =>
  envFilesOf(workspace).flatMap((file) =>
    Array.from(workspace.read(file)?.matchAll(/(\w+)\s*=\s*['"]?https?:\/\/inn\.gs\/e\//g) ?? [], ([, name = '']) => name),
  );

/** The calls that post to the event API. Its URL is put together in their file, or in one that it imports. */
export function eventPosts(flow: Flow): PlainCall[] {
  const naming = (words: readonly string[]): string[] => words.flatMap((word) => filesNaming(flow, word));
  const whole = naming(urlVariables(flow));
  if (whole.length + naming(['inn.gs', ...VARIABLES]).length + filesImportingPackage(flow, 'inngest').length === 0) return [];
  const spelling = distinct([...naming(['/e/', 'inn.gs']), ...whole]);
  const requesting = new Set(spelling.length > 0 ? naming(['fetch', 'ofetch', 'post', 'axios']) : []);
  const importing = spelling.flatMap((file) => filesImporting(flow, file));
  const near = [...importing, ...importing.flatMap((file) => (/(^|\/)index\.\w+$/.test(file) ? filesImporting(flow, file) : []))];
  return distinct([...spelling, ...near.filter((file) => requesting.has(file))])
    .sort()
    .flatMap((file) => flow.module(file) ?? [])
    .flatMap((module) => postingIn(flow, module));
}
