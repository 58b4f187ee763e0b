import { ApiValue, tagsOf, union, type Value } from '../flow';
import type { Destination, ModelContext } from './library';

/** A resource goes by the last part of its URL, ARN or path. */
export function lastPart(name: ApiValue): ApiValue {
  const cut = (value: Value): Value => {
    if (value.kind === 'constant' && typeof value.value === 'string') return { ...value, value: value.value.replace(/^.*[/:]/, '') };
    const from = value.kind === 'text' ? value.parts.findLastIndex((part) => typeof part === 'string' && /[/:]/.test(part)) : -1;
    if (value.kind !== 'text' || from < 0) return value;
    const parts = [String(value.parts[from]).replace(/^.*[/:]/, ''), ...value.parts.slice(from + 1)].filter((part) => part !== '');
    const holes = parts.filter((part) => typeof part !== 'string');
    if (holes.length === 0) return { kind: 'constant', value: parts.join(''), at: value.at, trail: value.trail, env: value.env };
    return parts.length === 1 ? (holes[0] as Value) : { ...value, parts, dependsOn: tagsOf(holes).dependsOn };
  };
  return new ApiValue(name.flow, () => union(name.values.map(cut)), name.source);
}

/** The same for a name that a committed `.env` gives. */
export const byLastPart = (_around: ModelContext, found: Destination): Destination[] => [
  { ...found, queue: { ...found.queue, text: found.queue.text.replace(/^.*[/:]/, '') } },
];
