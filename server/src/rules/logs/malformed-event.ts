import { asked, logFile } from './examples';
import type { LogRule } from './log-rule';

export const malformedEvent: LogRule = {
  id: 'malformed-event',
  severity: 'error',
  summary: 'A line that is no event.',
  explanation:
    'A torn, overlong or binary line, or an event that lacks a field. Every other line is still read, but what this one recorded may be lost.',
  needs: [],
  examples: () => ({
    bad: { 'desk.audit.jsonl': `${logFile(asked())['desk.audit.jsonl']}{"ts":"2027-03-01T09:0\n` },
    good: logFile(asked()),
  }),
};
