import { isString, valueAt } from '../base/values';
import type { Edit } from '../model/finding';
import type { Document } from './document';
import { applyRun } from './edit-runs';
import type { PathEdit } from './notation';

function applyEdit(document: Document, edit: Edit): Document {
  if (edit.op === 'text') return document.withChanges([{ ...edit.at.span, text: edit.text }]);
  return document.notation.edit(document, [edit]);
}

/** Such edits move nothing, so any number of them are made in one pass. */
function isRespelling({ value }: Document, edit: Edit): edit is PathEdit {
  const old = valueAt(value, edit.at.path);
  return edit.op === 'rename' ? old !== undefined : edit.op === 'set' && isString(old) && isString(edit.value);
}

/** Each edit changes the value at its own path and no other, whatever aliases or variables share between them. */
export function applyEdits(document: Document, edits: readonly Edit[]): Document {
  const respellings: PathEdit[] = [];
  for (const edit of edits) {
    if (!isRespelling(document, edit)) break;
    respellings.push(edit);
  }
  let edited = respellings.length > 0 ? document.notation.edit(document, respellings) : document;
  for (let next = respellings.length, edit; (edit = edits[next]);) {
    const run = applyRun(edited, edits, next);
    edited = run?.edited ?? applyEdit(edited, edit);
    next += run?.count ?? 1;
  }
  return edited;
}
