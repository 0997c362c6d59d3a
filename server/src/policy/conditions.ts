import { byIdentity, byText } from '../base/memo';
import { isString, unique } from '../base/values';
import type { JsonSchema } from '../model/tool';
import { ANYTHING, oneOf, type Pattern } from '../patterns/pattern';
import { eachSubschema } from '../validation/schema';
import { compileSchema, gaveUp } from '../validation/user-schemas';
import { type Facts, NO_PART, type Part, type Subject } from './facts';

export interface SubjectTest {
  is: 'subject';
  fact: keyof Subject;
  pattern: Pattern;
}

/** The part is of this kind, and its text or one of its readings matches. */
export interface TextTest {
  is: 'text' | 'reading';
  kind: string;
  pattern: Pattern;
}

export interface SchemaTest {
  is: 'schema';
  schema: JsonSchema;
  /** The condition as its author wrote it. Absent for a schema that no rule states. */
  written?: JsonSchema;
  /** The answer where the schema cannot be used or takes too long. */
  ifStuck: boolean;
}

/** A trait, or a quirk that fits no other test. Analysis knows only that equal names and parameters give equal answers. */
export interface OpaqueTest {
  is: 'opaque';
  name: string;
  parameters?: unknown;
  ofPart: boolean;
  test(facts: Facts, part: Part): boolean;
}

export type Test = SubjectTest | TextTest | SchemaTest | OpaqueTest;

export type Compound =
  | { is: 'all'; of: readonly Condition[]; ofPart: boolean }
  | { is: 'any'; of: readonly Condition[]; ofPart: boolean }
  | { is: 'not'; of: Condition; ofPart: boolean }
  /** Some part of the call meets the condition. */
  | { is: 'some'; of: Condition };

export type Condition = boolean | Test | Compound;

/** Whether a condition is about one part, and so needs a `some`, an `every` or an `each` around it. */
export function isOfPart(condition: Condition): boolean {
  if (typeof condition === 'boolean') return false;
  return condition.is === 'text' || condition.is === 'reading' || ('ofPart' in condition && condition.ofPart);
}

function joined(is: 'all' | 'any', conditions: readonly Condition[]): Condition {
  const neutral = is === 'all';
  const of = conditions.filter((each) => each !== neutral);
  if (of.includes(!neutral)) return !neutral;
  return of.length > 1 ? { is, of, ofPart: of.some(isOfPart) } : (of[0] ?? neutral);
}

export const all = (...conditions: readonly Condition[]): Condition => joined('all', conditions);
export const any = (...conditions: readonly Condition[]): Condition => joined('any', conditions);
export const allOf = (conditions: readonly Condition[]): Condition => joined('all', conditions);
export const anyOf = (conditions: readonly Condition[]): Condition => joined('any', conditions);

export function not(condition: Condition): Condition {
  if (typeof condition === 'boolean') return !condition;
  return condition.is === 'not' ? condition.of : { is: 'not', of: condition, ofPart: isOfPart(condition) };
}

export const some = (condition: Condition): Condition =>
  isOfPart(condition) ? { is: 'some', of: condition } : condition;
export const every = (condition: Condition): Condition => not(some(not(condition)));

const exactly = byText((name) => oneOf([name]));

const subjectTest =
  (fact: keyof Subject) =>
  (wanted: Pattern | string | readonly string[]): Condition => {
    const names = isString(wanted) ? [wanted] : wanted;
    const pattern = 'matches' in names ? names : names.length === 1 ? exactly(names.join()) : oneOf(names);
    return pattern.literals?.size !== 0 && { is: 'subject', fact, pattern };
  };

export const toolIs = subjectTest('tool');
export const principalIs = subjectTest('principal');
export const roleIs = subjectTest('role');

export const textIs = (kind: string, pattern: Pattern): Condition => ({ is: 'text', kind, pattern });
export const kindIs = (kind: string): Condition => textIs(kind, ANYTHING);
export const readingIs = (kind: string, pattern: Pattern): Condition => ({ is: 'reading', kind, pattern });

/** The text or a reading. A deny that asks this is also tried on the very text that an allow reads, which proofs need. */
export const seenAs = (kind: string, pattern: Pattern): Condition =>
  any(textIs(kind, pattern), readingIs(kind, pattern));

export const meets = (schema: JsonSchema, ifStuck = false, written?: JsonSchema): Condition => ({
  is: 'schema',
  schema,
  written,
  ifStuck,
});

export const opaque = (name: string, parameters: unknown, test: (facts: Facts) => boolean): Condition => ({
  is: 'opaque',
  name,
  parameters,
  ofPart: false,
  test,
});

export const opaquePart = (name: string, parameters: unknown, test: (part: Part) => boolean): Condition => ({
  is: 'opaque',
  name,
  parameters,
  ofPart: true,
  test: (_, part) => test(part),
});

export const callHas = (trait: string): Condition =>
  opaque(trait, undefined, ({ traits }) => traits?.includes(trait) ?? false);

export const partHas = (trait: string): Condition =>
  opaquePart(trait, undefined, ({ traits }) => traits?.includes(trait) ?? false);

export function passes(test: Test, facts: Facts, part: Part): boolean {
  switch (test.is) {
    case 'subject':
      return test.pattern.matches(facts[test.fact]);
    case 'text':
      return part.kind === test.kind && test.pattern.matches(part.text);
    case 'reading':
      return part.kind === test.kind && (part.readings?.some((text) => test.pattern.matches(text)) ?? false);
    case 'opaque':
      return test.test(facts, part);
    case 'schema': {
      const schema = compileSchema(test.schema);
      return isString(schema) ? test.ifStuck : schema.validate(facts.arguments) || (gaveUp(schema) && test.ifStuck);
    }
  }
}

export function holds(condition: Condition, facts: Facts, part: Part): boolean {
  if (typeof condition === 'boolean') return condition;
  switch (condition.is) {
    case 'all':
      for (const each of condition.of) if (!holds(each, facts, part)) return false;
      return true;
    case 'any':
      for (const each of condition.of) if (holds(each, facts, part)) return true;
      return false;
    case 'not':
      return !holds(condition.of, facts, part);
    case 'some':
      return facts.parts.some((each) => holds(condition.of, facts, each));
    default:
      return passes(condition, facts, part);
  }
}

/** For a condition on the arguments alone. */
export const holdsFor = (condition: Condition, values: Facts['arguments']): boolean =>
  holds(condition, { tool: '', principal: '', role: '', parts: [NO_PART], arguments: values }, NO_PART);

/** A schema's descriptions change no verdict. A key of that name in a `const` or an `enum` does. */
export const withoutProse = byIdentity((schema: JsonSchema): JsonSchema => {
  const bare = structuredClone(schema);
  eachSubschema(bare, (each) => {
    for (const keyword of ['description', 'title', '$comment', 'examples']) delete each[keyword];
  });
  return bare;
});

const keyOfObject = byIdentity((condition: Test | Compound): string => {
  switch (condition.is) {
    case 'all':
    case 'any':
      return `${condition.is}(${unique(condition.of.map(keyOf)).sort().join()})`;
    case 'not':
    case 'some':
      return `${condition.is}(${keyOf(condition.of)})`;
    case 'subject':
      return condition.fact + JSON.stringify(condition.pattern.key);
    case 'schema':
      return `schema${JSON.stringify(withoutProse(condition.schema))}`;
    case 'opaque':
      return `opaque${JSON.stringify([condition.name, condition.parameters])}`;
    default:
      return condition.is + JSON.stringify([condition.kind, condition.pattern.key]);
  }
});

/** Conditions with one key hold for the same calls, in whatever order their parts were written. */
export const keyOf = (condition: Condition): string =>
  typeof condition === 'boolean' ? String(condition) : keyOfObject(condition);

/** Visits each test, and says whether passing it helps the condition to hold. */
export function eachTest(condition: Condition, visit: (test: Test, helps: boolean) => void, helps = true): void {
  if (typeof condition === 'boolean') return;
  switch (condition.is) {
    case 'all':
    case 'any':
      return condition.of.forEach((each) => eachTest(each, visit, helps));
    case 'not':
    case 'some':
      return eachTest(condition.of, visit, helps === (condition.is === 'some'));
    default:
      return visit(condition, helps);
  }
}

/** The condition once some tests are settled. It is the same object where none of its own is. */
export function settled(condition: Condition, answer: (test: Test) => boolean | undefined): Condition {
  if (typeof condition === 'boolean') return condition;
  switch (condition.is) {
    case 'all':
    case 'any': {
      const of: Condition[] = [];
      for (const each of condition.of) {
        const rest = settled(each, answer);
        if (rest === (condition.is === 'any')) return rest;
        of.push(rest);
      }
      return of.every((each, index) => each === condition.of[index]) ? condition : joined(condition.is, of);
    }
    case 'not':
    case 'some': {
      const of = settled(condition.of, answer);
      if (of === condition.of) return condition;
      return condition.is === 'not' ? not(of) : some(of);
    }
    default:
      return answer(condition) ?? condition;
  }
}
