export function once<Value>(compute: () => Value): () => Value {
  let kept: { value: Value } | undefined;
  return () => (kept ??= { value: compute() }).value;
}

interface Level<Value> {
  next?: WeakMap<object, Level<Value>>;
  kept?: { value: Value };
}

/**
 * Caches by the identity of the arguments. An edit keeps every untouched part of a parsed file the same object,
 * so work that is cached on those parts survives a keystroke.
 */
export function byIdentity<Keys extends object[], Value>(compute: (...keys: Keys) => Value): (...keys: Keys) => Value {
  const root: Level<Value> = {};
  return (...keys) => {
    let level = root;
    for (const key of keys) {
      const next = (level.next ??= new WeakMap());
      let found = next.get(key);
      if (!found) next.set(key, (found = {}));
      level = found;
    }
    return (level.kept ??= { value: compute(...keys) }).value;
  };
}

const MOST_TEXTS_KEPT = 20_000;
const MOST_CHARACTERS_KEPT = 4_000_000;

/** Caches by text, and starts afresh when full so that a long-lived server stays small. */
export function byText<Value>(compute: (text: string) => Value): (text: string) => Value {
  const kept = new Map<string, Value>();
  let characters = 0;
  return (text) => {
    const found = kept.get(text);
    if (found !== undefined || kept.has(text)) return found as Value;
    if (kept.size >= MOST_TEXTS_KEPT || characters > MOST_CHARACTERS_KEPT) {
      kept.clear();
      characters = 0;
    }
    const value = compute(text);
    kept.set(text, value);
    characters += text.length;
    return value;
  };
}
