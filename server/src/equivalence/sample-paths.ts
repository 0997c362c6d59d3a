import { alternatives, pathGlob } from '../base/glob';
import { asObject, isObject, setMember, unique } from '../base/values';
import type { Scope } from '../model/policy';
import type { Arguments } from '../model/request';
import { parseTemplate, templateGlob, type Variable } from '../model/templates';

function fill(glob: string, word: string): string {
  const segments = glob.split('/').filter((segment, index, all) => segment !== '**' || index === all.length - 1);
  return segments
    .map((segment) =>
      segment
        .replace(/^\*+$|^\*+(?=\.)|(?<=[._-])\*+$/g, word)
        .replace(/\*/g, '')
        .replace(/\?|\[[!^][^\]]*\]/g, 'x')
        .replace(/\[(.)[^\]]*\]/g, '$1'),
    )
    .join('/');
}

/** The segments of `wide`, with each wildcard segment taken from `other` where that is more exact. */
function overlay(wide: string, other: string): string[] {
  const [own, given] = [wide.split('/'), other.split('/')];
  const deep = own.indexOf('**');
  const spliced = own
    .map((segment, index) => (/^\*$/.test(segment) && given[index] !== '**' ? (given[index] ?? segment) : segment))
    .join('/');
  const tail = given.includes('**') ? given.slice(given.lastIndexOf('**') + 1) : given.slice(deep);
  const head = given.includes('**') ? given.slice(0, given.indexOf('**')) : given.slice(0, -1);
  return [
    spliced,
    ...(deep < 0
      ? []
      : [
          [...spliced.split('/').slice(0, deep), ...tail].join('/'),
          [...head, ...own.slice(own.lastIndexOf('**') + 1)].join('/'),
        ]),
    [...own.slice(0, -1), given.at(-1)].join('/'),
  ];
}

/** A few paths that match all of `globs` and none of `except`, simplest first. */
export function samplePaths(globs: readonly string[], except: readonly string[] = []): string[] {
  const choices = globs.map((glob) => alternatives(glob).slice(0, 4));
  const combined = choices.reduce(
    (found, next) =>
      unique([
        ...found,
        ...next,
        ...found.flatMap((a) => next.flatMap((b) => [...overlay(a, b), ...overlay(b, a)])),
      ]).slice(0, 80),
    [],
  );
  const candidates = unique(
    ['example', 'other'].flatMap((word) => (combined.length > 0 ? combined : ['*']).map((glob) => fill(glob, word))),
  );
  return candidates
    .filter(
      (path) =>
        path !== '' && globs.every((glob) => pathGlob(glob)(path)) && !except.some((glob) => pathGlob(glob)(path)),
    )
    .slice(0, 3);
}

/** Resources that lie in every one of some scopes, and that `template` can give. */
export function resourcesIn(scopes: readonly Scope[], template?: string): string[] {
  const except = scopes.flatMap((scope) => scope.exceptResources ?? []);
  const picks = scopes.reduce<string[][]>(
    (found, { resources }) =>
      resources ? found.flatMap((globs) => resources.map((glob) => [...globs, glob])).slice(0, 24) : found,
    [[]],
  );
  return unique(
    picks.flatMap((globs) => samplePaths(template === undefined ? globs : [...globs, templateGlob(template)], except)),
  );
}

/** The values that make a template give `resource`, by variable. */
export function solveTemplate(template: string, resource: string): [Variable, string][] | undefined {
  const parts = parseTemplate(template) ?? [];
  const variables = parts.filter((part) => typeof part !== 'string');
  const source = parts
    .map((part) => (typeof part === 'string' ? part.replace(/\W/g, '\\$&') : part.spansSegments ? '(.+)' : '([^/]+)'))
    .join('');
  const values = variables.length <= 6 ? new RegExp(`^${source}$`).exec(resource) : null;
  return values ? variables.map((variable, index) => [variable, values[index + 1] ?? '']) : undefined;
}

/** Puts a variable's value into sampled arguments, keeping the type that the sample had. */
export function placeValue(values: Arguments, { steps }: Variable, text: string): void {
  const place = (current: unknown, [step, ...rest]: readonly string[]): unknown => {
    if (step === undefined)
      return typeof current === 'number' && text.trim() !== '' && !Number.isNaN(Number(text))
        ? Number(text)
        : typeof current === 'number' && /^(?:example|other)$/.test(text)
          ? current
          : text;
    if (step === '[]')
      return (Array.isArray(current) && current.length > 0 ? current : [undefined]).map((item) => place(item, rest));
    const holder = isObject(current) ? current : {};
    setMember(holder, step, place(asObject(current)[step], rest));
    return holder;
  };
  place(values, steps);
}
