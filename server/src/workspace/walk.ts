import { createIgnore } from '../base/gitignore';
import { foldersUpTo, inFolder, isInside, relativeTo } from '../base/paths';
import { isString } from '../base/values';
import type { Entry } from './host';

export interface Tree {
  list(folder: string): readonly Entry[] | string;
  text(file: string): string | undefined;
}

export interface Listing {
  files: string[];
  /** What could not be entered, and why. A folder that links back to one above it hides nothing. */
  problems: { file: string; problem: string; harmless?: boolean }[];
}

const NEVER_ENTERED = new Set(['.git', 'node_modules']);

interface IgnoreFile {
  folder: string;
  test(path: string): { ignored: boolean; unignored: boolean };
}

function ignoreFileIn(folder: string, tree: Tree): IgnoreFile[] {
  const entries = tree.list(folder);
  const text =
    !isString(entries) && entries.some(({ name }) => name === '.gitignore')
      ? tree.text(inFolder(folder, '.gitignore'))
      : undefined;
  if (text === undefined) return [];
  const patterns = createIgnore(text);
  return [{ folder, test: (path) => patterns.test(path) }];
}

/** The nearest `.gitignore` that speaks of a path decides. */
function isIgnored(path: string, isFolder: boolean, ignoreFiles: IgnoreFile[]): boolean {
  for (const ignoreFile of ignoreFiles) {
    const { ignored, unignored } = ignoreFile.test(relativeTo(ignoreFile.folder, path) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}

/** The files under `start` that `wanted` accepts and git does not ignore. `.gitignore` files count from `root` down. */
export function walk(
  tree: Tree,
  start: string,
  root: string,
  wanted: (name: string) => boolean,
  skipped?: (path: string) => boolean,
): Listing {
  const listing: Listing = { files: [], problems: [] };

  function enter(folder: string, outer: IgnoreFile[]): void {
    const entries = tree.list(folder);
    if (isString(entries)) return void listing.problems.push({ file: folder, problem: entries });
    const ignoreFiles = [...ignoreFileIn(folder, tree), ...outer];
    for (const { name, kind, problem } of entries) {
      if (kind === 'folder' ? NEVER_ENTERED.has(name) : !wanted(name)) continue;
      const path = inFolder(folder, name);
      if (isIgnored(path, kind === 'folder', ignoreFiles) || skipped?.(path)) continue;
      if (problem) listing.problems.push({ file: path, problem, harmless: kind === 'folder' });
      else if (kind === 'folder') enter(path, ignoreFiles);
      else listing.files.push(path);
    }
  }

  const above = isInside(start, root)
    ? [...foldersUpTo(start, root)].slice(1).flatMap((folder) => ignoreFileIn(folder, tree))
    : [];
  // Naming an ignored folder is asking for it all the same.
  enter(start, isIgnored(start, true, above) ? [] : above);
  return listing;
}
