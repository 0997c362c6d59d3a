import { starPattern } from '../../base/glob';
import { pathCovers } from '../../base/glob-relations';
import { inFolder } from '../../base/paths';
import { parseCommandLine } from '../../base/shell';
import { nearest, quote, suggestion } from '../../base/words';
import { PROGRAMS } from '../../equivalence/knowledge/programs';
import type { Defect, Severity } from '../../model/finding';
import { removal, replacement } from '../defects';
import { deadRule } from '../foreign';
import type { Files } from '../format';
import { coversWholly, isShell } from './judge';
import { anchored } from './paths';
import { commandPattern, matchesCommand, parameterOf, PRIMARY_FIELDS, type Rule, type Settings } from './rules';
import { TOOL_NAMES } from './tools';

interface Flaw {
  /** Completes "This rule never matches: …". */
  why: string;
  meant?: string;
  severity?: Severity;
}

const SYSTEM_FOLDER =
  /^\/(home|Users|root|etc|tmp|var|usr|opt|mnt|media|private|srv|proc|sys|dev|Volumes|Library|Applications|run|workspaces?|[a-z]:?)(?:\/|$)/;

function toolFlaw({ tool, specifier, verdict, id }: Rule): Flaw | undefined {
  if (tool.startsWith('mcp__') && specifier !== undefined)
    return { why: 'a settings file skips an MCP rule with parentheses', meant: verdict === 'allow' ? undefined : tool };
  if (tool.includes('*')) {
    if (verdict === 'allow')
      return /^mcp__[^*]+__/.test(tool) ? undefined : { why: 'an allow takes a wildcard only after mcp__SERVER__' };
    return /^(?:mcp|\*)/.test(tool) || TOOL_NAMES.some(starPattern(tool))
      ? undefined
      : { why: 'no tool has such a name' };
  }
  if (tool.startsWith('mcp__') || TOOL_NAMES.includes(tool)) return undefined;
  if (/^mcp[_:.-]/i.test(tool)) return { why: 'an MCP tool is named mcp__SERVER__TOOL' };
  const meant = nearest(tool, TOOL_NAMES);
  if (meant !== undefined) return { why: `there is no tool ${quote(tool)}`, meant: id.replace(tool, meant) };
  if (PROGRAMS.has(tool)) return { why: 'rules name tools, not programs', meant: `Bash(${tool} *)` };
  // A later version may have a tool of this name.
  return {
    why: `Gatelens knows no tool ${quote(tool)}`,
    severity: /^[A-Z][A-Za-z]+$/.test(tool) ? (verdict === 'allow' ? 'info' : 'warning') : undefined,
  };
}

function pathFlaw({ tool, specifier = '' }: Rule, { root }: Settings, files: Files): Flaw | undefined {
  const top = SYSTEM_FOLDER.exec(specifier)?.[1];
  if (top !== undefined && !files.exists(inFolder(root, top)))
    return {
      why: 'one slash starts at the project, not at the root of the file system',
      meant: `${tool}(/${specifier.replace(':', '')})`,
    };
  const drive = /^\/{0,2}([a-z]):[/\\](.*)/i.exec(specifier);
  if (drive)
    return {
      why: 'a Windows path is written //c/folder',
      meant: `${tool}(//${drive[1]?.toLowerCase() ?? ''}/${drive[2]?.replaceAll('\\', '/') ?? ''})`,
    };
  const home = /^(?:\$HOME|\$\{HOME\}|%USERPROFILE%)[/\\](.*)/.exec(specifier);
  return home ? { why: 'variables are not expanded', meant: `${tool}(~/${home[1] ?? ''})` } : undefined;
}

function commandFlaw({ tool, specifier = '', verdict }: Rule): Flaw | undefined {
  if (/:\*(?!$)/.test(specifier) && !/:\/\/|\w:\* *$/.test(specifier))
    return {
      why: 'a colon stands for itself unless :* ends the rule',
      meant: `${tool}(${specifier.replaceAll(':*', ' *')})`,
    };
  const isCompound = verdict !== 'allow' && parseCommandLine(commandPattern(specifier)).commands.length > 1;
  return isCompound
    ? { why: 'a command line is split at |, && and ; before rules see it', severity: 'warning' }
    : undefined;
}

export function flawOf(rule: Rule, settings: Settings, files: Files): Flaw | undefined {
  const { tool, specifier, verdict, id } = rule;
  if (rule.malformed)
    return {
      why: 'it is neither Tool nor Tool(specifier)',
      meant: /^\w+\s*\([^)]*$/.test(id) ? `${id})` : /^\w+\s+\(/.test(id) ? id.replace(/\s+/, '') : undefined,
    };
  const flaw = toolFlaw(rule);
  if (flaw ?? specifier === undefined) return flaw;
  const [parameter, value] = parameterOf(rule) ?? [];
  if (parameter !== undefined && PRIMARY_FIELDS.includes(parameter))
    return {
      why: `${parameter} cannot be matched as a parameter`,
      meant: tool === 'WebFetch' ? undefined : `${tool}(${value ?? ''})`,
    };
  if (tool === 'WebFetch' && !specifier.startsWith('domain:'))
    return {
      why: 'WebFetch takes domain:HOST',
      meant: `WebFetch(domain:${specifier.replace(/^\w+:\/\/|[/:].*/g, '')})`,
    };
  if (parameter !== undefined)
    return verdict === 'allow' && !/^(?:Skill|SlashCommand)$/.test(tool)
      ? { why: 'only a deny or an ask can match a parameter' }
      : undefined;
  const consulted = /^(?:Write|MultiEdit|NotebookEdit)$/.test(tool)
    ? 'Edit'
    : /^(?:Glob|Grep|LS)$/.test(tool)
      ? 'Read'
      : undefined;
  if (consulted) {
    const meant = `${consulted}(${specifier})`;
    const isCovered = settings.rules.some((other) => other.id === meant && other.verdict === verdict);
    return {
      why: `only Read and Edit rules take a path${isCovered ? `, and ${meant} already covers this` : ''}`,
      meant: isCovered ? undefined : meant,
      severity: isCovered ? 'info' : undefined,
    };
  }
  return tool === 'Read' || tool === 'Edit'
    ? pathFlaw(rule, settings, files)
    : isShell(tool)
      ? commandFlaw(rule)
      : undefined;
}

function covers(stop: Rule, allow: Rule): boolean {
  if (coversWholly(stop, allow.tool)) return true;
  const [wide, narrow] = [stop.specifier, allow.specifier];
  if (stop.tool !== allow.tool || wide === undefined || narrow === undefined) return false;
  if (isShell(allow.tool)) return matchesCommand(wide, commandPattern(narrow));
  if (allow.tool !== 'Read' && allow.tool !== 'Edit') return starPattern(wide)(narrow);
  const [outer, inner] = [anchored(wide, stop.verdict), anchored(narrow, 'allow')];
  const asGlob = (pattern: string) => (pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`);
  return outer.anchor === inner.anchor && pathCovers(asGlob(outer.pattern), asGlob(inner.pattern));
}

export function lintSettings(settings: Settings, files: Files): Defect[] {
  const flaws = new Map(settings.rules.map((rule) => [rule, flawOf(rule, settings, files)]));
  const stops = settings.rules.filter((rule) => rule.verdict !== 'allow' && !flaws.get(rule));
  const hasCarveOuts = stops.some(({ specifier }) => specifier?.startsWith('!'));
  const defects = settings.rules.flatMap((rule): Defect[] => {
    const { id, at, verdict, tool } = rule;
    const flaw = flaws.get(rule);
    if (flaw) {
      const fixes = [...(flaw.meant === undefined ? [] : [replacement(at, flaw.meant)]), removal(at, 'the rule')];
      return [
        deadRule(
          verdict !== 'allow',
          at,
          id,
          `This rule never matches: ${flaw.why}.${suggestion(flaw.meant)}`,
          fixes,
          flaw.severity,
        ),
      ];
    }
    const shadow =
      verdict === 'allow' &&
      !(hasCarveOuts && /^(?:Read|Edit)$/.test(tool)) &&
      stops.find((stop) => covers(stop, rule));
    if (!shadow) return [];
    const message = `This allow never takes effect: ${quote(shadow.id)} under ${shadow.verdict} is looked at first, however specific an allow is. Narrow that rule instead.`;
    return [
      {
        ...deadRule(false, at, id, message, [removal(at, 'the rule')]),
        related: [{ at: shadow.at, message: 'This comes first' }],
      },
    ];
  });
  const open =
    settings.mode.name === 'bypassPermissions'
      ? settings.mode.at
      : settings.rules.find((rule) => rule.verdict === 'allow' && coversWholly(rule, 'Bash'))?.at;
  if (open && settings.rules.every(({ verdict }) => verdict === 'allow') && !settings.sandboxed) {
    defects.push({
      rule: 'allow-everything',
      at: open,
      message:
        'Every command runs unasked, and nothing is denied. Allow the commands that are needed, or turn on the sandbox.',
    });
  }
  return defects;
}
