import type * as Lowering from './lower/file';
import type { Module } from './tree';

let lowering: typeof Lowering | undefined;

/** Parses and lowers one file. The compiler is loaded on the first call, so a workspace with no queue never pays for it. */
export function parseModule(file: string, text: string): Module {
  lowering ??= require('./lower/file') as typeof Lowering;
  return lowering.lowerFile(file, text);
}
