import { CATALOG, catalogFile, policyFile, tool } from '../examples';
import type { Rule } from '../rule';

export const unboundResource: Rule = {
  id: 'unbound-resource',
  severity: 'warning',
  summary: 'A rule with `resources` covers a tool that has no resource template.',
  explanation:
    'With no template, the rule judges whatever resource the caller claims, and the arguments can say something else. Give the tool a `resource` in the catalog or under `tools` in the policy.',
  examples: () => ({
    bad: {
      ...policyFile(['id: close, effect: allow, capabilities: [close_ticket], «resources»: [tickets/eu-*]'], CATALOG),
      ...catalogFile(tool('close_ticket')),
    },
    good: {
      ...policyFile(['id: close, effect: allow, capabilities: [close_ticket], resources: [tickets/eu-*]'], CATALOG),
      ...catalogFile(tool('close_ticket', { resource: 'tickets/{id}' })),
    },
  }),
};
