import { badAndGood } from '../examples';
import type { Rule } from '../rule';
import { contractsFile, flowFile } from './examples';

export const contractViolation: Rule = {
  id: 'contract-violation',
  severity: 'error',
  summary: 'A payload, example or recorded envelope that does not fit its contract.',
  explanation:
    "A key that another step supplies through `_from` counts as present. Where there is no contract, a payload is held against its binding's `inputSchema`.",
  examples: () =>
    badAndGood(
      (depth) => ({
        ...flowFile(`id: usage, uri: "sys://host/disk/query/usage", payload: { depth: ${depth} }`),
        ...contractsFile({ effect: 'query', inp: { depth: 'int' } }),
      }),
      '«two»',
      '2',
    ),
};
