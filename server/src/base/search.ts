/** How many of the first `count` positions pass a test that holds up to some point and never after. */
export function countWhile(count: number, passes: (position: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

function merged(one: readonly number[], other: readonly number[]): readonly number[] {
  if (one.length === 0) return other;
  if (other.length === 0) return one;
  const both: number[] = [];
  let next = 0;
  for (const number of one) {
    for (; next < other.length && (other[next] as number) <= number; next++)
      if (other[next] !== number) both.push(other[next] as number);
    both.push(number);
  }
  while (next < other.length) both.push(other[next++] as number);
  return both;
}

/** All the numbers of some ascending lists, once each and ascending. */
export function mergedAscending(lists: readonly (readonly number[])[], from = 0, to = lists.length): readonly number[] {
  if (to - from <= 1) return lists[from] ?? [];
  const middle = (from + to) >>> 1;
  return merged(mergedAscending(lists, from, middle), mergedAscending(lists, middle, to));
}
