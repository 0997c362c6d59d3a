import { asObject } from '../../base/values';
import { readName } from '../../equivalence/names';
import { powersOf } from '../../equivalence/knowledge/powers';
import type { Fix } from '../../model/finding';
import { below, keyOf } from '../../model/place';
import { type Allowance, ANYONE, type BasicEffect, type Restriction, type Route } from '../../model/policy';
import type { Tool } from '../../model/tool';
import { removal } from '../defects';
import { type Capability, type Parts, SCOPE_INPUTS, type ScopeList, toolNamed } from './parts';

const actors = [ANYONE];

/** Whether a tool has an input that a list is held against. Of a proxied tool, only the well-known names tell. */
export function consults(tool: Tool, list: ScopeList): boolean {
  if (tool.inputSchema)
    return list === 'methods' || SCOPE_INPUTS[list].some((name) => name in asObject(tool.inputSchema?.properties));
  const [power] = powersOf(tool).powers;
  return (
    list !== 'paths' || power?.object !== 'file' || ('path' in power.aim('') && readName(tool.name).breadth === 'one')
  );
}

/** A pattern is tried on paths, URLs and commands alike, but its shape shows which the author meant. */
function effectsOf(pattern: string): BasicEffect[] {
  if (pattern.includes('://')) return [{ object: 'url', verb: 'fetch', target: pattern }];
  if (/^[a-z][\w-]*(?: |$)/.test(pattern)) return [{ object: 'command', verb: 'run', target: pattern.trim() }];
  return /[/*.]/.test(pattern) && !/[\s(]/.test(pattern)
    ? (['read', 'write', 'delete'] as const).map((verb) => ({ object: 'file', verb, target: pattern }))
    : [];
}

const urlsOf = (domains: string[]) => domains.map((domain) => `https://${domain}/**`);

function scopeRestrictions(capability: Capability): Restriction[] {
  const tool = toolNamed(capability.tool);
  const { paths, binaries, domains } = capability.scope;
  const { powers, runner } = powersOf(tool);
  const direct = powers.find(({ roundabout }) => !roundabout);
  const limits: [ScopeList, BasicEffect | false | undefined][] = [
    [
      'paths',
      paths &&
        direct?.object === 'file' &&
        consults(tool, 'paths') &&
        ({ object: 'file', verb: direct.verb, except: paths } as BasicEffect),
    ],
    ['domains', domains && direct?.object === 'url' && { object: 'url', verb: 'fetch', except: urlsOf(domains) }],
    ['binaries', binaries && runner && { object: 'command', verb: 'run', except: binaries }],
  ];
  return limits.flatMap(([list, effect]) => {
    const at = keyOf(below(capability.entry, 'scope', list));
    const rule = { id: `${capability.tool} ${list}`, verdict: 'deny' as const, at };
    return effect ? [{ rule, at, effect: { ...effect, label: `outside the ${list} of ${tool.name}` }, actors }] : [];
  });
}

export function restrictionsOf({ forbidden, firstEntries, firingGates }: Parts): Restriction[] {
  // An automatic approval stops nothing, so there is nothing to get round.
  const gates = [...firingGates.values()].filter(({ approval, tool }) => approval !== 'auto' && firstEntries.has(tool));
  return [
    ...forbidden.flatMap((rule) => effectsOf(rule.id).map((effect) => ({ rule, at: rule.at, effect, actors }))),
    ...gates.map((rule): Restriction => ({
      rule,
      at: rule.at,
      effect: { object: 'tool', verb: 'call', tool: toolNamed(rule.tool) },
      actors,
    })),
    ...[...firstEntries.values()].reverse().flatMap(scopeRestrictions),
  ];
}

export function allowancesOf({ firstEntries, firingGates }: Parts, tool: Tool, asked = false): Allowance[] {
  const capability = firstEntries.get(tool.name);
  if (!capability || (firingGates.has(tool.name) && !asked)) return [];
  const { paths, binaries, domains, methods, repos } = capability.scope;
  const resources =
    (consults(tool, 'paths') ? paths : undefined) ??
    (domains && consults(tool, 'domains') ? urlsOf(domains) : undefined);
  const properties = { ...(methods && { method: { enum: methods } }), ...(repos && { repo: { enum: repos } }) };
  return [
    { at: capability.at, resources, commands: binaries, arguments: (methods ?? repos) ? { properties } : undefined },
  ];
}

/** No list of patterns closes a gap, since `**` never matches `.` or `..`. */
export function closingFixes({ file, firstEntries }: Parts, { tool, kind }: Route): Fix[] {
  const capability = firstEntries.get(tool.name);
  if (!capability || kind === 'respelling') return [];
  const gate: Fix = {
    title: `Ask a person before ${tool.name}`,
    edits: [{ op: 'append', at: { file, path: ['gates'] }, value: { action: tool.name, approval: 'human' } }],
  };
  return [gate, removal(capability.entry, `the capability ${tool.name}`)];
}
