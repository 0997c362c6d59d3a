import { badAndGood, policyFile } from '../examples';
import { choices, reportFaults } from '../faults';
import type { Rule } from '../rule';

export const schemaViolation: Rule = {
  id: 'schema-violation',
  severity: 'error',
  summary: "Any other breach of the format's schema.",
  explanation:
    'A required key is missing, or a value has the wrong type or is out of range. A policy with such a fault allows nothing.',
  examples: () =>
    badAndGood(
      (capabilities) => policyFile([`id: refunds, effect: deny, capabilities: ${capabilities}`]),
      '«refund»',
      '[refund]',
    ),
  faults: (report, subject) =>
    reportFaults('schema-violation', report, subject, ({ meant }, at) =>
      choices(at, meant === undefined ? [] : [meant]),
    ),
};
