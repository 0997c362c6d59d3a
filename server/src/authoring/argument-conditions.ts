import { isDeepStrictEqual } from 'node:util';
import { asList, asObject, isObject, member } from '../base/values';
import type { JsonSchema } from '../model/tool';

const UPPER_BOUNDS = ['maximum', 'exclusiveMaximum', 'maxLength', 'maxItems'];
const LOWER_BOUNDS = ['minimum', 'exclusiveMinimum', 'minLength', 'minItems'];

const valuesOf = (schema: JsonSchema) => ('const' in schema ? [schema.const] : schema.enum && asList(schema.enum));

/** True only where it is certain that whatever meets `inner` meets `outer`, judged keyword by keyword. */
export function conditionCovers(outer: unknown, inner: unknown): boolean {
  if (outer === undefined || isDeepStrictEqual(outer, inner)) return true;
  if (!isObject(outer) || !isObject(inner)) return false;
  return Object.entries(outer).every(([keyword, wide]) => {
    const narrow = member(inner, keyword);
    if (typeof wide === 'number' && typeof narrow === 'number') {
      if (UPPER_BOUNDS.includes(keyword)) return narrow <= wide;
      if (LOWER_BOUNDS.includes(keyword)) return narrow >= wide;
    }
    if (keyword === 'enum' || keyword === 'const') {
      const [some, all] = [valuesOf(inner), asList(valuesOf(outer))];
      return Array.isArray(some) && some.every((value) => all.includes(value));
    }
    if (keyword !== 'properties') return isDeepStrictEqual(wide, narrow) && !keyword.startsWith('additional');
    // A condition treats a named argument that is absent as doubt, so both must name the same ones.
    const [named, others] = [asObject(wide), asObject(narrow)];
    return (
      isDeepStrictEqual(Object.keys(named).sort(), Object.keys(others).sort()) &&
      Object.entries(named).every(([name, schema]) => conditionCovers(schema, others[name]))
    );
  });
}

const OPPOSITE_BOUNDS = new Map([
  ['maximum', 'exclusiveMinimum'],
  ['minimum', 'exclusiveMaximum'],
  ['exclusiveMaximum', 'minimum'],
  ['exclusiveMinimum', 'maximum'],
]);

function opposite(keyword: string, value: unknown): JsonSchema[] {
  const bound = OPPOSITE_BOUNDS.get(keyword);
  if (bound) return [{ [bound]: value }];
  return keyword === 'enum' || keyword === 'const' ? [{ not: { [keyword]: value } }] : [];
}

/** Conditions that each break one bound or list of values in `condition`. */
export const conditionsOutside = (condition: JsonSchema | undefined): JsonSchema[] =>
  Object.entries(asObject(condition?.properties)).flatMap(([name, schema]) =>
    Object.entries(asObject(schema))
      .flatMap(([keyword, value]) => opposite(keyword, value))
      .map((broken) => ({ properties: { [name]: broken } })),
  );
