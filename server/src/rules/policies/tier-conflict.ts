import { badAndGood } from '../examples';
import type { Rule } from '../rule';

export const tierConflict: Rule = {
  id: 'tier-conflict',
  severity: 'error',
  summary: 'An agent lists a tool that its risk tier blocks.',
  explanation:
    "In HQ's `agents.json` a tool must be listed and not blocked, so the agent never gets it. Remove the tool, or raise the tier to the lowest that permits it. `tiers` in `gatelens.json` replaces the built-in tiers.",
  examples: () =>
    badAndGood(
      (tool) => ({ 'agents.json': { agents: [{ id: 'agt_docs', riskTier: 'SAFE', allowedTools: ['read', tool] }] } }),
      '«browser»',
      'web_search',
    ),
};
