import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { valueAt } from '../../server/src/base/values';
import { Document } from '../../server/src/syntax/document';
import { applyEdits } from '../../server/src/syntax/edit';
import { pathsOf } from '../support/plain-edits.mjs';
import { notesIn, spell, spelling } from '../support/spellings.mjs';
import { calls, layout, spellRules, spellToml, table } from '../support/statement-spellings.mjs';

const word = fc.constantFrom('agent', 'lead', "it's", '#no');
const record = (item) => fc.dictionary(fc.constantFrom('a', 'b', 'c', 'd e'), item, { noNullPrototype: true });
const item = fc.oneof(word, word, fc.array(word, { maxLength: 2 }), record(word));
const holder = fc.oneof(fc.array(item, { minLength: 3, maxLength: 6 }), record(item));
const data = fc.tuple(holder, holder).map(([one, two]) => ({ one, two, three: [two, one, two] }));

const texts = {
  'JSON and YAML': fc.tuple(data, spelling).map(([value, style]) => [spell(value, style), style.syntax]),
  TOML: fc.tuple(fc.oneof(table, data), layout).map(([value, style]) => [spellToml(value, style), 'toml']),
  Starlark: fc
    .tuple(fc.array(calls, { minLength: 2, maxLength: 3 }), layout)
    .map(([lists, style]) => [spellRules(lists.flat(), style), 'starlark']),
};

const fates = fc.infiniteStream(fc.constantFrom([], ['remove'], ['remove'], ['set'], ['set', 'insert', 'insert']));

/** Edits of one list or map from its end to its start, as a policy is tightened. */
function editsUp({ value }, pick, fateOfEach) {
  const holders = [[], ...pathsOf(value)].filter((path) => valueAt(value, path) instanceof Object);
  const long = holders.filter((path) => Object.keys(valueAt(value, path)).length > 2);
  const path = long[pick % long.length] ?? [];
  const members = valueAt(value, path);
  let count = 0;
  return Object.keys(members)
    .reverse()
    .flatMap((key) => {
      const at = { file: '/f', path: [...path, Array.isArray(members) ? Number(key) : key] };
      const isListedText = Array.isArray(members) && typeof members[key] === 'string';
      const ops = fateOfEach.next().value.filter((op) => op === 'remove' || isListedText);
      return ops.map((op) => ({ op, at, value: `new ${count++}` }));
    });
}

test.each(Object.keys(texts))('many edits of %s come to the same as one after another', (name) => {
  fc.assert(
    fc.property(texts[name], fc.nat(), fates, ([{ text, owners }, syntax], pick, fateOfEach) => {
      const document = new Document('/f', text, syntax);
      const edits = editsUp(document, pick, fateOfEach);
      const apart = edits.reduce((edited, edit) => applyEdits(edited, [edit]), document);
      const together = applyEdits(document, edits);
      const story = `${JSON.stringify(edits)}\n${text}\n----\n${together.text}`;
      expect(together.errors, story).toEqual(apart.errors);
      expect(together.value, story).toEqual(apart.value);
      const isRemoved = (owner) =>
        edits.some(({ op, at }) => op === 'remove' && at.path.every((step, index) => owner[index] === step));
      const kept = [...owners].filter(([, owner]) => !isRemoved(owner)).map(([note]) => note);
      expect(notesIn(together.text), story).toEqual(expect.arrayContaining(kept));
    }),
    { numRuns: fc.readConfigureGlobal().numRuns * 4 },
  );
});

test('a long list is not read again for each item that is removed', () => {
  const items = Array.from({ length: 200 }, (_, index) => `rule ${index}`);
  const document = new Document('/f', JSON.stringify({ allow: items }, null, 2), 'json');
  const removals = items.map((_, index) => ({ op: 'remove', at: document.place('allow', index) })).slice(1);
  const readings = vi.spyOn(Document.prototype, 'withText');
  expect(applyEdits(document, removals.reverse()).text).toBe(JSON.stringify({ allow: ['rule 0'] }, null, 2));
  expect(readings).toHaveBeenCalledTimes(2);
  readings.mockRestore();
});
