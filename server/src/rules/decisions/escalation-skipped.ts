import { quote } from '../../base/words';
import { below } from '../../model/place';
import { answer, badAndGood, decisionFile, policyFile } from '../examples';
import type { Rule } from '../rule';

export const escalationSkipped: Rule = {
  id: 'escalation-skipped',
  severity: 'warning',
  summary: '`local_response` despite a signal in `escalate_on`.',
  explanation: "The policy's `routing.escalate_on` lists the signals on which a local answer is not enough.",
  examples: () =>
    badAndGood<object>(
      (fields) => ({
        ...decisionFile(answer({ novelty: 'ood', reason_code: 'novel_request', ...fields })),
        ...policyFile(['id: read, effect: allow, capabilities: [read_ticket]'], 'routing: { escalate_on: [ood] }\n'),
      }),
      { final_decision: '«local_response»' },
      { provisional_route: 'cloud_reasoning', final_decision: 'cloud_response' },
    ),
  decisionUnderPolicy(report, { decision, at }, policy) {
    if (decision.final_decision !== 'local_response') return;
    const signals = [decision.novelty, decision.competence === 'low' && 'low_competence', decision.constraint_shift];
    const signal = policy.escalateOn?.find((each) => signals.some((present) => present === each));
    if (!signal) return;
    report({
      at: below(at, 'final_decision'),
      message: `The policy escalates on ${quote(signal)}, but this was answered locally. Consult the cloud model, or abstain.`,
      matches: [signal],
      fixes: () => [
        {
          title: 'Escalate to the cloud model',
          edits: [
            { op: 'set', at: below(at, 'provisional_route'), value: 'cloud_reasoning' },
            { op: 'set', at: below(at, 'final_decision'), value: 'cloud_response' },
          ],
        },
      ],
    });
  },
};
