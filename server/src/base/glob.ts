import { expand } from 'brace-expansion';
import { LIMITS } from './limits';
import { byText } from './memo';

// Globs are matched piece by piece, never as one regular expression, so that no pattern can make matching explode.

export type Matcher = (text: string) => boolean;

/** A run of fixed length between two stars. */
interface Piece<Subject> {
  length: number;
  fitsAt(subject: Subject, at: number): boolean;
}

export const isGlob = (pattern: string): boolean => /[*?[{]/.test(pattern);

/** The patterns that a glob's braces stand for. More than the limit means that the list was cut. */
export const alternatives = (pattern: string): string[] =>
  pattern.includes('{') ? expand(pattern, { max: LIMITS.globAlternatives + 1 }) : [pattern];

/** The first piece starts the subject and the last ends it; taking each one between at its leftmost fit never loses a match. */
function fits<Subject extends { length: number }>(pieces: Piece<Subject>[], subject: Subject): boolean {
  let at = 0;
  for (const [index, piece] of pieces.entries()) {
    const latest = subject.length - piece.length;
    if (at > latest) return false;
    if (index === pieces.length - 1) return (index > 0 || latest === 0) && piece.fitsAt(subject, latest);
    while (!piece.fitsAt(subject, at)) if (index === 0 || ++at > latest) return false;
    at += piece.length;
  }
  return false;
}

const CHARACTER = /\\[^]|\[[!^]?\]?[^\]]*\]|[^]/g;
const escaped = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

function characterSource(token: string): string {
  if (token === '?') return '[^]';
  if (token.length <= 2) return escaped(token.startsWith('[') ? token.slice(0, 1) : token.slice(-1));
  const negated = /^\[[!^]/.test(token);
  const members = token
    .slice(negated ? 2 : 1, -1)
    .replace(/([^])-([^])/g, (range, from: string, to: string) => (from <= to ? range : ''));
  return `[${negated ? '^' : ''}${members.replace(/[\\\]^]/g, '\\$&')}]`;
}

function textPiece(tokens: string[]): Piece<string> {
  if (tokens.every((token) => token.length === 1 && token !== '?')) {
    const literal = tokens.join('');
    return { length: literal.length, fitsAt: (text, at) => text.startsWith(literal, at) };
  }
  const characters = new RegExp(tokens.map(characterSource).join(''), 'y');
  return {
    length: tokens.length,
    fitsAt(text, at) {
      characters.lastIndex = at;
      return characters.test(text);
    },
  };
}

function splitAt(tokens: readonly string[], star: string): string[][] {
  const runs: string[][] = [[]];
  for (const token of tokens) {
    if (token === star) runs.push([]);
    else runs.at(-1)?.push(token);
  }
  return runs;
}

function textMatcher(pattern: string): Matcher {
  if (!/[*?[\\]/.test(pattern)) return (text) => text === pattern;
  const pieces = splitAt(pattern.match(CHARACTER) ?? [], '*').map(textPiece);
  // A class such as `[id]` is also how many real folders are named.
  return (text) => text === pattern || fits(pieces, text);
}

function pathMatcher(pattern: string): Matcher {
  const segments = pattern.split('/');
  // A closing `**` is what a folder holds, not the folder itself.
  if (segments.at(-1) === '**') segments.push('*');
  const pieces = splitAt(segments, '**').map((run): Piece<string[]> => {
    const matchers = run.map(textMatcher);
    return { length: run.length, fitsAt: (names, at) => matchers.every((matches, i) => matches(names[at + i] ?? '')) };
  });
  return (path) => fits(pieces, path.split('/'));
}

const anyAlternative = (compile: (pattern: string) => Matcher) =>
  byText((pattern): Matcher => {
    const matchers = alternatives(pattern).map(compile);
    return (text) => matchers.some((matches) => matches(text));
  });

/** `*` matches any characters. */
export const nameGlob = anyAlternative(textMatcher);

/** `*` stays within a segment and `**` crosses them; both match dot names. */
export const pathGlob = anyAlternative(pathMatcher);

/** Only `*` is special, and it matches any characters: the wildcard of many runtimes. */
export const starPattern = byText((pattern): Matcher => textMatcher(pattern.replace(/[?[\\]/g, '\\$&')));
