import { enter, targetsOf, type Flow, type Frame, type Lazy, type Value } from '../../flow';
import { regionsOf, withNested } from '../../syntax/names';
import type { Call } from '../../syntax/tree';

const MAX_RELAYS = 3;
/** What a generic worker calls the function that it was given. */
const HANDLER_NAME =
  /^[_#]?(handle|process|execute|perform|run|work|consume|on|do)(Job|Message|Msg|Event|Task|Payload|Data|Batch|Item|Record)?s?(Internal|Impl)?$|(handler|processor|callback|listener|consumer|worker)(Fn|Func|Function)?$|^(cb|fn|func)$|(job|task|work|process|message)(Fn|Func|Function)$/i;
/** What it calls its own functions on the way there. */
const RELAY_NAME = /handle|process|execute|perform|run|work|consume|dispatch|deliver|invoke|message|job|task/i;
const SIDE_ISSUE = /err|fail|complete|success|before|after|stop|close|delete|ack\b|log|metric|valid/i;

/** A call by which a function hands the job on. `through` holds the runs between that function's and the call's own. */
export interface Forward {
  call: Call;
  frame: Frame;
  callee: Value;
  args: readonly Lazy[];
  through?: readonly Frame[];
}

export const namesHandler = (name: string): boolean => HANDLER_NAME.test(name);

export const isOnMainPath = ({ region }: Call): boolean => !regionsOf(region).some(({ kind }) => kind === 'catch' || kind === 'finally');

/** Whether what is called differs from one caller or object to the next. */
function isSupplied(flow: Flow, call: Call): boolean {
  return targetsOf(flow, call, flow.open(call.fn)).some(
    ({ callee }) => callee.kind !== 'external' && (callee.dependsOn ?? callee.ambiguous),
  );
}

/**
 * A worker that is told its queue is told its handler too, however much it does around it. This finds the call of that
 * handler, also behind the worker's own functions.
 */
export function suppliedIn(flow: Flow, frame: Frame, through: readonly Frame[] = []): Forward[] {
  const calls = withNested(frame.fn)
    .flatMap((inner) => inner.calls)
    .filter((call) => !call.isNew && call.args.length > 0 && isOnMainPath(call) && !SIDE_ISSUE.test(call.name.replace(/callback/i, '')));
  const forwardsAt = (call: Call): Forward[] => {
    const inner = frame.descend(call.fn);
    return targetsOf(flow, call, inner).map((target) => ({ call, frame: inner, through, ...target }));
  };
  const [handing] = calls.filter((call) => HANDLER_NAME.test(call.name) && isSupplied(flow, call));
  if (handing) return forwardsAt(handing).filter(({ callee }) => callee.kind === 'function' || callee.dependsOn);
  if (through.length >= MAX_RELAYS) return [];
  for (const call of calls.filter(({ name }) => RELAY_NAME.test(name))) {
    for (const { callee, args, frame: inner } of forwardsAt(call)) {
      if (callee.kind !== 'function' || callee.fn === frame.fn) continue;
      const run = enter(callee, args, { call, frame: inner });
      const isOwn = callee.fn.module === frame.fn.module || HANDLER_NAME.test(call.name);
      const found = isOwn ? suppliedIn(flow, run, [...through, run]) : [];
      if (found.length > 0) return found;
    }
  }
  return [];
}
