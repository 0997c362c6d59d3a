import { badAndGood, policyFile } from '../examples';
import type { Rule } from '../rule';

export const allowEverything: Rule = {
  id: 'allow-everything',
  severity: 'warning',
  summary: 'A wildcard allow with nothing denied, or a list whose emptiness means that.',
  explanation:
    'Every tool passes, those that are added later included. In OpenClaw an empty `allow` list permits everything.',
  examples: () =>
    badAndGood((glob) => policyFile([`id: tools, effect: allow, capabilities: ["${glob}"]`]), '«*»', 'read_*'),
};
