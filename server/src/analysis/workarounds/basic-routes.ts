import { isAboutBrowsers, powersOf } from '../../knowledge/powers';
import type { Power } from '../../model/powers';
import type { Arguments } from '../../model/request';
import type { Tool } from '../../model/tool';
import type { Actor, BasicEffect, Policy } from '../../policy/policy';
import { type Allowance, allowancesOf } from '../../policy/scopes';
import { aimedCalls, targetsOf } from './aims';
import { isAboutUrls } from './basic-effects';
import type { Proposal } from './proposal';
import { respellPath } from './respellings';
import { shellProposals } from './shell-routes';
import { powerfulAmong } from './tool-index';

const DOING = {
  read: 'reads files',
  write: 'writes files',
  delete: 'deletes files',
  fetch: 'fetches any URL',
  send: 'sends to any URL',
};

function* callsWithin(policy: Policy, tool: Tool, actor: Actor, aimsIn: (allowance: Allowance) => Arguments[]) {
  for (const allowance of allowancesOf(policy, tool, actor))
    yield* aimedCalls(policy, tool, allowance, aimsIn(allowance));
}

function powerProposals(policy: Policy, effect: BasicEffect, tool: Tool, power: Power): Proposal[] {
  const calls = (spell: (target: string) => string[]) => (actor: Actor) =>
    callsWithin(policy, tool, actor, ({ resources }) =>
      targetsOf(effect, resources)
        .flatMap(spell)
        .map((target) => power.aim(target)),
    );
  const why = power.roundabout ?? `it ${DOING[power.verb]} too`;
  const plain: Proposal = { tool, kind: 'tool', strong: true, why, calls: calls((target) => [target]) };
  if (isAboutUrls(effect.verb)) return [plain];
  // With no target there is no pattern to miss: another spelling is then just how this tool's own list wants it.
  const respelt = calls(respellPath);
  return [
    plain,
    effect.target === undefined
      ? { ...plain, calls: respelt }
      : { tool, kind: 'respelling', strong: true, why: 'the same file can be written in another way', calls: respelt },
  ];
}

/** Tools whose kind gives them a basic effect. `denied` is the tool that the restriction names, if it names one. */
export function basicProposals(policy: Policy, effect: BasicEffect, denied?: Tool): Proposal[] {
  const isTargeted = effect.target !== undefined || Boolean(effect.except?.length);
  return powerfulAmong(policy.tools).flatMap((tool) => {
    const { powers, runner } = powersOf(tool);
    // A browser does far more than fetch, so only another browser stands in for one.
    if (denied && isAboutBrowsers(denied) && isAboutUrls(effect.verb) && !isAboutBrowsers(tool)) return [];
    const proposals = runner
      ? shellProposals(policy, effect, tool, runner)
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
