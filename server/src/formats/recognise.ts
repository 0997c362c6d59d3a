import { once } from '../base/memo';
import { asList, isObject } from '../base/values';
import { nearest } from '../base/words';
import { Document } from '../syntax/document';
import { type Syntax, syntaxOfName, syntaxOfText } from '../syntax/syntaxes';
import { propertiesOf } from '../validation/schema';
import type { Format } from './format';
import { FORMATS } from './registry';

const anyMarker = once(() => new RegExp(FORMATS.flatMap(({ markers }) => markers?.source ?? []).join('|')));

/** A name yields to content that has nothing in common with its format, such as an AWS policy in `s3.policy.json`. */
function isPlainlySomethingElse(format: Format, value: unknown): boolean {
  const [first] = Array.isArray(value) ? asList(value) : [value];
  const keys = isObject(first) ? Object.keys(first).filter((key) => key !== '$schema' && key !== 'description') : [];
  if (keys.length === 0 || !format.schema) return false;
  const known = Object.keys(propertiesOf(format.schema.json));
  return !keys.some((key) => nearest(key, known));
}

/** Tabs for indentation flatten a YAML file past recognition, and it would then get no word of them. */
function claimWithoutTabs(file: string, text: string): Format | undefined {
  const { value } = new Document(file, text.replaceAll('\t', '  '), 'yaml');
  return FORMATS.find((format) => format.claims?.(value, file));
}

export interface Recognised {
  format: Format;
  document: Document;
}

/** Content decides what a file is; its name decides when content does not. */
export function recognise(file: string, text: string, hint?: Syntax, previous?: Document): Recognised | undefined {
  const named = FORMATS.find(({ names }) => names?.test(file));
  if (!named && !anyMarker().test(text)) return undefined;
  const written = hint ?? syntaxOfName(file) ?? syntaxOfText(text);
  const parse = (format: Format | undefined) =>
    new Document(file, text, (written === 'json' && format?.syntax) || written, previous);
  const document = parse(named);
  if (named?.ownsName) return { format: named, document };
  const claimed = FORMATS.find((format) => format.claims?.(document.value, file));
  if (claimed) return { format: claimed, document: claimed.syntax === named?.syntax ? document : parse(claimed) };
  const reindented =
    written === 'yaml' && document.errors.length > 0 && text.includes('\t') ? claimWithoutTabs(file, text) : undefined;
  if (reindented) return { format: reindented, document };
  return named && (text.includes('\0') || !isPlainlySomethingElse(named, document.value))
    ? { format: named, document }
    : undefined;
}
