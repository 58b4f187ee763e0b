import { ApiValue, evaluate, typeValues, type Flow, type Frame, type Value } from '../../flow';
import { isPrismaInteger } from '../../index/side-searches';
import { nameOf } from '../../syntax/names';
import type { Call, Expr, Member, Type } from '../../syntax/tree';

/** `digits` is a string that spells a whole number. */
export type IdShape = 'number' | 'digits' | undefined;

const GIVES_NUMBER = /^(Number|parseInt|now|getTime|floor|ceil|round|trunc)$/;
const isNumber = (type: Type | undefined): boolean => type?.kind === 'keyword' && type.name === 'number';
const spelled = (shape: IdShape): IdShape => shape && 'digits';

/** Whether a field of the record that a Prisma query gives is an `Int` in the schema. */
function isIntegerColumn(flow: Flow, path: string, field: string): boolean {
  const model = /\.(\w+)\.(create|update|upsert|find(First|Unique)\w*)\(\)$/.exec(path)?.[1];
  return model !== undefined && isPrismaInteger(flow, model, field);
}

class Shapes {
  private depth = 0;

  constructor(private readonly flow: Flow) {}

  of(expr: Expr, frame: Frame): IdShape {
    if (this.depth > 12) return undefined;
    this.depth += 1;
    const shape = this.step(expr, frame);
    this.depth -= 1;
    return shape;
  }

  /** The shape of an object's field, where the object is written out or has a declared type. */
  ofField(object: Value, name: string): IdShape {
    if (object.kind === 'typed')
      return object.type.kind === 'object' && isNumber(object.type.members.get(name)?.type) ? 'number' : undefined;
    if (object.kind === 'instance')
      return isNumber(object.of.node.members.find((member) => member.name === name)?.type) ? 'number' : undefined;
    if (object.kind === 'external' && /^zod\b/.test(object.package)) {
      const schema = new ApiValue(this.flow, () => [object]).argumentOf(/object\(\)$/, 0).get(name);
      return schema.is(/\b(number|int)\(\)/) && !schema.is(/transform|pipe|array/) ? 'number' : undefined;
    }
    if (object.kind === 'external' && object.package === '@prisma/client')
      return isIntegerColumn(this.flow, object.path, name) ? 'number' : undefined;
    if (object.kind !== 'object') return undefined;
    for (const property of object.node.properties.toReversed()) {
      if (property.name === name) return this.of(property.value, object.frame);
      const [spread] = property.key ? [] : evaluate(this.flow, property.value, object.frame);
      const shape =
        spread && this.depth < 12 && spread.kind === 'object' && spread.node !== object.node ? this.ofField(spread, name) : undefined;
      if (shape) return shape;
    }
    return undefined;
  }

  private step(expr: Expr, frame: Frame): IdShape {
    switch (expr.kind) {
      case 'literal':
        return typeof expr.value === 'number' ? 'number' : undefined;
      case 'call':
        return this.ofCall(expr, frame);
      case 'member':
        return this.ofMember(expr, frame);
      case 'unary':
        return expr.operator === '+' ? 'number' : undefined;
      case 'cast':
        return isNumber(expr.type) ? 'number' : this.of(expr.value, frame);
      case 'template':
        return this.joined(expr.parts, frame);
      case 'binary':
        return expr.operator === '+' ? this.joined([expr.left, expr.right], frame) : undefined;
      case 'ref': {
        const [definition, other] = expr.binding?.definitions ?? [];
        return isNumber(expr.binding?.type)
          ? 'number'
          : definition && !other
            ? this.of(definition.value, frame.of(definition.fn) ?? this.flow.open(definition.fn))
            : undefined;
      }
      case 'parameter': {
        const given = frame.of(expr.fn)?.args?.[expr.index];
        return isNumber(expr.fn.parameters[expr.index]?.type)
          ? 'number'
          : given && 'expr' in given
            ? this.of(given.expr, given.frame)
            : undefined;
      }
      default:
        return undefined;
    }
  }

  private joined(parts: readonly Expr[], frame: Frame): IdShape {
    const [only, other] = parts.filter((part) => part.kind !== 'literal' || part.value !== '');
    return only && !other ? spelled(this.of(only, frame)) : undefined;
  }

  private ofCall({ name, callee, args: [first], isNew }: Call, frame: Frame): IdShape {
    if (name === 'String') return first && spelled(this.of(first, frame));
    if (name === 'toString') return callee.kind === 'member' && !first ? spelled(this.of(callee.object, frame)) : undefined;
    const isBuiltIn =
      callee.kind === 'member'
        ? name === 'getTime' || /^(Number|Date|Math)$/.test(nameOf(callee.object) ?? '')
        : callee.kind === 'ref' && !callee.binding;
    return isBuiltIn && !isNew && GIVES_NUMBER.test(name) ? 'number' : undefined;
  }

  private ofMember({ object, name }: Member, frame: Frame): IdShape {
    const declared = object.kind === 'ref' ? object.binding?.type : undefined;
    const objects = [...(declared ? typeValues(this.flow, declared, frame) : []), ...evaluate(this.flow, object, frame)];
    return name === undefined ? undefined : objects.map((value) => this.ofField(value, name)).find(Boolean);
  }
}

/** Whether an option is a number or spells one, by its literal, its declared type or the conversion that made it. */
export function shapeOfOption(options: ApiValue, name: string): IdShape {
  const { literal, values } = options.get(name);
  if (values.length === 1 && typeof literal === 'number') return 'number';
  if (values.length === 1 && typeof literal === 'string') return String(Number.parseInt(literal, 10)) === literal ? 'digits' : undefined;
  const [object, other] = options.values;
  return object && !other ? new Shapes(options.flow).ofField(object, name) : undefined;
}
