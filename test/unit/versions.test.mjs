import { setImmediate } from 'node:timers/promises';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { expect, test } from 'vitest';
import { Document } from '../../server/src/syntax/document';

setFlagsFromString('--expose-gc');
const collectGarbage = runInNewContext('gc');

test.each([
  ['json', (id) => `{ "rules": [{ "id": "${id}" }, { "id": "other" }] }`],
  ['yaml', (id) => `rules:\n  - id: ${id}\n  - id: other\n`],
  ['toml', (id) => `[[rule]]\nid = "${id}"\n\n[[rule]]\nid = "other"\n`],
  ['starlark', (id) => `prefix_rule(pattern = ["${id}"])\nprefix_rule(pattern = ["other"])\n`],
])('a %s file that is typed in lets go of its earlier versions', async (syntax, textWith) => {
  let document = new Document('/f', textWith('a'), syntax).withText(textWith('ab'));
  const earlier = new WeakRef(document.root.node);
  for (const id of ['abc', 'abcd', 'abcde']) document = document.withText(textWith(id));
  // A weak reference holds its target until the end of the turn.
  await setImmediate();
  collectGarbage();
  expect(earlier.deref()).toBeUndefined();
  expect(JSON.stringify(document.value)).toContain('abcde');
});
