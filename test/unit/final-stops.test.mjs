import fc from 'fast-check';
import { expect, test } from 'vitest';
import { starPattern } from '../../server/src/patterns/globs';
import { holds, some, textIs } from '../../server/src/policy/conditions';
import { evaluate } from '../../server/src/policy/evaluate';
import { NO_PART } from '../../server/src/policy/facts';
import { each, first, overrulable, RANK, rule, rulesOf, strictest } from '../../server/src/policy/tree';

const wordOf = (letters) => fc.string({ unit: fc.constantFrom(...letters), minLength: 1, maxLength: 2 });
const ofPart = wordOf('ab*').map((glob) => textIs('run', starPattern(glob)));

function nodesWith(condition, ...others) {
  const guard = fc.oneof(fc.constant(true), condition);
  const leaf = fc.record({ verdict: fc.constantFrom('allow', 'ask', 'deny'), when: condition }).map(rule);
  return fc.letrec((tie) => ({
    node: fc.oneof({ maxDepth: 3 }, leaf, tie('group'), ...others),
    group: fc
      .tuple(fc.constantFrom(first, strictest), fc.array(tie('node'), { minLength: 2, maxLength: 4 }), guard)
      .map(([group, nodes, when]) => group(nodes, when)),
  })).group;
}

const trees = nodesWith(
  ofPart.map(some),
  nodesWith(ofPart).map((node) => each(node)),
);

test('a stop that nothing can overrule stops every call that it matches', () => {
  const texts = fc.array(wordOf('ab'), { minLength: 1, maxLength: 3 });
  let stopped = 0;
  fc.assert(
    fc.property(trees, texts, fc.constantFrom('ask', 'allow'), (tree, lines, level) => {
      const parts = lines.map((text) => ({ kind: 'run', text }));
      const facts = { tool: 'x', principal: '', role: '', arguments: {}, parts };
      const doubtful = overrulable(tree, level);
      const finals = rulesOf(tree).filter(
        ({ rule: stop }) => RANK[stop.verdict] < RANK[level] && !doubtful.includes(stop),
      );
      if (!finals.some(({ when }) => holds(when, facts, NO_PART))) return;
      stopped++;
      expect(RANK[evaluate(tree, facts).decision.rule.verdict]).toBeLessThan(RANK[level]);
    }),
    { numRuns: fc.readConfigureGlobal().numRuns * 5 },
  );
  expect(stopped).toBeGreaterThan(0);
});
