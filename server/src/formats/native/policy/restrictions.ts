import { isGlob, nameGlob } from '../../../base/glob';
import { asObject, asStrings, member, unique } from '../../../base/values';
import { quote } from '../../../base/words';
import type { Fix } from '../../../model/finding';
import { below } from '../../../model/place';
import type { Actor, Allowance, Restriction, Route } from '../../../model/policy';
import { bareTool, type Tool } from '../../../model/tool';
import { concernsResources, declaredMatches, ownRules } from './match';
import type { Parts } from './parts';

/** One restriction for each tool that a deny or ask names. A capability that no tool has stands for itself. */
export function restrictionsOf({ rules, people, toolbox, links, written }: Parts): Restriction[] {
  const toolless = unique([...toolbox.implied(), ...links.map((link) => link.capability)]).filter(
    (name) => toolbox.covered(name).length === 0,
  );
  const restrictions: Restriction[] = [];
  for (const rule of rules.all) {
    if (rule.verdict === 'allow' || rule.unreadable) continue;
    const actors = people.distinctActors.filter(({ principal }) => people.binds(rule, principal?.role));
    const scope = concernsResources(rule) || rule.arguments ? rule : undefined;
    rule.capabilities.forEach((pattern, index) => {
      const at = below(rule.at, 'capabilities', index);
      const abstract = toolless.filter(isGlob(pattern) ? nameGlob(pattern) : (name) => name === pattern).map(bareTool);
      for (const tool of [...toolbox.covered(pattern), ...abstract]) {
        const distinctFrom = asStrings(asObject(member(written.capabilities, tool.capability)).distinct_from);
        restrictions.push({ rule, at, actors, distinctFrom, effect: { object: 'tool', verb: 'call', tool, scope } });
      }
    });
  }
  return restrictions;
}

export function allowancesOf(parts: Parts, tool: Tool, { principal }: Actor, asked = false): Allowance[] {
  const own = ownRules(parts, tool, principal?.role);
  const whole = [
    ...own.filter((rule) => !rule.arguments && !concernsResources(rule)),
    ...declaredMatches(parts, tool, principal?.role).map(({ rule }) => rule),
  ];
  return whole.some(({ verdict }) => verdict === 'deny' || (verdict === 'ask' && !asked))
    ? []
    : own.filter((rule) => rule.verdict === 'allow');
}

function declaration(
  { rule, effect }: Restriction,
  list: 'reached_by' | 'distinct_from',
  value: unknown,
  title: (capability: string) => string,
): Fix {
  const capability = effect.object === 'tool' ? effect.tool.capability : '';
  return {
    title: title(capability),
    edits: [{ op: 'append', at: { file: rule.at.file, path: ['capabilities', capability, list] }, value }],
  };
}

export function closingFixes(restriction: Restriction, { tool, only }: Route): Fix[] {
  const { rule, effect } = restriction;
  const entry = only ? { tool: tool.name, arguments: only } : tool.name;
  const link = declaration(
    restriction,
    'reached_by',
    entry,
    (capability) =>
      `Close the route: ${only ? 'those calls of ' : ''}${tool.name} ${only ? 'reach' : 'reaches'} ${capability}`,
  );
  // A declared route loses the rule's resources and arguments, so naming the other capability in the rule keeps more working.
  const extension: Fix = {
    title: `Add ${quote(tool.capability)} to the rule ${quote(rule.id)}`,
    edits: [{ op: 'append', at: below(rule.at, 'capabilities'), value: tool.capability }],
  };
  return effect.object === 'tool' && effect.scope?.resources && tool.resources.length > 0 ? [link, extension] : [link];
}

export const distinctFix = (restriction: Restriction, { tool }: Route): Fix =>
  declaration(
    restriction,
    'distinct_from',
    tool.name,
    (capability) => `Declare ${tool.name} distinct from ${capability}`,
  );
