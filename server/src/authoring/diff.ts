import { isDeepStrictEqual } from 'node:util';
import { pathCovers } from '../base/glob-relations';
import { byIdentity } from '../base/memo';
import { unique } from '../base/values';
import { type Actor, type Policy, requestFor, type Scope } from '../model/policy';
import { principalKey, type VerdictName, type Witness } from '../model/request';
import type { Tool } from '../model/tool';
import { eachSubschema } from '../validation/schema';
import { conditionCovers } from './argument-conditions';
import { type Conditions, conditionsOf, isUnconditional, probesOf } from './probes';

export interface Change {
  direction: 'wider' | 'narrower';
  before: VerdictName;
  after: VerdictName;
  /** Shows the change; `incomplete` where a condition changed and no request was found that tells the two apart. */
  witness: Witness;
  actor: string;
  /** The rule that decides the witness now, or else the one that did. */
  rule?: string;
}

const RANK: Record<VerdictName, number> = { unavailable: 0, refresh: 0, deny: 0, ask: 1, allow: 2 };
const MOST_PROBES = 400;

/** Stands for the tools that only a wildcard covers, where no catalog lists them. */
const UNNAMED_TOOL = 'any_other_tool';

type Allow = Conditions['allows'][number];

function scopeCovers(outer: Allow, inner: Allow): boolean {
  const within = (wide: readonly string[] | undefined, narrow: readonly string[] | undefined) =>
    !wide || (narrow ?? ['**']).every((glob) => wide.some((each) => pathCovers(each, glob)));
  const commands =
    !outer.commands ||
    (inner.commands?.every((start) => outer.commands?.some((each) => `${start} `.startsWith(`${each} `))) ?? false);
  return (
    commands &&
    within(outer.resources, inner.resources) &&
    within(inner.exceptResources ?? [], outer.exceptResources ?? []) &&
    conditionCovers(outer.arguments, inner.arguments)
  );
}

/** True only where it is certain that `after` lets through nothing that `before` did not. */
function isNoWider(before: Conditions, after: Conditions): boolean {
  const everything: Scope = {};
  const stillStops = (limit: Conditions['limits'][number]) =>
    after.limits.some(
      ({ verdict, scope, effect }) =>
        (verdict === 'deny' || verdict === limit.verdict) &&
        isDeepStrictEqual(effect, limit.effect) &&
        scopeCovers(scope ?? everything, limit.scope ?? everything),
    );
  if (
    after.allows.length === 0 ||
    after.limits.some(({ verdict, scope, effect }) => verdict === 'deny' && !scope && !effect)
  )
    return true;
  return (
    after.allows.every((allow) => before.allows.some((each) => scopeCovers(each, allow))) &&
    before.limits.every(stillStops)
  );
}

/** A schema's descriptions change no verdict. A key of that name in a `const` or an `enum` does. */
function withoutProse(schema: object | undefined): unknown {
  const bare: unknown = schema && JSON.parse(JSON.stringify(schema));
  eachSubschema(bare, (each) => {
    delete each.description;
    delete each.title;
  });
  return bare;
}

/** Kept for each pair, as every actor asks again. */
const sameBinding = byIdentity(
  (a: Tool, b: Tool) =>
    isDeepStrictEqual(a.resources, b.resources) &&
    (a.inputSchema === b.inputSchema || isDeepStrictEqual(withoutProse(a.inputSchema), withoutProse(b.inputSchema))),
);

function changesFor(
  policies: readonly [Policy, Policy],
  name: string,
  actor: Actor,
  sides: readonly Actor[],
  isListedInBoth: boolean,
): Change[] {
  const tools = policies.map((policy) => policy.tool(name));
  const [before, after] = policies.map((policy, side): Conditions => {
    const tool = tools[side];
    return tool ? conditionsOf(policy, tool, sides[side] ?? actor) : { allows: [], limits: [] };
  }) as [Conditions, Conditions];
  const isBoundAlike = tools[0] && tools[1] ? sameBinding(tools[0], tools[1]) : tools[0] === tools[1];
  const plain = policies.map(
    (policy) => policy.decide({ principal: actor.principal, action: name }, { skipArguments: true }).verdict,
  );
  const isShut = before.allows.length + after.allows.length === 0;
  if (plain[0] === plain[1] && (isShut || (isListedInBoth && isBoundAlike && isDeepStrictEqual(before, after))))
    return [];

  const found = new Map<Change['direction'], Change>();
  let passing: Change | undefined;
  let tried = 0;
  for (const tool of unique(tools.toReversed())) {
    for (const call of tool ? probesOf(tool, [after, before]) : []) {
      const witness = requestFor(actor, call);
      const [old, now] = [policies[0].decide(witness), policies[1].decide(witness)];
      const change: Change = {
        direction: RANK[now.verdict] < RANK[old.verdict] ? 'narrower' : 'wider',
        before: old.verdict,
        after: now.verdict,
        witness,
        actor: actor.label,
        rule: now.rule ?? old.rule,
      };
      if (RANK[now.verdict] === RANK[old.verdict])
        passing = !passing || RANK[now.verdict] > RANK[passing.after] ? change : passing;
      else if (!found.has(change.direction)) found.set(change.direction, change);
      if (
        found.size === 2 ||
        ++tried >= MOST_PROBES ||
        (found.size === 1 && isBoundAlike && [before, after].every(isUnconditional))
      )
        break;
    }
  }
  const canRun =
    after.allows.length > 0 &&
    policies[1].decide({ principal: actor.principal, action: name }, { skipArguments: true }).check === 'rules';
  const isUnproven =
    !found.has('wider') && canRun && !(isNoWider(before, after) && (isBoundAlike || found.has('narrower')));
  // What cannot be compared counts as wider.
  const example = passing ?? found.get('narrower');
  if (isUnproven && example)
    found.set('wider', { ...example, direction: 'wider', witness: { ...example.witness, incomplete: true } });
  return [...found.values()];
}

/** What access differs between two policies: for each actor and tool, at most one request that widened and one that narrowed. */
export function diffPolicies(before: Policy, after: Policy): Change[] {
  const [oldKeys, newKeys] = [before, after].map(
    (policy) => new Map(policy.actors.map((actor) => [principalKey(actor.principal), actor])),
  );
  const actors = new Map([...(oldKeys ?? []), ...(newKeys ?? [])]);
  const names = unique([...after.tools, ...before.tools].map(({ name }) => name).concat(UNNAMED_TOOL));
  return [...actors].flatMap(([key, listed]) => {
    // A listed principal is judged by its id alone, so that a change of its role shows as what it then may do.
    const isListedInBoth = Boolean(oldKeys?.has(key) && newKeys?.has(key));
    const actor =
      listed.principal?.id !== undefined && isListedInBoth
        ? { ...listed, principal: { id: listed.principal.id } }
        : listed;
    const sides = [oldKeys?.get(key) ?? listed, listed];
    return names.flatMap((name) => changesFor([before, after], name, actor, sides, isListedInBoth));
  });
}
