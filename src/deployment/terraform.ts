import { groupBy } from '../model/lists';
import type { Place } from '../model/place';
import { folderOf } from '../workspace/paths';
import type { Workspace } from '../workspace/workspace';
import { hclOf, type HclBlock, type HclExpr } from './hcl';
import { STAGE } from './stack';
import { child, entriesOf, isNull, itemsOf, type YamlNode } from './yaml';
import { posix } from 'node:path';

// Evaluates Terraform's modules as far as their names and references go. What is known only once it is applied is `*`.
// A reference to a resource is text in the form of an ARN, so that it is still one inside a string or behind an output.

const MAX_MODULE_DEPTH = 8;
const MAX_NESTING = 100;
const MAX_STEPS = 2_000_000;
const MAX_TEXT = 10_000;

const ARN_SERVICES = new Map([
  ['aws_sqs_queue', 'sqs'],
  ['aws_sns_topic', 'sns'],
  ['aws_cloudwatch_event_bus', 'events'],
]);

type Scope = ReadonlyMap<string, YamlNode>;

/** One resource, data source or module call; with `for_each`, one of its instances. */
export interface TerraformInstance {
  /** The resource's type, `data.` and its type, or `module`. */
  type: string;
  /** Unique in its root module. */
  address: string;
  /** The `name` that it is given, or else its label. */
  name(): string;
  at: Place;
  /** Its module's folder. */
  folder: string;
  /** An attribute, or a nested block. */
  get(key: string): YamlNode | undefined;
  keys: readonly string[];
}

/** Fields that are worked out when they are asked for. */
class LazyFields extends Map<string, YamlNode> {
  constructor(private readonly compute: (key: string) => YamlNode | undefined) {
    super();
  }

  override get(key: string): YamlNode | undefined {
    return this.compute(key);
  }
}

const lazy = (at: Place, compute: (key: string) => YamlNode | undefined): YamlNode => ({ at, fields: new LazyFields(compute) });
const unknownAt = (at: Place): YamlNode => ({ at, text: '*', isPartial: true });
const pairsOf = (node: YamlNode, byValue: boolean): [string, YamlNode][] =>
  node.items?.map((item, index) => [byValue ? (item.text ?? '*') : String(index), item]) ?? [...(node.fields ?? [])];

function callBuiltIn(name: string, args: readonly YamlNode[], at: Place): YamlNode {
  const [first = unknownAt(at), second, third] = args;
  const text = first.text ?? '*';
  switch (name) {
    case 'merge':
      return { at, fields: new Map(args.flatMap((arg) => entriesOf(arg))), isPartial: args.some(({ isPartial }) => isPartial) };
    case 'concat':
    case 'flatten':
      return { at, items: args.flatMap((arg) => itemsOf(arg)).flatMap((item) => (name === 'flatten' ? itemsOf(item) : [item])) };
    case 'format': {
      let next = 0;
      return { at, text: text.replace(/%[sdv]/g, () => args[(next += 1)]?.text ?? '*') };
    }
    case 'join':
      return { at, text: second?.items?.map((item) => item.text ?? '*').join(text) ?? '*' };
    case 'replace':
      return { at, text: second?.text && !second.text.startsWith('/') ? text.replaceAll(second.text, third?.text ?? '*') : '*' };
    case 'lower':
    case 'upper':
      return { at, text: name === 'lower' ? text.toLowerCase() : text.toUpperCase() };
    case 'lookup':
      return child(first, second?.text ?? '*') ?? (first.isPartial ? undefined : third) ?? unknownAt(at);
    case 'coalesce':
    case 'try':
      return args.find((arg) => !isNull(arg) && arg.text !== '') ?? unknownAt(at);
    default:
      return /^(jsonencode|to(set|map|list|string|number)|abspath|sensitive|nonsensitive|trimspace|one)$/.test(name)
        ? first
        : unknownAt(at);
  }
}

class TerraformModule {
  private readonly blocks: HclBlock[];
  private readonly expanded = new Map<HclBlock, Map<string, { instance: TerraformInstance; inner?: TerraformModule }>>();
  private readonly locals = new Map<string, YamlNode>();

  constructor(
    private readonly project: { blocksIn(folder: string): HclBlock[]; steps: number; nesting: number; root: string },
    private readonly folder: string,
    private readonly path: readonly string[] = [],
    private readonly call?: TerraformInstance,
  ) {
    this.blocks = project.blocksIn(folder);
  }

  /** Those of this module and of the local modules that it calls. A call of a remote module is an instance itself. */
  instances(): TerraformInstance[] {
    return this.blocks
      .filter(({ type }) => ['resource', 'data', 'module'].includes(type))
      .flatMap((block) => [...this.expand(block).values()].flatMap(({ instance, inner }) => inner?.instances() ?? [instance]));
  }

  private expand(block: HclBlock): Map<string, { instance: TerraformInstance; inner?: TerraformModule }> {
    const known = this.expanded.get(block);
    if (known) return known;
    const instances = new Map<string, { instance: TerraformInstance; inner?: TerraformModule }>();
    this.expanded.set(block, instances);
    const each = block.attributes.get('for_each');
    const pairs = each ? pairsOf(this.evaluate(each, new Map()), true) : [];
    for (const [key, value] of pairs.length > 0 ? pairs : [['', unknownAt(block.at)] as const]) {
      const scope = new Map([
        [
          'each',
          {
            at: block.at,
            fields: new Map([
              ['key', { at: block.at, text: key || '*' }],
              ['value', value],
            ]),
          },
        ],
      ]);
      const label = [...this.path, block.labels.at(-1) ?? '', key].filter(Boolean).join('.');
      const type = block.type === 'module' ? 'module' : `${block.type === 'data' ? 'data.' : ''}${block.labels[0] ?? ''}`;
      const get = (name: string): YamlNode | undefined => this.member(block, name, scope);
      const name = (): string => {
        const given = type === 'module' ? '' : ((get('name') ?? get('function_name'))?.text ?? '');
        return /[a-z\d]/i.test(given.replace(/\.fifo$/, '')) ? given : label;
      };
      const instance: TerraformInstance = {
        type,
        address: `${type}.${label}`,
        name,
        at: block.at,
        folder: this.folder,
        get,
        keys: [...block.attributes.keys()],
      };
      const source = localSource(block, this.folder);
      const isRead = source !== undefined && this.path.length < MAX_MODULE_DEPTH && (this.project.steps += 1000) < MAX_STEPS;
      instances.set(key, { instance, inner: isRead ? new TerraformModule(this.project, source, label.split('.'), instance) : undefined });
    }
    return instances;
  }

  private member(block: HclBlock, name: string, scope: Scope): YamlNode | undefined {
    const attribute = block.attributes.get(name);
    if (attribute) return { ...this.evaluate(attribute, scope), at: attribute.at };
    const nested = block.blocks.find(({ type, labels }) => type === name || (type === 'dynamic' && labels[0] === name));
    const body = nested?.type === 'dynamic' ? nested.blocks[0] : nested;
    return body && lazy(body.at, (key) => this.member(body, key, scope));
  }

  private find(type: string, ...labels: string[]): HclBlock | undefined {
    return this.blocks.find((block) => block.type === type && labels.every((label, index) => block.labels[index] === label));
  }

  private attributeOf({ instance, inner }: { instance: TerraformInstance; inner?: TerraformModule }, key: string): YamlNode | undefined {
    const { type, at, address } = instance;
    const output = inner?.find('output', key);
    if (inner) return output && inner.member(output, 'value', new Map());
    const service = ARN_SERVICES.get(type.replace('data.', ''));
    if (service && /^(arn|url|id)$/.test(key)) return { at, text: `arn:aws:${service}:*:*:${instance.name()}` };
    if (type === 'module') {
      const text = `module:${instance.name()}#${key}`;
      return { at, text, fields: new LazyFields((part) => ({ at, text: `${text}_${part}` })) };
    }
    if (type === 'aws_lambda_alias') return instance.get('function_name');
    if (type === 'aws_lambda_function' || type === 'aws_cloudwatch_event_rule') return { at, text: address };
    if (type === 'data.archive_file') return instance.get('source_dir') ?? instance.get('source_file');
    return key === 'name' || key === 'id' ? { at, text: instance.name() } : instance.get(key);
  }

  private reference(block: HclBlock | undefined): YamlNode | undefined {
    if (!block) return undefined;
    const instances = this.expand(block);
    const valueOf = (one: Parameters<typeof this.attributeOf>[0]): YamlNode =>
      lazy(block.at, (key) => (/^\d+$/.test(key) ? valueOf(one) : this.attributeOf(one, key)));
    const only = instances.get('');
    return only ? valueOf(only) : { at: block.at, fields: new Map([...instances].map(([key, one]) => [key, valueOf(one)])) };
  }

  private named(name: string, at: Place): YamlNode {
    switch (name) {
      case 'var':
        return lazy(at, (key) => {
          const declared = STAGE.test(key) ? undefined : this.find('variable', key);
          return this.call?.get(key) ?? (declared && this.member(declared, 'default', new Map()));
        });
      case 'local':
        return lazy(at, (key) => {
          const block = this.blocks.find(({ type, attributes }) => type === 'locals' && attributes.has(key));
          if (block && !this.locals.has(key))
            this.locals.set(key, unknownAt(at)).set(key, this.member(block, key, new Map()) ?? unknownAt(at));
          return this.locals.get(key);
        });
      case 'path':
        return lazy(at, (key) => ({ at, text: `/${key === 'module' ? this.folder : this.project.root}` }));
      case 'module':
        return lazy(at, (label) => this.reference(this.find('module', label)));
      case 'data':
        return lazy(at, (type) => lazy(at, (label) => this.reference(this.find('data', type, label))));
      default:
        return lazy(at, (label) => this.reference(this.find('resource', name, label)));
    }
  }

  private evaluate(expr: HclExpr, scope: Scope): YamlNode {
    const { project } = this;
    if ((project.steps += 1) > MAX_STEPS || project.nesting > MAX_NESTING) return unknownAt(expr.at);
    project.nesting += 1;
    const value = this.valueOf(expr, scope);
    project.nesting -= 1;
    return (value.text?.length ?? 0) > MAX_TEXT || (value.items?.length ?? 0) > MAX_TEXT ? unknownAt(expr.at) : value;
  }

  private valueOf(expr: HclExpr, scope: Scope): YamlNode {
    const { at } = expr;
    const inner = (part: HclExpr): YamlNode => this.evaluate(part, scope);
    switch (expr.kind) {
      case 'text':
        return {
          at,
          text: expr.parts
            .map((part) => (typeof part === 'string' ? part : (inner(part).text ?? '*')))
            .join('')
            .replace(/\*+/g, '*'),
        };
      case 'name':
        return scope.get(expr.name) ?? this.named(expr.name, at);
      case 'index': {
        const [of, key = '*'] = [inner(expr.of), inner(expr.key).text];
        return (of.items ? of.items[Number(key)] : child(of, key)) ?? unknownAt(at);
      }
      case 'call':
        return callBuiltIn(expr.name, expr.args.map(inner), at);
      case 'list':
        return { at, items: expr.items.map(inner) };
      case 'object':
        return { at, fields: new Map(expr.entries.map(([key, value]) => [inner(key).text ?? '*', { ...inner(value), at: value.at }])) };
      case 'choice': {
        const [test, options] = [inner(expr.test).text, expr.options.map(inner)];
        // Where a resource is made only under a condition, the other side is empty.
        const filled = options.filter(
          (option) => !isNull(option) && option.text !== '' && (option.fields instanceof LazyFields || option.fields?.size !== 0),
        );
        return (
          (test === 'true' ? options[0] : test === 'false' ? options[1] : filled.length === 1 ? filled[0] : undefined) ?? unknownAt(at)
        );
      }
      case 'for': {
        const [valueName = '', keyName = ''] = expr.names.toReversed();
        const of = inner(expr.of);
        const scopes = pairsOf(of, false).map(([key, value]) => new Map([...scope, [keyName, { at, text: key }], [valueName, value]]));
        const { key } = expr;
        return key
          ? {
              at,
              isPartial: of.isPartial,
              fields: new Map(scopes.map((own) => [this.evaluate(key, own).text ?? '*', this.evaluate(expr.value, own)])),
            }
          : { at, items: scopes.map((own) => this.evaluate(expr.value, own)) };
      }
      default:
        return expr.kind === 'null' ? { at } : unknownAt(at);
    }
  }
}

function localSource({ type, attributes }: HclBlock, folder: string): string | undefined {
  const source = type === 'module' ? attributes.get('source') : undefined;
  const [path] = source?.kind === 'text' ? source.parts : [];
  return typeof path === 'string' && path.startsWith('.') ? posix.join(folder, path).replace(/^\.$|\/$/, '') : undefined;
}

/** The instances of each root module: a folder of `.tf` files that no other calls. Nothing is parsed unless a file matches `wanted`. */
export function terraformRoots(workspace: Workspace, wanted: RegExp): TerraformInstance[][] {
  const files = workspace.files().filter((file) => file.endsWith('.tf') && !file.includes('.terraform/'));
  if (!files.some((file) => wanted.test(workspace.read(file) ?? ''))) return [];
  const byFolder = groupBy(files, folderOf);
  const blocksIn = (folder: string): HclBlock[] => (byFolder.get(folder) ?? []).flatMap((file) => hclOf(workspace, file));
  const called = new Set([...byFolder.keys()].flatMap((folder) => blocksIn(folder).flatMap((block) => localSource(block, folder) ?? [])));
  return [...byFolder.keys()]
    .filter((folder) => !called.has(folder))
    .map((root) => new TerraformModule({ blocksIn, steps: 0, nesting: 0, root }, root).instances());
}
