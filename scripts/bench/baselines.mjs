// What it costs to look at a workspace in the obvious ways. Usage: baselines.mjs parse DIR | references DIR PLACE
import { readFileSync, readdirSync } from 'node:fs';
import { join } from 'node:path';

const [kind, folder, place] = process.argv.slice(2);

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

/** The references of the first name in a producer's call. */
async function findReferences(files) {
  const { Project, SyntaxKind } = await import('ts-morph');
  const { file, line, column } = JSON.parse(place);
  const project = new Project({ compilerOptions: { allowJs: true } });
  for (const path of files) project.addSourceFileAtPath(path);
  const source = project.getSourceFileOrThrow(join(folder, file));
  const start = source.compilerNode.getPositionOfLineAndCharacter(line - 1, column - 1);
  return source
    .getDescendantsOfKind(SyntaxKind.Identifier)
    .find((name) => name.getStart() >= start)
    .findReferencesAsNodes().length;
}

console.log(JSON.stringify({ count: await (kind === 'parse' ? parseAll : findReferences)(sourceFiles(folder)) }));
