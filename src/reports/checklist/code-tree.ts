import type { Place } from '../../model/place';
import { maskCode } from '../../model/secrets';
import { assignedTo } from '../../syntax/expressions';
import { functionName, thisOwner, uncast, withNested } from '../../syntax/names';
import { isScript } from '../../syntax/outline';
import { parseModule } from '../../syntax/parse';
import { placeOf, startOf } from '../../syntax/place';
import type { Call, Expr, Fn, Module, Span } from '../../syntax/tree';
import { remember } from '../../workspace/remember';
import type { Snapshot } from './edited-code';

/** An expression with the function that it is written in. */
export interface Written {
  expr: Expr;
  fn: Fn;
}

const MOST_REEXPORTS = 3;
const COMMENT_OR_STRING = /(["'`])(?:\\.|(?!\1)[^\\])*\1|\/\/.*|\/\*[^]*?\*\//g;

/** Code on one line, without its comments and credentials. */
export function quote(module: Module, span: Span): string {
  const code = module.text.slice(startOf(module, span), span.end).replace(COMMENT_OR_STRING, (match, mark?: string) => (mark ? match : ''));
  return maskCode(code)
    .replace(/\s+/g, ' ')
    .replace(/,(?= [)\]}])/g, '')
    .replace(/(?<=[([]) | (?=[)\]]|\??\.\w)/g, '')
    .trim();
}

/** The syntax of one version of the workspace, for questions that a report does not answer. A file is parsed when it is first asked for. */
export class CodeTree {
  private readonly modules = new Map<string, Module | undefined>();
  private readonly calls = new Map<string, Call | undefined>();

  /** `sameAs` gives the other version, for a file that both have alike. */
  constructor(
    private readonly snapshot: Snapshot,
    private readonly sameAs: (file: string) => CodeTree | undefined = () => undefined,
  ) {}

  moduleOf(file: string): Module | undefined {
    return remember(this.modules, file, () => {
      const text = isScript(file) ? this.snapshot.read(file) : undefined;
      return text === undefined ? undefined : (this.sameAs(file)?.moduleOf(file) ?? parseModule(file, text));
    });
  }

  /** The smallest call that holds the place. */
  callAt(place: Place): Call | undefined {
    const { file, line, column = 1, endLine = line, endColumn = column } = place;
    return remember(this.calls, [file, line, column, endLine, endColumn].join(), () => {
      const module = this.moduleOf(file);
      const holding = module?.calls.filter((call) => {
        const at = placeOf(module, call);
        return (at.line - line || at.column - column) <= 0 && (at.endLine - endLine || at.endColumn - endColumn) >= 0;
      });
      return holding?.sort((a, b) => a.end - a.start - (b.end - b.start))[0];
    });
  }

  /** Whether this version has a function of the same name and file as the one that makes the call, and it calls the same name. */
  hasLike({ fn, name }: Call): boolean {
    return this.callsIn(fn).some((call) => call.name === name);
  }

  /** The calls of this version's function of the same name and file. */
  callsIn(fn: Fn): Call[] {
    return this.moduleOf(fn.module.file)?.calls.filter((call) => functionName(call.fn) === functionName(fn)) ?? [];
  }

  /** This version's function of the same name and file, with its callbacks. */
  functionsLike(fn: Fn): Fn[] {
    const main = this.moduleOf(fn.module.file)?.main;
    return main ? withNested(main).filter((other) => functionName(other) === functionName(fn)) : [];
  }

  /** What a name stands for, where it is set once: a variable, an import, a member of the class, or a field of a constant object. */
  definitionOf({ expr, fn }: Written): Written | undefined {
    if (expr.kind === 'ref') {
      const [value, ...others] = assignedTo(expr);
      if (!value || !expr.binding || others.length > 0) return undefined;
      const written = { expr: uncast(value), fn: expr.binding.fn };
      return value.kind === 'member' && value.object.kind === 'import' ? this.definitionOf(written) : written;
    }
    if (expr.kind !== 'member' || expr.name === undefined) return undefined;
    if (expr.object.kind === 'import') return this.exportOf(fn.module.file, expr.object.specifier, expr.name, MOST_REEXPORTS);
    const holder = expr.object.kind === 'this' ? thisOwner(fn).owner : this.definitionOf({ expr: expr.object, fn })?.expr;
    if (holder?.kind === 'class') {
      const member = holder.members.find(({ name }) => name === expr.name);
      const value = member?.kind === 'field' ? member.fn?.returns[0]?.value : member?.fn;
      return value && member?.fn && { expr: uncast(value), fn: member.fn };
    }
    const owner = holder?.kind === 'object' && expr.object.kind !== 'this' ? this.definitionOf({ expr: expr.object, fn }) : undefined;
    const value = holder?.kind === 'object' ? holder.properties.find(({ name }) => name === expr.name)?.value : undefined;
    return value && owner && !owner.fn.parent ? { expr: uncast(value), fn: owner.fn } : undefined;
  }

  private exportOf(from: string, specifier: string, name: string, hops: number): Written | undefined {
    const resolved = this.snapshot.workspace?.().resolve(from, specifier);
    const module = resolved && 'file' in resolved && hops > 0 ? this.moduleOf(resolved.file) : undefined;
    if (!module) return undefined;
    let expr = module.exports.get(name);
    if (expr?.kind === 'ref') [expr] = assignedTo(expr);
    if (expr?.kind === 'member' && expr.object.kind === 'import' && expr.name !== undefined)
      return this.exportOf(module.file, expr.object.specifier, expr.name, hops - 1);
    if (expr) return { expr: uncast(expr), fn: module.main };
    for (const star of module.stars) {
      const found = this.exportOf(module.file, star, name, hops - 1);
      if (found) return found;
    }
    return undefined;
  }
}
