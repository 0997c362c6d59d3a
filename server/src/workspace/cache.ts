interface Slot {
  value: unknown;
  /** The keys whose values were computed from this one. */
  dependents?: Set<string>;
}

/** Remembers answers and what each was computed from, so that a change drops exactly what depended on it. */
export class Cache {
  private readonly slots = new Map<string, Slot>();
  private asking: string | undefined;

  get<Value>(key: string, compute: () => Value): Value {
    let slot = this.slots.get(key);
    if (!slot) this.slots.set(key, (slot = { value: this.as(key, compute) }));
    if (this.asking !== undefined) (slot.dependents ??= new Set()).add(this.asking);
    return slot.value as Value;
  }

  /** Runs `compute` without making the current answer depend on what it reads. */
  untracked<Value>(compute: () => Value): Value {
    return this.as(undefined, compute);
  }

  peek(key: string): { value: unknown } | undefined {
    return this.slots.get(key);
  }

  /** Drops a key and all that depends on it, adding each to `dropped`. */
  drop(key: string, dropped: Set<string>): void {
    const pending = [key];
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      const slot = this.slots.get(next);
      if (!slot) continue;
      this.slots.delete(next);
      dropped.add(next);
      for (const dependent of slot.dependents ?? []) pending.push(dependent);
    }
  }

  private as<Value>(key: string | undefined, compute: () => Value): Value {
    const outer = this.asking;
    this.asking = key;
    try {
      return compute();
    } finally {
      this.asking = outer;
    }
  }
}
