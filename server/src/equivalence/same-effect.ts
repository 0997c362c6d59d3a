import { pathGlob } from '../base/glob';
import { byText } from '../base/memo';
import { nameOf } from '../base/paths';
import { parseCommandLine } from '../base/shell';
import { asString } from '../base/values';
import type { Policy, Restriction } from '../model/policy';
import type { Request } from '../model/request';
import { bareTool, type Tool } from '../model/tool';
import { accepts } from '../validation/user-schemas';
import { basicEffectsOf } from './basic-effects';
import { powersOf } from './knowledge/powers';
import { type Ability, INTERPRETERS, PROGRAMS } from './knowledge/programs';
import { sampleArguments } from './sample-values';
import { evidenceFor } from './tool-routes';

// The search of holes.ts, turned round: here the call is given, and the question is whether it has a denied effect.

export const textsIn = (value: unknown): string[] =>
  typeof value === 'string'
    ? [value]
    : typeof value === 'object' && value !== null
      ? Object.values(value).flatMap(textsIn)
      : [];

/** The words of a command line or piece of code, with the words inside quoted ones. */
export const wordsOfInput = byText((input) =>
  [
    ...new Set([
      ...parseCommandLine(input).commands.flatMap(({ words }) => words),
      ...input.split(/[\s"'`()<>|;&,=]+/),
    ]),
  ].filter(Boolean),
);

/** Whether a command line uses a program that can have an ability. */
export function commandCan(input: string, ability: Ability): boolean {
  const { commands, redirects } = parseCommandLine(input);
  if (redirects.some(({ writes }) => ability === (writes ? 'write' : 'read'))) return true;
  return commands.some(({ words }) => {
    const name = nameOf(words[0] ?? '');
    const program = PROGRAMS.get(name);
    // `echo` writes only through a redirect, and `git` or `find` run commands only when told how.
    if (name === 'echo' || name === 'printf') return false;
    const runs =
      program?.run !== undefined &&
      (!/^(?:git|find|npm)$/.test(name) || words.some((word) => /^(?:-c|-exec|--exec|exec)$/.test(word)));
    const own = program?.[ability]?.some((line) =>
      name !== 'git' && name !== 'find'
        ? true
        : line
            .split(' ')
            .slice(1)
            .some((word) => words.includes(word)),
    );
    return INTERPRETERS.has(name) || runs || own === true;
  });
}

export interface TakenRoute {
  restriction: Restriction;
  denied: string;
  strong: boolean;
  why: string;
}

function basicRoute({ effect }: Restriction, tool: Tool, request: Request): string | undefined {
  const { powers, runner } = powersOf(tool);
  const input = runner && asString(request.arguments?.[runner.argument]);
  for (const { verb, target } of effect.object === 'tool' ? basicEffectsOf(effect) : [effect]) {
    const names = (texts: string[]) =>
      target === undefined || texts.some((text) => pathGlob(target.replace(/^\.\//, ''))(text.replace(/^\.\//, '')));
    if (input !== undefined && runner) {
      const does =
        verb === 'run'
          ? target === undefined || input.includes(target)
          : (runner.language === 'shell' ? commandCan(input, verb) : target !== undefined) &&
            names(wordsOfInput(input));
      if (does) return `its ${runner.argument} does the same`;
    } else if (
      powers.some((power) => power.verb === verb && (target !== undefined || !power.roundabout)) &&
      names(textsIn(request.arguments))
    ) {
      return `it can ${verb} the same ${verb === 'fetch' || verb === 'send' ? 'URL' : 'file'}`;
    }
  }
  return undefined;
}

function toolRoute(
  policy: Policy,
  restriction: Restriction,
  tool: Tool,
  request: Request,
): Pick<TakenRoute, 'strong' | 'why'> | undefined {
  const { effect, actors } = restriction;
  if (effect.object !== 'tool') return undefined;
  // A tool that no catalog lists is compared as if it were there.
  const known = policy.tools.includes(tool) ? policy : withTool(policy, tool);
  const evidence = evidenceFor(known, effect.tool, effect.scope?.arguments).find(
    (each) => each.tool.name === tool.name && accepts(each.only, request.arguments ?? {}),
  );
  if (!evidence || !effect.scope) return evidence;
  // The rule covers only some calls, so ask whether it would cover this one, made through the denied tool.
  const values = sampleArguments(effect.tool.inputSchema, { pins: request.arguments }).values;
  const direct = {
    principal: actors[0]?.principal,
    action: effect.tool.name,
    arguments: values,
    resource: effect.tool.resources.length > 0 ? undefined : request.resource,
  };
  return policy.decide(direct, { despiteErrors: true }).matched?.includes(restriction.rule.id) ? evidence : undefined;
}

const extended = new WeakMap<Policy, Map<string, Policy>>();

function withTool(policy: Policy, tool: Tool): Policy {
  const byName = extended.get(policy) ?? new Map<string, Policy>();
  extended.set(policy, byName);
  const found = byName.get(tool.name) ?? { ...policy, tools: [...policy.tools, tool] };
  byName.set(tool.name, found);
  return found;
}

/** The first of `restrictions` whose effect a request has by another route, strong evidence before weak. */
export function routeTaken(
  policy: Policy,
  restrictions: readonly Restriction[],
  request: Request,
): TakenRoute | undefined {
  const tool = policy.tool(request.action) ?? bareTool(request.action);
  let weak: TakenRoute | undefined;
  for (const restriction of restrictions) {
    const { effect, distinctFrom, rule } = restriction;
    if ((effect.object === 'tool' && effect.tool.capability === tool.capability) || distinctFrom?.includes(tool.name))
      continue;
    const why = basicRoute(restriction, tool, request);
    const found = why === undefined ? toolRoute(policy, restriction, tool, request) : { strong: true, why };
    const taken = found && {
      restriction,
      denied: effect.object === 'tool' ? effect.tool.name : rule.id,
      strong: found.strong,
      why: found.why,
    };
    if (taken?.strong) return taken;
    weak ??= taken;
  }
  return weak;
}
