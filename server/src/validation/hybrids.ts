import { isString, unique } from '../base/values';
import { folded } from '../base/words';

const JOINER = /->|=>|[|/,+&;→]|[\s_-](?:or|and|then)(?=[\s_-])/i;

/** The member that `value` is, but for case, spaces, hyphens and underscores. */
export function respelt(value: unknown, allowed: readonly unknown[]): unknown {
  const typed =
    isString(value) || typeof value === 'number' || typeof value === 'boolean' ? folded(String(value)) : undefined;
  return allowed.includes(value) ? value : allowed.find((member) => folded(String(member)) === typed);
}

/** The members of a closed enum that `value` joins, if it joins several things. */
export function hybridMembers(value: unknown, allowed: readonly unknown[]): unknown[] | undefined {
  if (respelt(value, allowed) !== undefined) return undefined;
  const parts: unknown[] = Array.isArray(value)
    ? value
    : isString(value)
      ? value.split(JOINER).filter((part) => folded(part) !== '')
      : [];
  const members = unique(
    parts.flatMap((part) => {
      const whole = respelt(part, allowed);
      return whole !== undefined || !isString(part) ? [whole] : part.split(/\s+/).map((word) => respelt(word, allowed));
    }),
  ).filter((member) => member !== undefined);
  // One member among other words is a hybrid only when something joins them: `high | maybe`, but not `high confidence`.
  return members.length > 1 || (members.length === 1 && parts.length > 1) ? members : undefined;
}
