import { isScript, outline, type Outline } from '../syntax/outline';
import { maskSecrets } from '../model/secrets';

export interface Span {
  start: number;
  end: number;
}

/** A file made ready for anchoring. It is parsed once, however many pins ask. */
export class SourceText {
  readonly text: string;
  readonly outline: Outline;
  private readonly lineStarts: number[];

  constructor(
    readonly file: string,
    text: string,
  ) {
    this.text = isScript(file) ? text : maskSecrets(text);
    this.outline = outline(file, this.text);
    this.lineStarts = [0, ...Array.from(this.text.matchAll(/\n/g), (match) => match.index + 1)];
  }

  lineAt(offset: number): number {
    return this.lineStarts.findLastIndex((start) => start <= offset) + 1;
  }

  offsetOf(line: number): number {
    return this.lineStarts[line - 1] ?? this.text.length;
  }

  /** The whole lines that the span touches. */
  linesAround({ start, end }: Span): string {
    return this.text.slice(this.offsetOf(this.lineAt(start)), this.offsetOf(this.lineAt(end - 1) + 1));
  }

  /** A symbol counts from the start of its line, so that it holds its own `export const`. */
  symbolAround({ start, end }: Span): string | undefined {
    return this.outline.symbols.findLast((symbol) => end <= symbol.end && this.offsetOf(this.lineAt(symbol.start)) <= start)?.name;
  }
}
