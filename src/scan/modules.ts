import type { Modules } from '../flow/flow';
import { type Message, message } from '../model/message';
import type { Skipped } from '../model/report';
import { parseModule } from '../syntax/parse';
import { positionOf } from '../syntax/place';
import type { Module } from '../syntax/tree';
import type { Workspace } from '../workspace/workspace';

interface Parsed {
  text: string;
  /** The last version without a syntax error. */
  module: Module | undefined;
  fault?: Message;
}

/** Parses each file once for each text. While a file has a syntax error, its last good version stands in. */
export class ModuleCache implements Modules {
  private readonly parsed = new Map<string, Parsed>();
  count = 0;

  constructor(private readonly workspace: Workspace) {}

  get(file: string): Module | undefined {
    const text = this.workspace.read(file);
    const before = this.parsed.get(file);
    if (text === undefined) {
      this.parsed.delete(file);
      return undefined;
    }
    if (before?.text === text) return before.module;
    this.count += 1;
    const { module, fault } = parse(file, text);
    const parsed = { text, module: fault ? before?.module : module, fault };
    this.parsed.set(file, parsed);
    return parsed.module;
  }

  /** The files that a question led to and that could not be parsed. */
  skipped(): Skipped[] {
    return [...this.parsed].flatMap(([file, { text, fault }]) =>
      fault && this.workspace.read(file) === text ? [{ file, reason: fault }] : [],
    );
  }
}

function parse(file: string, text: string): { module?: Module; fault?: Message } {
  try {
    const module = parseModule(file, text);
    const { error } = module;
    return error
      ? { fault: message('links.skipped.syntax', { line: positionOf(module, error.offset).line, text: error.text }) }
      : { module };
  } catch (error) {
    if (error instanceof RangeError) return { fault: message('links.skipped.nesting') };
    throw error;
  }
}
