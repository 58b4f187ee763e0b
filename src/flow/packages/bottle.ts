import { filesImportingPackage } from '../../index/module-graph';
import { filesCalling } from '../../index/searches';
import { distinct } from '../../model/lists';
import { defineQuery } from '../../query/define';
import type { Call, Module } from '../../syntax/tree';
import { invoke } from '../eval/calls';
import { evaluate } from '../eval/evaluate';
import type { Flow } from '../flow';
import { each, isSubstantial, known, NOTHING, onlyString, type ApiNode, type Value, type Values } from '../values/value';
import type { Registration } from './injection';

// BottleJS hands out what was registered under a name as a member of its `container`, which each factory is given too.

const CONTAINER: ApiNode = { kind: 'external', package: 'bottlejs', path: '().container' };
const REGISTERING = ['factory', 'service', 'serviceFactory', 'value', 'constant'];

function madeBy(flow: Flow, { name, args, fn }: Call): Values {
  const [, given = NOTHING, ...needs] = args.map((arg) => evaluate(flow, arg, flow.open(fn)));
  if (name === 'value' || name === 'constant') return given;
  const handed = name === 'factory' ? [[CONTAINER]] : needs.map((need) => registeredAs(flow, onlyString(need) ?? ''));
  return each(given, (maker) => invoke(flow, maker, handed.map(known)));
}

export function bottleRegistrations(flow: Flow, { calls }: Module): Registration[] {
  if (filesImportingPackage(flow, 'bottlejs').length === 0) return [];
  // A file of services often exports a function that is handed the bottle.
  const mayBeBottle = (value: Value): boolean =>
    value.kind === 'external' ? value.package === 'bottlejs' : value.kind === 'unknown' && value.why === 'parameter';
  const isOnBottle = ({ callee, fn }: Call): boolean =>
    flow.withoutCallerSearch(() => evaluate(flow, callee, flow.open(fn))).some(mayBeBottle);
  return calls
    .filter((call) => REGISTERING.includes(call.name) && call.callee.kind === 'member' && call.args.length > 1 && isOnBottle(call))
    .map((call) => ({ call, values: () => madeBy(flow, call) }));
}

const registeredAs = defineQuery({ onCycle: [] }, (flow: Flow, name: string): Values => {
  const namesIt = ({ args: [key], fn }: Call): boolean => key !== undefined && onlyString(evaluate(flow, key, flow.open(fn))) === name;
  return distinct(REGISTERING.flatMap((method) => filesCalling(flow, method)))
    .flatMap((file) => flow.module(file) ?? [])
    .flatMap((module) => bottleRegistrations(flow, module))
    .flatMap(({ call, values }) => (namesIt(call) ? values() : []))
    .filter(isSubstantial);
});

export function bottleMember(flow: Flow, { package: from, path }: ApiNode, name: string): Values | undefined {
  const values = from === 'bottlejs' && /\.container$|\.factory\(\)<0>$/.test(path) ? registeredAs(flow, name) : NOTHING;
  return values.length > 0 ? values : undefined;
}
