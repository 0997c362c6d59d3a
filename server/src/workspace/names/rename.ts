import { isGlob, nameGlob } from '../../base/glob';
import { nameOf } from '../../base/paths';
import { quote } from '../../base/words';
import type { Edit } from '../../model/finding';
import type { Name } from './family';
import { type Mention, mentionsIn } from './mentions';

/** The edits that rename something in every file. Throws where that would change what a policy allows. */
export function renameEdits({ kinds, scope }: Name, from: string, to: string): Edit[] {
  if (to.trim() === '' || isGlob(to)) throw new Error('A name cannot be empty or hold * ? [ {.');
  const sources = scope();
  const broken = sources.find(({ document }) => document.errors.length > 0);
  if (broken)
    throw new Error(`${nameOf(broken.document.file)} has a syntax error, so a mention in it could be missed.`);
  const all = sources.flatMap((source) => mentionsIn(source, ({ kind }) => kinds.includes(kind)));
  if (to !== from && all.some(({ name, defines }) => defines && name === to))
    throw new Error(`${quote(to)} is already taken.`);
  const glob = all.find(({ name }) => isGlob(name) && nameGlob(name)(from) !== nameGlob(name)(to));
  if (glob)
    throw new Error(
      `The pattern ${quote(glob.name)} in ${nameOf(glob.at.file)} matches only one of the two names, so renaming would change access. Change the pattern first.`,
    );
  const editOf = ({ at, text }: Mention): Edit =>
    at.key ? { op: 'rename', at, key: to } : { op: 'set', at, value: to + text.slice(from.length) };
  // A key goes last, since the paths of other mentions may lead through it.
  return all
    .filter(({ name }) => name === from)
    .sort((a, b) => Number(a.at.key ?? false) - Number(b.at.key ?? false))
    .map(editOf);
}
