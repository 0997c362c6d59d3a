// The effects among which an argument chooses, by naming a method or a kind of thing.
import { asStrings, unique } from '../../base/values';
import type { Tool } from '../../model/tool';
import { inputsOf, type Parameter, valuesOf } from '../inputs';
import { readPhrase, rootOf, splitWords, verbClass } from '../names';
import * as words from '../vocabulary';
import { type Effect, entityOf, isMany, isRead, thingOf, variantOf } from './effect';

const METHOD_ARGUMENT =
  /^(?:method|action|operation|op|command|sub_?command|verb|mode|intent|(?:action|operation)_?type)$/i;
const KIND_ARGUMENT =
  /^(?:(?:resource|entity|object|item|record|content) )?(?:type|kind)$|^(?:resource|entity|object|model)$/;

const startsWithVerb = (value: string) => verbClass(splitWords(value)[0] ?? '') !== undefined;

function isMethodInput({ name, schema, parent }: Parameter): boolean {
  const values = asStrings(schema.enum);
  // Each step of a batch says what it does.
  if (name === 'type' && parent) return values.length > 0 && values.every(startsWithVerb);
  // The `method` of a reminder says how, and leaves the tool what its name says.
  if ((parent || name === 'mode') && !values.some(startsWithVerb)) return false;
  return METHOD_ARGUMENT.test(name) && (values.length > 0 || name !== 'command') && !values.includes('POST');
}

/** `run_steps` acts on what its steps name, and on a step only if one is identified. */
function namesSteps(noun: string, { parent }: Parameter, tool: Tool): boolean {
  const isNamed = ({ nouns }: Parameter) => nouns.some((each) => rootOf(each) === noun);
  if (!parent || !words.STEP_ROOTS.has(noun) || !isNamed(parent)) return false;
  return !inputsOf(tool).some((input) => input.isId && (isNamed(input) || input.nouns.length === 1));
}

/** The effects that the values of a `method` or `action` argument select. */
export function methodEffects(named: Effect): Effect[] {
  const { tool } = named;
  const own = named.entity.filter(
    (noun, index) => (index === 0 && named.breadth !== 'batch') || !words.UMBRELLA_ROOTS.has(noun),
  );
  const methods = inputsOf(tool).filter(isMethodInput);
  return methods.flatMap((input) =>
    valuesOf(input, tool).values.flatMap((value) => {
      const written = splitWords(value);
      const isLoneVerb = written.length === 1 && !isRead(named) && !value.endsWith('s');
      const phrase = readPhrase(written, [], isLoneVerb ? written[0] : undefined);
      // Of a list, it is only a filter.
      if (isMany(named) && !verbClass(written[0] ?? '')) return [];
      const said = entityOf(phrase);
      const breadth = said.length > 0 ? phrase.breadth : named.breadth;
      const [stated = named.verb] = phrase.verbs;
      const verb = stated === 'get' && breadth !== 'one' ? 'list' : stated;
      const entity = unique([...own.filter((noun) => !said.includes(noun) && !namesSteps(noun, input, tool)), ...said]);
      return variantOf(named, { source: 'method', input, value, verb, breadth, entity });
    }),
  );
}

const KINDS = ['type', 'kind'].map(rootOf);

const isVague = (thing: string) => thing === '' || words.ANY_KIND_ROOTS.has(thing) || words.VAGUE_ROOTS.has(thing);

/** `get_object` is told its kind by `type`, and `get_report` by `report_type`. A bare `type` of a read may only filter. */
function saysKindOf(base: Effect, { nouns, parent, required }: Parameter): boolean {
  const thing = thingOf(base);
  if (isVague(thing)) return KIND_ARGUMENT.test(nouns.join(' ')) && (!parent || (!parent.parent && nouns.length === 1));
  const path = [...(parent?.nouns ?? []), ...nouns].map(rootOf);
  const isOfThing = path.includes(thing) || (base.verb === 'create' && path.length > 0);
  return required && !parent?.parent && isOfThing && path.every((noun) => noun === thing || KINDS.includes(noun));
}

/** A tool for things of several kinds acts on the one that an argument names. */
export function kindEffects(base: Effect): Effect[] {
  const { tool } = base;
  const thing = thingOf(base);
  const kinds = inputsOf(tool).filter((input) => saysKindOf(base, input));
  return kinds.flatMap((input) =>
    valuesOf(input, tool)
      .values.filter((value) => /^[a-z]/i.test(value))
      .flatMap((value) => {
        const kind = entityOf(readPhrase(['get', ...splitWords(value)]));
        if (kind.length === 0) return [];
        const entities = isVague(thing) || kind.includes(thing) ? [kind] : [kind, [...kind, thing]];
        return entities.map((entity) => variantOf(base, { source: 'kind', input, value, entity }));
      }),
  );
}
