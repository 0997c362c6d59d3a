import { alternatives, isGlob, nameGlob, pathGlob } from './glob';

/** Walks two lists of segments, remembering dead ends so that many `**` stay cheap. */
function relate(step: (i: number, j: number, next: (i: number, j: number) => boolean) => boolean): boolean {
  const tried = new Set<string>();
  const next = (i: number, j: number): boolean => {
    const key = `${i} ${j}`;
    if (tried.has(key)) return false;
    tried.add(key);
    return step(i, j, next);
  };
  return next(0, 0);
}

const segmentsOf = (pattern: string) =>
  pattern.split('/').flatMap((name, i, all) => (name === '**' && i === all.length - 1 ? ['**', '*'] : [name]));

/** True only where it is certain that `outer` matches every name that `inner` does. */
export function nameCovers(outer: string, inner: string): boolean {
  if (outer === inner) return true;
  // A star of `inner` is safe to read as a character only if nothing but a star of `outer` can take it.
  return (!isGlob(inner) || !/[?[{]/.test(outer + inner)) && nameGlob(outer)(inner);
}

/** True only where it is certain that `outer` matches every path that `inner` does. */
export function pathCovers(outer: string, inner: string): boolean {
  if (!isGlob(inner)) return pathGlob(outer)(inner);
  return alternatives(inner)
    .map(segmentsOf)
    .every((narrow) =>
      alternatives(outer)
        .map(segmentsOf)
        .some((wide) =>
          relate((i, j, next) => {
            const [a, b] = [wide[i], narrow[j]];
            if (a === '**') return next(i + 1, j) || (b !== undefined && next(i, j + 1));
            if (a === undefined || b === undefined) return a === b;
            return b !== '**' && nameCovers(a, b) && next(i + 1, j + 1);
          }),
        ),
    );
}

function namesMayOverlap(a: string, b: string): boolean {
  if (!isGlob(a)) return nameGlob(b)(a);
  if (!isGlob(b)) return nameGlob(a)(b);
  const [startA = '', startB = ''] = [a, b].map((name) => /^[^*?[\\]*/.exec(name)?.[0]);
  const [endA = '', endB = ''] = [a, b].map((name) => name.split(/[*?\]\\]/).at(-1));
  return (startA.startsWith(startB) || startB.startsWith(startA)) && (endA.endsWith(endB) || endB.endsWith(endA));
}

/** False only where it is certain that no path matches both. */
export function pathsMayOverlap(first: string, second: string): boolean {
  const others = alternatives(second).map(segmentsOf);
  return alternatives(first)
    .map(segmentsOf)
    .some((left) =>
      others.some((right) =>
        relate((i, j, next) => {
          const [a, b] = [left[i], right[j]];
          if (a === '**' || b === '**')
            return (a !== undefined && next(i + 1, j)) || (b !== undefined && next(i, j + 1));
          if (a === undefined || b === undefined) return a === b;
          return namesMayOverlap(a, b) && next(i + 1, j + 1);
        }),
      ),
    );
}
