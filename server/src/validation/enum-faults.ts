import { byIdentity } from '../base/memo';
import { asList, isString } from '../base/values';
import type { Path } from '../model/place';
import type { JsonSchema } from '../model/tool';
import { type Fault, faultsOf } from './faults';
import { hybridMembers } from './hybrids';
import { eachSubschema } from './schema';
import { compileSchema } from './user-schemas';

/** Hybrids that a schema holds itself: alternatives written as one member, or a default that joins members. */
export const hybridsInSchema = byIdentity((json: JsonSchema): Fault[] => {
  const faults: Fault[] = [];
  eachSubschema(json, (schema, path) => {
    if (!schema.enum) return;
    const allowed = asList(schema.enum);
    allowed.forEach((value, index) => {
      if (!isString(value) || !/^[\w-]+(?: *\| *[\w-]+)+$/.test(value)) return;
      const members = value.split('|').map((part) => part.trim());
      faults.push({ kind: 'hybrid-enum', path: [...path, 'enum', index], value, allowed: members, members });
    });
    const members = schema.default === undefined ? undefined : hybridMembers(schema.default, allowed);
    if (members)
      faults.push({ kind: 'hybrid-enum', path: [...path, 'default'], value: schema.default, allowed, members });
  });
  return faults;
});

/** Hybrids among the arguments of a call, which stand at `base`. */
export function hybridsInArguments(inputSchema: JsonSchema | undefined, values: unknown, base: Path): Fault[] {
  // Compiling is dear, and a schema with no enum can have no hybrid.
  if (!inputSchema || !hasEnum(inputSchema)) return [];
  const schema = compileSchema(inputSchema);
  return isString(schema) ? [] : faultsOf(schema, values, base).filter(({ kind }) => kind === 'hybrid-enum');
}

const hasEnum = byIdentity((json: JsonSchema) => /"(?:enum|const)":/.test(JSON.stringify(json)));
