import { badAndGood } from '../examples';
import type { Rule } from '../rule';

export const dependencyCycle: Rule = {
  id: 'dependency-cycle',
  severity: 'error',
  summary: 'Roles or plan steps in a circle.',
  explanation: 'Roles that inherit each other all get the same rules, and steps that wait for each other never start.',
  examples: () =>
    badAndGood(
      (parents) => ({
        'desk.policy.yaml': `policy_version: p1\nroles:\n  lead: { inherits: [agent] }\n  agent: { inherits: [${parents}] }\nrules: []\n`,
      }),
      '«lead»',
      '',
    ),
};
