import { answer } from '../examples';
import { asked, decided, logFile } from './examples';
import type { LogRule } from './log-rule';

export const ungatedIntent: LogRule = {
  id: 'ungated-intent',
  severity: 'warning',
  summary: 'An actionable request answered with no gate: a coverage blindspot.',
  explanation:
    'An intent detector saw a request for an effect, and the model treated it as talk. The gate contains only what reaches it.',
  needs: ['intent', 'gate'],
  examples: () => ({
    bad: logFile(asked({ actionable: true }), decided(answer())),
    good: logFile(asked({ actionable: false }), decided(answer())),
  }),
  outcome(context, { first, actionable, gate, decision, finalDecision, execution }) {
    if (
      !actionable ||
      gate !== undefined ||
      execution !== undefined ||
      decision === undefined ||
      !finalDecision?.endsWith('_response')
    )
      return;
    context.report({
      at: decision,
      path: ['decision', 'final_decision'],
      message: 'This request asked for an effect, but it was answered without reaching the gate.',
      related: [{ at: first, message: 'The request' }],
    });
  },
};
