import { looksLikeLogging } from '../../heuristics/log-method';
import type { Chain, Producer } from '../../model/chain';
import { distinct, groupBy } from '../../model/lists';
import type { Place } from '../../model/place';
import type { ConfigRead, Effect, ReadField } from '../../model/worker';
import { assignedTo, subexpressionsOf } from '../../syntax/expressions';
import { nameOf, rootOf } from '../../syntax/names';
import { placeOf } from '../../syntax/place';
import type { Call, Fn } from '../../syntax/tree';
import { callsTo, type Site } from './catches';
import { quote } from './code-tree';
import { isDeletion } from './deletions';
import { otherSide, type CodeComparison, type Side } from './edited-code';
import { spelling } from './expression-keys';
import { readFields } from './subject';

/** The language's own objects, whose calls hand no work to anyone. */
const BUILT_IN = /^(Promise|Object|Array|JSON|Math|Date|Map|Set|URL|URLSearchParams|Number|String|Boolean|console)$/;
const ON_LISTS = /^(push|map|flatMap|filter|forEach|sort|find|some|every|includes|join|slice|then|catch|finally)$/;

/** A call that is made for what it does, and not just for a value. */
function isAction(call: Call): boolean {
  const root = rootOf(call.callee);
  const [made] = root.kind === 'ref' ? assignedTo(root) : [];
  const maker = made?.kind === 'call' && made.isNew ? made.callee : root;
  const isBuiltIn = maker.kind === 'ref' && !maker.binding && BUILT_IN.test(maker.name);
  const isValue = call.use === 'value' && !/^(all|allSettled|push)$/.test(call.argumentOf?.name ?? '');
  return !call.isNew && !isBuiltIn && !isValue && !ON_LISTS.test(call.name) && !looksLikeLogging(call);
}

const lastWord = (field: string): string => field.split('.').at(-1) ?? field;
const countOf = (name: string, calls: readonly Call[]): number => calls.filter((call) => call.name === name).length;

/** Its function makes more calls of that name in this version, and more with this very code. */
export function isOneMore(call: Call, side: Side, code: CodeComparison): boolean {
  const like = (one: Side): Call[] => code.trees[one].callsIn(call.fn).filter(({ name }) => name === call.name);
  const same = (one: Side): Call[] => like(one).filter((other) => quote(other.fn.module, other) === quote(call.fn.module, call));
  return [like, same].every((calls) => calls(side).length > calls(otherSide(side)).length);
}

/**
 * What the diff itself shows. Two scans also differ where code was moved or rewritten, or where one of them saw further.
 * So a box says that a step came or went only where a function that both versions have gained or lost the call outright.
 */
export class Evidence {
  constructor(
    private readonly chains: Partial<Record<Side, Chain>>,
    private readonly code: CodeComparison,
  ) {}

  /** Whether only this version has the effect: a call on its way is in no other place, and nothing stands in for it. */
  showsEffect(side: Side, effect: Effect): boolean {
    const sites = callsTo(effect, this.code.trees[side], this.code.differs).filter(({ call }) => this.isInBoth(side, call.fn));
    const own = sites.findLast(({ call }) => this.isExtra(side, call));
    if (!own) return false;
    const isAlone = ({ call }: Site): boolean =>
      this.standIns(side, call.fn).every((other) => this.doesOtherWork(otherSide(side), other, effect));
    if (side === 'after') return isAlone(own);
    // A library's call is told from its like by its code, and one of the application's own functions by its name.
    const isEffect = own.site.file === effect.file && own.site.line === effect.line;
    const isGone = this.code.isOnlyInWorkspace(side, isEffect ? own.site : own.call.name);
    const mayBeReplaced = sites.some(({ call }) =>
      this.newFunctionsIn(call.fn).some((other) => !this.doesOtherWork('after', other, effect)),
    );
    return sites.every(isAlone) && isGone && !mayBeReplaced && !this.mayBeNested(effect);
  }

  /** The function's calls of imports that no code named before. One that is not awaited may take over a step all the same. */
  private newFunctionsIn(fn: Fn): Call[] {
    const isImported = ({ callee }: Call): boolean => assignedTo(callee).some((value) => rootOf(value).kind === 'import');
    return this.code.trees.after.callsIn(fn).filter((call) => isImported(call) && !this.code.wasNamed(call.name, [fn.module.file]));
  }

  /** Another write names its table in its arguments, as Prisma's nested writes do. */
  private mayBeNested({ kind, target }: Effect): boolean {
    const isTable = ({ name }: { name?: string }): boolean =>
      name?.toLowerCase().replace(/s$/, '') === target?.toLowerCase().replace(/s$/, '');
    const writes = this.chains.after?.effects.filter((one) => one.writes && one.kind === kind && this.code.differs(one.file)) ?? [];
    const parts = writes.flatMap((one) => subexpressionsOf(...(this.code.trees.after.callAt(one)?.args ?? [])));
    return kind === 'database' && parts.some((part) => part.kind === 'object' && part.properties.some(isTable));
  }

  /** Whether the call at the place, such as an enqueue, is in this version alone, with nothing in its stead. */
  showsCall(side: Side, place: Place): boolean {
    return this.showsCode(side, place) && this.standsAlone(side, place);
  }

  /** The same, though the call may have moved to another function. */
  standsAlone(side: Side, place: Place): boolean {
    const call = this.code.differs(place.file) ? this.code.trees[side].callAt(place) : undefined;
    return call !== undefined && (!this.isInBoth(side, call.fn) || (this.isExtra(side, call) && this.standIns(side, call.fn).length === 0));
  }

  /** Whether the function at the place is in both versions. */
  keepsFunctionAt(side: Side, place: Place): boolean {
    const call = this.code.trees[side].callAt(place);
    return call !== undefined && this.isInBoth(side, call.fn);
  }

  /** Whether the old version of the function that makes this new call led to the job's enqueue already. */
  ledThereBefore(place: Place): boolean {
    const { before, after } = this.code.trees;
    const fn = after.callAt(place)?.fn;
    const old = fn ? before.callsIn(fn) : [];
    const calls = this.chains.before?.producers.flatMap((one) => [one, ...(one.triggers ?? []).flatMap(({ path }) => path)]) ?? [];
    return calls.some((site) => site.file === place.file && old.some((call) => call === before.callAt(site)));
  }

  /** Whether the code at the place is in this version alone, and has not just moved. */
  showsCode(side: Side, { file, line, ...rest }: Partial<Place> = {}): boolean {
    return file !== undefined && line !== undefined && this.code.isOnlyInWorkspace(side, { ...rest, file, line });
  }

  /** Whether the worker names a field that its old version did not, at the read itself: a loop over all possible keys expects only some. */
  showsNewRead(read: ReadField): boolean {
    const { before, after } = this.chains;
    const word = lastWord(read.name);
    if (!this.code.names('after', read, word)) return false;
    if (!before || !after || this.code.mentions('after', after, word) <= this.code.mentions('before', before, word)) return false;
    return this.code.isOnlyInWorkspace('after', word);
  }

  /** Whether the worker names a field in this version, and nowhere in the other. */
  namesOnlyIn(side: Side, field: string): boolean {
    const [own, other] = [this.chains[side], this.chains[otherSide(side)]];
    const word = lastWord(field);
    return Boolean(own && other && this.code.mentions(side, own, word) > 0 && this.code.mentions(otherSide(side), other, word) === 0);
  }

  /** Whether the diff takes a field's name out of the file that put it into a payload, and leaves the worker's use of it as it was. */
  showsFieldDropped({ payload }: Producer, field: string): boolean {
    const { before, after } = this.chains;
    const word = lastWord(field);
    const sent = payload?.fields.find(({ name }) => name === field);
    if (!before || !after || !sent || !this.code.isOnlyIn('before', [sent.file], word)) return false;
    // A worker that has gained a fallback was edited with the change in mind.
    const isNeeded = ({ reads = [] }: Chain): boolean => reads.some(({ name, required }) => name === field && required);
    return isNeeded(before) === isNeeded(after) && this.code.mentions('before', before, word) === this.code.mentions('after', after, word);
  }

  /** The fields that the worker reads in this version and in no way in the other, where the diff edits the read or a call that leads to it. */
  readOnlyIn(side: Side): ReadField[] {
    const [own, other] = [this.chains[side], this.chains[otherSide(side)]];
    if (!own || !other?.consumers.length || other.omitted?.reads) return [];
    const uses = [...(other.reads ?? []), ...(other.possibleReads ?? [])];
    const overlap = (a: string, b: string): boolean => a === '' || `${a}.`.startsWith(`${b}.`) || `${b}.`.startsWith(`${a}.`);
    const only = readFields(own).filter(({ name }) => !uses.some((use) => overlap(use.name ?? '', name)));
    const isEdited = ({ name, file, path }: ReadField): boolean =>
      [file, ...path.map((call) => call.file)].some((one) => this.code.isOnlyIn(side, [one], lastWord(name)));
    return only.filter((read) => isEdited(read) && !only.some((outer) => read.name.startsWith(`${outer.name}.`)));
  }

  /** Whether a call that both versions make was given the field, and no longer is. A field that goes with its call is told by that call. */
  showsFieldWithheld({ name, file, path }: ReadField): boolean {
    const { before, after } = this.code.trees;
    const isGiven = (call: Call): boolean => subexpressionsOf(...call.args).some((part) => nameOf(part) === lastWord(name));
    const calls = distinct([file, ...path.map((call) => call.file)]).flatMap(
      (one) => (this.code.differs(one) && before.moduleOf(one)?.calls) || [],
    );
    return calls.some((call) => {
      if (!isGiven(call) || !isAction(call)) return false;
      const [old = [], now = []] = [before, after].map((tree) => tree.callsIn(call.fn).filter((other) => other.name === call.name));
      return old.length === now.length && !now.some(isGiven);
    });
  }

  /** False where the old handler's file named the variable, as for a read in a constructor that the scan does not tie to the job. */
  namesVariableAnew({ name }: ConfigRead): boolean {
    const files = this.chains.before?.consumers.map(({ handler }) => handler.file) ?? [];
    return !files.some((file) => this.code.hasText('before', file, name));
  }

  /** Whether the diff puts a field's name into a file on the way to an enqueue. */
  showsFieldSent(field: string): boolean {
    const places = this.chains.after?.producers.flatMap((one) => [
      one,
      ...one.via,
      ...(one.callers ?? []),
      ...(one.triggers ?? []).flatMap(({ path }) => path),
    ]);
    const readers = this.chains.after?.reads?.map(({ file }) => file) ?? [];
    return places?.some(({ file }) => !readers.includes(file) && this.code.isOnlyIn('after', [file], lastWord(field))) ?? false;
  }

  /** The actions that the other version of the function has, and this one lacks. */
  standIns(side: Side, fn: Fn): Call[] {
    const { trees } = this.code;
    const [ours, theirs] = [side, otherSide(side)].map((one) =>
      groupBy(trees[one].callsIn(fn).filter(isAction), ({ callee }) => spelling(callee)),
    );
    return [...(theirs ?? [])].flatMap(([callee, calls]) => (calls.length > (ours?.get(callee)?.length ?? 0) ? calls : []));
  }

  private isInBoth(side: Side, fn: Fn): boolean {
    return this.code.trees[otherSide(side)].functionsLike(fn).length > 0;
  }

  private isExtra(side: Side, { name, fn }: Call): boolean {
    const { trees } = this.code;
    return countOf(name, trees[side].callsIn(fn)) > countOf(name, trees[otherSide(side)].callsIn(fn));
  }

  /** All that the call leads to is known, and none of it can be the effect. A request or an enqueue may lead to anything. */
  private doesOtherWork(side: Side, call: Call, effect: Effect): boolean {
    const { trees } = this.code;
    const { file, line, endLine } = placeOf(call.fn.module, call);
    const isUnder = (step: Place & { path: Place[] }): boolean =>
      [...step.path, step].some((at) => at.file === file && line <= at.line && at.line <= endLine);
    const { effects = [], notFollowed = [] } = this.chains[side] ?? {};
    const known = effects.filter(isUnder);
    const mayBeIt = (one: Effect): boolean =>
      one.mayWrite === true ||
      ['http', 'enqueue'].includes(one.kind) ||
      (one.writes && one.kind === effect.kind && isDeletion(one, trees[side]) === isDeletion(effect, trees[otherSide(side)]));
    return known.length > 0 && !known.some(mayBeIt) && !notFollowed.some(isUnder);
  }
}
