import type { Rule } from '../rule';

export const ruleFailed: Rule = {
  id: 'rule-failed',
  severity: 'error',
  summary: 'A rule that could not finish on this file.',
  explanation:
    'What was not checked never counts as clean. The other rules still ran. This is a fault in Gatelens: please report it with the file.',
};
