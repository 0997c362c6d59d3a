import { setMember } from '../base/values';
import type { Span } from '../model/place';
import type { TextChange } from './difference';
import { type Problems, relocate } from './relocate';
import { memberAt, memberIndexBefore, type Node, type Parsed, type Placed } from './tree';

/**
 * Parses what a container has become, on its own, with offsets that count from `span.start`.
 * Gives nothing unless the rest of the file must read as it did before.
 */
export type PartParser = (old: Node, text: string, span: Span, depth: number) => Parsed | undefined;

function withChild(parent: Node, index: number, child: Node, growth: number): Node {
  const members = (parent.members ?? []).map((member, i) => {
    if (i < index) return member;
    const { key, start, keyLength, offset, node } = member;
    return i === index
      ? { key, start, keyLength, offset, node: child }
      : { key, start: start + growth, keyLength, offset: offset + growth, node };
  });
  const value = Array.isArray(parent.value) ? parent.value.slice() : { ...(parent.value as object) };
  setMember(value, members[index]?.key ?? index, child.value);
  return { ...parent, value, members, length: parent.length + growth };
}

function spliceProblems(before: Problems, part: Problems, replaced: Span, growth: number): Problems {
  // An error on the opening bracket is the parent's: a comma is missing before it.
  const outside = ({ start }: Span) => start <= replaced.start || start >= replaced.end;
  const kept = relocate(
    {
      errors: before.errors.filter(({ span }) => outside(span)),
      duplicates: before.duplicates.filter(({ second }) => outside(second)),
    },
    (offset) => (offset >= replaced.end ? offset + growth : offset),
  );
  const added = relocate(part, (offset) => offset + replaced.start);
  return {
    errors: [...kept.errors, ...added.errors].sort((a, b) => a.span.start - b.span.start),
    duplicates: [...kept.duplicates, ...added.duplicates].sort((a, b) => a.second.start - b.second.start),
  };
}

/** Made apart from `reparse`, where its closure would keep the version before, and so every earlier one. */
const parsedAs = (root: Placed, { errors, duplicates }: Problems): Parsed => ({
  value: root.node.value,
  errors,
  duplicates,
  tree: () => root,
});

/**
 * Reads only the smallest container around a change. Everything outside it stays the same object,
 * which is what lets later stages keep their work too.
 */
export function reparse(before: Parsed, change: TextChange, text: string, parsePart: PartParser): Parsed | undefined {
  const root = before.tooLarge ? undefined : before.tree();
  if (!root) return undefined;
  const growth = change.text.length - (change.end - change.start);
  let problems: Problems = before;

  function patch({ node, start }: Placed, depth: number): Node | undefined {
    const end = start + node.length;
    const encloses = start < change.start && (node.block ? change.end <= end : change.end < end);
    if (!node.members || !encloses) return undefined;
    const index = memberIndexBefore(node.members, change.start - start);
    const member = node.members[index];
    const holdsValue = member?.node && memberAt(node, member.key) === member && member.key !== '<<';
    const child = holdsValue && member.node && patch({ node: member.node, start: start + member.offset }, depth + 1);
    if (child) return withChild(node, index, child, growth);

    const part = depth > 0 && !node.open ? parsePart(node, text, { start, end: end + growth }, depth) : undefined;
    const placed = part?.tooLarge ? undefined : part?.tree();
    if (!part || placed?.start !== 0 || placed.node.open || placed.node.length !== node.length + growth)
      return undefined;
    problems = spliceProblems(before, part, { start, end }, growth);
    return placed.node;
  }

  const node = patch(root, 0);
  return node && parsedAs({ node, start: root.start }, problems);
}
