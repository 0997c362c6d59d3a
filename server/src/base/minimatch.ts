import { Minimatch } from 'minimatch';
import { withDeadline } from './deadline';
import type { Matcher } from './glob';
import { LIMITS } from './limits';
import { byText } from './memo';

/** For runtimes that match with minimatch. Its regular expressions can explode on several wildcards in one segment. */
export const minimatchGlob = byText((pattern): Matcher => {
  const glob = new Minimatch(pattern, { braceExpandMax: LIMITS.globAlternatives });
  const isRisky = /\(|\*[^/*]+\*[^/*]+\*/.test(pattern) || pattern.split('**').length > 4;
  return (text) => (isRisky || text.length > 4096 ? withDeadline(() => glob.match(text)) : glob.match(text));
});
