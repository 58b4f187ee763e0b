import { folderOf, joinPath } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { child, entriesOf, itemsOf, textAt, yamlOf, type YamlNode } from './yaml';

export const STAGE = /stage|^env(ironment)?(name|type)?$|stack|region|account/i;
// An innermost Serverless variable, such as `${self:custom.queue}` or `${env:QUEUE, 'mail'}`.
const SERVERLESS_VARIABLE = /\$\{\s*((?:\w+:(?!:)|file\()[^{}]*)\}/g;
const NAME_KEYS = new Map<string | undefined, string>([
  ['AWS::SNS::Topic', 'TopicName'],
  ['AWS::Events::EventBus', 'Name'],
]);
const MAX_DEPTH = 12;
const MAX_STEPS = 200_000;
const MAX_TEXT = 2000;

/** One CloudFormation or SAM template, or one Serverless file, with its references followed. */
export class Stack {
  readonly resources = new Map<string, YamlNode>();
  private steps = 0;

  constructor(
    private readonly workspace: Workspace,
    readonly file: string,
    readonly root: YamlNode,
    readonly isServerless: boolean,
  ) {
    const sections = isServerless ? this.items(child(root, 'resources')) : [root];
    for (const section of sections) for (const [id, node] of this.entries(child(section, 'Resources'))) this.resources.set(id, node);
  }

  ofType(...types: string[]): [string, YamlNode][] {
    return [...this.resources].filter(([, resource]) => types.includes(textAt(resource, 'Type') ?? ''));
  }

  /** The node that `${file(…)}` or `${self:…}` stands for, where it is the whole value. */
  follow(node: YamlNode | undefined, depth = 0): YamlNode | undefined {
    const reference = this.isServerless && depth < MAX_DEPTH ? /^\$\{([^{}]+)\}$/.exec(node?.text ?? '')?.[1] : undefined;
    return (reference !== undefined && this.lookUp(reference, depth + 1)) || node;
  }

  items(node: YamlNode | undefined): YamlNode[] {
    return itemsOf(this.follow(node)).flatMap((item) => this.follow(item) ?? []);
  }

  /** The fields of a map, or of each in a list of maps. */
  entries(node: YamlNode | undefined): [string, YamlNode][] {
    return this.items(node)
      .flatMap((item) => entriesOf(item))
      .map(([key, value]) => [key, this.follow(value) ?? value]);
  }

  /** A value as text, with `*` for what is known only at deployment. */
  text(start: YamlNode | undefined, depth = 0): string {
    const node = this.follow(start);
    if (!node || depth > MAX_DEPTH || ++this.steps > MAX_STEPS) return '*';
    const [name, argument] = intrinsic(node);
    const [first, second, third] = itemsOf(argument);
    const inner = (part: YamlNode | undefined): string => this.text(part, depth + 1);
    let text = '*';
    if (name === undefined) text = this.expand(node.text ?? '*', depth);
    else if (name === 'Ref' || name === 'GetAtt')
      text = this.referenced(
        itemsOf(argument)
          .map((item) => item.text)
          .join('.'),
        depth,
      );
    else if (name === 'Join')
      text = itemsOf(second)
        .map(inner)
        .join(first?.text ?? '');
    else if (name === 'If') text = inner(second) === inner(third) ? inner(second) : '*';
    else if (name === 'Sub') {
      text = this.expand(first?.text ?? '*', depth).replace(/\$\{([^{}]*)\}/g, (_, key: string) =>
        child(second, key) ? inner(child(second, key)) : this.referenced(key, depth),
      );
    }
    return text.length > MAX_TEXT ? '*' : text.replace(/\*+/g, '*');
  }

  number(node: YamlNode | undefined): number | undefined {
    const text = this.text(node);
    return /^\d+$/.test(text) ? Number(text) : undefined;
  }

  queueName(id: string, depth = 0): string {
    const name = this.text(
      child(this.resources.get(id), 'Properties', NAME_KEYS.get(textAt(this.resources.get(id), 'Type')) ?? 'QueueName'),
      depth + 1,
    );
    return /[a-z\d]/i.test(name.replace(/\.fifo$/, '')) ? name : id;
  }

  /** The queues whose URL, ARN or name a value can be. */
  queuesIn(start: YamlNode | undefined, depth = 0): string[] {
    const node = this.follow(start);
    if (!node || depth > MAX_DEPTH) return [];
    const [name, argument] = intrinsic(node);
    if (name === 'If')
      return [
        ...new Set(
          itemsOf(argument)
            .slice(1)
            .flatMap((branch) => this.queuesIn(branch, depth + 1)),
        ),
      ];
    const text = this.text(node);
    const queue = /^(?:arn:[^:]*:sqs:.*:|https?:\/\/(?:sqs\.|[^/]*queue\.amazonaws|[^/]*:(?:4566|9324)\/).*\/)([^:/]+)$/.exec(text)?.[1];
    if (queue !== undefined) return queue === '*' ? [] : [queue];
    const isName = /^[\w.*-]+$/.test(text) && this.ofType('AWS::SQS::Queue').some(([id]) => this.queueName(id) === text);
    return isName ? [text] : [];
  }

  private referenced(reference: string, depth: number): string {
    const [id = '', attribute] = reference.split('.');
    if (textAt(this.resources.get(id), 'Type') === 'AWS::SQS::Queue') {
      const name = this.queueName(id, depth);
      return attribute === 'QueueName' ? name : `arn:aws:sqs:*:*:${name}`;
    }
    const type = textAt(this.resources.get(id), 'Type') ?? '';
    if (NAME_KEYS.has(type) && attribute?.endsWith('Name')) return this.queueName(id, depth);
    if (NAME_KEYS.has(type)) return `arn:aws:${type.split('::')[1]?.toLowerCase() ?? ''}:*:*:${this.queueName(id, depth)}`;
    if (/::Function$|::Alias$/.test(type) || id.endsWith('LambdaFunction')) return `arn:aws:lambda:*:*:function:${id}`;
    return STAGE.test(id) ? '*' : this.text(child(this.root, 'Parameters', id, 'Default'), depth + 1);
  }

  private expand(text: string, depth: number): string {
    let expanded = text;
    for (let round = 0; this.isServerless && round < 4 && expanded.length <= MAX_TEXT; round++) {
      expanded = expanded.replace(SERVERLESS_VARIABLE, (_, body: string) => this.variable(body, depth));
    }
    return expanded;
  }

  private variable(body: string, depth: number): string {
    for (const choice of body.split(',').map((part) => part.trim())) {
      const literal = /^(['"])(.*)\1$/.exec(choice)?.[2] ?? /^\d+$/.exec(choice)?.[0];
      if (literal !== undefined) return literal;
      if (STAGE.test(choice.split(/[:.]/).at(-1) ?? '') || /NODE_ENV$/.test(choice)) return '*';
      const node = this.lookUp(choice, depth + 1);
      if (node) return this.text(node, depth + 1);
    }
    return '*';
  }

  private lookUp(reference: string, depth: number): YamlNode | undefined {
    const match = /^(?:self|file\(([^)]+\.(?:ya?ml|json))\))(?::([\w.-]*))?$/.exec(reference);
    const path = match?.[2] ?? '';
    if (!match || ++this.steps > MAX_STEPS || STAGE.test(path.split('.').at(-1) ?? '')) return undefined;
    const start = match[1] === undefined ? this.root : yamlOf(this.workspace, joinPath(folderOf(this.file), match[1])).documents[0];
    return path
      .split('.')
      .filter(Boolean)
      .reduce((node, key) => this.follow(child(node, key), depth), start);
  }
}

/** `!GetAtt x` and `Fn::GetAtt: x` alike, as the function's name and its argument. */
export function intrinsic(node: YamlNode): [name: string, argument: YamlNode] | [undefined, undefined] {
  if (node.tag) return [node.tag.slice(1), node];
  const [key = '', argument] = entriesOf(node)[0] ?? [];
  return argument && /^(Ref$|Fn::)/.test(key) ? [key.replace('Fn::', ''), argument] : [undefined, undefined];
}
