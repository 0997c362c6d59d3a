import { badAndGood, policyFile } from '../examples';
import type { Rule } from '../rule';

export const duplicateId: Rule = {
  id: 'duplicate-id',
  severity: 'error',
  summary: 'Two rules, tools, agents, steps or decisions of one name.',
  explanation: 'Verdicts, logs and coverage refer to these by name, and a runtime may consult only one of the two.',
  examples: () =>
    badAndGood(
      (id) =>
        policyFile([
          'id: refunds, effect: allow, capabilities: [refund]',
          `id: ${id}, effect: ask, capabilities: [refund]`,
        ]),
      '«refunds»',
      'confirm-refunds',
    ),
};
