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
