import { mergedAscending } from '../base/search';
import { unique } from '../base/values';

// What every kind of pattern is written in. Matching, examples and automata all come from these terms, so they agree.

export type Term =
  | string
  /** One character of a class. */
  | { one: RegExp }
  /** Any characters but these, or none. */
  | { runUntil: string }
  | { choice: readonly Terms[] };

export type Terms = readonly Term[];

export const ANY_RUN: Term = { runUntil: '' };
export const optional = (...terms: Terms): Term => ({ choice: [[], terms] });
export const either = (options: readonly Terms[]): Terms =>
  options.length === 1 ? (options[0] ?? []) : [{ choice: options }];

function endsOfRun(stops: string, text: string, starts: readonly number[]): number[] {
  const ends: number[] = [];
  for (const start of starts) {
    if (start <= (ends.at(-1) ?? -1)) continue;
    ends.push(start);
    for (let at = start; at < text.length && !stops.includes(text.charAt(at));) ends.push(++at);
  }
  return ends;
}

function endsOfText(fixed: string, text: string, starts: readonly number[]): number[] {
  const ends: number[] = [];
  for (const start of starts) if (text.startsWith(fixed, start)) ends.push(start + fixed.length);
  return ends;
}

function endsOfTerm(term: Term, text: string, starts: readonly number[]): readonly number[] {
  if (typeof term === 'string') return endsOfText(term, text, starts);
  if ('one' in term) return starts.filter((at) => term.one.test(text.charAt(at))).map((at) => at + 1);
  if ('runUntil' in term) return endsOfRun(term.runUntil, text, starts);
  return mergedAscending(term.choice.map((option) => endsOf(option, text, starts)));
}

/** Every place that the terms can reach is followed at once, so no pattern can make matching explode. */
function endsOf(terms: Terms, text: string, starts: readonly number[]): readonly number[] {
  let ends = starts;
  for (const term of terms) {
    if (ends.length === 0) break;
    ends = endsOfTerm(term, text, ends);
  }
  return ends;
}

export function fits(terms: Terms, text: string): boolean {
  const last = terms.at(-1);
  // Most patterns end in a wildcard, which takes whatever is left.
  const takesRest = typeof last === 'object' && 'runUntil' in last && last.runUntil === '';
  return takesRest ? endsOf(terms.slice(0, -1), text, [0]).length > 0 : endsOf(terms, text, [0]).at(-1) === text.length;
}

export const escapeRegExp = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&');

export function sourceOf(terms: Terms): string {
  return terms
    .map((term) => {
      if (typeof term === 'string') return escapeRegExp(term);
      if ('one' in term) return term.one.source;
      if ('runUntil' in term) return `[^${escapeRegExp(term.runUntil)}]*`;
      return term.choice.length === 0 ? '[]' : `(?:${term.choice.map(sourceOf).join('|')})`;
    })
    .join('');
}

const MOST_STARTS = 1000;

/** The fixed texts that a match starts with, and whether they are all of it. */
export function startsOf(terms: Terms): { starts: string[]; isWhole: boolean } {
  const [only] = terms;
  if (terms.length === 1 && typeof only === 'string') return { starts: [only], isWhole: true };
  let starts = [''];
  for (const term of terms) {
    if (typeof term === 'string') {
      starts = starts.map((start) => start + term);
      continue;
    }
    const options = 'choice' in term ? term.choice.map(startsOf) : [];
    const ends = unique(options.flatMap((option) => option.starts));
    if (!('choice' in term) || (starts.length > 1 && starts.length * ends.length > MOST_STARTS))
      return { starts, isWhole: false };
    starts = starts.flatMap((start) => ends.map((end) => start + end));
    if (!options.every(({ isWhole }) => isWhole)) return { starts, isWhole: false };
  }
  return { starts: starts.length > 1 ? unique(starts) : starts, isWhole: true };
}

const PLAIN_CHARACTERS = [...'xabcdefghijklmnopqrstuvwyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ._-/ '];
const RUN = '\0';

function sketch(terms: Terms, option: number): string {
  return terms
    .map((term) => {
      if (typeof term === 'string') return term;
      if ('one' in term) return PLAIN_CHARACTERS.find((character) => term.one.test(character)) ?? '';
      if ('runUntil' in term) return RUN;
      return sketch(term.choice[option % term.choice.length] ?? [], option);
    })
    .join('');
}

/** A wildcard that is joined to a word is left empty at first: `.env*` is best shown as `.env`. */
const LONE_RUN = /(?<![a-z\d\0])\0+(?![a-z\d\0])/gi;
const MOST_OPTIONS = 4;

/** Texts that a person might write for the terms, plainest first. Some may not fit. */
export function* fillingsOf(terms: Terms, hasWords: boolean): Generator<string> {
  const options = terms.some((term) => typeof term !== 'string' && 'choice' in term) ? MOST_OPTIONS : 1;
  const sketches = unique(Array.from({ length: options }, (_, option) => sketch(terms, option)));
  for (const word of ['example', 'other']) {
    for (const each of sketches) yield each.replace(LONE_RUN, word).replaceAll(RUN, '');
  }
  for (const word of [...(hasWords ? [' example'] : []), 'example', '--example', 'other/example', '']) {
    for (const each of sketches) yield each.replaceAll(RUN, word).replaceAll('  ', ' ');
  }
}
