import { pathsMayOverlap } from '../base/glob-relations';
import { byIdentity, once } from '../base/memo';
import { addTo } from '../base/values';
import type { Policy, Scope, ToolEffect } from '../model/policy';
import { templateGlob } from '../model/templates';
import type { JsonSchema, Tool } from '../model/tool';
import { callsOf, pinsOfScope } from './calls';
import { declaredEvidence } from './declared';
import type { Evidence } from './evidence';
import type { Proposal } from './proposal';
import { indexOf } from './tool-index';

const byCapability = byIdentity((tools: readonly Tool[]) => {
  const groups = new Map<string, Tool[]>();
  for (const tool of tools) addTo(groups, tool.capability, tool);
  return groups;
});

/** Every tool that has the effect of `denied`, strongest evidence first. */
export function evidenceFor(policy: Policy, denied: Tool, condition?: JsonSchema): Evidence[] {
  const index = indexOf(policy.tools);
  const [declared, alike] = [declaredEvidence(policy, denied.capability), index.lookAlikes(denied, condition)];
  if (declared.length === 0 && alike.length < 2) return alike;
  const renamed = declared
    .filter(({ only }) => !only)
    .flatMap((link) =>
      index
        .lookAlikes(link.tool)
        .flatMap((found) =>
          found.strong && found.tool !== denied
            ? [{ ...found, why: `it stands in for ${link.tool.name}, and ${link.why.replace(/^it/, 'that')}` }]
            : [],
        ),
    );
  return [...declared, ...alike.filter(({ strong }) => strong), ...renamed, ...alike.filter(({ strong }) => !strong)];
}

/** The calls that one fix must cover to leave none of the evidence standing. */
function unionOf(all: Evidence[]): JsonSchema | undefined {
  const conditions = [...new Map(all.map(({ only }) => [JSON.stringify(only), only])).values()];
  return conditions.includes(undefined) ? undefined : conditions.length === 1 ? conditions[0] : { anyOf: conditions };
}

const sharesResources = (tool: Tool, { resources }: Scope) =>
  resources !== undefined &&
  tool.resources.some(
    (template) =>
      !templateGlob(template).startsWith('*') &&
      resources.some((glob) => pathsMayOverlap(templateGlob(template), glob)),
  );

/** Other tools of the policy that do what a denied tool does. */
export function toolProposals(policy: Policy, { tool: denied, scope }: ToolEffect): Proposal[] {
  const found = evidenceFor(policy, denied, scope?.arguments);
  // A rule covers its whole capability, but its resources and arguments may be spelt for only one of the tools.
  const siblings = scope ? (byCapability(policy.tools).get(denied.capability) ?? []) : [];
  if (found.length === 0 && siblings.length < 2) return [];
  const byTool = new Map<Tool, Evidence[]>();
  for (const tool of siblings[0] === denied ? siblings.slice(1) : [])
    addTo(byTool, tool, {
      tool,
      strong: true,
      why: 'it has the same capability, and the rule misses its resources or arguments',
    });
  for (const evidence of found)
    if (evidence.tool.capability !== denied.capability || !evidence.tool.source) addTo(byTool, evidence.tool, evidence);
  const scopePins = once(() => (scope ? pinsOfScope(denied, scope) : {}));

  return [...byTool].flatMap(([tool, all]) =>
    all.map(({ strong, why, only, pins }): Proposal => ({
      tool,
      kind: 'tool',
      strong,
      why,
      only: unionOf(all),
      *calls(actor) {
        const inScope =
          scope && (sharesResources(tool, scope) || (tool.resources.length === 0 && denied.resources.length === 0))
            ? [{ resources: scope.resources, exceptResources: scope.exceptResources }]
            : [];
        const carried =
          inScope.length > 0 && tool.resources.length > 0
            ? pinsOfScope(denied, { arguments: scope?.arguments })
            : scopePins();
        for (const allowance of policy.allowances(tool, actor)) {
          for (const call of callsOf(tool, { scopes: [allowance, ...inScope], only, pins: { ...carried, ...pins } })) {
            if (call.pinned || tool.capability !== denied.capability) yield call;
          }
        }
      },
    })),
  );
}
