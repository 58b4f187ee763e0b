import { force } from '../eval/evaluate';
import type { Flow } from '../flow';
import { elementsOf } from '../heap/collections';
import { each, known, listOf, stringOf, type ApiNode, type Values } from '../values/value';
import { validatorsOf } from './environment';

/** The constants that a zod schema hands back: `Jobs.enum.Welcome`, `Jobs.options`, and `Event.shape.type.value`. */
export function schemaMember(flow: Flow, base: ApiNode, name: string): Values | undefined {
  if (!/^zod\b/.test(base.package)) return undefined;
  const given = (): Values => force(flow, base.last?.args?.[0]);
  if (/\benum\(\)\.(enum|Enum|Values)$/.test(base.path))
    return each(given(), (list) => elementsOf(flow, list)).filter((option) => stringOf(option) === name);
  if (/\benum\(\)$/.test(base.path) && name === 'options') return given();
  if (/\bliteral\(\)(\._?def)?$/.test(base.path) && name === 'value') return given();
  if (/\bliteral\(\)(\._?def)?$/.test(base.path) && name === 'values') return [listOf([known(given())], true)];
  const validators = base.path.endsWith('().shape') ? validatorsOf(flow, base, name) : [];
  return validators.length > 0 ? validators : undefined;
}
