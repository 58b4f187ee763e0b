import type ts from 'typescript';
import type { Expr, Member, Property } from '../tree';

// Members and properties with a plain name are much of a lowered file, and few are ever asked for their key as an expression.
// Until one is, it holds only the offset that it lacks to make that.

/** `object.name`. */
export class NamedMember implements Member {
  readonly kind = 'member';
  readonly name: string;
  readonly optional: boolean;
  readonly start: number;
  readonly end: number;
  private keyOrItsStart: Expr | number;

  constructor(
    readonly object: Expr,
    node: ts.PropertyAccessExpression,
  ) {
    this.name = node.name.text;
    this.optional = Boolean(node.questionDotToken);
    this.start = node.pos;
    this.end = node.end;
    this.keyOrItsStart = node.name.pos;
  }

  get key(): Expr {
    if (typeof this.keyOrItsStart === 'number')
      this.keyOrItsStart = { kind: 'literal', value: this.name, start: this.keyOrItsStart, end: this.end };
    return this.keyOrItsStart;
  }
}

/** `name: value` in an object literal. */
export class NamedProperty implements Property {
  readonly start: number;
  readonly end: number;
  private keyOrItsEnd: Expr | number;

  constructor(
    readonly name: string,
    readonly value: Expr,
    node: ts.ObjectLiteralElement & { name: ts.PropertyName },
  ) {
    this.start = node.pos;
    this.end = node.end;
    this.keyOrItsEnd = node.name.end;
  }

  get key(): Expr {
    if (typeof this.keyOrItsEnd === 'number')
      this.keyOrItsEnd = { kind: 'literal', value: this.name, start: this.start, end: this.keyOrItsEnd };
    return this.keyOrItsEnd;
  }
}
