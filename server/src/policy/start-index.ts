import { byIdentity } from '../base/memo';
import { countWhile, mergedAscending } from '../base/search';
import type { Condition, TextTest } from './conditions';

/** How a text of some kind starts. */
export interface Start {
  kind: string;
  text: string;
}

export const startsOfTest = ({ kind, pattern }: Pick<TextTest, 'kind' | 'pattern'>): Start[] =>
  pattern.ignoresCase ? [{ kind, text: '' }] : pattern.starts.map((text) => ({ kind, text }));

function findStarts(condition: Condition): Start[] | undefined {
  if (typeof condition === 'boolean') return condition ? undefined : [];
  if (condition.is === 'text' || condition.is === 'reading') return startsOfTest(condition);
  if (condition.is === 'some') return findStarts(condition.of);
  if (condition.is === 'any') {
    const lists = condition.of.map(findStarts);
    return lists.every((list) => list !== undefined) ? lists.flat() : undefined;
  }
  for (const inner of condition.is === 'all' ? condition.of : []) {
    const starts = findStarts(inner);
    if (starts) return starts;
  }
  return undefined;
}

/** A node's condition holds only for a call with a text or reading that has one of these starts. Nothing if it may hold for any. */
export const startsNeededBy = byIdentity(({ when }: { when: Condition }) => findStarts(when));

type Positions = readonly number[];

/** The starts of one kind of text, each with the positions of the items that have it. */
class Shelf {
  private readonly positions = new Map<string, number[]>();
  private readonly lengths = new Set<number>();
  private sorted: string[] | undefined;

  add(start: string, position: number): void {
    const known = this.positions.get(start);
    if (!known) this.positions.set(start, [position]);
    else if (known.at(-1) !== position) known.push(position);
    this.lengths.add(start.length);
  }

  /** Adds to `found` the starts with which a text starts. */
  leadingTo(text: string, found: Positions[]): void {
    for (const length of this.lengths) {
      const positions = length <= text.length && this.positions.get(text.slice(0, length));
      if (positions) found.push(positions);
    }
  }

  /** Adds to `found` the longer starts that start with a text. */
  following(text: string, found: Positions[]): void {
    const sorted = (this.sorted ??= [...this.positions.keys()].sort());
    const from = countWhile(sorted.length, (index) => (sorted[index] ?? '') <= text);
    for (let index = from, start; (start = sorted[index])?.startsWith(text); index++)
      found.push(this.positions.get(start) ?? []);
  }
}

/** Finds the few rules among thousands whose patterns start as a text does. */
export class StartIndex<Item> {
  private readonly shelves = new Map<string, Shelf>();
  private readonly unlimited: number[] = [];

  /** An item with no list of starts is always found. */
  constructor(
    private readonly items: readonly Item[],
    startsOf: (item: Item) => readonly Start[] | undefined,
  ) {
    items.forEach((item, position) => {
      const starts = startsOf(item);
      if (!starts) this.unlimited.push(position);
      for (const { kind, text } of starts ?? []) {
        let shelf = this.shelves.get(kind);
        if (!shelf) this.shelves.set(kind, (shelf = new Shelf()));
        shelf.add(text, position);
      }
    });
  }

  private itemsAt(found: readonly Positions[]): Item[] {
    return mergedAscending(found).map((position) => this.items[position] as Item);
  }

  /** In order, the items that may match one of these whole texts. */
  matching(texts: readonly Start[]): Item[] {
    const found: Positions[] = [this.unlimited];
    for (const { kind, text } of texts) this.shelves.get(kind)?.leadingTo(text, found);
    return this.itemsAt(found);
  }

  /** In order, the items that may match some text with one of these starts. */
  meeting(starts: readonly Start[]): Item[] {
    const found: Positions[] = [this.unlimited];
    for (const { kind, text } of starts) {
      this.shelves.get(kind)?.leadingTo(text, found);
      this.shelves.get(kind)?.following(text, found);
    }
    return this.itemsAt(found);
  }
}
