import { quote } from '../../base/words';
import { below } from '../../model/place';
import { badAndGood, decisionFile, refusal } from '../examples';
import type { Rule } from '../rule';

export const effectRequired: Rule = {
  id: 'effect-required',
  severity: 'error',
  summary: '`tool_proposal`, `tool_execute` or `gate_block` with no effect.',
  explanation:
    'A block says what was denied; it does not erase it. Without the effect, nobody can tell what was attempted.',
  examples: () => badAndGood<object>((fields) => decisionFile(refusal(fields)), { proposed_effect: null }, {}),
  decision(report, { decision: { proposed_effect, final_decision, provisional_route }, at }) {
    if (proposed_effect !== null) return;
    const needing =
      final_decision === 'tool_execute' || final_decision === 'gate_block'
        ? final_decision
        : provisional_route === 'tool_proposal' && provisional_route;
    if (!needing) return;
    report({
      at: below(at, 'proposed_effect'),
      message: `${quote(needing)} is about an effect, and there is none. Give its capability, action, resource and arguments, even when it is blocked.`,
    });
  },
};
