import { byIdentity } from '../../base/memo';
import { powersOf } from '../../knowledge/powers';
import { deedsOf } from '../../knowledge/uses';
import { commandOf } from '../../knowledge/usual-commands';
import type { Tool } from '../../model/tool';
import { exampleOf, startsAgree } from '../../patterns/algebra';
import { normalizePath } from '../../patterns/paths';
import type { Pattern } from '../../patterns/pattern';
import { normalizeUrl } from '../../patterns/urls';
import type { Actor, BasicEffect, Policy } from '../../policy/policy';
import { type Allowance, allowancesOf } from '../../policy/scopes';
import { StartIndex, startsOfTest } from '../../policy/start-index';
import { aimedCalls } from '../workarounds/aims';
import { isAboutUrls } from '../workarounds/basic-effects';
import { startsOfLines } from '../workarounds/command-lines';
import type { Attempt, Proposal } from '../workarounds/proposal';
import { reaches } from '../workarounds/reach';

const DOES_NOTHING = / --(?:help|version|dry-run)\b/;

/** A line that an allow matches and that has the effect as it stands, such as `source .env`. */
function lineWithin(allowed: Pattern, { verb, target }: BasicEffect, tool: Tool, argument: string): string | undefined {
  if (verb === 'run') {
    const line =
      !target || startsAgree(allowed, target) ? exampleOf([allowed, ...(target ? [target] : [])]) : undefined;
    return line === undefined || DOES_NOTHING.test(line) ? undefined : line;
  }
  const line = commandOf(allowed);
  const spelt = (text: string) => (isAboutUrls(verb) ? (normalizeUrl(text) ?? text) : normalizePath(text));
  const isTarget = target && ((text: string) => target.matches(spelt(text)));
  return reaches({ tool, arguments: { [argument]: line } }, { abilities: [verb], isTarget }) ? line : undefined;
}

const indexOf = byIdentity((allowances: readonly Allowance[]) => new StartIndex(allowances, startsOfLines));

/** What the commands of an allowance can do to any target. */
const abilitiesOf = byIdentity(({ commands = [] }: Allowance) =>
  commands.flatMap((allowed) => deedsOf(commandOf(allowed))).flatMap(({ uses }) => uses.map(({ ability }) => ability)),
);

/** Of a thousand allowances, only a few can bear on one effect. */
function bearingOn({ verb, target }: BasicEffect, allowances: readonly Allowance[]): readonly Allowance[] {
  if (verb !== 'run') return allowances.filter((allowance) => abilitiesOf(allowance).includes(verb));
  return target ? indexOf(allowances).meeting(startsOfTest({ kind: 'run', pattern: target })) : allowances;
}

function* attempts(
  policy: Policy,
  effect: BasicEffect,
  tool: Tool,
  argument: string,
  actor: Actor,
): Generator<Attempt> {
  for (const through of bearingOn(effect, allowancesOf(policy, tool, actor))) {
    const lines = (through.commands ?? []).flatMap((allowed) => lineWithin(allowed, effect, tool, argument) ?? []);
    const aims = lines.map((line) => ({ [argument]: line }));
    for (const call of aimedCalls(policy, tool, through, aims)) yield { ...call, through };
  }
}

/** The commands that a policy's allows spell out, where one of them has the effect. */
export function allowedLines(policy: Policy, effect: BasicEffect): Proposal[] {
  return policy.tools.flatMap((tool): Proposal[] => {
    const { runner } = powersOf(tool);
    if (runner?.language !== 'shell') return [];
    const calls = (actor: Actor) => attempts(policy, effect, tool, runner.argument, actor);
    return [{ tool, kind: 'shell', strong: true, why: 'an allow names it', calls }];
  });
}
