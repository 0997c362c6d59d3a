import { LIMITS } from '../base/limits';
import { isObject, type JsonObject } from '../base/values';

/** The bytes of a log, which the host reads on demand. */
export interface ByteSource {
  size: number;
  /** Shorter than asked only at the end of the log. */
  read(start: number, end: number): Buffer;
}

export const bytesSource = (bytes: Buffer): ByteSource => ({
  size: bytes.length,
  read: (start, end) => bytes.subarray(start, end),
});

const LINE_FEED = 10;
const STEP = 1 << 16;

/**
 * Calls `visit` for each line that starts in [start, end), without its line end. A line past the limit comes cut short.
 * Ranges can thus be chosen blindly and read apart.
 */
export function eachLine(
  source: ByteSource,
  start: number,
  end: number,
  visit: (bytes: Buffer, from: number, to: number, offset: number) => void,
): void {
  const base = Math.max(start - 1, 0);
  let bytes = source.read(base, Math.min(end + STEP, source.size));
  let from =
    start === 0 ? (bytes.toString('utf8', 0, 3) === '\ufeff' ? 3 : 0) : bytes.indexOf(LINE_FEED) + 1 || Infinity;
  while (base + from < Math.min(end, source.size)) {
    let to = bytes.indexOf(LINE_FEED, from);
    if (to < 0 && base + bytes.length < source.size && bytes.length - from <= LIMITS.logLineBytes) {
      const longer = source.read(base, Math.min(base + bytes.length * 2, source.size));
      if (longer.length === bytes.length) return;
      bytes = longer;
      continue;
    }
    if (to < 0) to = bytes.length;
    visit(bytes, from, to > from && bytes[to - 1] === 13 ? to - 1 : to, base + from);
    from = to + 1;
  }
}

/** The last line with anything on it that starts before `offset`, and where it starts. */
export function lineBefore(source: ByteSource, offset: number): { bytes: Buffer; start: number } | undefined {
  for (let reach = 4096; ; reach *= 8) {
    const base = Math.max(offset - reach, 0);
    const window = source.read(base, offset);
    let end = window.length;
    while (end > 0 && (window[end - 1] ?? 0) <= 32 && window[end - 1] !== 0) end--;
    const start = end > 0 ? window.lastIndexOf(LINE_FEED, end - 1) + 1 : 0;
    if (start === 0 && base > 0 && reach <= LIMITS.logLineBytes) continue;
    let found: { bytes: Buffer; start: number } | undefined;
    if (end > 0)
      eachLine(
        source,
        base + start,
        base + start + (base + start === 0 ? 4 : 1),
        (bytes, from, to, at) => (found ??= { bytes: bytes.subarray(from, to), start: at }),
      );
    return found;
  }
}

/** A line's object; a sentence that says why it has none; or nothing for a blank line. */
export function parseLine(bytes: Buffer, from: number, to: number): JsonObject | string | undefined {
  if (to - from > LIMITS.logLineBytes)
    return `This line is longer than the limit of ${LIMITS.logLineBytes / 2 ** 20} MB, and is skipped.`;
  let text = bytes.toString('utf8', from, to);
  if (bytes[from] !== 123 || bytes[to - 1] !== 125) {
    text = text.trim();
    if (text === '') return undefined;
    if (text.includes('\0')) return 'This line holds NUL bytes, as binary data and UTF-16 do. A log is UTF-8.';
    if (!text.startsWith('{')) return 'This line is not a JSON object.';
    if (!text.endsWith('}')) return 'This line is cut short, as when a writer stops in mid-line.';
  }
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : 'This line is not a JSON object.';
  } catch {
    if (text.includes('}\r{'))
      return 'These events are parted by a carriage return alone. A log has LF or CRLF line ends.';
    return 'This line is not valid JSON. It may be torn, or two events may have run together.';
  }
}
