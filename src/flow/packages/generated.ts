import type { ApiNode } from '../values/value';

/** Exports of generated code, which git ignores or which lies in a package that is not built, by the package whose generator writes them. */
const GENERATED = new Map([
  ['PrismaClient', '@prisma/client'],
  ['Prisma', '@prisma/client'],
]);

/** What an export is, of a module that is not there. */
export function generatedExport(name: string): ApiNode | undefined {
  const from = GENERATED.get(name);
  return from === undefined ? undefined : { kind: 'external', package: from, path: name };
}
