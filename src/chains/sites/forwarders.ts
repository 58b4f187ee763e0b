// A wrapper that only hands its arguments on stands for the library's own method, so its callers are the producers,
// also where none of them knows the job's name: `static add = (...args) => queue.add(...args)`.
import { constant, unknown, type CallContext, type Values } from '../../flow';
import type { ProducerSpec } from '../../libraries/library';
import { parameterAt } from '../../syntax/expressions';
import type { Call } from '../../syntax/tree';

/** The call is given nothing but the parameters of its own function. */
export const onlyHandsOn = ({ args, fn }: Call): boolean =>
  fn.passedTo === undefined && args.length > 0 && args.every((arg) => parameterAt(arg.kind === 'spread' ? arg.value : arg)?.fn === fn);

/** One of those parameters is the job's name, or the list of jobs. */
export const forwardsJob = (call: Call, { job }: ProducerSpec): boolean =>
  onlyHandsOn(call) && job?.values.some(({ dependsOn }) => dependsOn?.some(({ fn, self }) => fn === call.fn && !self)) === true;

/** One more field for the reading of such a call, which any caller makes known. */
export const callerField = ({ fn }: Call, { edges }: CallContext): Values =>
  edges.length > 0 ? [constant('caller')] : [{ ...unknown(), dependsOn: [{ fn, self: false }] }];
