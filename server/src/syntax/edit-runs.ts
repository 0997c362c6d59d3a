// Tightening makes thousands of edits up one list. Made one by one, each would have the whole list read again.
import { isDeepStrictEqual } from 'node:util';
import { isString, valueAt } from '../base/values';
import type { Edit } from '../model/finding';
import type { Path } from '../model/place';
import type { Document } from './document';
import type { PathEdit } from './notation';
import { descend, spanOf, type Step } from './tree';

function stepTo({ root }: Document, { at }: PathEdit): Step | undefined {
  const descent = root && descend(root, at.path);
  return descent?.depth === at.path.length ? descent.via : undefined;
}

/** The last member has no comma of its own, so its removal touches the one before. */
const isLast = ({ parent, member }: Step) => member === parent.node.members?.at(-1);

/** Where an edit's member starts, if the edit leaves the text of its neighbours alone. */
function startIfLocal(document: Document, edit: PathEdit): number | undefined {
  const step = stepTo(document, edit);
  if (!step || isLast(step)) return undefined;
  const isListedText = Array.isArray(step.parent.node.value) && isString(step.member.node?.value);
  const writesText = (edit.op === 'set' || edit.op === 'insert') && isString(edit.value);
  if (edit.op !== 'remove' && !(isListedText && writesText)) return undefined;
  const { start } = spanOf(step.parent, step.member);
  const { lines, text } = document;
  return text.slice(lines.span(lines.position(start).line).start, start).trim() === '' ? start : undefined;
}

/** The edits from `first` on that go up the lines of one list or map, so that none moves the next. */
function runFrom(first: number, edits: readonly Edit[], document: Document, holder: Path): PathEdit[] {
  const run: PathEdit[] = [];
  let limit = Infinity;
  for (let index = first, edit; (edit = edits[index]); index++) {
    if (edit.op === 'text' || !isDeepStrictEqual(edit.at.path.slice(0, -1), holder)) break;
    const start = startIfLocal(document, edit);
    const isAtSamePlace = edit.op === 'insert' && start === limit && run.at(-1)?.op !== 'remove';
    if (start === undefined || (start >= limit && !isAtSamePlace)) break;
    run.push(edit);
    limit = start;
  }
  return run;
}

/** Makes the edits from `first` on that one pass can make, and says how many. Nothing if they are fewer than two. */
export function applyRun(
  document: Document,
  edits: readonly Edit[],
  first: number,
): { edited: Document; count: number } | undefined {
  const head = edits[first];
  if (!head || head.op === 'text' || first === edits.length - 1) return undefined;
  const holder = head.at.path.slice(0, -1);
  const step = stepTo(document, head);
  // A key of a YAML map that merges another may have to go from both.
  if (!step || step.parent.node.members?.some(({ key }) => key === '<<')) return undefined;
  const removesLast = head.op === 'remove' && isLast(step);
  const run = runFrom(removesLast ? first + 1 : first, edits, document, holder);
  if (run.length < 2) return undefined;
  // In the order of the text, since what is inserted last at one place stands first.
  const edited = document.notation.edit(document, run.toReversed());
  if (!removesLast) return { edited, count: run.length };
  const members = valueAt(edited.value, holder);
  const at = Array.isArray(members) ? edited.place(...holder, members.length - 1) : head.at;
  return { edited: edited.notation.edit(edited, [{ op: 'remove', at }]), count: run.length + 1 };
}
