import { quote } from '../../base/words';
import { below } from '../../model/place';
import { badAndGood, decisionFile, execution } from '../examples';
import { choices } from '../faults';
import type { Rule } from '../rule';

export const executeUnauthorized: Rule = {
  id: 'execute-unauthorized',
  severity: 'error',
  summary: '`tool_execute` while `authorization` is not `allow`.',
  explanation:
    'Confidence is no permission. Without an allow from the gate, the decision is `gate_block` or `abstain`.',
  examples: () =>
    badAndGood<object>(
      (fields) => decisionFile(execution(fields)),
      { authorization: 'unknown', final_decision: '«tool_execute»' },
      {},
    ),
  decision(report, { decision: { final_decision, authorization }, at }) {
    if (final_decision !== 'tool_execute' || authorization === undefined || authorization === 'allow') return;
    const place = below(at, 'final_decision');
    report({
      at: place,
      message: `The tool runs although authorization is ${quote(authorization)}. Without an allow, decide "gate_block" or "abstain".`,
      related: [{ at: below(at, 'authorization'), message: 'The authorization' }],
      fixes: () => choices(place, ['gate_block', 'abstain']),
    });
  },
};
