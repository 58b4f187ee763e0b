import type { Modules } from '../flow';
import { message, type Message } from '../model/message';
import type { Skipped } from '../model/report';
import { parseModule } from '../syntax/parse';
import { positionOf } from '../syntax/place';
import type { Module } from '../syntax/tree';
import type { Workspace } from '../workspace/workspace';

interface Parsed {
  text: string;
  module?: Module;
  fault?: Message;
}

/** Parses each file once for each text. A file with a syntax error is what the parser recovers of it. */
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
    const parsed = { text, ...parse(file, text) };
    this.parsed.set(file, parsed);
    return parsed.module;
  }

  /** The files that a question led to and that could not be parsed whole. */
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
      ? { module, fault: message('links.skipped.syntax', { line: positionOf(module, error.offset).line, text: error.text }) }
      : { module };
  } catch (error) {
    if (error instanceof RangeError) return { fault: message('links.skipped.nesting') };
    throw error;
  }
}
