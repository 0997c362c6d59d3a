const ISO_8601 = /^\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d(?::\d\d(?:[.,]\d+)?)? ?(Z|z|[+-]\d\d(?::?\d\d)?)?$/;

/** Epoch seconds stay below this until the year 5138, and epoch milliseconds passed it in 1973. */
const FIRST_MILLISECONDS = 1e11;

/** ISO 8601, or epoch seconds or milliseconds, as epoch milliseconds. A time with no offset is UTC on every machine. */
export function parseInstant(value: unknown): number | undefined {
  if (typeof value === 'number')
    return Number.isFinite(value) ? (value < FIRST_MILLISECONDS ? value * 1000 : value) : undefined;
  if (typeof value !== 'string') return undefined;
  // What `toISOString` writes, and so nearly every line of a log.
  if (value.length === 24 && value.charCodeAt(23) === 90 && value.charCodeAt(10) === 84) {
    const instant = Date.parse(value);
    if (!Number.isNaN(instant)) return instant;
  }
  const parts = ISO_8601.exec(value);
  if (!parts) return /^\d{9,}(\.\d+)?$/.test(value) ? parseInstant(Number(value)) : undefined;
  const offset = parts[1] ?? '';
  const clock = value.slice(0, value.length - offset.length).trimEnd();
  const instant = Date.parse(
    clock.replace(',', '.').replace(' ', 'T') + (offset.length === 3 ? `${offset}:00` : offset || 'Z'),
  );
  return Number.isNaN(instant) ? undefined : instant;
}
