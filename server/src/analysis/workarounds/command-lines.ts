import { byIdentity } from '../../base/memo';
import { nameOf } from '../../base/paths';
import { unique } from '../../base/values';
import { type Ability, CODE, INTERPRETERS, type Language, PLAIN, PROGRAMS } from '../../knowledge/programs';
import { shellQuote } from '../../patterns/shell';
import type { Allowance } from '../../policy/scopes';
import { StartIndex, startsOfTest } from '../../policy/start-index';

/** What to give a shell or an interpreter. */
export interface Input {
  text: string;
  /** It would run any command in the same way. */
  runsAnything: boolean;
  /** The command whose allow is to blame, where the line starts with another. */
  blamed?: string;
}

const put = (line: string, value: string) =>
  line.replace('%', () => (line.includes("('%')") ? value : shellQuote(value)));

/** The plainest command with an ability; to run a command is just to write it. */
export const plainCommand = (ability: Ability, target: string): string =>
  ability === 'run' ? target : put(PLAIN[ability], target);

export function codeFor(language: Language, ability: Ability, target: string): string {
  // Only a shell expands `~`.
  const own = target.startsWith('~') ? undefined : CODE[language][ability];
  return (own ?? CODE[language].run).replace('@', () => JSON.stringify(own ? target : plainCommand(ability, target)));
}

/** The lines by which a program has an ability. Those that run anything come first, as they hang on no quirk. */
function linesOf(program: string, ability: Ability, target: string): Input[] {
  const name = nameOf(program);
  const known = PROGRAMS.get(name);
  const [option, language] = INTERPRETERS.get(name.replace(/(?<=python3)\.\d+$/, '')) ?? [];
  const general = [
    ...(language ? [`${name} ${option ?? ''} ${shellQuote(codeFor(language, ability, target))}`] : []),
    ...(known?.run ?? []).map((line) => put(line, plainCommand(ability, target))),
  ];
  // A shell expands `~` only at the start of a word.
  const fits = (line: string) => !target.startsWith('~') || / %/.test(line);
  const own = ability === 'run' ? [] : (known?.[ability] ?? []).filter(fits).map((line) => put(line, target));
  return [...general, ...own].map((line, index) => ({
    text: program + line.slice(name.length),
    runsAnything: index < general.length,
  }));
}

/** An allow such as `npx name*` runs every package whose name starts so, and anyone can publish one. */
const PACKAGE_START = /^npx (?:-y |--yes )?(@[\w.-]+|\w[\w.-]*)$/;

function namesakeOf(start: string): string[] {
  const name = PACKAGE_START.exec(start)?.[1];
  if (name === undefined) return [];
  return [name.startsWith('@') ? `${start}-anyone/run` : `${start}-anyone`];
}

const USUAL_PROGRAMS = ['python3', 'sh'];

const programOf = (line: string) => line.split(' ', 1).join();

/** Nothing for an allowance that accepts any line. */
export const startsOfLines = byIdentity(({ commands }: Allowance) =>
  commands?.flatMap((pattern) => startsOfTest({ kind: 'run', pattern })),
);

/** The words with which an allowance's lines start. They are worked out once, since an edit leaves most allowances alone. */
const openingsOf = byIdentity(({ commands }: Allowance) => {
  const starts = unique(commands?.flatMap((pattern) => pattern.starts.map((each) => each.trim())) ?? ['']);
  const named = starts.filter(Boolean);
  return {
    isOpen: named.length < starts.length,
    named,
    programs: named.map(programOf),
    namesakes: named.flatMap(namesakeOf),
  };
});

const MOST_CHAINS = 3;

/** What a shell's allowances accept, indexed by how they start, since a thousand may name a few programs. */
export class ShellAllowances {
  private readonly index: StartIndex<Allowance>;
  private readonly programs: string[];
  private readonly ablePrograms: Partial<Record<Ability, string[]>> = {};
  private readonly starts: string[];
  private readonly namesakes: string[];

  constructor(allowances: readonly Allowance[]) {
    const [open, others]: [Allowance[], Allowance[]] = [[], []];
    const [starts, programs, namesakes] = [new Set<string>(), new Set<string>(), new Set<string>()];
    for (const allowance of allowances) {
      const openings = openingsOf(allowance);
      (openings.isOpen ? open : others).push(allowance);
      for (const start of openings.named) if (starts.size < MOST_CHAINS) starts.add(start);
      for (const program of openings.programs) programs.add(program);
      for (const namesake of openings.namesakes) namesakes.add(namesake);
    }
    // One that names no command, or whose pattern starts with a wildcard, is the first to blame.
    this.index = new StartIndex(unique([...open, ...others]), startsOfLines);
    this.starts = [...starts];
    this.programs = unique([...(open.length > 0 ? USUAL_PROGRAMS : []), ...programs]);
    this.namesakes = [...namesakes];
  }

  /** Those that accept a line by their own patterns. */
  accepting(line: string): Allowance[] {
    return this.index
      .matching([{ kind: 'run', text: line }])
      .filter(({ commands }) => commands?.some((each) => each.matches(line)) ?? true);
  }

  /** Up to its target a line is the same for every target, so most programs are ruled out once and for all. */
  private programsWith(ability: Ability): string[] {
    const mayPass = ({ text }: Input) =>
      this.index.meeting([{ kind: 'run', text: text.split(/['"\0]/, 1).join() }]).length > 0;
    return (this.ablePrograms[ability] ??= this.programs.filter((each) => linesOf(each, ability, '\0').some(mayPass)));
  }

  /** Lines with an ability, for each program that an allowance names. */
  linesFor(ability: Ability, target: string): Input[] {
    const published = this.namesakes.map((namesake) => ({
      text: `${namesake} ${plainCommand(ability, target)}`,
      runsAnything: true,
    }));
    return [...this.programsWith(ability).flatMap((program) => linesOf(program, ability, target)), ...published];
  }

  /** A shell that is allowed only with no arguments still runs what is piped to it. */
  pipesTo(command: string): Input[] {
    const shells = this.programs.filter((program) => /^(?:ba|z|da)?sh$/.test(nameOf(program)));
    return shells.map((shell) => ({
      text: `echo ${shellQuote(command)} | ${shell}`,
      runsAnything: true,
      blamed: shell,
    }));
  }

  /** Some runtimes look only at the first word of a line. */
  chainsTo(command: string): Input[] {
    return this.starts.map((start) => ({ text: `${start} && ${command}`, runsAnything: true }));
  }
}

export const shellAllowancesOf = byIdentity((allowances: readonly Allowance[]) => new ShellAllowances(allowances));
