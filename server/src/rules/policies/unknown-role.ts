import { badAndGood, policyFile } from '../examples';
import type { Rule } from '../rule';

export const unknownRole: Rule = {
  id: 'unknown-role',
  severity: 'error',
  summary: 'A role or agent that nothing defines.',
  explanation: 'A rule for a misspelt role binds nobody.',
  examples: () =>
    badAndGood(
      (role) =>
        policyFile(
          [`id: no-refunds, effect: deny, roles: [${role}], capabilities: [refund]`],
          'roles: { trainee: {} }\n',
        ),
      '«trainees»',
      'trainee',
    ),
};
