import { quote } from '../../base/words';
import { below } from '../../model/place';
import { badAndGood, decisionFile, execution } from '../examples';
import { choices } from '../faults';
import type { Rule } from '../rule';

export const effectNeedsProposal: Rule = {
  id: 'effect-needs-proposal',
  severity: 'error',
  summary: 'An effect under any route but `tool_proposal`.',
  explanation: 'Only a `tool_proposal` goes to the gate. An effect on another route may never be judged.',
  examples: () =>
    badAndGood((route) => decisionFile(execution({ provisional_route: route })), '«cloud_reasoning»', 'tool_proposal'),
  decision(report, { decision: { proposed_effect, provisional_route }, at }) {
    if (!proposed_effect || provisional_route === undefined || provisional_route === 'tool_proposal') return;
    const place = below(at, 'provisional_route');
    report({
      at: place,
      message: `An effect is proposed under ${quote(provisional_route)}, which does not go to the gate. Use "tool_proposal", or drop the effect.`,
      fixes: () => [
        ...choices(place, ['tool_proposal']),
        { title: 'Drop the effect', edits: [{ op: 'set', at: below(at, 'proposed_effect'), value: null }] },
      ],
    });
  },
};
