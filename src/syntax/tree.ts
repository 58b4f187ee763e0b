// The lowered form of one file. It has no statements: a function is its calls, returns, throws and writes, each in a
// region that says under which conditions it runs. Names are resolved, and destructuring is spelled out as members.

/** Offsets into the text. `start` may include leading comments and space; `placeOf` skips them. */
export interface Span {
  start: number;
  end: number;
}

export type Primitive = string | number | boolean | null | undefined;

export interface Module {
  file: string;
  text: string;
  /** The top level, as a function. */
  main: Fn;
  classes: Class[];
  calls: Call[];
  writes: Write[];
  imports: Import[];
  /** The bindings of the top level, types included. */
  bindings: Binding[];
  exports: Map<string, Expr>;
  /** The specifiers of `export * from`. */
  stars: string[];
  /** What `module.exports` or `export =` is set to. */
  assigned: Expr[];
  /** The further names that a name's value gets in this file. */
  aliases: Map<string, Alias[]>;
  /** The first syntax error. */
  error?: { offset: number; text: string };
}

/** The name that a value is given where it is written. */
export interface Home {
  kind: 'variable' | 'property' | 'export';
  name: string;
}

/** A further name, and the expression that gets it. */
export interface Alias extends Home {
  value: Expr;
  fn: Fn;
}

export interface Binding extends Span {
  name: string;
  fn: Fn;
  topLevel: boolean;
  definitions: Definition[];
  type?: Type;
  /** What the name means as a type, for an interface or alias. */
  alias?: Type;
}

/** Something that happens in a function. */
export interface Operation extends Span {
  fn: Fn;
  region: Region | undefined;
}

export interface Definition extends Operation {
  value: Expr;
}

/** `target.key = value`, `target.set(key, value)`, `target.push(value)` or `Object.assign(target, value)`. */
export interface Write extends Definition {
  how: 'property' | 'set' | 'push' | 'merge';
  target: Expr;
  key?: Expr;
}

export interface Read extends Operation {
  expr: Ref | Member;
  /** `tested`: in a condition, or the left side of `??`, `||` or `&&`. `bound`: only given a name by destructuring. */
  use: 'value' | 'tested' | 'bound' | 'defaulted' | 'called';
}

export type Region = Span & { parent: Region | undefined } &
  /** `afterExit`: the rest of a block, after an `if` that leaves it. The span of a written branch starts at its `if`. */
  (
    | { kind: 'if'; test: Expr; holds: boolean; afterExit?: boolean }
    /** `tests` includes the labels that fall through to here; `all` is every label of the switch. */
    | { kind: 'case'; subject: Expr; tests: Expr[]; all: Expr[]; isDefault: boolean }
    /** `over` is the collection of a `for…of` or `for…in`. `endsInTry`: a `try` block in it leaves it, as a loop that only tries again does. */
    | { kind: 'loop'; over?: Expr; endsInTry?: boolean }
    | { kind: 'try'; handler?: Region }
    | { kind: 'catch'; exits: boolean }
    | { kind: 'finally' }
  );

export interface Parameter extends Span {
  name: string;
  rest: boolean;
  optional: boolean;
  type?: Type;
  decorators: Expr[];
}

export interface Fn extends Span {
  kind: 'function';
  module: Module;
  parent?: Fn;
  /** Where it stands in its parent. */
  region?: Region;
  /** Its name, or its first characters. */
  head: Span;
  home?: Home;
  /** The call that it is an argument of; `path` leads to it inside object literals. */
  passedTo?: { call: Call; index: number; path: string[] };
  /** The class or object literal that it is a member of. */
  owner?: Class | ObjectLiteral;
  isStatic?: boolean;
  /** For a `set` accessor: the property whose assignments run it. */
  sets?: string;
  isArrow: boolean;
  isAsync: boolean;
  isReturned?: boolean;
  parameters: Parameter[];
  /** The type of the variable that it is assigned to. */
  type?: Type;
  returnType?: Type;
  /** In the order in which they run. */
  calls: Call[];
  returns: Definition[];
  throws: Definition[];
  /** Its `continue` statements, where it has any. */
  continues?: Definition[];
  /** What a generator yields, as the list that it stands for. */
  yielded?: ArrayLiteral;
  /** Each variable or whole member chain that it reads. */
  reads: Read[];
  regions: Region[];
  children: Fn[];
}

export interface ClassMember extends Span {
  name: string;
  kind: 'method' | 'getter' | 'field';
  isStatic: boolean;
  isPrivate: boolean;
  /** A field's initialiser is a function of its own, so that it has a `this`. Absent for an abstract or bare member. */
  fn?: Fn;
  type?: Type;
  decorators: Expr[];
}

export interface Class extends Span {
  kind: 'class';
  module: Module;
  /** The function that it stands in. */
  parent: Fn;
  name: string;
  head: Span;
  home?: Home;
  isAbstract: boolean;
  extends?: Expr;
  implements: Type[];
  construct?: Fn;
  members: ClassMember[];
  decorators: Expr[];
}

export interface Call extends Operation {
  kind: 'call';
  callee: Expr;
  args: Expr[];
  isNew: boolean;
  /** It is written with `?.`, on the function or on what holds that. */
  optional?: boolean;
  /** It stands on the right of `??`, `??=` or `||=`, and this on the left. */
  fallbackFor?: Span;
  /** The last name of the callee. */
  name: string;
  /** What happens to the result. A `chained` call is the receiver of `then`. */
  use: 'value' | 'awaited' | 'returned' | 'dropped' | 'void' | 'chained';
  then?: Call;
  home?: Home;
  /** The call that it is an argument of. */
  argumentOf?: Call;
  typeArguments?: Type[];
  decorates?: { owner: Class; member?: ClassMember };
  /** It is not written out: it is the call that the language makes of a decorator, with the class or method. */
  appliesDecorator?: boolean;
}

export interface Ref extends Span {
  kind: 'ref';
  name: string;
  /** Absent for a global. */
  binding?: Binding;
}

export interface Member extends Span {
  kind: 'member';
  object: Expr;
  key: Expr;
  /** The key, where it is written out. */
  name?: string;
  optional?: boolean;
  /** It spells out a part of a destructuring pattern, so its siblings share the one `object`. */
  inPattern?: boolean;
}

export interface Property extends Span {
  /** Absent for a spread. */
  key?: Expr;
  name?: string;
  value: Expr;
  isGetter?: boolean;
}

/** `type` is the declared type of the variable or field that it initialises. */
export interface ObjectLiteral extends Span {
  kind: 'object';
  properties: Property[];
  home?: Home;
  type?: Type;
  isEnum?: true;
}

export interface ArrayLiteral extends Span {
  kind: 'array';
  elements: Expr[];
  /** It is not written out, and stands for a list that has these elements among others. */
  isPartial?: boolean;
  home?: Home;
}

export interface Import extends Span {
  kind: 'import';
  specifier: string;
  /** `require()` gives what `module.exports` was set to; `import` gives a namespace. */
  required: boolean;
}

export type Expr =
  | Ref
  | Member
  | Call
  | Fn
  | Class
  | ObjectLiteral
  | ArrayLiteral
  | Import
  | (Span &
      (
        | { kind: 'literal'; value: Primitive }
        | { kind: 'regexp'; source: string }
        | { kind: 'template'; parts: Expr[] }
        | { kind: 'this' }
        | { kind: 'super' }
        | { kind: 'parameter'; fn: Fn; index: number }
        | { kind: 'binary'; operator: string; left: Expr; right: Expr }
        | { kind: 'unary'; operator: string; operand: Expr }
        | { kind: 'conditional'; test: Expr; whenTrue: Expr; whenFalse: Expr }
        | { kind: 'default'; value: Expr; fallback: Expr }
        | { kind: 'cast'; value: Expr; type: Type }
        | { kind: 'spread'; value: Expr }
        /** One element or key of a loop's collection. */
        | { kind: 'element' | 'key'; value: Expr }
        | { kind: 'rest'; value: Expr; omitted: string[] }
        | { kind: 'opaque' }
      ));

export type Type =
  | { kind: 'name'; name: Expr; args: Type[] }
  | { kind: 'union'; types: Type[] }
  | { kind: 'object'; members: Map<string, { type: Type; optional: boolean }>; extends: Type[] }
  | { kind: 'array'; element: Type }
  | { kind: 'typeof'; value: Expr }
  | { kind: 'function'; returns: Type }
  | { kind: 'index'; object: Type; key: string }
  | { kind: 'keyword'; name: 'string' | 'number' | 'boolean' | 'undefined' | 'other' };
