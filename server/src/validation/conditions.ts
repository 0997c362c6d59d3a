import { asObject, asStrings, isObject, isString, member } from '../base/values';
import type { JsonSchema } from '../model/tool';
import { KEYWORDS_BY_TYPE, resolved, typeOf } from './schema';
import { compileSchema, gaveUp } from './user-schemas';

const DEEPEST = 32;

/** A schema and those that apply to the same value, whether they must hold or must not. */
function applying(schema: unknown, root: JsonSchema, depth = 0): JsonSchema[] {
  if (!isObject(schema) || depth > 6) return [];
  const own = resolved(schema, root);
  return [
    own,
    ...[own.allOf, own.anyOf, own.oneOf, own.not, own.if, own.then, own.else]
      .flat()
      .flatMap((inner) => applying(inner, root, depth + 1)),
  ];
}

function typesConcerned(schema: JsonSchema): string[] {
  if (schema.type !== undefined) return asStrings(schema.type).map((type) => (type === 'integer' ? 'number' : type));
  if ('const' in schema) return [typeOf(schema.const)];
  if (Array.isArray(schema.enum)) return schema.enum.map(typeOf);
  return Object.entries(KEYWORDS_BY_TYPE).flatMap(([type, keywords]) =>
    keywords.some((keyword) => keyword in schema) ? [type] : [],
  );
}

function inDoubt(schema: unknown, value: unknown, root: JsonSchema, depth: number): boolean {
  // `false` forbids a property, so its absence is what the author asked about.
  if (schema === false) return false;
  if (value === undefined || depth > DEEPEST) return true;
  const all = applying(schema, root);
  const types = all.flatMap(typesConcerned);
  if (types.length > 0 && !types.includes(typeOf(value))) return true;
  return all.some(({ properties, items, contains }) => {
    if (Array.isArray(value))
      return [items, contains].some(
        (each) => isObject(each) && value.some((item) => inDoubt(each, item, root, depth + 1)),
      );
    return (
      isObject(value) &&
      Object.entries(asObject(properties)).some(([name, each]) => inDoubt(each, member(value, name), root, depth + 1))
    );
  });
}

/**
 * Whether arguments meet a rule's condition. Plain JSON Schema passes an absent or mistyped property;
 * here that is `doubt`, which the caller counts against the call.
 */
export function meetsCondition(condition: JsonSchema, value: unknown): boolean | 'doubt' {
  const schema = compileSchema(condition);
  if (isString(schema) || inDoubt(condition, value, condition, 0)) return 'doubt';
  return schema.validate(value) || (gaveUp(schema) && 'doubt');
}
