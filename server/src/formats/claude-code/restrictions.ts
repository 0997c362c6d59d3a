import { unique } from '../../base/values';
import { quote } from '../../base/words';
import type { Fix } from '../../model/finding';
import { type Allowance, ANYONE, type Effect, type Restriction, type Route } from '../../model/policy';
import { bareTool, type Tool } from '../../model/tool';
import { removal } from '../defects';
import { coversWholly, isShell } from './judge';
import { anchored } from './paths';
import { commandPattern, parameterOf, type Rule, type Settings } from './rules';
import { builtInTools, EDITORS, READERS, serverTools } from './tools';

export function toolsOf({ rules }: Settings): Tool[] {
  const named = rules.flatMap(({ tool }) => {
    const [, server, name] = /^mcp__((?:(?!__).)+)(?:__(.+))?$/.exec(tool) ?? [];
    return server === undefined || server.includes('*')
      ? []
      : name === undefined || name.includes('*')
        ? serverTools(server)
        : [tool];
  });
  return named.length > 0 ? [...builtInTools(), ...unique(named).map(bareTool)] : builtInTools();
}

function globOf({ specifier = '', verdict }: Rule): string {
  const { anchor, pattern } = anchored(specifier, verdict);
  const glob = pattern.replace(/\/$/, '/**');
  return anchor === 'home' ? `~${glob}` : anchor === 'system' ? glob : glob.replace(/^\//, '');
}

const urlOf = (specifier: string) => `https://${specifier.slice('domain:'.length)}/**`;

/** The fixed start of a command pattern. */
const startOf = (specifier: string) => commandPattern(specifier).replace(/\s*\*[^]*$/, '');

function effectsOf(rule: Rule, tools: readonly Tool[]): Effect[] {
  const { tool, specifier } = rule;
  if (specifier === undefined)
    return tools
      .filter((each) => coversWholly(rule, each.name))
      .map((each) => ({ object: 'tool', verb: 'call', tool: each }));
  if (parameterOf(rule) ?? specifier.startsWith('!')) return [];
  if (tool === 'Read') return [{ object: 'file', verb: 'read', target: globOf(rule) }];
  if (tool === 'Edit') return [{ object: 'file', verb: 'write', target: globOf(rule) }];
  if (tool === 'WebFetch')
    return specifier.startsWith('domain:') ? [{ object: 'url', verb: 'fetch', target: urlOf(specifier) }] : [];
  const command = commandPattern(specifier)
    .replace(/\s*\*$/, '')
    .replaceAll('*', 'x');
  return tool === 'Bash' && /^[\w/.]/.test(specifier) ? [{ object: 'command', verb: 'run', target: command }] : [];
}

/** `dead` are the rules that restrict nothing, which are reported as that. */
export function restrictionsOf(
  settings: Settings,
  tools: readonly Tool[],
  dead: (rule: Rule) => boolean,
): Restriction[] {
  return settings.rules
    .filter((rule) => rule.verdict !== 'allow' && !dead(rule))
    .flatMap((rule) =>
      effectsOf(rule, tools).map((effect): Restriction => {
        // The system's sandbox holds commands to the rules about files and hosts, but not to those about commands.
        const isConfined =
          settings.sandboxed && effect.object !== 'command' && !(effect.object === 'tool' && isShell(effect.tool.name));
        return { rule, at: rule.at, effect, actors: [ANYONE], distinctFrom: isConfined ? ['Bash'] : undefined };
      }),
    );
}

/** What runs with no rule is left out for a shell: Claude Code chose those commands, not the author. */
export function allowancesOf({ rules, mode }: Settings, { name }: Tool, asked = false): Allowance[] {
  const stopping = rules.find((rule) => rule.verdict !== 'allow' && coversWholly(rule, name));
  if (stopping && (stopping.verdict === 'deny' || !asked)) return [];
  const allows = rules.filter(({ verdict }) => verdict === 'allow');
  const whole = allows.find((rule) => coversWholly(rule, name));
  if (whole ?? mode.name === 'bypassPermissions') return [{ at: whole?.at ?? mode.at }];
  const family = READERS.includes(name) ? 'Read' : EDITORS.includes(name) ? 'Edit' : name;
  const own = allows.flatMap((rule): Allowance[] => {
    const { tool, specifier, at } = rule;
    if (tool !== family || specifier === undefined) return [];
    if (isShell(name)) return [{ at, commands: [startOf(specifier)].filter(Boolean) }];
    return [{ at, resources: [name === 'WebFetch' ? urlOf(specifier) : globOf(rule)] }];
  });
  const byDefault: Allowance[] =
    family === 'Read' || (family === 'Edit' && mode.name === 'acceptEdits') ? [{ resources: ['./**'] }] : [];
  return [...own, ...byDefault, ...(asked && mode.name !== 'dontAsk' && own.length + byDefault.length > 0 ? [{}] : [])];
}

export function closingFixes({ documents, rules }: Settings, { rule }: Restriction, { tool, kind }: Route): Fix[] {
  const file = documents[0]?.file ?? rule.at.file;
  const add = (list: string, title: string): Fix => ({
    title,
    edits: [{ op: 'append', at: { file, path: ['permissions', list] }, value: tool.name }],
  });
  if (kind === 'shell')
    return [
      { title: 'Turn on the sandbox', edits: [{ op: 'set', at: { file, path: ['sandbox', 'enabled'] }, value: true }] },
      add('ask', `Ask before every ${tool.name} command`),
    ];
  if (kind === 'tool')
    return [add(rule.verdict, `${rule.verdict === 'deny' ? 'Deny' : 'Ask before'} ${tool.name} too`)];
  const program = /\((\S+)/.exec(rule.id)?.[1]?.replace(/[:*)].*/, '');
  return rules
    .filter(({ verdict, specifier = '' }) => verdict === 'allow' && startOf(specifier) === program)
    .map(({ id, at }) => removal(at, `the allow ${quote(id)}`));
}
