import type * as Morph from 'ts-morph';
import type { Workspace } from '../../workspace/workspace';
import { PACKAGE_TYPES, packageTypesFor } from './package-types';

const MAX_FILES = 150;

/**
 * A project for the type checker that holds only the files which the asked-for names need.
 * Following whole imports would not do: one `index.ts` of a shared package brings in hundreds of files.
 */
export class TypeProject {
  private readonly project: Morph.Project;
  private readonly sources = new Map<string, Morph.SourceFile>();
  private readonly followed = new Set<string>();
  private readonly pending: [file: string, name: string][] = [];

  constructor(
    private readonly morph: typeof Morph,
    private readonly workspace: Workspace,
  ) {
    this.project = new morph.Project({
      useInMemoryFileSystem: true,
      compilerOptions: { strict: true, allowJs: true, types: [], lib: ['lib.es2020.d.ts'] },
      resolutionHost: () => ({
        resolveModuleNames: (specifiers, from) =>
          specifiers.map((specifier) => {
            const file = from in PACKAGE_TYPES ? undefined : this.resolve(from.slice(1), specifier);
            if (file === undefined) return { resolvedFileName: packageTypesFor(specifier) };
            return this.sources.has(file) ? { resolvedFileName: `/${file}` } : undefined;
          }),
      }),
    });
    for (const [path, text] of Object.entries(PACKAGE_TYPES)) this.project.createSourceFile(path, text);
  }

  source(file: string): Morph.SourceFile {
    const source = this.sources.get(file) ?? this.project.createSourceFile(`/${file}`, this.workspace.read(file) ?? '');
    this.sources.set(file, source);
    return source;
  }

  /** Adds the files that declare the names in these nodes, and those that the declarations need in turn, nearest first. */
  include(nodes: readonly (Morph.Node | undefined)[]): void {
    for (const node of nodes) if (node) this.askFor(node.getSourceFile().getFilePath().slice(1), node.compilerNode);
    for (let next = this.pending.shift(); next; next = this.pending.shift()) {
      if (this.sources.has(next[0]) || this.sources.size < MAX_FILES) this.follow(...next);
    }
  }

  private resolve(from: string, specifier: string): string | undefined {
    const resolved = this.workspace.resolve(from, specifier);
    return resolved && 'file' in resolved ? resolved.file : undefined;
  }

  private ask(file: string | undefined, name: string): void {
    if (file === undefined || this.followed.has(`${name} ${file}`)) return;
    this.followed.add(`${name} ${file}`);
    this.pending.push([file, name]);
  }

  /** A function's body adds nothing to a declared type. `a.b` is asked for whole, since `a` may be a namespace import. */
  private askFor(file: string, node: Morph.ts.Node): void {
    const { ts } = this.morph;
    if (ts.isIdentifier(node)) return this.ask(file, node.text);
    if (ts.isQualifiedName(node) && ts.isIdentifier(node.left)) return this.ask(file, `${node.left.text}.${node.right.text}`);
    if (ts.isPropertyAccessExpression(node) && ts.isIdentifier(node.expression))
      return this.ask(file, `${node.expression.text}.${node.name.text}`);
    const body = ts.isFunctionLike(node) && 'body' in node ? node.body : undefined;
    node.forEachChild((child) => void (child !== body && this.askFor(file, child)));
  }

  /** Whether the file may export the name, going by text alone. */
  private mayExport(file: string, name: string, seen = new Set<string>()): boolean {
    if (seen.has(file)) return false;
    seen.add(file);
    const text = this.workspace.read(file) ?? '';
    if (text.includes(name)) return true;
    return [...text.matchAll(/export\s+(?:type\s+)?\*\s+from\s+['"](.+?)['"]/g)].some(([, specifier = '']) => {
      const target = this.resolve(file, specifier);
      return target !== undefined && this.mayExport(target, name, seen);
    });
  }

  private follow(file: string, path: string): void {
    const { ts } = this.morph;
    const [name = '', member = ''] = path.split('.');
    const isNamed = (node: { name?: Morph.ts.Node }): boolean =>
      node.name !== undefined && ts.isIdentifier(node.name) && node.name.text === name;
    const from = (specifier?: Morph.ts.Expression): string | undefined =>
      specifier && ts.isStringLiteral(specifier) ? this.resolve(file, specifier.text) : specifier ? undefined : file;
    const followBindings = (target: string | undefined, bindings: Morph.ts.NamedImportBindings | Morph.ts.NamedExportBindings): void => {
      if (!('elements' in bindings)) return isNamed(bindings) ? this.ask(target, member) : undefined;
      for (const element of bindings.elements) {
        if (isNamed(element)) this.ask(target, `${(element.propertyName ?? element.name).text}.${member}`);
      }
    };
    const stars: (string | undefined)[] = [];
    let isDeclared = false;
    for (const statement of this.source(file).compilerNode.statements) {
      if (ts.isImportDeclaration(statement)) {
        const { importClause: clause, moduleSpecifier } = statement;
        if (clause && isNamed(clause)) this.ask(from(moduleSpecifier), 'default');
        if (clause?.namedBindings) followBindings(from(moduleSpecifier), clause.namedBindings);
      } else if (ts.isExportDeclaration(statement)) {
        if (statement.exportClause) followBindings(from(statement.moduleSpecifier), statement.exportClause);
        else stars.push(from(statement.moduleSpecifier));
      } else {
        const isDefault = name === 'default' && /^export\s+default\b/.test(statement.getText());
        const declarations = ts.isVariableStatement(statement) ? statement.declarationList.declarations : [statement];
        for (const declaration of declarations) {
          if (!isDefault && !isNamed(declaration as Morph.ts.NamedDeclaration)) continue;
          isDeclared = true;
          this.askFor(file, declaration);
        }
      }
    }
    for (const target of isDeclared ? [] : stars) if (target !== undefined && this.mayExport(target, name)) this.ask(target, path);
  }
}
