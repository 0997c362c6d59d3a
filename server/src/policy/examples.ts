import { unique } from '../base/values';
import { findText } from '../patterns/algebra';
import type { Pattern } from '../patterns/pattern';
import type { Condition, Test } from './conditions';
import { NO_PART, type Part, type Subject } from './facts';

// The values of one example: each is found from the tests that it must pass and fail.

/** What is true of every call of a tool, as its runtime reads them. */
export interface Shape {
  /** The kinds that its parts can have, the usual first. Any, where absent. */
  kinds?: readonly string[];
  /** A call has one part. */
  isSingle?: boolean;
  /** Proofs rely on this, so it must hold whatever the request. */
  always?: Condition;
  /** What holds for most calls, which examples follow where they can. */
  typical?: Condition;
}

export interface Demand {
  test: Test;
  holds: boolean;
}

/** `isExact` is false for a best guess, where nothing was found and nothing proved. */
export interface Chosen<Value> {
  value: Value;
  isExact: boolean;
}

function patternsOf(demands: readonly Demand[], holds: boolean, isWanted: (test: Test) => boolean): Pattern[] {
  const patterns: Pattern[] = [];
  for (const { test, holds: wanted } of demands)
    if (wanted === holds && 'pattern' in test && isWanted(test)) patterns.push(test.pattern);
  return patterns;
}

function chooseText(all: Pattern[], none: Pattern[], likely: readonly string[], skip = 0): Chosen<string> | undefined {
  const found = findText(all, none, { likely, skip });
  if (found.kind === 'none') return undefined;
  if (found.kind === 'text') return { value: found.text, isExact: true };
  return { value: all[0]?.examples()[0] ?? likely[0] ?? '', isExact: false };
}

const LIKELY_SUBJECTS = { tool: ['any_other_tool'], principal: ['', 'someone'], role: ['', 'other'] };

export function chooseSubject(fact: keyof Subject, demands: readonly Demand[]): Chosen<string> | undefined {
  const [all = [], none = []] = [true, false].map((holds) => patternsOf(demands, holds, () => true));
  return chooseText(all, none, LIKELY_SUBJECTS[fact]);
}

const LIKELY_COMMANDS = ['make all', 'touch example.txt', 'example'];
const LIKELY_URLS = ['https://example.com/', 'https://example.org/example'];
const LIKELY_PATHS = ['example.txt', 'notes/example.txt', '/etc/example.txt', '~/example.txt', 'other'];

function likelyTexts(kind: string): readonly string[] {
  if (kind === 'run' || kind === 'command') return LIKELY_COMMANDS;
  return kind === 'fetch' || kind === 'url' ? LIKELY_URLS : LIKELY_PATHS;
}

function partOfKind(kind: string, demands: readonly Demand[], skip: number): Chosen<Part> | undefined {
  const of = (is: Test['is'], holds: boolean) =>
    patternsOf(demands, holds, (test) => test.is === is && 'kind' in test && test.kind === kind);
  const text = chooseText(of('text', true), of('text', false), likelyTexts(kind), skip);
  const readings = of('reading', true).map((pattern) => chooseText([pattern], of('reading', false), [], skip));
  if (!text || !readings.every((reading) => reading !== undefined)) return undefined;
  const traits = demands.flatMap(({ test, holds }) => (test.is === 'opaque' && holds ? [test.name] : []));
  return {
    value: { kind, text: text.value, readings: readings.map(({ value }) => value), traits },
    isExact: [text, ...readings].every(({ isExact }) => isExact),
  };
}

/** Nothing is a proof that no part meets the demands. */
export function choosePart(demands: readonly Demand[], shape: Shape, skip: number): Chosen<Part> | undefined {
  const wanted = unique(demands.flatMap(({ test, holds }) => (holds && 'kind' in test ? [test.kind] : [])));
  if (wanted.length > 1 || wanted.some((kind) => shape.kinds?.includes(kind) === false)) return undefined;
  if (wanted.length === 0 && !shape.kinds) return { value: NO_PART, isExact: true };
  for (const kind of wanted.length > 0 ? wanted : (shape.kinds ?? [])) {
    const part = partOfKind(kind, demands, skip);
    if (part) return part;
  }
  return undefined;
}
