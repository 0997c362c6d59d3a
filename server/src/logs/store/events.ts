import { countWhile } from '../../base/search';
import { isString, type JsonObject } from '../../base/values';
import type { LogFormat } from '../../formats/log-format';
import { EVENT_TYPES, type EventType, type LogEvent } from '../../model/event';
import type { EventRef } from '../../rules/logs/log-rule';
import { type ByteSource, parseBytes, type Stretch } from './lines';
import { Table } from './table';

const LAYOUT = { offset: Float64Array, length: Int32Array, line: Int32Array, type: Uint8Array, next: Int32Array };

const WINDOW_BYTES = 1 << 14;
const LINES_KEPT = 256;

interface Line {
  value: JsonObject | undefined;
  events: LogEvent[];
}

/** What was read of a log lately. It is dropped whole, as a long-lived map that is cleared keeps its entries from dying young. */
class Lately {
  window: Stretch = { start: 0, bytes: Buffer.alloc(0) };
  lines = new Map<number, Line>();
  /** One long line may hold many calls, and is parsed once for all of them. */
  long: { offset: number; line: Line } | undefined;
  readonly scanned = new Map<EventRef, LogEvent>();
}

/** The logs that were read from last. Of thousands that are open, only these keep any lines. */
const warm = new Set<Events>();
const LOGS_KEPT_WARM = 8;

/** The line index: where each event stands in the log. An event's content is read again when someone asks for it. */
export class Events {
  readonly table = new Table(LAYOUT);
  private lately: Lately | undefined;

  constructor(
    private readonly source: ByteSource,
    private readonly format: LogFormat,
  ) {
    this.table.add();
  }

  /** From 1. */
  lineOf(event: EventRef): number {
    const line = this.table.columns.line[event] ?? 0;
    return this.source.lineNumbers?.[line - 1] ?? line;
  }

  typeOf(event: EventRef): EventType {
    return EVENT_TYPES[this.table.columns.type[event] ?? 0] ?? 'line';
  }

  /** The events of the request that starts with `first`. */
  *from(first: EventRef): Generator<EventRef> {
    for (let event = first; event > 0; event = this.table.columns.next[event] ?? 0) yield event;
  }

  private warmUp(): Lately {
    if (this.lately) return this.lately;
    const [oldest] = warm;
    if (warm.size === LOGS_KEPT_WARM) oldest?.forget();
    warm.add(this);
    return (this.lately = new Lately());
  }

  /** Lets go of the lines that were read. */
  forget(): void {
    warm.delete(this);
    this.lately = undefined;
  }

  /** Holds an event that has just been scanned, until `forget`. */
  keep(event: EventRef, known: LogEvent): void {
    this.warmUp().scanned.set(event, known);
  }

  /** Neighbouring lines are mostly asked for together, so one read serves many, unless long output stands between them. */
  bytesOf(event: EventRef): Buffer {
    const lately = this.warmUp();
    const start = this.table.columns.offset[event] ?? 0;
    const end = start + (this.table.columns.length[event] ?? 0);
    if (start < lately.window.start || end > lately.window.start + lately.window.bytes.length) {
      const reach = this.format.skim ? end : Math.max(end, start + WINDOW_BYTES);
      lately.window = { start, bytes: this.source.read(start, reach) };
    }
    return lately.window.bytes.subarray(start - lately.window.start, end - lately.window.start);
  }

  private lineAt(event: EventRef): Line {
    const lately = this.warmUp();
    const offset = this.table.columns.offset[event] ?? 0;
    let line = lately.long?.offset === offset ? lately.long.line : lately.lines.get(offset);
    if (line) return line;
    const bytes = this.bytesOf(event);
    const parsed = parseBytes(bytes, this.format.skim);
    const events: LogEvent[] = [];
    line = { value: isString(parsed) ? undefined : parsed, events };
    const ignored = () => undefined;
    if (line.value && this.typeOf(event) !== 'line')
      this.format.read(line.value, { event: (each) => events.push(each), fault: ignored, malformed: ignored }, offset);
    if (lately.lines.size >= LINES_KEPT) lately.lines = new Map();
    if (bytes.length < WINDOW_BYTES) lately.lines.set(offset, line);
    else lately.long = { offset, line };
    return line;
  }

  valueOf(event: EventRef): JsonObject | undefined {
    return this.lineAt(event).value;
  }

  /** An event with the call that it is about, which an earlier event of the request that starts at `first` may hold. */
  callAt(event: EventRef, first: EventRef): LogEvent {
    const own = this.load(event);
    if (own.action !== undefined) return own;
    let call = own;
    for (const earlier of this.from(first)) {
      if (earlier >= event) break;
      const loaded = this.load(earlier);
      if (loaded.action !== undefined) call = loaded;
    }
    const { cwd, action, resource, arguments: values } = call;
    return { ...own, cwd, action, resource, arguments: values };
  }

  load(event: EventRef): LogEvent {
    const known = this.lately?.scanned.get(event);
    if (known) return known;
    const { line } = this.table.columns;
    const firstOfLine = countWhile(event, (earlier) => (line[earlier] ?? 0) < (line[event] ?? 0));
    return this.lineAt(event).events[event - firstOfLine] ?? { type: 'line' };
  }
}
