import type { Finding } from '../model/finding';
import { RULES } from '../rules/registry';
import { changesFor } from '../syntax/edit';
import type { Workspace } from './workspace';

/** The text of a file after every fix that has one answer and cannot widen access; nothing if there is none. */
export function safelyFixed(workspace: Workspace, file: string, findings: readonly Finding[]): string | undefined {
  const document = workspace.source(file)?.document;
  // Edits to text that does not parse, or that was not UTF-8, could lose something. Fixtures are bad on purpose.
  if (
    !document ||
    document.errors.length > 0 ||
    document.text.includes('\ufffd') ||
    workspace.files.configuration(file).expectedOf(file).length > 0
  )
    return undefined;
  const changes = findings
    .filter((finding) => finding.file === file && RULES.get(finding.rule)?.autofix)
    .flatMap((finding) => finding.fixes?.().find(({ safe }) => safe)?.edits ?? [])
    .flatMap((edit) => changesFor(document, edit))
    .sort((a, b) => a.start - b.start);
  let fixed = '';
  let copied = 0;
  for (const { start, end, text } of changes) {
    // One that overlaps an earlier fix waits for the next round.
    if (start < copied) continue;
    fixed += document.text.slice(copied, start) + text;
    copied = end;
  }
  return changes.length > 0 ? fixed + document.text.slice(copied) : undefined;
}
