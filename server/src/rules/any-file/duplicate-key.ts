import { quote } from '../../base/words';
import { badAndGood, policyFile } from '../examples';
import type { Rule } from '../rule';

export const duplicateKey: Rule = {
  id: 'duplicate-key',
  severity: 'error',
  summary: 'A key given twice, where one value silently wins.',
  explanation:
    'Most parsers keep the last value and some the first, so a reviewer and the runtime can read different files.',
  examples: () =>
    badAndGood(
      (effect) => policyFile([`id: refunds, ${effect}, capabilities: [refund]`]),
      'effect: deny, «effect»: allow',
      'effect: deny',
    ),
  file(report, { document }) {
    const { file } = document;
    for (const { key, first, second } of document.duplicates) {
      report({
        at: { file, path: [], span: second },
        message: `${quote(key)} is given twice, and this value silently replaces the first. Keep one.`,
        matches: [key],
        related: [{ at: { file, path: [], span: first }, message: `The first ${quote(key)}` }],
        fixes() {
          const hit = document.hit(second.start + 1);
          // Removal by path takes the last of the name, so it is right only for that one.
          const isLast = hit && document.span({ path: hit.path, key: true }).start === second.start;
          return isLast
            ? [
                {
                  title: `Remove this ${quote(key)}, keeping the first`,
                  edits: [{ op: 'remove', at: { file, path: hit.path } }],
                },
              ]
            : [];
        },
      });
    }
  },
};
