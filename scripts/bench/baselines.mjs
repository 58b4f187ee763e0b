// What it costs to look at a workspace in the obvious ways. Usage: baselines.mjs parse|references DIR
import { existsSync, readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const [kind, folder] = process.argv.slice(2);

function sourceFiles(dir) {
  return readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isDirectory()) return entry.name === 'node_modules' || entry.name === '.git' ? [] : sourceFiles(join(dir, entry.name));
    return entry.isFile() && /\.[cm]?[jt]sx?$/.test(entry.name) ? [join(dir, entry.name)] : [];
  });
}

async function parseAll(files) {
  const { parse } = await import('@typescript-eslint/typescript-estree');
  return files.filter((filePath) => {
    try {
      return parse(readFileSync(filePath, 'utf8'), { filePath });
    } catch {
      return false;
    }
  }).length;
}

/** The references of one queue: of the variable, function or class at the top of a file that makes one. */
async function findReferences(files) {
  const { Project, SyntaxKind } = await import('ts-morph');
  const tsConfigFilePath = [join(folder, 'tsconfig.json')].find(existsSync);
  const project = new Project({ tsConfigFilePath, skipAddingFilesFromTsConfig: true, compilerOptions: { allowJs: true } });
  for (const path of files) project.addSourceFileAtPath(path);
  const makesQueue = (node) => /\bnew (Queue|Agenda|PgBoss|Kafka|Inngest|SQSClient)\b/.test(node.getFullText());
  const declarations = project
    .getSourceFiles()
    .filter((source) => !/\.(test|spec)\./.test(source.getBaseName()) && makesQueue(source))
    .flatMap((source) => source.getStatements().filter(makesQueue));
  const name = (declarations.find((statement) => statement.isExported?.()) ?? declarations[0])?.getFirstDescendantByKind(
    SyntaxKind.Identifier,
  );
  return name?.findReferencesAsNodes().length ?? 0;
}

console.log(JSON.stringify({ count: await (kind === 'parse' ? parseAll : findReferences)(sourceFiles(folder)) }));
