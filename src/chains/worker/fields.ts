import type { Flow } from '../../flow';
import type { ValueType } from '../../model/worker';
import type { Call, Module } from '../../syntax/tree';
import { escapeWord } from '../../workspace/patterns';
import { remember } from '../../workspace/remember';
import type { ConsumerEndpoint } from '../join';
import { testOf, within } from './control';
import { verdictOn } from './exits';
import type { FieldFacts, Named } from './facts';
import { schemaSteps } from './field-steps';
import { alone, calleeName, lineTo, placeOfStep, regionsOver, reported, stepsOf, type Reach, type TraceStep } from './reach';
import type { FieldStep } from './step';
import type { Work } from './work';

type Use = TraceStep<FieldStep>;

const MAX_FIELDS = 60;
const TYPE_BY_MEMBER: readonly [RegExp, ValueType][] = [
  [/^(get|set)(UTC)?(Time|FullYear|Month|Date|Day|Hours|Minutes|Seconds)$|^to(ISO|UTC|Date|LocaleDate|LocaleTime)String$/, 'Date'],
  [/^(trim|split|toLowerCase|toUpperCase|startsWith|endsWith|replace|replaceAll|substring)$/, 'string'],
  [/^(map|filter|join|reduce|some|every|flatMap|\*)$/, 'array'],
  [/^toFixed$/, 'number'],
];

/** A field's name in the payload. Elements, and what belongs to the language, are no fields. */
function fieldName(path: string, payloads: readonly string[]): string | undefined {
  const prefix = payloads.find((payload) => payload === '' || path.startsWith(`${payload}.`));
  const name = prefix === undefined ? '' : path.slice(prefix ? prefix.length + 1 : 0);
  return /(^|\.)(\*|\d+|length)(\.|$)|\.size$/.test(name) || name.split('.').length > 3 ? undefined : name || undefined;
}

/** The right side of `data.to ?? data.email`. */
function isFallback({ step: { op } }: Use): boolean {
  return /^(\?\?|\|\|)$/.test(op.fn.module.text.slice(op.start - 2, op.start));
}

/** It runs for every job: the conditions over it are decided by the dispatch, or only leave early for a reason outside the payload. */
function alwaysRuns(flow: Flow, use: Use, all: readonly Use[]): boolean {
  return (
    !use.possible &&
    regionsOver(use).every(({ region, at }) => {
      const test = testOf(region);
      if (!test) return region.kind !== 'catch';
      const {
        frame,
        op: { fn },
      } = at.step;
      const { holds, env } = verdictOn(flow, region, frame);
      const rejects = fn.throws.some((op) => op.region !== region && op.region !== undefined && testOf(op.region) === test);
      return (
        (holds && !env) ||
        (region.kind === 'if' && region.afterExit && (rejects || !all.some(({ step }) => step.frame === frame && within(step.op, test))))
      );
    })
  );
}

/** `if (!data.name) throw …` */
function isDemanded({ step: { op } }: Use): boolean {
  const { text } = op.fn.module;
  return op.fn.throws.some(
    ({ region }) =>
      region?.kind === 'if' &&
      region.holds &&
      !region.afterExit &&
      within(op, region.test) &&
      /!\s*$/.test(text.slice(region.test.start, op.start + 1).replace(/[\w$]$/, '')) &&
      !text.slice(region.test.start, region.test.end).includes('&&'),
  );
}

/** `if (Array.isArray(data.tags))` */
function isInspected({ step: { op } }: Use): boolean {
  return op.fn.calls.some(
    ({ name, args }) => /^(is[A-Z]\w*|Boolean)$/.test(name) && args.some(({ start, end }) => start === op.start && end === op.end),
  );
}

/** `data.dueAt < new Date()` and `Date.now() - data.dueAt`, which make a string NaN. */
function isReckonedAsTime({ step: { op, use } }: Use): boolean {
  const { text } = op.fn.module;
  const [before, after] = [text.slice(Math.max(0, op.start - 24), op.start), text.slice(op.end, op.end + 24)];
  return (
    use !== 'opened' && (/^\s*([<>]=?|-)\s*(new Date|Date\.now)\(/.test(after) || /(new Date|Date\.now)\(\)\s*([<>]=?|-)\s*$/.test(before))
  );
}

function factsOf(
  flow: Flow,
  name: string,
  uses: readonly Use[],
  all: readonly Use[],
  modules: readonly Module[],
  working: ReadonlySet<Call>,
): FieldFacts[] {
  const last = name.slice(name.lastIndexOf('.') + 1);
  const validated = uses.find(({ step }) => step.validated);
  const isReplaced = uses.some(({ step }) =>
    step.op.fn.module.writes.some(({ key, how }) => how === 'property' && key?.kind === 'literal' && key.value === last),
  );
  const sure = (wanted: (use: Use) => boolean): Use | undefined =>
    uses
      .filter((use) => wanted(use) && !isFallback(use))
      .slice(0, 4)
      .find((use) => alwaysRuns(flow, use, all));
  const demanded = validated ? sure((use) => use === validated && use.step.use === 'opened') : sure(isDemanded);
  const isGuarded = validated !== undefined || isReplaced || uses.some((use) => use.step.use === 'optional' || isInspected(use));
  const opened = demanded ?? (isGuarded ? undefined : sure(({ step }) => step.use === 'opened'));
  const declared = new RegExp(String.raw`\b${escapeWord(last)}(\?:|: z\..*(optional|nullish|default)\()`);
  const needed =
    opened ?? (isGuarded || modules.some(({ text }) => declared.test(text)) ? undefined : sure(({ step }) => step.use === 'value'));
  const shown = needed ?? validated ?? uses[0];
  if (!shown) return [];
  const members =
    validated || isReplaced ? [] : uses.filter((use) => !use.possible && (use.step.method !== undefined || isReckonedAsTime(use)));
  const type =
    validated?.step.type ??
    TYPE_BY_MEMBER.find(([pattern]) => members.some(({ step }) => pattern.test(step.method ?? '')))?.[1] ??
    'unknown';
  return [
    {
      field: { ...reported(shown), name, required: needed !== undefined, type, validated: validated ? true : undefined },
      throws: opened !== undefined,
      feedsEffect: uses.some(({ step: { op } }) => op.fn.calls.some((call) => working.has(call) && within(op, call))),
      members: members.slice(0, 8).map((use) => ({ ...placeOfStep(use), name: use.step.method ?? 'valueOf' })),
      isRaw:
        !validated &&
        !isReplaced &&
        !uses.some(({ step: { op } }) =>
          /(\bnew \w+|\bfrom|\bBigInt|\bObject\.\w+)\(\s*$/.test(op.fn.module.text.slice(Math.max(0, op.start - 24), op.start)),
        ),
    },
  ];
}

/** The payload's fields that a handler reads or validates. */
export function fieldsOf(
  flow: Flow,
  reach: Reach,
  {
    site,
    work: {
      handler: { frame },
    },
  }: ConsumerEndpoint,
  work: Work,
): FieldFacts[] {
  const head = { ...frame.fn.head, fn: frame.fn, region: undefined };
  const declared = flow.query(() =>
    (site.spec.options?.get('schema').values ?? []).flatMap((schema) =>
      schemaSteps(flow, schema, site.shape.payload[0] ?? '', head, frame),
    ),
  );
  const all = [...declared.map(alone), ...stepsOf(reach, 'field')];
  const byName = new Map<string, Use[]>();
  for (const use of all) {
    const name = fieldName(use.step.path, site.shape.payload);
    if (name !== undefined) remember(byName, name, () => []).push(use);
  }
  if (byName.size === 0) return [];
  const modules = [...new Set(all.map(({ step }) => step.op.fn.module))];
  const working = new Set(work.calls.flatMap(lineTo).flatMap(({ step }) => (step.kind === 'call' ? [step.op] : [])));
  // A reviver may turn any field back into what it was.
  const isRevived = stepsOf(reach, 'call').some(
    ({ step: { op } }) => op.name === 'parse' && op.args.length === 2 && calleeName(op) === 'JSON.parse',
  );
  const fields = [...byName]
    .slice(0, MAX_FIELDS)
    .flatMap(([name, uses]) => factsOf(flow, name, uses, all, modules, working))
    .map((facts) => (isRevived ? { ...facts, members: [], isRaw: false } : facts));
  // What is inside an optional object is optional too.
  const isInOptional = ({ field }: FieldFacts): boolean =>
    fields.some((outer) => !outer.field.required && field.name.startsWith(`${outer.field.name}.`));
  return fields.map((facts) => (isInOptional(facts) ? { ...facts, field: { ...facts.field, required: false }, throws: false } : facts));
}

/** Where the handler calls one of these methods on the payload itself. */
export function callOnPayload(reach: Reach, { site }: ConsumerEndpoint, methods: readonly string[]): Named | undefined {
  const use = stepsOf(reach, 'field').find(
    ({ step, possible }) => !possible && site.shape.payload.includes(step.path) && methods.includes(step.method ?? ''),
  );
  return use && { ...placeOfStep(use), name: use.step.method ?? '' };
}
