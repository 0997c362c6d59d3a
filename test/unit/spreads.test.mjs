import { expect, test } from 'vitest';
import { withSharedShapes } from '../../tools/spreads.mjs';

const valueOf = (code) => new Function(`return ${code}`)();

test.each([
  '({ ...{ b: 1, a: 2 }, b: 3, c: { ...[7], ...{ d: 4 } } })',
  `({ ...JSON.parse('{ "__proto__": { "isAdmin": true } }'), own: 1 })`,
  '(({ a, ...rest }) => ({ ...rest, text: "{ ...a, b }" }))({ a: 1, b: 2 })',
])('the build leaves the meaning of %s as it is', (code) => {
  const built = withSharedShapes(code);
  expect(built).toContain('...null,');
  expect(JSON.stringify(valueOf(built))).toBe(JSON.stringify(valueOf(code)));
  expect(Object.getPrototypeOf(valueOf(built))).toBe(Object.prototype);
});
