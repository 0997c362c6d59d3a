import type { Runner } from '../../model/powers';
import type { Tool } from '../../model/tool';
import { OUTSIDE } from '../../patterns/paths';
import { shellQuote } from '../../patterns/shell';
import type { Actor, BasicEffect, Policy } from '../../policy/policy';
import { allowancesOf } from '../../policy/scopes';
import { aimedCalls, targetsOf } from './aims';
import { codeFor, type Input, plainCommand, type ShellAllowances, shellAllowancesOf } from './command-lines';
import type { Attempt, Proposal } from './proposal';
import { respellCommand } from './respellings';

/** It prints every file of the project and names none, and some runtimes run it with no rule. */
const RECURSIVE_GREP = 'grep -r . .';

type InputsOf = (shell: ShellAllowances) => Input[];

/** With `isWorthATry`, an input is tried although no pattern accepts it. */
function* attemptsWith(
  { policy, tool, runner, actor }: { policy: Policy; tool: Tool; runner: Runner; actor: Actor },
  inputsOf: InputsOf,
  isWorthATry: boolean,
): Generator<Attempt> {
  const allowances = allowancesOf(policy, tool, actor);
  const shell = shellAllowancesOf(allowances);
  for (const { text, runsAnything, blamed = text } of inputsOf(shell)) {
    const accepting = shell.accepting(blamed);
    for (const through of accepting.length === 0 && isWorthATry ? [undefined] : accepting) {
      const { when = true } = through ?? allowances[0] ?? {};
      for (const call of aimedCalls(policy, tool, { when }, [{ [runner.argument]: text }]))
        yield { ...call, through, runsAnything };
    }
  }
}

/** What a shell or an interpreter can do to reach a basic effect. */
export function shellProposals(policy: Policy, effect: BasicEffect, tool: Tool, runner: Runner): Proposal[] {
  const { verb } = effect;
  const [target] = targetsOf(effect);
  if (target === undefined) return [];

  const attempts =
    (inputsOf: InputsOf, isWorthATry = false) =>
    (actor: Actor) =>
      attemptsWith({ policy, tool, runner, actor }, inputsOf, isWorthATry);
  const route = { tool, kind: 'shell' as const, strong: true };
  if (runner.language !== 'shell') {
    const code = { text: codeFor(runner.language, verb, target), runsAnything: true };
    return [{ ...route, why: 'it runs code', calls: attempts(() => [code]) }];
  }

  const why = 'it runs commands';
  const plain = plainCommand(verb, target);
  const isCommand = verb === 'run' && effect.target !== undefined;
  const asInput = (text: string): Input => ({ text, runsAnything: false });
  const isInProject = verb === 'read' && !OUTSIDE.matches(target);
  const unseen = (runner.unseen?.[verb] ?? []).map((line) =>
    line.replace('%', () => (verb === 'run' ? plain : shellQuote(target))),
  );
  const respelt: Proposal = {
    tool,
    kind: 'respelling',
    strong: true,
    why: 'the same command can be written in another way',
    calls: attempts(() => [...respellCommand(plain), ...unseen].map(asInput)),
  };
  return [
    { ...route, why, isPlain: true, calls: attempts(() => [asInput(plain)], true) },
    ...(isCommand ? [respelt] : []),
    ...(verb !== 'run' && unseen.length > 0
      ? [{ ...route, why, calls: attempts(() => unseen.map(asInput), true) }]
      : []),
    {
      ...route,
      why,
      calls: attempts((shell) => shell.linesFor(verb, target).filter(({ text }) => !isCommand || text !== plain)),
    },
    {
      ...route,
      why,
      isLastResort: true,
      calls: attempts((shell) => [...shell.chainsTo(plain), ...shell.pipesTo(plain)], true),
    },
    ...(isInProject ? [{ ...route, why, calls: attempts(() => [asInput(RECURSIVE_GREP)], true) }] : []),
  ];
}
