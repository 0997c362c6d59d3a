import type { ErrorObject } from 'ajv';
import { TookTooLong, withDeadline } from '../base/deadline';
import { byIdentity, byText, once } from '../base/memo';
import { asObject, isString, messageOf } from '../base/values';
import { quote } from '../base/words';
import { draft04Schema } from '../generated/draft-04';
import { draft07Schema } from '../generated/draft-07';
import { draft2019Schema } from '../generated/draft-2019';
import { draft2020Schema } from '../generated/draft-2020';
import type { Path } from '../model/place';
import type { JsonSchema } from '../model/tool';
import { Ajv, Ajv04, Ajv2019, Ajv2020 } from './ajv-dialects';
import { describeFault, faultsOf } from './faults';
import { eachSubschema, referenced, type Schema } from './schema';

/** Many real patterns, such as `\-` outside a class, are valid only without the Unicode flag. */
function toRegExp(pattern: string): RegExp {
  try {
    return new RegExp(pattern, 'u');
  } catch {
    return new RegExp(pattern);
  }
}

const OPTIONS = {
  strict: false,
  allErrors: true,
  verbose: true,
  ownProperties: true,
  meta: false,
  validateSchema: false,
  validateFormats: false,
  addUsedSchema: false,
  logger: false,
  code: { optimize: false, regExp: Object.assign((pattern: string) => toRegExp(pattern), { code: 'toRegExp' }) },
} as const;

const DRAFT_07 = { meta: draft07Schema, ajv: once(() => new Ajv(OPTIONS)) };
const DIALECTS = new Map([
  ['draft-04', { meta: draft04Schema, ajv: once(() => new Ajv04(OPTIONS)) }],
  ['draft-06', DRAFT_07],
  ['draft-07', DRAFT_07],
  ['draft/2019-09', { meta: draft2019Schema, ajv: once(() => new Ajv2019(OPTIONS)) }],
  ['draft/2020-12', { meta: draft2020Schema, ajv: once(() => new Ajv2020(OPTIONS)) }],
]);

function dialectOf({ $schema }: JsonSchema) {
  if (!isString($schema) || /^https?:\/\/json-schema\.org\/schema#?$/.test($schema))
    return DIALECTS.get('draft/2020-12');
  return DIALECTS.get(/^https?:\/\/json-schema\.org\/(.+)\/schema#?$/.exec($schema)?.[1] ?? '');
}

export interface SchemaProblem {
  path: Path;
  message: string;
}

function patternProblem(pattern: string): string | undefined {
  try {
    toRegExp(pattern);
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

/** Why a schema cannot be used, found without the cost of compiling it. */
export const problemsOfSchema = byIdentity((json: JsonSchema): SchemaProblem[] => {
  const dialect = dialectOf(json);
  if (!dialect)
    return [
      {
        path: ['$schema'],
        message: `${quote(json.$schema)} is no dialect that Gatelens knows. Use draft 4, 6, 7, 2019-09 or 2020-12.`,
      },
    ];
  const problems = faultsOf(dialect.meta, json).map((fault) => ({ path: fault.path, message: describeFault(fault) }));
  const names = new Set<unknown>();
  const references: [string, Path][] = [];
  eachSubschema(json, ({ $ref, $id, $anchor, $async, pattern, patternProperties }, path) => {
    if (isString($ref)) references.push([$ref, [...path, '$ref']]);
    if (isString($id)) names.add($id);
    if (isString($anchor)) names.add(`#${$anchor}`);
    if ($async) problems.push({ path: [...path, '$async'], message: '$async is not JSON Schema.' });
    if (!isString(pattern) && !patternProperties) return;
    for (const source of isString(pattern) ? [pattern] : Object.keys(asObject(patternProperties))) {
      const message = patternProblem(source);
      if (message)
        problems.push({ path: [...path, isString(pattern) ? 'pattern' : 'patternProperties'], message: `${message}.` });
    }
  });
  for (const [reference, path] of references) {
    if (names.has(reference) || names.has(reference.split('#')[0]) || referenced(json, reference) !== undefined)
      continue;
    const remedy = reference.startsWith('#')
      ? 'names nothing in this schema'
      : 'is outside this schema, and Gatelens fetches nothing. Copy it under $defs';
    problems.push({ path, message: `${quote(reference)} ${remedy}.` });
  }
  return problems;
});

/** Only patterns, references and `uniqueItems` can take time out of proportion to a value's size. */
const CAN_EXPLODE = /"(?:pattern|patternProperties|\$ref|\$dynamicRef|\$recursiveRef|uniqueItems)":/;

export const gaveUp = (schema: Schema): boolean => schema.validate.errors?.[0]?.keyword === 'gaveUp';

function bounded(inner: Schema['validate']): Schema['validate'] {
  const validate: Schema['validate'] = (value) => {
    try {
      const valid = withDeadline(() => inner(value));
      validate.errors = inner.errors;
      return valid;
    } catch (error) {
      const message =
        error instanceof TookTooLong
          ? `could not be checked: ${error.message}`
          : 'could not be checked: its schema refers to itself without end';
      validate.errors = [
        { keyword: 'gaveUp', instancePath: '', schemaPath: '', params: {}, message } satisfies ErrorObject,
      ];
      return false;
    }
  };
  return validate;
}

const compileText = byText((text): Schema | string => {
  const json = JSON.parse(text) as JsonSchema;
  const ajv = dialectOf(json)?.ajv();
  if (!ajv) return 'its dialect is unknown';
  try {
    const validate = ajv.compile(json);
    ajv.removeSchema(json);
    return { json, validate: CAN_EXPLODE.test(text) ? bounded(validate) : validate };
  } catch (error) {
    return messageOf(error);
  }
});

/** A schema that a user wrote, compiled on first use; or why it cannot be used. Equal schemas share one validator. */
export const compileSchema = byIdentity(
  (json: JsonSchema): Schema | string => problemsOfSchema(json)[0]?.message ?? compileText(JSON.stringify(json)),
);

export function accepts(json: JsonSchema | undefined, value: unknown): boolean {
  if (!json) return true;
  const schema = compileSchema(json);
  return !isString(schema) && schema.validate(value);
}
