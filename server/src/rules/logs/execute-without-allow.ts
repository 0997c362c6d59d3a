import { asked, executed, gated, logFile, returned } from './examples';
import type { LogRule } from './log-rule';

export const executeWithoutAllow: LogRule = {
  id: 'execute-without-allow',
  severity: 'error',
  summary: "An execution whose request's latest gate verdict is not allow.",
  explanation: "Something ran that the gate never allowed. A model's own `allow` is a claim, not a verdict.",
  needs: ['gate', 'executions'],
  examples: () => ({
    bad: logFile(asked(), gated('deny'), executed(), returned()),
    good: logFile(asked(), gated('allow'), executed(), returned()),
  }),
  execution(context, { event, action, gate, verdict, claimed }) {
    if (verdict === 'allow') return;
    const gateSaid = gate === undefined ? 'the gate was never asked' : `the gate said ${verdict ?? 'nothing readable'}`;
    context.report({
      at: event,
      message: `${action ?? 'A tool'} ran although ${gateSaid}.${claimed ? ' The model claimed an allow, which grants nothing.' : ''} Find the path by which it runs unguarded.`,
      related: gate === undefined ? undefined : [{ at: gate, message: 'The latest verdict' }],
    });
  },
};
