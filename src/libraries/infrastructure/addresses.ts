import { committedValue, isExample } from '../../deployment/dotenv';
import type { Resource } from '../../deployment/infrastructure';
import { ApiValue, union, type Flow, type Value } from '../../flow';
import { guessResource } from '../../heuristics/resource-variable';
import { distinct } from '../../model/lists';
import type { Name } from '../library';
import { infrastructureOf, resourceNamed, resourcesBehind } from './index';

// Variables that must hold a queue's URL or a topic's ARN, and that infrastructure code does not fill.

/** What an example env file has in the place of an address, such as `changeme`. */
function placeholderFor(flow: Flow, file: string, service: string, variable: string): string | undefined {
  const { value, at } = committedValue(flow.workspace, file, variable) ?? {};
  if (value === undefined || !at || !isExample(at.file) || /[/:]/.test(value)) return undefined;
  const { queues, subscriptions } = infrastructureOf(flow);
  const isDeclared = [...queues, ...subscriptions.map(({ source }) => source)].some(({ name }) => name === value);
  return isDeclared || resourcesBehind(flow, file, service, variable).length > 0 ? undefined : value;
}

/** The variable that a value is. An empty default says nothing, so it stands for its variable too. */
const variableOf = (value: Value): string | undefined =>
  value.kind === 'env' ? value.name : value.kind === 'constant' && !value.value ? value.env?.[0] : undefined;

export const placeholderIn = ({ flow, values }: ApiValue, service: string, file: string): string | undefined =>
  values
    .flatMap((value) => variableOf(value) ?? [])
    .map((variable) => placeholderFor(flow, file, service, variable))
    .find(Boolean);

/** A placeholder names nothing, so the resource goes by its variable. */
export function withoutPlaceholder(flow: Flow, file: string, service: string, name: Name): Name {
  const variable = name.env?.find((one) => placeholderFor(flow, file, service, one) === name.text);
  return variable === undefined ? name : { text: '*', variable, env: name.env };
}

/** Only a resource with a subscription is guessed. Code that polls a queue meets its producers by the variable, which is a fact. */
function guessedBehind(flow: Flow, file: string, service: string, variable: string): ReturnType<typeof guessResource> {
  const { queues, subscriptions, variables } = infrastructureOf(flow);
  const isOurs = (resource: Resource): boolean => resource.service === service;
  const subscribed = subscriptions.map(({ source }) => source).filter(isOurs);
  if (subscribed.length === 0 || variables.some(({ name }) => name === variable)) return undefined;
  if (committedValue(flow.workspace, file, variable) && placeholderFor(flow, file, service, variable) === undefined) return undefined;
  const names = distinct([...queues.filter(isOurs), ...subscribed].map(({ name }) => name));
  const found = guessResource(variable, names, (name) => variables.some(({ resource }) => resource.name === name));
  return subscribed.some(({ name }) => name === found?.name) ? found : undefined;
}

/** The resource at a URL or an ARN. Where that is a variable that nothing fills, it is the one that the variable is named after. */
export function resourceAddressed(address: ApiValue, service: string, file: string): ApiValue {
  const { flow } = address;
  const guessed = (value: Value): Value => {
    const variable = variableOf(value);
    const found = variable === undefined ? undefined : guessedBehind(flow, file, service, variable);
    return found ? { kind: 'constant', value: found.name, guess: found.guess, env: value.env, at: value.at, trail: value.trail } : value;
  };
  const named = resourceNamed(address, service, file);
  return new ApiValue(flow, () => union(named.values.map(guessed)), address.source);
}
