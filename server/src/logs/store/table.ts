// A gigabyte of log is millions of events. As objects they would not fit in memory; as columns of numbers they do.
import { byIdentity } from '../../base/memo';

type ColumnType = Float64ArrayConstructor | Int32ArrayConstructor | Uint8ArrayConstructor;
type Layout = Record<string, ColumnType>;

export type Columns<Of extends Layout> = { [Name in keyof Of]: InstanceType<Of[Name]> };

const typesOf = byIdentity((layout: Layout) => Object.entries(layout).map(([name, Type]) => ({ name, Type })));

/** Rows start as zeros. Adding a row may replace the columns, so read them through `columns` each time. */
export class Table<Of extends Layout> {
  size = 0;
  columns: Columns<Of>;

  constructor(
    private readonly layout: Of,
    private capacity = 64,
  ) {
    this.columns = this.allocate();
  }

  /** The columns share one buffer, which is cheaper to make and to send to another thread than many. */
  private allocate(from?: Columns<Of>): Columns<Of> {
    const types = typesOf(this.layout);
    const roomFor = (Type: ColumnType) => Math.ceil((this.capacity * Type.BYTES_PER_ELEMENT) / 8) * 8;
    const buffer = new ArrayBuffer(types.reduce((sum, { Type }) => sum + roomFor(Type), 0));
    // Columns of one layout must all have one shape. A spread gives a second, and optimised code is then thrown away.
    const columns: Record<string, unknown> = Object.assign({}, this.layout);
    let offset = 0;
    for (const { name, Type } of types) {
      const column = new Type(buffer, offset, this.capacity);
      offset += roomFor(Type);
      if (from?.[name]) column.set(from[name]);
      columns[name] = column;
    }
    return columns as Columns<Of>;
  }

  /** Memory that is never written is never resident, so a generous guess costs nothing and spares the copying. */
  reserve(rows: number): void {
    if (rows <= this.capacity) return;
    this.capacity = Math.ceil(rows);
    this.columns = this.allocate(this.columns);
  }

  add(): number {
    if (this.size === this.capacity) this.reserve(this.capacity * 2);
    return this.size++;
  }
}

/** Maps a non-zero hash to a row. */
export class HashIndex {
  private keys = new Float64Array(32);
  private rows = new Int32Array(32);
  private size = 0;

  private slotOf(key: number): number {
    const { keys } = this;
    const mask = keys.length - 1;
    let slot = key & mask;
    while (keys[slot] !== 0 && keys[slot] !== key) slot = (slot + 1) & mask;
    return slot;
  }

  /** 0 when there is none; tables leave their row 0 empty. */
  get(key: number): number {
    return this.rows[this.slotOf(key)] ?? 0;
  }

  set(key: number, row: number): void {
    const slot = this.slotOf(key);
    this.rows[slot] = row;
    if (this.keys[slot] === key) return;
    this.keys[slot] = key;
    if (++this.size > this.keys.length * 0.8) this.grow();
  }

  private grow(): void {
    const { keys, rows } = this;
    this.keys = new Float64Array(keys.length * 2);
    this.rows = new Int32Array(keys.length * 2);
    for (let index = 0; index < keys.length; index++) {
      const key = keys[index] ?? 0;
      if (key === 0) continue;
      const slot = this.slotOf(key);
      this.keys[slot] = key;
      this.rows[slot] = rows[index] ?? 0;
    }
  }
}

/** Numbers for texts that repeat. 0 is no text. */
export class Names {
  readonly texts: (string | undefined)[] = [undefined];
  private readonly numbers = new Map<string, number>();

  numberOf(text: string | undefined): number {
    if (text === undefined) return 0;
    let number = this.numbers.get(text);
    if (number === undefined) this.numbers.set(text, (number = this.texts.push(text) - 1));
    return number;
  }
}
