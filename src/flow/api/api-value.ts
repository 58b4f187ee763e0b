import type { Place } from '../../model/place';
import { MemoTree } from '../../query/define';
import { codeOf, placeOf } from '../../syntax/place';
import type { Call, Primitive } from '../../syntax/tree';
import { invocationsOf, receiverOf, wrappedFunctions } from '../builtins/externals';
import { fileAt } from '../builtins/paths';
import { invoke } from '../eval/calls';
import { evaluate, force } from '../eval/evaluate';
import { memberOf } from '../eval/members';
import { exportValues } from '../eval/modules';
import { concatenate } from '../eval/operators';
import { commonTemplate } from './templates';
import type { Flow } from '../flow';
import { anyInstance, lineageOf } from '../heap/classes';
import { elementsOf, slotsOf } from '../heap/collections';
import { encodingOf } from '../packages/codecs';
import { packageDecoratorsIn } from '../heap/decorators';
import {
  ABSENT,
  constant,
  each,
  isAbsent,
  isNullish,
  isSubstantial,
  known,
  NOTHING,
  patternOf,
  sourceOf,
  spelledOut,
  tag,
  tagAll,
  tagsOf,
  unknown,
  type Source,
  type Value,
  type Values,
} from '../values/value';

/** What an expression can be, with the few questions that a library's declaration asks of it. Nothing is evaluated until asked. */
export class ApiValue {
  private readonly memo = new MemoTree();

  /** `source` is where it is written, if it is an argument or a part of one. */
  constructor(
    readonly flow: Flow,
    private readonly compute: () => Values,
    readonly source?: Source,
  ) {}

  static of(flow: Flow, value: Primitive): ApiValue {
    return new ApiValue(flow, () => [value === undefined ? ABSENT : constant(value)]);
  }

  static unknown(flow: Flow): ApiValue {
    return new ApiValue(flow, () => [unknown()]);
  }

  static exportOf(flow: Flow, file: string, name: string): ApiValue {
    return new ApiValue(flow, () => exportValues(flow, file, name).filter(({ kind }) => kind !== 'module'));
  }

  get values(): Values {
    return this.flow.db.memo(this.memo, undefined, () => this.flow.bounded(this.compute), NOTHING);
  }

  private derive(step: (value: Value) => Values): ApiValue {
    return new ApiValue(this.flow, () => each(this.values, step), this.source);
  }

  only(value: Value): ApiValue {
    return new ApiValue(this.flow, () => [value], this.source);
  }

  /** A field, or with dots a nested one. */
  get(path: string): ApiValue {
    return path.split('.').reduce<ApiValue>((term, name) => term.derive((value) => memberOf(this.flow, value, name)), this);
  }

  /** Each value by itself, so that its fields stay together. */
  alternatives(): ApiValue[] {
    const present = this.values.filter((value) => !isNullish(value));
    return (present.some(isSubstantial) ? present.filter((value) => isSubstantial(value) || value.dependsOn) : present).map((value) =>
      this.only(value),
    );
  }

  /** The elements of a list; anything else counts as a list of itself. */
  items(): ApiValue[] {
    return this.derive((value) =>
      value.kind === 'array' || value.kind === 'list' ? tagAll(elementsOf(this.flow, value), { ambiguous: value.ambiguous }) : [value],
    ).alternatives();
  }

  /** The parts of a text that the top level joins from a list of lines, with those that only a condition adds. Other text is one part. */
  joinedLines(): ApiValue[] {
    const { flow } = this;
    return this.derive((value) => {
      const join = value.at?.module.main.calls.find((call) => call === value.at?.span && call.name === 'join');
      const [separator] = join?.args ?? [];
      if (join?.callee.kind !== 'member' || separator?.kind !== 'literal' || separator.value !== '\n') return [value];
      return each(evaluate(flow, join.callee.object, flow.open(join.fn)), (list) => elementsOf(flow, list));
    }).alternatives();
  }

  entries(): { key: ApiValue; value: ApiValue; at?: Source }[] {
    return this.values.flatMap((object) =>
      slotsOf(this.flow, object).map(({ key, value, at }) => ({
        key: this.only(key),
        value: new ApiValue(this.flow, () => force(this.flow, value), at),
        at,
      })),
    );
  }

  /** The entries of an object, or the methods of an instance. */
  members(): { key: ApiValue; value: ApiValue }[] {
    return this.alternatives().flatMap((term) => {
      const [value] = term.values;
      const methods =
        value?.kind === 'instance'
          ? lineageOf(this.flow, value.of)
              .classes.flatMap(({ node }) => node.members)
              .filter(({ isStatic, isPrivate }) => !isStatic && !isPrivate)
          : undefined;
      return methods?.map(({ name }) => ({ key: ApiValue.of(this.flow, name), value: term.get(name) })) ?? term.entries();
    });
  }

  /** This object, with a field that it may lack. */
  withDefault(name: string, fallback: ApiValue): ApiValue {
    return this.derive((object) => [
      {
        kind: 'table',
        isMap: false,
        slots: [...slotsOf(this.flow, object), ...(this.get(name).isGiven ? [] : [{ key: constant(name), value: known(fallback.values) }])],
      },
    ]);
  }

  /** The same values, with no caller asked about what is open in them. */
  settled(): ApiValue {
    return this.derive((value) => [{ ...value, dependsOn: undefined }]);
  }

  joined(parts: readonly ApiValue[], separator: string): ApiValue {
    const at = parts.flatMap(({ values }) => values).find((value) => value.at)?.at;
    return new ApiValue(
      this.flow,
      () =>
        concatenate(
          parts.flatMap(({ values }, index) => (index > 0 ? [[constant(separator)], values] : [values])),
          at,
        ),
      this.source,
    );
  }

  /** The name of a function; anything else is itself. */
  functionName(): ApiValue {
    return this.derive((value) => (value.kind === 'function' ? memberOf(this.flow, value, 'name') : [value]));
  }

  get functionPlace(): Source | undefined {
    const fn = this.values.find((value) => value.kind === 'function')?.fn;
    return fn && { module: fn.module, span: fn };
  }

  /** The handle that a package's method belongs to. */
  receiver(): ApiValue {
    return this.derive(receiverOf);
  }

  /** The call on this external's path that ends in `step`, for telling whether two handles are the same one. */
  madeBy(step: RegExp): Call | undefined {
    return this.values.flatMap((value) => (value.kind === 'external' ? invocationsOf(value) : [])).find(({ path }) => step.test(path))
      ?.call;
  }

  or(other: ApiValue | Primitive): ApiValue {
    const fallback = other instanceof ApiValue ? other : ApiValue.of(this.flow, other);
    return new ApiValue(this.flow, () => (this.isGiven ? this.values : fallback.values), this.source ?? fallback.source);
  }

  /** What a function returns; anything else is its own result. */
  result(): ApiValue {
    return this.derive((value) =>
      value.kind === 'function'
        ? invoke(
            this.flow,
            value,
            value.fn.parameters.map(() => known([unknown()])),
          )
        : [value],
    );
  }

  /** An instance of a class; anything else is itself. */
  instance(): ApiValue {
    return this.derive((value) => [value.kind === 'class' ? { ...anyInstance(value), inexact: false } : value]);
  }

  /** The module that a path names. */
  module(from: string): ApiValue {
    return this.derive((value) => {
      const file = fileAt(this.flow, value, from);
      return [file ? { kind: 'module', file } : tag(unknown(value.at), value)];
    });
  }

  /** An argument of the call on this external's path that ends in `step`. A handle known only by its type has unknown ones. */
  argumentOf(step: RegExp, index: number): ApiValue {
    return this.derive((value) => {
      const invocation = value.kind === 'external' ? invocationsOf(value).find(({ path }) => step.test(path)) : undefined;
      if (value.kind === 'external' && !invocation) return [value.path.startsWith('?') ? unknown(value.at) : ABSENT];
      const values = invocation?.args ? force(this.flow, invocation.args.at(index)) : [unknown(value.at)];
      const tags = { dependsOn: value.dependsOn, ambiguous: value.ambiguous, guess: value.guess };
      return tagAll(values, tags).map((found) =>
        found.kind === 'constant' && value.trail ? { ...found, trail: { ...value.trail, before: found.trail } } : found,
      );
    });
  }

  /** A package's decorator on a class. */
  decorator(path: RegExp): ApiValue {
    return this.derive((of) =>
      (of.kind === 'class' ? of.node.decorators.flatMap((expr) => evaluate(this.flow, expr, of.frame)) : []).filter(
        (value) => value.kind === 'external' && path.test(value.path),
      ),
    );
  }

  /** The methods of a class and its bases that carry a package's decorator. */
  decoratedMethods(decorator: RegExp): { name: string; method: ApiValue; decorator: ApiValue; at: Source }[] {
    return this.values.flatMap((of) =>
      (of.kind === 'class' ? lineageOf(this.flow, of).classes : []).flatMap(({ node, frame }) =>
        node.members.flatMap(({ name, decorators }) =>
          decorators.flatMap((expr) =>
            evaluate(this.flow, expr, frame)
              .flatMap((value) => packageDecoratorsIn(this.flow, value))
              .filter((value) => value.kind === 'external' && decorator.test(value.path))
              .map((value) => ({
                name,
                method: this.only(of).instance().get(name),
                decorator: this.only(value),
                at: frame.at(expr),
              })),
          ),
        ),
      ),
    );
  }

  /** The same, with each member of a package's enum as the name that it is spelled by. */
  spelledOut(): ApiValue {
    return this.derive((value) => [spelledOut(value)]);
  }

  /** Whether the external's path matches. */
  is(path: RegExp): boolean {
    return this.values.some((value) => value.kind === 'external' && path.test(value.path));
  }

  get isGiven(): boolean {
    return this.values.some((value) => !isNullish(value));
  }

  /** The key is there, even if its value is `undefined`. */
  get isWritten(): boolean {
    return this.values.some((value) => !isAbsent(value));
  }

  /** It may come from a spread that cannot be followed, and otherwise is not there. */
  get isDoubtful(): boolean {
    return (
      this.values.some(isAbsent) &&
      !this.values.some(({ kind }) => kind !== 'constant' && kind !== 'unknown' && kind !== 'external') &&
      this.values.every((value) => value.kind !== 'constant' || isAbsent(value))
    );
  }

  /** Only a caller can say what it is. */
  get isOpen(): boolean {
    return this.values.some(({ dependsOn }) => dependsOn);
  }

  get isFunction(): boolean {
    return this.values.some(({ kind }) => kind === 'function');
  }

  /** A function, or what a package made of one. */
  get isCallable(): boolean {
    return this.values.some(
      (value) => value.kind === 'function' || (value.kind === 'external' && wrappedFunctions(this.flow, value).length > 0),
    );
  }

  get isText(): boolean {
    return this.values.some(
      (value) => value.kind === 'text' || value.kind === 'env' || (value.kind === 'constant' && typeof value.value === 'string'),
    );
  }

  get isObject(): boolean {
    return this.values.some(({ kind }) => kind === 'object' || kind === 'table' || kind === 'rest');
  }

  get isList(): boolean {
    return this.values.some(({ kind }) => kind === 'array' || kind === 'list');
  }

  /** The one literal that it is known to be, with no environment variable set. */
  get literal(): Primitive {
    const [first, ...others] = this.values.filter((value) => value.kind === 'constant' && !isNullish(value));
    return first?.kind === 'constant' && others.length === 0 ? first.value : undefined;
  }

  get number(): number | undefined {
    const number = typeof this.literal === 'boolean' || this.literal === '' ? NaN : Number(this.literal);
    return Number.isFinite(number) ? number : undefined;
  }

  get string(): string | undefined {
    return typeof this.literal === 'string' ? this.literal : undefined;
  }

  /** Each string that it can be, with `*` for run-time parts. */
  get patterns(): string[] {
    return [...new Set(this.values.filter((value) => !isNullish(value)).map(patternOf))];
  }

  /** The text with run-time parts named in braces: `issue-{bookingId}`. */
  get template(): string | undefined {
    const value = this.values.find(isSubstantial) ?? this.values.find((other) => !isNullish(other));
    const hole = (part: Value): string => {
      const code = part.kind === 'env' ? part.name : part.at ? codeOf(part.at.module, part.at.span, 200) : '';
      const field = part.kind === 'external' ? /\.([\w$]+)$/.exec(part.path)?.[1] : undefined;
      return `{${field ?? part.trail?.name ?? /^[\w$]+(?=\??:)|(?<![\w$])[a-zA-Z_$][\w$]*(\(\))?$/.exec(code)?.[0] ?? '…'}}`;
    };
    if (!value || value.kind === 'constant') return value && String(value.value);
    if (value.kind !== 'text') return hole(value);
    const spelled = this.values.flatMap((one) =>
      one.kind === 'text' ? [one.parts.map((part) => (typeof part === 'string' ? part : hole(part))).join('')] : [],
    );
    return commonTemplate(spelled);
  }

  get env(): string[] | undefined {
    const { env } = tagsOf(this.values);
    return env && [...env];
  }

  /** Where the value is set: at its key where it is written in an object, else at the value or the argument. */
  get place(): Place | undefined {
    const value = this.values.find(isSubstantial) ?? this.values[0];
    const at = (value && sourceOf(value)) ?? this.source;
    return at && placeOf(at.module, at.span);
  }

  /** What was serialised to make this: the object inside `Buffer.from(JSON.stringify(object))`. */
  decoded(): ApiValue {
    const decode = (value: Value): Values => {
      const encoding = value.kind === 'external' ? encodingOf(value) : undefined;
      if (encoding) return each(force(this.flow, encoding.args?.[0]), decode);
      const toJson = value.kind === 'instance' ? memberOf(this.flow, value, 'toJSON').filter(({ kind }) => kind === 'function') : [];
      return toJson.length > 0
        ? tagAll(
            each(toJson, (method) => invoke(this.flow, method, [])),
            value,
          )
        : [value];
    };
    return this.derive(decode);
  }
}
