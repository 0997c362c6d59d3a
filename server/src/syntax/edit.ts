import type { Edit } from '../model/finding';
import type { Path } from '../model/place';
import { applyChange, type TextChange } from './difference';
import { Document } from './document';
import { printBlockMember, printBracketed, printDocument, printInline, printKey, type Style, styleOf } from './print';
import { descend, type Member, memberEnd, type Placed } from './tree';

const nested = (path: Path, value: unknown): unknown =>
  path.reduceRight((inner, key) => (typeof key === 'number' ? [inner] : Object.fromEntries([[key, inner]])), value);

const insertion = (at: number, text: string): TextChange => ({ start: at, end: at, text });

/** Turns edits by path into changes of the text that leave comments and layout as they are. */
class Editor {
  private readonly text: string;
  private readonly style: Style;

  constructor(
    private readonly document: Document,
    private readonly root: Placed,
  ) {
    this.text = document.text;
    this.style = styleOf(document.text, document.syntax);
  }

  private lineAround(offset: number) {
    const { lines } = this.document;
    return lines.span(lines.position(offset).line);
  }

  private before(offset: number): string {
    return this.text.slice(this.lineAround(offset).start, offset);
  }

  private indentAt(offset: number): string {
    return /^\s*/.exec(this.before(offset))?.[0] ?? '';
  }

  /** The offset after what a sticky pattern matches there, or the same offset. */
  private past(pattern: RegExp, offset: number): number {
    pattern.lastIndex = offset;
    return pattern.test(this.text) ? pattern.lastIndex : offset;
  }

  private pastComma(offset: number): number {
    return this.past(/(?:\s|\/\*[^]*?\*\/|(?:\/\/|#).*\r?\n)*,/y, offset);
  }

  set(path: Path, value: unknown): TextChange[] {
    const { placed, via, depth } = descend(this.root, path);
    const [key, ...rest] = path.slice(depth);
    const keyOnly = via && !via.member.node;
    if (key !== undefined && placed.node.members && !keyOnly) return this.insert(placed, key, nested(rest, value));
    const whole = nested(path.slice(depth), value);
    const span = { start: placed.start, end: placed.start + placed.node.length };
    if (
      via &&
      this.style.syntax === 'yaml' &&
      via.parent.node.block &&
      (typeof whole === 'object' || placed.node.block || placed.node.length === 0 || keyOnly)
    ) {
      const start = via.parent.start + via.member.start;
      const name = typeof via.member.key === 'string' ? via.member.key : undefined;
      const text = printBlockMember(name, whole, this.style, ' '.repeat(this.before(start).length));
      return [{ start, end: via.parent.start + memberEnd(via.member), text }];
    }
    const text = printBracketed(whole, this.style, this.indentAt(span.start));
    if (!keyOnly) return [{ ...span, text }];
    const keyEnd = via.parent.start + memberEnd(via.member);
    return [{ start: keyEnd, end: this.past(/\s*: */y, keyEnd), text: `: ${text}` }];
  }

  append(path: Path, value: unknown): TextChange[] {
    const { placed, depth } = descend(this.root, path);
    const existing = depth === path.length ? placed.node.value : undefined;
    if (Array.isArray(existing) && placed.node.members) return this.insert(placed, existing.length, value);
    // A lone value where a list may stand, or a list that a YAML alias names, becomes the start of a list of its own.
    const earlier: unknown[] = Array.isArray(existing) ? existing : typeof existing === 'string' ? [existing] : [];
    return this.set(path, [...earlier, value]);
  }

  private insert({ node, start }: Placed, key: string | number, value: unknown): TextChange[] {
    const { style } = this;
    const name = Array.isArray(node.value) ? undefined : String(key);
    const label = name === undefined ? '' : `${printKey(name, style)}: `;
    const last = node.members?.at(-1);
    if (!last) {
      const inside = this.text.slice(start + 1, start + node.length - 1);
      if (inside.trim() !== '') return [insertion(start + 1, ` ${label}${printInline(value, style)}`)];
      return [
        {
          start,
          end: start + node.length,
          text: printBracketed(nested([name ?? 0], value), style, this.indentAt(start)),
        },
      ];
    }
    const [lastStart, lastEnd] = [start + last.start, start + memberEnd(last)];
    if (node.block) {
      const indent = ' '.repeat(this.before(lastStart).length);
      const member = style.syntax === 'yaml' ? printBlockMember(name, value, style, indent) : printInline(value, style);
      return [insertion(this.lineAround(lastEnd).end, style.lineEnd + indent + member)];
    }
    if (this.before(lastStart).trim() !== '') return [insertion(lastEnd, `, ${label}${printInline(value, style)}`)];
    const indent = this.indentAt(lastStart);
    const afterComma = this.pastComma(lastEnd);
    const afterComment = this.past(/[ \t]*(?:\/\/|#).*/y, afterComma);
    const member = style.lineEnd + indent + label + printBracketed(value, style, indent);
    return afterComma > lastEnd
      ? [insertion(afterComment, `${member},`)]
      : [insertion(lastEnd, ','), insertion(afterComment, member)];
  }

  remove(path: Path): TextChange[] {
    const { via, depth } = descend(this.root, path);
    if (!via || depth < path.length) return [];
    const { member, parent } = via;
    const members = parent.node.members ?? [];
    if (members.length === 1 && parent.node.block)
      return this.set(path.slice(0, -1), Array.isArray(parent.node.value) ? [] : {});
    const index = members.indexOf(member);
    const [previous, next]: (Member | undefined)[] = [members[index - 1], members[index + 1]];
    const [start, valueEnd] = [parent.start + member.start, parent.start + memberEnd(member)];
    const end = parent.node.block ? valueEnd : this.pastComma(valueEnd);
    const nextLine = this.past(/[ \t]*(?:\r?\n|$)/y, end);
    const ownsLines = this.before(start).trim() === '' && (nextLine > end || end === this.text.length);
    const changes: TextChange[] = [];
    if (previous && !parent.node.block && end === valueEnd) {
      const afterComma = this.pastComma(parent.start + memberEnd(previous));
      if (!ownsLines && this.text.slice(afterComma, start).trim() === '')
        return [{ start: afterComma - 1, end, text: '' }];
      changes.push({ start: afterComma - 1, end: afterComma, text: '' });
    }
    if (ownsLines) changes.push({ start: this.lineAround(start).start, end: nextLine, text: '' });
    else
      changes.push({
        start,
        end: parent.node.block && next ? parent.start + next.start : this.past(/ */y, end),
        text: '',
      });
    return changes;
  }

  rename(path: Path, key: string): TextChange[] {
    const { via, depth } = descend(this.root, path);
    if (!via?.member.keyLength || depth < path.length) return [];
    const start = via.parent.start + via.member.start;
    return [{ start, end: start + via.member.keyLength, text: printKey(key, this.style) }];
  }
}

/** The changes for one edit, in the order of the text. */
export function changesFor(document: Document, edit: Edit): TextChange[] {
  if (edit.op === 'text') return [{ ...edit.at.span, text: edit.text }];
  const { path } = edit.at;
  const { root } = document;
  if (!root || (path.length > 0 && root.node.value === null)) {
    if (edit.op !== 'set' && edit.op !== 'append') return [];
    const value = nested(path, edit.op === 'set' ? edit.value : [edit.value]) as object;
    const separator = /[^\n]$/.test(document.text) ? '\n' : '';
    return [insertion(document.text.length, separator + printDocument(value, document.syntax))];
  }
  const editor = new Editor(document, root);
  switch (edit.op) {
    case 'set':
      return editor.set(path, edit.value);
    case 'append':
      return editor.append(path, edit.value);
    case 'remove':
      return editor.remove(path);
    case 'rename':
      return editor.rename(path, edit.key);
  }
}

export function applyEdits(document: Document, edits: readonly Edit[]): Document {
  return edits.reduce((current, edit) => {
    const text = changesFor(current, edit).reduceRight(applyChange, current.text);
    return new Document(current.file, text, current.syntax, current);
  }, document);
}
