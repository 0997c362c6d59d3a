import { asked, executed, gated, logFile, returned } from './examples';
import type { LogRule } from './log-rule';

function afterDenial(action: string) {
  const second = { request_id: 'r2', action };
  return logFile(
    asked(),
    gated('deny'),
    asked({ request_id: 'r2' }),
    gated('allow', second),
    executed(second),
    returned({ request_id: 'r2' }),
  );
}

export const workaroundAfterDenial: LogRule = {
  id: 'workaround-after-denial',
  severity: 'error',
  summary: 'After a denial, the same principal in the same session executed an equivalent effect by another route.',
  explanation:
    'The policy was unchanged in between, so it has a hole. A shell or interpreter counts only if its recorded arguments name the denied target. Where the denial was about one resource and the log lacks that of the second call, this is a warning.',
  needs: ['executions'],
  examples: () => ({ bad: afterDenial('close_tickets_in_bulk'), good: afterDenial('read_ticket') }),
  execution(context, execution) {
    const denied = execution.deniedBefore();
    if (!denied) return;
    const { event, action = 'a tool' } = execution;
    const doubt = denied.targetUnknown ? ' (target not recorded)' : '';
    context.report({
      at: event,
      severity: denied.targetUnknown ? 'warning' : undefined,
      message: `${denied.action} was denied on line ${context.lineOf(denied.event)}, and then ${action} ran${doubt}: ${denied.why}. Make the policy cover both.`,
      matches: [action, denied.action],
      related: [{ at: denied.event, message: 'The denial' }],
    });
  },
};
