import { policyFile } from '../examples';
import type { Rule } from '../rule';

export const shadowedRule: Rule = {
  id: 'shadowed-rule',
  severity: 'warning',
  summary: 'An allow that can never take effect.',
  explanation:
    'A deny, a profile or an earlier entry covers all that it allows, so the file says something that is not so. In a Gatelens policy an ask shadows nothing.',
  examples: () => ({
    bad: policyFile([
      'id: «refunds», effect: allow, capabilities: [refund]',
      'id: no-refunds, effect: deny, capabilities: [refund]',
    ]),
    good: policyFile([
      'id: refunds, effect: allow, capabilities: [refund]',
      'id: no-gifts, effect: deny, capabilities: [refund], resources: ["gifts/**"]',
    ]),
  }),
};
