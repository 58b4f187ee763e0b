import { execFile } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { translator } from '../../src/model/translate';
import { explain } from '../../src/records/explain';
import { readRecords } from '../../src/records/read';
import { explanationText } from '../../src/reports/explanation-formats';
import { Scanner } from '../../src/scan/scanner';
import { memorySource } from '../../src/workspace/memory-source';
import { checkout, scratchFolder } from '../editor/host/scratch';

/** Scans the files, and gives a function that explains records against them. */
export function explainer(files) {
  const scanner = new Scanner(memorySource(files));
  const declared = {};
  const declaredPayload = (chain) => (declared[chain] ??= scanner.declaredPayload(chain));
  const code = { report: scanner.scan(), sourceFiles: Object.keys(files), declaredPayload };
  return async (records, { language = 'en', chosen } = {}) => {
    const explanation = await explain(readRecords(typeof records === 'string' ? records : JSON.stringify(records)), code, chosen);
    return { ...explanation, report: code.report, text: explanationText(explanation, code.report, translator(language), false) };
  };
}

/** A temporary folder in which the installed libraries can be imported. */
export function runnableFolder(files = {}) {
  const folder = scratchFolder(files);
  symlinkSync(join(checkout, 'node_modules'), join(folder, 'node_modules'), 'junction');
  return folder;
}

/** Runs Node.js without blocking, since the test may be the service that the program calls. */
export function node(args, { input, ...options }) {
  return new Promise((resolve) => {
    const child = execFile(process.execPath, args, options, (error, stdout, stderr) =>
      resolve({ status: error?.code ?? 0, stdout, stderr }),
    );
    child.stdin.end(input);
  });
}

export const jobtrail = (cwd, args, input?) => node([join(checkout, 'dist/cli.js'), ...args, '--no-cache'], { cwd, input });
export const runTypeScript = (cwd, args, env) => node(['--import', 'tsx', ...args], { cwd, env: { PATH: process.env.PATH, ...env } });
