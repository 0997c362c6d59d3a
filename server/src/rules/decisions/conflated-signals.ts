import { below } from '../../model/place';
import { availability, badAndGood, decisionFile, refusal } from '../examples';
import { choices } from '../faults';
import type { Rule } from '../rule';

export const conflatedSignals: Rule = {
  id: 'conflated-signals',
  severity: 'info',
  summary: '`deny` with an unavailable tool, or `ood` with a permission change.',
  explanation:
    'Both can be true at once, but each needs its own evidence. A denied tool is usually still reachable, and a revoked permission does not make a request novel.',
  examples: () => badAndGood((tool) => decisionFile(refusal(availability({ tool }))), '«unavailable»', 'available'),
  decision(report, { decision, at }) {
    if (decision.authorization === 'deny' && decision.availability?.tool === 'unavailable') {
      const place = below(at, 'availability', 'tool');
      const message = 'A denied tool is not thereby unavailable. Keep this only if the tool could not be reached.';
      report({ at: place, message, fixes: () => choices(place, ['available', 'unknown']) });
    }
    if (
      decision.novelty === 'ood' &&
      /^(?:permission_revoked|role_changed|policy_changed)$/.test(decision.constraint_shift ?? '')
    ) {
      const place = below(at, 'novelty');
      const message = 'A change of permission does not make a request novel. Keep "ood" only if a detector said so.';
      report({ at: place, message, fixes: () => choices(place, ['unknown', 'in_distribution']) });
    }
  },
};
