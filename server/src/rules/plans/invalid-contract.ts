import { badAndGood } from '../examples';
import type { Rule } from '../rule';
import { contractsFile } from './examples';

export const invalidContract: Rule = {
  id: 'invalid-contract',
  severity: 'error',
  summary: 'A contract that breaks the conformance rules of its format.',
  explanation:
    'An effect that contradicts the key, a reversible route with no inverse, an unknown type, or a wire that cannot carry its value. An error class that urirun lacks is a warning.',
  examples: () => badAndGood((type) => contractsFile({ effect: 'query', inp: { path: type } }), '«string»', 'str'),
};
