import { addTo, unique } from '../base/values';
import { holesOf } from '../equivalence/holes';
import type { Place } from '../model/place';
import { type Actor, type Policy, requestFor } from '../model/policy';
import type { Verdict } from '../model/request';
import type { Tool } from '../model/tool';
import { conditionsOf, isUnconditional, probesOf } from './probes';

export type Access = 'allow' | 'ask' | 'deny' | 'conditional';

export interface Cell {
  access: Access;
  /** The rules that settle it. */
  rules: { id: string; at?: Place }[];
}

const LINT = { despiteErrors: true, skipArguments: true };
const MOST_PROBES = 60;

const cellOf = (access: Access, verdicts: Verdict[]): Cell => ({
  access,
  rules: [
    ...new Map(
      verdicts.flatMap(({ rule, at }) => (rule === undefined ? [] : [[rule, { id: rule, at }] as const])),
    ).values(),
  ],
});

const accessOf = ({ verdict }: Verdict): Access => (verdict === 'allow' || verdict === 'ask' ? verdict : 'deny');

/** What one actor may do with one tool. */
export function accessTo(policy: Policy, tool: Tool, actor: Actor): Cell {
  const conditions = conditionsOf(policy, tool, actor);
  if (isUnconditional(conditions)) {
    const verdict = policy.decide({ principal: actor.principal, action: tool.name }, LINT);
    if (!verdict.undetermined || conditions.allows.length === 0) return cellOf(accessOf(verdict), [verdict]);
  }
  const verdicts: Verdict[] = [];
  for (const call of probesOf(tool, [conditions])) {
    if (verdicts.push(policy.decide(requestFor(actor, call), LINT)) >= MOST_PROBES) break;
  }
  return cellOf(
    'conditional',
    verdicts.sort((a, b) => Number(b.verdict === 'allow') - Number(a.verdict === 'allow')),
  );
}

export interface AccessRow {
  capability: string;
  tools: string[];
  /** One for each actor. `leaks` names the tools by which that actor reaches the capability despite a restriction. */
  cells: (Cell & { leaks: string[] })[];
}

const sameActor = (a: Actor, b: Actor) =>
  a === b || (a.principal?.role !== undefined && a.principal.role === b.principal?.role);

/** Principals by capabilities: the first `most` rows whose capability or tools contain `search`, those with leaks first. */
export function accessMatrix(policy: Policy, search = '', most = Infinity): { rows: AccessRow[]; total: number } {
  const byCapability = new Map<string, Tool[]>();
  for (const tool of policy.tools) addTo(byCapability, tool.capability, tool);
  const leaks = new Map<string, ReturnType<typeof holesOf>>();
  for (const hole of holesOf(policy)) {
    const { effect } = hole.restriction;
    addTo(leaks, effect.object === 'tool' ? effect.tool.capability : hole.route.tool.capability, hole);
  }
  const isWanted = (name: string) => name.toLowerCase().includes(search.toLowerCase());
  const wanted = [...byCapability]
    .filter(([capability, tools]) => isWanted(capability) || tools.some(({ name }) => isWanted(name)))
    .sort(([a], [b]) => Number(leaks.has(b)) - Number(leaks.has(a)));
  const rows = wanted.slice(0, most).map(([capability, tools]): AccessRow => ({
    capability,
    tools: tools.map(({ name }) => name),
    cells: policy.actors.map((actor) => {
      const cells = tools.map((tool) => accessTo(policy, tool, actor));
      const kinds = unique(cells.map(({ access }) => access));
      const open = (leaks.get(capability) ?? []).filter(
        ({ restriction, witness }) =>
          restriction.actors.some((bound) => sameActor(bound, actor)) &&
          policy.decide({ ...witness, principal: actor.principal }, LINT).verdict === 'allow',
      );
      return {
        access: kinds.length === 1 ? (kinds[0] ?? 'deny') : 'conditional',
        rules: [...new Map(cells.flatMap(({ rules }) => rules).map((rule) => [rule.id, rule])).values()],
        leaks: unique(open.map(({ route }) => route.tool.name)),
      };
    }),
  }));
  return { rows, total: wanted.length };
}
