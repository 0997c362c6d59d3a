import type { ErrorObject } from 'ajv';
import { byIdentity } from '../base/memo';
import {
  addTo,
  asList,
  asObject,
  asString,
  asStrings,
  isObject,
  isString,
  member,
  pointerKeys,
  unique,
} from '../base/values';
import { listed, nearest, quote, suggestion } from '../base/words';
import type { Path } from '../model/place';
import type { JsonSchema } from '../model/tool';
import { hybridMembers, respelt } from './hybrids';
import { eachSubschema, type Schema, typeOf } from './schema';

interface EnumFault {
  value: unknown;
  allowed: readonly unknown[];
}

/** One mistake against a schema, sorted by the rule that reports it. */
export type Fault = {
  path: Path;
  /** Where it is in another file than the one that is read, as with an include. */
  file?: string;
} & (
  | { kind: 'unknown-key'; known: readonly string[]; meant?: string }
  | ({ kind: 'hybrid-enum'; members: unknown[] } & EnumFault)
  | ({ kind: 'misplaced-enum'; field: string } & EnumFault)
  | ({ kind: 'invalid-enum'; meant?: unknown } & EnumFault)
  | { kind: 'schema-violation'; problem: string; missing?: string[]; meant?: unknown }
);

/** For each enum value that only one enum of a schema has, the field that takes it. */
const ownersOfValues = byIdentity((json: JsonSchema) => {
  const owners = new Map<unknown, { field: string; values: string } | undefined>();
  eachSubschema(json, (schema, path) => {
    const field = path.at(-2) === 'properties' ? String(path.at(-1)) : undefined;
    const values = JSON.stringify(schema.enum);
    for (const value of field ? asList(schema.enum) : []) {
      if (!owners.has(value)) owners.set(value, { field: field ?? '', values });
      else if (owners.get(value)?.values !== values) owners.set(value, undefined);
    }
  });
  return owners;
});

export function enumFault(path: Path, value: unknown, allowed: readonly unknown[], json?: JsonSchema): Fault {
  const members = hybridMembers(value, allowed);
  if (members) return { kind: 'hybrid-enum', path, value, allowed, members };
  const same = respelt(Array.isArray(value) ? value[0] : value, allowed);
  const field = json && same === undefined ? ownersOfValues(json).get(value)?.field : undefined;
  if (field && field !== path.at(-1)) return { kind: 'misplaced-enum', path, value, allowed, field };
  const words = allowed.filter(isString);
  const near = isString(value)
    ? (nearest(value, words) ??
      words.find((word) =>
        value
          .toLowerCase()
          .split(/[\s_-]+/)
          .includes(word),
      ))
    : undefined;
  return { kind: 'invalid-enum', path, value, allowed, meant: same ?? near };
}

function unknownKey(path: Path, key: string, known: readonly string[], holder: unknown): Fault {
  const absent = known.filter((name) => member(holder, name) === undefined);
  const shortened =
    key.length >= 4 ? absent.find((name) => name.endsWith(`_${key}`) || name.startsWith(key)) : undefined;
  return { kind: 'unknown-key', path: [...path, key], known, meant: nearest(key, absent) ?? shortened };
}

/** For objects that are open to other keys: only a near miss of a known key is a mistake. */
export function misspeltKeys(
  holder: unknown,
  known: readonly string[],
  path: Path,
  alsoFine: readonly string[] = [],
): Fault[] {
  const faults: Fault[] = [];
  for (const key in asObject(holder)) {
    if (known.includes(key) || alsoFine.includes(key)) continue;
    const meant = nearest(key, known);
    const close =
      meant !== undefined &&
      (key.length > 5 || Math.abs(key.length - meant.length) + Number(key[0] !== meant[0]) <= 1) &&
      key.length > 3;
    if (close && member(holder, meant) === undefined)
      faults.push({ kind: 'unknown-key', path: [...path, key], known, meant });
  }
  return faults;
}

const TYPE_NAMES: Record<string, string> = {
  string: 'text',
  number: 'a number',
  integer: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'an object',
  null: 'null',
};
const typeName = (type: string) => TYPE_NAMES[type] ?? type;

function typeFault(path: Path, value: unknown, types: string[]): Fault {
  const problem = `must be ${listed(unique(types).map(typeName), 'or')}, not ${value === null ? 'empty' : typeName(typeOf(value))}`;
  const meant =
    types.includes('array') && isString(value)
      ? [value]
      : types.includes('string') && typeof value === 'number'
        ? String(value)
        : undefined;
  return { kind: 'schema-violation', path, problem, meant };
}

function problemOf({ keyword, params, message }: ErrorObject): string {
  if (/^min(?:Length|Items|Properties)$/.test(keyword) && params.limit === 1) return 'must not be empty';
  if (keyword === 'false schema' || keyword === 'not') return 'is not allowed here';
  if (keyword === 'anyOf' || keyword === 'oneOf')
    return params.passingSchemas ? 'fits more than one of the allowed forms' : 'fits none of the allowed forms';
  return (message ?? 'is not valid').replace('NOT', 'not').replace('<=', 'at most').replace('>=', 'at least');
}

function keyFaults(path: Path, errors: ErrorObject[]): Fault[] {
  const faults: Fault[] = [];
  const missing = new Set<string>();
  for (const { keyword, params, parentSchema, data, propertyName } of errors) {
    const extra = asString(params.additionalProperty ?? params.unevaluatedProperty);
    if (extra !== undefined)
      faults.push(unknownKey(path, extra, Object.keys(asObject(parentSchema?.properties)), data));
    else if (propertyName !== undefined)
      faults.push(unknownKey(path, propertyName, asStrings(params.allowedValues), {}));
    else if (keyword === 'required') missing.add(String(params.missingProperty));
  }
  // A misspelt key is one mistake, though it also leaves the right key missing.
  for (const fault of faults) if (fault.kind === 'unknown-key' && fault.meant) missing.delete(fault.meant);
  if (missing.size > 0)
    faults.push({
      kind: 'schema-violation',
      path,
      missing: [...missing],
      problem: `lacks ${listed([...missing].map(quote), 'and')}`,
    });
  return faults;
}

const isAboutKeys = ({ keyword, propertyName }: ErrorObject) =>
  propertyName !== undefined ||
  ['required', 'additionalProperties', 'unevaluatedProperties', 'propertyNames'].includes(keyword);

/** One value gives one fault, however many keywords and branches it breaks. */
function valueFault(path: Path, errors: ErrorObject[], json: JsonSchema): Fault | undefined {
  const [first] = errors;
  if (!first) return undefined;
  const allowed = errors.flatMap(({ keyword, params }) =>
    keyword === 'const' ? [params.allowedValue as unknown] : asList(params.allowedValues),
  );
  if (allowed.length > 0) return enumFault(path, first.data, unique(allowed), json);
  const specific = errors.find(({ keyword }) => !['type', 'anyOf', 'oneOf'].includes(keyword));
  const types = errors.flatMap(({ params }) => asStrings(params.type).flatMap((names) => names.split(',')));
  return specific || types.length === 0
    ? { kind: 'schema-violation', path, problem: problemOf(specific ?? first) }
    : typeFault(path, first.data, types);
}

function pathOf(pointer: string, root: unknown): Path {
  let holder = root;
  return pointerKeys(pointer).map((key) => {
    const step = Array.isArray(holder) ? Number(key) : key;
    holder = member(holder, step);
    return step;
  });
}

const NONE: readonly Fault[] = [];

/** `base` is where `value` stands in its file. */
export function faultsOf({ validate, json }: Schema, value: unknown, base: Path = []): readonly Fault[] {
  if (validate(value)) return NONE;
  const byPointer = new Map<string, ErrorObject[]>();
  const withFaultyParts = new Set<string>();
  for (const error of validate.errors ?? []) {
    if (error.keyword !== 'if' && error.keyword !== 'discriminator') addTo(byPointer, error.instancePath, error);
    for (
      let end = error.instancePath.lastIndexOf('/');
      end >= 0;
      end = end > 0 ? error.instancePath.lastIndexOf('/', end - 1) : -1
    ) {
      withFaultyParts.add(error.instancePath.slice(0, end));
    }
  }
  return [...byPointer].flatMap(([pointer, errors]) => {
    const path = [...base, ...pathOf(pointer, value)];
    const choice = errors.findLast(({ keyword }) => keyword === 'anyOf' || keyword === 'oneOf');
    const aboutKeys = errors.filter(isAboutKeys);
    const rivalObjects =
      asList(choice?.schema).filter((branch) => isObject(branch) && (branch.properties ?? branch.required)).length > 1;
    if (choice && rivalObjects && aboutKeys.length > 0) return valueFault(path, [choice], json) ?? [];
    // Where one branch of a choice got further than the type, its own errors say it best.
    const explained = choice && (aboutKeys.length > 0 || withFaultyParts.has(pointer));
    const own = explained
      ? undefined
      : valueFault(
          path,
          errors.filter((error) => !isAboutKeys(error)),
          json,
        );
    return [...keyFaults(path, aboutKeys), ...(own ? [own] : [])];
  });
}

/** What a path's last part is called in a message. */
function labelOf(path: Path): string {
  const [owner, last] = [path.at(-2), path.at(-1)];
  if (last === undefined) return 'The value';
  return isString(last) ? quote(last) : `Item ${last + 1}${isString(owner) ? ` of ${quote(owner)}` : ''}`;
}

const choices = (allowed: readonly unknown[]) => listed(allowed.map(quote), 'or');

export function describeFault(fault: Fault): string {
  const label = labelOf(fault.path);
  switch (fault.kind) {
    case 'unknown-key': {
      const known = fault.known.filter((key) => key !== '$schema');
      const hint =
        suggestion(fault.meant) || (known.length > 0 ? ` The keys here are ${listed(known.map(quote), 'and')}.` : '');
      return `${label} is not a key here, so it has no effect.${hint}`;
    }
    case 'hybrid-enum':
      return `${quote(fault.value)} joins several values, but ${label} takes exactly one. Choose ${choices(fault.members.length > 1 ? fault.members : fault.allowed)}.`;
    case 'misplaced-enum':
      return `${quote(fault.value)} is a value of ${quote(fault.field)}, not of ${label}, which takes ${choices(fault.allowed)}.`;
    case 'invalid-enum':
      return `${label} cannot be ${quote(fault.value)}.${suggestion(isString(fault.meant) ? fault.meant : undefined) || ` It takes ${choices(fault.allowed)}.`}`;
    case 'schema-violation':
      return `${label} ${fault.problem}.`;
  }
}
