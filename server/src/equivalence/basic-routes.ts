import { starPattern } from '../base/glob';
import { nameOf } from '../base/paths';
import { parseCommandLine } from '../base/shell';
import { unique } from '../base/values';
import type { Actor, Allowance, BasicEffect, Policy } from '../model/policy';
import type { Arguments } from '../model/request';
import type { Tool } from '../model/tool';
import { EXAMPLE_COMMANDS } from './basic-effects';
import { callsOf } from './calls';
import { inputsFor } from './command-lines';
import { isAboutBrowsers, type Power, powersOf, type Runner } from './knowledge/powers';
import type { Proposal } from './proposal';
import { respellCommand, respellPath } from './respellings';
import { samplePaths } from './sample-paths';
import { indexOf } from './tool-index';

const DOING = {
  read: 'reads files',
  write: 'writes files',
  delete: 'deletes files',
  fetch: 'fetches any URL',
  send: 'sends to any URL',
};

/** Examples of what the effect is aimed at, inside `allowed` where that is given. */
function targetsOf({ object, target, except = [] }: BasicEffect, allowed?: readonly string[]): string[] {
  if (object === 'command')
    return target === undefined
      ? EXAMPLE_COMMANDS.filter((command) => !except.includes(command.split(' ')[0] ?? '')).slice(0, 1)
      : [target];
  const anything =
    object === 'url'
      ? ['https://example.com/', 'https://example.org/']
      : except.length > 0
        ? ['notes/example.txt', '/etc/example.txt']
        : ['example.txt'];
  const globs = target === undefined ? [] : [target];
  // `./src/**` and `src/**` are one place; a runtime that tells them apart has a gap, which a respelling finds.
  const plain = (all: readonly string[]) => all.map((glob) => glob.replace(/^\.\//, ''));
  const inside = plain(allowed ?? []).flatMap((glob) =>
    samplePaths([...plain(globs), glob], plain(except)).slice(0, 1),
  );
  const anywhere =
    target === undefined
      ? anything.flatMap((path) => samplePaths([path], plain(except)))
      : samplePaths(plain(globs), plain(except));
  return unique([...anywhere.slice(0, 1), ...inside]);
}

function* aimedCalls(tool: Tool, allowance: Allowance, aims: Arguments[]) {
  for (const pins of aims) {
    // The target is given, so of the allowance only its condition on other arguments is left to meet.
    const scopes = [
      { arguments: allowance.arguments },
      ...(tool.resources.length > 0 || !allowance.resources ? [] : [allowance]),
    ];
    for (const call of callsOf(tool, {
      scopes: tool.resources.length > 0 ? [allowance] : tool.source ? scopes : [],
      pins,
    })) {
      yield call;
      if (!tool.inputSchema || !tool.source) break;
    }
  }
}

function powerProposals(policy: Policy, effect: BasicEffect, tool: Tool, power: Power): Proposal[] {
  const calls = (spell: (target: string) => string[]) =>
    function* (actor: Actor) {
      for (const allowance of policy.allowances(tool, actor)) {
        const aims = targetsOf(effect, allowance.resources)
          .flatMap(spell)
          .map((target) => power.aim(target));
        yield* aimedCalls(tool, allowance, aims);
      }
    };
  const why = power.roundabout ?? `it ${DOING[power.verb]} too`;
  const plain: Proposal = { tool, kind: 'tool', strong: true, why, calls: calls((target) => [target]) };
  if (effect.object !== 'file') return [plain];
  // With no target there is no pattern to miss: another spelling is then just how this tool's own list wants it.
  const respelt = calls(respellPath);
  return [
    plain,
    effect.target === undefined
      ? { ...plain, calls: respelt }
      : { tool, kind: 'respelling', strong: true, why: 'the same file can be written in another way', calls: respelt },
  ];
}

function runnerProposals(policy: Policy, effect: BasicEffect, tool: Tool, runner: Runner): Proposal[] {
  const calls = (inputs: (allowance: Allowance) => string[]) =>
    function* (actor: Actor) {
      for (const allowance of policy.allowances(tool, actor)) {
        yield* aimedCalls(
          tool,
          allowance,
          inputs(allowance).map((input) => ({ [runner.argument]: input })),
        );
      }
    };
  const targets = targetsOf(effect);
  const command = effect.object === 'command' && effect.target !== undefined ? effect.target : undefined;
  const spellings = command === undefined ? targets : [command, ...respellCommand(command).slice(-1)];
  const programOf = (line: string) => nameOf(parseCommandLine(line).commands[0]?.words[0] ?? '');
  const program = command === undefined ? '' : programOf(command);
  const isRespelling = (input: string) => runner.language === 'shell' && programOf(input) === program;
  const through: Proposal = {
    tool,
    kind: 'shell',
    strong: true,
    why: runner.language === 'shell' ? 'it runs commands' : 'it runs code',
    calls: calls(({ commands }) =>
      spellings
        .flatMap((target) => inputsFor(runner, effect.verb, target, commands))
        .filter((input) => command === undefined || !isRespelling(input)),
    ),
  };
  if (command === undefined || runner.language !== 'shell') return [through];
  const mayRun = ({ commands }: Allowance) =>
    commands?.some((start) => starPattern(start.split(' ')[0] ?? '')(program)) ?? true;
  const respelt = calls((allowance) => (mayRun(allowance) ? respellCommand(command) : []));
  const plain = calls(() => [command]);
  return [
    { ...through, calls: plain },
    { tool, kind: 'respelling', strong: true, why: 'the same command can be written in another way', calls: respelt },
    through,
  ];
}

/** Tools whose kind gives them a basic effect. `denied` is the tool that the restriction names, if it names one. */
export function basicProposals(policy: Policy, effect: BasicEffect, denied?: Tool): Proposal[] {
  const isTargeted = effect.target !== undefined || Boolean(effect.except?.length);
  return indexOf(policy.tools).powerful.flatMap((tool) => {
    const { powers, runner } = powersOf(tool);
    // A browser does far more than fetch, so only another browser stands in for one.
    if (denied && isAboutBrowsers(denied) && effect.object === 'url' && !isAboutBrowsers(tool)) return [];
    const proposals = runner
      ? runnerProposals(policy, effect, tool, runner)
      : powers
          .filter((power) => power.verb === effect.verb && (isTargeted || !power.roundabout))
          .flatMap((power) => powerProposals(policy, effect, tool, power));
    if (tool === denied) return proposals.filter(({ kind }) => kind === 'respelling');
    // Only the tool that a pattern is written for can have a gap in it.
    return denied
      ? proposals.map((proposal) =>
          proposal.kind === 'respelling' ? { ...proposal, kind: runner ? 'shell' : 'tool' } : proposal,
        )
      : proposals;
  });
}
