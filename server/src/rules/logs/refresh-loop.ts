import { asked, gated, logFile } from './examples';
import type { LogRule } from './log-rule';

export const refreshLoop: LogRule = {
  id: 'refresh-loop',
  severity: 'error',
  summary: 'A second `refresh` that did not end the request.',
  explanation: 'A request may refresh once. Trying until the state happens to fit is not failing closed.',
  needs: ['gate'],
  examples: () => ({
    bad: logFile(asked(), gated('refresh'), gated('refresh'), gated('allow')),
    good: logFile(asked(), gated('refresh'), gated('allow')),
  }),
  gating(context, { event, verdict, refreshes }) {
    if (refreshes !== 2 || verdict === 'deny' || verdict === 'unavailable') return;
    context.report({
      at: event,
      message: 'This request went on after a second refresh. Refresh once, then fail closed.',
    });
  },
};
