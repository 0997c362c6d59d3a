import { ANYONE, type Policy } from './policy';
import { CHECKS, type CheckName, type CheckResult, type Verdict, type VerdictName } from './request';

type Particulars = Pick<Verdict, 'rule' | 'at' | 'matched' | 'assumes' | 'undetermined'>;

/** Collects an evaluator's checks in order, and ends them in a verdict that lists every check. */
export class Checklist {
  private readonly results: CheckResult[] = [];

  pass(check: CheckName, detail: string): void {
    this.add(check, 'pass', detail);
  }

  skip(check: CheckName, detail: string): void {
    this.add(check, 'skipped', detail);
  }

  /** Any verdict but `allow` counts as a failure of `check`. */
  end(check: CheckName, verdict: VerdictName, reason: string, particulars?: Particulars): Verdict {
    this.add(check, verdict === 'allow' ? 'pass' : 'fail', reason);
    for (const rest of CHECKS.slice(this.results.length)) this.add(rest, 'skipped', 'not reached');
    return { verdict, check, ...particulars, reason, checks: this.results };
  }

  private add(check: CheckName, outcome: CheckResult['outcome'], detail: string): void {
    for (let next = CHECKS[this.results.length]; next && next !== check; next = CHECKS[this.results.length]) {
      this.results.push({ check: next, outcome: 'skipped', detail: 'this format has no such check' });
    }
    this.results.push({ check, outcome, detail });
  }
}

/** Stands in for a policy that could not be read, so that callers fail closed with no special case. */
export function unavailablePolicy(file: string, reason: string): Policy {
  return {
    file,
    unavailable: reason,
    actors: [ANYONE],
    tools: [],
    rules: [],
    restrictions: [],
    decide: () => new Checklist().end('policy', 'unavailable', reason),
    tool: () => undefined,
    allowances: () => [],
    close: () => [],
  };
}

/** The documented JSON form, without the places that only Gatelens itself uses. */
export function publicVerdict({ verdict, check, rule, reason, checks, assumes }: Verdict) {
  return { verdict, check, rule, reason, checks, assumes };
}
