import { LIMITS } from '../../base/limits';
import { badAndGood } from '../examples';
import type { Rule } from '../rule';

const nested = (depth: number) =>
  `{ "policy_version": "p1", "rules": [], "tools": { "a": { "inputSchema": { "default": ${'['.repeat(depth)}${']'.repeat(depth)} } } } }`;

export const inputTooLarge: Rule = {
  id: 'input-too-large',
  severity: 'error',
  summary: 'Input past a limit of size, depth or alias expansion.',
  explanation:
    'The file was not checked, and as a policy it allows nothing. The limits are far above what real files need.',
  examples: () => badAndGood((depth) => ({ 'deep.policy.json': nested(depth) }), LIMITS.depth, 1),
  file(report, { document: { tooLarge, file } }) {
    if (tooLarge)
      report({
        at: { file, path: [], span: tooLarge.span },
        message: `${tooLarge.message} Gatelens does not check such a file.`,
      });
  },
};
