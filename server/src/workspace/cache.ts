/** One remembered answer. It outlives its value, so that those who depend on it are listed only once. */
export class Slot<Value = unknown> {
  isKnown = false;
  value: Value | undefined;
  /** Most answers serve one other, and thousands of sets would cost more than the answers. */
  private dependent: Slot | undefined;
  private moreDependents: Set<Slot> | undefined;

  constructor(
    readonly answers: Answers<Value>,
    readonly key: string,
  ) {}

  serves(slot: Slot): void {
    if ((this.dependent ??= slot) !== slot) (this.moreDependents ??= new Set()).add(slot);
  }

  /** Forgets the value, and gives the slots that were computed from it. */
  empty(): Slot[] {
    const dependents = this.dependent ? [this.dependent, ...(this.moreDependents ?? [])] : [];
    this.isKnown = false;
    this.value = this.dependent = this.moreDependents = undefined;
    return dependents;
  }
}

/** Remembers what each answer was computed from, so that a change drops exactly what depended on it. */
export class Cache {
  asking: Slot | undefined;
  /** No file will change any more, so there is no need to know what depends on what. */
  isFrozen = false;

  /** Runs `compute` on behalf of `slot`; with none, no answer comes to depend on what it reads. */
  as<Value>(slot: Slot | undefined, compute: (key: string) => Value, key: string): Value {
    const outer = this.asking;
    this.asking = slot;
    try {
      return compute(key);
    } finally {
      this.asking = outer;
    }
  }

  answers<Value>(compute: (key: string) => Value): Answers<Value> {
    return new Answers(this, compute);
  }

  /** For a question with a second part: the answers for each value of that part. */
  answersBy<Part, Value>(compute: (part: Part, key: string) => Value): (part: Part) => Answers<Value> {
    const byPart = new Map<Part, Answers<Value>>();
    const add = (part: Part) => {
      const answers = this.answers((key) => compute(part, key));
      byPart.set(part, answers);
      return answers;
    };
    return (part) => byPart.get(part) ?? add(part);
  }
}

/** The answers to one question, by what was asked about. */
export class Answers<Value> {
  private readonly slots = new Map<string, Slot<Value>>();

  constructor(
    private readonly cache: Cache,
    private readonly compute: (key: string) => Value,
  ) {}

  get(key: string): Value {
    const { cache } = this;
    let slot = this.slots.get(key);
    if (!slot) this.slots.set(key, (slot = new Slot(this, key)));
    if (!slot.isKnown) {
      slot.value = cache.isFrozen ? this.compute(key) : cache.as(slot, this.compute, key);
      slot.isKnown = true;
    }
    if (cache.asking) slot.serves(cache.asking);
    return slot.value as Value;
  }

  /** Lets go of an answer that still holds. Only a frozen cache can: its dependents would be lost. */
  release(key: string): void {
    if (!this.cache.isFrozen) return;
    // A map's discarded tables go on holding their entries until the next full collection.
    this.slots.get(key)?.empty();
    this.slots.delete(key);
  }

  peek(key: string): Slot<Value> | undefined {
    const slot = this.slots.get(key);
    return slot?.isKnown ? slot : undefined;
  }

  /** Drops an answer and all that depend on it, adding each to `dropped`. */
  drop(key: string, dropped: Set<Slot>): void {
    const pending: (Slot | undefined)[] = [this.peek(key)];
    for (let slot = pending.pop(); slot; slot = pending.pop()) {
      if (!slot.isKnown) continue;
      dropped.add(slot);
      for (const dependent of slot.empty()) pending.push(dependent);
    }
  }
}
