import { byText } from '../base/memo';
import { member } from '../base/values';
import type { Arguments } from './request';

/** `{x}`, `{+x}`, `{+paths[]}` or `{+files[].path}`. */
export interface Variable {
  /** Keys from the arguments down to the value; `[]` stands for each item of a list. */
  steps: string[];
  /** The value may hold slashes. */
  spansSegments: boolean;
}

export type Template = (string | Variable)[];

const NAME = String.raw`[^\s{}[\].+]+(?:\[\])*`;
const VARIABLE = new RegExp(String.raw`^\{(\+?)(${NAME}(?:\.${NAME})*)\}$`);

/** Nothing when a brace is out of place. */
export const parseTemplate = byText((text): Template | undefined => {
  const template: Template = [];
  for (const part of text.split(/(\{[^{}]*\})/)) {
    const [, plus, steps] = VARIABLE.exec(part) ?? [];
    if (steps) template.push({ steps: steps.match(/\[\]|[^.[\]]+/g) ?? [], spansSegments: plus === '+' });
    else if (/[{}]/.test(part)) return undefined;
    else if (part) template.push(part);
  }
  return template;
});

export const variablesOf = (text: string): Variable[] =>
  parseTemplate(text)?.filter((part) => typeof part !== 'string') ?? [];

/** A glob over every resource that a template can give. */
export function templateGlob(text: string): string {
  const glob = (parseTemplate(text) ?? [])
    .map((part) => (typeof part === 'string' ? part.replace(/[*?[\\]/g, '?') : part.spansSegments ? '**' : '*'))
    .join('');
  return glob
    .split('/')
    .map((segment) => (segment.includes('**') ? '**' : segment))
    .join('/');
}

const SCHEME = /^[a-z][a-z\d+.-]*:\/\/[^/]*/i;

/** Resolves `.` and `..`, and makes a path under `root` relative. A URL keeps its scheme and host. */
export function normalizeResource(resource: string, root?: string): string {
  if (!root && !/^$|\\|\/\/|\/$|(?:^|\/)\.\.?(?:\/|$)/.test(resource)) return resource;
  const path = resource.replaceAll('\\', '/');
  const start = SCHEME.exec(path)?.[0] ?? '';
  const absolute = path.startsWith('/', start.length);
  const kept: string[] = [];
  for (const segment of path.slice(start.length).split('/')) {
    if (segment === '' || segment === '.') continue;
    if (segment !== '..' || (!absolute && (kept.length === 0 || kept.at(-1) === '..'))) kept.push(segment);
    else kept.pop();
  }
  const normal = start + (absolute && (kept.length > 0 || !start) ? '/' : '') + kept.join('/') || '.';
  if (!root) return normal;
  const base = normalizeResource(root).replace(/\/$/, '');
  return normal === base ? '.' : normal.startsWith(`${base}/`) ? normal.slice(base.length + 1) || '.' : normal;
}

export const climbsOut = (resource: string): boolean => resource === '..' || resource.startsWith('../');

export class Misfit extends Error {}

function valuesAt(value: unknown, steps: readonly string[], name: string): unknown[] {
  const [step, ...rest] = steps;
  if (value === undefined || value === null) return [];
  if (step === undefined) return [value];
  if (typeof value !== 'object' || Array.isArray(value) !== (step === '[]'))
    throw new Misfit(`${name} must be ${step === '[]' ? 'a list' : 'an object'}`);
  return Array.isArray(value)
    ? value.flatMap((item) => valuesAt(item, rest, name))
    : valuesAt(member(value, step), rest, name);
}

function textsOf({ steps, spansSegments }: Variable, values: Arguments, isFirst: boolean): string[] {
  const name = `the argument ${steps[0] ?? ''}`;
  return valuesAt(values, steps, name).map((value) => {
    if (typeof value !== 'string' && typeof value !== 'number' && typeof value !== 'boolean')
      throw new Misfit(`${name} must be a single value`);
    const text = String(value);
    if (!spansSegments && /[/\\]|^\.{0,2}$/.test(text)) throw new Misfit(`${name} must be one name, with no slash`);
    // Otherwise `../../ours/x` under another owner would be judged as ours.
    if (!isFirst && climbsOut(normalizeResource(text.replace(/^[/\\]+/, ''))))
      throw new Misfit(`${name} climbs out of its folder`);
    return text;
  });
}

const MOST_RESOURCES = 10_000;

/** The resources that a call touches. Throws `Misfit` for a value that cannot stand in its template. */
export function expandTemplate(text: string, values: Arguments): string[] {
  const template = parseTemplate(text);
  if (!template) throw new Misfit(`the template ${text} cannot be read`);
  return template.reduce<string[]>(
    (starts, part, index) => {
      const texts = typeof part === 'string' ? [part] : textsOf(part, values, index === 0);
      if (starts.length * texts.length > MOST_RESOURCES)
        throw new Misfit(`the call touches more than ${MOST_RESOURCES} resources`);
      return starts.flatMap((start) => texts.map((end) => start + end));
    },
    [''],
  );
}
