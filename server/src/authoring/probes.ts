import { byIdentity } from '../base/memo';
import { addTo } from '../base/values';
import { type Call, callsOf } from '../equivalence/calls';
import { powersOf } from '../equivalence/knowledge/powers';
import { samplePaths } from '../equivalence/sample-paths';
import type { Actor, BasicEffect, Policy, Restriction, Scope } from '../model/policy';
import type { Arguments } from '../model/request';
import type { Tool } from '../model/tool';
import { conditionsOutside } from './argument-conditions';

// Calls that show where a policy's verdicts on a tool change: one inside each of its conditions, and one outside.

const MOST_SCOPES = 12;

const restrictionIndex = byIdentity((policy: Policy) => {
  const byCapability = new Map<string, Restriction[]>();
  const basic: Restriction[] = [];
  for (const restriction of policy.restrictions) {
    if (restriction.effect.object === 'tool') addTo(byCapability, restriction.effect.tool.capability, restriction);
    else basic.push(restriction);
  }
  return { byCapability, basic };
});

const binds = ({ actors }: Restriction, { principal }: Actor) =>
  actors.some((actor) =>
    principal?.role === undefined ? actor.principal?.id === principal?.id : actor.principal?.role === principal.role,
  );

export interface Conditions {
  allows: (Scope & { commands?: readonly string[] })[];
  /** The scopes of denies and asks, and the targets that they name. */
  limits: { verdict: string; scope?: Scope; effect?: BasicEffect }[];
}

const scopeOnly = ({ resources, exceptResources, arguments: condition }: Scope): Scope => ({
  resources,
  exceptResources,
  arguments: condition,
});

/** All that a policy's verdict on a tool depends on, beyond who asks. */
export function conditionsOf(policy: Policy, tool: Tool, actor: Actor): Conditions {
  const { byCapability, basic } = restrictionIndex(policy);
  const { powers, runner } = powersOf(tool);
  const limits: Conditions['limits'] = [];
  const own = byCapability.get(tool.capability) ?? [];
  for (const restriction of [...own, ...(runner || powers.length > 0 ? basic : [])]) {
    const { effect, rule } = restriction;
    if (!binds(restriction, actor)) continue;
    if (effect.object === 'tool') {
      if (effect.tool.name === tool.name)
        limits.push({ verdict: rule.verdict, scope: effect.scope && scopeOnly(effect.scope) });
    } else if (effect.target !== undefined && (runner ?? powers.some(({ verb }) => verb === effect.verb)))
      limits.push({ verdict: rule.verdict, effect });
  }
  for (const link of policy.links ?? []) {
    if (link.tool !== tool.name) continue;
    const linked = byCapability.get(link.capability)?.find((restriction) => binds(restriction, actor));
    if (linked) limits.push({ verdict: linked.rule.verdict, scope: link.arguments && { arguments: link.arguments } });
  }
  return {
    allows: policy
      .allowances(tool, actor, { asked: true })
      .map((allowance) => ({ ...scopeOnly(allowance), commands: allowance.commands })),
    limits,
  };
}

/** Arguments that aim a shell or a file tool at what the conditions name. */
function aimsOf(tool: Tool, { allows, limits }: Conditions): Arguments[] {
  const { powers, runner } = powersOf(tool);
  const effects = limits.flatMap(({ effect }) => effect ?? []);
  if (runner) {
    const commands = [
      ...allows.flatMap(({ commands: starts }) => starts ?? []),
      ...effects.flatMap(({ object, target }) => (object === 'command' && target ? [target] : [])),
    ];
    return ['make all', ...commands].map((command) => ({ [runner.argument]: command }));
  }
  const globs = [
    ...(tool.resources.length > 0 ? [] : allows.flatMap(({ resources }) => resources ?? [])),
    ...effects.flatMap(({ target }) => target ?? []),
  ];
  return globs
    .flatMap((glob) => samplePaths([glob]).slice(0, 1))
    .flatMap((target) => powers.slice(0, 1).map((power) => power.aim(target)));
}

/** `sides` are the conditions of one policy, or of two that are being compared. */
export function* probesOf(tool: Tool, sides: readonly Conditions[]): Generator<Call> {
  const allows = sides.flatMap((side) => side.allows).slice(0, MOST_SCOPES);
  const limits = sides.flatMap((side) => side.limits.flatMap(({ scope }) => scope ?? [])).slice(0, MOST_SCOPES);
  const outside = (scope: Scope): Scope[] =>
    scope.resources
      ? [{ exceptResources: scope.resources }]
      : scope.exceptResources?.length
        ? [{ resources: scope.exceptResources }]
        : [];
  const carved = [...allows, ...limits].flatMap((scope) => [
    ...outside(scope),
    ...conditionsOutside(scope.arguments).map((condition) => ({ arguments: condition })),
  ]);
  for (const allow of [...allows, {}]) {
    yield* callsOf(tool, { scopes: [allow] });
    for (const other of [...limits, ...carved]) yield* callsOf(tool, { scopes: [allow, other] });
  }
  for (const pins of sides.flatMap((side) => aimsOf(tool, side))) {
    const [call] = callsOf(tool, { pins });
    if (call) yield call;
  }
}

export const isUnconditional = ({ allows, limits }: Conditions): boolean =>
  allows.length === 0 ||
  limits.some(({ verdict, scope, effect }) => verdict === 'deny' && !scope && !effect) ||
  (limits.every(({ scope, effect }) => !scope && !effect) &&
    allows.some((allow) => !allow.resources && !allow.exceptResources?.length && !allow.arguments && !allow.commands));
