import { posix } from 'node:path';
import { jsonIn, resourceAt, type CloudFunction, type Resource } from '../../deployment/infrastructure';
import { handlerOf } from '../../deployment/lambdas';
import type { NumberAt, YamlNode } from '../../deployment/yaml';
import {
  absolutePath,
  allocationSiteOf,
  ApiValue,
  constructionOf,
  isOfPackage,
  lineageOf,
  tag,
  tagsOf,
  union,
  unknown,
  type ApiNode,
  type Flow,
  type Value,
  type Values,
} from '../../flow';
import type { Place } from '../../model/place';
import { LIMITS } from '../../query/limits';
import { placeOf } from '../../syntax/place';
import type { Call } from '../../syntax/tree';
import { joinPath } from '../../workspace/paths';
import { durationOf } from '../policy';
import { lastPart } from '../resource-names';
import { uniqueId } from './construct-ids';

// What the constructs of CDK and SST stand for. A construct is the call that makes it, so nothing need be synthesised.

export const CONSTRUCT_PACKAGES = ['aws-cdk-lib', '@aws-cdk', 'sst/constructs', '@serverless-stack/resources'];

const RESOURCE = /(^|\.)(Queue|Topic|SnsTopic|EventBus|Bus)(\.(from\w+|get))?\(\)/;
export const RESOURCE_MADE = new RegExp(`${RESOURCE.source}$`);
export const FUNCTION_MADE = /(^|\.)(Nodejs)?Function\(\)$/;

/** From version 3, SST's components are globals, and take no scope. */
const isComponent = ({ package: from, path }: ApiNode): boolean => from === 'global' && path.startsWith('sst.aws.');
export const isConstruct = (value: Value): value is ApiNode =>
  value.kind === 'external' && (isComponent(value) || isOfPackage(value.package, CONSTRUCT_PACKAGES));
export const isSst = ({ values }: ApiValue): boolean => values.some((value) => isConstruct(value) && !value.package.includes('aws-cdk'));

/** An object of your own subclass of a construct is that construct, made with what `super()` hands up. */
export function asConstruct(given: ApiValue): ApiValue {
  const { flow } = given;
  const made = (value: Value): Value => {
    const base = value.kind === 'instance' ? lineageOf(flow, value.of).external : undefined;
    if (value.kind !== 'instance' || !base || !isConstruct(base)) return value;
    const path = `${base.path}()`;
    if (!RESOURCE_MADE.test(path) && !FUNCTION_MADE.test(path)) return value;
    const { args, site } = constructionOf(flow, value);
    return tag(
      {
        ...base,
        path,
        last: { path, args, call: site?.call ?? allocationSiteOf(value), frame: site?.frame },
      },
      value,
    );
  };
  return new ApiValue(flow, () => given.values.map(made), given.source);
}

/** A construct's id and its properties. */
export function partsOf(construct: ApiValue, made: RegExp): { id: ApiValue; props: ApiValue } {
  const first = construct.values.some((value) => value.kind === 'external' && isComponent(value)) ? 0 : 1;
  return { id: construct.argumentOf(made, first), props: construct.argumentOf(made, first + 1) };
}

export function serviceOf(given: ApiValue): string | undefined {
  const [kind] = asConstruct(given).values.flatMap((value) => (isConstruct(value) ? (RESOURCE.exec(value.path)?.[2] ?? []) : []));
  return kind && (kind === 'Queue' ? 'sqs' : kind.endsWith('Topic') ? 'sns' : 'eventbridge');
}

/** The name of the queue, topic or bus that a construct, one of its attributes or an ARN stands for. SST's go by their ids, as its clients know them. */
export function resourceNameOf(reference: ApiValue): ApiValue {
  const nameOf = (one: ApiValue): Values => {
    if (!serviceOf(one)) return one.isText ? lastPart(one).values : [{ ...unknown(), dependsOn: tagsOf(one.values).dependsOn }];
    const { id, props } = partsOf(one, RESOURCE_MADE);
    if (one.is(/\.(from\w+|get)\(\)/)) {
      const given = resourceNameOf(props.isObject ? props.get('queueArn').or(props.get('eventBusName')).or(props.get('topicArn')) : props);
      return (given.isText || given.isOpen ? given : id).values;
    }
    const imported = props.get('cdk.eventBus');
    if (serviceOf(imported)) return resourceNameOf(imported).values;
    const given = props.get('queueName').or(props.get('topicName')).or(props.get('eventBusName'));
    return (
      !isSst(one) && (given.isOpen || given.patterns.some((name) => /[a-z\d]/i.test(name.replace(/\.fifo$/, '')))) && !given.isDoubtful
        ? given
        : uniqueId(one.argumentOf(RESOURCE_MADE, 0), id)
    ).values;
  };
  return new ApiValue(reference.flow, () => union(asConstruct(reference).alternatives().flatMap(nameOf)));
}

export function resourcesOf(
  reference: ApiValue,
  service = serviceOf(reference) ?? resourceAt(reference.patterns[0] ?? '')?.service,
): Resource[] {
  if (service === undefined) return [];
  const construct = asConstruct(reference);
  const { id, props } = partsOf(construct, RESOURCE_MADE);
  const isUnnamed = (): boolean => !props.get('queueName').or(props.get('topicName')).isText;
  const own = construct.is(/(^|\.)(Queue|Topic)\(\)/) && isUnnamed() ? id.string : undefined;
  return resourceNameOf(reference)
    .patterns.filter((name) => /[a-z\d]/i.test(name))
    .map((name) => (own !== undefined && name !== own && name.endsWith(own) ? { service, name, formerName: own } : { service, name }));
}

/** `Duration.minutes(5)`, `"5 minutes"` or a number of seconds. */
export function secondsIn(value: ApiValue): NumberAt | undefined {
  const unit = ['millis', 'seconds', 'minutes', 'hours', 'days'].find((name) => value.is(new RegExp(`Duration\\.${name}\\(\\)$`)));
  const amount = value.is(/\(\)$/) ? value.argumentOf(/\(\)$/, 0) : value;
  const words = unit && amount.number !== undefined ? ApiValue.of(value.flow, `${amount.number} ${unit}`) : amount;
  const seconds = words.number ?? (durationOf(words) ?? NaN) / 1000;
  return Number.isNaN(seconds) || !amount.place ? undefined : { value: seconds, at: amount.place };
}

export const countIn = ({ number, place }: ApiValue): NumberAt | undefined =>
  number === undefined || !place ? undefined : { value: number, at: place };

/** A value as the tree that a YAML file with the same content would be. */
export function treeOf(value: ApiValue, at: Place, depth = 0): YamlNode {
  const [one = value] = value.alternatives();
  const own = one.place ?? at;
  if (depth > LIMITS.callDepth || !one.isGiven) return { at };
  if (one.isList) return { at, items: one.items().map((item) => treeOf(item, item.place ?? own, depth + 1)) };
  if (!one.isObject && !one.values.some(({ kind }) => kind === 'module'))
    return { at, text: one.literal === undefined ? (one.patterns[0] ?? '*') : String(one.literal) };
  const entries = one
    .entries()
    .map(
      ({ key, value: field, at: source }) =>
        [key.string ?? '*', treeOf(field, source ? placeOf(source.module, source.span) : own, depth + 1)] as const,
    );
  return { at, fields: new Map(entries) };
}

export const jsonValue = (value: ApiValue): unknown => (value.isObject ? jsonIn(treeOf(value, { file: '', line: 1 })) : undefined);

/** A function as it is defined: a construct, or for SST also a path or an object that holds either. */
export interface Definition {
  id: ApiValue;
  props: ApiValue;
  handler: ApiValue;
  /** What must be known to find its code. */
  names: ApiValue[];
  made?: Call;
  isSst: boolean;
}

export function definitionOf(given: ApiValue): Definition {
  const inner = asConstruct(given.isObject && given.get('function').isGiven ? given.get('function') : given);
  const made = inner.madeBy(FUNCTION_MADE);
  const { id, props } = made ? partsOf(inner, FUNCTION_MADE) : { id: ApiValue.unknown(given.flow), props: inner };
  const handler = props.isText ? props : props.get('handler');
  const names =
    made && !isSst(inner)
      ? [handler, props.get('entry'), props.get('code').argumentOf(/\.(fromAsset|asset)\(\)$/, 0)]
      : [made || props.isText || props.isObject ? handler : resourceNameOf(inner)];
  return { id, props, handler, names, made, isSst: !made || isSst(inner) };
}

/** A relative path is one from where the tool is run: some folder above the file that gives it. */
function pathsFrom(file: string, path: string): string[] {
  if (path.startsWith('/')) return [posix.relative(absolutePath(), path)];
  const folders = file.split('/').slice(0, -1);
  return [...folders.map((_, index) => folders.slice(0, folders.length - index).join('/')), ''].map((folder) => joinPath(folder, path));
}

function entryOf(
  { workspace }: Flow,
  { id, handler, names: [, entry, code], isSst: isPath }: Definition,
  file: string,
): Pick<CloudFunction, 'file' | 'exportName'> {
  const exportName = handler.string?.replace(/^.*\./, '') ?? 'handler';
  const folder = isPath ? '.' : code?.string;
  if (folder !== undefined)
    return (
      pathsFrom(file, folder)
        .map((one) => handlerOf(workspace, one, handler.string ?? '', []))
        .find((found) => found.file) ?? { file: undefined, exportName }
    );
  // With no entry, `stack.ts` and the id `mail` mean `stack.mail.ts`.
  const paths = entry?.string === undefined ? [file.replace(/\.\w+$/, `.${id.string ?? ''}.ts`)] : pathsFrom(file, entry.string);
  return { file: paths.map((path) => workspace.sourceOf(path)).find(Boolean), exportName };
}

/** Its variables are left for the caller, who knows what is added to them later. */
export function functionDefined(flow: Flow, definition: Definition, call: Call): CloudFunction {
  const { id, props, handler, made = call } = definition;
  const { file } = made.fn.module;
  const setting = (key: string): ApiValue => (props.isObject ? props.get(key) : ApiValue.of(flow, undefined));
  return {
    name: id.string ?? handler.string ?? '*',
    at: placeOf(call.fn.module, call),
    ...entryOf(flow, definition, file),
    timeoutSeconds: secondsIn(setting('timeout')),
    retries: countIn(setting('retryAttempts').or(setting('retries'))),
    template: file,
    variables: undefined,
  };
}
