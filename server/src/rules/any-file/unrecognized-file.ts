import { policyFile } from '../examples';
import type { Rule } from '../rule';

export const unrecognizedFile: Rule = {
  id: 'unrecognized-file',
  severity: 'warning',
  summary: 'A file named on the command line that is no known format.',
  explanation: 'Nothing in it was checked. Files that are only met in a folder are passed over in silence.',
  examples: () => ({
    bad: { 'notes.json': { todo: 'write a policy' } },
    good: policyFile(['id: read, effect: allow, capabilities: [read_ticket]']),
  }),
};
