import { HOME_FOLDER, isInside, nameOf, resolveFrom } from '../../base/paths';
import { asList, asString, unique, valueAt } from '../../base/values';
import { listed, quote } from '../../base/words';
import type { Fix } from '../../model/finding';
import type { Actor, Allowance, Effect, Policy, PolicyRule, Restriction, Route } from '../../model/policy';
import type { Request, Verdict } from '../../model/request';
import { bareTool, type Tool } from '../../model/tool';
import type { Checklist } from '../../model/verdict';
import type { Document } from '../../syntax/document';
import { foreignPolicy } from '../foreign';
import type { Agent } from './agents';
import { type Entry, offerOf } from './layers';
import { execPolicyOf, judgeCommand } from './exec';
import type { Merged } from './includes';
import { canonical, CORE_NAMES, coreTools, GROUPS } from './tools';

const FILE_TOOLS = ['read', 'write', 'edit', 'ls'];

const workspaceOnly = (agent: Agent) =>
  [agent.toolSetting('fs', 'workspaceOnly')].find((setting) => setting?.value === true);

/** Whether a sandbox keeps what exec does from being the restricted effect. */
function sandboxConfines(agent: Agent, effect: Effect): boolean {
  const isOffline = (agent.sandboxSetting('docker', 'network')?.value ?? 'none') === 'none';
  const binds = asList(agent.sandboxSetting('docker', 'binds')?.value).map(String);
  const access = agent.sandboxSetting('workspaceAccess')?.value ?? 'none';
  if (effect.object !== 'tool') return binds.length === 0;
  if (/^(?:read|ls)$/.test(effect.tool.name)) return access === 'none' && binds.length === 0;
  if (/^(?:write|edit|apply_patch)$/.test(effect.tool.name))
    return access !== 'rw' && binds.every((bind) => bind.endsWith(':ro'));
  // OpenClaw's own command line is not in the sandbox.
  return isOffline || !effect.tool.name.startsWith('web_');
}

/** The agents of a configuration, judged as OpenClaw 2026.9.6 does. */
export class OpenClawPolicy {
  private readonly byId: Map<string, Agent>;

  constructor(
    private readonly config: Merged,
    private readonly agents: Agent[],
    private readonly approvals: Document | undefined,
  ) {
    this.byId = new Map(agents.toReversed().map((agent) => [agent.id.toLowerCase(), agent]));
  }

  private agentOf({ principal }: Pick<Request, 'principal'>): Agent | undefined {
    const [first] = this.agents;
    return principal?.id === undefined || !first?.path ? first : this.byId.get(principal.id.toLowerCase());
  }

  private leavesWorkspace(agent: Agent, path: string): boolean {
    const folder =
      [agent.path, ['agents', 'defaults']]
        .map((scope) => scope && asString(valueAt(this.config.value, [...scope, 'workspace'])))
        .find(Boolean) ?? '~/.openclaw/workspace';
    const absolute = (text: string) => text.replace(HOME_FOLDER, '/~');
    const workspace = resolveFrom('/', absolute(folder)).replace(/(?<=.)\/$/, '');
    return !isInside(resolveFrom(workspace, absolute(path)), workspace);
  }

  private judge(request: Request, checks: Checklist): Verdict {
    const agent = this.agentOf(request);
    if (!agent) return checks.end('identity', 'deny', `There is no agent ${quote(request.principal?.id)}.`);
    checks.pass('identity', `the agent ${agent.id}`);
    const tool = canonical(request.action);
    const offer = offerOf(agent, tool);
    if (!offer.offered) {
      const reason = offer.by
        ? `${quote(offer.by.id)} in ${offer.layer.label} denies ${tool}.`
        : `${tool} is not allowed by ${offer.layer.label}.`;
      return checks.end('rules', 'deny', reason, { rule: offer.by?.id, at: offer.by?.at ?? offer.layer.at });
    }
    const patching = tool === 'apply_patch' ? agent.toolSetting('exec', 'applyPatch', 'enabled') : undefined;
    if (patching?.value === false)
      return checks.end('rules', 'deny', 'apply_patch is turned off.', { at: patching.at });

    const values = request.arguments ?? {};
    const confined = workspaceOnly(agent);
    const patched =
      tool === 'apply_patch' && agent.toolSetting('exec', 'applyPatch', 'workspaceOnly')?.value !== false
        ? [...(asString(values.input) ?? '').matchAll(/^\*\*\* \w+ \w+: (.+)$/gm)].map(([, path]) => path)
        : [];
    const outside = [
      ...patched,
      ...(confined && FILE_TOOLS.includes(tool) ? [asString(values.path ?? values.file_path)] : []),
    ].find((path) => path && this.leavesWorkspace(agent, path));
    if (outside)
      return checks.end('rules', 'deny', `${quote(outside)} is outside the workspace.`, {
        rule: confined && 'workspaceOnly',
        at: confined?.at,
      });

    const exec = tool === 'exec' ? execPolicyOf(agent, this.approvals) : undefined;
    const limit = exec && judgeCommand(exec, asString(values.command));
    const lacksApprovals = exec?.host === 'host' && !exec.hasApprovals && exec.security === 'allowlist';
    const assumptions = [
      ...agent.assumes,
      ...(lacksApprovals ? ['an empty allowlist, since no exec-approvals.json stands beside this file'] : []),
      ...(CORE_NAMES.includes(tool) ? [] : [`that a plugin provides ${tool}`]),
    ];
    const by = offer.by.at(-1);
    const particulars = {
      rule: by?.id,
      at: limit?.at ?? by?.at,
      matched: offer.by.map(({ id }) => id),
      assumes: listed(assumptions, 'and') || undefined,
    };
    return checks.end(
      'rules',
      limit?.verdict ?? 'allow',
      limit?.reason ?? (by ? `${quote(by.id)} allows ${tool}.` : `Nothing denies ${tool}, and no list leaves it out.`),
      particulars,
    );
  }

  private allowances({ name }: Tool, actor: Actor, asked = false): Allowance[] {
    const agent = this.agentOf(actor);
    const offer = agent && offerOf(agent, name);
    if (!agent || !offer?.offered) return [];
    const at = offer.by.at(-1)?.at;
    if (name !== 'exec')
      return [{ at, resources: FILE_TOOLS.includes(name) && workspaceOnly(agent) ? ['./**'] : undefined }];
    const { host, security, ask, allowlist, safeBins } = execPolicyOf(agent, this.approvals);
    if (security === 'deny' || host === 'none' || (host === 'host' && ask === 'always' && !asked)) return [];
    const programs = allowlist.map(({ pattern }) => nameOf(pattern));
    const isOpen =
      host === 'sandbox' ||
      security === 'full' ||
      allowlist.some(({ pattern }) => /^(?:\*+|(?:\/usr)?\/bin\/\*+|\/?\*\*(?:\/\*)?)$/.test(pattern));
    return [
      {
        at,
        commands: isOpen ? undefined : unique([...programs.filter((program) => !program.includes('*')), ...safeBins]),
      },
    ];
  }

  private restrictions(): Restriction[] {
    const found = new Map<string, Restriction & { actors: Actor[] }>();
    for (const agent of this.agents) {
      const { host, security, at, allowlist } = execPolicyOf(agent, this.approvals);
      const add = (rule: PolicyRule, effect: Effect, what: string) => {
        const isConfined = host === 'sandbox' && sandboxConfines(agent, effect);
        const key = JSON.stringify([rule.at, what, isConfined]);
        const restriction = found.get(key) ?? {
          rule,
          at: rule.at,
          effect,
          actors: [],
          distinctFrom: isConfined ? ['exec'] : undefined,
        };
        restriction.actors.push(agent);
        found.set(key, restriction);
      };
      for (const entry of agent.layers.flatMap(({ deny }) => deny).filter(({ id }) => id !== 'sandbox')) {
        for (const tool of coreTools())
          if (entry.names(tool.name)) add(entry, { object: 'tool', verb: 'call', tool }, tool.name);
      }
      const confined = workspaceOnly(agent);
      if (confined) {
        for (const verb of ['read', 'write'] as const)
          add(
            { id: 'workspaceOnly', verdict: 'deny', at: confined.at },
            { object: 'file', verb, target: '/etc/hosts', label: 'files outside the workspace' },
            verb,
          );
      }
      if (host === 'host' && security === 'allowlist' && at) {
        add(
          { id: 'the exec allowlist', verdict: 'deny', at },
          { object: 'command', verb: 'run', except: allowlist.map(({ pattern }) => nameOf(pattern)) },
          `exec ${agent.id}`,
        );
      }
    }
    return [...found.values()];
  }

  private close({ rule }: Restriction, { tool, kind }: Route): Fix[] {
    const list =
      rule.at.path.at(-2) === 'deny'
        ? { file: rule.at.file, path: rule.at.path.slice(0, -1) }
        : this.config.placeOf('tools', 'deny');
    const deny: Fix = { title: `Deny ${tool.name} too`, edits: [{ op: 'append', at: list, value: tool.name }] };
    const sandbox: Fix = {
      title: 'Run every session in the sandbox',
      edits: [{ op: 'set', at: this.config.placeOf('agents', 'defaults', 'sandbox', 'mode'), value: 'all' }],
    };
    return kind === 'shell' ? [sandbox, deny] : [deny];
  }

  toPolicy(file: string, unavailable: string | undefined): Policy {
    const entries: Entry[] = this.agents.flatMap(({ layers }) =>
      layers.flatMap(({ allow, deny }) => [...allow, ...deny]),
    );
    const named = entries
      .map(({ id }) => canonical(id))
      .filter((name) => name.includes('__') && !name.includes('*') && !GROUPS.has(name));
    return foreignPolicy({
      file,
      unavailable,
      sandboxAdvice: 'Tool lists do not bind a shell: set agents.defaults.sandbox.mode to "all", or deny exec.',
      actors: this.agents,
      tools: named.length > 0 ? [...coreTools(), ...unique(named).map(bareTool)] : coreTools(),
      rules: [...new Map(entries.toReversed().map((entry) => [entry.id, entry])).values()].reverse(),
      alias: canonical,
      restrictions: () => this.restrictions(),
      judge: (request, checks) => this.judge(request, checks),
      readsArguments: (request) =>
        this.allowances(bareTool(canonical(request.action)), { label: '', principal: request.principal }, true).some(
          ({ commands, resources }) => commands ?? resources,
        ),
      allowances: (tool, actor, options) => this.allowances(tool, actor, options?.asked),
      close: (restriction, route) => this.close(restriction, route),
    });
  }
}
