import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergedAscending } from '../../server/src/base/search';
import { starPattern } from '../../server/src/patterns/globs';
import { all, any, holds, kindIs, not, readingIs, some, textIs, toolIs } from '../../server/src/policy/conditions';
import { evaluate } from '../../server/src/policy/evaluate';
import { StartIndex } from '../../server/src/policy/start-index';
import { first, rule } from '../../server/src/policy/tree';
import { project } from '../support/memory.mjs';

const wordOf = (letters) => fc.string({ unit: fc.constantFrom(...letters), maxLength: 3 });
const kind = fc.constantFrom('run', 'read');
const start = fc.record({ kind, text: wordOf('ab') });

test('an index finds just the items whose starts agree with a text', () => {
  fc.assert(
    fc.property(fc.array(fc.option(fc.array(start), { nil: undefined })), start, (lists, asked) => {
      const index = new StartIndex([...lists.keys()], (position) => lists[position]);
      const having = (agrees) =>
        [...lists.keys()].filter(
          (position) => lists[position]?.some(({ kind, text }) => kind === asked.kind && agrees(text)) ?? true,
        );
      expect(index.matching([asked])).toEqual(having((text) => asked.text.startsWith(text)));
      expect(index.meeting([asked])).toEqual(
        having((text) => asked.text.startsWith(text) || text.startsWith(asked.text)),
      );
    }),
  );
});

test('among many rules, the first that holds still decides', () => {
  const { condition } = fc.letrec((tie) => ({
    condition: fc.oneof(
      { depthSize: 'small' },
      fc.tuple(kind, wordOf('ab*')).map(([name, glob]) => textIs(name, starPattern(glob))),
      fc.tuple(kind, wordOf('ab*')).map(([name, glob]) => readingIs(name, starPattern(glob))),
      fc.tuple(kind, fc.constantFrom('x', 'y')).map(([name, tool]) => all(toolIs(tool), kindIs(name))),
      fc.tuple(tie('condition'), tie('condition')).map(([a, b]) => any(a, b)),
      fc.tuple(tie('condition'), tie('condition')).map(([a, b]) => all(not(a), b)),
    ),
  }));
  const parts = fc.array(
    fc.record({ kind, text: wordOf('abc'), readings: fc.array(wordOf('abc'), { maxLength: 1 }) }),
    { minLength: 1, maxLength: 2 },
  );
  fc.assert(
    fc.property(fc.array(condition, { minLength: 40, maxLength: 60 }), parts, (conditions, given) => {
      const facts = { tool: 'x', principal: '', role: '', arguments: {}, parts: given };
      const rules = conditions.map((when) => rule({ verdict: 'deny', when: some(when), reason: '' }));
      expect(evaluate(first(rules), facts).decision?.rule).toBe(rules.find(({ when }) => holds(when, facts, given[0])));
    }),
  );
});

test('settings that are edited have the findings of settings that are read afresh', () => {
  const rules = ['Bash(git *)', 'Bash(git push *)', 'Bash(python3 *)', 'Read(./a/**)', 'Read(!a/b)', 'Bash(rm)', 7];
  const list = fc.array(fc.constantFrom(...rules), { maxLength: 4 });
  const findings = (folder, permissions) =>
    project({ [`${folder}/.claude/settings.json`]: { permissions } })
      .check()
      .map(({ rule: id, range, message, witness }) => ({ id, range, message, witness }));
  let fresh = 0;
  fc.assert(
    fc.property(fc.record({ allow: list, ask: list, deny: list }), (permissions) => {
      expect(findings('edited', permissions)).toEqual(findings(`fresh${fresh++}`, permissions));
    }),
  );
});

test('ascending lists are united in order, with no number twice', () => {
  const ascending = (numbers) => [...new Set(numbers)].sort((a, b) => a - b);
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(20)).map(ascending)), (lists) => {
      expect(mergedAscending(lists)).toEqual(ascending(lists.flat()));
    }),
  );
});
