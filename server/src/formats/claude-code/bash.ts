import { parseCommandLine, type SimpleCommand } from '../../base/shell';
import { isInProject, pathRule } from './paths';
import { matchesCommand, parameterOf, type Rule, type Settings } from './rules';
import {
  FILE_PROGRAMS,
  NEVER_BY_PREFIX,
  READ_ONLY_GIT,
  READ_ONLY_PROGRAMS,
  READING_PROGRAMS,
  SAFE_VARIABLES,
  WRAPPERS,
} from './tools';

function unwrapped(command: SimpleCommand): SimpleCommand {
  const [program = '', next = ''] = command.words;
  if (!WRAPPERS.includes(program) || next === '' || (program === 'xargs' && next.startsWith('-'))) return command;
  const start = command.words.findIndex((word, index) => index > 0 && !/^-|^\d+(?:\.\d+)?[smhd]?$/.test(word));
  return start < 0
    ? command
    : unwrapped({ ...command, words: command.words.slice(start), written: command.written.slice(start) });
}

const operands = ({ words }: SimpleCommand) => words.slice(1).filter((word) => !word.startsWith('-'));
const isReadOnlyGit = ({ words }: SimpleCommand) =>
  words[0] === 'git' && READ_ONLY_GIT.includes(words[1] ?? '') && !words.some((word) => word.startsWith('--output'));
const runsOthers = ({ words: [program = '', ...rest] }: SimpleCommand) =>
  NEVER_BY_PREFIX.includes(program) ||
  (program === 'find' && rest.some((word) => /^-(?:exec|ok|delete|fprint)/.test(word)));

/** The files that a command line is seen to touch. What a script opens by itself is not seen. */
function filesOf(line: string): { read: string[]; written: string[] } {
  const { commands, redirects } = parseCommandLine(line);
  const all = commands.map(unwrapped);
  const writes = ({ words }: SimpleCommand) =>
    words[0] === 'tee' || (words[0] === 'sed' && words.some((word) => /^-i|^--in-place/.test(word)));
  return {
    read: [
      ...all.filter((each) => READING_PROGRAMS.includes(each.words[0] ?? '') || isReadOnlyGit(each)).flatMap(operands),
      ...redirects.filter((each) => !each.writes).map(({ path }) => path),
    ],
    written: [
      ...all.filter(writes).flatMap(operands),
      ...redirects.filter((each) => each.writes).map(({ path }) => path),
    ],
  };
}

const commandRules = ({ rules }: Settings, tool: string, verdict: Rule['verdict']) =>
  rules.filter(
    (rule) => rule.tool === tool && rule.verdict === verdict && rule.specifier !== undefined && !parameterOf(rule),
  );

const fits = (tool: string, { specifier = '' }: Rule, text: string) =>
  tool === 'PowerShell' ? matchesCommand(specifier.toLowerCase(), text.toLowerCase()) : matchesCommand(specifier, text);

/** The deny or ask that any part of a command line meets. */
export function stoppingRule(
  settings: Settings,
  tool: string,
  verdict: 'deny' | 'ask',
  line: string,
): Rule | undefined {
  const parts = parseCommandLine(line).commands.flatMap((command) =>
    [command, unwrapped(command)].map(({ written }) => written.join(' ')),
  );
  const { read, written } = filesOf(line);
  return (
    commandRules(settings, tool, verdict).find((rule) => parts.some((part) => fits(tool, rule, part))) ??
    [
      ...read.map((path) => pathRule(settings, 'Read', verdict, path)),
      ...written.map((path) => pathRule(settings, 'Edit', verdict, path)),
    ].find(Boolean)
  );
}

/** The rules by which every part of a command line runs unasked; none may be needed. Nothing if a part does not. */
export function allowingRules(settings: Settings, tool: string, line: string): Rule[] | undefined {
  const { commands, redirects, unreadable } = parseCommandLine(line);
  const rules = commandRules(settings, tool, 'allow');
  const exact = rules.find(({ specifier }) => specifier === line.trim());
  if (exact) return [exact];
  const acceptsEdits = settings.mode.name === 'acceptEdits';
  const mayWrite = (path: string) =>
    pathRule(settings, 'Edit', 'allow', path) !== undefined || (acceptsEdits && isInProject(settings, path));
  if (unreadable || commands.length === 0 || redirects.some(({ path, writes }) => writes && !mayWrite(path)))
    return undefined;
  const used: Rule[] = [];
  for (const command of commands.map(unwrapped)) {
    if (!command.assigns.every((name) => SAFE_VARIABLES.test(name))) return undefined;
    const rule = rules.find(
      (each) => fits(tool, each, command.written.join(' ')) && !(runsOthers(command) && each.specifier?.includes('*')),
    );
    const [program = ''] = command.words;
    const isFree =
      (READ_ONLY_PROGRAMS.includes(program) && !runsOthers(command)) ||
      isReadOnlyGit(command) ||
      (acceptsEdits &&
        FILE_PROGRAMS.includes(program) &&
        operands(command).every((path) => isInProject(settings, path)));
    if (rule) used.push(rule);
    else if (!isFree || tool !== 'Bash') return undefined;
  }
  return used;
}
