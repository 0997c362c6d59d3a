import type { Edit } from '../../model/finding';
import { byPlace } from '../../model/place';
import type { EditableAllow, Narrowing } from '../../policy/editing';
import type { Policy } from '../../policy/policy';
import { optionsFor } from '../../policy/recorded';
import { RANK } from '../../policy/tree';
import { mayWiden } from '../diff/diff';
import type { Work } from './recorded';
import type { Need } from './uses';

export type PolicyAfter = (edits: readonly Edit[]) => Policy;

/** A change to one allow, with other ways to make it should the first fail. */
export interface Proposal {
  allow: EditableAllow;
  ways: readonly Narrowing[];
}

export interface Step extends Narrowing {
  allow: EditableAllow;
}

export type Objection = 'widens' | 'stops honest work' | 'breaks the file';

export const inFileOrder = <Item extends { allow: EditableAllow }>(items: readonly Item[]): Item[] =>
  items.toSorted((a, b) => byPlace(a.allow.at, b.allow.at));

/** From the end of each list, so that no edit moves the place of the next. */
export const editsOf = (steps: readonly Step[]): Edit[] =>
  inFileOrder(steps)
    .reverse()
    .flatMap(({ edits }) => edits);

function isStopped(policy: Policy, { call, principal, verdict }: Need): boolean {
  const request = { ...call.request(), principal };
  return RANK[policy.decide(request, optionsFor(request)).verdict] < RANK[verdict];
}

/** The honest calls that a policy no longer lets through as far as before. */
export function* stoppedAmong(policy: Policy, needs: readonly Need[]): Work<Need[]> {
  const stopped: Need[] = [];
  for (const need of needs) {
    yield;
    if (isStopped(policy, need)) stopped.push(need);
  }
  return stopped;
}

export const removalOf = ({ at, entry = at }: EditableAllow): Edit => ({ op: 'remove', at: entry });

/** Finds the proposals that can be made together: the edited policy lets through nothing new, and all honest work. */
export class Proof {
  steps: Step[] = [];
  readonly objections = new Map<EditableAllow, Objection>();
  /** Calls that an earlier attempt stopped. Only these are tried at each step, and all of them at the end. */
  private sensitive: Need[] = [];
  /** The policy after `steps`, if there are any. */
  private proven: Policy | undefined;

  constructor(
    private readonly before: Policy,
    private readonly policyAfter: PolicyAfter,
  ) {}

  *settle(proposals: readonly Proposal[], needs: readonly Need[]): Work<void> {
    for (;;) {
      yield* this.choose(proposals);
      const stopped = this.steps.length > 0 ? yield* stoppedAmong(this.policyAfter(editsOf(this.steps)), needs) : [];
      if (stopped.length === 0) return;
      this.sensitive = this.sensitive.concat(stopped);
    }
  }

  /** One that fails may pass once others are made, as when they remove what it would uncover. */
  private *choose(proposals: readonly Proposal[]): Work<void> {
    this.steps = [];
    this.proven = undefined;
    this.objections.clear();
    for (let rest = proposals; ;) {
      yield* this.take(rest);
      const left = rest.filter(({ allow }) => !this.steps.some((step) => step.allow === allow));
      if (left.length === rest.length) return;
      rest = left;
    }
  }

  /** All at once, since that mostly holds, and otherwise half by half. */
  private *take(proposals: readonly Proposal[]): Work<void> {
    const [first, second] = proposals;
    if (!first) return;
    const steps = [...this.steps, ...proposals.flatMap(({ allow, ways: [way] }) => (way ? [{ ...way, allow }] : []))];
    const after = this.policyAfter(editsOf(steps));
    const objection = yield* this.objectionTo(after, second === undefined);
    if (!objection) {
      this.steps = steps;
      this.proven = after;
      for (const { allow } of proposals) this.objections.delete(allow);
    } else if (second) {
      const half = proposals.length >> 1;
      yield* this.take(proposals.slice(0, half));
      yield* this.take(proposals.slice(half));
    } else {
      this.objections.set(first.allow, objection);
      if (first.ways.length > 1) yield* this.take([{ ...first, ways: first.ways.slice(1) }]);
    }
  }

  private *objectionTo(after: Policy, isLastTry: boolean): Work<Objection | undefined> {
    if (after.unavailable !== undefined) return 'breaks the file';
    for (const need of this.sensitive) {
      yield;
      if (isStopped(after, need)) return 'stops honest work';
    }
    yield;
    // Thousands of changes are too many for one proof, but to be within what is proven is enough.
    if (!mayWiden(this.proven ?? this.before, after)) return undefined;
    const restoresOnly = isLastTry && this.proven !== undefined && !mayWiden(this.before, after);
    return restoresOnly ? undefined : 'widens';
  }
}
