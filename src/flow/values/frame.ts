import type { Guess } from '../../model/guess';
import type { Memo } from '../../query/database';
import { BY_CONTENT } from '../../query/fingerprint';
import { encloses } from '../../syntax/names';
import type { Binding, Call, Expr, Fn, Span } from '../../syntax/tree';
import type { Lazy, Source, Value, Values } from './value';

/** A variable or destructured value with several values, or an undecided test (by its code), that can be fixed to one outcome at a time. */
export interface Choice {
  key: Binding | Expr | string;
  options: Values;
}

/** Shared by the frames of one route to a site. It keeps apart what belongs apart: one loop element, one branch. */
export interface CaseSplit {
  assumptions: ReadonlyMap<Choice['key'], Value>;
  /** The choices met so far, those that others depend on first. */
  choices: Choice[];
  /** The variables met so far that are known only at run time and pick from a table, each with that table's keys. */
  keys: { key: Binding; options: () => Values }[];
}

/** One run of a function. */
export class Frame {
  static readonly [BY_CONTENT] = true;
  /** Absent in an open frame, which stands for any call. */
  args: readonly Lazy[] | undefined;
  self: Values | undefined;
  call: Call | undefined;
  caller: Frame | undefined;
  depth = 0;
  split: CaseSplit | undefined;
  /** A constructor's frame for an instance that is known only from a type. */
  fromTypeOnly = false;
  /** Set where only a name says that the call runs this function. */
  guess: Guess | undefined;
  /** Variables whose values are told from outside, here and in the functions inside: the messages that a poller has fetched. */
  told: ReadonlyMap<Binding, Values> | undefined;
  private nested: Map<Fn, Frame> | undefined;
  private remembered: Map<unknown, Memo> | undefined;

  /** `parent` is the frame of the enclosing function. */
  constructor(
    readonly fn: Fn,
    readonly parent: Frame | undefined,
  ) {
    this.told = parent?.told;
  }

  /** The same run, in which these variables are known. */
  knowing(told: ReadonlyMap<Binding, Values>): Frame {
    return Object.assign(new Frame(this.fn, this.parent), this, { told, nested: undefined, remembered: undefined });
  }

  /** The split of this frame, or of one around it. */
  get nearestSplit(): CaseSplit | undefined {
    return this.split ?? this.parent?.nearestSplit;
  }

  get memos(): Map<unknown, Memo> {
    return (this.remembered ??= new Map());
  }

  forget(): void {
    this.remembered = this.nested = undefined;
  }

  /** This or the enclosing frame that runs `fn`. */
  of(fn: Fn): Frame | undefined {
    return this.fn === fn ? this : this.parent?.of(fn);
  }

  at(span: Span): Source {
    return { module: this.fn.module, span };
  }

  /** The frame for `fn`, with open frames for the functions between the nearest one that is shared and `fn`. */
  descend(fn: Fn, split?: CaseSplit): Frame {
    if (fn === this.fn) return this;
    if (this.parent && !encloses(this.fn, fn)) return this.parent.descend(fn, split);
    const known = split ? undefined : this.nested?.get(fn);
    if (known) return known;
    const frame = new Frame(fn, fn.parent && this.descend(fn.parent, split));
    frame.split = split;
    if (!split) (this.nested ??= new Map()).set(fn, frame);
    return frame;
  }
}

export function freshFrame(fn: Fn, split?: CaseSplit): Frame {
  const frame = new Frame(fn, fn.parent && freshFrame(fn.parent, split));
  frame.split = split;
  return frame;
}
