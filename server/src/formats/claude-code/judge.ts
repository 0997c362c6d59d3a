import { starPattern } from '../../base/glob';
import { asString } from '../../base/values';
import { quote } from '../../base/words';
import type { Arguments, Request, Verdict } from '../../model/request';
import type { Checklist } from '../../model/verdict';
import { allowingRules, stoppingRule } from './bash';
import { isInProject, pathRule } from './paths';
import { namesTool, parameterOf, PRIMARY_FIELDS, type Rule, type Settings } from './rules';
import { EDITORS, READERS, UNPROMPTED } from './tools';

const ASSUMES = 'that no user or managed settings deny it';

const pathOf = (values: Arguments) => asString(values.file_path ?? values.notebook_path ?? values.path);
export const isShell = (tool: string): boolean => tool === 'Bash' || tool === 'PowerShell';

/** A rule with no specifier. One for `Edit` reaches every editing tool, and one for `Read` every reading tool. */
export const coversWholly = (rule: Rule, tool: string): boolean =>
  rule.specifier === undefined &&
  (namesTool(rule, tool) ||
    (rule.tool === 'Edit' && EDITORS.includes(tool)) ||
    (rule.tool === 'Read' && READERS.includes(tool)));

function fitsSpecifier(rule: Rule, tool: string, values: Arguments): boolean {
  const { specifier, verdict } = rule;
  if (specifier === undefined || rule.tool !== tool || tool.startsWith('mcp__')) return false;
  const parameter = parameterOf(rule);
  if (parameter) {
    const value = values[parameter[0]];
    return (
      verdict !== 'allow' &&
      !PRIMARY_FIELDS.includes(parameter[0]) &&
      ['string', 'number', 'boolean'].includes(typeof value) &&
      starPattern(parameter[1])(String(value))
    );
  }
  if (tool !== 'WebFetch')
    return (
      /^(?:Agent|Task|Skill)$/.test(tool) &&
      starPattern(specifier)(asString(values.subagent_type ?? values.skill) ?? '')
    );
  const url = asString(values.url) ?? '';
  return (
    specifier.startsWith('domain:') &&
    URL.canParse(url) &&
    starPattern(specifier.slice('domain:'.length).toLowerCase())(new URL(url).hostname.replace(/\.$/, ''))
  );
}

function matching(settings: Settings, verdict: Rule['verdict'], tool: string, values: Arguments): Rule | undefined {
  const plain = settings.rules.find(
    (rule) => rule.verdict === verdict && (coversWholly(rule, tool) || fitsSpecifier(rule, tool, values)),
  );
  const [path, command] = [pathOf(values), asString(values.command)];
  if (plain) return plain;
  if (isShell(tool))
    return verdict === 'allow' || command === undefined ? undefined : stoppingRule(settings, tool, verdict, command);
  if (path === undefined) return undefined;
  if (READERS.includes(tool)) return pathRule(settings, 'Read', verdict, path);
  const unreadable =
    verdict === 'deny' && tool !== 'NotebookEdit' ? pathRule(settings, 'Read', verdict, path) : undefined;
  return EDITORS.includes(tool) ? (pathRule(settings, 'Edit', verdict, path) ?? unreadable) : undefined;
}

function isUnprompted(settings: Settings, tool: string, values: Arguments): boolean {
  const inProject = isInProject(settings, pathOf(values) ?? '.');
  return (
    UNPROMPTED.includes(tool) ||
    (inProject && (READERS.includes(tool) || (EDITORS.includes(tool) && settings.mode.name === 'acceptEdits')))
  );
}

/** Deny, then ask, then allow; then what the mode does with the rest. */
export function judge(
  settings: Settings,
  { action: tool, arguments: values = {} }: Request,
  checks: Checklist,
): Verdict {
  const { mode } = settings;
  for (const verdict of ['deny', 'ask'] as const) {
    const rule = matching(settings, verdict, tool, values);
    const outcome = mode.name === 'dontAsk' ? 'deny' : verdict;
    if (rule)
      return checks.end(
        'rules',
        outcome,
        `${quote(rule.id)} ${verdict === 'deny' ? 'denies' : 'asks before'} this call.`,
        { rule: rule.id, at: rule.at },
      );
  }
  if (mode.name === 'plan' && EDITORS.includes(tool))
    return checks.end('rules', 'deny', 'Plan mode changes no file.', { at: mode.at });
  const [direct, command] = [matching(settings, 'allow', tool, values), asString(values.command)];
  const allows = direct
    ? [direct]
    : isShell(tool) && command !== undefined
      ? allowingRules(settings, tool, command)
      : isUnprompted(settings, tool, values)
        ? []
        : undefined;
  const [first] = allows ?? [];
  if (first)
    return checks.end('rules', 'allow', `${quote(first.id)} allows this call.`, {
      rule: first.id,
      at: first.at,
      matched: allows?.map(({ id }) => id),
      assumes: ASSUMES,
    });
  if (allows)
    return checks.end('rules', 'allow', 'Such a call runs unprompted.', {
      at: mode.name === 'acceptEdits' && !READERS.includes(tool) ? mode.at : undefined,
      assumes: ASSUMES,
    });
  if (mode.name === 'bypassPermissions')
    return checks.end('rules', 'allow', 'No rule matches, and the mode asks about nothing.', {
      at: mode.at,
      assumes: ASSUMES,
    });
  return mode.name === 'dontAsk'
    ? checks.end('rules', 'deny', 'No rule matches, and the mode refuses what it would have to ask about.', {
        at: mode.at,
      })
    : checks.end('rules', 'ask', 'No rule matches, so Claude Code asks.', {
        assumes: 'that no user or managed settings decide it',
      });
}
