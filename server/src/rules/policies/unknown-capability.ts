import { badAndGood, CATALOG, catalogFile, policyFile, tool } from '../examples';
import type { Rule } from '../rule';

export const unknownCapability: Rule = {
  id: 'unknown-capability',
  severity: 'error',
  summary: 'A capability or tool name that nothing defines.',
  explanation:
    'A misspelt name in a deny denies nothing, so a Gatelens policy that has one allows nothing until it is mended.',
  examples: () =>
    badAndGood(
      (name) => ({
        ...policyFile([`id: keep, effect: deny, capabilities: [${name}]`], CATALOG),
        ...catalogFile(tool('close_ticket')),
      }),
      '«close_tiket»',
      'close_ticket',
    ),
};
