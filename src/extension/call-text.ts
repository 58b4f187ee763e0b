import { codeTest } from '../index/script-spans';

// The report has a call's span. What stands around it, and which word in it is called, is read from the open document.

/** `const sent = await this.mail.`, or any end of that. */
const LEAD = /(?:^\s*|(?<![\w$.]))(?:(?:const|let|var)\b[^=;]*=\s*)?(?:(?:return|await|void|yield)\b\s*)*(?:[\w$]+[?!]?\.)*/g;

/** The index in the line of the call that a cursor just before or after it means. Elsewhere, the cursor's own. */
export function nearestCall(line: string, index: number): number {
  const closing = /\);?\s*$/.exec(line);
  if (closing && index > closing.index) return closing.index;
  const lead = [...line.matchAll(LEAD)].find((match) => match.index <= index && index < match.index + match[0].length);
  return lead ? lead.index + lead[0].length : index;
}

/** Where the called name lies in a call's text: `add` in `queueFor(id).add<Order>(name, data)`. */
export function calledName(call: string): { start: number; end: number } | undefined {
  const isCode = codeTest(call);
  const open: number[] = [];
  let last: number | undefined;
  for (const { 0: bracket, index } of call.matchAll(/[()]/g)) {
    if (!isCode(index)) continue;
    if (bracket === '(') open.push(index);
    else last = open.pop();
  }
  const name = /([\w$]+)\s*(?:<[^()]*>|!|\?\.)?\s*$/.exec(call.slice(0, last ?? 0));
  return name ? { start: name.index, end: name.index + (name[1]?.length ?? 0) } : undefined;
}
