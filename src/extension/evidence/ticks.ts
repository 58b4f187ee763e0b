import type { Tick } from '../../notes/note';
import type { Notebook } from '../../notes/notebook';
import type { Step } from '../../reports/incident-steps';

/** Enough to tell one call from another, and short enough for the front matter. */
const MOST_LINES = 8;

/** The ticks of one note, held against the steps that its chain has now. */
export class Ticks {
  /** `nearby` are the files to which a step's code may have moved. */
  constructor(
    private readonly notebook: Notebook,
    private readonly note: string,
    private readonly steps: readonly Step[],
    private readonly nearby: readonly string[],
  ) {}

  /** The step that a tick means now, unless its code is gone. */
  stepOf({ step: id, code }: Tick): Step | undefined {
    if (!code) return this.steps.find((step) => step.id === id);
    const now = this.notebook.stateOf(this.note, code, this.nearby);
    const alike = this.like(id);
    if ('place' in now) {
      const { file, line, endLine = line } = now.place;
      const there = this.steps.filter(
        ({ stage, place }) =>
          id.startsWith(`${stage}:`) && place?.file === file && place.line <= endLine && line <= (place.endLine ?? place.line),
      );
      const named = there.filter((step) => nameOf(step.id) === nameOf(id));
      // A line can hold several steps. Where its function or file was renamed, the step's name has changed with it.
      const candidates = named.length > 0 || now.state === 'changed' ? named : there;
      const found = candidates.findLast(({ place }) => place?.line === line) ?? candidates[0];
      // With one step of its name fewer, similar code is more likely a neighbour than the ticked step after an edit.
      const isNeighbour = now.state === 'changed' && found !== undefined && alike.includes(found) && alike.length < code.among;
      if (found && !isNeighbour) return candidates.find((step) => step.id === id && step.place?.line === found.place?.line) ?? found;
    }
    return code.among === 1 && alike.length === 1 ? alike[0] : undefined;
  }

  /** The ticks with one step ticked or cleared. One whose code is gone stays, since another branch may have it. */
  set(ticks: readonly Tick[], id: string, ticked: boolean): Tick[] {
    const others = ticks.filter((tick) => this.stepOf(tick)?.id !== id);
    return ticked ? [...others, this.anchored({ step: id })] : others;
  }

  /** A tick that has only an id, tied to the code that this id means now. */
  anchored(tick: Tick): Tick {
    const step = this.stepOf(tick);
    if (!step?.place || !step.isCode) return tick;
    const { file, line, endLine = line } = step.place;
    const { anchor, quote = '' } =
      this.notebook.quoteLines(this.note, { file, line, endLine: Math.min(endLine, line + MOST_LINES - 1) }) ?? {};
    return anchor ? { step: step.id, code: { anchor, quote, among: this.like(step.id).length } } : tick;
  }

  private like(id: string): Step[] {
    return this.steps.filter((step) => withoutNumber(step.id) === withoutNumber(id));
  }
}

const withoutNumber = (id: string): string => id.replace(/#\d+$/, '');

/** `effect:fetch`, of `effect:fetch@worker/mail.ts#2`. */
const nameOf = (id: string): string => withoutNumber(id).replace(/@.*/s, '');
