import { countWhile } from '../base/search';
import type { Position, Range, Span } from '../model/place';

/** Converts between offsets and lines. Lines are found only as far as they are asked for. */
export class Lines {
  private readonly starts = [0];
  private complete = false;
  private readonly bareReturns: boolean;

  constructor(private readonly text: string) {
    this.bareReturns = text.includes('\r') && /\r(?!\n)/.test(text);
  }

  private nextStart(from: number): number {
    if (!this.bareReturns) return this.text.indexOf('\n', from) + 1;
    const lineEnd = /\r\n?|\n/g;
    lineEnd.lastIndex = from;
    return lineEnd.test(this.text) ? lineEnd.lastIndex : 0;
  }

  private scanUntil(offset: number, line: number): void {
    for (let last = this.starts.at(-1) ?? 0; !this.complete && (last <= offset || this.starts.length <= line);) {
      last = this.nextStart(last);
      if (last === 0) this.complete = true;
      else this.starts.push(last);
    }
  }

  position(offset: number): Position {
    this.scanUntil(offset, 0);
    const line = countWhile(this.starts.length, (each) => (this.starts[each] ?? 0) <= offset) - 1;
    return { line, character: offset - (this.starts[line] ?? 0) };
  }

  range({ start, end }: Span): Range {
    return { start: this.position(start), end: this.position(end) };
  }

  /** A line without its line end. */
  span(line: number): Span {
    this.scanUntil(-1, line + 1);
    const start = this.starts[line] ?? this.text.length;
    let end = this.starts[line + 1] ?? this.text.length;
    while (end > start && '\r\n'.includes(this.text.charAt(end - 1))) end--;
    return { start, end };
  }

  offset({ line, character }: Position): number {
    const { start, end } = this.span(line);
    return Math.min(start + character, end);
  }

  line(line: number): string {
    const { start, end } = this.span(line);
    return this.text.slice(start, end);
  }
}
