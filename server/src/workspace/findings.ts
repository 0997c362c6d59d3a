import { maskText } from '../base/secrets';
import { isString } from '../base/values';
import type { Files } from '../formats/format';
import type { Defect, Finding } from '../model/finding';
import type { Location, Place } from '../model/place';
import { RULES } from '../rules/registry';
import { breaksSyntax } from './edits';

const START = { line: 0, character: 0 };

export const startOf = (file: string): Location => ({ file, range: { start: START, end: START } });

export function locate(place: Place, files: Files): Location {
  const document = files.document(place.file);
  return isString(document) ? startOf(place.file) : { file: place.file, range: document.range(place) };
}

export function toFinding({ at, related, severity, message, fixes, ...rest }: Defect, files: Files): Finding {
  return {
    ...rest,
    ...locate(at, files),
    message: maskText(message),
    fixes: fixes && (() => fixes().filter(({ edits }) => !breaksSyntax(edits, files))),
    severity: severity ?? RULES.get(rest.rule)?.severity ?? 'error',
    related: related?.map((each) => ({ ...locate(each.at, files), message: each.message })),
  };
}

export const byPosition = (a: Finding, b: Finding): number =>
  a.range.start.line - b.range.start.line || a.range.start.character - b.range.start.character;
