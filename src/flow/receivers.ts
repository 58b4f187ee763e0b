import { nameOf, rootOf, stemOf } from '../syntax/names';
import type { Call, Fn } from '../syntax/tree';
import { escapeWord } from '../workspace/patterns';
import { anyInstance, classValue, className } from './classes';
import { evaluate } from './evaluate';
import type { Flow } from './flow';
import { memberOf } from './members';
import { type Value, type Values, NOTHING } from './value';

// What names tell of a receiver that cannot be followed.

const MAX_ALIAS_FILES = 24;
/** Too many things are called so. */
const VAGUE = /^(service|client|manager|repo|repository|provider|adapter|store|handler|context|instance|api|db|model|server|app)$/;

/** The names of the aliases `type MailQueue = Task<Mail>` of a class. */
export function aliasNames(flow: Flow, name: string): string[] {
  const naming = String.raw`\btype\s+([\w$]+)\s*=\s*${escapeWord(name)}\b`;
  const files = name ? flow.search(name, new RegExp(naming)).slice(0, MAX_ALIAS_FILES) : [];
  return files.flatMap((file) => [...flow.text(file).matchAll(new RegExp(naming, 'g'))].map(([, alias = '']) => alias));
}

/** The name of the class, or of the outermost named factory, whose objects have this method. */
function makerName({ owner, parent, module }: Fn): string | undefined {
  if (owner?.kind === 'class') return className(owner) || stemOf(module.file);
  let name: string | undefined;
  for (let fn = parent; fn; fn = fn.parent) name = fn.home?.name ?? name;
  return name === 'default' ? stemOf(module.file) : name;
}

/** `publisher` and `mailPublisher` are named after `createMailPublisher` and `MailPublisherImpl`. */
function isNamedAfter(receiver: string, maker: string): boolean {
  const name = receiver.replace(/^[_#]+/, '').toLowerCase();
  const words = maker.replace(/(Impl|Factory)$/, '').split(/(?=[A-Z])|[-_.]/);
  const endings = words.map((_, index) => words.slice(index).join('').toLowerCase());
  return name === endings[0] || (endings.includes(name) && !VAGUE.test(name));
}

/** `deps.sendInvoice()`, where a factory is handed its dependencies, calls the top-level function of that name. */
function isInjectedAsItself({ callee, name }: Call, { home, owner, parent }: Fn): boolean {
  const root = rootOf(callee);
  const source = root.kind === 'ref' ? root.binding?.definitions[0]?.value : undefined;
  const isHanded = source !== undefined && rootOf(source).kind === 'parameter';
  return isHanded && !owner && !parent?.parent && name === home?.name && /[a-z][A-Z]/.test(name);
}

/** `this.mailQueue.send()` on something that cannot be followed is a call of `MailQueue`'s method. */
export function byReceiverName(flow: Flow, call: Call, fn: Fn): Values {
  if (fn.parent && isInjectedAsItself(call, fn)) return evaluate(flow, fn, flow.open(fn.parent));
  const receiver = call.callee.kind === 'member' ? nameOf(call.callee.object) : undefined;
  const maker = makerName(fn);
  if (!receiver || !maker || fn.isStatic || call.name !== fn.home?.name || !isNamedAfter(receiver, maker)) return NOTHING;
  if (fn.owner?.kind === 'class') return memberOf(flow, anyInstance(classValue(flow, fn.owner)), call.name);
  return fn.parent ? evaluate(flow, fn, flow.open(fn.parent)) : NOTHING;
}

/** The words by which such a receiver may be called. */
export function receiverNames(fn: Fn): string[] {
  const words = (makerName(fn) ?? '').replace(/(Impl|Factory)$/, '').split(/(?=[A-Z])/);
  const endings = words.map((_, index) => words.slice(index).join('')).map((name) => name.charAt(0).toLowerCase() + name.slice(1));
  return endings.filter((name) => /^\w+$/.test(name) && !VAGUE.test(name));
}

/** Nothing is known of it but a type, or that it hangs on what a framework hands to a callback. */
export const isLostCallee = (callee: Value): boolean =>
  callee.kind === 'unknown' || callee.kind === 'typed' || (callee.kind === 'external' && /<[\w:]+>(\.\w+){2,}$/.test(callee.path));
