import { Uri, window, workspace } from 'vscode';
import type { Request, VerdictName } from '../../server/src/model/request';
import { activeUri } from './editors';
import type { Server } from './server';

/** Nothing if the user cancels; `null` for the choice of none, where `none` offers it. */
export async function pickPolicy(
  server: Server,
  placeHolder: string,
  none?: string,
): Promise<string | null | undefined> {
  const policies = await server.ask('policies', {});
  if (policies.length === 0 && none === undefined) throw new Error('There is no policy in this workspace.');
  const items = [
    ...policies.map(({ uri, name, format }) => ({
      label: name,
      description: `${workspace.asRelativePath(Uri.parse(uri))} · ${format}`,
      uri,
    })),
    { label: 'Another file…', uri: '' },
    ...(none === undefined ? [] : [{ label: none, uri: null }]),
  ];
  const picked = await window.showQuickPick(items, { placeHolder, matchOnDescription: true });
  if (picked?.uri !== '') return picked?.uri;
  const [file] = (await window.showOpenDialog({ title: placeHolder })) ?? [];
  return file && server.uriText(file);
}

/** The policy that a command is about: the one given, else that of the active file, else one that the user picks. */
export async function policyFor(server: Server, given: Uri | string | undefined): Promise<string | undefined> {
  const uri = given ?? activeUri();
  const status = uri && (await server.ask('status', { uri: typeof uri === 'string' ? uri : server.uriText(uri) }));
  return (status ? status.policy?.uri : undefined) ?? (await pickPolicy(server, 'Which policy?')) ?? undefined;
}

const VERDICTS: VerdictName[] = ['deny', 'ask', 'allow'];

export async function saveAsTest(
  server: Server,
  policy: string,
  name: string,
  request: Request,
  current: VerdictName | undefined,
): Promise<void> {
  const items = VERDICTS.map((label) => ({
    label,
    description: label === current ? 'what the policy answers now' : undefined,
  }));
  const picked = await window.showQuickPick(items, { placeHolder: 'Which verdict must this request get?' });
  if (picked)
    await server.applyAndShow(await server.ask('saveTest', { uri: policy, name, request, verdict: picked.label }));
}
