import { byIdentity, once } from '../base/memo';
import { addTo, unique } from '../base/values';
import { bareTool } from '../model/tool';
import { startsAgree } from '../patterns/algebra';
import { all, anyOf, type Condition, eachTest, not, settled, type TextTest } from './conditions';
import { isAboutValidity, knowing, knowingTool, treeForTool } from './narrowing';
import type { Policy, PolicyRule } from './policy';
import { writtenRuleOf } from './restrictions';
import { isImpossible } from './solve';
import { type Start, StartIndex, startsOfTest } from './start-index';
import { grantedWhen, narrowed, overrulable, RANK, type Reached, type RuleNode, rulesOf, toolsNamedBy } from './tree';

/** An allow of which nothing is left, and the rules that take it. */
export interface Shadowed {
  rule: PolicyRule;
  by: PolicyRule[];
}

const FEW_STOPS = 8;

/** What the author wrote, where there is any: the patterns that a runtime adds to it start with nearly anything. */
const targetsOf = byIdentity(({ when }: Reached): TextTest[] => {
  const tests: TextTest[] = [];
  eachTest(when, (test, helps) => helps && test.is === 'text' && tests.push(test));
  const written = tests.filter(({ pattern }) => pattern.written !== undefined);
  return written.length > 0 ? written : tests;
});

/** A quick test that spares the search for nearly every pair of rules. */
function mayMeet(allow: Reached, stop: Reached): boolean {
  const [own, others] = [targetsOf(allow), targetsOf(stop)];
  if (own.length === 0 || others.length === 0) return true;
  return own.some((a) => others.some((b) => a.kind === b.kind && startsAgree(a.pattern, b.pattern)));
}

/** Nothing for a rule that names no target, and so may meet any. */
const startsOf = byIdentity((reached: Reached): Start[] | undefined =>
  targetsOf(reached).length > 0 ? targetsOf(reached).flatMap(startsOfTest) : undefined,
);

const indexOf = byIdentity((stops: readonly Reached[]) => new StartIndex(stops, startsOf));

function stopsMeeting(allow: Reached, stops: readonly Reached[] = []): Reached[] {
  const starts = stops.length > FEW_STOPS ? startsOf(allow) : undefined;
  return (starts ? indexOf(stops).meeting(starts) : stops).filter((stop) => mayMeet(allow, stop));
}

/** Kept, since nothing else in the policy bears on it. */
const isSwallowedBy = byIdentity<[Reached, ...Reached[]], Map<string | undefined, boolean>>(() => new Map());

class Shadows {
  private readonly stopsByTool = new Map<string, Reached[]>();
  private readonly generalStops: Reached[] = [];
  /** They refuse whoever the policy does not know, so a deny for each known role is a deny for all. */
  private readonly admission: Reached[] = [];
  private readonly overrulable = once(() => new Set(overrulable(this.policy.tree, this.level)));

  constructor(
    private readonly policy: Policy,
    private readonly level: 'ask' | 'allow',
    rules: readonly Reached[],
  ) {
    for (const reached of rules) {
      const { rule, when } = reached;
      if (RANK[rule.verdict] >= RANK[level]) continue;
      if (rule.check === 'identity' || rule.check === 'role') this.admission.push(reached);
      if (rule.id === undefined) continue;
      const tools = toolsNamedBy(when);
      if (tools) for (const tool of tools) addTo(this.stopsByTool, tool, reached);
      else this.generalStops.push(reached);
    }
  }

  /** The rules that leave nothing of an allow for one tool, or with no name for any. Nothing if a call still passes. */
  private over(allow: Reached, name: string | undefined): Reached[] | undefined {
    const named = name === undefined ? unique([...this.stopsByTool.values()].flat()) : this.stopsByTool.get(name);
    if (!named && this.generalStops.length === 0) return undefined;
    const stops = [...stopsMeeting(allow, named), ...stopsMeeting(allow, this.generalStops)];
    if (stops.length === 0) return undefined;

    const { policy } = this;
    const tool = name === undefined ? undefined : (policy.tool(name) ?? bareTool(name));
    const known = tool ? knowingTool(policy, tool) : knowing({});
    const cannotBe = (...conditions: Condition[]) =>
      isImpossible(
        settled(all(allow.when, ...conditions), (test) => known.answer(test)),
        policy.shapeOf(tool),
      );
    const answers = isSwallowedBy(allow, ...stops, ...this.admission);
    if (!answers.has(name))
      answers.set(name, cannotBe(not(anyOf([...stops, ...this.admission].map(({ when }) => when)))));
    if (!answers.get(name)) return undefined;
    // Where a later rule wins, or an allow does, a stop that covers this one need not decide.
    const isFinal = ({ rule }: Reached) => !isAboutValidity(rule) && !this.overrulable().has(rule);
    const tree = () =>
      tool ? treeForTool(policy, tool) : narrowed(policy.tree, { ...known, leavesOut: isAboutValidity });
    const isShadowed = [...stops, ...this.admission].every(isFinal) || cannotBe(grantedWhen(tree(), this.level));
    return isShadowed ? stops.filter(({ when }) => !cannotBe(when)) : undefined;
  }

  /** Nothing if some call of the allow still passes. */
  of(allow: Reached): Reached[] | undefined {
    const found: Reached[] = [];
    for (const name of toolsNamedBy(allow.when) ?? [undefined]) {
      const stops = this.over(allow, name);
      if (!stops) return undefined;
      found.push(...stops);
    }
    return found;
  }
}

/** The allows whose calls can never get as far as `level`. The nodes of one written rule share their `at`. */
export function shadowedAllows(policy: Policy, level: 'ask' | 'allow'): Shadowed[] {
  const rules = rulesOf(policy.tree);
  const shadows = new Shadows(policy, level, rules);
  const found = new Map<unknown, { allow: RuleNode; stops: Reached[] }>();
  const alive: unknown[] = [];
  for (const reached of rules) {
    const { rule } = reached;
    if (rule.verdict !== 'allow' || rule.id === undefined) continue;
    const stops = shadows.of(reached);
    if (stops) found.set(rule.at, { allow: rule, stops: [...(found.get(rule.at)?.stops ?? []), ...stops] });
    else alive.push(rule.at);
  }
  if (found.size > 0) for (const at of alive) found.delete(at);
  return [...found.values()].flatMap(({ allow, stops }) => {
    const by = new Map(stops.flatMap(({ rule }) => writtenRuleOf(rule) ?? []).map((rule) => [rule.at, rule]));
    const rule = writtenRuleOf(allow);
    return rule && by.size > 0 ? [{ rule, by: [...by.values()] }] : [];
  });
}
