// Packages are not installed, so their types would be `any`. These stand in for the few that carry a payload's type.

/** Queue libraries share these names, and each takes the payload as its first argument. */
const JOB_TYPES = `
export interface Job<T = any, A = any, B = any> { data: T; attrs: { data: T } }
export interface JobAttributesData {}
export type JobPro<T = any, A = any, B = any> = Job<T>;
export type SandboxedJob<T = any, A = any> = Job<T>;
export type JobWithMetadata<T = any> = Job<T>;
export type Processor<T = any, A = any, B = any> = (job: Job<T>, ...rest: any[]) => any;
export type ProcessPromiseFunction<T = any> = Processor<T>;
export type ProcessCallbackFunction<T = any> = Processor<T>;
export type WorkHandler<T = any, A = any> = (jobs: Job<T>[]) => any;`;

/** Enough of zod for `z.infer`. A method that changes the type in some other way is left out, so that its result is `any`. */
const ZOD_TYPES = `
type Shape = Record<string, any>;
type Flat<T> = { [K in keyof T]: T[K] } & {};
type Out<S> = [unknown] extends [S] ? any : S extends { _output: infer T } ? T : any;
type MayLack<S> = { [K in keyof S]: [unknown] extends [Out<S[K]>] ? never : undefined extends Out<S[K]> ? K : never }[keyof S];
type Fields<S> = Flat<{ [K in keyof S as Exclude<K, MayLack<S>>]: Out<S[K]> } & { [K in MayLack<S>]?: Out<S[K]> }>;
type Check = 'min' | 'max' | 'length' | 'gt' | 'gte' | 'lt' | 'lte' | 'int' | 'positive' | 'nonnegative' | 'finite' | 'nonempty' | 'regex'
  | 'email' | 'url' | 'uuid' | 'cuid' | 'cuid2' | 'datetime' | 'startsWith' | 'endsWith' | 'trim' | 'toLowerCase' | 'toUpperCase'
  | 'refine' | 'superRefine' | 'check' | 'describe' | 'meta' | 'readonly' | 'brand' | 'catch' | 'strict' | 'strip' | 'passthrough' | 'loose';
type Checks<Self> = { [K in Check]: (...args: any[]) => Self };
interface Schema<T> {
  _output: T;
  parse(value: any): T;
  parseAsync(value: any): Promise<T>;
  optional(): ZodType<T | undefined>;
  nullable(): ZodType<T | null>;
  nullish(): ZodType<T | null | undefined>;
  default(value: any): ZodType<Exclude<T, undefined>>;
  array(): ZodType<T[]>;
  or<S>(other: S): ZodType<T | Out<S>>;
  and<S>(other: S): ZodType<T & Out<S>>;
}
export interface ZodType<T = any, A = any, B = any> extends Schema<T>, Checks<ZodType<T>> {}
export interface ZodObject<S = Shape> extends Schema<Fields<S>>, Checks<ZodObject<S>> {
  shape: S;
  extend<M>(more: M): ZodObject<Omit<S, keyof M> & M>;
  merge<M>(more: { shape: M }): ZodObject<Omit<S, keyof M> & M>;
  pick<M>(names: M): ZodObject<Pick<S, keyof M & keyof S>>;
  omit<M>(names: M): ZodObject<Omit<S, keyof M>>;
  partial(): ZodObject<{ [K in keyof S]: ZodType<Out<S[K]> | undefined> }>;
}
type Of<T> = (...args: any[]) => ZodType<T>;
export type { Out as infer, Out as output, Out as TypeOf, ZodType as ZodSchema };
export const string: Of<string>, email: Of<string>, url: Of<string>, uuid: Of<string>, cuid: Of<string>, iso: Record<'date' | 'datetime', Of<string>>;
export const number: Of<number>, int: Of<number>, boolean: Of<boolean>, bigint: Of<bigint>, date: Of<Date>, unknown: Of<unknown>;
export const coerce: { string: Of<string>; number: Of<number>; boolean: Of<boolean>; date: Of<Date> };
export function object<S>(shape: S, ...rest: any[]): ZodObject<S>;
export function literal<const T>(value: T, ...rest: any[]): ZodType<T extends readonly (infer V)[] ? V : T>;
export function array<S>(item: S, ...rest: any[]): ZodType<Out<S>[]>;
export function record<K, S = K>(key: K, value?: S): ZodType<Record<string, Out<S>>>;
export function union<const S extends readonly any[]>(options: S, ...rest: any[]): ZodType<Out<S[number]>>;
export function discriminatedUnion<const S extends readonly any[]>(key: string, options: S): ZodType<Out<S[number]>>;
export function optional<S>(inner: S): ZodType<Out<S> | undefined>;
export function nullable<S>(inner: S): ZodType<Out<S> | null>;
export function nativeEnum<const T>(values: T, ...rest: any[]): ZodType<T extends readonly (infer V)[] ? V : T[keyof T]>;
export { nativeEnum as enum, object as strictObject, object as looseObject };`;

/** Under `node_modules`, where no file of a workspace is. Each is also its own default export and `z`, as in `PgBoss.Job`. */
export const PACKAGE_TYPES = {
  '/node_modules/jobs.d.ts': `${JOB_TYPES}\nexport * as default from 'jobs';`,
  '/node_modules/zod.d.ts': `${ZOD_TYPES}\nexport * as default from 'zod';\nexport * as z from 'zod';`,
};

export function packageTypesFor(specifier: string): keyof typeof PACKAGE_TYPES {
  return /^zod(\/v\d)?$/.test(specifier) ? '/node_modules/zod.d.ts' : '/node_modules/jobs.d.ts';
}
