import { asObject, asString, asStrings, isObject, type JsonObject, member, unique } from '../../../base/values';
import { type Actor, ANYONE } from '../../../model/policy';
import type { Document } from '../../../syntax/document';
import type { NativeRule } from './rules';

/** The roles and principals of a policy. */
export class People {
  /** Absent when the policy has no such section, and so accepts any. */
  readonly roles: JsonObject | undefined;
  readonly principals: JsonObject | undefined;
  readonly actors: Actor[];
  /** One actor for each role, since principals of one role get the same verdicts. */
  readonly distinctActors: Actor[];
  private readonly lineages = new Map<string, Set<string>>();

  constructor(written: JsonObject, rules: readonly NativeRule[], document: Document) {
    this.roles = isObject(written.roles) ? written.roles : undefined;
    this.principals = isObject(written.principals) ? written.principals : undefined;
    const byRole = (role: string): Actor => ({
      label: role,
      principal: { role },
      at: this.roles && document.place('roles', role),
    });
    let actors: Actor[];
    if (this.principals) {
      actors = Object.keys(this.principals).map((id) => {
        const role = this.listedRole(id);
        return {
          label: id,
          principal: role === undefined ? { id } : { id, role },
          at: document.place('principals', id),
        };
      });
    } else if (this.roles) {
      actors = Object.keys(this.roles).map(byRole);
    } else {
      actors = [ANYONE, ...unique(rules.flatMap((rule) => rule.roles ?? [])).map(byRole)];
    }
    this.actors = actors.length > 0 ? actors : [ANYONE];
    this.distinctActors = [
      ...new Map(this.actors.toReversed().map((actor) => [actor.principal?.role, actor])).values(),
    ].reverse();
  }

  listedRole(id: string): string | undefined {
    return asString(asObject(member(this.principals, id)).role);
  }

  parentsOf(role: string): string[] {
    return asStrings(asObject(member(this.roles, role)).inherits);
  }

  /** A role and all that it inherits. */
  lineage(role: string): ReadonlySet<string> {
    let lineage = this.lineages.get(role);
    if (!lineage) {
      lineage = new Set([role]);
      for (const each of lineage) for (const parent of this.parentsOf(each)) lineage.add(parent);
      if (this.roles) this.lineages.set(role, lineage);
    }
    return lineage;
  }

  binds({ roles }: NativeRule, role: string | undefined): boolean {
    if (!roles) return true;
    const lineage = role === undefined ? undefined : this.lineage(role);
    return roles.some((each) => lineage?.has(each));
  }
}
