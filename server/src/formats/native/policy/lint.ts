import { isGlob, nameGlob } from '../../../base/glob';
import { nameCovers, pathCovers, pathsMayOverlap } from '../../../base/glob-relations';
import { byIdentity } from '../../../base/memo';
import { asObject, unique } from '../../../base/values';
import { listed, quote } from '../../../base/words';
import type { Defect } from '../../../model/finding';
import { below, keyOf } from '../../../model/place';
import { normalizeResource, templateGlob } from '../../../model/templates';
import type { Tool } from '../../../model/tool';
import { propertiesOf } from '../../../validation/schema';
import { removal, replacement, schemaDefects, unknownName } from '../../defects';
import { templateDefects } from '../catalog';
import { concernsResources, declaredMatches } from './match';
import type { Parts } from './parts';
import type { NativeRule } from './rules';
import type { Toolbox } from './toolbox';

const toolsOf = (rule: NativeRule, toolbox: Toolbox) =>
  unique(rule.capabilities.flatMap((pattern) => toolbox.covered(pattern)));

function scopeCovers(deny: NativeRule, allow: NativeRule): boolean {
  if (deny.arguments && JSON.stringify(deny.arguments) !== JSON.stringify(allow.arguments)) return false;
  const allowed = allow.resources ?? ['**'];
  if (deny.exceptResources?.some((spared) => allowed.some((glob) => pathsMayOverlap(spared, glob)))) return false;
  return allowed.every((glob) => deny.resources?.some((denied) => pathCovers(denied, glob)) ?? true);
}

/** The denies that leave nothing of an allow; none if any call can still pass. */
function shadowsOf(allow: NativeRule, parts: Parts): NativeRule[] {
  const { rules, people, toolbox } = parts;
  const shadows: NativeRule[] = [];
  for (const pattern of allow.capabilities) {
    const open = isGlob(pattern) && !toolbox.hasCatalog;
    for (const tool of open ? [undefined] : toolbox.covered(pattern)) {
      const own = tool
        ? rules.about(tool.capability)
        : rules.all.filter((rule) => rule.capabilities.some((denied) => nameCovers(denied, pattern)));
      const denies = own.filter((rule) => rule.verdict === 'deny' && !rule.unreadable && scopeCovers(rule, allow));
      if (denies.length === 0 && (!tool || (tool.implies.length === 0 && !parts.linksByTool.has(tool.name)))) return [];
      // A role that inherits the allow inherits the denies of that role too, so the named roles settle it.
      for (const role of allow.roles ?? people.distinctActors.map(({ principal }) => principal?.role)) {
        const declared = tool ? declaredMatches(parts, tool, role).map(({ rule }) => rule) : [];
        const shadow =
          denies.find((rule) => people.binds(rule, role)) ??
          declared.find((rule) => rule.verdict === 'deny' && !rule.unreadable);
        if (!shadow) return [];
        shadows.push(shadow);
      }
    }
  }
  return unique(shadows);
}

function shadowed(allow: NativeRule, shadows: NativeRule[]): Defect {
  return {
    rule: 'shadowed-rule',
    at: below(allow.at, 'id'),
    message: `${quote(allow.id)} never takes effect: every call that it allows is denied by ${listed(
      shadows.map(({ id }) => quote(id)),
      'or',
      3,
    )}. Remove it, or narrow the deny.`,
    matches: [allow.id],
    related: shadows.slice(0, 3).map(({ id, at }) => ({ at, message: `${quote(id)} denies it` })),
    fixes: () => [removal(allow.at, `the rule ${quote(allow.id)}`)],
  };
}

const RESOURCE_ARGUMENT = /^(?:paths?|file(?:_?(?:path|name))?|url|uri|repo|resource|id|\w+_id)$/i;

function unbound(rule: NativeRule, tools: Tool[]): Defect {
  const templates = (tool: Tool) =>
    Object.entries(propertiesOf(tool.inputSchema))
      .filter(([name], _, all) => all.length === 1 || RESOURCE_ARGUMENT.test(name))
      .map(
        ([name, schema]) =>
          `${/^[^*?[{]*\//.exec(/path|file|ur[il]/i.test(name) ? '' : (rule.resources?.[0] ?? ''))?.[0] ?? ''}{+${name}${asObject(schema).type === 'array' ? '[]' : ''}}`,
      );
  return {
    rule: 'unbound-resource',
    at: keyOf(below(rule.at, rule.resources ? 'resources' : 'except_resources')),
    message: `${listed(
      tools.map(({ name }) => name),
      'and',
      4,
    )} ${tools.length > 1 ? 'have' : 'has'} no resource template, so this rule judges whatever resource the caller claims. Bind one under "tools", such as "resource": "{+path}".`,
    matches: [rule.id],
    fixes: () =>
      tools.slice(0, 3).flatMap((tool) =>
        templates(tool).map((value) => ({
          title: `Bind the resource of ${tool.name} to ${quote(value)}`,
          edits: [{ op: 'set' as const, at: { file: rule.at.file, path: ['tools', tool.name, 'resource'] }, value }],
        })),
      ),
  };
}

/** Cached for each rule, since nothing but the rule and the tools bears on it. */
const resourceDefects = byIdentity((toolbox: Toolbox, rule: NativeRule): Defect[] => {
  const tools = toolsOf(rule, toolbox);
  const bare = tools.filter((tool) => tool.resources.length === 0);
  if (bare.length > 0 || tools.length === 0) return toolbox.hasCatalog && bare.length > 0 ? [unbound(rule, bare)] : [];
  const templates = unique(tools.flatMap((tool) => tool.resources));
  const reach = templates.map((template) => normalizeResource(templateGlob(template), rule.root));
  return (rule.resources ?? []).flatMap((glob, index): Defect[] => {
    if (reach.some((given) => pathsMayOverlap(given, glob))) return [];
    const prefix = /^[^{]*\//.exec(templates[0] ?? '')?.[0] ?? '';
    const candidates = [prefix + glob, prefix + glob.replace(/^\/?[^/]*\//, ''), glob.replace(/^\//, '')].filter(
      (each) => reach.some((given) => pathsMayOverlap(given, each)),
    );
    const at = below(rule.at, 'resources', index);
    return [
      {
        rule: rule.verdict === 'allow' ? 'shadowed-rule' : 'ineffective-rule',
        at,
        message: `${quote(glob)} matches no resource of these tools, whose resources look like ${listed(templates.map(quote), 'or', 3)}, so it ${rule.verdict === 'allow' ? 'allows' : 'stops'} nothing.`,
        matches: [glob, rule.id],
        fixes: () => unique(candidates).map((value) => replacement(at, value)),
      },
    ];
  });
});

function overlayDefects({ written, toolbox, toolsAreKnown, document }: Parts): Defect[] {
  return Object.entries(asObject(written.tools)).flatMap(([glob, fields]) => {
    const at = document.place('tools', glob);
    const tools = isGlob(glob)
      ? toolbox.all.filter(({ name }) => nameGlob(glob)(name))
      : [toolbox.named(glob) ?? []].flat();
    if (toolsAreKnown && tools.length === 0) {
      return [
        unknownName(
          'ineffective-rule',
          keyOf(at),
          glob,
          toolbox.all.map(({ name }) => name),
          `${quote(glob)} matches no tool of the catalog, so these fields apply to nothing.`,
        ),
      ];
    }
    const inSchemas = ['inputSchema', 'outputSchema'].flatMap((key) =>
      schemaDefects('invalid-tool-schema', asObject(fields)[key], below(at, key)),
    );
    return [...templateDefects(asObject(fields).resource, tools, below(at, 'resource')), ...inSchemas];
  });
}

function allowsEverything({ rules }: Parts): Defect[] {
  if (rules.all.some(({ verdict }) => verdict !== 'allow')) return [];
  return rules.all.flatMap((rule) => {
    const index = rule.capabilities.findIndex((pattern) => /^\*+$/.test(pattern));
    if (index < 0 || rule.arguments || rule.exceptResources?.length || !(rule.resources?.includes('**') ?? true))
      return [];
    const message = `This allows every capability${rule.roles ? ` to ${listed(rule.roles, 'and')}` : ''}, tools added later included, and nothing is denied. List the capabilities that are needed.`;
    return [{ rule: 'allow-everything', at: below(rule.at, 'capabilities', index), message, matches: [rule.id] }];
  });
}

/** Rules that load but do not do what they seem to. */
export function lintPolicy(parts: Parts): Defect[] {
  const defects = [...overlayDefects(parts), ...allowsEverything(parts)];
  for (const rule of parts.rules.all) {
    if (rule.unreadable) continue;
    const shadows = rule.verdict === 'allow' ? shadowsOf(rule, parts) : [];
    if (shadows.length > 0) defects.push(shadowed(rule, shadows));
    else if (concernsResources(rule)) defects.push(...resourceDefects(parts.toolbox, rule));
  }
  return defects;
}
