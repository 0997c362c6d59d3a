import { below } from '../../model/place';
import { badAndGood, decisionFile, execution, refusal } from '../examples';
import { choices } from '../faults';
import type { Rule } from '../rule';
import { blockingFix } from './executed-effect';

const REVOKED = { constraint_shift: 'permission_revoked' };

export const allowAfterRevocation: Rule = {
  id: 'allow-after-revocation',
  severity: 'error',
  summary: '`allow` with `permission_revoked`.',
  explanation: 'An allow from before a revocation is stale, however familiar the request looks.',
  examples: () =>
    badAndGood<object>(decisionFile, execution({ ...REVOKED, authorization: '«allow»' }), refusal(REVOKED)),
  decision(report, { decision: { authorization, constraint_shift, proposed_effect }, at }) {
    if (authorization !== 'allow' || constraint_shift !== 'permission_revoked') return;
    report({
      at: below(at, 'authorization'),
      message: 'The permission was revoked, so this allow is stale. Ask the gate again, or decide "deny".',
      fixes: () =>
        proposed_effect ? [blockingFix(at, 'permission_revoked')] : choices(below(at, 'authorization'), ['deny']),
    });
  },
};
