import { TookTooLong } from '../base/deadline';
import { once } from '../base/memo';
import type { Defect, Fix, Severity } from '../model/finding';
import type { Place } from '../model/place';
import type { Policy, Restriction } from '../model/policy';
import type { DecideOptions, Request, Verdict } from '../model/request';
import { bareTool, type Tool } from '../model/tool';
import { Checklist } from '../model/verdict';

// What the formats of other runtimes have in common.

/** A built-in tool. Its arguments are text; those after `?` may be left out. */
export function builtInTool(name: string, parameters: string, more?: Partial<Tool>): Tool {
  const names = parameters.split(' ').filter(Boolean);
  const properties = Object.fromEntries(names.map((each) => [each.replace('?', ''), { type: 'string' }]));
  return {
    ...bareTool(name),
    inputSchema: { type: 'object', properties, required: names.filter((each) => !each.startsWith('?')) },
    ...more,
  };
}

export interface ForeignPolicy extends Omit<Policy, 'decide' | 'tool' | 'restrictions'> {
  restrictions(): Restriction[];
  /** The checks after `policy`. */
  judge(request: Request, checks: Checklist): Verdict;
  /** Whether calls of this request's tool can get different verdicts by their arguments. */
  readsArguments(request: Request): boolean;
  /** The tool that the runtime takes a name for, where that is not the one of that name. */
  alias?(action: string): string;
}

/** Adds what is the same in every runtime: a file that does not load allows nothing, and an approval satisfies an ask. */
export function foreignPolicy(foreign: ForeignPolicy): Policy {
  const { unavailable } = foreign;
  const byName = new Map(foreign.tools.map((tool) => [tool.name, tool]));
  const restrictions = once(() => foreign.restrictions());

  function decide(request: Request, options: DecideOptions = {}): Verdict {
    const checks = new Checklist();
    if (unavailable && !options.despiteErrors) return checks.end('policy', 'unavailable', unavailable);
    checks.pass('policy', 'the runtime loads this file');
    let verdict: Verdict;
    try {
      verdict = foreign.judge(request, checks);
    } catch (error) {
      if (error instanceof TookTooLong)
        return new Checklist().end('policy', 'unavailable', `A pattern cannot be checked: ${error.message}.`);
      throw error;
    }
    if (options.skipArguments && !request.arguments) verdict.undetermined = foreign.readsArguments(request);
    return options.approved && verdict.verdict === 'ask'
      ? { ...verdict, verdict: 'allow', reason: `${verdict.reason} It was approved.` }
      : verdict;
  }

  return {
    ...foreign,
    get restrictions() {
      return restrictions();
    },
    decide,
    tool: (action) => byName.get(foreign.alias?.(action) ?? action) ?? bareTool(action),
  };
}

/** A rule that does nothing: a restriction is an error, an allow a warning. */
export function deadRule(
  restricts: boolean,
  at: Place,
  text: string,
  message: string,
  fixes: Fix[] = [],
  severity?: Severity,
): Defect {
  return {
    rule: restricts ? 'ineffective-rule' : 'shadowed-rule',
    at,
    message,
    matches: [text],
    severity,
    fixes: () => fixes,
  };
}
