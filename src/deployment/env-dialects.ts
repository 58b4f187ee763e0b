import { parse } from 'dotenv';
import type { Place } from '../model/place';
import { looksSecret } from '../model/secrets';
import { positionsIn } from '../workspace/lines';
import { perText } from '../workspace/per-text';
import type { Workspace } from '../workspace/workspace';
import { interpolate, type Lookup } from './interpolate';

/** A variable that a file sets. It has no `value` where that is secret, private or not known. */
export interface Variable {
  value?: string;
  /** Its value where that is a folder's path. It only tells which mount a file is on, and is never reported. */
  folder?: string;
  /** What sets it may not apply, so it is neither given nor missing. */
  isDoubtful?: boolean;
  at: Place;
}

const LINE = /^([ \t]*(?:export[ \t]+)?)([\w.-]+)[ \t]*(?:(?:=|:(?= ))[ \t]*("(?:[^"\\]|\\[^])*"|'[^']*'|`[^`]*`|.*)|$)/gm;
const MAX_VALUE = 2000;

/** `written` is undefined for a name that stands alone. */
const linesIn = perText((text, file) => {
  const positionOf = positionsIn(text);
  return [...text.matchAll(LINE)].map(({ 1: lead = '', 2: name = '', 3: written, index }) => ({
    name,
    written,
    at: { file, ...positionOf(index + lead.length) },
  }));
});

const dotenvValues = perText((text) => new Map(Object.entries(parse(text))));

/** Whether a file is the user's own, by git's rules or by the convention of `.local`. Only its names are used. */
export function isPersonal(workspace: Workspace, file: string): boolean {
  return workspace.isPrivate(file) || file.endsWith('.local');
}

/** Looks in `variables`, then in `next`. */
export function lookupIn(variables: ReadonlyMap<string, Variable>, next?: Lookup): Lookup {
  return (name) => (variables.has(name) ? (variables.get(name)?.value ?? null) : next?.(name));
}

/** As the dotenv package reads a file: `#` always starts a comment, and `${A}` is text unless another package expands it. */
export function dotenvVariables(workspace: Workspace, file: string, expands: boolean): ReadonlyMap<string, Variable> {
  const values = dotenvValues(workspace, file);
  const variables = new Map<string, Variable>();
  const keep = keeper(workspace, file, variables);
  for (const { name, written, at } of linesIn(workspace, file)) {
    const value = values.get(name);
    if (value !== undefined && written !== undefined) keep(name, expands ? interpolate(value, lookupIn(variables)) : value, at);
  }
  return variables;
}

/** As Compose reads a file: a comment needs a space before it, `${A}` is expanded, and a bare name is passed on from `outer`. */
export function composeVariables(workspace: Workspace, file: string, outer: Lookup, isRaw = false): ReadonlyMap<string, Variable> {
  const variables = new Map<string, Variable>();
  const keep = keeper(workspace, file, variables);
  const lookup: Lookup = (name) => {
    const value = outer(name);
    return value === undefined ? lookupIn(variables)(name) : value;
  };
  for (const { name, written, at } of linesIn(workspace, file)) {
    if (written === undefined || isRaw) keep(name, written ?? outer(name) ?? undefined, at);
    else {
      const plain = /^(["'])([^]*)\1$/.exec(written)?.[2] ?? written.replace(/ #.*/, '').trim();
      keep(name, written.startsWith("'") ? plain : interpolate(plain, lookup), at);
    }
  }
  return variables;
}

function keeper(workspace: Workspace, file: string, variables: Map<string, Variable>) {
  const namesOnly = isPersonal(workspace, file);
  return (name: string, value: string | undefined, at: Place): void => {
    variables.set(name, namesOnly || value === undefined || value.length > MAX_VALUE || looksSecret(name, value) ? { at } : { value, at });
  };
}
