import { memorySource } from '../../src/workspace/memory-source';
import { OpenWorkspace } from '../../src/workspace/open-workspace';

/** A workspace of texts; an object stands for its JSON. */
export function open(files: Record<string, string | object>, roots?: string[]) {
  const texts = Object.entries(files).map(([file, text]) => [file, typeof text === 'string' ? text : JSON.stringify(text, null, 2)]);
  return new OpenWorkspace(memorySource(Object.fromEntries(texts), roots));
}
