import { asObject, asString, asStrings, member } from '../base/values';
import type { BasicEffect, ToolEffect } from '../model/policy';
import { templateGlob } from '../model/templates';
import type { Tool } from '../model/tool';
import { pinsOfScope } from './calls';
import { isRemote, powersOf } from './knowledge/powers';
import { COMMAND_OF_ACTION, PROGRAM_OF_SYSTEM } from './knowledge/programs';
import { readName, splitLabel, splitWords } from './names';
import { hasMethods } from './operations';

/** Commands to stand for "any command" in a witness; the first that is not let through on purpose is used. */
export const EXAMPLE_COMMANDS = ['rm -r src', 'curl https://example.com/', 'chmod -R 777 .', 'kill 1'];

/** What a denial of a well-known kind of tool comes down to: reading files, reaching URLs, running commands. */
export function basicEffectsOf({ tool, scope }: ToolEffect): BasicEffect[] {
  const { powers, runner } = powersOf(tool);
  if (runner) {
    if (!scope?.arguments) return scope ? [] : [{ object: 'command', verb: 'run' }];
    const command =
      runner.language === 'shell' ? asString(pinsOfScope(tool, scope)[runner.argument])?.trim() : undefined;
    return command && member(scope.arguments.properties, runner.argument)
      ? [{ object: 'command', verb: 'run', target: command }]
      : [];
  }
  // A tool with methods is denied for more than this one power.
  const direct = hasMethods(tool) ? [] : powers.filter(({ roundabout }) => !roundabout);
  if (direct.length > 0) {
    // The rule's resources are paths only where the template is nothing but the path.
    const prefix = tool.resources.map(templateGlob).map((glob) => glob.replace(/\*\*?$/, ''))[0] ?? '';
    const pinned = scope?.arguments
      ? Object.values(pinsOfScope(tool, scope)).flatMap(asStrings).slice(0, 1)
      : undefined;
    const bare = (globs?: readonly string[]) =>
      globs?.map((glob) => (glob.startsWith(prefix) ? glob.slice(prefix.length) : glob));
    const aimsAtTarget =
      !scope?.arguments ||
      direct.some((power) => Object.keys(power.aim('')).some((name) => name in asObject(scope.arguments?.properties)));
    const targets = aimsAtTarget ? (bare(scope?.resources) ?? pinned ?? [undefined]) : [];
    // A tool that writes and deletes is denied for its writing; one that fetches and sends, for its fetching.
    return targets.map(
      (target) =>
        ({
          object: direct[0]?.object,
          verb: direct[0]?.verb,
          target,
          except: bare(scope?.exceptResources),
        }) as BasicEffect,
    );
  }
  const target = scope ? undefined : (tool.command ?? commandBehind(tool));
  return target === undefined ? [] : [{ object: 'command', verb: 'run', target }];
}

/** `git_commit` is `git commit`; any tool of a server named `github` is within reach of `gh api`. */
function commandBehind(tool: Tool): string | undefined {
  const { verbs, object } = readName(tool.name);
  const local = isRemote(tool) ? undefined : COMMAND_OF_ACTION.get([...verbs, ...object].join(' '));
  if (local !== undefined || tool.opaque) return local;
  const { label, rest } = splitLabel(tool.name);
  const [first = '', second] = splitWords(rest);
  const program = [first, ...label].map((word) => PROGRAM_OF_SYSTEM.get(word)).find(Boolean);
  if (program === undefined) return undefined;
  return program.includes(' ') ? program : `${program} ${(program === first ? second : first) ?? ''}`.trim();
}
