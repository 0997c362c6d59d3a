import { createIgnore } from '../../base/gitignore';
import { byText } from '../../base/memo';
import { HOME_FOLDER, isInside, relativeTo, resolveFrom } from '../../base/paths';
import { withDeadline } from '../../base/deadline';
import type { Rule, Settings } from './rules';

/** The settings do not say whose home is meant, so the project's own is taken, or else any. */
const homeOf = (root: string, path: string) =>
  HOME_FOLDER.exec(root)?.[0] ?? HOME_FOLDER.exec(path)?.[0] ?? '/home/user';

const absolutePath = ({ root }: Settings, path: string): string =>
  resolveFrom(root, path.replace(/^~(?=\/|$)/, homeOf(root, ''))).replace(/(?<=.)\/$/, '');

export const isInProject = (settings: Settings, path: string): boolean =>
  [settings.root, ...settings.additionalFolders].some((folder) =>
    isInside(absolutePath(settings, path), absolutePath(settings, folder)),
  );

/** A specifier's anchor, and its pattern in the syntax of `.gitignore`. */
export function anchored(
  specifier: string,
  verdict: Rule['verdict'],
): { anchor: 'system' | 'home' | 'project'; pattern: string } {
  if (specifier.startsWith('//')) return { anchor: 'system', pattern: specifier.slice(1) };
  if (specifier.startsWith('~/')) return { anchor: 'home', pattern: specifier.slice(1) };
  const pattern = specifier.replace(/^\.\//, '');
  return {
    anchor: 'project',
    pattern: verdict !== 'allow' && /^[^/]+\/\*\*$/.test(pattern) ? `**/${pattern}` : pattern,
  };
}

const matcher = byText((pattern) => {
  const patterns = createIgnore(pattern.replace(/^#/, '\\#'));
  return (path: string) =>
    pattern.split('*').length > 7 || path.length > 1000
      ? withDeadline(() => patterns.ignores(path))
      : patterns.ignores(path);
});

function matchesPath(settings: Settings, specifier: string, verdict: Rule['verdict'], written: string): boolean {
  const path = absolutePath(settings, written);
  const { anchor, pattern } = anchored(specifier, verdict);
  const base = anchor === 'system' ? '/' : anchor === 'home' ? homeOf(settings.root, path) : settings.root;
  return path !== base && isInside(path, base) && matcher(pattern)(relativeTo(base, path).replace(/^(\w):/, '$1'));
}

/** The first rule for `Read` or `Edit` that covers a path. A later `!pattern` in the same file carves out of a deny or ask. */
export function pathRule(
  settings: Settings,
  tool: 'Read' | 'Edit',
  verdict: Rule['verdict'],
  path: string,
): Rule | undefined {
  const rules = settings.rules.filter(
    (rule) => rule.tool === tool && rule.verdict === verdict && rule.specifier !== undefined,
  );
  return rules.find(({ specifier = '', at }, index) => {
    if (specifier.startsWith('!') || !matchesPath(settings, specifier, verdict, path)) return false;
    const carves = (later: Rule) =>
      later.at.file === at.file &&
      later.specifier?.startsWith('!') &&
      matchesPath(settings, later.specifier.slice(1), verdict, path);
    return verdict === 'allow' || /^[~/]/.test(specifier) || !rules.slice(index + 1).some(carves);
  });
}
