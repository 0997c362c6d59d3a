import { pathGlob } from '../../../base/glob';
import type { Arguments } from '../../../model/request';
import type { Tool } from '../../../model/tool';
import { meetsCondition } from '../../../validation/conditions';
import type { Parts } from './parts';
import type { NativeRule } from './rules';

export interface Call {
  tool: Tool;
  role: string | undefined;
  resources: readonly string[];
  arguments: Arguments;
}

export interface Match {
  rule: NativeRule;
  /** The capability by which a deny or ask reached a tool that is not its own. */
  via?: string;
  /** It matched only because the call left out what the rule asks about. */
  doubt?: string;
}

const anyGlob = (globs: readonly string[], resource: string) => globs.some((glob) => pathGlob(glob)(resource));

const inScope = ({ resources, exceptResources }: NativeRule, resource: string) =>
  (!resources || anyGlob(resources, resource)) && !(exceptResources && anyGlob(exceptResources, resource));

export const concernsResources = (rule: NativeRule): boolean =>
  rule.resources !== undefined || Boolean(rule.exceptResources?.length);

function restricts(rule: NativeRule, call: Call): Match | undefined {
  const lacksResource = concernsResources(rule) && call.resources.length === 0;
  if (concernsResources(rule) && !lacksResource && !call.resources.some((resource) => inScope(rule, resource)))
    return undefined;
  const meets = rule.arguments ? meetsCondition(rule.arguments, call.arguments) : true;
  if (!meets) return undefined;
  return {
    rule,
    doubt: lacksResource
      ? 'the call names no resource'
      : meets === 'doubt'
        ? 'an argument that it asks about is absent or of another type'
        : undefined,
  };
}

/** An allow needs every resource of the call, and a call with none needs an allow that asks for none. */
function allowing(rules: readonly NativeRule[], call: Call): NativeRule[] {
  const open = rules.filter((rule) => !rule.arguments || meetsCondition(rule.arguments, call.arguments) === true);
  if (call.resources.length === 0) return open.filter((rule) => !concernsResources(rule));
  return open.filter((rule) => call.resources.every((resource) => inScope(rule, resource)));
}

/** The rules that name a tool's own capability and bind a role. */
export const ownRules = ({ rules, people }: Parts, tool: Tool, role: string | undefined): NativeRule[] =>
  rules.about(tool.capability).filter((rule) => people.binds(rule, role));

/** The denies and asks that reach a tool by declaration, whatever their resources and arguments. */
export function declaredMatches(
  { rules, people, linksByTool }: Parts,
  tool: Tool,
  role: string | undefined,
  values?: Arguments,
): Match[] {
  const links = linksByTool.get(tool.name) ?? [];
  if (links.length + tool.implies.length === 0) return [];
  const linked = links.filter(
    (link) => !link.arguments || (values && meetsCondition(link.arguments, values) !== false),
  );
  return [...tool.implies, ...linked.map((link) => link.capability)].flatMap((via) =>
    rules
      .about(via)
      .filter((rule) => rule.verdict !== 'allow' && people.binds(rule, role))
      .map((rule) => ({ rule, via })),
  );
}

export function matchRules(parts: Parts, call: Call): Match[] {
  const own = ownRules(parts, call.tool, call.role);
  const allows = allowing(
    own.filter((rule) => rule.verdict === 'allow'),
    call,
  );
  const matches: Match[] = allows.map((rule) => ({ rule }));
  for (const rule of own) {
    const match = rule.verdict !== 'allow' && restricts(rule, call);
    if (match) matches.push(match);
  }
  return matches.concat(declaredMatches(parts, call.tool, call.role, call.arguments));
}

/** Whether the verdict on a call whose arguments are not known could go either way. */
export function dependsOnArguments(parts: Parts, { tool, role, resources }: Call): boolean {
  const own = ownRules(parts, tool, role);
  const isOpen = (rule: NativeRule) =>
    rule.arguments !== undefined || (concernsResources(rule) && resources.length === 0);
  const certain = [
    ...own.filter(
      (rule) => !isOpen(rule) && resources.some((resource) => inScope(rule, resource)) === resources.length > 0,
    ),
    ...declaredMatches(parts, tool, role).map(({ rule }) => rule),
  ];
  if (certain.some(({ verdict }) => verdict === 'deny') || !own.some(({ verdict }) => verdict === 'allow'))
    return false;
  const allowed = certain.some(({ verdict }) => verdict === 'allow');
  return (
    own.some((rule) => isOpen(rule) && !(allowed && rule.verdict === 'allow')) ||
    (parts.linksByTool.get(tool.name) ?? []).some((link) => link.arguments)
  );
}
