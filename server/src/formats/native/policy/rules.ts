import { isGlob, nameGlob } from '../../../base/glob';
import { addTo, asList, asString, asStrings, isObject, type JsonObject, unique } from '../../../base/values';
import type { PolicyRule, Scope } from '../../../model/policy';
import { normalizeResource } from '../../../model/templates';
import type { Document } from '../../../syntax/document';

export interface NativeRule extends PolicyRule, Scope {
  /** Absent means any. */
  roles?: readonly string[];
  capabilities: readonly string[];
  reason?: string;
  /** Its effect could not be read. It then acts as a deny, and restricts nothing that lint could defend. */
  unreadable: boolean;
  index: number;
  root?: string;
}

const listOrAny = (value: unknown) => (value === undefined ? undefined : asStrings(value));

function readRule(written: JsonObject, document: Document, index: number, root: string | undefined): NativeRule {
  const { effect } = written;
  const readable = effect === 'allow' || effect === 'ask' || effect === 'deny';
  // Patterns are resolved as resources are, so `./secrets/**` means what it says.
  const globs = (value: unknown) => listOrAny(value)?.map((glob) => normalizeResource(glob, root));
  return {
    id: asString(written.id) ?? `rule ${index + 1}`,
    verdict: readable ? effect : 'deny',
    unreadable: !readable,
    roles: listOrAny(written.roles),
    capabilities: asStrings(written.capabilities),
    resources: globs(written.resources),
    exceptResources: globs(written.except_resources),
    arguments: isObject(written.arguments) ? written.arguments : undefined,
    reason: asString(written.reason),
    at: document.place('rules', index),
    index,
    root,
  };
}

const known = new WeakMap<object, NativeRule>();

/** The rules of a policy, indexed so that a decision costs the same among ten of them or ten thousand. */
export class RuleSet {
  readonly all: NativeRule[] = [];
  private readonly byName = new Map<string, NativeRule[]>();
  private readonly globs: [glob: string, rule: NativeRule][] = [];
  private readonly found = new Map<string, readonly NativeRule[]>();

  constructor(written: unknown, document: Document, root: string | undefined) {
    asList(written).forEach((item, index) => {
      if (!isObject(item)) return;
      let rule = known.get(item);
      if (rule?.index !== index || rule.root !== root || rule.at.file !== document.file)
        known.set(item, (rule = readRule(item, document, index, root)));
      this.all.push(rule);
      for (const capability of rule.capabilities) {
        if (isGlob(capability)) this.globs.push([capability, rule]);
        else addTo(this.byName, capability, rule);
      }
    });
  }

  /** The rules that name a capability, in the order of the file. */
  about(capability: string): readonly NativeRule[] {
    const named = this.byName.get(capability) ?? [];
    if (this.globs.length === 0) return named;
    let rules = this.found.get(capability);
    if (!rules) {
      const matching = this.globs.filter(([glob]) => nameGlob(glob)(capability)).map(([, rule]) => rule);
      rules = unique([...named, ...matching]).sort((a, b) => a.index - b.index);
      // With no catalog, callers choose the names, so the memory that they can take is bounded.
      if (this.found.size < 50_000) this.found.set(capability, rules);
    }
    return rules;
  }
}
