import ignore, { type Ignore } from 'ignore';

/** Patterns in the syntax of `.gitignore`, matched with case as git does by default. */
export const createIgnore = (patterns: string | readonly string[]): Ignore =>
  ignore({ ignorecase: false, allowRelativePaths: true }).add(patterns);
