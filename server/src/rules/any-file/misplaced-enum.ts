import { member, valueAt } from '../../base/values';
import { quote } from '../../base/words';
import { answer, badAndGood, decisionFile } from '../examples';
import { choices, reportFaults } from '../faults';
import type { Rule } from '../rule';

export const misplacedEnum: Rule = {
  id: 'misplaced-enum',
  severity: 'error',
  summary: "Another field's value, such as `novelty: policy_changed`.",
  explanation:
    'Novelty, constraint shift, availability and authorization are separate signals. A value filed under the wrong one is lost to both.',
  examples: () =>
    badAndGood<object>(
      (fields) => decisionFile(answer(fields)),
      { novelty: '«policy_changed»' },
      { novelty: 'unknown', constraint_shift: 'policy_changed' },
    ),
  faults(report, subject) {
    reportFaults('misplaced-enum', report, subject, ({ path, value, allowed, field }, at) => {
      const holder = path.slice(0, -1);
      const canMove =
        allowed.includes('unknown') && member(valueAt(subject.document.value, holder), field) !== undefined;
      const move = {
        title: `Move it to ${quote(field)}, and leave "unknown" here`,
        edits: [
          { op: 'set' as const, at: { file: at.file, path: [...holder, field] }, value },
          { op: 'set' as const, at, value: 'unknown' },
        ],
      };
      return [...(canMove ? [move] : []), ...choices(at, allowed)];
    });
  },
};
