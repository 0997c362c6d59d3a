import { isGlob, nameGlob } from '../../../base/glob';
import { byIdentity, once } from '../../../base/memo';
import {
  addTo,
  asList,
  asObject,
  asString,
  asStrings,
  isObject,
  isString,
  type JsonObject,
  unique,
} from '../../../base/values';
import type { DeclaredLink } from '../../../model/policy';
import { bareTool, type Tool } from '../../../model/tool';
import type { Document } from '../../../syntax/document';

function overlaid(tool: Tool, fields: JsonObject): Tool {
  const readOnly = asObject(fields.annotations).readOnlyHint;
  return {
    ...tool,
    description: asString(fields.description) ?? tool.description,
    inputSchema: isObject(fields.inputSchema) ? fields.inputSchema : tool.inputSchema,
    outputSchema: isObject(fields.outputSchema) ? fields.outputSchema : tool.outputSchema,
    readOnly: typeof readOnly === 'boolean' ? readOnly : tool.readOnly,
    capability: asString(fields.capability) ?? tool.capability,
    implies: unique([...tool.implies, ...asStrings(fields.implies)]),
    resources: fields.resource === undefined ? tool.resources : asStrings(fields.resource),
    contract: typeof fields.contract === 'boolean' ? fields.contract : tool.contract,
  };
}

const overlayOf = byIdentity((overlays: JsonObject) => {
  const entries = Object.entries(overlays).map(([glob, fields], order) => ({ glob, fields: asObject(fields), order }));
  const globs = entries.filter(({ glob }) => isGlob(glob));
  const exact = new Map(entries.filter(({ glob }) => !isGlob(glob)).map((entry) => [entry.glob, entry]));
  return byIdentity((tool: Tool) =>
    [...globs.filter(({ glob }) => nameGlob(glob)(tool.name)), ...[exact.get(tool.name) ?? []].flat()]
      .sort((a, b) => a.order - b.order)
      .reduce((current, { fields }) => overlaid(current, fields), tool),
  );
});

/** A policy's tools: the catalogs' entries with the policy's own `tools` laid over them. */
export class Toolbox {
  readonly all: readonly Tool[];
  private readonly byName = new Map<string, Tool>();
  private readonly byCapability = new Map<string, Tool[]>();
  private readonly overlay: (tool: Tool) => Tool;

  /** With no catalog, `listed` are only the names that the policy mentions, and any other action is a tool too. */
  constructor(
    listed: readonly Tool[],
    overlays: JsonObject,
    readonly hasCatalog: boolean,
  ) {
    this.overlay = Object.keys(overlays).length > 0 ? overlayOf(overlays) : (tool) => tool;
    this.all = listed.map((tool) => this.overlay(tool));
    for (const tool of this.all) {
      this.byName.set(tool.name, tool);
      addTo(this.byCapability, tool.capability, tool);
    }
  }

  named(action: string): Tool | undefined {
    return this.byName.get(action) ?? (this.hasCatalog ? undefined : this.overlay(bareTool(action)));
  }

  /** The tools whose own capability a rule's pattern names. */
  covered(pattern: string): readonly Tool[] {
    if (!isGlob(pattern)) return this.byCapability.get(pattern) ?? [];
    const matches = nameGlob(pattern);
    return this.all.filter(({ capability }) => matches(capability));
  }

  readonly implied = once(() => unique(this.all.flatMap((tool) => tool.implies)));

  /** Capabilities that tools have or imply. */
  readonly capabilities = once(() => new Set([...this.byCapability.keys(), ...this.implied()]));
}

/** Kept for as long as the catalogs and the overlays are unchanged, so that typing in a rule indexes no tool again. */
export const catalogToolbox = byIdentity(
  (overlays: JsonObject, ...catalogs: (readonly Tool[])[]) => new Toolbox(catalogs.flat(), overlays, true),
);

export function readLinks(capabilities: unknown, document: Document): DeclaredLink[] {
  return Object.entries(asObject(capabilities)).flatMap(([capability, facts]) =>
    asList(asObject(facts).reached_by).flatMap((entry, index): DeclaredLink[] => {
      const at = document.place('capabilities', capability, 'reached_by', index);
      if (isString(entry)) return [{ tool: entry, capability, at }];
      const { tool, arguments: condition } = asObject(entry);
      return isString(tool) ? [{ tool, capability, arguments: isObject(condition) ? condition : undefined, at }] : [];
    }),
  );
}
