import { badAndGood } from '../examples';
import type { Rule } from '../rule';

export const unusedSuppression: Rule = {
  id: 'unused-suppression',
  severity: 'warning',
  summary: 'A suppression that covers nothing.',
  explanation:
    'An `ignore` entry or `gatelens-ignore` comment that outlives its finding would hide the next one. A comment needs a reason, and covers the next line.',
  examples: () =>
    badAndGood(
      (comment) => ({ 'desk.policy.yaml': `policy_version: p1\n${comment}rules: []\n` }),
      '«# gatelens-ignore allow-everything: until the launch»\n',
      '',
    ),
};
