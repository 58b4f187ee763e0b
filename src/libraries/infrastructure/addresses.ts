import { committedValue, isExample } from '../../deployment/dotenv';
import type { ApiValue, Flow, Value } from '../../flow';
import type { Name } from '../library';
import { infrastructureOf, resourcesBehind } from './index';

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
