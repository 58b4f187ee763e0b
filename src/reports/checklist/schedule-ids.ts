// A library stores a schedule under an id. With another id the code adds a second schedule, and the first stays.
import { libraryNamed } from '../../libraries';
import type { Chain, Producer } from '../../model/chain';
import type { Place } from '../../model/place';
import { maskSecrets } from '../../model/secrets';
import { uncast } from '../../syntax/names';
import type { Expr } from '../../syntax/tree';
import { quote, type CodeTree, type Written } from './code-tree';
import type { CodeComparison } from './edited-code';
import { producerPairs } from './producer-pairs';

/** The ids are quoted, and empty where there is none. */
export interface RekeyedSchedule {
  from: string;
  to: string;
  at: Place;
}

/** `shape` is the id's text, split at its run-time parts. A schedule with no id has none. */
interface ScheduleId {
  code: string;
  shape?: string[];
}

const DEEPEST_NAME = 4;
const HOLE = '\0';

function resolved({ expr, fn }: Written, tree: CodeTree, depth = 0): Written {
  const written = { expr: uncast(expr), fn };
  const definition = depth < DEEPEST_NAME ? tree.definitionOf(written) : undefined;
  return definition ? resolved(definition, tree, depth + 1) : written;
}

function textOf(written: Written, tree: CodeTree, depth = 0): string {
  const { expr, fn } = resolved(written, tree);
  if (expr.kind === 'literal') return String(expr.value);
  const parts: Expr[] =
    expr.kind === 'template' ? expr.parts : expr.kind === 'binary' && expr.operator === '+' ? [expr.left, expr.right] : [];
  return parts.length > 0 && depth < DEEPEST_NAME ? parts.map((part) => textOf({ expr: part, fn }, tree, depth + 1)).join('') : HOLE;
}

function fieldOf(holder: Written, [key, ...rest]: readonly string[], tree: CodeTree): Written | 'absent' | 'unknown' {
  if (key === undefined) return holder;
  const { expr, fn } = resolved(holder, tree);
  if (expr.kind !== 'object') return 'unknown';
  // A spread or a computed key may hold it.
  const property = expr.properties.findLast(({ name }) => name === key || name === undefined);
  if (!property) return 'absent';
  return property.name === undefined ? 'unknown' : fieldOf({ expr: property.value, fn }, rest, tree);
}

const libraryCallOf = (producer: Producer): Place => producer.via.at(-1) ?? producer;

/** Undefined where the code does not show it. */
function idOf(producer: Producer, library: string, tree: CodeTree): ScheduleId | undefined {
  const call = tree.callAt(libraryCallOf(producer));
  const places = Object.entries(libraryNamed(library).scheduleIds ?? {}).find(([method]) => method === call?.name)?.[1];
  if (!call || !places || call.args.some(({ kind }) => kind === 'spread')) return undefined;
  for (const [index, ...keys] of places) {
    const argument = call.args.at(index);
    const id = argument ? fieldOf({ expr: argument, fn: call.fn }, keys, tree) : 'absent';
    if (id === 'unknown') return undefined;
    if (id === 'absent') continue;
    const shape = textOf(id, tree).split(HOLE);
    return { shape, code: shape.length === 1 ? maskSecrets(shape.join('')) : quote(id.fn.module, id.expr) };
  }
  return { code: '' };
}

/** A run-time part that only one version has may stand for the other's text. */
const surelyDiffer = ({ shape: from }: ScheduleId, { shape: to }: ScheduleId): boolean =>
  from && to ? from.length === to.length && from.some((text, index) => text !== to[index]) : from !== to;

export function rekeyedSchedules(before: Chain, after: Chain, { trees }: CodeComparison): RekeyedSchedule[] {
  return producerPairs(before, after).kept.flatMap(({ from, to }) => {
    if (from.kind !== 'schedule' || to.kind !== 'schedule') return [];
    const [old, now] = [idOf(from, before.library, trees.before), idOf(to, after.library, trees.after)];
    return old && now && surelyDiffer(old, now) ? [{ from: old.code, to: now.code, at: libraryCallOf(to) }] : [];
  });
}
