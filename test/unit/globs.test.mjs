import fc from 'fast-check';
import { minimatch } from 'minimatch';
import { expect, test } from 'vitest';
import { nameGlob, pathGlob } from '../../server/src/base/glob';
import { pathCovers, pathsMayOverlap } from '../../server/src/base/glob-relations';

const joined = (...parts) =>
  fc.array(fc.constantFrom(...parts), { minLength: 1, maxLength: 4 }).map((segments) => segments.join('/'));
const glob = joined('a', 'ab', '.b', '*', '**', 'a*', '*b', '?b', '[ab]', '[!a]*', '{a,ab}', 'a*b*');
const path = joined('a', 'b', 'ab', '.b', 'abb');
const MANY = { numRuns: 2000 };

test('a path glob agrees with minimatch where dot names match', () => {
  fc.assert(
    fc.property(glob, path, (pattern, text) => pathGlob(pattern)(text) === minimatch(text, pattern, { dot: true })),
    MANY,
  );
});

test('what is said of two globs holds for every path', () => {
  fc.assert(
    fc.property(glob, glob, path, (outer, inner, text) => {
      const [inOuter, inInner] = [pathGlob(outer)(text), pathGlob(inner)(text)];
      return (
        (!(pathCovers(outer, inner) && inInner) || inOuter) && (!(inOuter && inInner) || pathsMayOverlap(outer, inner))
      );
    }),
    MANY,
  );
});

test('in a name, a star crosses slashes', () => {
  expect([nameGlob('fs*')('fs/read'), pathGlob('fs*')('fs/read')]).toEqual([true, false]);
});

test('a glob that makes a regular expression explode is answered', () => {
  expect(pathGlob(`${'**/*a*a*a*a*a*a*a*a/'.repeat(6)}b`)(`${'a'.repeat(200)}/`.repeat(200) + 'c')).toBe(false);
});
