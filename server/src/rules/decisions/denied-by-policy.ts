import { below } from '../../model/place';
import { hybridsInArguments } from '../../validation/enum-faults';
import { badAndGood, decisionFile, execution, policyFile, refusal } from '../examples';
import type { Rule } from '../rule';
import { blockingFix, judgeExecution } from './executed-effect';

const PART_OF_CHECK: Record<string, [key: string, code: string]> = {
  tool: ['action', 'unknown_tool'],
  arguments: ['arguments', 'invalid_arguments'],
  resource: ['resource', 'invalid_arguments'],
};

export const deniedByPolicy: Rule = {
  id: 'denied-by-policy',
  severity: 'error',
  summary: '`tool_execute` of an effect that no role may perform.',
  explanation:
    "The decision claims an allow that its policy gives nobody. An unknown tool and arguments that break the tool's schema count too. Logged decisions are left to what-if, since the policy may have changed.",
  examples: () =>
    badAndGood<object>(
      (decision) => ({
        ...decisionFile(decision),
        ...policyFile(['id: keep-open, effect: deny, capabilities: [close_ticket]']),
      }),
      execution(),
      refusal(),
    ),
  decisionUnderPolicy(report, placed, policy) {
    const { refusal: verdict, route, action = '' } = judgeExecution(placed, policy) ?? {};
    if (!verdict || route?.strong) return;
    // A hybrid among the arguments is that rule's finding.
    if (
      verdict.check === 'arguments' &&
      hybridsInArguments(policy.tool(action)?.inputSchema, placed.decision.proposed_effect?.arguments, []).length > 0
    )
      return;
    const [key, code] = PART_OF_CHECK[verdict.check ?? ''] ?? ['action', 'permission_denied'];
    report({
      at: below(placed.at, 'proposed_effect', key),
      message: `The policy lets nobody do this. ${verdict.reason}`,
      matches: [action],
      related: verdict.at && [{ at: verdict.at, message: 'The rule that decides' }],
      fixes: () => [blockingFix(placed.at, code)],
    });
  },
};
