import { asked, gated, logFile } from './examples';
import type { LogRule } from './log-rule';

export const chainBroken: LogRule = {
  id: 'chain-broken',
  severity: 'error',
  summary: 'A hash chain that does not verify.',
  explanation:
    'This line or the one before it was changed, or lines between them were removed. A chain cannot show that its last lines were changed or cut, nor stop someone who rewrites all of it.',
  needs: ['chain'],
  examples: () => ({
    bad: logFile(asked(), gated('deny', { prev: `sha256:${'1'.repeat(64)}` })),
    good: logFile(asked(), gated('deny')),
  }),
};
