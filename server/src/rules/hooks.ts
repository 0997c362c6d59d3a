import type { Rule } from './rule';

/** One hook of one rule. Rules come in many shapes; these have one, so a loop over them is quick. */
export interface Hook<Check> {
  id: string;
  check: Check;
}

export const hooksNamed = <Of extends Rule, Name extends keyof Of>(
  rules: readonly Of[],
  name: Name,
): Hook<NonNullable<Of[Name]>>[] =>
  rules.flatMap((rule) => {
    const check = rule[name];
    return check ? [{ id: rule.id, check }] : [];
  });
