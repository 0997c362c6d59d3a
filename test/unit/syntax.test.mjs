import fc from 'fast-check';
import JSON5 from 'json5';
import { describe, expect, test } from 'vitest';
import { parse as parseYaml, stringify as toYaml } from 'yaml';
import { valueAt } from '../../server/src/base/values';
import { Document } from '../../server/src/syntax/document';
import { applyEdits } from '../../server/src/syntax/edit';

const key = fc.constantFrom('id', 'effect', 'rules', 'a b', 'é', 'x:y', 'on');
const scalar = fc.oneof(
  fc.constantFrom('allow', 'a "b"', "it's", '**/.env', 'x: y', '#no', '', '12', '😀'),
  fc.integer(),
  fc.boolean(),
  fc.constant(null),
);
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    scalar,
    fc.array(tie('value'), { maxLength: 3 }),
    fc.dictionary(key, tie('value'), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const root = fc.dictionary(key, value, { minKeys: 1, noNullPrototype: true });

const WRITERS = [
  ['json', (data) => JSON.stringify(data)],
  ['json', (data) => JSON.stringify(data, null, '\t').replaceAll('\n', '\r\n')],
  ['jsonc', (data) => `// kept\n${JSON.stringify(data, null, 2).replace(/,\n/g, ', // note\n')}`],
  ['json5', (data) => `// kept\n${JSON5.stringify(data, null, 2)}`],
  ['yaml', (data) => `# kept\n${toYaml(data, { aliasDuplicateObjects: false })}`],
  [
    'yaml',
    (data) => `# kept\n${toYaml(data, { aliasDuplicateObjects: false, indentSeq: false })}`.replaceAll('\n', '\r\n'),
  ],
  ['yaml', (data) => `# kept\n${toYaml(data, { aliasDuplicateObjects: false, collectionStyle: 'flow' })}`],
];
const written = fc
  .tuple(root, fc.constantFrom(...WRITERS))
  .map(([data, [syntax, write]]) => ({ data, document: new Document('/f', write(data), syntax) }));

const pathsOf = (data, path = []) => [
  path,
  ...(typeof data === 'object' && data
    ? Object.entries(data).flatMap(([name, item]) =>
        pathsOf(item, [...path, Array.isArray(data) ? Number(name) : name]),
      )
    : []),
];

describe('in every syntax', () => {
  test('a file reads as its value, and each scalar is found where it stands', () => {
    fc.assert(
      fc.property(written, ({ data, document }) => {
        expect(document.errors).toEqual([]);
        expect(document.value).toEqual(data);
        for (const path of pathsOf(data).filter((each) => typeof valueAt(data, each) === 'number')) {
          const { start, end } = document.span({ path });
          expect(document.text.slice(start, end)).toBe(String(valueAt(data, path)));
          expect(document.hit(start + 1).path).toEqual(path);
        }
      }),
    );
  });

  test('an edit changes the value as asked and keeps the comments', () => {
    fc.assert(
      fc.property(
        written,
        fc.nat(),
        fc.constantFrom('set', 'add', 'remove', 'rename'),
        value,
        ({ data, document }, pick, kind, item) => {
          const paths = pathsOf(data).slice(1);
          const path = paths[pick % paths.length];
          const expected = structuredClone(data);
          const [holder, last] = [valueAt(expected, path.slice(0, -1)), path.at(-1)];
          const at = { file: '/f', path };
          let edit = { op: 'set', at, value: item };
          if (kind === 'set') holder[last] = item;
          else if (kind === 'add' && Array.isArray(holder))
            edit = { op: 'append', at: { ...at, path: path.slice(0, -1) }, value: holder[holder.push(item) - 1] };
          else if (kind === 'add')
            edit = {
              op: 'set',
              at: { ...at, path: [...path.slice(0, -1), 'new', 'inner'] },
              value: (holder.new = { inner: item }).inner,
            };
          else if (Array.isArray(holder)) edit = holder.splice(last, 1) && { op: 'remove', at };
          else {
            if (kind === 'rename') holder.other = holder[last];
            delete holder[last];
            edit = kind === 'rename' ? { op: 'rename', at, key: 'other' } : { op: 'remove', at };
          }
          const edited = new Document('/f', applyEdits(document, [edit]).text, document.syntax);
          expect(edited.errors, edited.text).toEqual([]);
          expect(edited.value, edited.text).toEqual(expected);
          expect(edited.text.includes('kept')).toBe(document.text.includes('kept'));
        },
      ),
      { numRuns: fc.readConfigureGlobal().numRuns * 5 },
    );
  });

  test('reading only what was typed gives what reading it all does', () => {
    const keystroke = fc.tuple(
      fc.nat(),
      fc.nat(2),
      fc.constantFrom(
        '',
        'x',
        '"',
        "'",
        ',',
        '{',
        '}',
        '[',
        ']',
        ':',
        ' ',
        '\n',
        '- ',
        '#',
        '/*',
        '//',
        '1',
        '*a',
        '"id": 1,',
      ),
    );
    const outline = (document) => pathsOf(document.value).map((path) => document.extent(path));
    fc.assert(
      fc.property(written, fc.array(keystroke, { minLength: 1, maxLength: 5 }), ({ document: first }, keystrokes) => {
        keystrokes.reduce((previous, [where, deleted, typed]) => {
          const at = where % (previous.text.length + 1);
          const text = previous.text.slice(0, at) + typed + previous.text.slice(at + deleted);
          const [partly, wholly] = [
            new Document('/f', text, first.syntax, previous),
            new Document('/f', text, first.syntax),
          ];
          const facts = (document) => [
            document.value,
            new Set(document.errors.map(({ span }) => span.start)),
            document.duplicates.length,
            outline(document),
          ];
          expect(facts(partly), text).toEqual(facts(wholly));
          return partly;
        }, first);
      }),
      { numRuns: fc.readConfigureGlobal().numRuns * 5 },
    );
  });
});

test.each([
  ['json', '{"rules": [{"id": "a"}, {"id": "b"}]}'],
  ['json5', "{rules: [{id: 'a'}, {id: 'b'}]}"],
  ['yaml', 'rules:\n  - id: a\n  - id: b\n'],
])('an edit of %s leaves the other items the same objects', (syntax, text) => {
  const first = new Document('/f', text, syntax);
  const second = new Document('/f', text.replace('b', 'bc'), syntax, first);
  const third = new Document('/f', text.replace('b', 'bcd'), syntax, second);
  expect(third.value.rules[1].id).toBe('bcd');
  expect(third.value.rules[0]).toBe(second.value.rules[0]);
});

test("JSON5's own spellings read as its reference parser reads them", () => {
  const text =
    "/* a */ { $k_1: 'it\\'s \\x41\\\n b', \"q\": [+1, .5, 5., 0xFF, -Infinity,], null: null, // c\n é: '\"', }";
  expect(new Document('/f', text, 'json5').value).toEqual(JSON5.parse(text));
});

test('YAML anchors and merges are followed', () => {
  const text = 'base: &base { effect: deny, roles: [a] }\nrule:\n  <<: *base\n  effect: ask\n';
  expect(new Document('/f', text, 'yaml').value).toEqual(parseYaml(text, { merge: true }));
});

test.each(['json', 'json5', 'yaml', 'jsonl'])(
  'in %s a key given twice is seen, and __proto__ is only a key',
  (syntax) => {
    const document = new Document('/f', '{"a": "x\\": y", "__proto__": {"b": 1}, "a": 2}', syntax);
    const [data] = [document.value].flat();
    expect(document.duplicates.map((each) => each.key)).toEqual(['a']);
    expect([data.a, data.b, Object.keys(data)]).toEqual([2, undefined, ['a', '__proto__']]);
  },
);

test.each([
  ['json', '{"a": "high|low", "b": {"c": '],
  ['json5', "{a: 'high|low', b: {c: 'unfini"],
  ['yaml', 'a: high|low\nb: {c: \n'],
])('half-typed %s keeps what is there', (syntax, text) => {
  const document = new Document('/f', text, syntax);
  expect(document.errors.length).toBeGreaterThan(0);
  expect(document.value.a).toBe('high|low');
});
