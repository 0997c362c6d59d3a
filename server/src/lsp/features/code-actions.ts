import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type Command,
  type Range,
} from 'vscode-languageserver/node';
import { printable } from '../../base/words';
import type { Edit, Finding } from '../../model/finding';
import { safelyFixed } from '../../workspace/safe-fixes';
import type { Diagnostics } from '../diagnostics';
import type { Session } from '../session';

export const FIX_ALL = `${CodeActionKind.SourceFixAll}.gatelens`;

/** Each fix is tried out before it is offered, so a selection of the whole file gets those of its first findings. */
const MOST_FINDINGS = 8;

const isBefore = (a: Range['end'], b: Range['start']) =>
  a.line < b.line || (a.line === b.line && a.character < b.character);
const overlaps = (a: Range, b: Range) => !isBefore(a.end, b.start) && !isBefore(b.end, a.start);

function actionsFor(finding: Finding, session: Session, diagnostics: Diagnostics): CodeAction[] {
  const { rule, file, matches, witness } = finding;
  const uri = session.uris.uriOf(file);
  const common = { kind: CodeActionKind.QuickFix, diagnostics: [diagnostics.toDiagnostic(finding)] };
  const editing = (title: string, edits: Edit[], isPreferred?: boolean): CodeAction => ({
    ...common,
    title: printable(title),
    isPreferred,
    edit: session.toWorkspaceEdit(edits),
  });
  const running = (title: string, command: string, ...inputs: unknown[]): CodeAction[] =>
    session.options.commands
      ? [{ ...common, title, command: { title, command, arguments: inputs } satisfies Command }]
      : [];
  const isPolicy = session.source(uri)?.format.kind === 'policy';
  // Accepting a fault that stops a policy from loading would only hide why nothing is allowed.
  const canAccept =
    session.isDocument(file) &&
    !/^(?:syntax-error|unused-suppression|input-too-large)$/.test(rule) &&
    !(isPolicy && session.workspace.policy(file).unavailable && finding.severity === 'error' && !witness);
  const accept = session.options.commands
    ? running('Accept with a reason…', 'gatelens.accept', { uri, rule, match: matches?.[0] })
    : [editing('Accept with a reason', session.workspace.accept(finding, 'Say here why this is acceptable'))];
  return [
    ...(finding.fixes?.() ?? []).map(({ title, edits, safe }) => editing(title, edits, safe)),
    ...(witness ? running('Try the witness', 'gatelens.tryRequest', uri, witness) : []),
    ...(canAccept ? accept : []),
    ...running(`Explain ${rule}`, 'gatelens.explain', rule),
  ];
}

export async function codeActions(
  session: Session,
  diagnostics: Diagnostics,
  { textDocument, range, context }: CodeActionParams,
): Promise<CodeAction[]> {
  const file = session.uris.fileOf(textDocument.uri);
  const findings = await diagnostics.findingsOf(file);
  const wants = (kind: string) =>
    context.only?.some((only) => kind.startsWith(only)) ?? kind === CodeActionKind.QuickFix;
  const fixes = wants(CodeActionKind.QuickFix)
    ? findings.filter((finding) => overlaps(finding.range, range)).slice(0, MOST_FINDINGS)
    : [];
  const actions = fixes.flatMap((finding) => actionsFor(finding, session, diagnostics));
  const before = wants(FIX_ALL) ? session.source(textDocument.uri)?.document.text : undefined;
  const text = before === undefined ? undefined : safelyFixed(session.workspace, file, findings);
  if (before === undefined || text === undefined) return actions;
  const edit = session.toWorkspaceEdit([
    { op: 'text', at: { file, path: [], span: { start: 0, end: before.length } }, text },
  ]);
  return [...actions, { title: 'Fix all that Gatelens safely can', kind: FIX_ALL, edit }];
}
