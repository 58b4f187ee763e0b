import * as fs from 'node:fs';
import { basename, join } from 'node:path';
import { message } from '../model/message';
import { causeOf, writeAtomically } from './atomic-write';
import { editNote, type Edit } from './edit';
import { noteFileName } from './file-name';
import { NoteError, NOTES_FOLDER, type Note, type NoteReading } from './note';
import { readNote } from './read';

type StoredNote = NoteReading & { name: string };

/** The notes of one folder. Every call reads the disk afresh, and writes are synchronous, so two of them never interleave. */
export class NoteStore {
  readonly folder: string;

  constructor(readonly root: string) {
    this.folder = join(root, NOTES_FOLDER);
  }

  list(): StoredNote[] {
    const names = this.names().filter((name) => /^[^.].*\.md$/is.test(name) && name.toLowerCase() !== 'readme.md');
    // Without the extension, `a` comes before `a-2`.
    names.sort((a, b) => a.slice(0, -3).localeCompare(b.slice(0, -3), 'en', { numeric: true }));
    return names.map((name) => ({ name, ...this.read(name) }));
  }

  read(name: string): NoteReading {
    try {
      return readNote(this.textOf(name));
    } catch (error) {
      return { problem: error instanceof NoteError ? error.reason : message('note.unreadable', { cause: causeOf(error) }) };
    }
  }

  /** Returns the new file's name, which is none of `reserved`. */
  create(chain: string, text: string, reserved: readonly string[] = []): string {
    return saving(() => {
      this.assertNoLinks();
      fs.mkdirSync(this.folder, { recursive: true });
      const name = noteFileName(chain, [...this.names(), ...reserved]);
      this.replace(name, text, () => !fs.existsSync(this.pathOf(name)));
      return name;
    });
  }

  /** Differs whenever a note has been made, changed or removed. */
  async stamp(): Promise<string> {
    const stampOf = async (name: string): Promise<unknown> => {
      const stats = await fs.promises.lstat(join(this.folder, name)).catch(() => undefined);
      return [name, stats?.ino, stats?.size, stats?.ctimeMs];
    };
    const names = await fs.promises.readdir(this.folder).catch(() => []);
    return JSON.stringify(await Promise.all(names.map(stampOf)));
  }

  /** Applies the edits to the file as it is now, all or none. Throws a `NoteError` that says why not. */
  edit(name: string, edits: readonly Edit[]): Note {
    return saving(() => {
      const before = this.textOf(name);
      const after = editNote(before, edits);
      const reading = readNote(after);
      if ('problem' in reading) throw new NoteError(reading.problem);
      if (after !== before) this.replace(name, after, () => this.textOf(name) === before);
      return reading.note;
    });
  }

  pathOf(name: string): string {
    if (name !== basename(name) || name.includes('\\') || !/\.md$/i.test(name)) throw new NoteError(message('note.outside', { name }));
    return join(this.folder, name);
  }

  private names(): string[] {
    try {
      return fs.readdirSync(this.folder);
    } catch {
      return [];
    }
  }

  private textOf(name: string): string {
    const path = this.pathOf(name);
    this.assertNoLinks(path);
    if (!fs.existsSync(path)) throw new NoteError(message('note.deleted'));
    const bytes = fs.readFileSync(path);
    const text = bytes.toString('utf8');
    if (!bytes.equals(Buffer.from(text))) throw new NoteError(message('note.notUtf8'));
    return text;
  }

  /** A cloned repository could otherwise aim a write at any file of the machine. */
  private assertNoLinks(...paths: string[]): void {
    const isLink = (path: string): boolean => fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
    const link = [join(this.root, '.jobtrail'), this.folder, ...paths].find(isLink);
    if (link) throw new NoteError(message('note.link', { name: basename(link) }));
  }

  private replace(name: string, text: string, isUnchanged: () => boolean): void {
    writeAtomically(this.pathOf(name), text, () => {
      if (!isUnchanged()) throw new NoteError(message('note.changedMeanwhile'));
    });
  }
}

function saving<T>(write: () => T): T {
  try {
    return write();
  } catch (error) {
    throw error instanceof NoteError ? error : new NoteError(message('note.unwritable', { cause: causeOf(error) }));
  }
}
