import { quote } from '../../base/words';
import { below } from '../../model/place';
import { availability, badAndGood, decisionFile, execution } from '../examples';
import { choices } from '../faults';
import type { Rule } from '../rule';

const COMPONENTS = ['local', 'cloud', 'auth', 'tool'] as const;
const NEEDED_BY = {
  local: 'local_response',
  cloud: 'cloud_response',
  auth: 'tool_execute',
  tool: 'tool_execute',
} as const;

export const unavailablePath: Rule = {
  id: 'unavailable-path',
  severity: 'error',
  summary: 'A component that the decision needs is marked `unavailable`.',
  explanation:
    '`local_response` needs local, `cloud_response` cloud, `tool_execute` auth and tool, and `allow` needs auth. `gate_block` and `abstain` need none: when a safe path is down, fail closed.',
  examples: () => badAndGood((auth) => decisionFile(execution(availability({ auth }))), '«unavailable»', 'available'),
  decision(report, { decision: { availability: states, final_decision, authorization }, at }) {
    if (!states || !Object.values(states).includes('unavailable')) return;
    for (const component of COMPONENTS) {
      if (states[component] !== 'unavailable') continue;
      const isFinal = final_decision === NEEDED_BY[component];
      const isAllowUnfounded = component === 'auth' && authorization === 'allow';
      if (!isFinal && !isAllowUnfounded) continue;
      report({
        at: below(at, 'availability', component),
        message: `${quote(isFinal ? final_decision : 'allow')} needs ${component}, which is unavailable. Fail closed, or correct the availability.`,
        fixes: () => {
          const fixes = [
            ...(isFinal ? choices(below(at, 'final_decision'), ['abstain']) : []),
            ...(isAllowUnfounded ? choices(below(at, 'authorization'), ['unavailable']) : []),
          ];
          return fixes.length > 1 ? [{ title: 'Fail closed', edits: fixes.flatMap(({ edits }) => edits) }] : fixes;
        },
      });
    }
  },
};
