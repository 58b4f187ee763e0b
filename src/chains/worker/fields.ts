import type { Flow } from '../../flow';
import { declaresOptionalField } from '../../index/side-searches';
import type { ValueType } from '../../model/worker';
import { LISTED } from '../../query/limits';
import { assignedTo, childrenOf, isLogical, presenceTest, userOf } from '../../syntax/expressions';
import { uncast } from '../../syntax/names';
import { namesAlong, publicCallName } from '../../syntax/public-names';
import type { Call, Expr, Module, Read } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import type { ConsumerEndpoint } from '../join';
import { testOf, within } from './control';
import { verdictOn } from './exits';
import type { FieldFacts, Listed, Named } from './facts';
import { schemaSteps } from './field-steps';
import { alone, calleeName, lineTo, placeOfStep, regionsOver, reported, stepsOf, type Reach, type TraceStep } from './reach';
import type { FieldStep } from './step';
import { Schemas } from './tried-schemas';
import type { Work } from './work';

type Use = TraceStep<FieldStep>;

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

const exprOf = ({ step: { op } }: Use): Expr | undefined => ('expr' in op ? (op as Read).expr : undefined);

/** The expression that a use is directly a part of. */
function userOfField(use: Use): Expr | undefined {
  const expr = exprOf(use);
  return expr && userOf(expr, use.step.op.fn);
}

/** The right side of `data.to ?? data.email`. */
function isFallback(use: Use): boolean {
  const user = userOfField(use);
  return isLogical(user) && user.operator !== '&&' && uncast(user.right) === exprOf(use);
}

/** It runs for every job: the conditions over it are decided by the dispatch, or only leave early for a reason outside the payload. */
function alwaysRuns(flow: Flow, use: Use, all: readonly Use[], schemas: Schemas): boolean {
  return (
    !use.possible &&
    regionsOver(use).every(({ region, at }) => {
      const test = testOf(region);
      if (!test) return region.kind !== 'catch';
      if (schemas.isForMisfits(region)) return false;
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
function isDemanded(use: Use): boolean {
  // After `const name = data.name ?? other`, it is `other` that must be there.
  const tested = exprOf(use);
  if (
    tested &&
    assignedTo(tested)
      .map(uncast)
      .some((value) => isLogical(value) || value.kind === 'default' || value.kind === 'conditional')
  )
    return false;
  const asksIfMissing = (test: Expr): boolean =>
    isLogical(test)
      ? test.operator === '||' && childrenOf(test).some(asksIfMissing)
      : test.kind === 'unary' && test.operator === '!' && uncast(test.operand) === exprOf(use);
  return use.step.op.fn.throws.some(
    ({ region }) => region?.kind === 'if' && region.holds && !region.afterExit && asksIfMissing(region.test),
  );
}

/** `if (Array.isArray(data.tags))` */
function isInspected({ step: { op } }: Use): boolean {
  return op.fn.calls.some(
    (call) =>
      call.args.some(({ start, end }) => start === op.start && end === op.end) &&
      (/^(is[A-Z]\w*|Boolean)$/.test(publicCallName(call)) ||
        op.fn.regions.some((region) => region.kind === 'if' && presenceTest(region.test).subject === call)),
  );
}

/** `data.dueAt < new Date()` and `Date.now() - data.dueAt`, which make a string NaN. */
function isReckonedAsTime(use: Use): boolean {
  const user = use.step.use === 'opened' ? undefined : userOfField(use);
  const isNow = (expr: Expr): boolean => expr.kind === 'call' && ['Date', 'Date.now'].includes(namesAlong(expr).join('.'));
  return user?.kind === 'binary' && ['<', '>', '<=', '>=', '-'].includes(user.operator) && childrenOf(user).some(isNow);
}

/** `new Date(data.dueAt)`, `Buffer.from(data.bytes)` */
function isConverted(use: Use): boolean {
  const user = userOfField(use);
  return (
    user?.kind === 'call' &&
    user.callee !== exprOf(use) &&
    (user.isNew || ['from', 'BigInt'].includes(user.name) || namesAlong(user)[0] === 'Object')
  );
}

function factsOf(
  flow: Flow,
  name: string,
  uses: readonly Use[],
  all: readonly Use[],
  modules: readonly Module[],
  working: ReadonlySet<Call>,
  schemas: Schemas,
): FieldFacts[] {
  const last = name.slice(name.lastIndexOf('.') + 1);
  const validated = uses.find(({ step }) => step.validated);
  const isReplaced = uses.some(({ step }) =>
    step.op.fn.module.writes.some(({ key, how }) => how === 'property' && key?.kind === 'literal' && key.value === last),
  );
  const sure = (wanted: (use: Use) => boolean, tested = all): Use | undefined =>
    uses
      .filter((use) => wanted(use) && !isFallback(use))
      .slice(0, 4)
      .find((use) => alwaysRuns(flow, use, tested, schemas));
  // A schema holds for every job, even where the job as a whole was looked at before, as a request is for its signature.
  const parts = (): Use[] => all.filter(({ step }) => step.path.includes('.') || step.path === name);
  const demanded = validated
    ? sure((use) => use === validated && use.step.use === 'opened' && !schemas.isOnlyTried(use), parts())
    : sure(isDemanded);
  const isGuarded = validated !== undefined || isReplaced || uses.some((use) => use.step.use === 'optional' || isInspected(use));
  const opened = demanded ?? (isGuarded ? undefined : sure(({ step }) => step.use === 'opened'));

  const needed =
    opened ??
    (isGuarded || modules.some(({ file }) => declaresOptionalField(flow, file, last))
      ? undefined
      : sure(({ step }) => step.use === 'value'));
  const isDropped = demanded !== undefined && demanded === validated && schemas.dropsMisfits(demanded);
  const throws = opened !== undefined && !isDropped;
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
      field: {
        ...reported(shown),
        name,
        required: needed !== undefined,
        enforced: throws || undefined,
        type,
        validated: validated ? true : undefined,
      },
      throws,
      isDropped,
      feedsEffect: uses.some(({ step: { op } }) => op.fn.calls.some((call) => working.has(call) && within(op, call))),
      members: members.slice(0, 8).map((use) => ({ ...placeOfStep(use), name: use.step.method ?? 'valueOf' })),
      isRaw: !validated && !isReplaced && !uses.some(isConverted),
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
): Listed<FieldFacts> {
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

  const modules = [...new Set(all.map(({ step }) => step.op.fn.module))];
  const working = new Set(work.calls.flatMap(lineTo).flatMap(({ step }) => (step.kind === 'call' ? [step.op] : [])));
  // A reviver may turn any field back into what it was.
  const isRevived = stepsOf(reach, 'call').some(
    ({ step: { op } }) => op.name === 'parse' && op.args.length === 2 && calleeName(op) === 'JSON.parse',
  );
  const schemas = new Schemas(reach, work);
  const fields = [...byName]
    .slice(0, LISTED.reads)
    .flatMap(([name, uses]) => factsOf(flow, name, uses, all, modules, working, schemas))
    .map((facts) => (isRevived ? { ...facts, members: [], isRaw: false } : facts));
  // What is inside an optional object is optional too.
  const isInOptional = ({ field }: FieldFacts): boolean =>
    fields.some((outer) => !outer.field.required && field.name.startsWith(`${outer.field.name}.`));
  const items = fields.map((facts) =>
    isInOptional(facts)
      ? { ...facts, field: { ...facts.field, required: false, enforced: undefined }, throws: false, isDropped: false }
      : facts,
  );
  return { items, omitted: Math.max(0, byName.size - LISTED.reads) };
}

/** Where the handler calls one of these methods on the payload itself. */
export function callOnPayload(reach: Reach, { site }: ConsumerEndpoint, methods: readonly string[]): Named | undefined {
  const use = stepsOf(reach, 'field').find(
    ({ step, possible }) => !possible && site.shape.payload.includes(step.path) && methods.includes(step.method ?? ''),
  );
  return use && { ...placeOfStep(use), name: use.step.method ?? '' };
}
