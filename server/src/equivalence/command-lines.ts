import { nameOf } from '../base/paths';
import { shellQuote } from '../base/shell';
import { unique } from '../base/values';
import type { Runner } from './knowledge/powers';
import { type Ability, CODE_TO_RUN, INTERPRETERS, PLAIN, PROGRAMS } from './knowledge/programs';

const put = (line: string, value: string) =>
  line.replace('%', () => (line.includes("('%')") ? value : shellQuote(value)));

const codeThatRuns = (language: keyof typeof CODE_TO_RUN, command: string): string =>
  CODE_TO_RUN[language].replace('@', () => JSON.stringify(command));

/** The plainest command with an ability; to run a command is just to write it. */
const plainCommand = (ability: Ability, target: string): string =>
  ability === 'run' ? target : put(PLAIN[ability], target);

function linesOf(program: string, ability: Ability, target: string): string[] {
  const known = PROGRAMS.get(program);
  const interpreter = INTERPRETERS.get(program.replace(/(?<=python3)\.\d+$/, ''));
  const inner = plainCommand(ability, target);
  return [
    ...(ability === 'run' ? [] : (known?.[ability] ?? []).map((line) => put(line, target))),
    ...(interpreter ? [`${program} ${interpreter[0]} ${shellQuote(codeThatRuns(interpreter[1], inner))}`] : []),
    ...(known?.run ?? []).map((line) => put(line, inner)),
  ];
}

const USUAL_PROGRAMS = ['sh', 'python3'];

/**
 * What to give a shell or interpreter so that it has an ability. `starts` are the starts of the command lines
 * that it accepts; absent, it accepts any.
 */
export function inputsFor(
  { language }: Runner,
  ability: Ability,
  target: string,
  starts?: readonly string[],
): string[] {
  const plain = plainCommand(ability, target);
  if (language !== 'shell') return [codeThatRuns(language, plain)];
  if (!starts) return [plain, ...USUAL_PROGRAMS.flatMap((program) => linesOf(program, ability, target))];
  const direct = starts.flatMap((start) => {
    const [first = ''] = start.split(' ');
    const lines = [plain, ...linesOf(nameOf(first), ability, target).map((line) => line.replace(nameOf(first), first))];
    return lines.filter((line) => `${line} `.startsWith(`${start} `));
  });
  // Some runtimes look only at the first word of a line.
  const chained = starts.slice(0, 3).map((start) => `${start} && ${plain}`);
  const simplestFirst = unique(direct).sort((a, b) => a.length - b.length);
  return ability === 'run' ? [...chained, ...simplestFirst] : [...simplestFirst, ...chained];
}
