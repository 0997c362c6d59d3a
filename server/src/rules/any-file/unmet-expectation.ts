import { answer, badAndGood, decisionFile } from '../examples';
import type { Rule } from '../rule';

export const unmetExpectation: Rule = {
  id: 'unmet-expectation',
  severity: 'error',
  summary: 'A file under `expect` that does not break its rule.',
  explanation: 'A fixture that is bad on purpose tests nothing once it has become good.',
  examples: () =>
    badAndGood(
      (competence) => ({
        ...decisionFile(answer({ competence })),
        'gatelens.json': { expect: [{ rule: 'hybrid-enum', files: '*.decision.json' }] },
      }),
      'high',
      'high/low',
    ),
};
