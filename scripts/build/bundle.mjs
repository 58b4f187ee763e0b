import { join } from 'node:path';
import * as esbuild from 'esbuild';
import { root } from '../install.mjs';
import { PARSER_FILE } from './parser.mjs';

export const dist = join(root, 'dist');

/** Large packages that ship once, each as its own file, so that a bundle pays for one only when it requires it. */
export const SHARED_PACKAGES = {
  typescript: 'typescript.js',
  'ts-morph': 'ts-morph.js',
  '@typescript-eslint/typescript-estree': 'typescript-estree.js',
  zod: 'zod.js',
  'codemirror-lang-hcl': 'hcl.js',
  'toml-eslint-parser': 'toml.js',
};

const sharePackages = {
  name: 'share-packages',
  setup(build) {
    build.onResolve({ filter: /typescript|ts-morph|^zod$|-hcl$|^toml-/ }, ({ path, importer, kind }) => {
      const isCompilerCopy = path === 'typescript/lib/tsserverlibrary' || (path === './typescript' && importer.includes('@ts-morph'));
      const isLowering = path === 'typescript' && /src.syntax.lower/.test(importer);
      const file = isLowering ? PARSER_FILE : SHARED_PACKAGES[isCompilerCopy ? 'typescript' : path];
      return file && kind !== 'entry-point' ? { path: `./${file}`, external: true } : undefined;
    });
  },
};

/** Bundles one entry into dist/, and returns the files that went in. */
export async function bundle(entry, output, options = {}) {
  const { metafile } = await esbuild.build({
    absWorkingDir: root,
    entryPoints: [entry],
    outfile: join(dist, output),
    bundle: true,
    platform: 'node',
    format: 'cjs',
    target: 'node20',
    // jsonc-parser's `main` is a UMD file whose requires a bundler cannot see.
    mainFields: ['module', 'main'],
    // Names stay, so that a stack trace in the log can be read.
    minifyWhitespace: true,
    minifySyntax: true,
    lineLimit: 500,
    legalComments: 'none',
    metafile: true,
    logLevel: 'warning',
    plugins: options.platform === 'browser' ? [] : [sharePackages],
    ...options,
  });
  return Object.keys(metafile.inputs);
}
